"""`skillspan serve`"""

import os
from typing import Annotated

from typer import Option

from ..errors import needs_extra
from .options import Model, OverridesFile, Taxonomy, TopK, Workers
from .running import say


def serve(
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
    model: Model = None,
    taxonomy: Taxonomy = None,
    top_k: TopK = 3,
    workers: Workers = None,
    max_body_bytes: Annotated[int, Option(min=1, help="Larger requests get 413.")] = 5_000_000,
    max_postings: Annotated[int, Option(min=1, help="More in one request get 413.")] = 256,
    max_queue: Annotated[int, Option(min=1, help="More requests at once get 503.")] = 64,
    overrides: OverridesFile = None,
) -> None:
    """Serve extraction and linking over HTTP. SKILLSPAN_API_KEY sets an API key."""
    with needs_extra("serve"):
        from ..service import schemas, server
    from ..extraction import Extractor

    server.serve(
        lambda: Extractor(
            model, taxonomy=taxonomy, top_k=top_k, workers=workers, overrides=overrides
        ),
        host=host,
        port=port,
        limits=schemas.Limits(max_body_bytes, max_postings, max_queue),
        api_key=os.environ.get(server.API_KEY_VARIABLE) or None,
        notify=say,
    )

"""From a request's postings to the extractor's. A fault in one leaves the others alone."""

import math
from typing import Any

from ..io.readers.columns import cell_text
from ..records import Posting
from .schemas import PostingIn

_DEEPEST_META = 100


def as_posting(given: PostingIn, position: int) -> Posting:
    """pandas writes NaN for a missing value, and 1.0 for 1 in a column that has one."""
    given_id, text, meta = map(_finite, (given.id, given.text, given.meta))
    posting = Posting(str(position), text)
    if isinstance(given_id, list | dict | bool):
        posting.error = "The id is neither a string nor a number. Move it into `meta`."
    elif given_id is not None:
        posting.id = str(cell_text(given_id))
    if isinstance(meta, dict):
        try:
            posting.meta = _as_valid_json(meta, _DEEPEST_META)
        except RecursionError:
            posting.error = f"The meta is nested over {_DEEPEST_META} levels deep. Flatten it."
    elif meta is not None:
        posting.error = 'The meta is not an object. Send it as {"name": value}.'
    if posting.error and not isinstance(text, str):
        posting.text = None
    return posting


def _finite(value: Any) -> Any:
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _as_valid_json(value: Any, levels: int) -> Any:
    if levels < 0:
        raise RecursionError
    if isinstance(value, dict):
        return {name: _as_valid_json(child, levels - 1) for name, child in value.items()}
    if isinstance(value, list):
        return [_as_valid_json(child, levels - 1) for child in value]
    return _finite(value)

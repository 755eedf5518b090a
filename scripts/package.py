"""Build a pipeline's wheel, with a model card made from its metrics."""

from pathlib import Path
from typing import Annotated

import srsly
from typer import Option
from wasabi import msg

from spacy_skillspan.cli.running import run_script
from spacy_skillspan.release.card import release_meta
from spacy_skillspan.release.wheels import build_pipeline_wheel


def main(
    model: Path,
    metrics: Path,
    output: Path,
    name: Annotated[str, Option(help="Without 'en_'.")],
    version: Annotated[str, Option()],
    credit: Annotated[list[str] | None, Option(help="A data source for the card.")] = None,
) -> None:
    measured = srsly.read_json(metrics)
    release = release_meta(name, version, measured, credit or [])
    msg.good(f"Built {build_pipeline_wheel(model, output, release, measured)}")


if __name__ == "__main__":
    run_script(main)

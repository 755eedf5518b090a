"""Put an exported pipeline into the library, with a model card made from its metrics."""

from pathlib import Path
from typing import Annotated

import srsly
from typer import Option
from wasabi import msg

from spacy_skillspan.cli.running import run_script
from spacy_skillspan.release.bundling import _bundle
from spacy_skillspan.release.card import release_meta
from spacy_skillspan.tagging.onnx_model import BUNDLED_PIPELINE


def main(
    model: Path,
    metrics: Path,
    version: Annotated[str, Option()],
    credit: Annotated[list[str], Option(help="A data source for the card.")],
    name: Annotated[str, Option(help="The pipeline's name, without 'en_'.")] = "skillspan_sm",
) -> None:
    measured = srsly.read_json(metrics)
    released = release_meta(name, version, measured, credit)
    msg.good(f"Bundled {model} as {_bundle(model, released, measured, BUNDLED_PIPELINE.parent)}")


if __name__ == "__main__":
    run_script(main)

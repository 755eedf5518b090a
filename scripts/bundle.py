"""Put an exported pipeline into the library, with a model card made from its metrics."""

import shutil
from pathlib import Path
from typing import Annotated

import srsly
from typer import Option
from wasabi import msg

from spacy_skillspan.cli.running import run_script
from spacy_skillspan.io.replacing import A_PIPELINE, replacing_folder
from spacy_skillspan.release.card import model_card, release_meta
from spacy_skillspan.tagging.onnx_model import BUNDLED_PIPELINE


def main(
    model: Path,
    metrics: Path,
    version: Annotated[str, Option()],
    credit: Annotated[list[str], Option(help="A data source for the card.")],
) -> None:
    measured = srsly.read_json(metrics)
    meta = srsly.read_json(model / "meta.json")
    meta |= release_meta("skillspan_sm", version, measured, credit)
    with replacing_folder(BUNDLED_PIPELINE, A_PIPELINE, [model]) as draft:
        shutil.copytree(model, draft, dirs_exist_ok=True)
        srsly.write_json(draft / "meta.json", meta)
        (draft / "README.md").write_text(model_card(meta, measured), encoding="utf-8")
    msg.good(f"Bundled {model}")


if __name__ == "__main__":
    run_script(main)

"""Turn a trained pipeline into one that runs on ONNX Runtime, with no torch."""

from pathlib import Path
from typing import Annotated

from typer import Option
from wasabi import msg

import spacy_skillspan
from spacy_skillspan.cli.running import run_script
from spacy_skillspan.errors import needs_extra
from spacy_skillspan.io.replacing import A_PIPELINE, check_folder, replacing_folder
from spacy_skillspan.pipeline.loading import locate

with needs_extra("train"):
    from spacy_skillspan.release.export import export


def main(
    model: str,
    output: Path,
    int8: Annotated[bool, Option("--int8/--float32")] = True,
    passes: Annotated[int | None, Option(min=1, help="Default: as trained.")] = None,
    piece_scales: Annotated[
        bool, Option(help="Round each wordpiece to int8 on its own scale, which is more exact.")
    ] = True,
) -> None:
    check_folder(output, A_PIPELINE, [locate(model)])
    trained = spacy_skillspan.load(model)
    exported = export(trained, int8=int8, passes=passes, piece_scales=piece_scales)
    with replacing_folder(output, A_PIPELINE) as draft:
        exported.to_disk(draft)
    msg.good(f"Exported to {output}")


if __name__ == "__main__":
    run_script(main)

"""Label the transfer set with one exported teacher, or with several in turn."""

from pathlib import Path
from typing import Annotated

import srsly
from typer import Option

from spacy_skillspan.cli.running import run_script
from spacy_skillspan.cores import available_cores
from spacy_skillspan.tagging.onnx_model import OnnxModel
from spacy_skillspan.training.distillation.teacher import label


def main(
    transfer_set: Path,
    output: Path,
    teacher: Annotated[list[Path], Option()],
    workers: int = available_cores(),
) -> None:
    teachers = [OnnxModel.from_folder(folder / "skillspan", threads=1) for folder in teacher]
    label(teachers, list(srsly.read_jsonl(transfer_set)), output, workers)


if __name__ == "__main__":
    run_script(main)

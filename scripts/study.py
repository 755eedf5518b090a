"""Train the runs of a study that are not done, and write its report."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option
from wasabi import msg

from spacy_skillspan.cli.running import run_script, say
from spacy_skillspan.errors import SkillSpanError, needs_extra

with needs_extra("train,study"):
    from spacy_skillspan.study.grid import Grid
    from spacy_skillspan.study.plan import read_plan
    from spacy_skillspan.study.report import PAGE, write_report


def main(
    plan: Annotated[Path, Argument(help="A file like those in configs/studies.")],
    corpus: Annotated[Path, Option(help="A folder with train, dev and test .spacy files.")],
    runs: Annotated[Path, Option(help="The folder for checkpoints and predictions.")],
    output: Annotated[Path, Option(help="The folder for the report.")],
    train: Annotated[bool, Option(help="Without it, report on the runs that are done.")] = True,
    gpu_id: int = -1,
) -> None:
    grid = Grid(read_plan(plan), corpus, runs)
    if train:
        grid.train_missing(gpu_id, say)
    systems = write_report(grid, output)
    msg.table(systems[["system", "status"]].to_numpy().tolist())
    if not systems["runs"].any():
        raise SkillSpanError(
            f"No run is finished. {output / PAGE} says which encoders are missing."
        )
    msg.good(f"Wrote {output / PAGE}")


if __name__ == "__main__":
    run_script(main)

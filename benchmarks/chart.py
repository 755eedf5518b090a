"""Test F1 against speed, from the files that `evaluate` and `benchmark` leave in metrics/."""

from pathlib import Path
from textwrap import fill
from typing import Annotated

import srsly
from matplotlib.figure import Figure
from pipelines import BASELINE
from typer import Argument

from spacy_skillspan.cli.running import run_script

BEST_PUBLISHED = 64.8
_LABEL_WIDTH = 60


def main(
    output: Path,
    pipelines: Annotated[list[str], Argument(help="METRICS=MODEL, as the benchmark named it.")],
) -> None:
    speeds = srsly.read_json("metrics/benchmark-pipelines.json")
    figure = Figure((7, 4), layout="constrained")
    axes = figure.subplots()
    for metrics_path, model in (pair.split("=") for pair in pipelines):
        metrics = srsly.read_json(metrics_path)
        f1 = 100 * metrics["scores"]["test"]["gold tokens"]["ALL"]["combined"]["f"]
        label = fill(f"{Path(metrics_path).stem} ({metrics['encoder']})", _LABEL_WIDTH)
        axes.plot(speeds[model]["words_per_cpu_second"], f1, "o", markersize=9, label=label)
    axes.axhline(BEST_PUBLISHED, color="grey", linestyle="--", label="best published F1")
    axes.axvline(
        speeds[BASELINE]["words_per_cpu_second"], color="grey", linestyle=":", label=BASELINE
    )
    axes.set(
        xscale="log", xlabel=f"Words per CPU-second ({speeds['cpu']})", ylabel="Combined test F1"
    )
    figure.legend(fontsize=8, loc="outside lower center", ncols=2)
    figure.savefig(output, dpi=100)


if __name__ == "__main__":
    run_script(main)

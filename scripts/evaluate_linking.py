"""Score the linker on the ESCO benchmark, and draw its precision against its recall."""

from functools import cache
from pathlib import Path
from typing import Annotated, Literal

import srsly
from matplotlib.figure import Figure
from typer import Option
from wasabi import msg

import spacy_skillspan
from spacy_skillspan.cli.running import run_script
from spacy_skillspan.io.replacing import replacing_file
from spacy_skillspan.linking.benchmark import (
    category_scores,
    link_scores,
    r_precision,
    read_annotations,
)
from spacy_skillspan.linking.index import load_index
from spacy_skillspan.linking.linker import LINK_THRESHOLD, Linker
from spacy_skillspan.tagging.bio import GROUPS

THRESHOLDS = sorted({0.95, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, LINK_THRESHOLD})


def main(
    taxonomy: Path,
    output: Path,
    data: Annotated[Path, Option(envvar="SKILLSPAN_EXTRA_DATA", help="Holds esco-benchmark/.")],
    split: Literal["validation", "test"] = "test",
    model: str | None = None,
) -> None:
    nlp, linker = spacy_skillspan.load(model), Linker(load_index(taxonomy, threads=1))

    @cache
    def find_spans(sentence: str) -> list[tuple[str, str]]:
        doc = nlp(sentence)
        return [(span.text, group) for group in GROUPS for span in doc.spans[group]]

    sets = {
        source: read_annotations(data / f"esco-benchmark/{source.lower()}_{split}_annotations.csv")
        for source in ("TECH", "HOUSE")
    }
    at_five = {source: r_precision(linker, rows, find_spans) for source, rows in sets.items()}
    by_spans = {
        source: r_precision(linker, rows, find_spans, spans_only=True)
        for source, rows in sets.items()
    }
    sets["both"] = sets["TECH"] + sets["HOUSE"]
    curves = {
        name: [link_scores(linker, rows, t) for t in THRESHOLDS] for name, rows in sets.items()
    }
    categories = {name: category_scores(linker, rows) for name, rows in sets.items()}
    msg.table(
        [[name, f"{at_five[name]:.1%}", f"{by_spans[name]:.1%}"] for name in at_five],
        header=["", "Sentence ranking", "Spans' candidates alone"],
        title=f"RP@5, {split}",
    )
    msg.table(
        [[name, *(f"{value:.1%}" for value in pair)] for name, pair in categories.items()],
        header=["", "Right", "Given"],
        title="Categories of gold spans",
    )
    rows = [
        [
            f"{t}{' (used)' * (t == LINK_THRESHOLD)}",
            *(f"{c[i][0]:.1%} / {c[i][1]:.1%}" for c in curves.values()),
        ]
        for i, t in enumerate(THRESHOLDS)
    ]
    msg.table(rows, header=["Threshold", *curves], title="Precision / recall on gold spans")
    scores = {"rp@5": at_five, "rp@5_by_spans": by_spans, "categories": categories}
    with replacing_file(output) as draft:
        srsly.write_json(draft, scores | {"thresholds": THRESHOLDS, "curves": curves})
        draw(curves, split).savefig(draft.with_suffix(".png"), dpi=100)


def draw(curves: dict[str, list[tuple[float, float]]], split: str) -> Figure:
    figure = Figure((6, 4), layout="constrained")
    axes = figure.subplots()
    for name, curve in curves.items():
        precisions, recalls = zip(*curve, strict=True)
        axes.plot(recalls, precisions, marker=".", label=name)
    precision, recall = curves["both"][THRESHOLDS.index(LINK_THRESHOLD)]
    axes.plot(recall, precision, "k*", markersize=12, label="threshold used")
    axes.set(xlabel="Recall", ylabel="Precision", title=f"Links on gold spans ({split})")
    axes.grid(alpha=0.3)
    axes.legend()
    return figure


if __name__ == "__main__":
    run_script(main)

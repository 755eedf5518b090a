"""`skillspan convert`, `skillspan evaluate` and `skillspan agreement`"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from ..errors import SkillSpanError
from .options import AsJson, Encoding
from .running import printable, say

if TYPE_CHECKING:
    from spacy.tokens import Doc

    from ..labels.importing import LabelReader

LabelFiles = Annotated[
    list[Path], Argument(help="doccano, Prodigy or CoNLL files, corpora, or corrected results.")
]
LabelNames = Annotated[
    list[str] | None,
    Option("--label", help="What another label is: NAME=skill, NAME=knowledge or NAME=ignore."),
]


def convert(
    files: LabelFiles,
    output: Annotated[Path, Option("--output", "-o", help="A .spacy corpus, or .jsonl.")],
    hold_out: Annotated[
        float, Option(min=0, max=1, help="The share to write to NAME-held-out, for scoring.")
    ] = 0,
    labels: LabelNames = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Turn label files into a corpus for training."""
    from ..labels import writing

    writing.check_output(output, files)
    reader = _reader(labels, encoding)
    docs = reader.read(files)
    if hold_out:
        docs, held = writing.hold_out(docs, hold_out)
        _write(held, output.with_stem(f"{output.stem}-held-out"))
    _write(docs, output)
    _report_changes(reader, output)


def evaluate(
    files: LabelFiles,
    models: Annotated[
        list[str] | None,
        Option("--model", help="A pipeline or its folder; repeat to compare. Default: bundled."),
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="An .html page of the mistakes.")
    ] = None,
    as_json: AsJson = False,
    labels: LabelNames = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Score pipelines on labelled postings, and show their mistakes."""
    from ..evaluation.review import review, write_review
    from ..pipeline.loading import load, locate
    from ..tagging.onnx_model import BUNDLED_PIPELINE

    if output and output.suffix.lower() not in (".html", ".htm"):
        raise SkillSpanError(f"Cannot write {output}. End its name in .html.")
    models = models or [BUNDLED_PIPELINE.name]
    for model in models:
        locate(model)
    reader = _reader(labels, encoding)
    docs = reader.read(files)
    reviews = [review(model, load(model), docs) for model in models]
    if as_json:
        typer.echo("\n".join(json.dumps(each.summary()) for each in reviews))
    else:
        rows = [
            [each.model, group, *(f"{100 * value:.1f}" for value in scores.values())]
            for each in reviews
            for group, scores in each.scores.items()
        ]
        _show_table(["Model", "Group", "P", "R", "F1", "Overlap F1"], rows)
    if output:
        say(f"Wrote {output} and {write_review(reviews, len(docs), reader.summary(), output)}")
    _report_changes(reader, output)


def agreement(
    files: Annotated[list[Path], Argument(help="A file an annotator, or doccano's zip of them.")],
    output: Annotated[
        Path | None, Option("--output", "-o", help="For the majority vote: .spacy or .jsonl.")
    ] = None,
    as_json: AsJson = False,
    labels: LabelNames = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Measure how well annotators agree, and merge their labels by majority vote."""
    from ..labels.agreement import compare
    from ..labels.writing import check_output

    if output:
        check_output(output, files)
    reader = _reader(labels, encoding)
    comparison = compare(reader.read_each_file(files))
    kappas = comparison.kappas()
    if as_json:
        typer.echo("\n".join(map(json.dumps, kappas)))
    else:
        rows = [
            [row["group"], row["level"], name, "undefined" if kappa is None else f"{kappa:.3f}"]
            for row in kappas
            for name, kappa in [("Fleiss: all", row["fleiss"])]
            + [(f"Cohen: {' and '.join(c['annotators'])}", c["kappa"]) for c in row["cohen"]]
        ]
        _show_table(["Group", "Level", "Annotators", "Kappa"], rows)
    say(f"{len(comparison.shared):,} of {len(comparison.postings):,} postings are in every file.")
    if comparison.repeats:
        say(f"{comparison.repeats:,} texts come again in the same file. The last version counts.")
    if output:
        merged, ties = comparison.merge()
        _write(merged, output)
        if ties:
            say(f"{ties:,} tokens had a tied vote, and are left unmarked.")
    _report_changes(reader, output)


def _reader(labels: list[str] | None, encoding: str) -> "LabelReader":
    from ..labels.importing import LabelReader

    return LabelReader(labels or (), encoding, say)


def _write(docs: Sequence["Doc"], path: Path) -> None:
    from ..labels.writing import write_labels
    from ..tagging.bio import GROUPS

    write_labels(docs, path)
    spans = " and ".join(f"{sum(len(doc.spans[g]) for doc in docs):,} {g}" for g in GROUPS)
    say(f"Wrote {path}: {len(docs):,} posting{'s' * (len(docs) != 1)}, {spans} spans.")


def _report_changes(reader: "LabelReader", output: Path | None) -> None:
    from ..io.writers.span_table import write_csv
    from ..labels.importing import Change

    for line in reader.summary():
        say(line)
    if output:
        path = output.with_name(f"{output.stem}-changes.csv")
        path.unlink(missing_ok=True)
        if reader.changes:
            write_csv([Change._fields, *reader.changes], path)
            say(f"{path} lists each of these.")


def _show_table(header: list[str], rows: list[list[str]]) -> None:
    from wasabi import table

    typer.echo(printable(table(rows, header=header, divider=True, max_col=200)))

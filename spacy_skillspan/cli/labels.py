"""`skillspan convert`, `skillspan evaluate` and `skillspan agreement`"""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from ..errors import SkillSpanError
from ..io.replacing import check_file, replacing_file
from .options import AsJson, Encoding
from .running import printable, say

if TYPE_CHECKING:
    from spacy.tokens import Doc

    from ..labels.importing import LabelReader

LabelFiles = Annotated[
    list[Path],
    Argument(help="doccano, Label Studio, Prodigy or CoNLL files, corpora, or corrected results."),
]
LabelNames = Annotated[
    list[str] | None,
    Option("--label", help="What another label is: NAME=skill, NAME=knowledge or NAME=ignore."),
]
KeepEmpty = Annotated[
    bool | None,
    Option(
        "--keep-empty/--skip-empty",
        help="Count a posting without spans as holding no skill, or leave it out as unlabelled. "
        "Default: leave out only doccano's copies for other members.",
    ),
]


def convert(
    files: LabelFiles,
    output: Annotated[Path, Option("--output", "-o", help="A .spacy corpus, or .jsonl.")],
    hold_out: Annotated[
        float, Option(min=0, max=1, help="The share to write to NAME-held-out, for scoring.")
    ] = 0,
    labels: LabelNames = None,
    encoding: Encoding = "utf-8",
    keep_empty: KeepEmpty = None,
) -> None:
    """Turn label files into a corpus for training."""
    from ..labels import writing

    writing.check_output(output, files)
    held_out = output.with_stem(f"{output.stem}-held-out")
    if hold_out:
        writing.check_output(held_out, files)
    reader = _reader(labels, encoding, keep_empty)
    corpora = {output: reader.read(files)}
    _say_changes(reader)
    if hold_out:
        corpora[output], corpora[held_out] = writing.hold_out(corpora[output], hold_out)
    _write(corpora, output, files, reader)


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
    keep_empty: KeepEmpty = None,
) -> None:
    """Score pipelines on labelled postings, and show their mistakes."""
    from ..evaluation.review import Mistake, review, write_review
    from ..labels.writing import check_side_table
    from ..pipeline.loading import load, locate
    from ..tagging.onnx_model import BUNDLED_PIPELINE

    if output and output.suffix.lower() not in (".html", ".htm"):
        raise SkillSpanError(f"Cannot write {output}. End its name in .html.")
    models = models or [BUNDLED_PIPELINE.name]
    for model in models:
        locate(model)
    if output:
        check_file(output, files)
        check_side_table(_beside(output, "mistakes"), ("model", *Mistake._fields))
    reader = _reader(labels, encoding, keep_empty)
    docs = reader.read(files)
    _say_changes(reader)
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
        with _replacing(output, files, reader) as draft:
            table = write_review(reviews, len(docs), reader.summary(), draft)
        say(f"Wrote {output} and {output.with_name(table.name)}")


def agreement(
    files: Annotated[
        list[Path], Argument(help="One file per annotator, or one export with all of them.")
    ],
    output: Annotated[
        Path | None, Option("--output", "-o", help="For the majority vote: .spacy or .jsonl.")
    ] = None,
    as_json: AsJson = False,
    labels: LabelNames = None,
    encoding: Encoding = "utf-8",
    keep_empty: KeepEmpty = None,
) -> None:
    """Measure how well annotators agree, and merge their labels by majority vote."""
    from ..labels.agreement import compare
    from ..labels.writing import check_output

    if output:
        check_output(output, files)
    reader = _reader(labels, encoding, keep_empty)
    annotators = reader.read_each_file(files)
    _say_changes(reader)
    comparison = compare(annotators)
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
        _write({output: merged}, output, files, reader)
        if ties:
            say(f"{ties:,} tokens had a tied vote, and are left unmarked.")


def _reader(labels: list[str] | None, encoding: str, keep_empty: bool | None) -> "LabelReader":
    from ..labels.importing import LabelReader

    return LabelReader(labels or (), encoding, say, keep_empty)


def _say_changes(reader: "LabelReader") -> None:
    for line in reader.summary():
        say(line)


def _write(
    corpora: Mapping[Path, Sequence["Doc"]], output: Path, files: list[Path], reader: "LabelReader"
) -> None:
    from ..labels.writing import write_labels
    from ..tagging.bio import GROUPS

    with _replacing(output, files, reader) as draft:
        for path, docs in corpora.items():
            write_labels(docs, draft.with_name(path.name))
    for path, docs in corpora.items():
        spans = " and ".join(f"{sum(len(doc.spans[g]) for doc in docs):,} {g}" for g in GROUPS)
        say(f"Wrote {path}: {len(docs):,} posting{'s' * (len(docs) != 1)}, {spans} spans.")


@contextmanager
def _replacing(output: Path, files: list[Path], reader: "LabelReader") -> Iterator[Path]:
    """The output's draft. The list of changes is put in place together with it."""
    from ..io.writers.span_table import write_csv
    from ..labels.rows import Change
    from ..labels.writing import check_side_table, is_table_of

    table = _beside(output, "changes")
    if reader.changes:
        check_side_table(table, Change._fields)
    # The earlier list goes only with the output that it describes.
    stale = [table] if output.exists() and is_table_of(table, Change._fields) else []
    with replacing_file(output, files, stale=stale) as draft:
        yield draft
        if reader.changes:
            write_csv([Change._fields, *reader.changes], draft.with_name(table.name))
    if reader.changes:
        say(f"{table} lists each span and posting that was changed or left out.")


def _beside(output: Path, name: str) -> Path:
    return output.with_name(f"{output.stem}-{name}.csv")


def _show_table(header: list[str], rows: list[list[str]]) -> None:
    from wasabi import table

    typer.echo(printable(table(rows, header=header, divider=True, max_col=200)))

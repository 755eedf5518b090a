"""Train the classifier that places the lines of a posting without headings."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Annotated

import srsly
from typer import Option
from wasabi import msg

from spacy_skillspan import read_postings
from spacy_skillspan.cli.running import run_script
from spacy_skillspan.context.classifier import WEIGHTS_FILE
from spacy_skillspan.evaluation.context import read_labelled
from spacy_skillspan.io.replacing import replacing_file
from spacy_skillspan.training.sections import (
    Example,
    fit,
    guessed_lines,
    headed_lines,
    posting_lines,
)

# Each source's weight, and the step between the postings taken from it. The public sector's are
# many and alike, and would drown out the rest.
SOURCES = {
    "linkedin": (1.0, 1),
    "emscad": (1.0, 1),
    "nyc": (0.3, 5),
    "usajobs": (0.2, 28),
    "los-angeles": (0.2, 11),
}
TASK_WEIGHT, TASK_STEP = 0.3, 4
LABELLED_WEIGHT = 4.0


def main(
    data: Annotated[Path, Option(envvar="SKILLSPAN_EXTRA_DATA", help="See docs/training.md.")],
    skillspan: Annotated[Path, Option(envvar="SKILLSPAN_DATA")] = Path("assets"),
    labels: Path = Path("corpus/labels/context"),
    output: Path = WEIGHTS_FILE,
) -> None:
    held = [p for split in ("dev", "test") for p in read_labelled(labels / f"{split}.jsonl", data)]
    held_texts, held_employers = {p["text"] for p in held}, {p.get("org") for p in held} - {None}
    weighted = [(text, 1.0) for text in corpus_texts(skillspan / "train.json")]
    for source, (weight, step) in SOURCES.items():
        for row in list(srsly.read_gzip_jsonl(data / f"postings/{source}.jsonl.gz"))[::step]:
            if row["text"] not in held_texts and row.get("org") not in held_employers:
                weighted.append((row["text"], weight))
    postings = [(text, posting_lines(text), weight) for text, weight in weighted]
    examples = [example for posting in postings for example in headed_lines(*posting)]
    tasks = list(read_postings(data / "onet/task-statements.tsv.gz", text_columns=["Task"]))
    examples += [Example(task.text or "", "duties", TASK_WEIGHT) for task in tasks[::TASK_STEP]]
    for posting in read_labelled(labels / "train.jsonl", data):
        for start, end, section, _ in posting["parts"]:
            examples.append(Example(posting["text"][start:end], section, LABELLED_WEIGHT))

    held_lines = [text[line.body : line.end] for text in held_texts for line in posting_lines(text)]
    first = fit(examples, held_lines)
    private = [(text, lines) for text, lines, weight in postings if weight == 1]
    examples = [e for posting in private for e in guessed_lines(*posting, first)] + examples
    classifier = fit(examples, held_lines)
    with replacing_file(output) as draft, draft.open("wb") as file:
        classifier.save(file)
    msg.good(f"{len(classifier.rows):,} features from {len(examples):,} lines, in {output}")


def corpus_texts(path: Path) -> Iterator[str]:
    for _, rows in groupby(srsly.read_jsonl(path), lambda row: (row["source"], row["idx"])):
        yield "\n".join(" ".join(row["tokens"]) for row in rows)


if __name__ == "__main__":
    run_script(main)

"""Fit the linker's scorers on the labelled phrases and on the ESCO benchmark's validation sets."""

import csv
import json
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Annotated

import srsly
from typer import Option
from wasabi import msg

from spacy_skillspan.cli.running import run_script
from spacy_skillspan.errors import SkillSpanError
from spacy_skillspan.io.replacing import replacing_file
from spacy_skillspan.linking import fitting
from spacy_skillspan.linking.benchmark import read_annotations
from spacy_skillspan.linking.fitting import Labelled
from spacy_skillspan.linking.index import load_index
from spacy_skillspan.linking.linker import Linker
from spacy_skillspan.linking.precedents import (
    Answer,
    esco_positions,
    labelled_phrases,
    parse_answer,
)
from spacy_skillspan.linking.scorer import WEIGHTS_FILE

RARE_PHRASES = Path(__file__).parent.parent / "corpus/linking/rare-phrases.tsv"
BENCHMARK_WEIGHT = 2.0  # people labelled these


def main(
    taxonomy: Path,
    data: Annotated[
        Path, Option(envvar="SKILLSPAN_EXTRA_DATA", help="Holds esco-benchmark/ and postings/.")
    ],
    output: Path = WEIGHTS_FILE,
) -> None:
    index = load_index(taxonomy, threads=1)
    if not any(concept.parent_uri for concept in index.concepts):
        raise SkillSpanError(f"{taxonomy} has no ESCO hierarchy. Index ESCO with its relations.")
    index.embedder.embed = cache(index.embedder.embed)  # type: ignore[method-assign]
    linker = Linker(index, scorers={})
    items = [*model_labelled(linker, data), *validation(linker, data)]
    choices = [*fitting.link_choices(linker, items), *fitting.own_taxonomy_choices(index, items)]
    linker.scorers = {"links": fitting.fit_averaged(choices)}
    categories = fitting.fit_averaged(list(fitting.category_choices(linker, items)))
    scorers = {"links": linker.scorers["links"].to_json(), "categories": categories.to_json()}
    with replacing_file(output) as draft:
        draft.write_text(json.dumps(scorers) + "\n")
    msg.good(f"Fitted {output} on {len(items):,} items")


def model_labelled(linker: Linker, data: Path) -> Iterator[Labelled]:
    positions = esco_positions(linker.index)
    for name, kind, answers in labelled_phrases():
        yield Labelled(name, kind, parse_answer(answers, positions))
    rows = list(csv.DictReader(RARE_PHRASES.read_text().splitlines(), delimiter="\t"))
    texts = {
        (source, str(posting["id"])): posting["text"]
        for source in {row["source"] for row in rows}
        for posting in srsly.read_gzip_jsonl(data / f"postings/{source}.jsonl.gz")
    }
    for row in rows:
        phrase = texts[row["source"], row["id"]][int(row["start"]) : int(row["end"])]
        yield from as_item(linker, phrase, parse_answer(row["answers"], positions), 1.0)


def validation(linker: Linker, data: Path) -> Iterator[Labelled]:
    numbers = {concept.label: number for number, concept in enumerate(linker.index.concepts)}
    pairs = Counter(
        (row.phrase, numbers.get(row.label or ""))
        for source in ("tech", "house")
        for row in read_annotations(data / f"esco-benchmark/{source}_validation_annotations.csv")
    )
    for (phrase, number), count in pairs.items():
        answer = Answer([] if number is None else [number], number is None)
        yield from as_item(linker, phrase, answer, BENCHMARK_WEIGHT * count**0.5)


def as_item(linker: Linker, phrase: str, answer: Answer, weight: float) -> Iterator[Labelled]:
    """Nothing for a phrase of several items, as the label may be that of any one."""
    if len(items := linker.finder.of_phrase(phrase)) == 1:
        yield Labelled(items[0]["name"], items[0]["kind"], answer, weight)


if __name__ == "__main__":
    run_script(main)

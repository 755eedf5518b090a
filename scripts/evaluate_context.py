"""Score sections and needs, on the labelled postings and on adverts that have no headings."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import srsly
from spacy.language import Language
from typer import Option
from wasabi import msg

import spacy_skillspan
from spacy_skillspan.cli.running import run_script
from spacy_skillspan.context.asking import Context
from spacy_skillspan.evaluation.context import (
    context_at,
    read_labelled,
    score_contexts,
    sorted_parts,
)
from spacy_skillspan.io.replacing import replace_text


def main(
    data: Annotated[Path, Option(envvar="SKILLSPAN_EXTRA_DATA", help="See docs/training.md.")],
    split: Annotated[str, Option(help="dev or test.")] = "test",
    adverts: Annotated[int, Option(help="How many adverts without headings to score.")] = 495,
    model: str | None = None,
    labels: Path = Path("corpus/labels/context"),
    output: Path = Path("metrics/context.json"),
    threads: int = 0,
) -> None:
    nlp = spacy_skillspan.load(model, threads=threads)
    scores = {split: score_contexts(pairs(nlp, read_labelled(labels / f"{split}.jsonl", data)))}
    if adverts:
        rows = list(srsly.read_gzip_jsonl(data / "sections/ads.jsonl.gz"))[:adverts]
        labelled = [row | {"parts": sorted_parts(row)} for row in rows]
        scores["no headings"] = score_contexts(pairs(nlp, labelled))
    table = [(name, *(each[name] for each in scores.values())) for name in scores[split]]
    msg.table(table, header=("", *scores), divider=True)
    replace_text(output, srsly.json_dumps(scores, 2))


def pairs(nlp: Language, postings: list[dict[str, Any]]) -> Iterator[tuple[Context, Context]]:
    """The label and the result of each span that the pipeline finds in a labelled part."""
    for posting in postings:
        for group in nlp(posting["text"]).spans.values():
            results = map(Context, group.attrs["sections"], group.attrs["needs"])
            for span, result in zip(group, results, strict=True):
                if label := context_at(posting["parts"], span.start_char):
                    yield label, result


if __name__ == "__main__":
    run_script(main)

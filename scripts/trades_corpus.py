"""Convert the model-labelled lines from other trades to DocBins."""

from pathlib import Path
from typing import Annotated

from spacy.vocab import Vocab
from typer import Option
from wasabi import msg

from spacy_skillspan.cli.running import run_script
from spacy_skillspan.corpus.postings import to_doc, write_corpus
from spacy_skillspan.corpus.trades import labelled_postings, real_lines, written_adverts
from spacy_skillspan.tagging.bio import GROUPS


def main(
    labels: Path,
    output: Path,
    data: Annotated[Path, Option(envvar="SKILLSPAN_EXTRA_DATA", help="See docs/training.md.")],
) -> None:
    splits = {"train": list(written_adverts(sorted(labels.glob("written-*.txt")))), "dev": []}
    for row, text in labelled_postings(labels / "spans.jsonl", data / "postings"):
        splits[row["split"]].append(real_lines(row, text))
    for split, postings in splits.items():
        docs = [to_doc(Vocab(), sentences) for sentences in postings]
        write_corpus(docs, output / f"trades-{split}.spacy")
        spans = ", ".join(f"{sum(len(doc.spans[g]) for doc in docs):,} {g}" for g in GROUPS)
        msg.good(f"{split}: {len(docs)} postings, {sum(map(len, postings)):,} lines, {spans}")


if __name__ == "__main__":
    run_script(main)

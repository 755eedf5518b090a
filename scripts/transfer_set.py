"""Choose the text that the teacher will label."""

import csv
import gzip
from pathlib import Path
from typing import Annotated

import srsly
from typer import Option
from wasabi import msg

from spacy_skillspan.cli.running import run_script
from spacy_skillspan.corpus.postings import read_sentences
from spacy_skillspan.errors import SkillSpanError
from spacy_skillspan.text.markup import to_text
from spacy_skillspan.training.distillation.synthetic import short_names
from spacy_skillspan.training.distillation.transfer_set import HeldOut, build_transfer_set

HOT_NAME_WEIGHT = 25


def main(
    corpus: Path,
    output: Path,
    data: Annotated[Path, Option(envvar="SKILLSPAN_EXTRA_DATA", help="See docs/training.md.")],
    words: int = 800_000,
    seed: int = 0,
) -> None:
    postings = sorted((data / "postings").glob("*.jsonl.gz"))
    if not postings:
        raise SkillSpanError(f"{data}/postings has no .jsonl.gz files. See docs/training.md.")
    kept_out = [
        path for name in ("cases", "real-files") for path in sorted((data / name).glob("*"))
    ]
    runs = build_transfer_set(
        gold=read_sentences(corpus / "train.spacy"),
        adverts=[advert_text(row) for row in srsly.read_gzip_jsonl(data / "green/train.jsonl.gz")],
        postings=[row["text"] for path in postings for row in srsly.read_gzip_jsonl(path)],
        names=technology_names(data / "onet/technology-skills.tsv.gz"),
        held_out=HeldOut(
            [
                s.words
                for split in ("dev", "test")
                for s in read_sentences(corpus / f"{split}.spacy")
            ]
            + [row["tokens"] for row in srsly.read_gzip_jsonl(data / "green/dev.jsonl.gz")],
            [to_text(path.read_text(encoding="utf-8")) for path in kept_out],
        ),
        words=words,
        seed=seed,
    )
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_jsonl(output, runs)
    msg.good(f"{len(runs):,} windows, {sum(len(s) for run in runs for s in run):,} words")


def advert_text(row: dict) -> str:
    # This release of the adverts has a quotation mark wherever the text had a comma.
    return " ".join("," if token == '"' else token for token in row["tokens"])


def technology_names(path: Path) -> list[str]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        is_hot = {
            r["Example"]: r["Hot Technology"] == "Y" for r in csv.DictReader(file, delimiter="\t")
        }
    return short_names(n for n, hot in is_hot.items() for _ in range(HOT_NAME_WEIGHT if hot else 1))


if __name__ == "__main__":
    run_script(main)

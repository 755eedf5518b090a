"""Choose the text that the teacher will label."""

import csv
import gzip
from itertools import groupby
from pathlib import Path
from typing import Annotated

import srsly
from typer import Option
from wasabi import msg

from spacy_skillspan.cli.running import run_script
from spacy_skillspan.corpus.green import read_adverts
from spacy_skillspan.corpus.postings import read_sentences
from spacy_skillspan.corpus.trades import text_digest
from spacy_skillspan.errors import SkillSpanError
from spacy_skillspan.io.replacing import replacing_file
from spacy_skillspan.text.markup import to_text
from spacy_skillspan.training.distillation.synthetic import short_names
from spacy_skillspan.training.distillation.transfer_set import HeldOut, build_transfer_set

HOT_NAME_WEIGHT = 25
PRIVATE_SOURCES = ("emscad", "linkedin")


def main(
    corpus: Path,
    output: Path,
    data: Annotated[Path, Option(envvar="SKILLSPAN_EXTRA_DATA", help="See docs/training.md.")],
    labels: Path = Path("corpus/labels/spans.jsonl"),
    words: int = 1_560_000,
    seed: int = 0,
) -> None:
    files = sorted((data / "postings").glob("*.jsonl.gz"))
    if not files:
        raise SkillSpanError(f"{data}/postings has no .jsonl.gz files. See docs/training.md.")
    kept_out = [
        path for name in ("cases", "real-files") for path in sorted((data / name).glob("*"))
    ]
    second_dev = {row["sha256"] for row in srsly.read_jsonl(labels) if row["split"] == "dev"}
    adverts = [text for text, _ in read_adverts(data / "green/train.jsonl.gz")]
    public: list[str] = []
    for path in files:
        texts = (row["text"] for row in srsly.read_gzip_jsonl(path))
        kept = (text for text in texts if text_digest(text) not in second_dev)
        (adverts if path.name.startswith(PRIVATE_SOURCES) else public).extend(kept)
    runs = build_transfer_set(
        gold=read_sentences(corpus / "train.spacy") + read_sentences(corpus / "trades-train.spacy"),
        adverts=adverts,
        postings=public,
        tasks=occupation_tasks(data / "onet/task-statements.tsv.gz"),
        names=technology_names(data / "onet/technology-skills.tsv.gz"),
        held_out=HeldOut(
            [
                s.words
                for split in ("dev", "test", "trades-dev")
                for s in read_sentences(corpus / f"{split}.spacy")
            ]
            + [row["tokens"] for row in srsly.read_gzip_jsonl(data / "green/dev.jsonl.gz")],
            [to_text(path.read_text(encoding="utf-8")) for path in kept_out],
        ),
        words=words,
        seed=seed,
    )
    with replacing_file(output, [labels]) as draft:
        srsly.write_jsonl(draft, runs)
    msg.good(f"{len(runs):,} windows, {sum(len(s) for run in runs for s in run):,} words")


def onet_rows(path: Path) -> list[dict[str, str]]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def occupation_tasks(path: Path) -> list[str]:
    occupations = groupby(onet_rows(path), key=lambda row: row["O*NET-SOC Code"])
    # Lists of duties are written as often without full stops as with them.
    return [
        "\n\n".join(row["Task"].removesuffix("." * (number % 2)) for row in rows)
        for number, (_, rows) in enumerate(occupations)
    ]


def technology_names(path: Path) -> list[str]:
    is_hot = {row["Example"]: row["Hot Technology"] == "Y" for row in onet_rows(path)}
    return short_names(n for n, hot in is_hot.items() for _ in range(HOT_NAME_WEIGHT if hot else 1))


if __name__ == "__main__":
    run_script(main)

"""The CPU time that the items and the context add to tagging, on one thread."""

import time
from collections import defaultdict

from measuring import Data, publish, real_postings, word_count
from spacy.vocab import Vocab

import spacy_skillspan
from spacy_skillspan import read_postings
from spacy_skillspan.cli.running import run_script
from spacy_skillspan.pipeline.tokenizer import PostingTokenizer

ADDED = ("skillspan_items", "skillspan_context")


def seconds_by_component(texts: list[str]) -> dict[str, float]:
    nlp = spacy_skillspan.load(threads=1)
    nlp("You know Python. " * 10)  # opens the files that each component reads once
    nlp("Sie haben gute Kenntnisse in Python und mehrere Jahre Erfahrung mit Datenbanken.")
    seconds: dict[str, float] = defaultdict(float)
    for text in texts:
        started = time.process_time()
        doc = PostingTokenizer(Vocab())(text)
        for name, pipe in nlp.pipeline:
            doc = pipe(doc)
            now = time.process_time()
            seconds[name if name in ADDED else "tagging"] += now - started
            started = now
    return seconds


def main(data: Data, postings: int = 100) -> None:
    private = [p.text or "" for p in read_postings(data / "postings" / "linkedin.jsonl.gz")]
    results = {}
    for name, texts in (("private sector", private), ("all sources", real_postings(data))):
        seconds = seconds_by_component(texts[:postings])
        results[name] = {
            "words": word_count(texts[:postings]),
            "tagging_seconds": seconds["tagging"],
            **{f"{n}_percent": 100 * seconds[n] / seconds["tagging"] for n in ADDED},
        }
    publish("components", results)


if __name__ == "__main__":
    run_script(main)

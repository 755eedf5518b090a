"""What linking adds to extraction, in CPU time on one thread, from an empty cache."""

import time
from collections import Counter
from pathlib import Path

from measuring import Data, publish, real_postings

import spacy_skillspan
from spacy_skillspan.cli.running import run_script


def main(taxonomy: Path, data: Data, postings: int = 500) -> None:
    nlp = spacy_skillspan.load(taxonomy=taxonomy, threads=1)
    linker = nlp.get_pipe("skillspan_linker")
    extracting, linking, counts = 0.0, 0.0, Counter[str]()
    for text in real_postings(data)[:postings]:
        started = time.process_time()
        doc = nlp(text, disable=["skillspan_linker"])
        extracted = time.process_time()
        doc = linker(doc)
        extracting, linking = (
            extracting + extracted - started,
            linking + time.process_time() - extracted,
        )
        for group in doc.spans.values():
            counts["spans"] += len(group)
            counts["linked"] += sum(map(bool, group.attrs["concepts"]))
            counts["with a category"] += sum(map(bool, group.attrs["categories"]))
    seconds = {"extracting": extracting, "linking": linking, "added": linking / extracting}
    publish("linking", {**seconds, **counts})


if __name__ == "__main__":
    run_script(main)

"""`skillspan extract` against bare `nlp.pipe`, on one and two cores, and as the input grows."""

import tempfile
import time
from pathlib import Path
from typing import Any

from measuring import (
    SKILLSPAN,
    Data,
    command_rate,
    extract,
    publish,
    real_postings,
    run,
    snippets,
    word_count,
)

import spacy_skillspan
from spacy_skillspan.cli.running import run_script


def main(data: Data, postings: int = 40, rows: int = 1000, taxonomy: Path | None = None) -> None:
    everything = real_postings(data)
    texts, nlp = everything[:postings], spacy_skillspan.load(threads=1)
    nlp("Python")
    started = time.perf_counter()
    for _ in nlp.pipe(texts):
        pass
    results: dict[str, Any] = {"nlp.pipe": word_count(texts) / (time.perf_counter() - started)}
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        results["one worker"] = command_rate(texts, folder, "--workers", 1)
        results["two workers"] = command_rate(texts, folder, "--workers", 2)
        if taxonomy:
            results["one worker, linking"] = command_rate(
                texts, folder, "--workers", 1, "--taxonomy", taxonomy
            )
        for count in (rows, 10 * rows):
            results[f"{count} short rows"] = vars(extract(snippets(everything, count, 6), folder))
    results["help_seconds"] = min(run(*SKILLSPAN, "--help").seconds for _ in range(3))
    publish("command", results)


if __name__ == "__main__":
    run_script(main)

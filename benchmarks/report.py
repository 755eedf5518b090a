"""`skillspan report` on many records, made by repeating real results with changed texts."""

import tempfile
from itertools import cycle, islice
from pathlib import Path

from measuring import SKILLSPAN, publish, run

from spacy_skillspan.cli.running import run_script
from spacy_skillspan.io.writers.results import json_line, read_json_lines
from spacy_skillspan.records import Record

NUMBER = "<number>"


def template(record: Record) -> bytes:
    """One phrase in five is made new in each copy, for the long tail that real postings have."""
    for span in record["spans"][4::5]:
        span["text"] += f" {NUMBER}"
    return json_line(record | {"text": f"{record['text']} {NUMBER}"})


def main(results: Path, by: str, date: str, records: int = 200_000) -> None:
    lines = list(map(template, read_json_lines(results)))
    with tempfile.TemporaryDirectory() as temporary:
        path = Path(temporary, "results.jsonl")
        with path.open("wb") as file:
            for number, line in enumerate(islice(cycle(lines), records)):
                file.write(line.replace(NUMBER.encode(), b"%d" % number))
        usage = run(
            *SKILLSPAN, "report", path, "-o", path.with_suffix(".html"), "--by", by, "--date", date
        )
        publish(
            "report", {"records": records, "input_mb": path.stat().st_size / 1e6, **vars(usage)}
        )


if __name__ == "__main__":
    run_script(main)

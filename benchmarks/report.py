"""`skillspan report` on many records, made by repeating real results with changed texts."""

import tempfile
from itertools import cycle, islice
from pathlib import Path

from measuring import SKILLSPAN, publish, run

from spacy_skillspan.cli.running import run_script
from spacy_skillspan.io.results import json_line, read_json_lines


def main(results: Path, by: str, date: str, records: int = 200_000) -> None:
    real = list(read_json_lines(results))
    with tempfile.TemporaryDirectory() as temporary:
        path = Path(temporary, "results.jsonl")
        with path.open("wb") as file:
            for number, record in enumerate(islice(cycle(real), records)):
                # One phrase in five is new, for the long tail that real postings have.
                spans = [
                    span if index % 5 else span | {"text": f"{span['text']} {number}"}
                    for index, span in enumerate(record["spans"], start=1)
                ]
                file.write(
                    json_line(record | {"text": f"{record['text']} {number}", "spans": spans})
                )
        usage = run(
            *SKILLSPAN, "report", path, "-o", path.with_suffix(".html"), "--by", by, "--date", date
        )
        publish(
            "report", {"records": records, "input_mb": path.stat().st_size / 1e6, **vars(usage)}
        )


if __name__ == "__main__":
    run_script(main)

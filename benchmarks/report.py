"""`skillspan report` on many records, made by repeating real results with changed texts.

One span in five gets a new wording and a new item in each copy, for the long tail that real
postings have. The results are JSON lines, and the report reads Parquet unless told otherwise.
"""

import resource
import tempfile
from itertools import cycle, islice
from pathlib import Path
from typing import Literal

import pyarrow
from measuring import SKILLSPAN, publish, run
from pyarrow import compute
from pyarrow.parquet import ParquetFile, ParquetWriter

from spacy_skillspan.cli.running import run_script
from spacy_skillspan.io.writers.results import json_line, read_json_lines, write_results
from spacy_skillspan.records import Record

NUMBER = "<number>"


def template(record: Record) -> Record:
    for span in record["spans"][4::5]:
        span["text"] += f" {NUMBER}"
        for item in span.get("items", [])[:1]:
            item.update(name=f"{item['name']} {NUMBER}", kind="phrase", uri=None)
    return record | {"text": f"{record['text']} {NUMBER}"}


def repeat_as_json_lines(templates: list[Record], count: int, path: Path) -> None:
    with path.open("wb") as file:
        for number, line in enumerate(islice(cycle(map(json_line, templates)), count)):
            file.write(line.replace(NUMBER.encode(), b"%d" % (number // len(templates))))


def repeat_as_parquet(templates: list[Record], count: int, path: Path) -> None:
    """The row groups are those that `extract` writes, but copying them is far quicker."""
    first = path.with_stem("first")
    linked = any("concept" in span for record in templates for span in record["spans"])
    write_results(templates, first, keep=list(templates[0]["meta"]), linked=linked, notify=print)
    source = ParquetFile(first)
    groups = [source.read_row_group(number) for number in range(source.num_row_groups)]
    with ParquetWriter(path, source.schema_arrow, compression="zstd") as writer:
        for copy, start in enumerate(range(0, count, len(templates))):
            for group in groups:
                cells = dict(zip(group.column_names, group.columns, strict=True))
                for name in ("text", "span_items"):
                    cells[name] = compute.replace_substring(cells[name], NUMBER, str(copy))
                cells["text_hash"] = compute.replace_substring(cells["text_hash"], "h", f"h{copy}-")
                cells["posting"] = compute.add(cells["posting"], start)
                table = pyarrow.table(cells, group.schema)
                writer.write_table(table.filter(compute.field("posting") <= count))


def main(
    results: Path,
    by: str,
    date: str,
    records: int = 200_000,
    employer: str | None = None,
    format: Literal["parquet", "jsonl"] = "parquet",
) -> None:
    templates = list(map(template, read_json_lines(results)))
    repeat = repeat_as_parquet if format == "parquet" else repeat_as_json_lines
    with tempfile.TemporaryDirectory() as temporary:
        path, page = Path(temporary, f"results.{format}"), Path(temporary, "report.html")
        repeat(templates, records, path)
        options = ["--by", by, "--date", date, *(["--employer", employer] if employer else [])]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        usage = run(*SKILLSPAN, "report", path, "-o", page, *options)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        figures = {
            "records": records,
            "spans_per_record": sum(len(each["spans"]) for each in templates) / len(templates),
            "input_mb": path.stat().st_size / 1e6,
            "page_mb": page.stat().st_size / 1e6,
            "cpu_seconds": after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime,
        }
        publish("report", figures | vars(usage))


if __name__ == "__main__":
    run_script(main)

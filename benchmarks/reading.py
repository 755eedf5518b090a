"""What reading and cleaning cost as a percentage of a run's CPU time, for each kind of table."""

import csv
import json
import tempfile
import time
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from xml.sax.saxutils import escape

import pyarrow
import pyarrow.parquet
import xlsxwriter
from measuring import Data, publish, real_postings

from spacy_skillspan import Extractor
from spacy_skillspan.cli.running import run_script
from spacy_skillspan.extraction.cleaning import cleaned
from spacy_skillspan.io.files import find_files, ignore
from spacy_skillspan.io.readers.postings import ReadOptions, open_sources


def write_files(texts: list[str], folder: Path) -> None:
    rows = [{"id": str(number), "description": text} for number, text in enumerate(texts)]
    table = [list(rows[0]), *(list(row.values()) for row in rows)]
    with (folder / "a.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(table)
    (folder / "a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), folder / "a.parquet")
    with xlsxwriter.Workbook(folder / "a.xlsx", {"strings_to_formulas": False}) as workbook:
        sheet = workbook.add_worksheet()
        for number, cells in enumerate(table):
            sheet.write_row(number, 0, cells)
    pages = [
        "".join(f"<p>{escape(line)}</p>" for line in text.splitlines() if line.isprintable())
        for text in texts
    ]
    (folder / "html.json").write_text(json.dumps({"jobs": [{"content": page} for page in pages]}))
    items = "".join(f"<item><description>{escape(page)}</description></item>" for page in pages)
    (folder / "html.rss").write_text(f"<rss><channel>{items}</channel></rss>", "utf-8")


def read_as_a_run_does(path: Path) -> None:
    files = find_files([path], format=None, encoding="utf-8", notify=ignore)
    sources = open_sources(files, ReadOptions(), ignore)
    sum(1 for _ in chain(*sources))
    for posting in chain(*sources):
        cleaned(posting, html=True)


def cpu_seconds(work: Callable[..., object], argument: object) -> float:
    started = time.process_time()
    work(argument)
    return time.process_time() - started


def main(data: Data, postings: int = 1000, tagged: int = 40) -> None:
    texts = real_postings(data)[:postings]
    with Extractor(workers=1) as extractor:
        seconds = cpu_seconds(list, extractor.extract(texts[:tagged], html=False))
    tagging = seconds * sum(map(len, texts)) / sum(map(len, texts[:tagged]))
    with tempfile.TemporaryDirectory() as folder:
        write_files(texts, Path(folder))
        reading = {p.name: cpu_seconds(read_as_a_run_does, p) for p in Path(folder).iterdir()}
    percents = {name: 100 * spent / (spent + tagging) for name, spent in sorted(reading.items())}
    publish("reading", percents)


if __name__ == "__main__":
    run_script(main)

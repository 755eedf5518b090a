"""Writing records in the format that an output's name asks for."""

import gzip
import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from ...errors import SkillSpanError
from ...records import Record
from ..files import Notify
from ..replacing import replacing_file
from .results_page import write_results_page
from .span_table import SpanTable, write_csv, write_parquet, write_xlsx

OUTPUT_FORMATS = ("jsonl", "jsonl.gz", "ndjson", "csv", "tsv", "xlsx", "parquet", "spacy", "html")


def output_format(path: Path) -> str:
    for name in OUTPUT_FORMATS:
        if path.name.lower().endswith(f".{name}"):
            return "jsonl" if name == "ndjson" else name
    raise SkillSpanError(f"Cannot write {path}. End its name in .{', .'.join(OUTPUT_FORMATS)}.")


def json_line(record: Record) -> bytes:
    line = json.dumps(record, ensure_ascii=False)
    # Some readers of JSON lines also break at these.
    for separator in "\x85\u2028\u2029":
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line.encode(errors="replace") + b"\n"


def read_json_lines(path: Path) -> Iterator[Record]:
    with path.open("rb") as lines:
        yield from map(json.loads, lines)


def write_results(
    records: Iterable[Record],
    path: Path,
    *,
    keep: Sequence[str],
    linked: bool,
    notify: Notify,
    credit: str = "",
) -> None:
    """`credit` is the taxonomy's. A page shows it even if no span was linked."""
    kind = output_format(path)
    if kind == "spacy":
        raise SkillSpanError(f"{path} needs spaCy's tokens, so write it with write_corpus.")
    with replacing_file(path) as draft:
        _write(SpanTable(records, keep, linked), kind, draft, notify, credit)


def _write(table: SpanTable, kind: str, path: Path, notify: Notify, credit: str) -> None:
    records = table.records
    match kind:
        case "jsonl" | "jsonl.gz":
            with gzip.open(path, "wb") if kind == "jsonl.gz" else path.open("wb") as file:
                file.writelines(map(json_line, records))
        case "csv" | "tsv":
            write_csv(
                chain([list(table.columns)], table.rows()), path, "," if kind == "csv" else "\t"
            )
        case "xlsx":
            write_xlsx(table, path, notify)
        case "parquet":
            write_parquet(table, path)
        case "html":
            write_results_page(records, path, credit)

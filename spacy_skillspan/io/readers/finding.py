"""Which files hold postings, and what a name or a stream does not say about their format."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ...errors import SkillSpanError
from ..files import InputFile, LeftOut, Notify, find_files
from .columns import is_text_name, name_key
from .tables import parquet_rows, sheet_names, xlsx_rows

_RECORD = re.compile(rb'\{"id": .*"spans": \[.*"model": "[^"]*", "format": \d+\}\s*')
_TABLE_COLUMNS = {"text_hash", "posting", "model", "format"}
_PAGE_POLICY = b"""content="default-src 'none'; style-src 'unsafe-inline'; img-src data:; """
_FEED = re.compile(rb"<(?:[\w-]+:)?(?:rss|feed|job|vacanc|posi|post|offer|\w*description)", re.I)
_HEAD_BYTES, _LONGEST_RECORD = 2**16, 2**24
_LONGEST_NAME = 60


def posting_files(
    paths: Iterable[str | Path],
    *,
    format: str | None,
    encoding: str,
    notify: Notify,
    named_columns: Iterable[str] = (),
) -> list[InputFile]:
    """As `find_files`, without a folder's earlier results, and with a table in .txt as CSV."""
    files = []
    for given in map(Path, paths):
        found = find_files([given], format=format, encoding=encoding, notify=notify)
        if given.is_dir():
            found = _without(found, _results(found), "skillspan's own results", notify)
            other_xml = [f for f in found if f.format == "xml" and not _FEED.search(_head(f))]
            found = _without(found, other_xml, "XML that is no feed of jobs", notify)
            if not found:
                raise SkillSpanError(f"{given} has no file of postings. Name another folder.")
        files += found
    keys = set(map(name_key, named_columns))
    return [
        replace(file, format="csv")
        if not format and file.format == "txt" and _has_header(file, keys)
        else file
        for file in files
    ]


def _without(
    files: list[InputFile], unwanted: list[InputFile], what: str, notify: Notify
) -> list[InputFile]:
    if unwanted:
        more = f" and {len(unwanted) - 5:,} more" if len(unwanted) > 5 else ""
        names = ", ".join(file.name for file in unwanted[:5])
        notify(LeftOut(f"Left out {names}{more}, as {what}"))
    left_out = set(unwanted)
    return [file for file in files if file not in left_out]


def _head(file: InputFile) -> bytes:
    with file.open_bytes() as content:
        return bytes(content.read(_HEAD_BYTES))


def _first_line(file: InputFile) -> bytes:
    with file.open_bytes() as content:
        return bytes(content.readline(_LONGEST_RECORD))


def _names(line: str) -> list[str]:
    return [cell.strip('"\ufeff \r\n') for cell in re.split("[,;\t|]", line[:5000])]


def _results(files: list[InputFile]) -> list[InputFile]:
    """What `extract` wrote, and a report's page with the tables that are named after it."""
    results = list(filter(_is_result, files))
    pages = tuple(f"{f.path.with_suffix('')}-" for f in results if f.format == "html")
    return results + [
        file
        for file in files
        if file.format == "csv" and str(file.path).startswith(pages) and file not in results
        if not any(map(is_text_name, _names(_first_line(file).decode(errors="replace"))))
    ]


def _is_result(file: InputFile) -> bool:
    match file.format:
        case "jsonl":
            line = _first_line(file)
            return b'"format": ' in line[-30:] and bool(_RECORD.fullmatch(line))
        case "html":
            return _PAGE_POLICY in _head(file)[:1000]
        case "csv" | "tsv":
            row: object = dict.fromkeys(_names(_first_line(file).decode(errors="replace")))
        case "parquet":
            row = next(parquet_rows(file), None)
        case "xlsx" if "spans" in sheet_names(file):
            row = next(xlsx_rows(file, "spans", _TABLE_COLUMNS.__contains__), None)
        case _:
            return False
    return isinstance(row, dict) and row.keys() >= _TABLE_COLUMNS


def _has_header(file: InputFile, keys: set[str]) -> bool:
    """Excel saves "Text (Tab delimited)" as .txt. Prose has commas too, but no named columns."""
    with file.open() as content:
        line = content.readline(_HEAD_BYTES)
    names = _names(line)
    is_known = any(name_key(n) in keys or "\t" in line and is_text_name(n) for n in names)
    is_short = all(len(name) <= _LONGEST_NAME for name in names)
    return len(names) > 1 and is_short and is_known and ":\t" not in line


def stream_format(file: InputFile, has_columns: bool) -> str:
    """The format of standard input, which has no name to tell it."""
    head = _head(file)
    if head.startswith(b"%PDF"):
        return "pdf"
    if re.match(rb"\W*<(?:\?xml|rss|feed)", head) and not re.search(rb"(?i)<html", head[:500]):
        return "xml"
    with file.open() as content:
        start = content.read(2**22).lstrip()
    if re.match(r'\{\s*"|\[\s*[{"\]]', start):
        return "jsonl" if re.match(r"\{.*\}\s*\n\s*\S", start) else "json"
    names = _names(start.partition("\n")[0])
    return "csv" if has_columns or len(names) > 1 and any(map(is_text_name, names)) else "txt"

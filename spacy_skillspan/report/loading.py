"""Result files of any format into the tables of `schema`."""

import codecs
import gzip
import json
import shutil
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import duckdb

from ..errors import SkillSpanError, check_format
from ..io.files import InputFile, check_encoding, format_of
from ..io.readers.columns import name_key
from ..io.writers.span_table import kept_column
from ..records import RESULT_FORMAT
from .record_files import RecordFile
from .schema import NOT_RESULTS, POSTINGS_PER_FILE, Database, Place, create_tables, quoted, rows_of
from .table_files import TableFile

__all__ = ["Place", "RecordFile", "ResultFile", "TableFile", "load_results", "quoted"]

ResultFile = RecordFile | TableFile

_FORMATS = ("jsonl", "csv", "tsv", "xlsx", "parquet")


def group_column(number: int) -> str:
    """The column of `postings` for each `--by`, counted from 1."""
    return "grp" if number == 1 else f"grp{number}"


def load_results(
    db: Database,
    paths: Sequence[Path],
    columns: Mapping[str, str | Sequence[str] | None],
    scratch: Path,
    encoding: str = "utf-8",
) -> list[ResultFile]:
    """`columns` has the kept columns that "--by", "--date" and "--employer" name."""
    check_encoding(encoding)
    by = as_list(columns.get("--by"))
    groups = {group_column(number): ("--by", name) for number, name in enumerate(by, start=1)}
    wanted = dict(groups)
    for column, flag in (("day", "--date"), ("employer", "--employer")):
        if len(names := as_list(columns.get(flag))) > 1:
            raise SkillSpanError(f"{flag} was given {len(names)} times. It takes one column.")
        if names:
            wanted[column] = (flag, names[0])
    create_tables(db, list(groups)[1:])
    files: list[ResultFile] = []
    for number, path in enumerate(paths):
        if not path.is_file() or format_of(path) not in _FORMATS:
            problem = "is not a result file" if path.exists() else "does not exist"
            raise SkillSpanError(f"{path} {problem}. {NOT_RESULTS}")
        first = number * POSTINGS_PER_FILE
        with reading(path):
            if format_of(path) == "jsonl":
                files.append(RecordFile(_as_utf8(path, encoding, scratch / str(number)), first))
            else:
                files.append(TableFile(db, path, first, scratch, encoding))
            kept = {column: _kept(files[-1], path, *asked) for column, asked in wanted.items()}
            files[-1].load(db, kept.pop("grp", None), kept.pop("day", None), **kept)
    newest = rows_of(db, "SELECT coalesce(max(format), 1) AS format FROM postings")[0]["format"]
    check_format("A result file", newest, RESULT_FORMAT)
    return files


def as_list(names: str | Sequence[str] | None) -> list[str]:
    return [names] if isinstance(names, str) else list(dict.fromkeys(names or []))


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turns the faults of a file into messages."""
    try:
        yield
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise SkillSpanError(f"{path} is cut short or damaged ({error}). Copy it again.") from error
    except duckdb.OutOfMemoryException:
        raise
    except (duckdb.Error, json.JSONDecodeError, UnicodeError) as error:
        reason = str(error).splitlines()[0]
        raise SkillSpanError(f"Cannot read {path} ({reason}). {NOT_RESULTS}") from error


def _as_utf8(path: Path, encoding: str, folder: Path) -> Path:
    """DuckDB reads JSON only as UTF-8 without a byte-order mark, so any other file is copied."""
    is_packed = path.suffix.lower() == ".gz"
    with gzip.open(path) if is_packed else path.open("rb") as file:
        start = file.read(3)
    if encoding == "utf-8" and start != codecs.BOM_UTF8:
        return path
    folder.mkdir()
    copy = folder / (path.stem if is_packed else path.name)
    source = InputFile(path, str(path), "jsonl", encoding)
    with source.open() as text, copy.open("w", encoding="utf-8") as target:
        shutil.copyfileobj(text, target)
    return copy


def _kept(file: ResultFile, path: Path, flag: str, name: str) -> str:
    if name in file.kept:
        return name
    for column in file.kept:
        if name_key(column) in (name_key(name), name_key(kept_column(name))):
            return column
    raise SkillSpanError(
        f"{flag}: {path} has no kept column {name!r} (it has: {', '.join(file.kept) or 'none'}). "
        f"Extract again with --keep {name!r}."
    )

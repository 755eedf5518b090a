"""A pandas DataFrame of postings in, and one of spans out."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..errors import SkillSpanError
from ..io.readers.header import unique_names
from ..io.readers.postings import ReadOptions, RowReader, log_left_out
from ..io.writers.span_table import POSTING_TEXT, SpanTable, kept_column
from ..records import Posting, Record

_PLACE = "The DataFrame"
_DTYPES = {"string": "string", "int32": "Int64", "int64": "Int64", "double": "float64"}


def is_frame(postings: object) -> bool:
    """pandas is not a dependency, and whoever has a DataFrame has imported it."""
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(postings, pandas.DataFrame):
        return True
    if hasattr(type(postings), "columns") and hasattr(type(postings), "to_pandas"):
        raise SkillSpanError("Only a pandas DataFrame is read by rows. Call its to_pandas() first.")
    return False


def frame_postings(frame: Any, options: ReadOptions) -> Iterator[Posting]:
    """The columns are chosen and joined as a file's are. Without an id column, the index serves."""
    names = unique_names(list(map(str, frame.columns)))

    def rows() -> Iterator[dict[str, Any]]:
        for values in frame.itertuples(index=False, name=None):
            yield dict(zip(names, map(_plain, values), strict=True))

    said: set[str] = set()

    def tell(message: str) -> None:
        if message not in said:
            said.add(message)
            log_left_out(type(message)(f"{_PLACE}: {message}"))

    reader = RowReader(rows, _PLACE, options)
    tell(reader.note)
    for label, row in zip(frame.index, rows(), strict=False):
        yield reader.posting(row, str(label), tell)


def _plain(value: Any) -> Any:
    import pandas

    if value is pandas.NA or value is pandas.NaT:
        return None
    if isinstance(value, dict):
        return {str(key): _plain(child) for key, child in value.items()}
    if isinstance(value, tuple | list) or getattr(value, "ndim", None):
        return list(map(_plain, value))
    return value


def span_frame(records: Iterable[Record], postings: Any, keep: Sequence[str], linked: bool) -> Any:
    """The table that `extract` writes, under the index of `postings`."""
    import pandas

    table = SpanTable(records, keep, linked)
    types = table.columns | {POSTING_TEXT: "text"}
    cells: dict[str, list[Any]] = {name: [] for name in types}
    for row in table:
        for name, column in cells.items():
            column.append(row.get(name))
    # As objects, the rows of one posting share its text, and do not each hold a copy.
    spans = pandas.DataFrame(
        {n: pandas.Series(cells[n], dtype=_DTYPES.get(kind, object)) for n, kind in types.items()}
    )
    positions = [number - 1 for number in cells["posting"]]
    for name in set(keep) & set(postings.columns.drop_duplicates(keep=False)):
        spans[kept_column(name)] = postings[name].iloc[positions].array  # with its own dtype
    return spans.set_axis(postings.index[positions])

"""Rows from CSV, Excel and Parquet files."""

from collections.abc import Iterator
from typing import Any

from ...errors import SkillSpanError
from ..files import LONGEST_ROW, InputFile, Notify, ignore
from .columns import Row
from .csv_cells import csv_cells
from .header import Cells, IsColumnName, with_header
from .workbooks import sheet_names, xlsx_rows

__all__ = ["Cells", "IsColumnName", "csv_rows", "parquet_rows", "sheet_names", "xlsx_rows"]

_BATCH_ROWS = 64


def csv_rows(
    file: InputFile, is_column_name: IsColumnName, notify: Notify = ignore
) -> Iterator[Row]:
    yield from with_header(csv_cells(file, is_column_name), is_column_name, notify)


def parquet_rows(file: InputFile) -> Iterator[Row]:
    from pyarrow import ArrowException
    from pyarrow.parquet import ParquetFile

    with file.path.open("rb") as content:
        try:
            table = ParquetFile(content, pre_buffer=False, buffer_size=2**20)
            for group in map(table.metadata.row_group, range(table.num_row_groups)):
                if group.total_byte_size > 4 * LONGEST_ROW * max(group.num_rows, 1):
                    raise file.too_long("a row")
            for batch in table.iter_batches(batch_size=_BATCH_ROWS, use_threads=False):
                for values in zip(*map(_values, batch.columns), strict=True):
                    yield dict(zip(batch.schema.names, values, strict=True))
        except (ArrowException, OSError, UnicodeError) as error:
            raise SkillSpanError(
                f"{file.name} is not readable Parquet ({' '.join(str(error).split())}) "
                "Export it again."
            ) from error


def _values(column: Any) -> list[Any]:
    import pyarrow

    if pyarrow.types.is_timestamp(column.type) and column.type.unit == "ns":
        column = column.cast(pyarrow.timestamp("us", column.type.tz), safe=False)
    try:
        return list(column.to_pylist())
    except (OverflowError, ValueError, KeyError):
        return list(map(_value, column))


def _value(scalar: Any) -> Any:
    """A time that Python cannot hold, as past the year 9999, becomes text."""
    import pyarrow

    try:
        return scalar.as_py()
    except (OverflowError, ValueError, KeyError):
        if isinstance(scalar, pyarrow.StructScalar):
            return {name: _value(child) for name, child in scalar.items()}
        if isinstance(scalar, pyarrow.ListScalar):
            return _values(scalar.values)
        if isinstance(scalar, pyarrow.BinaryScalar):
            return scalar.as_buffer().to_pybytes()
        if isinstance(scalar, pyarrow.TimestampScalar):
            scalar = pyarrow.scalar(scalar.value, pyarrow.timestamp(scalar.type.unit))
        return scalar.cast(pyarrow.string()).as_py()

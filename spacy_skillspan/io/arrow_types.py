"""The span's fields as Arrow types, from which Parquet's and Spark's follow."""

from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import pyarrow

from ..records import SPAN_FIELDS

_SCALARS = {str: pyarrow.string(), int: pyarrow.int32(), float: pyarrow.float64()}


def _arrow_type(annotation: Any) -> pyarrow.DataType:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType):  # with None, which every Arrow type can hold
        return _arrow_type(arguments[0])
    if origin is Literal:
        return pyarrow.string()
    if origin is list:
        return pyarrow.list_(_arrow_type(arguments[0]))
    if annotation in _SCALARS:
        return _SCALARS[annotation]
    return pyarrow.struct({n: _arrow_type(t) for n, t in get_type_hints(annotation).items()})


def span_type(*, linked: bool) -> pyarrow.DataType:
    """Fields of later releases come last, for programs that read a struct by position."""
    fields = sorted(SPAN_FIELDS, key=lambda field: field.column is not None)
    wanted = (field for field in fields if linked or not field.needs_taxonomy)
    return pyarrow.struct({field.name: _arrow_type(field.type) for field in wanted})

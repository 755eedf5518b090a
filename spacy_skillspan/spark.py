"""Extraction on a PySpark DataFrame. It needs the `spark` extra."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path
from weakref import WeakKeyDictionary

import pyarrow

from .errors import SkillSpanError, needs_extra
from .extraction import Extractor
from .io.arrow_types import span_type
from .io.files import folder_digest
from .items.overrides import read_overrides
from .pipeline.loading import load, locate

with needs_extra("spark"):
    from pyspark import SparkFiles, TaskContext
    from pyspark.sql import DataFrame
    from pyspark.sql.pandas.types import from_arrow_type, to_arrow_type
    from pyspark.sql.types import ArrayType, StringType, StructField, StructType

_shipped: WeakKeyDictionary[object, dict[str, tempfile.TemporaryDirectory]] = WeakKeyDictionary()


def extract_skills(
    df: DataFrame,
    text_column: str = "text",
    *,
    model: str | Path | None = None,
    taxonomy: str | Path | None = None,
    top_k: int = 3,
    html: bool = True,
    clean_text_column: str | None = None,
    overrides: str | Path | None = None,
) -> DataFrame:
    """The same DataFrame with `spans`, `error` and `posting_warnings` columns.

    A null or bad row gets an `error`.

    model, taxonomy, overrides: as on the driver. All are sent to the executors.
    html: turn HTML into text first. Offsets then index that text.
    clean_text_column: a further column, for the text that the offsets index.
    """
    if text_column not in df.columns or not isinstance(df.schema[text_column].dataType, StringType):
        strings = [field.name for field in df.schema if isinstance(field.dataType, StringType)]
        raise SkillSpanError(
            f"No string column {text_column!r}. Give text_column one of {strings}."
        )
    spans_type = ArrayType(from_arrow_type(span_type(linked=taxonomy is not None)))
    added = {"spans": StructField("spans", spans_type), "error": StructField("error", StringType())}
    if clean_text_column:
        added["text"] = StructField(clean_text_column, StringType())
    added["warnings"] = StructField("posting_warnings", ArrayType(StringType()))
    if taken := {field.name.lower() for field in added.values()} & set(map(str.lower, df.columns)):
        raise SkillSpanError(
            f"The DataFrame already has {sorted(taken)}. Rename or drop that first."
        )
    if taxonomy is not None:
        # A wrong folder, or an override that links to no concept, fails here and not in each task.
        load(taxonomy=taxonomy, overrides=overrides, threads=1)
    settings = (
        None if model is None else _ship(df, locate(model)),
        None if taxonomy is None else _ship(df, Path(taxonomy)),
        top_k,
        None if overrides is None else _rules_as_json(overrides),
    )
    tag = partial(_tag_batches, df.columns.index(text_column), added, settings, html)
    # mapInArrow cannot resolve a column with a dot or a repeat in its name.
    plain = df.toDF(*(f"c{position}" for position in range(len(df.columns))))
    tagged = plain.mapInArrow(tag, StructType([*plain.schema.fields, *added.values()]))
    return tagged.toDF(*df.columns, *(field.name for field in added.values()))


def _rules_as_json(overrides: str | Path) -> str:
    """The rules are small enough to travel with each task."""
    return json.dumps([rule._asdict() for rule in read_overrides(overrides).rules])


def _ship(df: DataFrame, folder: Path) -> str:
    """Sends a folder to every executor, once, under a name that its content decides."""
    session = df.sparkSession
    context = getattr(session, "sparkContext", None)  # Spark Connect has none
    name = f"skillspan-{folder_digest(folder)[:16]}"
    shipped = _shipped.setdefault(context or session, {})
    if name not in shipped:
        scratch = tempfile.TemporaryDirectory()
        archive = shutil.make_archive(str(Path(scratch.name, name)), "zip", folder)
        if context:
            context.addArchive(archive)
        else:
            session.addArtifacts(archive, archive=True)
        shipped[name] = scratch  # executors may fetch it at any later time
    return f"{name}.zip"


@lru_cache(maxsize=1)
def _worker_extractor(
    model: str | None, taxonomy: str | None, top_k: int, rules: str | None, cpus: int
) -> Extractor:
    """Spark reuses its Python workers, so the model is loaded once in each."""
    with tempfile.TemporaryDirectory() as folder:
        overrides = Path(folder, "overrides.json")
        overrides.write_text(rules or "[]")
        return Extractor(
            model and SparkFiles.get(model),
            taxonomy=taxonomy and SparkFiles.get(taxonomy),
            top_k=top_k,
            workers=cpus,
            overrides=overrides if rules else None,
        )


def _tag_batches(
    text_position: int,
    added: dict[str, StructField],
    settings: tuple[str | None, str | None, int, str | None],
    html: bool,
    batches: Iterator[pyarrow.RecordBatch],
) -> Iterator[pyarrow.RecordBatch]:
    task = TaskContext.get()
    extractor = _worker_extractor(*settings, max(int(task.cpus()), 1) if task else 1)
    for batch in batches:
        # Spark lets invalid UTF-8 into a string column.
        cells = batch.column(text_position).cast(pyarrow.large_binary()).to_pylist()
        texts = (None if cell is None else cell.decode(errors="replace") for cell in cells)
        records = list(extractor.extract(texts, html=html))
        for key, field in added.items():
            values = pyarrow.array(
                [record[key] for record in records], to_arrow_type(field.dataType)
            )
            batch = batch.append_column(field.name, values)
        yield batch

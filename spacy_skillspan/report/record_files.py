"""Results as JSON lines, with one record per posting."""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import ijson

from ..errors import SkillSpanError
from ..io.files import LONGEST_ROW, InputFile
from ..text.highlight import context
from .schema import ITEMS_TYPE, NOT_RESULTS, Database, Place, add_spans, literal, literal_path

_SPAN_TYPE = """STRUCT(label TEXT, text TEXT, start INT, "end" INT, items JSON, section TEXT,
    need TEXT, years DOUBLE, concept STRUCT(uri TEXT, label TEXT), category STRUCT(label TEXT),
    candidates STRUCT(is_there BOOL)[])"""
_RECORDS_SAMPLED = 100


class RecordFile:
    def __init__(self, path: Path, first: int) -> None:
        self.path, self.first = path, first
        self.warnings: list[str] = []
        lines = InputFile(path, path.name, "jsonl").lines()
        sample = islice((line for line in lines if not line.isspace()), _RECORDS_SAMPLED)
        records = list(map(json.loads, sample))
        if not records or not all(
            isinstance(r, dict) and {"text", "spans"} <= set(r) for r in records
        ):
            raise SkillSpanError(f"{path.name} holds no results. {NOT_RESULTS}")
        metas = (record["meta"] for record in records if isinstance(record.get("meta"), dict))
        self.kept = list({name: None for meta in metas for name in meta})

    def _lines(self) -> Iterator[bytes]:
        is_packed = self.path.suffix.lower() == ".gz"
        with gzip.open(self.path) if is_packed else self.path.open("rb", 2**20) as lines:
            yield from (line for line in lines if not line.isspace())

    def load(self, db: Database, group: str | None, day: str | None, **others: str | None) -> None:
        """Each argument after `db` names the kept column that fills a column of `postings`."""
        kept = {"grp": group, "day": day, **others}
        cells = [f"{_meta_value(name)} AS {column}" for column, name in kept.items()]
        letters = "text"  # as in text_hash
        for spacing in " \t\r\n":
            letters = f"replace({letters}, chr({ord(spacing)}), '')"
        db.execute(
            f"""CREATE OR REPLACE TABLE records AS
            SELECT id, 'h' || md5(lower(nullif({letters}, ''))) AS hash, nullif(error, '') AS error,
                model, format, {", ".join(cells)},
                list_bool_or([s.candidates NOT NULL FOR s IN spans]) AS had_taxonomy,
                list_bool_or([s.concept NOT NULL FOR s IN spans]) AS has_links,
                spans
            FROM read_json({literal_path(self.path)}, format = 'newline_delimited',
                hive_partitioning = false, maximum_object_size = {LONGEST_ROW},
                columns = {{id: 'TEXT', text: 'TEXT', error: 'TEXT', meta: 'JSON', model: 'TEXT',
                    format: 'INT', spans: '{_SPAN_TYPE}[]'}})"""
        )
        # Row ids follow the file's order. Numbering rows while reading would take one thread.
        posting = f"{self.first + 1} + rowid AS posting"
        # A link without candidates shows that they were removed, so their absence says nothing.
        is_trimmed = "(SELECT bool_or(has_links AND NOT had_taxonomy) FROM records)"
        db.execute(
            f"""INSERT INTO postings BY NAME
            SELECT {posting}, * EXCLUDE (spans, has_links)
                REPLACE (had_taxonomy OR {is_trimmed} AS had_taxonomy)
            FROM records"""
        )
        add_spans(
            db,
            f"""SELECT posting, s.label, s.text, s.start, s."end", s.section, s.need, s.years,
                s.concept.uri AS uri, s.concept.label AS concept, s.category.label AS category,
                s.items::TEXT AS stored_items
            FROM (SELECT {posting}, unnest(spans) AS s FROM records) WHERE s.text NOT NULL""",
            ["stored_items"],
            items=f"stored_items::JSON::{ITEMS_TYPE}",
        )
        db.execute("DROP TABLE records")

    def contexts(self, db: Database, places: Sequence[Place]) -> dict[Place, str]:
        wanted = defaultdict(list)
        for place in places:
            wanted[place[0]].append(place)
        sentences = {}
        for number, line in enumerate(self._lines(), start=self.first + 1):
            if number in wanted:
                # The text comes before the spans, which are most of the line and need no parsing.
                text = next(ijson.items(line, "text", buf_size=2048))
                sentences.update({place: context(text, *place[1:]) for place in wanted[number]})
        return sentences


def _meta_value(name: str | None) -> str:
    if name is None:
        return "NULL::TEXT"
    return f"(meta ->> {literal('/' + name.replace('~', '~0').replace('/', '~1'))})"

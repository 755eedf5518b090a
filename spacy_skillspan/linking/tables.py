"""Concepts from one table: a user's own, O*NET's, Lightcast's, or ESCO's list of skills."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from ..errors import SkillSpanError
from ..io.files import InputFile
from ..io.readers.columns import BadRow, cell_text, name_key
from ..io.readers.postings import ReadOptions, rows_of
from ..records import ESCO_PREFIX
from .concepts import Concept
from .names import acronym_forms

# For each field, the headers that mean it, best first. "Example" and "Element" are O*NET's.
_HEADERS = {
    "label": "preferredlabel label preflabel name skill skillname term concept competency "
    "competence workplaceexample example elementname title".split(),
    "uri": "concepturi uri id conceptid skillid code".split(),
    "aliases": "altlabels aliases alias synonyms alternativelabels".split(),
    "hidden": ["hiddenlabels"],
    "group": "skilltype type group kind".split(),
    "parent": "parent parentid parentlabel broader category commoditytitle elementname".split(),
    "reuse": ["reuselevel"],
}
_KNOWN_HEADERS = {header for headers in _HEADERS.values() for header in headers}
_OCCUPATION_CODE = "o*netsoccode"  # in a table with this column, "Title" names an occupation
_ALIAS_SEPARATOR = re.compile(r"[\n|;]")
_LONGEST_NAME = 1000


class _Headers(ReadOptions):
    """Makes the postings reader look only for the given headers, not its usual text columns."""

    def is_text_column(self, name: str) -> bool:
        return len(name) <= _LONGEST_NAME and name_key(name) in self.text_columns


def read_cells(file: InputFile, headers: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's number, and its cells by `name_key`. A row with one of `headers` is the header."""
    for number, row in enumerate(rows_of(file, None, _Headers(headers)), start=1):
        if isinstance(row, BadRow):
            raise SkillSpanError(f"{file.name}, row {number}: {row.problem}")
        yield number, {name_key(name): _text(value) for name, value in row.items()}


def _text(value: Any) -> str:
    if isinstance(value, dict):  # as in Lightcast's "category": {"id": 17, "name": "Sales"}
        value = value.get("name") or value.get("label")
    return (cell_text(value) or "").strip()


class Table:
    """Finds its columns when it is made, so that a wrong header fails before any work."""

    def __init__(self, file: InputFile, label_column: str | None) -> None:
        self.file = replace(file, format="csv") if file.format == "txt" else file
        asked = [name_key(label_column)] if label_column else []
        self._labels = asked + _HEADERS["label"]
        self._hints, self.columns = self._find_header(asked)
        keys = {name_key(name): name for name in self.columns}
        self.has_asked_column = any(key in keys for key in asked)
        if _OCCUPATION_CODE in keys:
            self._labels = asked + [header for header in _HEADERS["label"] if header != "title"]
        if list(keys) == ["text"]:  # a JSON list of strings
            self._labels = ["text"]
        self.label_column = next((keys[key] for key in self._labels if key in keys), None)
        if self.columns and self.label_column is None:
            raise SkillSpanError(
                f"{file.name} has no {label_column or 'label'!r} column. Add that header, or give "
                f"--label-column one of: {', '.join(map(repr, self.columns))}."
            )

    def _find_header(self, asked: Sequence[str]) -> tuple[Sequence[str], list[str]]:
        """The names that mark the header row (none if it is the first row), and its columns.

        A later row is the header only on good evidence, as a data cell may also read "Skill".
        """
        named = self._first_row(self._labels)
        plain = named if "json" in self.file.format else self._first_row([])
        keys = set(map(name_key, named))
        is_evident = len(keys & _KNOWN_HEADERS) > 1 or keys & set(asked)
        if named == plain or is_evident or _filled(named) > _filled(plain):
            return self._labels, named
        return [], plain

    def _first_row(self, headers: Sequence[str]) -> list[str]:
        rows = rows_of(self.file, None, _Headers(headers))
        return next((list(row) for row in rows if not isinstance(row, BadRow)), [])

    def __iter__(self) -> Iterator[Concept]:
        for number, cells in read_cells(self.file, self._hints):
            place = f"{self.file.name}, row {number}"
            concept = self._concept(cells)
            if not concept.label:
                raise SkillSpanError(f"{place} has no label. Add one, or drop the row.")
            if max(map(len, concept.names)) > _LONGEST_NAME:
                raise SkillSpanError(
                    f"{place} has a name over the limit of {_LONGEST_NAME:,} characters. "
                    "Shorten it, or give --label-column the column of short names."
                )
            yield concept

    def _concept(self, cells: dict[str, str]) -> Concept:
        label_key = next((key for key in self._labels if key in cells), "")
        value = {
            name: next((cells[h] for h in headers if h in cells and h != label_key), "")
            for name, headers in _HEADERS.items()
        }
        label = " ".join(cells.get(label_key, "").split())
        uri = value["uri"] or (cells.get("elementid", "") if label_key == "elementname" else "")
        aliases = _ALIAS_SEPARATOR.split(value["aliases"])
        if len(aliases) == 1 and not uri.startswith(ESCO_PREFIX):
            aliases = value["aliases"].split(",")
        aliases += [*_ALIAS_SEPARATOR.split(value["hidden"]), *acronym_forms(label)]
        return Concept(
            uri=uri or f"{self.file.path.name.split('.')[0]}:{quote(label, '+', errors='replace')}",
            label=label,
            aliases=[alias.strip() for alias in aliases if alias.strip()],
            group=next((g for g in ("skill", "knowledge") if g in value["group"].lower()), ""),
            parent=" ".join(value["parent"].split()),
            reuse=value["reuse"],
        )


def _filled(header: Collection[str]) -> int:
    """Counts a header's non-empty cells. The readers give empty ones names like "column 3"."""
    return sum(not re.fullmatch(r"column \d+", name) for name in header)

"""Concepts from the ESCO download, or from a user's table."""

import re
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

from ..errors import SkillSpanError
from ..io.files import InputFile, Notify, find_files
from ..io.readers.columns import BadRow, cell_text, name_key
from ..io.readers.postings import ReadOptions, rows_of
from ..records import ESCO_CREDIT as ESCO_CREDIT
from ..records import ESCO_PREFIX as ESCO_PREFIX
from .names import acronym_forms, exact_key, loose_key, without_qualifier

_ESCO_FILE = "skills_en.csv"
# For each field, the headers that mean it, best first. "Example" is O*NET's.
_HEADERS = {
    "label": "preferredlabel label preflabel name skill skillname term concept example title",
    "uri": "concepturi uri id conceptid skillid code",
    "aliases": "altlabels aliases alias synonyms alternativelabels",
    "hidden": "hiddenlabels",
    "group": "skilltype type group kind",
    "parent": "parent parentid parentlabel broader category commoditytitle",
    "reuse": "reuselevel",
}
_ALIAS_SEPARATOR = re.compile(r"[\n|;]")
_CATCH_ALL_ALIASES = 100


@dataclass
class Concept:
    uri: str
    label: str
    aliases: list[str] = field(default_factory=list)
    group: str = ""  # "skill", "knowledge", or "" if the source does not say
    parent: str = ""
    reuse: str = ""  # ESCO's reuse level, from "transversal" to "occupation-specific"

    @property
    def is_catch_all(self) -> bool:
        """ESCO lists a hundred languages as aliases of "computer programming"."""
        return len(self.aliases) >= _CATCH_ALL_ALIASES

    @property
    def names(self) -> list[str]:
        """The label first. An index has a vector for each, so this order is part of its format."""
        return list(dict.fromkeys([self.label, *self.aliases]))


def read_taxonomy(
    sources: Sequence[Path], *, label_column: str | None, encoding: str, notify: Notify
) -> list[Concept]:
    """A later source's concept becomes an alias of an earlier one with the same name."""
    concepts: dict[str, Concept] = {}
    for source in sources:
        earlier = {}
        if concepts:
            pairs = [
                (name, c) for c in concepts.values() if not c.is_catch_all for name in c.aliases
            ]
            pairs += [(without_qualifier(c.label), c) for c in concepts.values()]
            earlier = {loose_key(name): concept for name, concept in pairs}
        count = len(concepts)
        for concept in _read_source(source, label_column, encoding):
            keys = map(loose_key, [concept.label, *acronym_forms(concept.label)[:1]])
            same = next((earlier[key] for key in keys if key in earlier), None)
            if same is None:
                same = concepts.get(concept.uri)
                if same and exact_key(same.label) != exact_key(concept.label):
                    raise SkillSpanError(
                        f"{source}: the id {concept.uri!r} stands for both {same.label!r} and "
                        f"{concept.label!r}. Give each its own id, or make one an alias."
                    )
            if same is None:
                concepts[concept.uri] = concept
            else:
                same.aliases += [name for name in concept.names if name not in same.names]
        notify(f"{source}: {len(concepts) - count:,} concepts")
    if not concepts:
        raise SkillSpanError("The taxonomy has no labels. Give a table with one concept a row.")
    return list(concepts.values())


def _read_source(source: Path, label_column: str | None, encoding: str) -> Iterator[Concept]:
    if source.is_dir() or (source.suffix.lower() == ".zip" and source.exists()):
        with tempfile.TemporaryDirectory() as folder:
            path = _esco_skills(source, Path(folder))
            yield from _read_table(InputFile(path, str(source), "csv"), None)
    else:
        (file,) = find_files([source], format=None, encoding=encoding, notify=print)
        yield from _read_table(file, label_column)


def _esco_skills(source: Path, scratch: Path) -> Path:
    found = sorted(source.rglob(_ESCO_FILE)) if source.is_dir() else []
    if not source.is_dir():
        try:
            with zipfile.ZipFile(source) as archive:
                names = [name for name in archive.namelist() if Path(name).name == _ESCO_FILE]
                found = [Path(archive.extract(name, scratch)) for name in names[:1]]
        except zipfile.BadZipFile as error:
            raise SkillSpanError(f"{source} is damaged ({error}). Download it again.") from error
    if not found:
        raise SkillSpanError(f"{source} has no {_ESCO_FILE}. Download ESCO in English, as CSV.")
    return found[0]


def _read_table(file: InputFile, label_column: str | None) -> Iterator[Concept]:
    headers = {name: known.split() for name, known in _HEADERS.items()}
    if label_column:
        headers["label"].insert(0, name_key(label_column))
    has_labels = False
    for number, row in enumerate(rows_of(file, None, ReadOptions(headers["label"])), start=1):
        if isinstance(row, BadRow):
            raise SkillSpanError(f"{file.name}, row {number}: {row.problem}")
        cells = {name_key(name): (cell_text(value) or "").strip() for name, value in row.items()}
        has_labels = has_labels or any(header in cells for header in headers["label"])
        if not has_labels:
            raise SkillSpanError(
                f"{file.name} has no 'label' column. Add that header, or give --label-column "
                f"one of: {', '.join(map(repr, row))}."
            )
        value = {
            name: next((cells[header] for header in known if header in cells), "")
            for name, known in headers.items()
        }
        if not value["label"]:
            raise SkillSpanError(
                f"{file.name}, row {number} has no label. Add one, or drop the row."
            )
        label = " ".join(value["label"].split())
        aliases = _ALIAS_SEPARATOR.split(value["aliases"])
        if len(aliases) == 1 and not value["uri"].startswith(ESCO_PREFIX):
            aliases = value["aliases"].split(",")
        aliases += [*_ALIAS_SEPARATOR.split(value["hidden"]), *acronym_forms(label)]
        yield Concept(
            uri=value["uri"] or f"{file.path.name.split('.')[0]}:{quote(label, safe='+')}",
            label=label,
            aliases=[alias.strip() for alias in aliases if alias.strip()],
            group=next((g for g in ("skill", "knowledge") if g in value["group"].lower()), ""),
            parent=value["parent"],
            reuse=value["reuse"],
        )

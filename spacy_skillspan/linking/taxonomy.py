"""One list of concepts from several sources: ESCO's downloads, and tables."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..errors import SkillSpanError
from ..io.files import InputFile, Notify, find_files
from ..io.readers.workbooks import _note_later_sheets
from ..records import ESCO_CREDIT as ESCO_CREDIT
from ..records import ESCO_PREFIX as ESCO_PREFIX
from .concepts import Concept as Concept
from .esco import RELATIONS, SKILLS, esco_files, set_categories
from .known import KnownNames
from .names import acronym_forms, exact_key, loose_key, without_qualifier
from .tables import Table

_MOST_CONCEPTS = 500_000


def read_taxonomy(
    sources: Sequence[Path], *, label_column: str | None, encoding: str, notify: Notify
) -> list[Concept]:
    """A later source's concept becomes an alias of an earlier one with the same name."""
    concepts: dict[str, Concept] = {}
    with tempfile.TemporaryDirectory() as scratch:
        esco: dict[str, InputFile] = {}
        tables = []
        for source in sources:
            files = esco_files(source, Path(scratch))
            esco |= files
            if not files:
                (file,) = find_files([source], format=None, encoding=encoding, notify=notify)
                _note_later_sheets(file, notify)
                tables.append((source, Table(file, label_column)))
            elif SKILLS in files:
                is_named = files[SKILLS].path == source
                tables.append((source, Table(files[SKILLS], label_column if is_named else None)))
        _check_label_column([table for _, table in tables], label_column)
        for source, table in tables:
            count = len(concepts)
            _add(concepts, table)
            notify(f"{source}: {len(concepts) - count:,} concepts, from {table.label_column!r}")
        if RELATIONS in esco:
            set_categories(concepts.values(), esco)
        elif esco:
            notify(f"Spans will get no ESCO category, as no source has {RELATIONS}.csv.")
    if not concepts:
        raise SkillSpanError("The taxonomy has no labels. Give a table with one concept per row.")
    return list(concepts.values())


def _check_label_column(tables: Sequence[Table], label_column: str | None) -> None:
    if label_column and tables and not any(table.has_asked_column for table in tables):
        raise SkillSpanError(
            f"{tables[-1].file.name} has no column {label_column!r}. Give --label-column one of: "
            f"{', '.join(map(repr, tables[-1].columns))}."
        )


def _add(concepts: dict[str, Concept], table: Table) -> None:
    known = KnownNames()
    earlier = dict(_keys(list(concepts.values()), known))
    earlier_uris = set(concepts)
    joined = {}
    for concept in table:
        same = concepts.get(concept.uri)
        if same and exact_key(same.label) != exact_key(concept.label):
            raise SkillSpanError(
                f"{table.file.name}: the id {concept.uri!r} stands for both {same.label!r} and "
                f"{concept.label!r}. Give each its own id, or make one an alias."
            )
        if earlier and not same:
            names = [concept.label, *acronym_forms(concept.label)[:1]]
            keys = [known.named_by(name) or loose_key(name) for name in names]
            same = next((earlier[key] for key in keys if key in earlier), None)
        if same is None:
            concepts[concept.uri] = concept
            if len(concepts) > _MOST_CONCEPTS:
                raise SkillSpanError(
                    f"The taxonomy is over the limit of {_MOST_CONCEPTS:,} concepts. Split it."
                )
            continue
        joined[same.uri] = same
        same.aliases += concept.names
        same.parent = same.parent or concept.parent
        if same.is_esco and same.uri in earlier_uris:
            is_users = table.file.path.name != f"{SKILLS}_en.csv"
            same.added_aliases += concept.names if is_users else []
    for concept in joined.values():
        concept.aliases = concept.names[1:]
        concept.added_aliases = list(dict.fromkeys(concept.added_aliases))


def _keys(concepts: Sequence[Concept], known: KnownNames) -> Iterator[tuple[str, Concept]]:
    """The names by which a later source can mean each concept. Of two equal ones the last wins."""
    for concept in concepts:
        # Most of ESCO's aliases are not the same thing: it lists Keras under "computer vision".
        for name in concept.aliases if known.is_kind_of_tool(concept) else concept.trusted_names:
            yield known.named_by(name) or loose_key(name), concept
    for concept in sorted(concepts, key=lambda concept: -len(concept.label)):
        label = without_qualifier(concept.label)
        yield loose_key(label), concept
        if identity := known.identity_of(concept):
            yield identity, concept

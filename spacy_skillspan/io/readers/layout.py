"""Which fields of a row make up its posting, and joining them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ...errors import SkillSpanError
from ...text.markup import plain_texts
from ...text.parts import JoinedText, Part, heading_from
from ...text.repair import is_missing
from ...text.tags import has_markup
from ..files import LeftOut, Notify
from .columns import Columns, UnsavedFormula, cell_text, is_text_name, lookup, name_key, stem
from .names import holds_posting_text, is_aside, is_part_name, is_section_list, may_be_part_name

Fields = dict[str, list[Part]]  # a row's texts by their paths

_BODY_KEYS = ("html", "content", "body", "value", "description", "rendered", "items", "text")
_HEADING_KEYS = ("title", "heading", "header", "name", "label")
_FLAG = re.compile(r"[\W\d]*|yes|no|true|false|[ynft]", re.I)
_WORD = re.compile(r"[^\W_]+")
_PHRASE_WORDS, _SENTENCE_WORDS, _POSTING_WORDS, _PARAGRAPH_WORDS = 3, 8, 10, 40
_SAMPLED_CHARACTERS, _COMPARED_ROWS, _SHARED_WORDS = 20_000, 10, 0.9


def fields_of(row: dict[str, Any]) -> Fields:
    """An object such as {"title": "Duties", "text": "..."} is one text with its heading."""
    fields: Fields = defaultdict(list)
    pending: list[tuple[str, Any]] = list(reversed(row.items()))
    while pending:
        path, value = pending.pop()
        if isinstance(value, list) and value:
            pending += [(path, item) for item in reversed(value)]
        elif isinstance(value, dict):
            if parts := _take_sections(path, value := dict(value)):
                fields[path] += parts
            pending += [(f"{path}.{key}", child) for key, child in reversed(value.items())]
        else:
            fields[path] += _parts(None, value)
    return dict(fields)


def _take_sections(path: str, members: dict[str, Any]) -> list[Part]:
    """Removes from `members` those that it turns into parts."""
    if not holds_posting_text(path) or name_key(path).endswith(("ad", "advert", "posting")):
        return []
    parts = _take_section(members)
    for key, child in members.items() if is_section_list(path) else ():
        if isinstance(child, dict) and not is_aside(key):
            members[key] = dict(child)
            own = _take_section(members[key])
            parts += [Part(part.heading or heading_from(key), part.text) for part in own]
    return parts


def _take_section(members: dict[str, Any]) -> list[Part]:
    keys = {name_key(key): key for key, value in members.items() if _is_text(value)}
    body = next((keys[key] for key in _BODY_KEYS if key in keys), None)
    # Lever calls a list's heading "text". Beside "html", that is the same text again.
    headings = (*_HEADING_KEYS, "text") if "content" in keys else _HEADING_KEYS
    heading = next((members.pop(keys[key]) for key in headings if key in keys), None)
    if "html" in keys:
        members.pop(keys.get("text", ""), None)
    return _parts(cell_text(heading), members.pop(body)) if body else _parts(None, heading)


def _is_text(value: Any) -> bool:
    items = value if isinstance(value, list) else [value]
    return bool(value) and all(isinstance(item, str) for item in items)


def _parts(heading: str | None, value: Any) -> list[Part]:
    text = cell_text(value) if isinstance(value, str | list | bytes) else None
    if isinstance(text, UnsavedFormula) or text and text.strip() and not is_missing(text):
        return [Part(heading, text or UnsavedFormula())]
    return []


def _text(parts: Iterable[Part]) -> str:
    return "\n".join(part.text for part in parts)


class Layout:
    """The columns that the user chose, or else the description and the duties, requirements and
    the like that a sample of the rows has."""

    def __init__(self, rows: Iterable[dict[str, Any]], chosen: Sequence[str], place: str) -> None:
        self._sample = [
            {path: _text(parts)[:_SAMPLED_CHARACTERS] for path, parts in fields_of(row).items()}
            for row in rows
        ]
        self._columns = Columns(self._sample, place)
        self._prose, self._is_chosen = set(self._columns.prose()), bool(chosen)
        # Each part is the first of its columns that the row fills. The others are its copies.
        self._groups = [[name] for name in chosen] or self._found_groups()
        self.names = [group[0] for group in self._groups]
        self._is_read = {path: self._is_within_groups(path) for path in self._columns.words}
        self._read = [path for path, is_read in self._is_read.items() if is_read]
        # A dictionary, as an ordered set.
        self.unread = dict.fromkeys(filter(self._is_left_out, self._columns.longest_first))

    def _found_groups(self) -> list[list[str]]:
        words = self._columns.words
        parts = [path for path in words if self._is_part(path)]
        main = self._main_columns(parts)
        groups: dict[str, list[str]] = defaultdict(list)
        for path in parts:
            if path not in main:
                groups[stem(path)].append(path)
        return [*filter(None, [main]), *groups.values()]

    def _is_part(self, path: str) -> bool:
        if is_part_name(path):
            texts = [row[path] for row in self._sample if row.get(path)]
            return not texts or not all(map(_FLAG.fullmatch, texts))
        has_sentences = self._columns.words[path] >= _SENTENCE_WORDS
        return has_sentences and may_be_part_name(path) and not is_text_name(path)

    def _main_columns(self, parts: list[str]) -> list[str]:
        columns, words = self._columns, self._columns.words
        if len(words) == 1:
            return list(words)
        free = [path for path in columns.longest_first if path not in parts and not is_aside(path)]
        named = list(filter(is_text_name, free))
        unknown = [path for path in free if path not in named]
        # Some boards call the title "text". A short description is still the description.
        has_prose = not self._prose.isdisjoint(unknown)
        likely = [
            path
            for path in named
            if words[path] >= _POSTING_WORDS
            or not self._prose
            or ("desc" in path.lower() and "." not in path and not has_prose)
        ]
        if likely:
            return self._best_named(likely, [path for path in named if not words[path]])
        longest_part = max((words[path] for path in parts), default=0)
        longest = next(iter(columns.longest_first), "")
        if (longest_part >= _SENTENCE_WORDS or longest in parts) and not has_prose:
            return []
        if has_prose and columns.leads(free):
            return free[:1]
        if may_be_part_name(longest) and not has_prose:
            return [longest]
        return [columns.text_column()]

    def _best_named(self, ranked: list[str], empty: list[str]) -> list[str]:
        filled = [path for path in ranked if self._columns.words[path]] or ranked
        depth = min(path.count(".") for path in filled)
        best, *others = (path for path in filled if path.count(".") == depth)
        copies = [p for p in others if stem(p) == stem(best) or self._is_copy(p, [best])]
        rivals = [path for path in others if path not in copies]
        if rivals and not self._columns.leads([best, *rivals]):
            raise self._columns.unclear()
        # The copy in HTML has kept its headings and list items.
        whole = [path for path in copies if self._is_copy(best, [path])]
        best = next((path for path in [best, *whole] if self._has_markup(path)), best)
        same = [path for path in filled if path.count(".") == depth and path not in rivals]
        return list(dict.fromkeys([best, *same, *(p for p in empty if p.count(".") == depth)]))

    def _has_markup(self, path: str) -> bool:
        return any(has_markup(row.get(path, "")) for row in self._sample[:_COMPARED_ROWS])

    def _is_copy(self, path: str, originals: Sequence[str]) -> bool:
        """Whether the originals have nearly all the column's words, wherever both are filled."""
        rows = [row for row in self._sample if row.get(path) and any(map(row.get, originals))]
        for row in rows[:_COMPARED_ROWS]:
            own = _word_set(row[path])
            theirs = set().union(*(_word_set(row.get(name, "")) for name in originals))
            if len(own & theirs) < _SHARED_WORDS * len(own):
                return False
        return True

    def _is_within_groups(self, path: str) -> bool:
        key = f"{name_key(path)}."
        names = [f"{name_key(name)}." for group in self._groups for name in group]
        return any(
            n.startswith(key) or key.startswith(n) if self._is_chosen else n == key for n in names
        )

    def _is_left_out(self, path: str) -> bool:
        is_named = is_text_name(path) and name_key(path) != "text"
        is_long = is_named and self._columns.words[path] >= _PHRASE_WORDS
        if self._is_read[path] or not (is_long or path in self._prose):
            return False
        read = self._read
        is_alone = any(row.get(path) and not any(map(row.get, read)) for row in self._sample)
        self._is_read[path] = not is_alone and self._is_copy(path, read)
        return not self._is_read[path]

    def text(self, row: dict[str, Any], notify: Notify) -> str | None:
        """notify: is told of text in fields that the sample gave no sign of."""
        fields = fields_of(row)
        found = self._chosen(row, fields) if self._is_chosen else self._found(fields, notify)
        named = [(name, own) for name, own in found if own]
        self._tell_unread(fields, {name for name, _ in named}, notify)
        parts: list[Part] = []
        for name, own in named:
            if any(isinstance(part.text, UnsavedFormula) for part in own):
                raise SkillSpanError(
                    f"The cell in {name!r} is a formula with no saved value. Open the workbook "
                    "in a spreadsheet, and save it."
                )
            is_only = len(self._groups) == len(named) == 1
            heading = None if is_only else _heading(name, is_first=not parts)
            if any(part.heading for part in own):
                parts += [Part(own[0].heading or heading, own[0].text), *own[1:]]
            else:
                parts.append(Part(heading, _text(own)))
        if len(parts) == 1 and not parts[0].heading:
            return parts[0].text
        return JoinedText.of(parts) if parts else None

    def _chosen(self, row: dict[str, Any], fields: Fields) -> Iterator[tuple[str, list[Part]]]:
        for name in self.names:
            value, (parent, _, leaf) = lookup(row, name), name.rpartition(".")
            items = value if isinstance(value, list) else [value]
            if is_section_list(parent) and leaf in _BODY_KEYS[:-1] and fields.get(parent):
                yield parent, fields[parent]
            elif any(isinstance(item, dict) for item in items):
                yield name, [p for own in fields_of({"sections": value}).values() for p in own]
            else:
                yield name, _parts(None, value)

    def _found(self, fields: Fields, notify: Notify) -> Iterator[tuple[str, list[Part]]]:
        late = [path for path in fields if path not in self._is_read and fields[path]]
        for number, group in enumerate(self._groups):
            spare = [p for p in late if is_text_name(p) and not is_aside(p)] if not number else []
            name = next((path for path in group + spare if fields.get(path)), group[0])
            if name in spare:
                notify(f"text also from {name!r}, which only later rows have")
            yield name, fields.get(name, [])
        for path in filter(is_part_name, late):
            notify(f"text also from {path!r}, which only later rows have")
            yield path, fields[path]

    def _tell_unread(self, fields: Fields, taken: set[str], notify: Notify) -> None:
        for path, parts in fields.items():
            if not parts or self._is_read.get(path) or path in taken or path in self.unread:
                continue
            text = _text(parts)
            is_long = (
                len(text) > 2 * _PARAGRAPH_WORDS
                and len(text.split(maxsplit=_PARAGRAPH_WORDS)) > _PARAGRAPH_WORDS
            )
            if is_long and not self._is_within_groups(path):
                notify(LeftOut(f"not read: {path!r}; --text-column can join it"))


def _heading(path: str, is_first: bool) -> str | None:
    if is_first and name_key(path).endswith(".description"):
        return None
    *parents, leaf = re.split(r"\.(?=\w)", path)
    if parents and name_key(leaf) in _BODY_KEYS + _HEADING_KEYS:
        leaf = parents[-1]
    if (
        is_section_list(leaf)
        or is_first
        and is_text_name(leaf)
        or re.fullmatch(r"column \d+", leaf)
    ):
        return None
    return heading_from(leaf)


def _word_set(text: str) -> set[str]:
    try:
        text = plain_texts(text)[0]
    except SkillSpanError:
        return {text}
    return set(_WORD.findall(text.lower()))

"""CoNLL files: one token per line with its tags, and a blank line after each sentence."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from ..errors import SkillSpanError
from ..tagging.bio import GROUPS, spans_to_tags
from .postings import Sentence

_TAG = re.compile(r"O|(?P<edge>[BIESLU])(?:[-_](?P<label>.+))?", re.IGNORECASE)
_OUR_TAG = re.compile(rf"[BIESLU][-_]({'|'.join(GROUPS)})", re.IGNORECASE)
_CHUNK_TAG = re.compile(r"O|[BIES]-(NP|VP|PP|ADJP|ADVP|SBAR|PRT|CONJP|INTJ|LST|UCP)")
_NEW_POSTING = re.compile(r"-DOCSTART-(\s|$)|#\s*newdoc\b")
_SETTING = re.compile(r"#\s*\w[\w. ]*=")  # a comment such as "# sent_id = 1"
_TOKEN_HEADINGS = {"token", "tokens", "word", "words", "form", "text"}
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_ROWS_TO_FIND_COLUMNS = 20_000

Place = Callable[[int], str]  # what messages call a line, given its number


@dataclass
class TaggedSentence:
    place: str
    words: list[str] = field(default_factory=list)
    ranges: list[tuple[int, int, str]] = field(default_factory=list)  # word ranges with labels
    tag_columns: int = 1
    starts_posting: bool = False


class _Row(NamedTuple):
    number: int
    cells: tuple[str, ...]


class _Columns(NamedTuple):
    token: int
    tags: dict[int, str]  # each column of tags, and the label that a bare B or I has in it
    counter: int | None = None  # the column that numbers the tokens or the sentences, if any


_SKILLSPAN = _Columns(0, dict(enumerate(GROUPS, start=1)))


def read_conll(path: Path) -> list[Sentence]:
    """A file of the SkillSpan corpus: a token, a skill tag and a knowledge tag, between tabs."""
    parsed = parse_conll(read_lines(path), lambda number: f"{path}, line {number}", strict=True)
    return [
        Sentence(
            each.words,
            {
                group: spans_to_tags(
                    [(start, end) for start, end, label in each.ranges if label.lower() == group],
                    len(each.words),
                )
                for group in GROUPS
            },
        )
        for each in parsed
    ]


def read_lines(path: Path) -> list[str]:
    try:
        return path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        raise SkillSpanError(f"{path} is not UTF-8 ({error}). Save it as UTF-8.") from error


def parse_conll(
    lines: Iterable[str], place: Place, *, strict: bool = False
) -> Iterator[TaggedSentence]:
    """The columns are told apart by what they hold. With `strict`, they must be SkillSpan's."""
    blocks = list(_blocks(lines, strict))
    heading = () if strict or not blocks else _take_heading(blocks[0][1])
    samples: dict[int, list[_Row]] = defaultdict(list)
    for _, rows in blocks:
        for row in rows:
            width = 1 + len(GROUPS) if strict else len(rows[0].cells)
            if len(row.cells) != width or width < 2 or not row.cells[0]:
                raise SkillSpanError(
                    f"{place(row.number)}: expected a token and its tags, in as many columns as on "
                    f"the other lines, but found {' '.join(row.cells)[:80]!r}. "
                    "Correct or remove the line."
                )
            if len(samples[width]) < _ROWS_TO_FIND_COLUMNS:
                samples[width].append(row)
    # Files that were pasted together may differ in their columns.
    layouts = {
        width: _SKILLSPAN if strict else _find_columns(rows, heading, place)
        for width, rows in samples.items()
    }
    for starts_posting, rows in blocks:
        columns = layouts[len(rows[0].cells)] if rows else _SKILLSPAN
        for number, part in enumerate(_split_at_counter(rows, columns.counter)):
            sentence = _sentence(part, columns, place, strict)
            sentence.starts_posting = starts_posting and not number
            yield sentence


def tag_ranges(
    tags: Sequence[str], bare_label: str, place: Place, *, strict: bool = False
) -> list[tuple[int, int, str]]:
    """Reads BIO, IOBES and BILUO. An orphan I starts a span, as in the paper.

    place: names a tag's line, given its position.
    strict: refuse any label but `bare_label`.
    """
    ranges: list[tuple[int, int, str]] = []
    open_label = None
    for index, tag in enumerate(tags):
        parts = _TAG.fullmatch(tag)
        label = parts and parts["label"] or bare_label
        if not parts or strict and label.lower() != bare_label:
            names = [name.title() for name in ([bare_label] if strict else GROUPS)]
            raise SkillSpanError(
                f"{place(index)}: {tag[:40]!r} is no tag here. "
                f"Use O, {', '.join(f'B-{name}, I-{name}' for name in names)}."
            )
        edge = (parts["edge"] or "O").upper()
        if edge in "IEL" and label.lower() == open_label:
            ranges[-1] = (ranges[-1][0], index + 1, ranges[-1][2])
        elif edge != "O":
            ranges.append((index, index + 1, label))
        open_label = label.lower() if edge in "BI" else None
    return ranges


def _blocks(lines: Iterable[str], strict: bool) -> Iterator[tuple[bool, list[_Row]]]:
    """The rows between blank lines, and whether a new posting starts with them."""
    rows: list[_Row] = []
    starts_posting = False
    for number, line in enumerate(lines, start=1):
        line = line.rstrip() if strict else line.lstrip("\ufeff").strip()
        is_marker = bool(_NEW_POSTING.match(line))
        if not line or is_marker:
            if rows:
                yield starts_posting, rows
            rows, starts_posting = [], is_marker or starts_posting and not rows
        elif not _is_comment(line, cells := _cells(line, strict)):
            rows.append(_Row(number, cells))
    if rows:
        yield starts_posting, rows


def _cells(line: str, strict: bool) -> tuple[str, ...]:
    if not strict and "\t" not in line:
        return tuple(filter(None, line.split(" ")))
    cells = [cell.strip() for cell in line.split("\t")]
    if not strict and '"' in line:
        # Spreadsheets quote a cell that holds a comma or a quotation mark, and R quotes them all.
        for index, quoted in enumerate(map(_QUOTED.fullmatch, cells)):
            if quoted and (cells[-1].endswith('"') or re.search('[",]', quoted[1])):
                cells[index] = quoted[1].replace('""', '"')
    return tuple(cells if strict else filter(None, cells))


def _is_comment(line: str, cells: Sequence[str]) -> bool:
    """A token may start with # too: one SkillSpan sentence starts with "#Do"."""
    if not line.startswith("#") or "\t" in line and " " not in cells[0]:
        return False
    return bool(_SETTING.match(line)) or not any(map(_TAG.fullmatch, cells[1:][-2:]))


def _take_heading(rows: list[_Row]) -> tuple[str, ...]:
    names = tuple(cell.lower() for cell in rows[0].cells)
    if len(names) < 2 or any(map(_TAG.fullmatch, names)) or _TOKEN_HEADINGS.isdisjoint(names):
        return ()
    del rows[0]
    return names


def _find_columns(rows: Sequence[_Row], heading: Sequence[str], place: Place) -> _Columns:
    columns = list(zip(*(row.cells for row in rows), strict=True))
    names = heading if len(heading) == len(columns) else [""] * len(columns)
    tags = [index for index, cells in enumerate(columns) if index and _holds_tags(cells)]
    if not tags:  # try the first column, or else take the last so that its cells raise an error
        tags = [0] if all(map(_TAG.fullmatch, columns[0])) else [len(columns) - 1]
    others = [index for index in range(len(columns)) if index not in tags]
    # CoNLL-2003 has phrase chunks before its one column of tags.
    tags = [index for index in tags[:-1] if not _holds_chunks(columns[index])] + tags[-1:]
    named = (index for index in others if names[index] in _TOKEN_HEADINGS)
    unnumbered = (index for index in others if not _holds_numbers(columns[index]))
    token = next(named, next(unnumbered, others[-1]))
    if len(tags) > len(GROUPS) and any(
        cell.upper() in ("B", "I", "S", "U") for i in tags for cell in columns[i]
    ):
        raise SkillSpanError(
            f"{place(rows[0].number)}: there are {len(tags)} columns of tags, so a bare B could "
            "be of either group. Write B-Skill and B-Knowledge, or keep only those two columns."
        )
    bare_labels = {
        index: next((group for group in GROUPS if group in names[index]), GROUPS[order % 2])
        for order, index in enumerate(tags)
    }
    counters = [index for index in others if index < token and _holds_numbers(columns[index])]
    return _Columns(token, bare_labels, counters[-1] if counters else None)


def _holds_tags(cells: Sequence[str]) -> bool:
    """Not every cell need be a tag, so that a mistyped one is reported and its column is kept."""
    tags = list(filter(_TAG.fullmatch, cells))
    return 2 * len(tags) > len(cells) or any(map(_OUR_TAG.fullmatch, tags))


def _holds_chunks(cells: Sequence[str]) -> bool:
    return all(map(_CHUNK_TAG.fullmatch, cells)) and set(cells) != {"O"}


def _holds_numbers(cells: Sequence[str]) -> bool:
    """Ids such as "doc-7" count too, given enough rows to tell them from tokens such as "S3"."""
    return all(cell.isdigit() or len(cells) > 2 and cell[-1].isdigit() for cell in cells)


def _split_at_counter(rows: list[_Row], counter: int | None) -> Iterator[list[_Row]]:
    """In a table without blank lines, the numbers show where a sentence starts."""
    values = [] if counter is None else [row.cells[counter] for row in rows]
    changes = [index for index in range(1, len(values)) if values[index] != values[index - 1]]
    # A counter that changes on most rows numbers the tokens. Any other numbers the sentences.
    numbers_tokens = 2 * len(changes) >= len(values)
    starts = [i for i in range(1, len(values)) if values[i] == values[0]]
    edges = [0, *(starts if numbers_tokens else changes), len(rows)]
    return (rows[start:end] for start, end in pairwise(edges) if start < end)


def _sentence(rows: list[_Row], columns: _Columns, place: Place, strict: bool) -> TaggedSentence:
    words = [row.cells[columns.token] for row in rows]
    sentence = TaggedSentence(place(rows[0].number), words, tag_columns=len(columns.tags))
    for column, bare_label in columns.tags.items():
        tags = [row.cells[column] for row in rows]
        sentence.ranges += tag_ranges(
            tags, bare_label, lambda index: place(rows[index].number), strict=strict
        )
    return sentence

"""The label files that people have, each read as texts with character ranges."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, groupby
from pathlib import Path
from typing import Any, NamedTuple

from spacy.util import minibatch
from spacy.vocab import Vocab

from ..corpus.postings import read_corpus, unlabelled_groups
from ..errors import SkillSpanError, check_format
from ..io.files import InputFile
from ..io.readers.columns import BadRow
from ..io.readers.json_rows import json_rows, jsonl_rows
from ..records import MAX_CHARACTERS, RESULT_FORMAT
from ..tagging.bio import GROUPS

LABELS_FORMAT = 1
CONLL_SUFFIXES = (".conll", ".conll2003", ".bio", ".iob", ".tsv", ".txt")
SUFFIXES = (".jsonl", ".ndjson", ".json", ".spacy", *CONLL_SUFFIXES)
_SPAN_KEYS = ("spans", "entities", "label", "labels")
_TAG = re.compile(r"O|(?P<edge>[BIESLU])(?:[-_](?P<label>.+))?", re.IGNORECASE)
_SENTENCES_IN_A_POSTING = 20  # where a CoNLL file does not mark postings


class Mark(NamedTuple):
    start: int
    end: int
    label: str
    quoted: str | None = None  # the span's own copy of its text


@dataclass
class Labelled:
    id: str
    text: str
    marks: list[Mark]
    words: list[str] | None = None  # the file's own tokens, which are kept
    spaces: list[bool] | None = None
    sentence_starts: list[bool] | None = None
    covered: Sequence[str] = ()  # the groups that count as labelled even without a span
    source: str | None = None


class Skipped(NamedTuple):
    id: str
    reason: str


@dataclass
class _TaggedSentence:
    place: str
    words: list[str] = field(default_factory=list)
    tags: dict[str, list[str]] = field(default_factory=dict)  # under the label of a bare B or I


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_file(file: InputFile) -> Iterator[Labelled | Skipped]:
    suffix = suffix_of(file.path)
    if suffix == ".spacy":
        return _docbin(file)
    return _conll(file) if suffix in CONLL_SUFFIXES else _json(file)


def _docbin(file: InputFile) -> Iterator[Labelled | Skipped]:
    for number, doc in enumerate(read_corpus(Vocab(), file.path), start=1):
        name = str(doc.user_data.get("id", f"{file.name}:{number}"))
        if doc.user_data.get("error"):
            yield Skipped(name, "its extraction failed")
            continue
        groups = [g for g in GROUPS if g in doc.spans and g not in unlabelled_groups(doc)]
        marks = [Mark(s.start_char, s.end_char, g) for g in groups for s in doc.spans[g]]
        others = [] if groups else [*doc.ents, *doc.spans.get("sc", [])]
        yield Labelled(
            name,
            doc.text,
            marks + [Mark(span.start_char, span.end_char, span.label_) for span in others],
            [token.text for token in doc],
            None if doc.has_unknown_spaces else [bool(token.whitespace_) for token in doc],
            [bool(t.is_sent_start) for t in doc] if doc.has_annotation("SENT_START") else None,
            groups,
            doc.user_data.get("source"),
        )


def _json(file: InputFile) -> Iterator[Labelled | Skipped]:
    is_lines = suffix_of(file.path) != ".json"
    rows = jsonl_rows(file) if is_lines else json_rows(file)
    tagged: list[tuple[Any, _TaggedSentence]] = []
    for number, row in enumerate(rows, start=1):
        place = f"{file.name}:{number}"
        if isinstance(row, BadRow):
            raise SkillSpanError(f"{file.name}: {row.problem}")
        if "tokens" in row and any(f"tags_{group}" in row for group in GROUPS):
            tagged.append((row.get("idx", place), _token_row(row, place)))
        else:
            yield _span_row(row, place)
    for _, posting in groupby(tagged, key=lambda item: item[0]):
        yield _from_tags([sentence for _, sentence in posting])


def _span_row(row: dict[str, Any], place: str) -> Labelled | Skipped:
    """A doccano or Prodigy task, or a record of `skillspan extract`."""
    name, text = str(row.get("id", place)), row.get("text", row.get("data"))
    if not isinstance(text, str):
        raise SkillSpanError(
            f'{place} has no "text". Export the labels as JSON lines from doccano or Prodigy.'
        )
    if len(text) > MAX_CHARACTERS:
        raise SkillSpanError(f"{place} has over {MAX_CHARACTERS:,} characters. Split the text.")
    if row.get("answer", "accept") != "accept":
        return Skipped(name, f"its answer is {row['answer']!r}")
    if row.get("error"):
        return Skipped(name, "its extraction failed")
    covered: Sequence[str] = ()
    match row:
        case {"format": int(found), "model": _}:
            check_format(place, found, RESULT_FORMAT)
            covered = GROUPS
        case {"format": int(found), "groups": list(groups)}:
            check_format(place, found, LABELS_FORMAT)
            covered = [group for group in GROUPS if group in groups]
    spans: Any = next((row[key] for key in _SPAN_KEYS if row.get(key)), [])
    marks = [_mark(span, place) for span in (spans if isinstance(spans, list) else [spans])]
    # One for one, so that offsets hold: a Doc cannot store half of a surrogate pair.
    text = text.encode(errors="replace").decode()
    return Labelled(name, text, marks, covered=covered)


def _mark(span: Any, place: str) -> Mark:
    match span:
        case [int(start), int(end), str(label)]:
            return Mark(start, end, label)
        case {"start_offset": int(start), "end_offset": int(end), "label": str(label)}:
            return Mark(start, end, label)
        case {"start": int(start), "end": int(end), "label": str(label)}:
            return Mark(start, end, label, span.get("text"))
    raise SkillSpanError(
        f"{place}: {str(span)[:80]} is no span. Give it a whole-number start and end, and a label."
    )


def _token_row(row: dict[str, Any], place: str) -> _TaggedSentence:
    words, tags = row["tokens"], {g: row[f"tags_{g}"] for g in GROUPS if f"tags_{g}" in row}
    for cells in (words, *tags.values()):
        is_text = isinstance(cells, list) and all(cell and isinstance(cell, str) for cell in cells)
        if not is_text or len(cells) != len(words):
            raise SkillSpanError(f"{place}: give a list of tokens, and one tag for each token.")
    return _TaggedSentence(place, [w.encode(errors="replace").decode() for w in words], tags)


def _conll(file: InputFile) -> Iterator[Labelled]:
    postings: list[list[_TaggedSentence]] = [[]]
    sentence = None
    with file.open() as lines:
        for number, line in enumerate(lines, start=1):
            cells = [cell.strip() for cell in line.strip().split("\t" if "\t" in line else None)]
            if not line.strip() or cells[0] == "-DOCSTART-":
                postings += [[]] if line.strip() else []
                sentence = None
                continue
            # CoNLL-2003 has parts of speech and chunks before its one column of tags.
            tags = dict(zip(GROUPS, cells[1:] if len(cells) <= 3 else cells[-1:], strict=False))
            if sentence is None:
                sentence = _TaggedSentence(f"{file.name}:{number}", [], {g: [] for g in tags})
                postings[-1].append(sentence)
            if not tags or tags.keys() != sentence.tags.keys():
                raise SkillSpanError(
                    f"{file.name}:{number}: expected a token and as many tags as on the other "
                    f"lines, but found {line.strip()[:80]!r}. Correct or remove the line."
                )
            sentence.words.append(cells[0])
            for group, tag in tags.items():
                sentence.tags[group].append(tag)
    parts = postings if len(postings) > 1 else minibatch(postings[0], _SENTENCES_IN_A_POSTING)
    return map(_from_tags, filter(None, parts))


def _from_tags(sentences: Sequence[_TaggedSentence]) -> Labelled:
    words = [word for sentence in sentences for word in sentence.words]
    starts = list(accumulate((len(word) + 1 for word in words), initial=0))
    marks, offset = [], 0
    for sentence in sentences:
        for bare_label, tags in sentence.tags.items():
            for first, end, label in _tag_ranges(tags, bare_label, sentence.place):
                marks.append(Mark(starts[offset + first], starts[offset + end] - 1, label))
        offset += len(sentence.words)
    return Labelled(
        sentences[0].place,
        "".join(f"{word} " for word in words),
        marks,
        words,
        sentence_starts=[not i for sentence in sentences for i in range(len(sentence.words))],
        covered=GROUPS if len(sentences[0].tags) == len(GROUPS) else (),
    )


def _tag_ranges(tags: Sequence[str], bare_label: str, place: str) -> list[tuple[int, int, str]]:
    """Reads BIO, IOBES and BILUO. An orphan I starts a span, as in the paper."""
    ranges: list[tuple[int, int, str]] = []
    open_label = None
    for index, tag in enumerate(tags):
        if not (parts := _TAG.fullmatch(tag)):
            raise SkillSpanError(
                f"In the sentence at {place}, {tag[:40]!r} is no tag. Use O, B-Skill, I-Skill, "
                "B-Knowledge and I-Knowledge."
            )
        edge, label = (parts["edge"] or "O").upper(), parts["label"] or bare_label
        if edge in "IEL" and label == open_label:
            ranges[-1] = (ranges[-1][0], index + 1, label)
        elif edge != "O":
            ranges.append((index, index + 1, label))
        open_label = label if edge in "BI" else None
    return ranges

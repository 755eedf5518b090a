"""The label files that people have, each read as texts with character ranges."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from pathlib import Path
from typing import Any

from spacy.util import minibatch
from spacy.vocab import Vocab

from ..corpus.conll import TaggedSentence, parse_conll, tag_ranges
from ..corpus.postings import read_corpus, unlabelled_groups
from ..errors import SkillSpanError
from ..io.files import InputFile
from ..io.readers.columns import BadRow
from ..io.readers.json_rows import json_rows, jsonl_rows
from ..tagging.bio import GROUPS
from .label_studio import is_label_studio, read_label_studio
from .limits import check_size
from .rows import LABELS_FORMAT as LABELS_FORMAT
from .rows import Labelled, Mark, Skipped, storable
from .tasks import read_task

CONLL_SUFFIXES = (".conll", ".conll2003", ".bio", ".iob", ".iob2", ".tsv", ".txt")
SUFFIXES = (".jsonl", ".ndjson", ".json", ".spacy", *CONLL_SUFFIXES)
_SENTENCES_IN_A_POSTING = 20  # where a CoNLL file does not mark postings
# The lists of tags beside a row's "tokens", and the label of a bare B or I in each.
_TAG_KEYS = {**{f"tags_{group}": group for group in GROUPS}, "ner_tags": GROUPS[0]}


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_file(file: InputFile) -> Iterator[Labelled | Skipped]:
    suffix = suffix_of(file.path)
    check_size(file, by_line=suffix not in (".spacy", ".json"))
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
    sentences: list[TaggedSentence] = []
    posting = None
    for number, row in enumerate(rows, start=1):
        place = f"{file.name}:{number}"
        if isinstance(row, BadRow):
            raise SkillSpanError(f"{file.name}: {row.problem}")
        has_tags = "tokens" in row and not row.keys().isdisjoint(_TAG_KEYS)
        if sentences and (not has_tags or row.get("idx", place) != posting):
            yield _from_tags(sentences)
            sentences = []
        if has_tags:
            sentences.append(_token_row(row, place))
            posting = row.get("idx", place)
        elif is_label_studio(row):
            yield from read_label_studio(row, place)
        else:
            yield read_task(row, place)
    if sentences:
        yield _from_tags(sentences)


def _token_row(row: dict[str, Any], place: str) -> TaggedSentence:
    keys = [key for key in _TAG_KEYS if key in row][: len(GROUPS)]
    for cells in (row["tokens"], *(row[key] for key in keys)):
        is_text = isinstance(cells, list) and all(cell and isinstance(cell, str) for cell in cells)
        if not is_text or len(cells) != len(row["tokens"]):
            raise SkillSpanError(
                f"{place}: give a list of tokens, and one tag for each token, such as B-Skill."
            )
    ranges = [r for key in keys for r in tag_ranges(row[key], _TAG_KEYS[key], lambda _: place)]
    return TaggedSentence(place, list(map(storable, row["tokens"])), ranges, len(keys))


def _conll(file: InputFile) -> Iterator[Labelled]:
    sentences = list(parse_conll(file.lines(), lambda number: f"{file.name}:{number}"))
    if not any(sentence.starts_posting for sentence in sentences):
        return map(_from_tags, minibatch(sentences, _SENTENCES_IN_A_POSTING))
    numbers = accumulate(int(sentence.starts_posting) for sentence in sentences)
    return (_from_tags(list(part)) for _, part in groupby(sentences, lambda _: next(numbers)))


def _from_tags(sentences: Sequence[TaggedSentence]) -> Labelled:
    words = [word for sentence in sentences for word in sentence.words]
    starts = list(accumulate((len(word) + 1 for word in words), initial=0))
    marks, offset = [], 0
    for sentence in sentences:
        for first, end, label in sentence.ranges:
            marks.append(Mark(starts[offset + first], starts[offset + end] - 1, label))
        offset += len(sentence.words)
    return Labelled(
        sentences[0].place,
        "".join(f"{word} " for word in words),
        marks,
        words,
        sentence_starts=[not i for sentence in sentences for i in range(len(sentence.words))],
        covered=GROUPS if sentences[0].tag_columns >= len(GROUPS) else (),
    )

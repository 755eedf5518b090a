"""From label files to corpus Docs, with an account of every span that had to change."""

import tempfile
import zipfile
import zlib
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ..corpus.postings import UNLABELLED_KEY
from ..errors import SkillSpanError
from ..io.files import InputFile, Notify, check_encoding, visible_files
from ..pipeline.segmenter import segment
from ..pipeline.tokenizer import PostingTokenizer
from ..tagging.bio import GROUPS, LABELS, Range
from .formats import SUFFIXES, Labelled, Mark, Skipped, read_file, suffix_of

IGNORE = "ignore"
MOVED = "missed token boundaries: moved to whole tokens"
OVERLAPPING = "overlapped another of its group: the longer one is kept"
BLANK = "held no token, or lay outside the text: left out"
MISQUOTED = "quoted other text than its offsets: the offsets are used"
_USUAL_LABELS = {"skill": "skill", "skills": "skill", "knowledge": "knowledge"}


class Change(NamedTuple):
    id: str
    change: str
    label: str = ""
    start: int | None = None
    end: int | None = None
    text: str = ""
    now: str = ""


class LabelReader:
    """`labels` maps other label names, each as NAME=skill, NAME=knowledge or NAME=ignore."""

    def __init__(self, labels: Sequence[str], encoding: str, notify: Notify) -> None:
        check_encoding(encoding)
        self.encoding, self.notify = encoding, notify
        self.changes: list[Change] = []
        self._groups, self._vocab = dict(_USUAL_LABELS), Vocab()
        for setting in labels:
            name, _, group = setting.lower().rpartition("=")
            if not name or group not in (*GROUPS, IGNORE):
                raise SkillSpanError(f"--label {setting}: give NAME=skill, knowledge or ignore.")
            self._groups[name.strip()] = group

    def read(self, paths: Iterable[Path]) -> list[Doc]:
        return [
            doc
            for path in paths
            for doc in self._docs(path, [row for _, rows in self._files(path) for row in rows])
        ]

    def read_each_file(self, paths: Iterable[Path]) -> dict[str, list[Doc]]:
        """doccano's zip has a file for each annotator."""
        return {name: self._docs(name, rows) for path in paths for name, rows in self._files(path)}

    def summary(self) -> list[str]:
        examples = {change.change: change for change in reversed(self.changes)}
        return [
            f"{count:,} {'span' if first.label else 'posting'}{'s' * (count != 1)} {kind}. "
            f"The first is {f'{first.text[:60]!r} in ' if first.label else ''}{first.id}."
            for kind, count in Counter(change.change for change in self.changes).items()
            for first in [examples[kind]]
        ]

    def _files(self, given: Path) -> Iterator[tuple[str, list[Labelled | Skipped]]]:
        if not given.exists():
            raise SkillSpanError(f"{given} does not exist. Check the path.")
        with tempfile.TemporaryDirectory() as unpacked:
            root = _unpack(given, Path(unpacked)) if given.suffix.lower() == ".zip" else given
            paths = visible_files(root) if root.is_dir() else [root]
            readable = [path for path in paths if suffix_of(path) in SUFFIXES]
            if not readable:
                raise SkillSpanError(
                    f"{given} holds no labels that can be read. Give {', '.join(SUFFIXES)} or .zip "
                    "files. To correct results, write them with `skillspan extract -o NAME.jsonl`."
                )
            if len(readable) < len(paths):
                self.notify(f"{given}: left out {len(paths) - len(readable):,} other files.")
            for path in readable:
                name = (given / path.relative_to(root)).as_posix()
                yield name, list(read_file(InputFile(path, name, "labels", self.encoding)))

    def _docs(self, name: str | Path, rows: Sequence[Labelled | Skipped]) -> list[Doc]:
        self.changes += [
            Change(row.id, f"left out, as {row.reason}") for row in rows if isinstance(row, Skipped)
        ]
        postings = [row for row in rows if isinstance(row, Labelled)]
        used = {self._group(mark, posting) for posting in postings for mark in posting.marks}
        docs = []
        for posting in postings:
            docs.append(self._doc(posting))
            docs[-1].user_data[UNLABELLED_KEY] = sorted({*GROUPS} - used - {*posting.covered})
        unlabelled = set(GROUPS).intersection(*(doc.user_data[UNLABELLED_KEY] for doc in docs))
        if len(unlabelled) == len(GROUPS):
            raise SkillSpanError(f"{name} has no skill or knowledge labels. Check the export.")
        for group in unlabelled:
            self.notify(f"{name} has no {group} span, so that group is not learnt or scored on it.")
        return docs

    def _group(self, mark: Mark, posting: Labelled) -> str:
        label = mark.label.strip().lower()
        if label not in self._groups:
            raise SkillSpanError(
                f"{posting.id} has the label {mark.label!r}. Say what it is, with "
                f'--label "{mark.label}=skill", or =knowledge, or =ignore.'
            )
        return self._groups[label]

    def _doc(self, posting: Labelled) -> Doc:
        if posting.words is None:
            doc = PostingTokenizer(self._vocab)(posting.text)
        else:
            starts: list | None = posting.sentence_starts
            doc = Doc(self._vocab, posting.words, posting.spaces, sent_starts=starts)
        segment(doc).user_data["id"] = posting.id
        if posting.source:
            doc.user_data["source"] = posting.source
        for group in GROUPS:
            marks = [mark for mark in posting.marks if self._group(mark, posting) == group]
            ranges = self._align(doc, posting.id, marks)
            doc.spans[group] = [Span(doc, start, end, LABELS[group]) for start, end in ranges]
        return doc

    def _align(self, doc: Doc, name: str, marks: Sequence[Mark]) -> list[Range]:
        text, tokens = doc.text, [token for token in doc if not token.is_space]
        starts, ends = [t.idx for t in tokens], [t.idx + len(t) for t in tokens]
        is_taken, ranges = bytearray(len(tokens)), []

        def note(mark: Mark, change: str, now: str = "") -> None:
            found = text[max(mark.start, 0) : max(mark.end, 0)]
            self.changes.append(Change(name, change, mark.label, mark.start, mark.end, found, now))

        for mark in sorted(marks, key=lambda mark: (mark.start - mark.end, mark.start)):
            first, end = bisect_right(ends, mark.start), bisect_left(starts, mark.end)
            if not 0 <= mark.start < mark.end <= len(text) or first >= end:
                note(mark, BLANK)
            elif any(is_taken[first:end]):
                note(mark, OVERLAPPING)
            else:
                if (mark.start, mark.end) != (starts[first], ends[end - 1]):
                    note(mark, MOVED, text[starts[first] : ends[end - 1]])
                if mark.quoted not in (None, text[mark.start : mark.end]):
                    note(mark, MISQUOTED)
                is_taken[first:end] = [True] * (end - first)
                ranges.append((tokens[first].i, tokens[end - 1].i + 1))
        return sorted(ranges)


def _unpack(archive: Path, folder: Path) -> Path:
    try:
        with zipfile.ZipFile(archive) as members:
            members.extractall(folder)
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:  # the last is for a password
        raise SkillSpanError(f"Cannot unpack {archive} ({error}). Export it again.") from error
    return folder

"""From label files to corpus Docs, with an account of every span and posting that had to change."""

import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ..corpus.postings import UNLABELLED_KEY
from ..errors import SkillSpanError
from ..io.archives import unpack
from ..io.files import InputFile, Notify, check_encoding, visible_files
from ..pipeline.segmenter import segment
from ..pipeline.tokenizer import PostingTokenizer
from ..tagging.bio import GROUPS, LABELS
from .aligning import BLANK, MISQUOTED, MOVED, OVERLAPPING, align  # noqa: F401  (public here)
from .copies import Version, second_opinions, unlabelled_copies
from .formats import SUFFIXES, read_file, suffix_of
from .limits import LARGEST_FILE, Tally
from .offsets import to_code_points
from .rows import Change, Labelled, Mark, Skipped

IGNORE = "ignore"
_USUAL_LABELS = {"skill": "skill", "skills": "skill", "knowledge": "knowledge"}
_Parts = dict[str, list[Version]]  # by the name of a file, a folder, a zip or an annotator


class LabelReader:
    """Reads label files. `changes` then lists all that was moved or left out.

    labels: what other label names mean, each as NAME=skill, NAME=knowledge or NAME=ignore.
    keep_empty: whether a posting without spans counts as holding no skill, or is left out as not
        yet labelled. By default, only doccano's copies for other members are left out.
    """

    def __init__(
        self, labels: Sequence[str], encoding: str, notify: Notify, keep_empty: bool | None = None
    ) -> None:
        check_encoding(encoding)
        self.encoding, self.notify, self.keep_empty = encoding, notify, keep_empty
        self.changes: list[Change] = []
        self._groups, self._vocab, self._tally = dict(_USUAL_LABELS), Vocab(), Tally()
        for setting in labels:
            name, _, group = setting.lower().rpartition("=")
            if not name or group not in (*GROUPS, IGNORE):
                raise SkillSpanError(f"--label {setting}: give NAME=skill, knowledge or ignore.")
            self._groups[name.strip()] = group

    def read(self, paths: Iterable[Path]) -> list[Doc]:
        """Each posting once, however many annotators have a copy of it."""
        parts: _Parts = {}
        for path in paths:
            files = dict(self._files(path))
            # doccano allows no overlap by default, so each group may be a project of its own.
            used = set(map(_used, files.values()))
            is_by_group = used == {frozenset([group]) for group in GROUPS}
            parts |= files if is_by_group else {str(path): [v for f in files.values() for v in f]}
        parts = self._labelled(parts)
        repeats = second_opinions([version for part in parts.values() for version in part])
        self.changes += repeats.values()
        return [self._doc(v) for part in parts.values() for v in part if v not in repeats]

    def read_each_file(self, paths: Iterable[Path]) -> dict[str, list[Doc]]:
        """Each annotator's postings. doccano's zip has a file for each, and a single file from
        Label Studio or Prodigy names them in its rows."""
        files = dict(file for path in paths for file in self._files(path))
        parts: _Parts = {}
        for name, versions in files.items():
            for version in versions:
                annotator = version.posting.annotator if len(files) == 1 else None
                parts.setdefault(annotator or name, []).append(version)
        parts |= {name: [] for name, versions in files.items() if not versions}
        return {name: list(map(self._doc, part)) for name, part in self._labelled(parts).items()}

    def summary(self) -> list[str]:
        examples = {change.change: change for change in reversed(self.changes)}
        return [
            f"{count:,} {'span' if first.label else 'posting'}{'s' * (count != 1)} {kind}. "
            f"The first is {f'{first.text[:60]!r} in ' if first.label else ''}{first.id}."
            for kind, count in Counter(change.change for change in self.changes).items()
            for first in [examples[kind]]
        ]

    def _files(self, given: Path) -> Iterator[tuple[str, list[Version]]]:
        if not given.exists():
            raise SkillSpanError(f"{given} does not exist. Check the path.")
        with tempfile.TemporaryDirectory() as unpacked:
            is_zip = given.suffix.lower() == ".zip" and not given.is_dir()
            root = unpack(given, Path(unpacked), LARGEST_FILE) if is_zip else given
            paths = visible_files(root) if root.is_dir() else [root]
            readable = [path for path in paths if suffix_of(path) in SUFFIXES]
            if not readable:
                raise SkillSpanError(
                    f"{given} holds no labels that can be read. Give {', '.join(SUFFIXES)} or .zip "
                    "files. From Label Studio, export JSON. To correct results, write them with "
                    "`skillspan extract -o NAME.jsonl`."
                )
            if others := sorted(set(paths) - set(readable)):
                self.notify(
                    f"{given}: left out {len(others):,} files of other formats, "
                    f"such as {others[0].name}."
                )
            for path in readable:
                name = (given / path.relative_to(root)).as_posix()
                yield name, self._versions(InputFile(path, name, "labels", self.encoding))

    def _versions(self, file: InputFile) -> list[Version]:
        postings = []
        for row in read_file(file):
            self._tally.add(row, file.name)
            if isinstance(row, Skipped):
                self.changes.append(Change(row.id, f"left out, as {row.reason}"))
            else:
                postings.append(row)
        self.changes += to_code_points(postings)
        versions = []
        for posting in postings:
            spans = ((m.start, m.end, self._group(m, posting)) for m in posting.marks)
            versions.append(
                Version(posting, file.name, frozenset(s for s in spans if s[2] != IGNORE))
            )
        return versions

    def _labelled(self, parts: _Parts) -> _Parts:
        """Without the unlabelled copies, and without the parts that hold nothing else."""
        for part in parts.values():
            used = _used(part)
            for version in part:
                version.groups = used.union(version.posting.covered)
        versions = [version for part in parts.values() for version in part]
        left_out = unlabelled_copies(versions, self.keep_empty)
        self.changes += left_out.values()
        kept: _Parts = {}
        for name, part in parts.items():
            rest = [version for version in part if version not in left_out]
            groups = set().union(*(version.groups for version in rest))
            if not groups and not any(version.groups for version in versions):
                raise SkillSpanError(f"{name} has no skill or knowledge labels. Check the export.")
            if not groups:
                self.notify(f"{name} has no skill or knowledge labels, so it is left out.")
                self.changes += [Change(v.posting.id, f"left out with {name}") for v in rest]
                continue
            for group in set(GROUPS) - groups:
                self.notify(
                    f"{name} has no {group} span, so that group is not learnt or scored on it."
                )
            kept[name] = rest
        if not kept:
            raise SkillSpanError("The files have no skill or knowledge labels. Check the export.")
        if self.keep_empty is None:
            self._explain_empty(left_out, [version for part in kept.values() for version in part])
        return kept

    def _explain_empty(self, left_out: dict[Version, Change], kept: list[Version]) -> None:
        if left_out:
            self.notify(
                "doccano exports an empty copy of each posting that a member did not label. Those "
                "copies are left out. If they were read and hold no skill, add --keep-empty."
            )
        elif empty := {v.posting.text for v in kept if v.posting.tool == "doccano" and not v.spans}:
            self.notify(
                f"Postings without a span ({len(empty):,} here) count as holding no skill. "
                "If they are not labelled yet, add --skip-empty."
            )

    def _group(self, mark: Mark, posting: Labelled) -> str:
        label = mark.label.strip().lower()
        if label not in self._groups:
            raise SkillSpanError(
                f"{posting.id} has the label {mark.label!r}. Say what it is, with "
                f'--label "{mark.label}=skill", or =knowledge, or =ignore.'
            )
        return self._groups[label]

    def _doc(self, version: Version) -> Doc:
        posting = version.posting
        if posting.words is None:
            doc = PostingTokenizer(self._vocab)(posting.text)
        else:
            starts: list | None = posting.sentence_starts
            doc = Doc(self._vocab, posting.words, posting.spaces, sent_starts=starts)
        segment(doc).user_data["id"] = posting.id
        doc.user_data[UNLABELLED_KEY] = sorted(set(GROUPS) - version.groups)
        if posting.source:
            doc.user_data["source"] = posting.source
        for group in GROUPS:
            marks = [mark for mark in posting.marks if self._group(mark, posting) == group]
            ranges, changes = align(doc, posting.id, marks)
            doc.spans[group] = [Span(doc, start, end, LABELS[group]) for start, end in ranges]
            self.changes += changes
        return doc


def _used(versions: Iterable[Version]) -> frozenset[str]:
    return frozenset(group for version in versions for _, _, group in version.spans)

"""Copies of one posting in the exports of labelling tools, which hold one per annotator."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .rows import Change, Labelled

NOBODY = "left out as labelled by nobody"
SAME = "left out as labelled in just the same way by another annotator"
DIFFERENT = (
    "left out as labelled differently by another annotator, whose version is kept "
    "(`skillspan agreement -o` merges versions by vote)"
)


@dataclass(eq=False)
class Version:
    """One annotator's copy of a posting."""

    posting: Labelled
    file: str
    spans: frozenset[tuple[int, int, str]]  # each with its group
    groups: frozenset[str] = frozenset()  # those that its annotator was labelling

    @property
    def owner(self) -> tuple[str, str | None]:
        return self.file, self.posting.annotator


def unlabelled_copies(
    versions: Sequence[Version], keep_empty: bool | None
) -> dict[Version, Change]:
    """The copies without spans that stand for "not done", and not for "holds no skill".

    doccano exports every posting for every member, in the same way whether or not they read it.
    Other tools say which tasks were done, so their copies are left out only when that is asked.
    """
    if keep_empty:
        return {}
    marked: dict[str, list[Version]] = defaultdict(list)
    for version in versions:
        if version.spans:
            marked[version.posting.text].append(version)
    groups = {text: {g for v in found for *_, g in v.spans} for text, found in marked.items()}
    empty = [
        version
        for version in versions
        if not version.posting.marks and (keep_empty is False or version.posting.tool == "doccano")
    ]
    # A project for skills alone rightly has no span where another project marked only knowledge.
    copies = [
        version
        for version in empty
        if (found := groups.get(version.posting.text))
        and (found & version.groups or not version.groups)
    ]
    left_out = {v: Change(v.posting.id, f"left out as unlabelled in {v.file}") for v in copies}
    # Such a copy shows that the export lists unread postings, so no empty one can be trusted.
    if keep_empty is False or any(marked[v.posting.text][0].file != v.file for v in copies):
        for version in empty:
            if version.posting.text not in groups or keep_empty is False:
                left_out.setdefault(version, Change(version.posting.id, NOBODY))
    return left_out


def second_opinions(versions: Sequence[Version]) -> dict[Version, Change]:
    """All but one version of each posting: the one that shares most spans with the others."""
    left_out = {}
    for copies in _copies(versions):
        votes = Counter(span for version in copies for span in version.spans)
        # A span counts for a version if most annotators marked it, and against it if few did.
        kept = max(copies, key=lambda v: sum(2 * votes[span] - len(copies) for span in v.spans))
        for version in copies:
            if version is not kept:
                reason = SAME if version.spans == kept.spans else DIFFERENT
                left_out[version] = Change(version.posting.id, reason)
    return left_out


def _copies(versions: Sequence[Version]) -> Iterator[list[Version]]:
    """A text that one annotator has twice is two postings, such as a repeated sentence."""
    copies: dict[tuple, list[Version]] = defaultdict(list)
    seen: Counter[tuple] = Counter()
    for version in versions:
        if version.posting.tool:
            seen[version.owner, version.posting.text] += 1
            turn = seen[version.owner, version.posting.text]
            copies[version.posting.text, version.groups, turn].append(version)
    return (found for found in copies.values() if len(found) > 1)

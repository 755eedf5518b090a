"""How well annotators agree, and their majority vote."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span

from ..corpus.postings import UNLABELLED_KEY, unlabelled_groups
from ..errors import SkillSpanError
from ..tagging.bio import BEGIN, GROUPS, INSIDE, LABELS, OUTSIDE, spans_to_tags, tags_to_spans
from ..tagging.crf import Ints


def cohen_kappa(ratings: Ints) -> float | None:
    """`ratings` is `(items, 2)` categories. Chance is from each annotator's own habits."""
    first, second = np.eye(ratings.max() + 1)[ratings].mean(axis=0)
    return _kappa(float((ratings[:, 0] == ratings[:, 1]).mean()), float(first @ second))


def fleiss_kappa(ratings: Ints) -> float | None:
    """`ratings` is `(items, annotators)` categories. Chance is from their pooled habits."""
    raters = ratings.shape[1]
    votes = np.stack([(ratings == category).sum(axis=1) for category in np.unique(ratings)], 1)
    observed = (votes * (votes - 1)).sum(axis=1).mean() / (raters * (raters - 1))
    return _kappa(float(observed), float(((votes.mean(axis=0) / raters) ** 2).sum()))


def _kappa(observed: float, chance: float) -> float | None:
    """Undefined where everyone gave every item the same category."""
    return (observed - chance) / (1 - chance) if chance < 1 else None


def token_ratings(versions: Sequence[Doc], group: str) -> Ints:
    """An item is a token, and its category the BIO tag."""
    return _tags(versions, group)[[not token.is_space for token in versions[0]]]


def span_ratings(versions: Sequence[Doc], group: str) -> Ints:
    """An item is a span that anyone marked, or a token that no one did. 1 is for marked."""
    marked = [{(span.start, span.end) for span in doc.spans[group]} for doc in versions]
    spans = [[span in own for own in marked] for span in sorted(set().union(*marked))]
    unmarked = int((~token_ratings(versions, group).any(axis=1)).sum())
    return np.array(spans + [[False] * len(versions)] * unmarked, dtype=np.int64)


def _tags(versions: Sequence[Doc], group: str) -> Ints:
    tags = [spans_to_tags([(s.start, s.end) for s in d.spans[group]], len(d)) for d in versions]
    return np.array(tags, dtype=np.int64).T


@dataclass
class Comparison:
    annotators: list[str]
    postings: list[dict[str, Doc]]  # each posting's versions, by annotator
    repeats: int  # texts that one file has again; its last version counts

    @property
    def shared(self) -> list[list[Doc]]:
        return [list(p.values()) for p in self.postings if len(p) == len(self.annotators)]

    def kappas(self) -> list[dict[str, Any]]:
        """On the postings that everyone labelled, for each group that everyone labelled."""
        rows = []
        for group in GROUPS:
            postings = [
                versions for versions in self.shared if _labelled(versions, group) == versions
            ]
            for level, rate in (
                (("token", token_ratings), ("span", span_ratings)) if postings else ()
            ):
                ratings = np.concatenate([rate(versions, group) for versions in postings])
                pairs = combinations(range(len(self.annotators)), 2)
                cohen = [
                    {
                        "annotators": [self.annotators[first], self.annotators[second]],
                        "kappa": cohen_kappa(ratings[:, [first, second]]),
                    }
                    for first, second in pairs
                ]
                fleiss = fleiss_kappa(ratings)
                rows.append({"group": group, "level": level, "fleiss": fleiss, "cohen": cohen})
        if not rows:
            raise SkillSpanError("No group is labelled in every file. Leave out the odd file.")
        return rows

    def merge(self) -> tuple[list[Doc], int]:
        """Each posting by the vote of those who labelled it, and the number of tied tokens."""
        merged, ties = [], 0
        for posting in self.postings:
            versions = list(posting.values())
            doc = versions[0].copy()
            doc.user_data[UNLABELLED_KEY] = [g for g in GROUPS if not _labelled(versions, g)]
            for group in GROUPS:
                tags = _tags(_labelled(versions, group) or versions, group)
                voters = tags.shape[1]
                inside, begin = (tags != OUTSIDE).sum(axis=1), (tags == BEGIN).sum(axis=1)
                winners = np.where(2 * begin > inside, BEGIN, INSIDE) * (2 * inside > voters)
                ranges = filter(None, (_trim(doc, *r) for r in tags_to_spans(winners.tolist())))
                doc.spans[group] = [Span(doc, start, end, LABELS[group]) for start, end in ranges]
                ties += int((2 * inside == voters).sum())
            merged.append(doc)
        return merged, ties


def compare(files: Mapping[str, Sequence[Doc]]) -> Comparison:
    """Postings are matched by their tokens, so ids and order do not matter."""
    if len(files) < 2:
        raise SkillSpanError(
            "Agreement needs the labels of at least two annotators. Give a file for each."
        )
    postings: dict[tuple[str, ...], dict[str, Doc]] = {}
    repeats = 0
    for annotator, docs in files.items():
        for doc in (doc for doc in docs if doc.text.strip()):
            versions = postings.setdefault(tuple(token.text for token in doc), {})
            repeats += annotator in versions
            versions[annotator] = doc
    comparison = Comparison(list(files), list(postings.values()), repeats)
    if not comparison.shared:
        raise SkillSpanError(
            "No posting is in every file with labels. Give files with the same texts, in the same "
            "format. To join work that annotators split between them, use `skillspan convert`."
        )
    return comparison


def _labelled(versions: Sequence[Doc], group: str) -> list[Doc]:
    return [doc for doc in versions if group not in unlabelled_groups(doc)]


def _trim(doc: Doc, start: int, end: int) -> tuple[int, int] | None:
    words = [token.i for token in doc[start:end] if not token.is_space]
    return (words[0], words[-1] + 1) if words else None

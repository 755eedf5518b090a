"""From a span's items to their concepts, or to no link, and to the span's category."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from cachetools import LRUCache

from ..errors import SkillSpanError
from ..items.counting import ItemFinder
from ..items.phrases import phrase_name
from ..records import Item, Kind, Link
from ..tagging.crf import Floats, Ints
from .categories import Categories, description_of
from .features import Candidates, Describer
from .index import Index
from .known import KnownNames
from .lexicon import bearers
from .links import linked_item
from .names import exact_key, loose_key
from .precedents import Answer
from .scorer import Scorer, bundled_scorers
from .search import _is_among

# Chosen on the validation sets of the ESCO benchmark.
LINK_THRESHOLD = 0.6
_OWN_THRESHOLD = 0.8  # the scorer cannot tell how much a user's taxonomy leaves out
CATEGORY_THRESHOLD = 0.5
_PRECEDENT_WEIGHT = 0.4
_SENTENCE_WEIGHT = 0.5

_VARIANT_SCORE, _ALIKE = 0.9, 0.75
_ITEMS_CACHED, _ITEMS_AT_ONCE = 50_000, 100


@dataclass(frozen=True)
class Ranking:
    concepts: Ints  # positions in the index, best first
    scores: Floats  # their probabilities
    is_trusted: bool  # whether the best one may be linked, given a high enough score
    categories: tuple[tuple[int, float], ...] = ()  # the likeliest, with their probabilities


_NOTHING = Ranking(np.empty(0, np.int32), np.empty(0, np.float32), False)


class _Query(NamedTuple):
    """An item as the user's overrides leave it."""

    name: str
    kind: Kind
    is_decided: bool  # whether they link it, or forbid a link
    target: str | None


class Linker:
    """A link depends only on the item, so a wording is counted the same way in every posting.

    finder: gives phrases their items, and holds the user's overrides.
    scorers: models for "links" and "categories", in place of the bundled ones.
    """

    def __init__(
        self,
        index: Index,
        finder: ItemFinder | None = None,
        scorers: Mapping[str, Scorer] | None = None,
    ) -> None:
        self.index, self.finder = index, finder or ItemFinder()
        self.scorers = bundled_scorers() if scorers is None else scorers
        self.describer = Describer(index, KnownNames(self.finder))
        self.categories = Categories(index)
        overrides = self.finder.overrides
        self._targets = self._find_targets(overrides.link_targets)
        self._renamed = {r.target: r.wording for r in overrides.rules if r.action == "rename"}
        self._ranked: LRUCache[tuple[str, Kind], Ranking] = LRUCache(_ITEMS_CACHED)
        self._ranked_lock = Lock()

    def _find_targets(self, targets: Sequence[str]) -> dict[str, int]:
        concepts = list(enumerate(self.index.concepts)) if targets else []
        numbers = {exact_key(c.label): n for n, c in concepts} | {c.uri: n for n, c in concepts}
        for target in targets:
            if target not in numbers and exact_key(target) not in numbers:
                raise SkillSpanError(
                    f"The overrides link to {target!r}, which is not in the taxonomy. "
                    "Give a concept's URI or its whole label."
                )
        return {t: numbers[t if t in numbers else exact_key(t)] for t in targets}

    def link(
        self,
        phrase: str,
        group: str = "",
        *,
        top_k: int = 3,
        threshold: float | None = None,
        items: Sequence[Item] | None = None,
    ) -> dict[str, Any]:
        """The `concept` or None, the `top_k` best `candidates`, the `category` and the `items`.

        Each item is linked. The phrase takes the concept of the item that stands for all of it, or
        else the surest of their concepts.

        threshold: the least probability of a link. Default: 0.6 for ESCO, and 0.8 for any other.
        items: as found in the phrase's sentence. By default they are found in the phrase alone.
        """
        items = self._items_of(phrase, group) if items is None else items
        rankings = self._rankings(phrase, items)
        concepts = [self._concept(ranking, threshold) for ranking in rankings]
        whole = _of_whole(phrase, items, rankings)
        concept = self._concept(whole, threshold)
        linked = [
            Item(**item | {"uri": own["uri"]})
            if own and item["name"] in self._renamed
            else linked_item(item, own)
            for item, own in zip(items, concepts, strict=False)
        ]
        return {
            "concept": concept,
            "candidates": [self._link(whole, n) for n in range(min(top_k, len(whole.concepts)))],
            "category": self._category(whole, is_linked=concept is not None),
            "items": self.finder.overrides.apply(linked),
        }

    def rank(self, phrase: str, group: str = "") -> Ranking:
        items = self._items_of(phrase, group)
        return _of_whole(phrase, items, self._rankings(phrase, items))

    def rank_sentence(
        self, sentence: str, spans: Iterable[tuple[str, str]], top_k: int = 5
    ) -> list[Link]:
        """The concepts that a sentence most likely asks for, from its spans and from its whole.

        spans: the text and the group of each. The scores only order the concepts.
        """
        votes: dict[int, float] = defaultdict(float)
        rankings = [
            (ranking, 1.0)
            for phrase, group in spans
            for ranking in self._rankings(phrase, self._items_of(phrase, group))
        ]
        rankings.append((self._rank_anew([(sentence, "phrase")])[0], _SENTENCE_WEIGHT))
        for ranking, weight in rankings:
            for number, score in zip(ranking.concepts, ranking.scores, strict=True):
                votes[number] += weight * score**0.5
        best = sorted(votes, key=lambda number: -votes[number])[:top_k]
        whole = Ranking(np.array(best), np.array([votes[number] for number in best]), False)
        return [self._link(whole, place) for place in range(len(best))]

    def _items_of(self, phrase: str, group: str) -> list[Item]:
        # Knowledge gets no label, so that an ambiguous name counts without a sentence to back it.
        return self.finder.of_phrase(phrase, "SKILL" if group == "skill" else "")

    def _rankings(self, phrase: str, items: Sequence[Item]) -> list[Ranking]:
        """One ranking per item.

        If the whole phrase is a name in the user's taxonomy, its own ranking may follow those of
        several items, or replace that of a single item.
        """
        rankings = [self._rank_item(item["name"], item["kind"]) for item in items]
        if not items or loose_key(phrase) not in self.describer.lexicon.trusted_loose:
            return rankings
        whole = self._rank_item(phrase, "phrase")
        is_decided = any(self.finder.overrides.link_for(item["name"])[0] for item in items)
        if is_decided or not whole.is_trusted or whole.scores[0] < _VARIANT_SCORE:
            return rankings
        if len(items) > 1:
            return [*rankings, whole]
        agrees = rankings[0].is_trusted and rankings[0].concepts[0] == whole.concepts[0]
        return rankings if agrees and rankings[0].scores[0] >= whole.scores[0] else [whole]

    def _rank_ahead(self, items: Iterable[Item]) -> None:
        """Fills the cache. Ranking a posting's items together is faster, and changes no result."""
        keys = dict.fromkeys((item["name"], item["kind"]) for item in items)
        new = [key for key in keys if key not in self._ranked][:_ITEMS_CACHED]
        for start in range(0, len(new), _ITEMS_AT_ONCE):
            self._rank_and_keep(new[start : start + _ITEMS_AT_ONCE])

    def _rank_item(self, name: str, kind: Kind) -> Ranking:
        with self._ranked_lock:
            ranking = self._ranked.get((name, kind))
        return ranking or self._rank_and_keep([(name, kind)])[0]

    def _rank_and_keep(self, items: Sequence[tuple[str, Kind]]) -> list[Ranking]:
        rankings = self._rank_anew(items)
        with self._ranked_lock:
            self._ranked.update(zip(items, rankings, strict=True))
        return rankings

    def _rank_anew(self, items: Sequence[tuple[str, Kind]]) -> list[Ranking]:
        queries = [self._query(name, kind) for name, kind in items]
        found = self.describer._candidates_of_each([(query.name, query.kind) for query in queries])
        return list(map(self._ranking, queries, found))

    def _query(self, name: str, kind: Kind) -> _Query:
        is_decided, target = self.finder.overrides.link_for(name)
        if name in self._renamed:
            name = self.describer.known.named_by(old := self._renamed[name]) or old
            if not is_decided:
                is_decided, target = self.finder.overrides.link_for(name)
        return _Query(name, kind, is_decided, target)

    def _ranking(self, query: _Query, found: Candidates) -> Ranking:
        name, kind, is_decided, target = query
        if target:
            return self._certain(self._targets[target])
        if not exact_key(name):
            return _NOTHING
        predicted = self.scorers["links"].probabilities(found.matrix)
        answer = self.describer.precedents.answer_for(name, kind)
        scores = self._with_precedent(found, predicted, answer)
        scores, is_named = self._with_own_names(found, scores, name, kind)
        order = np.argsort(-scores, kind="stable")
        is_trusted = not is_decided and (is_named or bool(found.is_allowed[order[0]]))
        description = description_of(Item(name=name, kind=kind, uri=None))
        if is_trusted and scores.max() >= LINK_THRESHOLD:
            categories = self._categories(found, scores)
        elif description:
            categories = self._rank_item(description, "phrase").categories
        elif kind == "credential" or (answer and answer.is_vague):
            categories = ()
        else:
            categories = self._categories(found, scores)
        concepts = found.nearest.concepts[order].astype(np.int32)
        return Ranking(concepts, scores[order].astype(np.float32), is_trusted, categories)

    def _with_precedent(self, found: Candidates, scores: Floats, answer: Answer | None) -> Floats:
        """Blends a phrase's labelled answer into the scores. A user's concepts keep theirs."""
        if answer is None:
            return scores
        is_esco = 1 - found.features["own taxonomy"]
        share = _PRECEDENT_WEIGHT * (1 - (scores * (1 - is_esco)).sum())
        is_best = _is_among(
            found.nearest.concepts, [] if answer.prefers_none else answer.concepts[:1]
        )
        mixed: Floats = scores * (1 - _PRECEDENT_WEIGHT * is_esco)
        return mixed + is_best * share / (1 + answer.may_be_none)

    def _with_own_names(
        self, found: Candidates, scores: Floats, name: str, kind: Kind
    ) -> tuple[Floats, bool]:
        """Puts first a concept that has this name in the user's taxonomy, and says if one does.

        If several concepts have the name, a label beats an alias, and then the highest score wins.
        """
        lexicon = self.describer.lexicon
        if not lexicon.trusted_exact:
            return scores, False
        key = loose_key(name)
        spellings = self.describer.known.spellings_of(name) if kind != "phrase" else []
        # One word may only look like a variant, as "security" does of "securities".
        is_alike = " " in key or found.nearest.to_best_name >= _ALIKE
        for table, keys, is_fit, score in [
            (lexicon.trusted_exact, [exact_key(name)], True, 1.0),
            (lexicon.trusted_exact, list(map(exact_key, spellings)), True, 1.0),
            (lexicon.trusted_loose, [key], is_alike, _VARIANT_SCORE),
        ]:
            is_named = _is_among(found.nearest.concepts, bearers(table, keys)) & is_fit
            if is_named.any():
                labels = (lexicon.label_keys[number] for number in found.nearest.concepts)
                is_label = [any(form in keys for form in forms) for forms in labels]
                place = np.argmax(np.where(is_named, scores + is_label, -1))
                shared = scores * max(1 - score, 1e-6)  # the others keep their order
                shared[place] = min(shared[place] + score, 1)
                return shared, True
        return scores, False

    def _certain(self, number: int) -> Ranking:
        category = int(self.categories.of_concept[number])
        return Ranking(np.array([number]), np.ones(1, np.float32), True, ((category, 1.0),))

    def _categories(self, found: Candidates, scores: Floats) -> tuple[tuple[int, float], ...]:
        groups = self.categories.candidates(found, scores)
        if not len(groups.numbers):
            return ()
        shares = self.scorers["categories"].probabilities(groups.matrix)
        return tuple((int(groups.numbers[n]), float(shares[n])) for n in np.argsort(-shares)[:3])

    def _concept(self, ranking: Ranking, threshold: float | None) -> Link | None:
        if not ranking.is_trusted:
            return None
        if threshold is None:
            is_esco = self.index.concepts[ranking.concepts[0]].is_esco
            threshold = LINK_THRESHOLD if is_esco else _OWN_THRESHOLD
        return self._link(ranking, 0) if ranking.scores[0] >= threshold else None

    def _link(self, ranking: Ranking, place: int) -> Link:
        concept = self.index.concepts[ranking.concepts[place]]
        score = round(float(ranking.scores[place]), 4)
        return Link(uri=concept.uri, label=concept.label, score=score)

    def _category(self, ranking: Ranking, *, is_linked: bool) -> Link | None:
        """A linked span is in its concept's category, which is at least as likely as the link."""
        number, score = ranking.categories[0] if ranking.categories else (-1, 0.0)
        if is_linked:
            number = self.categories.of_concept[ranking.concepts[0]]
            score = max(dict(ranking.categories).get(number, 0), float(ranking.scores[0]))
        if number < 0 or not is_linked and score < CATEGORY_THRESHOLD:
            return None
        uri, label = self.categories.names[number]
        return Link(uri=uri, label=label, score=round(score, 4))


def _of_whole(phrase: str, items: Sequence[Item], rankings: Sequence[Ranking]) -> Ranking:
    """The ranking for a phrase as a whole.

    An item that covers the whole phrase wins, so that "train HR staff" is not linked as "HR".
    Without one, the items' rankings are merged.
    """
    if len(rankings) > len(items):
        return rankings[-1]
    name = phrase_name(phrase) if len(items) > 1 else None
    own = (ranking for item, ranking in zip(items, rankings, strict=True) if item["name"] == name)
    return next(own, None) or _merged(rankings)


def _merged(rankings: Sequence[Ranking]) -> Ranking:
    """One ranking with each concept's highest score. The best that may be linked comes first."""
    rankings = [ranking for ranking in rankings if len(ranking.concepts)]
    if len(rankings) < 2:
        return rankings[0] if rankings else _NOTHING
    leader = max(reversed(rankings), key=lambda r: (r.is_trusted, r.scores[0]))
    best: dict[int, float] = {}
    for ranking in rankings:
        for number, score in zip(ranking.concepts.tolist(), ranking.scores.tolist(), strict=True):
            best[number] = max(score, best.get(number, 0))
    order = sorted(best, key=lambda number: (number != leader.concepts[0], -best[number]))
    surest = max(rankings, key=lambda r: r.categories[0][1] if r.categories else 0)
    categories = (leader if leader.scores[0] >= LINK_THRESHOLD else surest).categories
    scores = np.array([best[number] for number in order], dtype=np.float32)
    return Ranking(np.array(order), scores, leader.is_trusted, categories)

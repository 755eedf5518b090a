"""Looking up a taxonomy's concepts by name, and how rare each word is among those names."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from .concepts import Concept
from .names import exact_key, stems_of_key, without_qualifier


class Lexicon:
    """Its tables map a name's `exact_key` or `loose_key` to the concepts' positions in the index.

    The `trusted_` tables hold only the names that a user gave.
    """

    def __init__(self, concepts: Sequence[Concept]) -> None:
        self.exact: dict[str, list[int]] = defaultdict(list)
        self.loose: dict[str, list[int]] = defaultdict(list)
        self.trusted_exact: dict[str, list[int]] = defaultdict(list)
        self.trusted_loose: dict[str, list[int]] = defaultdict(list)
        self.name_keys: list[str] = []  # the loose key of each of the index's name vectors
        self.label_keys: list[tuple[str, str]] = []  # exact and loose, without any qualifier
        self._concepts_with: Counter[str] = Counter()
        for number, concept in enumerate(concepts):
            self._add(number, concept)
        rarest = math.log(len(concepts) + 2)
        self._rarities = {w: 1 - math.log(n + 1) / rarest for w, n in self._concepts_with.items()}

    def _add(self, number: int, concept: Concept) -> None:
        names, trusted = concept.names, set(concept.trusted_names)
        bare = without_qualifier(concept.label)
        keys = {name: _keys(name) for name in dict.fromkeys([*names, bare])}
        self.label_keys.append(keys[bare])
        self.name_keys += [keys[bare][1], *(keys[name][1] for name in names[1:])]
        self._concepts_with.update({word for _, loose in keys.values() for word in loose.split()})
        for name, (exact, loose) in keys.items():
            self.exact[exact].append(number)
            self.loose[loose].append(number)
            if name in trusted or not concept.is_esco:
                self.trusted_exact[exact].append(number)
                self.trusted_loose[loose].append(number)

    def has_word(self, stem: str) -> bool:
        return stem in self._concepts_with

    def rarity(self, stem: str) -> float:
        """From near 0 for a word in the names of every concept, to 1 for a word in no name."""
        return self._rarities.get(stem, 1.0)

    def overlaps(
        self, rarities: dict[str, float], keys: list[str]
    ) -> list[tuple[float, float, float]]:
        """How far an item's words overlap with each of `keys`, the loose keys of concept names.

        A row holds the share of the item's words that the key has, the share of the key's words
        that the item has, and the highest rarity among the key's other words.

        rarities: the rarity of each of the item's words. The shares weight words by rarity.
        """
        rows, total, of_word = [], sum(rarities.values()) or 1, self._rarities
        for key in keys:
            shared = others = rarest = 0.0
            for word in dict.fromkeys(key.split()):
                if word in rarities:
                    shared += rarities[word]
                else:
                    others += (rarity := of_word[word])
                    rarest = rarity if rarity > rarest else rarest
            rows.append((shared / total, shared / (shared + others or 1), rarest))
        return rows


def _keys(name: str) -> tuple[str, str]:
    exact = exact_key(name)
    return exact, " ".join(stems_of_key(exact))


def bearers(table: dict[str, list[int]], keys: Iterable[str]) -> set[int]:
    return {number for key in keys if key for number in table.get(key, ())}

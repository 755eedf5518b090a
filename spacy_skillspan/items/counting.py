"""From spans to the items that they are counted as. The word lists here are model-written."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import groupby

from ..records import Item, Kind
from .names import ALSO_A_WORD, NEEDS_COMPANY, Match, Names, bundled_spellings
from .overrides import Overrides
from .phrases import (
    ARTICLES,
    CONJUNCTIONS,
    LEVELS,
    MASTERIES,
    PREPOSITIONS,
    SEPARATORS,
    WEAK_LEVELS,
    name_of,
)
from .words import Word, root_of, split_words

# Beside a known name, these add nothing that is worth an item of its own.
_EMPTY_WORDS = frozenset(
    """active application apply approved based both certificate certification certified clean
    cloud code coding concept conduct current database degree deliver demonstrate desirable
    develop developer development ecosystem eg effectively enhanced ensure environment equivalent
    essential etc exhibit framework full fundamental have hold including language level library
    license licensed licensure maintain methodology microsoft modern ms native need office online
    operate oral other package perform platform plus possess practice preferred principle product
    program programming provide qualification query read regulation related require required
    script scripting service similar software speak speaker spoken stack standard state suite
    system technique technology tool unrestricted use utilize valid verbal work write written
    bilingual card check communicate spreadsheet""".split()
)
_AROUND_A_LANGUAGE = frozenset(
    "bilingual fluency fluent in language native speak speaker speaking speaks spoken".split()
)
_LONGEST_SPAN = 200  # in words; the rest of a longer span is ignored


@cache
def _empty_roots() -> frozenset[str]:
    lists = (_EMPTY_WORDS, ARTICLES, LEVELS, WEAK_LEVELS, MASTERIES, PREPOSITIONS)
    return frozenset(root_of(word) for words in lists for word in words)


def _is_empty(key: str) -> bool:
    return _ends_part(key) or root_of(key) in _empty_roots() or key.rstrip("+x").isdigit()


def _ends_part(key: str) -> bool:
    return key in SEPARATORS or key in CONJUNCTIONS


@cache
def _bundled_names() -> Names:
    return Names(bundled_spellings())


class ItemFinder:
    """Gives each span its items, from the bundled vocabulary and a user's `overrides`."""

    def __init__(self, overrides: Overrides | None = None) -> None:
        self.overrides = overrides or Overrides()
        own = self.overrides.spellings
        self._names = Names([*bundled_spellings(), *own]) if own else _bundled_names()

    def of_phrase(self, phrase: str, label: str = "") -> list[Item]:
        """The items of a phrase outside a sentence.

        Without a `label`, a name marked `NEEDS_COMPANY` needs no other name of its kind beside it.
        """
        return self.of_sentence(phrase, [(0, len(phrase), label)])[0]

    def of_sentence(self, sentence: str, spans: Sequence[tuple[int, int, str]]) -> list[list[Item]]:
        """The items of each span, which is given by its offsets in the sentence and its label."""
        words = list(self._names.unglued(split_words(sentence)))
        starts, ends = [word.start for word in words], [word.end for word in words]
        matches = self._names.names_in(words)
        firsts, lasts = [match.first for match in matches], [match.end for match in matches]
        sure_kinds = {match.spelling.kind for match in matches if not match.spelling.mark}
        if sum(match.spelling.kind == "tool" for match in matches) > 1:
            sure_kinds.add("tool")

        def items_in(indices: range, label: str) -> list[Item]:
            if not indices:
                return []
            inside = slice(bisect_right(lasts, indices.start), bisect_left(firsts, indices.stop))
            return list(self._items(_Span(words, indices, label, matches[inside], sure_kinds)))

        places = [
            range(bisect_right(ends, start), bisect_left(starts, end))[:_LONGEST_SPAN]
            for start, end, _ in spans
        ]
        marked = {index for place in places for index in place}
        unmarked_credentials = {
            match.end: match
            for match in matches
            if match.spelling.kind == "credential"
            and marked.isdisjoint(range(match.first, match.end))
        }
        found = []
        for place, (*_, label) in zip(places, spans, strict=True):
            items = items_in(place, label)
            if items and label == "KNOWLEDGE":
                before = items_in(
                    _credentials_before(place.start, words, unmarked_credentials), label
                )
                items = [item for item in before if item["kind"] == "credential"] + items
            found.append(self.overrides.apply(items))
        return found

    def _items(self, span: "_Span") -> Iterator[Item]:
        names = [match for match in span.matches if span.is_used_as_name(match)]
        named = {index for match in names for index in range(match.first, match.end)}
        found = sorted([*names, *self._topics(span, names)], key=lambda match: match.first)
        for match in found:
            yield Item(name=match.spelling.name, kind=match.spelling.kind, uri=None)
            named.update(range(match.first, match.end))
        for part in span.other_phrases(found, named):
            if name := name_of([span.words[index].key for index in part]):
                yield Item(name=name, kind="phrase", uri=None)

    def _topics(self, span: "_Span", names: Sequence[Match]) -> Iterator[Match]:
        offset = span.indices.start
        topics = [
            Match(match.first + offset, match.end + offset, match.spelling)
            for match in self._names.topics_in([span.words[i].key for i in span.indices])
        ]
        # A topic may hold a name, as "Agile coaching" does, but never lies inside one.
        topics = [t for t in topics if not any(n.first <= t.first < t.end <= n.end for n in names)]
        covered = {i for match in (*names, *topics) for i in range(match.first, match.end)}
        rest = [i for i in span.indices if i not in covered and not _is_empty(span.words[i].key)]
        for topic in topics:
            # A one-word topic, such as "communication", counts only if no other meaningful word
            # shares its list entry.
            is_list = len(span.parts) > 1 and all(len(span.meaningful(p)) < 2 for p in span.parts)
            is_whole = is_list or not rest and span.stands_alone(topic)
            is_filler = names and _is_empty(span.words[topic.first].key)
            after = span.words[topic.end].key if topic.end < span.indices.stop else ""
            is_verb = after in ARTICLES  # "drive the development" is not about driving
            if topic.end - topic.first > 1 or is_whole and not is_filler and not is_verb:
                yield topic


class _Span:
    def __init__(
        self,
        words: Sequence[Word],
        indices: range,
        label: str,
        matches: Sequence[Match],
        sure_kinds: set[Kind],
    ) -> None:
        self.words, self.indices, self.label = words, indices, label
        self.matches, self.sure_kinds = matches, sure_kinds
        runs = groupby(indices, key=lambda index: _ends_part(words[index].key))
        self.parts = [list(run) for is_separator, run in runs if not is_separator]

    def meaningful(self, indices: Sequence[int]) -> list[int]:
        return [index for index in indices if not _is_empty(self.words[index].key)]

    def stands_alone(self, match: Match) -> bool:
        """Whether the list entry that holds the match has only names and filler words."""
        named = {i for other in (match, *self.matches) for i in range(other.first, other.end)}
        parts = (part for part in self.parts if part[0] < match.end and match.first <= part[-1])
        return all(index in named for part in parts for index in self.meaningful(part))

    def is_used_as_name(self, match: Match) -> bool:
        spelling, own = match.spelling, self.words[match.first : match.end]
        before = self.words[match.first - 1] if match.first else None
        after = self.words[match.end] if match.end < len(self.words) else None
        is_joined = before is not None and before.written == "&" and before.end == own[0].start
        if before and before.key == "non" or is_joined and len(spelling.text) == 1:
            return False  # as in "non-English" and "WR&R"
        if spelling.kind == "language":
            is_cued = any(word and word.key in _AROUND_A_LANGUAGE for word in (before, after))
            is_verb = self.label == "SKILL" and own[0].written.islower() and not is_cued
            return (
                self.stands_alone(match)
                and not is_verb
                or is_cued
                and not (after and before and before.key == "in" and not _is_empty(after.key))
            )
        if not spelling.mark:
            # A capital S makes another acronym, not a plural: HCPCS is not HCPC.
            return not (spelling.text.isupper() and own[-1].written == spelling.text + "S")
        has_company = spelling.kind in self.sure_kinds
        if spelling.mark == NEEDS_COMPANY and self.label and not has_company:
            return False
        written = "".join(word.written for word in own)
        is_cased = _letters(written).startswith(_letters(spelling.text))
        opens_span = match.first <= self.indices.start
        if self.stands_alone(match):
            if self.label == "SKILL":  # "excel in", "go to" and "React to" are verbs
                return is_cased and not (opens_span and after and after.key in PREPOSITIONS)
            is_whole = len(self.meaningful(self.indices)) <= len(own) == len(self.indices)
            is_listed = list(range(match.first, match.end)) in self.parts
            is_vouched = has_company and (is_listed or spelling.mark == ALSO_A_WORD)
            return is_cased or is_whole or is_vouched
        # Inside a longer span, capitals show a name, except in a title or in shouted text.
        is_in_title = any(
            word and word.written.istitle() and not _is_empty(word.key) and word.start
            for word in (before, after)
        )
        is_shouted = any(w and w.written.isupper() and len(w.key) > 4 for w in (before, after))
        is_acronym = written.isupper() and len(written) > 1
        if not is_cased or is_shouted or spelling.mark != ALSO_A_WORD and not has_company:
            return False
        if len(written) == 1:
            return (
                has_company
                and not is_in_title
                and not (after and after.start == own[-1].end + 1 and not _is_empty(after.key))
            )
        return is_acronym or not (
            is_in_title or before is None or opens_span and self.label == "SKILL"
        )

    def other_phrases(self, found: Sequence[Match], named: set[int]) -> Iterator[Sequence[int]]:
        """The words that give an item of their own, beside the names that were `found`."""
        if not found:
            keys = [self.words[index].key for index in self.indices]
            is_list = all(key in ("/", ",") for key in keys[1::2])
            is_list = is_list and all(len(key) > 2 and not _is_empty(key) for key in keys[::2])
            yield from ([index] for index in self.indices[::2]) if is_list else [self.indices]
            return
        rest = [index for index in self.meaningful(self.indices) if index not in named]
        if not rest:
            return
        if self.label == "SKILL":
            yield self.indices
        elif credentials := [match for match in found if match.spelling.kind == "credential"]:
            end = credentials[-1].end  # the spelling may include the "in", as "degree in" does
            subject = range(end + (self.words[end - 1].key != "in"), self.indices.stop)
            if subject and self.words[subject.start - 1].key == "in" and rest[-1] in subject:
                yield subject
        else:
            runs = groupby(self.indices, key=lambda index: self.words[index].key in SEPARATORS)
            parts = (list(run) for _, run in runs)
            yield from (part for part in parts if any(index in rest for index in part))


def _credentials_before(subject: int, words: Sequence[Word], by_end: Mapping[int, Match]) -> range:
    """The words "BSc or MSc in" before a subject. The corpus often marks the subject alone."""
    first = end = subject - (subject > 0 and words[subject - 1].key in ARTICLES)
    if end > 0 and words[end - 1].key == "in":
        at = end
        while match := by_end.get(at) or by_end.get(at - 1):
            at = first = match.first
            while at > 1 and _ends_part(words[at - 1].key) and _ends_part(words[at - 2].key):
                at -= 1
            if not _ends_part(words[at - 1].key):
                break
    return range(first, end)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))

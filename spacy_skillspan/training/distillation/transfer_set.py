"""Choosing the unlabelled windows that a teacher labels for its student."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, islice, pairwise

from ...corpus.postings import Sentence
from ...text.reading import read
from ...text.sentences import sentence_starts
from ...text.tokens import split_tokens
from ..augment import Augmenter
from .synthetic import Synthesizer, Words

Run = list[Words]

_WORDS_IN_A_RUN = (55, 115)
_SINGLE_SHARE = 0.2
_LONGEST_SENTENCE = 110
# The largest share of the set for each source. Public-sector postings make up the rest.
_ADVERT_SHARE, _TASK_SHARE, _VARIED_SHARE, _SYNTHETIC_SHARE = 0.45, 0.2, 0.17, 0.07
_CANDIDATES_PER_CHOICE, _UNRANKED_SHARE = 6, 0.15
_SHORTEST_QUOTE = 25
_NOT_LETTERS = re.compile(r"[\W_]+")


class HeldOut:
    """Evaluation text. Sentences are compared by their letters and digits alone."""

    def __init__(self, sentences: Iterable[Words], documents: Iterable[str]) -> None:
        self._sentences = {_letters("".join(words)) for words in sentences}
        self._documents = " ".join(map(_letters, documents))

    def __contains__(self, words: Words) -> bool:
        letters = _letters("".join(words))
        is_quoted = len(letters) >= _SHORTEST_QUOTE and letters in self._documents
        return is_quoted or letters in self._sentences


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text.lower())


def split_sentences(text: str) -> list[Words]:
    tokens, spaces = split_tokens(text)
    reading = read(tokens, sentence_starts(tokens, spaces))
    return [reading.words[a:b] for a, b in pairwise(accumulate(reading.lengths, initial=0))]


def build_transfer_set(
    *,
    gold: Sequence[Sentence],
    adverts: Sequence[str],
    postings: Sequence[str],
    names: Sequence[str],
    held_out: HeldOut,
    words: int,
    seed: int,
    tasks: Sequence[str] = (),
) -> list[Run]:
    """About `words` words, shuffled, so that any first part of the set is a fair sample.

    adverts: private-sector text, which is most like what users bring.
    postings: public-sector text, of which only the parts richest in skills are taken.
    tasks: the duties of an occupation, one per line.
    """
    rng = random.Random(seed)
    augmenter, synthesizer = Augmenter(gold), Synthesizer(gold, names, rng)
    skill_rates = _skill_rates(gold)

    def richness(run: Run) -> float:
        rates = [skill_rates.get(word.lower(), 0.0) for sentence in run for word in sentence]
        return sum(rates) / len(rates)

    def varied() -> Iterator[Words]:
        while True:
            for sentence in gold:
                if sentence.has_spans or rng.random() < 0.25:
                    yield synthesizer.vary(augmenter(sentence, rng))

    def synthetic() -> Iterator[Run]:
        while True:
            yield synthesizer.section()

    advert_runs = sorted(_runs(chain(*new_sentences(adverts)), rng), key=richness, reverse=True)
    chosen = _take(advert_runs, words * _ADVERT_SHARE)
    chosen += _take(_runs(chain(*new_sentences(tasks)), rng), words * _TASK_SHARE)
    chosen += _take(_runs(varied(), rng), words * _VARIED_SHARE)
    chosen += _take(synthetic(), words * _SYNTHETIC_SHARE)
    rest = words - sum(map(_length, chosen))
    # Most of a public-sector posting is procedure, so the runs likely to hold skills go first.
    shuffled = rng.sample(postings, len(postings))
    posting_runs = _runs(chain.from_iterable(new_sentences(shuffled)), rng)
    chosen += _take(posting_runs, rest * _UNRANKED_SHARE)
    candidates = _take(posting_runs, rest * _CANDIDATES_PER_CHOICE)
    chosen += _take(sorted(candidates, key=richness, reverse=True), rest * (1 - _UNRANKED_SHARE))
    rng.shuffle(chosen)
    cleared = ([sentence for sentence in run if sentence not in held_out] for run in chosen)
    return [run for run in cleared if run]


def _skill_rates(gold: Sequence[Sentence]) -> dict[str, float]:
    """How often each word lies inside a span, smoothed toward zero."""
    seen: Counter[str] = Counter()
    inside: Counter[str] = Counter()
    for sentence in gold:
        for word, *tags in zip(sentence.words, *sentence.tags.values(), strict=True):
            seen[word.lower()] += 1
            inside[word.lower()] += any(tags)
    return {word: inside[word] / (count + 1) for word, count in seen.items()}


def new_sentences(texts: Iterable[str]) -> Iterator[list[Words]]:
    """For each text, the sentences that have not been seen before."""
    seen = set()
    for text in texts:
        new = []
        for sentence in split_sentences(text):
            if (key := _letters("".join(sentence))) not in seen:
                seen.add(key)
                new.append(sentence)
        yield new


def _runs(sentences: Iterable[Words], rng: random.Random) -> Iterator[Run]:
    run: Run = []
    room = 0
    for sentence in sentences:
        sentence = list(islice(sentence, _LONGEST_SENTENCE))
        if run and len(sentence) > room:
            yield run
            run = []
        if not run:
            room = 0 if rng.random() < _SINGLE_SHARE else rng.randint(*_WORDS_IN_A_RUN)
        run.append(sentence)
        room -= len(sentence)
    if run:
        yield run


def _length(run: Run) -> int:
    return sum(map(len, run))


def _take(runs: Iterable[Run], words: float) -> list[Run]:
    taken = []
    for run in runs:
        if words <= 0:
            break
        taken.append(run)
        words -= _length(run)
    return taken

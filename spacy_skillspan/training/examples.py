"""The stream of training examples: runs of sentences, in batches of even length."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch
from spacy.vocab import Vocab

from ..corpus.postings import UNLABELLED_KEY, Sentence, to_doc, to_sentences, unlabelled_groups
from ..errors import SkillSpanError
from ..evaluation.docs import gold_example
from ..pipeline.segmenter import read_doc
from ..pipeline.tagger import TEACHER_KEY
from ..tagging.bio import GROUPS, INSIDE
from ..tagging.windows import Windower
from ..text.reading import read
from .augment import Augmenter

_PIECES_KEY = "skillspan_pieces"
_SORTED_TOGETHER = 256
_RUN_ON_SHARE = 0.12


@dataclass
class WindowSampler:
    """Cuts postings into runs of sentences, differently in every epoch.

    single_share: the share of runs that are one sentence, as people also pass those in.
    empty_share: the share of runs without any span that is kept. They teach little.
    """

    windower: Windower
    single_share: float
    empty_share: float
    augment: bool

    def stream(self, vocab: Vocab, docs: Sequence[Doc], seed: int) -> Iterator[Example]:
        """Examples without end."""
        return chain.from_iterable(self.epochs(vocab, docs, seed))

    def epochs(self, vocab: Vocab, docs: Sequence[Doc], seed: int) -> Iterator[Iterator[Example]]:
        """Epochs without end. A teacher's Docs are windows already, and pass unchanged."""
        rng = random.Random(seed)
        taught = [doc for doc in docs if TEACHER_KEY in doc.user_data]
        gold = [doc for doc in docs if TEACHER_KEY not in doc.user_data]
        postings = list(map(to_sentences, gold))
        sentences = [sentence for posting in postings for sentence in posting]
        if not taught and not any(sentence.has_spans for sentence in sentences):
            raise SkillSpanError("The training corpus has no skill or knowledge span to learn.")
        augmenter = Augmenter(sentences)
        while True:
            windows = list(taught)
            for doc, posting in zip(gold, postings, strict=True):
                varied = [augmenter(s, rng) for s in posting] if self.augment else posting
                for run in self._runs(varied, rng):
                    if any(s.has_spans for s in run) or rng.random() < self.empty_share:
                        is_run_on = self.augment and rng.random() < _RUN_ON_SHARE
                        windows.append(to_doc(vocab, _run_on(run) if is_run_on else run))
                        windows[-1].user_data[UNLABELLED_KEY] = unlabelled_groups(doc)
            rng.shuffle(windows)
            yield map(self._example, windows)

    def _example(self, window: Doc) -> Example:
        if _PIECES_KEY not in window.user_data:
            reading = read_doc(window)
            window.user_data[_PIECES_KEY] = len(self.windower.pieces(reading).ids) + 2
        return gold_example(window)

    def _runs(self, sentences: list[Sentence], rng: random.Random) -> Iterator[list[Sentence]]:
        run: list[Sentence] = []
        room = 0
        for sentence in sentences:
            for part, length in self._fitting_parts(sentence):
                if length > room and run:
                    yield run
                    run = []
                if not run:
                    size = self.windower.size
                    room = 0 if rng.random() < self.single_share else rng.randint(size // 2, size)
                run.append(part)
                room -= length
        if run:
            yield run

    def _fitting_parts(self, sentence: Sentence) -> Iterator[tuple[Sentence, int]]:
        """Halves a sentence that is longer than a window, between spans where it can."""
        length = len(self.windower.pieces(read(sentence.words, {0})).ids)
        words = len(sentence.words)
        if length <= self.windower.size or words == 1:
            yield sentence, length
            return
        gaps = [i for i in range(1, words) if all(sentence.tags[g][i] != INSIDE for g in GROUPS)]
        middle = min(gaps, key=lambda gap: abs(gap - words // 2), default=words // 2)
        yield from self._fitting_parts(sentence[:middle])
        yield from self._fitting_parts(sentence[middle:])


def _run_on(sentences: list[Sentence]) -> list[Sentence]:
    """The sentences as they read once a scraper has lost the line breaks."""
    joined = [sentences[0][:]]
    for sentence in sentences[1:]:
        if joined[-1].words[-1][-1] in ".!?":
            joined.append(sentence[:])
            continue
        joined[-1].words += sentence.words
        for group in GROUPS:
            joined[-1].tags[group] += sentence.tags[group]
    return joined


def batch_by_pieces(
    examples: Iterable[Example], size: int, max_windows: int | None, seed: int
) -> Iterator[list[Example]]:
    """Batches of about `size` wordpieces, whose examples need almost no padding."""
    rng = random.Random(seed)
    for buffer in minibatch(examples, _SORTED_TOGETHER):
        batches: list[list[Example]] = [[]]
        for example in sorted(buffer, key=_pieces):
            windows = len(batches[-1])
            if windows == max_windows or (windows and (windows + 0.5) * _pieces(example) > size):
                batches.append([])
            batches[-1].append(example)
        rng.shuffle(batches)
        yield from batches


def _pieces(example: Example) -> int:
    return int(example.reference.user_data.get(_PIECES_KEY, len(example.reference)))

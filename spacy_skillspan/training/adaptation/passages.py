"""Unlabelled postings as windows of wordpieces, read just as the taggers will read them."""

import random
from collections.abc import Iterable
from dataclasses import dataclass, field

from ...errors import SkillSpanError
from ...tagging.windows import Window, Windower
from ...text.reading import Reading
from ..distillation.transfer_set import HeldOut, new_sentences

_HELD_OUT_EVERY = 20
_MOST_HELD_OUT = 256


@dataclass
class Passages:
    train: list[Window] = field(default_factory=list)
    held_out: list[Window] = field(default_factory=list)


def cut_passages(
    texts: Iterable[str], windower: Windower, excluded: HeldOut, seed: int
) -> Passages:
    """Whole postings are held out. A sentence is used once, so none is on both sides."""
    passages, kept = Passages(), 0
    for sentences in new_sentences(texts):
        sentences = [sentence for sentence in sentences if sentence not in excluded]
        if sentences:
            words = [word for sentence in sentences for word in sentence]
            reading = Reading(words, list(range(len(words))), list(map(len, sentences)))
            side = passages.held_out if kept % _HELD_OUT_EVERY == 1 else passages.train
            side += windower.windows(reading)
            kept += 1
    if not passages.held_out:
        raise SkillSpanError(
            "Adapting needs at least two different postings, and gains little below thousands. "
            "Check the input and --text-column."
        )
    random.Random(seed).shuffle(passages.held_out)
    del passages.held_out[_MOST_HELD_OUT:]
    return passages

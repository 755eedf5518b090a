"""Choosing what to hide from the encoder: single pieces as in BERT, or spans as in SpanBERT.

Every draw is from torch's generator, which the Trainer restores when it resumes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from ...tagging.bio import Range
from ...tagging.windows import NO_WORD, Window

NOT_MASKED = -100
_MASKED_SHARE = 0.15
_MASK_TOKEN_SHARE, _RANDOM_TOKEN_SHARE = 0.8, 0.1
_LONGEST_SPAN = 10
_SPAN_LENGTH_WEIGHTS = 0.8 ** torch.arange(_LONGEST_SPAN)  # geometric with p = 0.2, in words


def choose_pieces(window: Window) -> list[Range]:
    positions = np.flatnonzero(window.words != NO_WORD)
    count = max(round(_MASKED_SHARE * len(positions)), 1)
    return [(i, i + 1) for i in positions[torch.randperm(len(positions))[:count].numpy()].tolist()]


def choose_spans(window: Window) -> list[Range]:
    """Runs of whole words. They never touch, so the pieces that border one can be seen."""
    starts = (np.flatnonzero(np.diff(window.words) != 0) + 1).tolist()
    budget = max(round(_MASKED_SHARE * (len(window.ids) - 2)), 1)
    taken = np.zeros(len(window.ids), dtype=bool)
    spans = []
    for first in torch.randperm(max(len(starts) - 1, 0)).tolist():
        if (left := budget - taken.sum()) <= 0:
            break
        last = min(first + 1 + int(torch.multinomial(_SPAN_LENGTH_WEIGHTS, 1)), len(starts) - 1)
        while last > first + 1 and starts[last] - starts[first] > left:
            last -= 1
        start, end = starts[first], starts[last]
        if not taken[start - 1 : end + 1].any():
            taken[start:end] = True
            spans.append((start, end))
    return spans


@dataclass
class Masker:
    """Turns windows into a batch. `borders` has each masked piece's two bordering positions."""

    tokenizer: Any
    masks_spans: bool

    def __call__(self, windows: Sequence[Window]) -> dict[str, torch.Tensor]:
        rows = [torch.from_numpy(window.ids) for window in windows]
        original = pad_sequence(rows, batch_first=True, padding_value=self.tokenizer.pad_token_id)
        ids, labels = original.clone(), torch.full_like(original, NOT_MASKED)
        borders = torch.zeros((*ids.shape, 2), dtype=torch.long)
        for row, window in enumerate(windows):
            for start, end in (choose_spans if self.masks_spans else choose_pieces)(window):
                labels[row, start:end] = original[row, start:end]
                borders[row, start:end] = torch.tensor([start - 1, end])
                draw = float(torch.rand(()))
                if draw < _MASK_TOKEN_SHARE:
                    ids[row, start:end] = self.tokenizer.mask_token_id
                elif draw < _MASK_TOKEN_SHARE + _RANDOM_TOKEN_SHARE:
                    ids[row, start:end] = torch.randint(len(self.tokenizer), (end - start,))
        mask = pad_sequence([torch.ones_like(row) for row in rows], batch_first=True)
        return {"input_ids": ids, "attention_mask": mask, "labels": labels, "borders": borders}

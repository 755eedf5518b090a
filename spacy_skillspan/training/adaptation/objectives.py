"""The masked-LM loss, and SpanBERT's span-boundary objective."""

from typing import Any

import torch
from torch import nn
from torch.nn.functional import cross_entropy, linear

from .masking import NOT_MASKED

_POSITIONS, _POSITION_WIDTH = 32, 200


class SpanBoundaryHead(nn.Module):
    """Predicts a masked piece from the two pieces that border its span, and its place in it."""

    def __init__(self, embeddings: nn.Embedding, width: int) -> None:
        super().__init__()
        self.positions = nn.Embedding(_POSITIONS, _POSITION_WIDTH)
        self.layers = nn.Sequential(
            nn.Linear(2 * width + _POSITION_WIDTH, width),
            nn.GELU(),
            nn.LayerNorm(width),
            nn.Linear(width, embeddings.embedding_dim),
            nn.GELU(),
            nn.LayerNorm(embeddings.embedding_dim),
        )
        self.bias = nn.Parameter(torch.zeros(embeddings.num_embeddings))

    def forward(
        self,
        hidden: torch.Tensor,
        is_masked: torch.Tensor,
        borders: torch.Tensor,
        embeddings: torch.Tensor,
    ) -> torch.Tensor:
        """`(masked pieces, vocabulary)` scores, from `(windows, pieces, width)` states."""
        rows, columns = is_masked.nonzero(as_tuple=True)
        left, right = borders[is_masked].unbind(1)
        places = self.positions((columns - left - 1).clamp(max=_POSITIONS - 1))
        features = torch.cat([hidden[rows, left], hidden[rows, right], places], dim=1)
        return linear(self.layers(features), embeddings, self.bias)


def pretraining_loss(model: Any, batch: dict[str, torch.Tensor]) -> torch.Tensor:
    """The mean loss per masked piece, summed over both objectives if the model has both."""
    is_masked = batch["labels"] != NOT_MASKED
    all_states = []

    def keep_only_masked(module: nn.Module, inputs: Any, output: Any) -> None:
        all_states.append(output.last_hidden_state)
        output.last_hidden_state = output.last_hidden_state[is_masked][None]

    # Scoring the vocabulary at every piece would double the work of a small encoder.
    with model.base_model.register_forward_hook(keep_only_masked):
        scores = [model(batch["input_ids"], attention_mask=batch["attention_mask"]).logits[0]]
    if hasattr(model, "span_boundary"):
        embeddings = model.get_input_embeddings().weight
        scores.append(model.span_boundary(all_states[0], is_masked, batch["borders"], embeddings))
    labels = batch["labels"][is_masked]
    return torch.stack([cross_entropy(each.float(), labels) for each in scores]).sum()

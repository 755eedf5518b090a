"""A spacy-transformers model that reads a Doc in windows cut by wordpieces."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc
from spacy_transformers.data_classes import (
    FullTransformerBatch,
    HFObjects,
    TransformerData,
    WordpieceBatch,
)
from spacy_transformers.layers.hf_shim import HFShim
from spacy_transformers.layers.transformer_model import huggingface_from_pretrained
from spacy_transformers.util import batch_by_length
from thinc.api import Model, Optimizer, torch2xp, xp2torch
from thinc.types import Ragged
from transformers.modeling_outputs import BaseModelOutput

from ..errors import SkillSpanError
from ..pipeline.segmenter import read_doc
from ..tagging.windows import NO_WORD, Window, Windower
from ..text.reading import Reading
from .pretrained import tokenizer_settings
from .surgery import CASE_WEIGHTS, add_case_embedding, keep_layers

_PIECES_PER_PREDICTION = 1024
_MAX_GRADIENT_NORM = 1.0
# The share of training windows whose case is hidden, since some scrapers lower-case everything.
_CASE_DROPOUT = 0.08


def has_native_bf16() -> bool:
    """Emulated bf16 is four times slower than float32."""
    features = torch.cpu.get_capabilities()
    return bool(features.get("avx512_bf16") or features.get("amx_bf16"))


class EncoderShim(HFShim):
    """Holds the Hugging Face model, which it saves as safetensors, and runs it on windows."""

    def __init__(
        self,
        *,
        window: int,
        passes: int,
        single_sentences: bool,
        frozen_layers: int,
        layer_decay: float,
        case_embedding: bool = False,
        layers: list[int] | None = None,
    ) -> None:
        super().__init__(HFObjects(None, None, None), grad_scaler_config={})
        self.window, self.passes, self.single_sentences = window, passes, single_sentences
        self.frozen_layers, self.layer_decay = frozen_layers, layer_decay
        self.case_embedding, self.layers = case_embedding, layers

    @property
    def transformer(self) -> Any:
        return self._hfmodel.transformer

    @property
    def tokenizer_json(self) -> str:
        return str(self._hfmodel.tokenizer.backend_tokenizer.to_str())

    def load_pretrained(self, name: str, transformer_config: dict[str, Any]) -> None:
        self._hfmodel = huggingface_from_pretrained(
            name, tokenizer_settings(name), dict(transformer_config)
        )
        self._model = self.transformer.float()
        self.transformer.config.dtype = torch.float32
        if self.layers is not None:
            keep_layers(self.transformer, self.layers)
        if self.case_embedding:
            add_case_embedding(self.transformer)
        self._prepare()

    def from_bytes(self, bytes_data: bytes) -> "EncoderShim":
        super().from_bytes(bytes_data)
        if self.transformer is not None:
            self._prepare()
        return self

    def _prepare(self) -> None:
        # Two positions hold the special tokens, and RoBERTa reserves two more.
        longest = self.transformer.config.max_position_embeddings - 4
        if not 0 < self.window <= longest:
            raise SkillSpanError(f"This encoder takes a `window` of 1 to {longest} wordpieces.")
        self.windower = Windower(
            self.tokenizer_json,
            size=self.window,
            passes=self.passes,
            single_sentences=self.single_sentences,
        )
        for name, parameter in self.transformer.named_parameters():
            is_new = self.case_embedding and name == CASE_WEIGHTS
            parameter.requires_grad = is_new or self._layer(name) >= self.frozen_layers
        self._own_attention = self.transformer.config._attn_implementation

    @property
    def _top_layer(self) -> int:
        return int(self.transformer.config.num_hidden_layers) - 1

    def _layer(self, parameter_name: str) -> int:
        """The embeddings are layer -1, and what follows the last layer belongs to it."""
        if parameter_name.startswith("embeddings."):
            return -1
        numbers = (int(part) for part in parameter_name.split(".") if part.isdigit())
        return next(numbers, self._top_layer)

    def _use_attention(self, implementation: str) -> None:
        if self.transformer.config._attn_implementation != implementation:
            self.transformer.set_attn_implementation(implementation)

    def _row(self, window: Window) -> np.ndarray:
        """`(pieces,)` ids, or with a case embedding `(pieces, 2)` ids and cases."""
        if not self.case_embedding or window.cases is None:
            return window.ids
        return np.stack([window.ids, window.cases], axis=1)

    def _pad(self, rows: list[np.ndarray]) -> dict[str, torch.Tensor]:
        ids = torch.full((len(rows), max(map(len, rows))), self._hfmodel.tokenizer.pad_token_id)
        mask, cases = torch.zeros_like(ids), torch.zeros_like(ids)
        for index, row in enumerate(map(torch.from_numpy, rows)):
            if row.dim() == 2:
                cases[index, : len(row)] = row[:, 1]
                row = row[:, 0]
            ids[index, : len(row)] = row
            mask[index, : len(row)] = 1
        inputs = {"input_ids": ids, "attention_mask": mask}
        if self.case_embedding:
            if self.transformer.training:
                cases[torch.rand(len(rows)) < _CASE_DROPOUT] = 0
            inputs["token_type_ids"] = cases
        return {name: tensor.to(self.device) for name, tensor in inputs.items()}

    def train_on(self, rows: list[np.ndarray]) -> torch.Tensor:
        """`(windows, longest window, width)` hidden states that can be backpropagated."""
        self.transformer.train()
        device = self.device.type
        bf16 = torch.cuda.is_bf16_supported() if device == "cuda" else has_native_bf16()
        # On a CPU, the fused kernel's backward pass is four times slower in bf16.
        self._use_attention("eager" if bf16 and device == "cpu" else self._own_attention)
        with torch.autocast(device, dtype=torch.bfloat16, enabled=bf16):
            hidden: torch.Tensor = self.transformer(**self._pad(rows)).last_hidden_state
        return hidden.float()

    @torch.no_grad()
    def encode(self, rows: list[np.ndarray]) -> torch.Tensor:
        """The same for prediction, in float32, in small batches of similar length."""
        self.transformer.eval()
        self._use_attention(self._own_attention)
        shape = (len(rows), max(map(len, rows)), self.transformer.config.hidden_size)
        hidden = torch.zeros(shape, device=self.device)
        for batch in batch_by_length(rows, _PIECES_PER_PREDICTION):
            part = self.transformer(**self._pad([rows[i] for i in batch])).last_hidden_state
            hidden[batch, : part.shape[1]] = part
        return hidden

    def finish_update(self, optimizer: Optimizer) -> None:
        torch.nn.utils.clip_grad_norm_(self.transformer.parameters(), _MAX_GRADIENT_NORM)
        for name, parameter in self.transformer.named_parameters():
            if parameter.grad is not None:
                weights: Any = torch2xp(parameter.data)
                gradient: Any = torch2xp(parameter.grad)
                scale = self.layer_decay ** (self._top_layer - self._layer(name))
                key = (self.id, f"transformer.{name}")
                updated, _ = optimizer(key, weights, gradient, lr_scale=scale)
                # thinc's shim rebinds the data each step. The old tensors then stay alive, in a
                # chain that fragments the heap by gigabytes.
                if updated is not weights:
                    parameter.data.copy_(xp2torch(updated))
                parameter.grad = None


def build_encoder(
    name: str, shim: EncoderShim, transformer_config: dict[str, Any]
) -> Model[list[Doc], FullTransformerBatch]:
    initialize = partial(_initialize, name, transformer_config)  # a closure would not pickle
    return Model("windowed-transformer", _forward, init=initialize, shims=[shim], dims={"nO": None})


def _initialize(
    name: str, transformer_config: dict[str, Any], model: Model, X: Any = None, Y: Any = None
) -> None:
    (shim,) = model.shims
    assert isinstance(shim, EncoderShim)
    if shim.transformer is None:
        shim.load_pretrained(name, transformer_config)
    model.set_dim("nO", shim.transformer.config.hidden_size)


def _forward(
    model: Model, docs: list[Doc], is_train: bool
) -> tuple[FullTransformerBatch, Callable]:
    (shim,) = model.shims
    assert isinstance(shim, EncoderShim)
    readings = [read_doc(doc) for doc in docs]
    windows = [shim.windower.windows(r, passes=1 if is_train else None) for r in readings]
    for doc, doc_windows in zip(docs, windows, strict=True):
        if len(doc) and not doc_windows:
            # Listeners need a tensor for every Doc that has tokens, even if none is read.
            doc_windows.append(Window(np.zeros(1, dtype=np.int64), np.array([NO_WORD])))
    rows = [shim._row(window) for doc_windows in windows for window in doc_windows]
    hidden = shim.train_on(rows) if is_train else shim.encode(rows)
    array, start = torch2xp(hidden), 0
    # Listeners read only the per-Doc data, so the batch's own alignment stays empty.
    batch = FullTransformerBatch.empty(len(docs))
    for index, doc_windows in enumerate(windows):
        if doc_windows:
            states = array[start : start + len(doc_windows)]
            batch.doc_data[index] = _doc_data(docs[index], readings[index], doc_windows, states)
            start += len(doc_windows)

    def backprop(d_batch: FullTransformerBatch) -> list[Doc]:
        (d_hidden,) = d_batch.model_output.values()
        if hidden.requires_grad:
            hidden.backward(d_hidden)
        return docs

    return batch, backprop


def _doc_data(doc: Doc, reading: Reading, windows: list[Window], states: Any) -> TransformerData:
    """Aligns each token to its pieces in every window that holds them."""
    ids = np.zeros(states.shape[:2], dtype=np.int64)
    words = np.full(states.shape[:2], NO_WORD)
    for row, window in enumerate(windows):
        ids[row, : len(window.ids)] = window.ids
        words[row, : len(window.ids)] = window.words
    positions = np.flatnonzero(words != NO_WORD)
    tokens = np.array(reading.tokens, dtype=np.int64)[words.ravel()[positions]]
    by_token: Any = positions[np.argsort(tokens, kind="stable")].astype(np.int32)
    counts: Any = np.bincount(tokens, minlength=len(doc)).astype(np.int32)
    align = Ragged(by_token, counts)
    lengths = [len(window.ids) for window in windows]
    mask = (np.arange(ids.shape[1]) < np.array(lengths)[:, None]).astype(np.float32)
    pieces = WordpieceBatch([[""] * length for length in lengths], ids, mask, lengths, None)
    return TransformerData(pieces, BaseModelOutput(last_hidden_state=states), align)

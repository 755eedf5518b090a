"""One text to its spans as plain data, from any thread."""

from pathlib import Path
from threading import Lock
from typing import Any

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..cores import set_torch_threads
from ..corpus.doc_spans import _record_spans
from ..pipeline.linker import SpanLinker
from ..pipeline.loading import load
from ..pipeline.record_docs import record_to_doc
from ..pipeline.tokenizer import PostingTokenizer
from ..records import WARNINGS_KEY, Record

_AFTER_TAGGING = {"skillspan_items", "skillspan_context", "skillspan_linker"}
_THREAD_SAFE_FACTORIES = {"skillspan_segmenter", "skillspan", *_AFTER_TAGGING}


class SpanFinder:
    """ONNX Runtime releases the GIL, so threads use all cores and share one copy of the model."""

    def __init__(
        self,
        model: str | Path | None,
        taxonomy: str | Path | None,
        top_k: int,
        workers: int,
        overrides: str | Path | None = None,
    ) -> None:
        self.nlp = load(model, taxonomy=taxonomy, top_k=top_k, threads=1, overrides=overrides)
        factories = {self.nlp.get_pipe_meta(name).factory for name in self.nlp.pipe_names}
        linkers = (pipe for _, pipe in self.nlp.pipeline if isinstance(pipe, SpanLinker))
        self.linker = next(linkers, None)
        is_ours = isinstance(self.nlp.tokenizer, PostingTokenizer)
        self._lock = None if is_ours and factories <= _THREAD_SAFE_FACTORIES else Lock()
        if "skillspan_tagger" in factories:
            set_torch_threads(workers)
        self("Python")  # opens the sessions, so that a damaged model fails now and not in each row

    def __call__(self, text: str) -> list[dict[str, Any]]:
        return self.spans_and_warnings(text)[0]

    def spans_and_warnings(self, text: str) -> tuple[list[dict[str, Any]], list[str]]:
        if self._lock is None:
            # A vocabulary for each posting is never shared between threads, and never grows.
            return _plain(self.nlp(PostingTokenizer(Vocab())(text)))
        with self._lock, self.nlp.memory_zone():
            return _plain(self.nlp(text))

    def completed(self, record: Record) -> tuple[list[dict[str, Any]], list[str]]:
        """An earlier release's spans, with all that the pipeline adds to them today."""
        doc = record_to_doc(record)
        for name, pipe in self.nlp.pipeline:
            if self.nlp.get_pipe_meta(name).factory in _AFTER_TAGGING:
                doc = pipe(doc)
        return _plain(doc)


def _plain(doc: Doc) -> tuple[list[dict[str, Any]], list[str]]:
    spans = [span | {"score": round(span["score"], 4)} for span in _record_spans(doc)]
    doc.spans.clear()  # the groups hold the Doc, which would wait for the garbage collector
    spans.sort(key=lambda span: (span["start"], -span["end"]))
    return spans, doc.user_data.get(WARNINGS_KEY, [])

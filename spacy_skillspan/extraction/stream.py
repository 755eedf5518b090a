"""The one stream behind the command line, the service and Spark."""

import hashlib
import json
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any

from cachetools import LRUCache

from ..cores import available_cores
from ..errors import SkillSpanError
from ..io.readers.postings import ReadOptions
from ..pipeline.loading import describe
from ..records import Posting, Record, make_record
from .cleaning import cleaned as cleaned
from .frames import frame_postings, is_frame, span_frame
from .tagging import SpanFinder

PostingLike = Posting | Mapping[str, Any] | str | None

_NO_SPANS = zlib.compress(b"[[], [], null]")
_CACHE_BYTES = 16 * 2**20
_CACHE_ENTRY_BYTES = 300
_AHEAD_PER_WORKER = 8


class Extractor:
    """A loaded model with its worker threads and its cache of reposts. Threads may share it.

    model: an installed pipeline's name or a pipeline's folder; by default the bundled one.
    taxonomy: an index folder, to link the spans.
    top_k: how many candidate concepts each span lists.
    workers: how many postings are tagged at once; by default one per core.
    overrides: a table of your own additions and corrections to items and links.
    """

    def __init__(
        self,
        model: str | Path | None = None,
        *,
        taxonomy: str | Path | None = None,
        top_k: int = 3,
        workers: int | None = None,
        overrides: str | Path | None = None,
    ) -> None:
        self.workers = available_cores() if workers is None else workers
        if self.workers < 1:
            raise SkillSpanError(f"workers is {workers}. Give 1 or more.")
        self.model = describe(model)
        self._find_spans = SpanFinder(model, taxonomy, top_k, self.workers, overrides)
        self._pool = ThreadPoolExecutor(self.workers, thread_name_prefix="skillspan")
        self._lock = Lock()
        self._find_earlier: Callable[[str], Record | None] = lambda text: None  # for a resume
        self._running: dict[str, Future[bytes]] = {}
        self._cache: LRUCache[bytes, bytes] = LRUCache(
            _CACHE_BYTES, getsizeof=lambda packed: len(packed) + _CACHE_ENTRY_BYTES
        )

    def extract(
        self,
        postings: Iterable[PostingLike],
        *,
        html: bool = True,
        text_columns: Sequence[str] = (),
        id_column: str | None = None,
        keep: Sequence[str] = (),
    ) -> Any:
        """An iterator of one record per posting, in order. A bad posting gets an `error`.

        postings: strings, or mappings with "text" and optionally "id" and "meta". A pandas
            DataFrame gives a DataFrame instead, with one row per span under its posting's index.
        html: turn HTML into text, and repair scrapers' damage. Offsets index the record's text.
        text_columns, id_column, keep: a DataFrame's columns, as for `read_postings`.
        """
        if is_frame(postings):
            options = ReadOptions(_listed(text_columns), id_column, _listed(keep))
            records = self._stream(frame_postings(postings, options), html)
            return span_frame(records, postings, options.keep, self.has_taxonomy)
        if isinstance(postings, str | Mapping):
            raise SkillSpanError("extract takes many postings. Put a single one in a list.")
        if text_columns or id_column or keep:
            raise SkillSpanError("Only a DataFrame has columns. For files, use read_postings.")
        return self._stream(postings, html)

    def extract_one(self, posting: PostingLike, *, html: bool = True) -> Record:
        """One posting's record, tagged on the calling thread and not by the workers."""
        ready = cleaned(_as_posting(posting, 1), html)
        return self._record(ready, lambda: self._packed(ready.text or ""))

    @property
    def credit(self) -> str:
        """The sentence that the taxonomy's licence asks for beside results, if any."""
        pipe = self._find_spans.linker
        return str(pipe.linker.index.about.get("credit", "")) if pipe else ""

    @property
    def has_taxonomy(self) -> bool:
        return self._find_spans.linker is not None

    def link(self, phrase: str) -> dict[str, Any]:
        """A bare phrase with its `concept` and `candidates`."""
        if self._find_spans.linker is None:
            raise SkillSpanError("Linking needs a taxonomy. Give Extractor one.")
        return {"phrase": phrase, **self._find_spans.linker.link(phrase)}

    def _stream(self, postings: Iterable[PostingLike], html: bool) -> Iterator[Record]:
        ahead: deque[tuple[Posting, Callable[[], bytes]]] = deque()
        for number, item in enumerate(postings, start=1):
            posting = cleaned(_as_posting(item, number), html)
            ahead.append((posting, self._submit(posting)))
            if len(ahead) >= _AHEAD_PER_WORKER * self.workers:
                yield self._record(*ahead.popleft())
        while ahead:
            yield self._record(*ahead.popleft())

    def _submit(self, posting: Posting) -> Callable[[], bytes]:
        """Starts the work, and gives what waits for it. Copies of a text share one run."""
        if posting.error:
            return lambda: _NO_SPANS
        text = posting.text or ""
        with self._lock:
            if text not in self._running:
                self._running[text] = self._pool.submit(self._compute, text)
            return self._running[text].result

    def _compute(self, text: str) -> bytes:
        try:
            return self._packed(text)
        finally:
            with self._lock:
                del self._running[text]

    def _packed(self, text: str) -> bytes:
        key = hashlib.blake2b(text.encode(), digest_size=16).digest()
        with self._lock:
            if key in self._cache:
                return self._cache[key]
        if earlier := self._find_earlier(text):
            found = *self._find_spans.completed(earlier), earlier["model"]
        else:
            found = *self._find_spans.spans_and_warnings(text), None
        packed = zlib.compress(json.dumps(found).encode(), level=1)
        with self._lock:
            if self._cache.getsizeof(packed) <= _CACHE_BYTES:
                self._cache[key] = packed
        return packed

    def _record(self, posting: Posting, work: Callable[[], bytes]) -> Record:
        try:
            packed = _NO_SPANS if posting.error else work()
        except Exception as error:  # one posting must not end a run of millions
            problem = f"The model failed on this posting: {type(error).__name__}: {error}"
            return make_record(replace(posting, error=problem), [], self.model)
        spans, warnings, earlier_model = json.loads(zlib.decompress(packed))
        return make_record(posting, spans, earlier_model or self.model, warnings)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    def __enter__(self) -> "Extractor":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def extract(
    postings: Iterable[PostingLike],
    model: str | Path | None = None,
    *,
    taxonomy: str | Path | None = None,
    top_k: int = 3,
    workers: int | None = None,
    html: bool = True,
    overrides: str | Path | None = None,
    text_columns: Sequence[str] = (),
    id_column: str | None = None,
    keep: Sequence[str] = (),
) -> Any:
    """Load a model and call `Extractor.extract`. To call often, keep an `Extractor`."""
    load = partial(
        Extractor, model, taxonomy=taxonomy, top_k=top_k, workers=workers, overrides=overrides
    )

    def run(extractor: Extractor) -> Any:
        return extractor.extract(
            postings, html=html, text_columns=text_columns, id_column=id_column, keep=keep
        )

    def stream() -> Iterator[Record]:
        with load() as extractor:
            yield from run(extractor)

    if not is_frame(postings):
        return stream()
    with load() as extractor:
        return run(extractor)


def _listed(names: Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(map(str, names))


def _as_posting(item: PostingLike, number: int) -> Posting:
    if isinstance(item, Posting):
        return item
    if not isinstance(item, Mapping):
        return Posting(str(number), item)
    given_id = item.get("id")
    return Posting(
        str(number if given_id is None else given_id), item.get("text"), item.get("meta") or {}
    )

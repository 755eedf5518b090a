"""Extraction from files to a file, resumable."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ..corpus.postings import write_corpus
from ..io.files import InputFile, Notify, digest, folder_digest
from ..io.readers.postings import ReadOptions, open_sources
from ..io.replacing import check_file
from ..io.writers.journal import EarlierRecords, Journal
from ..io.writers.results import output_format, read_json_lines, write_results
from ..items.overrides import read_overrides
from ..linking.index import load_index
from ..pipeline.loading import describe, locate
from ..pipeline.record_docs import record_to_doc
from ..progress import progress
from ..records import Record
from ..tagging.onnx_model import BUNDLED_PIPELINE
from .stream import Extractor

# The digest of en_skillspan_sm 0.1.0. An upgrade removes it, which must not strand its runs.
_FIRST_BUNDLED_MODEL = "8a90d2c208dbf3e803d46e8fc70ef3f64216709f11519b49b2d8d370a65ab517"


@dataclass
class Job:
    files: Sequence[InputFile]
    read: ReadOptions
    notify: Notify
    model: str | None = None
    taxonomy: Path | None = None
    top_k: int = 3
    workers: int | None = None
    html: bool = True
    overrides: Path | None = None

    def __post_init__(self) -> None:
        locate(self.model)
        if self.overrides:
            read_overrides(self.overrides)
        self.warnings: Counter[str] = Counter()  # of all that `write` wrote, before a resume too
        self._sources = open_sources(self.files, self.read, self.notify)
        # Reading is cheap beside tagging. This finds a bad byte now, and not hours into the run.
        self.total = sum(1 for _ in progress(chain(*self._sources), desc="Checking", unit=" rows"))

    def records(self, skip: int = 0, earlier: EarlierRecords | None = None) -> Iterator[Record]:
        with Extractor(
            self.model,
            taxonomy=self.taxonomy,
            top_k=self.top_k,
            workers=self.workers,
            overrides=self.overrides,
        ) as extractor:
            if earlier:
                extractor._find_earlier = earlier.find
            yield from extractor.extract(islice(chain(*self._sources), skip, None), html=self.html)

    def write(self, output: Path, *, resume: bool, watch: Callable[[Record], None]) -> int:
        """Returns how many rows failed, counting those from before a resume."""
        check_output(output, self._inputs())
        ids = (posting.id.encode(errors="replace").decode() for posting in chain(*self._sources))
        old = {"model": _FIRST_BUNDLED_MODEL} if locate(self.model) == BUNDLED_PIPELINE else {}
        journal = Journal(
            output, self._settings(), resume=resume, ids=ids, notify=self.notify, superseded=old
        )
        with journal:
            if done := max(journal.done, journal.earlier.count if journal.earlier else 0):
                self.notify(f"Resuming after {done:,} of {self.total:,} postings")
            if done > journal.done:
                self.notify(
                    "An earlier release started this run. Its spans are kept and get today's "
                    "fields, and only texts that are now read differently are tagged again."
                )
            if journal.earlier and journal.earlier.model not in (None, describe(self.model)):
                self.notify(
                    f"The postings so far were tagged by {journal.earlier.model}, and the rest "
                    f"will be by {describe(self.model)}. Each record names its model. For results "
                    f"from one model, stop, delete {journal.folder} and start again."
                )
            records = self.records(journal.done, journal.earlier)
            for record in progress(
                records, initial=journal.done, total=self.total, unit=" postings"
            ):
                journal.add(record)
                watch(record)
            journal.publish(self._convert(journal))
        self.warnings = journal.warnings
        return journal.failed

    def _inputs(self) -> list[Path]:
        folders = filter(None, [locate(self.model), self.taxonomy])
        return [
            *(file.path for file in self.files),
            *filter(None, [self.overrides]),
            *(path for folder in folders for path in folder.rglob("*")),
        ]

    def _convert(self, journal: Journal) -> Path:
        json_lines, kind = journal.path, output_format(journal.output)
        if kind == "jsonl":
            return json_lines
        finished = journal.scratch(kind)
        records = progress(read_json_lines(json_lines), desc="Writing", total=self.total)
        spans = (span for record in read_json_lines(json_lines) for span in record["spans"])
        fields: list[str] = list(next(spans, ()))  # a saved pipeline may bring its own linker
        if kind == "spacy":
            write_corpus((record_to_doc(record, fields) for record in records), finished)
        else:
            linked = self.taxonomy is not None or "concept" in fields
            about = load_index(self.taxonomy, 1).about if self.taxonomy and kind == "html" else {}
            keep, credit = self.read.keep, about.get("credit", "")
            write_results(
                records, finished, keep=keep, linked=linked, notify=self.notify, credit=credit
            )
        return finished

    def _settings(self) -> dict[str, Any]:
        reading = sorted({(file.format, file.encoding) for file in self.files})
        return {
            "input": [
                digest(file.path for file in self.files),
                [file.name for file in self.files],
            ],
            "model": folder_digest(locate(self.model)),
            "taxonomy": self.taxonomy and folder_digest(self.taxonomy),
            "overrides": self.overrides and digest([self.overrides]),
            "options": [asdict(self.read), reading, self.top_k, self.html],
        }


def check_output(output: Path, inputs: Iterable[Path]) -> None:
    output_format(output)
    check_file(output, inputs)

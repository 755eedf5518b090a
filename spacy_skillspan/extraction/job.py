"""Extraction from files to a file, resumable."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ..corpus.postings import write_corpus
from ..errors import SkillSpanError
from ..io.files import InputFile, Notify, digest, folder_digest
from ..io.readers.postings import ReadOptions, open_sources
from ..io.writers.journal import Journal
from ..io.writers.results import output_format, read_json_lines, write_results
from ..items.overrides import read_overrides
from ..pipeline.loading import locate
from ..pipeline.record_docs import record_to_doc
from ..progress import progress
from ..records import Record
from .stream import extract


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
        self._sources = open_sources(self.files, self.read, self.notify)
        # Reading is cheap beside tagging. This finds a bad byte now, and not hours into the run.
        self.total = sum(1 for _ in progress(chain(*self._sources), desc="Checking", unit=" rows"))

    def records(self, skip: int = 0) -> Iterator[Record]:
        return extract(
            islice(chain(*self._sources), skip, None),
            self.model,
            taxonomy=self.taxonomy,
            top_k=self.top_k,
            workers=self.workers,
            html=self.html,
            overrides=self.overrides,
        )

    def write(self, output: Path, *, resume: bool, watch: Callable[[Record], None]) -> int:
        """Returns how many rows failed, counting those from before a resume."""
        with Journal(output, self._settings(), resume=resume) as journal:
            if journal.done:
                self.notify(f"Resuming after {journal.done:,} of {self.total:,} postings")
            records = self.records(skip=journal.done)
            for record in progress(
                records, initial=journal.done, total=self.total, unit=" postings"
            ):
                journal.add(record)
                watch(record)
            journal.publish(self._convert(journal.path, output))
        return journal.failed

    def _convert(self, json_lines: Path, output: Path) -> Path:
        kind = output_format(output)
        if kind == "jsonl":
            return json_lines
        finished = json_lines.with_name(f"unfinished.{kind}")
        records = progress(read_json_lines(json_lines), desc="Writing", total=self.total)
        if kind == "spacy":
            write_corpus(map(record_to_doc, records), finished)
        else:
            # A saved pipeline may bring its own linker.
            spans = (span for record in read_json_lines(json_lines) for span in record["spans"])
            linked = self.taxonomy is not None or "concept" in next(spans, {})
            write_results(records, finished, keep=self.read.keep, linked=linked, notify=self.notify)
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
    if output.is_dir():
        raise SkillSpanError(f"{output} is a folder. Give a file name.")
    if output.exists() and any(output.samefile(path) for path in inputs):
        raise SkillSpanError(
            f"{output} is one of the inputs. Give the output another name or folder."
        )

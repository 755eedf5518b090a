"""`skillspan extract`"""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from ..errors import SkillSpanError
from .options import Encoding, Model, OverridesFile, Taxonomy, TextColumns, TopK, Workers
from .running import say

if TYPE_CHECKING:
    from ..extraction.job import Job
    from ..io.files import InputFile
    from .terminal import Summary


def extract(
    inputs: Annotated[
        list[str] | None, Argument(help="Files or folders, or - for standard input.")
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="A .csv, .xlsx, .parquet, .jsonl, .spacy or .html file."),
    ] = None,
    text_columns: TextColumns = None,
    id_column: Annotated[str | None, Option(help="Holds the posting's id.")] = None,
    keep: Annotated[list[str] | None, Option(help="A column to copy to the results.")] = None,
    sheet: Annotated[str | None, Option(help="The Excel sheet, or the list in JSON.")] = None,
    input_format: Annotated[str | None, Option(help="Such as csv. Default: by name.")] = None,
    encoding: Encoding = "utf-8",
    html: Annotated[bool, Option(help="Turn HTML into text, and repair damage.")] = True,
    model: Model = None,
    taxonomy: Taxonomy = None,
    top_k: TopK = 3,
    workers: Workers = None,
    resume: Annotated[bool, Option("--resume", help="Finish a run that was stopped.")] = False,
    overrides: OverridesFile = None,
) -> None:
    """Find the skills and knowledge in files of postings."""
    if not inputs and sys.stdin.isatty():
        raise SkillSpanError("Name a file or a folder of postings, or pipe them in.")
    if resume and output is None:
        raise SkillSpanError("--resume needs the output of the stopped run. Add -o.")
    from ..io.readers.postings import ReadOptions

    inputs = inputs or ["-"]
    read = ReadOptions(text_columns or (), id_column, tuple(dict.fromkeys(keep or ())), sheet)
    with _input_files(inputs, input_format, encoding, read.named_columns()) as files:
        from ..extraction.job import Job, check_output
        from .terminal import Summary

        if output:
            redirected = [path for path in [Path("/dev/stdin")] if "-" in inputs and path.exists()]
            check_output(
                output, [*redirected, *filter(None, [overrides]), *(file.path for file in files)]
            )
        job = Job(files, read, say, model, taxonomy, top_k, workers, html, overrides)
        summary = Summary()
        failed = _write(job, output, resume, summary) if output else _print(job, summary)
    say(summary.line(job.total, failed) + (f" Wrote {output}" if output else ""))
    if failed and failed == job.total:
        raise typer.Exit(1)


def _write(job: "Job", output: Path, resume: bool, summary: "Summary") -> int:
    try:
        failed = job.write(output, resume=resume, watch=summary.add)
    except KeyboardInterrupt:
        say("Stopped. Run the same command with --resume to finish.")
        raise typer.Exit(130) from None
    except OSError as error:
        raise SkillSpanError(
            f"Cannot write {output} ({error.strerror or error}). "
            "Put that right, then add --resume to finish."
        ) from error
    summary.warnings = job.warnings
    return failed


def _print(job: "Job", summary: "Summary") -> int:
    from ..io.writers.results import json_line
    from ..progress import progress
    from .terminal import show_legend, show_record

    on_terminal = sys.stdout.isatty()
    for record in progress(job.records(), total=job.total, unit=" postings", disable=on_terminal):
        summary.add(record)
        if on_terminal:
            show_record(record)
        else:
            sys.stdout.buffer.write(json_line(record))
            sys.stdout.flush()
    if on_terminal:
        show_legend(summary)
    return summary.failed


@contextmanager
def _input_files(
    inputs: list[str], input_format: str | None, encoding: str, columns: list[str]
) -> Iterator[list["InputFile"]]:
    """Streams are copied to a temporary file, because every input is read twice."""
    from ..io.files import find_files, format_of
    from ..io.readers.finding import posting_files, stream_format

    with tempfile.TemporaryDirectory() as folder:
        files = []
        for number, given in enumerate(inputs):
            if given != "-" and not Path(given).is_fifo():
                files += posting_files(
                    [given],
                    format=input_format,
                    encoding=encoding,
                    notify=say,
                    named_columns=columns,
                )
                continue
            copy = Path(folder, str(number))
            source = sys.stdin.buffer if given == "-" else Path(given).open("rb")  # noqa: SIM115
            with source, copy.open("wb") as target:
                shutil.copyfileobj(source, target)
            (file,) = find_files(
                [copy], format=input_format or "txt", encoding=encoding, notify=say
            )
            file = replace(file, name="stdin" if given == "-" else given)
            kind = file.format if input_format else format_of(Path(given))
            files.append(replace(file, format=kind or stream_format(file, bool(columns))))
        yield files

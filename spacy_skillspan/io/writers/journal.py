"""Where a long run keeps its records until it is done, so that it can go on after a kill."""

import hashlib
import json
import shutil
from collections import Counter
from collections.abc import Iterable
from itertools import repeat
from pathlib import Path
from types import TracebackType
from typing import Any

from filelock import FileLock, Timeout

from ...errors import SkillSpanError, check_format
from ...records import Record
from ..files import Notify
from ..interrupts import uninterrupted
from ..replacing import contents, put_in_place, replacing_file
from .results import json_line

JOURNAL_FORMAT = 2
_RECORDS, _SETTINGS, _LOCK = "records", "settings.json", "lock"
_EARLIER = "earlier-records"
_RECORD_KEYS = {"id", "text", "meta", "error", "spans", "model", "format"}
_SPAN_KEYS = {"label", "text", "start", "end", "score"}
_OPEN_TO_OTHERS = 0o077


class EarlierRecords:
    """What an earlier release tagged, by text. It may have read other rows, or joined no columns,
    so its records cannot just be continued. But the spans of an unchanged text still hold."""

    def __init__(self, path: Path) -> None:
        self._path, self.count, self.model = path, 0, None
        self._places: dict[bytes, int] = {}
        with path.open("rb") as lines:
            place = 0
            for line in lines:
                if record := _sound_record(line):
                    self.count, self.model = self.count + 1, record["model"]
                    if record["error"] is None:
                        self._places[_key(str(record["text"]))] = place
                place += len(line)

    def find(self, text: str) -> Record | None:
        if (place := self._places.get(_key(text))) is None:
            return None
        with self._path.open("rb") as lines:
            lines.seek(place)
            return _sound_record(lines.readline())


def _key(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=16).digest()


class Journal:
    """The folder `OUTPUT.partial`. The output itself appears only by a rename, when it is whole.

    settings: all that decides the records, by the name that a refusal should give.
    ids: the ids of the run's postings in order, against which a resumed journal is checked.
    superseded: what an earlier release had in place of some settings, which is no change.
    """

    def __init__(
        self,
        output: Path,
        settings: dict[str, Any],
        *,
        resume: bool,
        ids: Iterable[str] | None = None,
        notify: Notify | None = None,
        superseded: dict[str, Any] | None = None,
    ) -> None:
        self.output, self.settings, self.resume = output, settings, resume
        self.folder = output.with_name(f"{output.name}.partial")
        self.path = self.folder / _RECORDS
        self.done = self.failed = 0
        self.warnings: Counter[str] = Counter()
        self.earlier: EarlierRecords | None = None
        self._ids, self._notify, self._superseded = ids, notify, superseded or {}

    def __enter__(self) -> "Journal":
        self._make_folder()
        self._lock = FileLock(self.folder / _LOCK, timeout=0)
        try:
            self._lock.acquire()
        except Timeout as error:
            raise SkillSpanError(f"Another run is writing {self.output}. Wait for it.") from error
        try:
            self._start()
            self._file = self.path.open("ab")
        except BaseException:
            self._lock.release()
            raise
        return self

    def scratch(self, suffix: str) -> Path:
        """Where to write the output in another format, before `publish`."""
        return self.folder / f"unfinished.{suffix}"

    def _make_folder(self) -> None:
        """The folder is deleted at the end, so it must hold nothing of the user's."""
        if not self.folder.exists():
            self.folder.parent.mkdir(parents=True, exist_ok=True)
            is_private = self.output.exists() and not self.output.stat().st_mode & _OPEN_TO_OTHERS
            self.folder.mkdir(0o700 if is_private else 0o777, exist_ok=True)
        elif not self.folder.is_dir() or not all(map(_is_ours, contents(self.folder))):
            raise SkillSpanError(
                f"{self.folder} is in the way, and is not just an unfinished run. "
                "Move it, or give the output another name."
            )

    def _start(self) -> None:
        earlier = self.folder / _EARLIER
        if not earlier.exists() and (not self.path.exists() or not self.path.stat().st_size):
            self._save_settings()
            return
        remedy = f"delete {self.folder} to start again"
        if not self.resume:
            raise SkillSpanError(f"{self.output} has an unfinished run. Add --resume, or {remedy}.")
        try:
            before = json.loads((self.folder / _SETTINGS).read_bytes())
            found = int(before["format"])
        except (FileNotFoundError, ValueError, KeyError, TypeError) as error:
            raise SkillSpanError(
                f"Cannot resume: {self.folder / _SETTINGS} is damaged or missing, so {remedy}."
            ) from error
        check_format(str(self.folder), found, JOURNAL_FORMAT)
        now = json.loads(json.dumps(self.settings))
        if found < JOURNAL_FORMAT:
            before |= {n: now[n] for n, old in self._superseded.items() if before.get(n) == old}
        if changed := [name for name in now if before.get(name) != now[name]]:
            undo = "Undo that"
            if found < JOURNAL_FORMAT:
                undo = (
                    "An earlier release started this run, and this one may read other files. "
                    f"The records so far are in {self.path}, as JSON lines. Undo the change, "
                    "finish it with that release"
                )
            raise SkillSpanError(
                f"Cannot resume: the {' and the '.join(changed)} changed. {undo}, or {remedy}."
            )
        if found < JOURNAL_FORMAT:
            if not earlier.exists():
                self.path.rename(earlier)
            self._save_settings()
        self.earlier = EarlierRecords(earlier) if earlier.exists() else None
        self.path.touch()
        self._keep_sound_records()

    def _save_settings(self) -> None:
        with replacing_file(self.folder / _SETTINGS) as draft:
            draft.write_text(json.dumps({"format": JOURNAL_FORMAT, **self.settings}))

    def _keep_sound_records(self) -> None:
        """Cut the journal at its first bad line. The postings from there on are tagged again."""
        ids = repeat(None) if self._ids is None else self._ids
        with self.path.open("r+b") as file:
            whole = 0
            for expected, line in zip(ids, file, strict=False):
                record = _sound_record(line)
                if record is None or expected not in (None, record["id"]):
                    break
                whole += len(line)
                self._count(record)
            file.seek(whole)
            # A kill tears only the last line, which is not worth a notice.
            if file.readline().endswith(b"\n") and self._notify:
                self._notify(
                    f"{self.path} is damaged at line {self.done + 1:,}, "
                    "so the postings from there on are tagged again."
                )
            file.truncate(whole)

    def _count(self, record: Record) -> None:
        self.done += 1
        self.failed += record["error"] is not None
        self.warnings.update(record.get("warnings", ()))

    def add(self, record: Record) -> None:
        self._file.write(json_line(record))
        self._file.flush()
        self._count(record)

    def publish(self, finished: Path) -> None:
        self._file.close()
        with uninterrupted():
            put_in_place(finished, self.output)
            self._lock.release()
            shutil.rmtree(self.folder)

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._lock.release()
        self._file.close()
        if not self.done and not self.earlier:
            shutil.rmtree(self.folder, ignore_errors=True)


def _is_ours(path: Path) -> bool:
    # The Excel writer's own temporary files start with "tmp", and a kill leaves them behind.
    is_scratch = path.name.startswith(("unfinished.", "tmp"))
    return is_scratch or path.name in (_RECORDS, _EARLIER, _SETTINGS, _LOCK)


def _sound_record(line: bytes) -> Record | None:
    try:
        record = json.loads(line)
        is_whole = line.endswith(b"\n") and record.keys() >= _RECORD_KEYS
        return record if is_whole and all(s.keys() >= _SPAN_KEYS for s in record["spans"]) else None
    except (ValueError, AttributeError, TypeError):
        return None

"""Where a long run keeps its records until it is done, so that it can go on after a kill."""

import json
import shutil
from pathlib import Path
from types import TracebackType
from typing import Any

from filelock import FileLock, Timeout

from ...errors import SkillSpanError, check_format
from ...records import Record
from .results import json_line

JOURNAL_FORMAT = 1


class Journal:
    """The folder `OUTPUT.partial`. The output itself appears only by a rename, when it is whole.

    settings: all that decides the records, by the name that a refusal should give.
    """

    def __init__(self, output: Path, settings: dict[str, Any], *, resume: bool) -> None:
        self.output, self.settings, self.resume = output, settings, resume
        self.folder = output.with_name(f"{output.name}.partial")
        self.path = self.folder / "records"
        self.done = self.failed = 0

    def __enter__(self) -> "Journal":
        self.folder.mkdir(parents=True, exist_ok=True)
        self._lock = FileLock(self.folder / "lock", timeout=0)
        try:
            self._lock.acquire()
        except Timeout as error:
            raise SkillSpanError(f"Another run is writing {self.output}. Wait for it.") from error
        try:
            self._start()
        except BaseException:
            self._lock.release()
            raise
        self._file = self.path.open("ab")
        return self

    def _start(self) -> None:
        settings_path = self.folder / "settings.json"
        if not self.path.exists() or not self.path.stat().st_size:
            settings_path.write_text(json.dumps({"format": JOURNAL_FORMAT, **self.settings}))
            return
        remedy = f"delete {self.folder} to start again"
        if not self.resume:
            raise SkillSpanError(f"{self.output} has an unfinished run. Add --resume, or {remedy}.")
        before = json.loads(settings_path.read_text())
        check_format(str(self.folder), before["format"], JOURNAL_FORMAT)
        now = json.loads(json.dumps(self.settings))
        if changed := [name for name in now if before.get(name) != now[name]]:
            raise SkillSpanError(
                f"Cannot resume: the {' and the '.join(changed)} changed. Undo that, or {remedy}."
            )
        self._drop_torn_end()

    def _drop_torn_end(self) -> None:
        with self.path.open("r+b") as file:
            whole = 0
            for line in file:
                if not line.endswith(b"}\n") or b"\0" in line:
                    break
                whole += len(line)
                self._count(json.loads(line))
            file.truncate(whole)

    def _count(self, record: Record) -> None:
        self.done += 1
        self.failed += record["error"] is not None

    def add(self, record: Record) -> None:
        self._file.write(json_line(record))
        self._file.flush()
        self._count(record)

    def publish(self, finished: Path) -> None:
        self._file.close()
        finished.replace(self.output)
        self._lock.release()
        shutil.rmtree(self.folder)

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._lock.release()
        self._file.close()
        if not self.done:
            shutil.rmtree(self.folder, ignore_errors=True)

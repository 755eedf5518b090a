"""The one way to write: whole or not at all, never over an input, keeping permissions.

Everything is written as a draft in a hidden folder, and renamed into place once it is whole. A
command also calls `check_file` or `check_folder` first, to refuse a bad name before any long work.
"""

import errno
import os
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from ..errors import SkillSpanError
from .interrupts import uninterrupted, was_interrupted

Inputs = Iterable[str | Path | None]  # files and folders; None is an option that was not given
_DRAFT_PREFIX, _DRAFT_SUFFIX = ".skillspan-", ".partial"
_CLUTTER = (".DS_Store", "Thumbs.db", "desktop.ini", "lost+found")


class WriteError(SkillSpanError, OSError):
    """The system refused a write, as when the disk is full. Nothing was replaced."""

    def __init__(self, path: Path, cause: OSError) -> None:
        super().__init__()
        self.path, self.errno, self.strerror = path, cause.errno, cause.strerror or str(cause)

    def __str__(self) -> str:
        return f"Cannot write {self.path} ({self.strerror}). Put that right, and run again."


class FolderKind(NamedTuple):
    """How a command knows a folder as one of its own."""

    name: str  # for messages, such as "an index"
    markers: Sequence[str]  # the files that every such folder has
    stale: Sequence[str] = ()  # patterns of old entries that go, even if nothing replaces them


A_PIPELINE = FolderKind("a pipeline", ("config.cfg", "meta.json"))


def check_file(path: Path, inputs: Inputs = ()) -> None:
    """Refuse a name that is a folder, an input, or a file that may not be changed."""
    if path.is_dir():
        raise SkillSpanError(f"{path} is a folder. Give a file name.")
    if path.exists() and any(path.samefile(given) for given in _existing(inputs)):
        raise SkillSpanError(
            f"{path} is one of the inputs. Give the output another name or folder."
        )
    _check_writable(path)


def check_folder(folder: Path, kind: FolderKind, inputs: Inputs = ()) -> None:
    """Refuse a folder that is an input or holds something else than the command's own output."""
    if folder.exists():
        is_own = all((folder / marker).exists() for marker in kind.markers)
        if not folder.is_dir() or not is_own and contents(folder):
            raise SkillSpanError(f"{folder} exists and is not {kind.name}. Name a new folder.")
        stale = [path for pattern in kind.stale for path in folder.glob(pattern)]
        _refuse_inputs(folder, stale, inputs)
    _check_writable(folder)


@contextmanager
def replacing_file(
    path: Path, inputs: Inputs = (), *, stale: Iterable[Path] = ()
) -> Iterator[Path]:
    """Yields a draft to write, which has the same name as `path` and then takes its place.

    Any other file written beside the draft goes beside `path`, under the same rules, and only once
    all of them are whole. The `stale` files, left by an earlier run, are then deleted, except for
    those that were written again and those that are inputs.
    """
    given = _existing(inputs)
    check_file(path, given)
    with _scratch(path.parent, path) as scratch:
        yield scratch / path.name
        drafts = sorted(scratch.iterdir(), key=lambda draft: draft.name == path.name)
        moves = {path.with_name(draft.name): draft for draft in drafts}
        for target, draft in moves.items():
            check_file(target, given)
            _prepare(draft, target)
        with _committing():
            for target, draft in moves.items():
                _move(draft, target)
            for old in _existing(stale):
                if old not in moves and not any(map(old.samefile, given)):
                    old.unlink()


@contextmanager
def replacing_folder(folder: Path, kind: FolderKind, inputs: Inputs = ()) -> Iterator[Path]:
    """Yields an empty folder to fill, whose entries then replace those of `folder`.

    Other files that the user keeps in the folder stay, unless they match `kind.stale`.
    """
    given = _existing(inputs)
    check_folder(folder, kind, given)
    target = folder.resolve()
    # A rename cannot cross into a mounted volume.
    stays_inside = os.path.ismount(target) or target.exists() and not _may_write(target.parent)
    with _scratch(target if stays_inside else target.parent, folder) as scratch:
        draft, old = scratch / "new", scratch / "old"
        draft.mkdir()
        yield draft
        check_folder(folder, kind, given)
        for path in filter(Path.is_file, draft.rglob("*")):
            _prepare(path, target / path.relative_to(draft))
        if not target.exists():
            with _committing():
                draft.rename(target)
            return
        # The markers leave first and arrive last, so that a mixed folder never passes for whole.
        coming = sorted(draft.iterdir(), key=lambda path: path.name in kind.markers)
        going = {target / path.name for path in coming} & set(target.iterdir())
        going |= {path for pattern in kind.stale for path in target.glob(pattern)} - {scratch}
        _refuse_inputs(folder, going, given)
        old.mkdir()
        leaving = sorted(going, key=lambda path: path.name not in kind.markers)
        with _committing():
            _rename_all(
                [(path, old / path.name) for path in leaving]
                + [(path, target / path.name) for path in coming]
            )


def replace_text(path: Path, text: str, inputs: Inputs = ()) -> None:
    with replacing_file(path, inputs) as draft:
        draft.write_text(text, encoding="utf-8")


def put_in_place(finished: Path, path: Path) -> None:
    """For a file that was drafted elsewhere, as in the journal of a run that can be resumed."""
    check_file(path)
    _prepare(finished, path)
    with _committing():
        _move(finished, path)


def _existing(paths: Inputs) -> list[Path]:
    return [Path(path) for path in paths if path and os.path.exists(path)]  # noqa: PTH110


def contents(folder: Path) -> list[Path]:
    """A folder's entries, without what file managers and killed runs leave behind."""
    return [
        path
        for path in folder.iterdir()
        if path.name not in _CLUTTER and not path.name.startswith(_DRAFT_PREFIX)
    ]


def _refuse_inputs(folder: Path, going: Iterable[Path], inputs: Inputs) -> None:
    going = [path.resolve() for path in going]
    for given in _existing(inputs):
        if folder.samefile(given) or any(map(given.resolve().is_relative_to, going)):
            raise SkillSpanError(
                f"Writing {folder} would replace {given}, one of the inputs. Name another folder."
            )


def _may_write(path: Path) -> bool:
    return os.access(path, os.W_OK)


def _check_writable(path: Path) -> None:
    nearest = next(place for place in (path, *path.absolute().parents) if place.exists())
    if nearest != path and not nearest.is_dir():
        raise SkillSpanError(f"Cannot write {path}: {nearest} is a file. Name another place.")
    if not _may_write(nearest):
        raise SkillSpanError(
            f"Cannot write {path}: {nearest} is read-only. Allow writing, or name another place."
        )


@contextmanager
def _scratch(parent: Path, output: Path) -> Iterator[Path]:
    try:
        parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(
            _DRAFT_SUFFIX, _DRAFT_PREFIX, parent, ignore_cleanup_errors=True
        ) as scratch:
            yield Path(scratch).absolute()
    except OSError as error:
        if error.filename and _DRAFT_PREFIX not in str(error.filename):
            raise  # it is about another file, and names it
        raise WriteError(output, error) from error


@contextmanager
def _committing() -> Iterator[None]:
    if was_interrupted():
        raise KeyboardInterrupt  # whatever swallowed it may have left the draft incomplete
    with uninterrupted():
        yield


def _prepare(draft: Path, target: Path) -> None:
    """Flush the draft, which shows a full disk, and give it the old file's owner and mode."""
    if _may_write(draft):
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
    if target.is_file():
        old = target.stat()
        if hasattr(os, "chown"):
            for owner in (-1, old.st_uid):  # anyone may keep the group, but only root the owner
                with suppress(OSError):
                    os.chown(draft, owner, old.st_gid)
        with suppress(PermissionError):  # some shared and removable drives have no modes
            draft.chmod(stat.S_IMODE(old.st_mode))


def _move(draft: Path, target: Path) -> None:
    """A link stays a link, and a pipe or a device is written into, as by any other program."""
    if target.exists() and not target.is_file():
        with draft.open("rb") as source, target.open("wb") as sink:
            shutil.copyfileobj(source, sink)
        return
    real = target.resolve()
    try:
        draft.replace(real)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        with _scratch(real.parent, target) as scratch:
            copy = Path(shutil.copyfile(draft, scratch / real.name))
            _prepare(copy, real)
            copy.replace(real)


def _rename_all(moves: Sequence[tuple[Path, Path]]) -> None:
    """All of them, or none."""
    done = 0
    try:
        for source, target in moves:
            source.rename(target)
            done += 1
    except OSError:
        for source, target in reversed(moves[:done]):
            target.rename(source)
        raise

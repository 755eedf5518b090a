import errno
import os
import signal
import sys
import time
from pathlib import Path

import pytest
import typer

from spacy_skillspan import SkillSpanError
from spacy_skillspan.cli.running import run_app
from spacy_skillspan.io.replacing import FolderKind, replacing_file, replacing_folder

INDEX = FolderKind("an index", markers=["index.json"], stale=["*.npy"])


def tree(folder):
    files = filter(Path.is_file, folder.rglob("*"))
    assert not list(folder.rglob("*.partial"))
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def fill(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return files


def test_files_arrive_together_with_the_old_permissions(tmp_path):
    fill(tmp_path, {"r.html": "old", "r-a.csv": "old", "r-b.csv": "old", "r-c.csv": "input"})
    (tmp_path / "r.html").chmod(0o640)
    stale = list(tmp_path.glob("*.csv"))
    with replacing_file(tmp_path / "r.html", [tmp_path / "r-c.csv", None], stale=stale) as draft:
        fill(draft.parent, {"r.html": "new", "r-a.csv": "new"})
        assert (tmp_path / "r-a.csv").read_text() == "old"
    assert tree(tmp_path) == {"r.html": "new", "r-a.csv": "new", "r-c.csv": "input"}
    assert (tmp_path / "r.html").stat().st_mode & 0o777 == 0o640


def test_a_new_file_gets_the_usual_permissions(tmp_path):
    with replacing_file(tmp_path / "new" / "out") as draft:
        draft.write_text("new")
    (tmp_path / "usual").touch()
    assert (tmp_path / "new" / "out").stat().st_mode == (tmp_path / "usual").stat().st_mode


@pytest.mark.parametrize(
    ("fault", "raised"),
    [(OSError(errno.ENOSPC, "No space"), SkillSpanError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_failed_write_changes_nothing(tmp_path, fault, raised):
    before = fill(tmp_path, {"out": "old", "index/index.json": "old"})
    with pytest.raises(raised), replacing_file(tmp_path / "out") as draft:
        draft.write_text("half")
        raise fault
    with pytest.raises(raised), replacing_folder(tmp_path / "index", INDEX) as draft:
        fill(draft, {"index.json": "half"})
        raise fault
    assert tree(tmp_path) == before


@pytest.mark.parametrize("alias", [Path.symlink_to, Path.hardlink_to])
@pytest.mark.parametrize("name", ["out", "beside"])
def test_an_input_is_known_under_any_name(tmp_path, alias, name):
    fill(tmp_path, {"input": "labels"})
    alias(tmp_path / name, tmp_path / "input")
    with (
        pytest.raises(SkillSpanError, match="one of the inputs"),
        replacing_file(tmp_path / "out", [tmp_path / "input"]) as draft,
    ):
        fill(draft.parent, {"out": "new", "beside": "new"})
    assert tree(tmp_path) == {"input": "labels", name: "labels"}


def test_a_link_stays_a_link(tmp_path):
    fill(tmp_path, {"data/real": "old"})
    (tmp_path / "out").symlink_to(tmp_path / "data" / "real")
    with replacing_file(tmp_path / "out") as draft:
        draft.write_text("new")
    assert (tmp_path / "out").is_symlink()
    assert tree(tmp_path) == {"out": "new", "data/real": "new"}


def test_a_read_only_file_is_refused(tmp_path, monkeypatch):
    fill(tmp_path, {"out": "old"})
    monkeypatch.setattr(os, "access", lambda path, mode: path.name != "out")  # root may write all
    with pytest.raises(SkillSpanError, match="read-only"), replacing_file(tmp_path / "out"):
        pass


def test_our_own_folder_is_replaced_and_the_users_files_stay(tmp_path):
    fill(tmp_path, {"index.json": "old", "old.npy": "old", "part/a": "old", "notes.txt": "mine"})
    (tmp_path / "index.json").chmod(0o600)
    with replacing_folder(tmp_path, INDEX, [tmp_path / "notes.txt"]) as draft:
        fill(draft, {"index.json": "new", "part/b": "new"})
    assert tree(tmp_path) == {"index.json": "new", "part/b": "new", "notes.txt": "mine"}
    assert (tmp_path / "index.json").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("name", ["empty", "new/deeper"])
def test_a_new_or_empty_folder_is_filled(tmp_path, name):
    (tmp_path / "empty").mkdir()
    with replacing_folder(tmp_path / name, INDEX) as draft:
        fill(draft, {"index.json": "new"})
    assert tree(tmp_path) == {f"{name}/index.json": "new"}


@pytest.mark.parametrize(
    ("name", "given", "cause"),
    [
        ("model", None, "is not an index"),
        ("model/encoder.onnx", None, "is not an index"),
        ("model/encoder.onnx/index", None, "is a file"),
        ("index", "index", "one of the inputs"),
        ("index", "index/part/source.csv", "one of the inputs"),
    ],
)
def test_other_folders_and_inputs_are_refused(tmp_path, name, given, cause):
    before = fill(
        tmp_path,
        dict.fromkeys(["model/encoder.onnx", "index/index.json", "index/part/source.csv"], ""),
    )
    with (
        pytest.raises(SkillSpanError, match=cause),
        replacing_folder(tmp_path / name, INDEX, [given and tmp_path / given]) as draft,
    ):
        fill(draft, {"index.json": "new", "part/b": "new"})
    assert tree(tmp_path) == before


def test_a_failed_rename_puts_the_old_folder_back(tmp_path, monkeypatch):
    before = fill(tmp_path, {"index.json": "old", "a": "old"})
    rename = Path.rename

    def locked(source, target):
        if source.match("new/index.json"):
            raise PermissionError(errno.EACCES, "In use")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", locked)
    with pytest.raises(SkillSpanError, match="In use"), replacing_folder(tmp_path, INDEX) as draft:
        fill(draft, {"index.json": "new", "a": "new"})
    assert tree(tmp_path) == before


class Swallower:
    """Python ignores an exception in a finalizer, as it does in compiled code that cannot raise."""

    def __del__(self):
        signal.raise_signal(signal.SIGINT)


def converted():
    try:
        signal.raise_signal(signal.SIGINT)
    except KeyboardInterrupt:
        raise RuntimeError("Query interrupted") from None


def swallowed_in_long_work():
    Swallower()
    for _ in range(1000):
        time.sleep(0.01)
    print("went on", file=sys.stderr)


@pytest.mark.parametrize(
    "press",
    [lambda: signal.raise_signal(signal.SIGINT), Swallower, converted, swallowed_in_long_work],
)
def test_ctrl_c_fails_quietly_and_keeps_the_old_file(tmp_path, monkeypatch, capfd, press):
    before = fill(tmp_path, {"out": "old"})
    app = typer.Typer(pretty_exceptions_enable=False)

    @app.command()
    def write():
        with replacing_file(tmp_path / "out") as draft:
            draft.write_text("half")
            press()

    monkeypatch.setattr(sys, "argv", ["write"])
    outer = signal.signal(signal.SIGINT, signal.default_int_handler)  # ignored in the background
    with pytest.raises(SystemExit) as stop:
        run_app(app)
    signal.signal(signal.SIGINT, outer)
    assert stop.value.code == 130
    assert tree(tmp_path) == before
    assert not capfd.readouterr().err.strip()

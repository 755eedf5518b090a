import errno

import pytest

from spacy_skillspan import SkillSpanError
from spacy_skillspan.io.writers import span_table

CLEAN = [{"text": f"Git {number}", "label": [[0, 3, "knowledge"]]} for number in range(5)]
MOVED = [{"text": f"Git {number}", "label": [[0, 2, "knowledge"]]} for number in range(5)]


def snapshot(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_held_out_part_never_overwrites_the_input(cli, save, tmp_path):
    labels, before = save("c-held-out.jsonl", CLEAN), snapshot(tmp_path)
    with pytest.raises(SkillSpanError, match="among the inputs"):
        cli("convert", labels, "-o", tmp_path / "c.jsonl", "--hold-out", 0.2)
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize("name", ["c.jsonl", "c.spacy"])
def test_a_full_disk_leaves_all_three_old_files(cli, save, tmp_path, monkeypatch, name):
    command = ["convert", save("a.jsonl", MOVED), "-o", tmp_path / name, "--hold-out"]
    cli(*command, 0.2)
    before = snapshot(tmp_path)

    def fill_the_disk(rows, path):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(span_table, "write_csv", fill_the_disk)
    with pytest.raises(SkillSpanError, match=f"Cannot write .*{name} .No space"):
        cli(*command, 0.4)
    assert snapshot(tmp_path) == before and len(before) == 4


def test_only_our_own_list_of_changes_is_replaced_or_deleted(cli, save, tmp_path):
    clean, moved, table = save("a.jsonl", CLEAN), save("b.jsonl", MOVED), tmp_path / "c-changes.csv"
    cli("convert", moved, "-o", tmp_path / "c.jsonl")
    cli("convert", tmp_path / "c.jsonl", "-o", tmp_path / "c.spacy")
    assert table.exists()
    cli("convert", clean, "-o", tmp_path / "c.jsonl")
    assert not table.exists()
    table.write_text("my notes")
    cli("convert", clean, "-o", tmp_path / "c.jsonl")
    with pytest.raises(SkillSpanError, match="c-changes.csv would be overwritten"):
        cli("convert", moved, "-o", tmp_path / "c.jsonl")
    assert table.read_text() == "my notes"


def test_evaluate_replaces_its_own_files_with_their_permissions_and_no_others(cli, save, tmp_path):
    command = ["evaluate", save("a.jsonl", CLEAN), "-o", tmp_path / "m.html"]
    cli(*command)
    written = [tmp_path / "m.html", tmp_path / "m-mistakes.csv"]
    for path in written:
        path.chmod(0o600)
    cli(*command)
    assert [path.stat().st_mode & 0o777 for path in written] == [0o600] * 2
    written[1].write_text("my notes")
    with pytest.raises(SkillSpanError, match="m-mistakes.csv would be overwritten"):
        cli(*command)

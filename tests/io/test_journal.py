import json

import pytest

from spacy_skillspan import SkillSpanError
from spacy_skillspan.io.writers.journal import Journal
from spacy_skillspan.io.writers.results import json_line
from spacy_skillspan.records import Posting, make_record

IDS = list("abcd")


def record(name):
    return make_record(Posting(name, "Text."), [], "model")


@pytest.fixture
def stopped(tmp_path):
    with Journal(tmp_path / "out.jsonl", {"input": 1}, resume=False) as journal:
        for name in IDS[:3]:
            journal.add(record(name))
    return journal


def finish(output, said):
    with Journal(output, {"input": 1}, resume=True, ids=IDS, notify=said.append) as journal:
        for name in IDS[journal.done :]:
            journal.add(record(name))
        journal.publish(journal.path)
    return [json.loads(line) for line in output.read_text().splitlines()]


@pytest.mark.parametrize(
    "line",
    [
        b'{"id": "b", "te}\n',
        b"{}\n",
        b"[1]\n",
        b"\xff\xfe}\n",
        b"\0\0\0\n",
        b"",
        json_line(record("a")),
        json_line(record("b") | {"spans": [{"label": "SKILL"}]}),
    ],
)
def test_a_damaged_lost_or_doubled_record_is_tagged_again(stopped, line):
    first, _, last = stopped.path.read_bytes().splitlines(keepends=True)
    stopped.path.write_bytes(first + line + last)
    assert finish(stopped.output, said := []) == list(map(record, IDS))
    assert "damaged at line 2" in said[0] and not stopped.folder.exists()


@pytest.mark.parametrize("content", [None, b"", b'{"form', b"[]", b"{}", b"\xff"])
def test_damaged_settings_are_named_and_the_records_stay(stopped, content):
    settings = stopped.folder / "settings.json"
    settings.unlink() if content is None else settings.write_bytes(content)
    with pytest.raises(SkillSpanError, match="settings.json is damaged or missing.*start again"):
        finish(stopped.output, [])
    assert len(stopped.path.read_bytes().splitlines()) == 3


def test_the_old_output_keeps_its_permissions(stopped):
    stopped.output.write_text("old")
    stopped.output.chmod(0o600)
    assert len(finish(stopped.output, said := [])) == 4 and not said
    assert stopped.output.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("name", ["out.jsonl.partial", "out.jsonl.partial/notes.txt"])
def test_the_users_own_files_are_not_taken_for_a_journal(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    with pytest.raises(SkillSpanError, match="in the way"):
        finish(tmp_path / "out.jsonl", [])
    assert (tmp_path / name).read_text() == "mine"

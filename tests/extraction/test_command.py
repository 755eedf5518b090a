import errno
import json
import os
import pty
import shutil
import signal
import subprocess
import sys
import time

import pytest

from spacy_skillspan import SkillSpanError
from spacy_skillspan.io.writers.journal import Journal

COMMAND = [sys.executable, "-m", "spacy_skillspan"]


@pytest.fixture
def postings(tmp_path):
    path = tmp_path / "in.csv"
    path.write_text("id,text\n" + "".join(f"{n},You know SQL and tool {n}.\n" for n in range(300)))
    return path


def ids(path):
    return [int(json.loads(line)["id"]) for line in path.read_text().splitlines()]


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_run_resumes_with_no_row_lost_or_doubled(cli, postings, tmp_path, stop):
    output, journal = tmp_path / "out.jsonl", tmp_path / "out.jsonl.partial" / "records"
    process = subprocess.Popen(
        [*COMMAND, "extract", postings, "-o", output, "--workers", "1"],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while process.poll() is None and not (journal.exists() and journal.stat().st_size):
        time.sleep(0.005)
    process.send_signal(stop)
    assert process.wait() in (-signal.SIGKILL, 130) and not output.exists()
    with journal.open("ab") as file:
        file.write(b'{"id": "torn')
    assert "Resuming after" in cli("extract", postings, "-o", output, "--resume").stderr
    assert ids(output) == list(range(300)) and not journal.parent.exists()


def test_a_full_disk_can_be_resumed_but_not_after_a_change(cli, postings, tmp_path, monkeypatch):
    command, add = ["extract", postings, "-o", tmp_path / "out.jsonl"], Journal.add

    def add_until_full(journal, record):
        if journal.done == 290:
            raise OSError(errno.ENOSPC, "No space left on device")
        add(journal, record)

    with monkeypatch.context() as patch, pytest.raises(SkillSpanError, match="No space.*--resume"):
        patch.setattr(Journal, "add", add_until_full)
        cli(*command)
    with pytest.raises(SkillSpanError, match="unfinished run"):
        cli(*command)
    with pytest.raises(SkillSpanError, match="the options changed"):
        cli(*command, "--resume", "--keep", "id")
    original = postings.read_text()
    postings.write_text(original.replace("SQL", "SAP"))
    with pytest.raises(SkillSpanError, match="the input changed"):
        cli(*command, "--resume")
    postings.write_text(original)
    assert "in the last 10" in cli(*command, "--resume").stderr
    assert ids(tmp_path / "out.jsonl") == list(range(300))


def test_an_output_never_overwrites_an_input(cli, postings, tmp_path):
    (tmp_path / "link.csv").symlink_to(postings)
    for inputs, output in [
        (postings, postings),
        (tmp_path, postings),
        (postings, tmp_path / "link.csv"),
    ]:
        with pytest.raises(SkillSpanError, match="one of the inputs"):
            cli("extract", inputs, "-o", output)


@pytest.mark.parametrize(
    "piped", ["You know SQL.", '{"text": "You know SQL."}\n', 'id;Text\n1;"You know SQL."\n']
)
def test_a_pipe_gives_json_lines(cli, piped):
    assert json.loads(cli("extract", input=piped).stdout)["text"] == "You know SQL."


def test_an_error_is_one_line_and_help_does_not_import_spacy():
    result = subprocess.run([*COMMAND, "extract", "nothing.csv"], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (
        1,
        "Error: nothing.csv does not exist. Check the path.\n",
    )
    result = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"], capture_output=True, text=True
    )
    assert "extract" in result.stdout and "numpy" not in result.stderr


def test_a_terminal_gets_highlights_and_no_control_codes_from_the_text(tmp_path):
    (tmp_path / "a.txt").write_text("\x1b]0;title\x07 You know Python.")
    ours, theirs = pty.openpty()
    environment = {"PATH": os.environ["PATH"], "TERM": "xterm-256color"}
    subprocess.run(
        [*COMMAND, "extract", tmp_path / "a.txt"], stdout=theirs, env=environment, check=True
    )
    shown = os.read(ours, 10_000).decode()
    assert "mPython\x1b[0m" in shown and "\x1b]" not in shown


def test_an_output_never_overwrites_a_file_of_the_taxonomy(cli, root, postings, tmp_path):
    index = shutil.copytree(root / "tests" / "releases" / "0.1.0" / "index", tmp_path / "index")
    with pytest.raises(SkillSpanError, match="one of the inputs"):
        cli("extract", postings, "--taxonomy", index, "-o", index / "concepts.jsonl")


def test_ctrl_c_while_converting_keeps_the_old_output_and_the_warnings(cli, tmp_path, monkeypatch):
    jobs = [{"@type": "JobPosting", "description": name} for name in ("Go", "SQL")]
    page = f'<html><script type="application/ld+json">{json.dumps(jobs)}</script></html>'
    (tmp_path / "in.txt").write_text(page)
    (output := tmp_path / "out.spacy").write_text("old")

    def interrupt(record, fields):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("spacy_skillspan.extraction.job.record_to_doc", interrupt)
        assert cli("extract", tmp_path / "in.txt", "-o", output).exit_code == 130
    assert output.read_text() == "old"
    said = cli("extract", tmp_path / "in.txt", "-o", output, "--resume").stderr
    assert "1 held a page of several postings" in said

import gzip
import json
import zipfile
import zlib

import pytest

from spacy_skillspan import SkillSpanError
from spacy_skillspan.labels import limits

ROW = {"text": "Git", "label": [[0, 3, "knowledge"]]}


@pytest.mark.parametrize("name", ["a.zip", "a.jsonl.gz", "a.conll.gz", "a.spacy"])
def test_a_small_file_that_unpacks_to_a_huge_one_is_refused(read, tmp_path, name):
    content = b" " * (limits.RATIO_APPLIES_FROM + 1)
    if name == "a.zip":
        with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("a.jsonl", content)
    else:
        (tmp_path / name).write_bytes((zlib if name == "a.spacy" else gzip).compress(content, 1))
    with pytest.raises(SkillSpanError, match="100 times"):
        read(tmp_path / name)


@pytest.mark.parametrize(
    ("limit", "enough"),
    [
        ("LARGEST_FILE", 3 * len(json.dumps(ROW) + "\n")),
        ("MOST_LINES", 3),
        ("MOST_POSTINGS", 3),
        ("MOST_CHARACTERS", 9),
        ("MOST_SPANS", 3),
        ("MAX_CHARACTERS", 3),
    ],
)
def test_each_limit_lets_through_just_what_it_says(read, save, monkeypatch, limit, enough):
    path = save("a.jsonl", [ROW] * 3)
    monkeypatch.setattr(limits, limit, enough)
    assert len(read(path)) == 3
    monkeypatch.setattr(limits, limit, enough - 1)
    with pytest.raises(SkillSpanError, match="over"):
        read(path)


@pytest.mark.parametrize("name", ["a.jsonl.gz", "a.spacy", "a.zip"])
def test_a_file_that_was_cut_short_is_named(read, odd, root, tmp_path, name):
    whole = {
        "a.jsonl.gz": gzip.compress((odd / "doccano-utf16-offsets.jsonl").read_bytes()),
        "a.spacy": (root / "tests" / "releases" / "0.1.0" / "corpus.spacy").read_bytes(),
        "a.zip": (odd / "doccano-approved-only.zip").read_bytes(),
    }[name]
    (tmp_path / name).write_bytes(whole[: len(whole) // 2])
    with pytest.raises(SkillSpanError, match=f"{name}.*damaged"):
        read(tmp_path / name)

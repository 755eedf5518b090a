import zipfile

import pytest

from spacy_skillspan import SkillSpanError
from spacy_skillspan.io import archives


def zipped(path, **members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def test_members_stay_inside_the_folder(tmp_path):
    path = zipped(tmp_path / "a.zip", **{"../a.txt": "A"})
    assert (archives.unpack(path, tmp_path / "out") / "a.txt").read_text() == "A"


@pytest.mark.parametrize(
    ("limits", "largest", "message"),
    [
        ({"MOST_MEMBERS": 1}, 10**9, "limit of 1 files"),
        ({"RATIO_APPLIES_FROM": 10}, 10**9, "times its size"),
        ({}, 10**6, "limit of 1 MB"),
    ],
)
def test_nothing_is_unpacked_past_a_limit(tmp_path, monkeypatch, limits, largest, message):
    path = zipped(tmp_path / "a.zip", a="a" * 2 * 10**6, b="b")
    for name, value in limits.items():
        monkeypatch.setattr(archives, name, value)
    with pytest.raises(SkillSpanError, match=message):
        archives.unpack(path, tmp_path / "out", largest)
    assert not (tmp_path / "out").exists()


def test_damage_is_named(tmp_path):
    content = zipped(tmp_path / "a.zip", a="some words " * 100).read_bytes()
    (tmp_path / "a.zip").write_bytes(content[:33] + b"\xff" * 9 + content[42:])
    with pytest.raises(SkillSpanError, match="damaged"):
        archives.unpack(tmp_path / "a.zip", tmp_path / "out")

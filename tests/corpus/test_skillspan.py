import hashlib
import os
from pathlib import Path

import pytest
import spacy
import srsly
from spacy.training import Corpus

from spacy_skillspan import SkillSpanError
from spacy_skillspan.corpus.assets import Asset, locate
from spacy_skillspan.corpus.conll import read_conll
from spacy_skillspan.corpus.postings import as_raw_text, read_corpus
from spacy_skillspan.corpus.skillspan import read_split

COUNTS = {
    "train": {"HOUSE": (60, 36986, 984, 781), "TECH": (80, 56485, 1237, 2188)},
    "dev": {"HOUSE": (29, 19172, 525, 287), "TECH": (29, 20901, 545, 806)},
    "test": {"HOUSE": (33, 21923, 634, 345), "TECH": (32, 20885, 457, 829)},
}


@pytest.mark.skipif("SKILLSPAN_DATA" not in os.environ, reason="SKILLSPAN_DATA is not set")
@pytest.mark.parametrize("split", COUNTS)
def test_the_real_corpus_has_the_published_counts(split, root, tmp_path):
    folder = Path(os.environ["SKILLSPAN_DATA"])
    files = {}
    for entry in srsly.read_yaml(root / "project.yml")["assets"]:
        path = locate(Asset(tmp_path / entry["dest"], entry["url"], entry["checksum"]), folder)
        files[path.name] = path
    docs = list(read_split(spacy.blank("en").vocab, files, split))
    for source, expected in COUNTS[split].items():
        rows = [
            (1, len(doc), len(doc.spans["skill"]), len(doc.spans["knowledge"]))
            for doc in docs
            if doc.user_data["source"] == source
        ]
        assert tuple(map(sum, zip(*rows, strict=True))) == expected


def test_docs_keep_gold_tokens_sentences_source_and_overlaps(sample):
    nlp = spacy.blank("en")
    examples = list(Corpus(sample / "train.spacy")(nlp))
    assert all(len(example.predicted) == len(example.reference) for example in examples)
    docs = list(read_corpus(nlp.vocab, sample / "train.spacy"))
    assert [doc.user_data["source"] for doc in docs] == ["TECH"] * 8 + ["HOUSE"] * 8
    assert {len(list(doc.sents)) for doc in docs} == {9}
    assert any(
        skill.start < known.start < skill.end
        for doc in docs
        for skill in doc.spans["skill"]
        for known in doc.spans["knowledge"]
    )


def test_raw_text_keeps_the_spans(sample):
    for doc in read_corpus(spacy.blank("en").vocab, sample / "dev.spacy"):
        raw = as_raw_text(doc)
        assert "Requirements:\n" in raw.text and " ." not in raw.text
        assert [s.text for s in raw.spans["skill"]] == [s.text for s in doc.spans["skill"]]


@pytest.mark.parametrize("line", ["SQL\tO", "SQL O O", "SQL\tB-Knowledge\tO", "\tO\tO"])
def test_a_malformed_line_is_named(tmp_path, line):
    (tmp_path / "bad.conll").write_text(f"#Do\tO\tO\n\n{line}\n")
    with pytest.raises(SkillSpanError, match=r"bad\.conll, line 3"):
        read_conll(tmp_path / "bad.conll")


def test_assets_come_from_dest_then_the_folder_then_the_url_and_are_checked(tmp_path):
    remote, folder, dest = tmp_path / "remote", tmp_path / "data", tmp_path / "assets" / "a.json"
    folder.mkdir()
    (folder / "a.json").write_bytes(b"good\r\n")
    asset = Asset(dest, remote.as_uri(), hashlib.md5(b"good\n").hexdigest())
    assert locate(asset, folder) == folder / "a.json"
    with pytest.raises(SkillSpanError, match="set SKILLSPAN_DATA"):
        locate(asset, None)
    remote.write_bytes(b"bad")
    with pytest.raises(SkillSpanError, match="checksum"):
        locate(asset, None)
    assert not dest.exists()
    remote.write_bytes(b"good\n")
    assert locate(asset, None) == locate(asset, folder) == dest
    dest.write_bytes(b"damaged")
    with pytest.raises(SkillSpanError, match="checksum"):
        locate(asset, folder)

import pytest
import srsly

from spacy_skillspan import SkillSpanError
from spacy_skillspan.corpus.trades import (
    labelled_postings,
    real_lines,
    text_digest,
    written_adverts,
)
from spacy_skillspan.tagging.bio import tags_to_spans


def marked(sentence, group):
    return [" ".join(sentence.words[a:b]) for a, b in tags_to_spans(sentence.tags[group])]


def test_written_lines_give_nested_spans(tmp_path):
    (tmp_path / "w.txt").write_text("You {{write [[SQL]] reports}}.\nFree lunch\n\n[[Welsh]]\n")
    (first, perk), (last,) = written_adverts([tmp_path / "w.txt"])
    assert (marked(first, "skill"), marked(first, "knowledge")) == (["write SQL reports"], ["SQL"])
    assert not perk.has_spans and marked(last, "knowledge") == ["Welsh"]


def test_offsets_apply_only_to_the_text_that_they_were_made_on(tmp_path):
    text = "About us\nYou  lift boxes."
    row = {"source": "s", "id": "1", "sha256": text_digest(text), "lines": [[9, 25]]}
    srsly.write_jsonl(tmp_path / "labels", [row | {"skill": [[14, 24]], "knowledge": []}])
    srsly.write_gzip_jsonl(tmp_path / "s.jsonl.gz", [{"text": text}])
    (posting,) = labelled_postings(tmp_path / "labels", tmp_path)
    assert [marked(line, "skill") for line in real_lines(*posting)] == [["lift boxes"]]
    srsly.write_gzip_jsonl(tmp_path / "s.jsonl.gz", [{"text": " " + text}])
    with pytest.raises(SkillSpanError, match="another text"):
        list(labelled_postings(tmp_path / "labels", tmp_path))


def test_every_mark_in_the_written_adverts_is_closed(root):
    adverts = list(written_adverts((root / "corpus/labels").glob("written-*.txt")))
    words = {word for advert in adverts for line in advert for word in line.words}
    assert len(adverts) > 50 and not {word for word in words if set(word) & set("{}[]")}

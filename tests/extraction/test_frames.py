import pandas
import pyarrow
import pytest

from spacy_skillspan import Extractor, SkillSpanError, extract


@pytest.fixture(scope="module")
def extractor():
    with Extractor(workers=1) as extractor:
        yield extractor


def test_a_frame_gives_a_frame_under_its_own_index():
    frame = pandas.DataFrame(
        {
            "description": ["You know Python.", None, "Hello."],
            "requirements": [["Docker"], pandas.NA, None],
            "date": pandas.to_datetime(["2026-01-02"] * 3),
        },
        index=pandas.Index(["b", "a", "b"], name="job"),
    )
    spans = extract(frame, keep=["date"], workers=1)
    assert spans.index.name == "job" and list(spans.index) == ["b", "b", "a", "b"]
    assert list(spans["text"].fillna("")) == ["Python", "Docker", "", ""]
    assert list(spans["error"].notna()) == [False, False, True, False]
    assert list(spans["posting"]) == [1, 1, 2, 3] and spans["date"].dtype == frame["date"].dtype
    docker = spans.iloc[1]
    assert docker["posting_text"] == "You know Python.\n\nRequirements:\nDocker"
    assert docker["posting_text"][docker["start"] : docker["end"]] == "Docker"


def test_columns_can_be_named_and_an_empty_frame_keeps_the_columns(extractor):
    frame = pandas.DataFrame([[7, "You know Python.", "You know Docker."]])
    spans = extractor.extract(frame, text_columns=[2], id_column="0")
    assert spans[["id", "text"]].values.tolist() == [["7", "Docker"]]
    assert list(extractor.extract(frame[:0]).columns) == list(spans.columns)
    with pytest.raises(SkillSpanError, match="no column 'body'"):
        extractor.extract(frame, text_columns="body")


def test_a_series_still_gives_records_and_another_kind_of_table_is_refused(extractor):
    (record,) = extractor.extract(pandas.Series(["You know Python."]))
    assert record["spans"][0]["text"] == "Python"
    with pytest.raises(SkillSpanError, match="to_pandas"):
        extractor.extract(pyarrow.table({"text": ["You know Python."]}))

import json
import os
import shutil
import sys

import httpx
import pytest

from spacy_skillspan import SkillSpanError, extract
from spacy_skillspan.spark import extract_skills
from spacy_skillspan.tagging.onnx_model import BUNDLED_PIPELINE

pytestmark = pytest.mark.skipif(not shutil.which("java"), reason="Spark needs Java")

TEXTS = [
    "🚀 You know Python, SQL and MS Excel.\r\nYou will prepare budgets.",
    "<ul><li>Experience with Docker</li><li>Fluent in German</li></ul>",
    "",
    None,
]


@pytest.fixture(scope="module")
def spark():
    from pyspark.sql import SparkSession

    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    session = (
        SparkSession.builder.master("local[2]").config("spark.ui.enabled", False).getOrCreate()
    )
    yield session
    session.stop()


@pytest.fixture
def postings(spark):
    return spark.createDataFrame(
        [(n, t, [n]) for n, t in enumerate(TEXTS)], "n int, `a.b` string, tags array<int>"
    )


def test_python_the_command_http_and_spark_find_the_same_spans(postings, cli, server, taxonomy):
    given = [{"id": str(n), "text": text} for n, text in enumerate(TEXTS)]
    records = list(extract(given, taxonomy=taxonomy))
    assert any(span["concept"] for span in records[0]["spans"]) and records[3]["error"]
    printed = cli("extract", "--taxonomy", taxonomy, input="\n".join(map(json.dumps, given))).stdout
    assert list(map(json.loads, printed.splitlines())) == records
    assert httpx.post(f"{server}/v1/extract", json={"postings": given}).json()["results"] == records
    # The model is named so that it, too, is sent to the executors.
    tagged = extract_skills(
        postings, "a.b", model=BUNDLED_PIPELINE, taxonomy=taxonomy, clean_text_column="text"
    )
    rows = [row.asDict(recursive=True) for row in tagged.collect()]
    for key in ("spans", "error", "text"):
        assert [row[key] for row in rows] == [record[key] for record in records]


def test_columns_are_kept_and_invalid_utf8_does_not_fail_the_job(postings):
    broken = postings.selectExpr("n", "tags", "concat(cast(unhex('FF') as string), `a.b`) as text")
    rows = extract_skills(broken, text_column="text").drop("text").collect()
    assert list(rows[0].asDict()) == ["n", "tags", "spans", "error", "posting_warnings"]
    assert [(row.tags, bool(row.spans), bool(row.error)) for row in rows[::3]] == [
        ([0], True, False),
        ([3], False, True),
    ]


def test_wrong_columns_fail_on_the_driver(postings):
    with pytest.raises(SkillSpanError, match=r"\['a.b'\]"):
        extract_skills(postings, text_column="n")
    with pytest.raises(SkillSpanError, match="already has"):
        extract_skills(postings.withColumnRenamed("n", "Error"), text_column="a.b")

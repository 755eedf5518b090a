import json
import os
import runpy
import sys

import httpx
import pytest

from spacy_skillspan import SkillSpanError, extract
from spacy_skillspan.spark import extract_skills
from spacy_skillspan.tagging.onnx_model import BUNDLED_PIPELINE

TEXTS = [
    "🚀 You know Python, SQL and MS Excel.\r\nYou will prepare budgets.",
    "<ul><li>Experience with Docker</li><li>Fluent in German</li></ul>",
    "Apply by March.",
    None,
    "Requirements\n• At least 3 years of experience with Python\n• Docker is a plus",
    "Wir suchen zum nächstmöglichen Zeitpunkt eine Fachkraft für unsere Buchhaltung in Berlin. "
    "Sie haben eine abgeschlossene Ausbildung und arbeiten gerne im Team mit unseren Kunden.",
]


@pytest.fixture(scope="module")
def spark(program):
    from pyspark.sql import SparkSession

    program("java")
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


def test_python_the_command_http_and_spark_give_the_same_fields(
    postings, cli, start_server, taxonomy, tmp_path
):
    overrides = tmp_path / "overrides.csv"
    overrides.write_text("action,wording,target\nrename,Docker,Conteneurs à nous\n", "utf-8")
    settings = {"taxonomy": taxonomy, "overrides": overrides}
    given = [{"id": str(n), "text": text} for n, text in enumerate(TEXTS)]
    records = list(extract(given, **settings))
    python, docker = records[4]["spans"]
    assert (python["section"], python["need"], python["years"]) == ("requirements", "required", 3)
    assert (python["concept"]["uri"], python["category"]["label"]) == ("01", "Software")
    assert (docker["items"][0]["name"], docker["need"]) == ("Conteneurs à nous", "preferred")
    assert records[3]["error"] and records[5]["warnings"] == ["not_english"]

    options = ["--taxonomy", taxonomy, "--overrides", overrides]
    printed = cli("extract", *options, input="\n".join(map(json.dumps, given))).stdout
    # A file's empty cell gets a message of its own.
    for read, record in zip(map(json.loads, printed.splitlines()), records, strict=True):
        assert read | {"error": bool(read["error"])} == record | {"error": bool(record["error"])}
    _, address = start_server(*options)
    reply = httpx.post(f"{address}/v1/extract", json={"postings": given}, timeout=120)
    assert reply.json()["results"] == records
    # The model is named so that it, too, is sent to the executors.
    tagged = extract_skills(
        postings, "a.b", model=BUNDLED_PIPELINE, clean_text_column="text", **settings
    ).withColumnRenamed("posting_warnings", "warnings")
    rows = [row.asDict(recursive=True) for row in tagged.collect()]
    for key in ("spans", "error", "text", "warnings"):
        assert [row[key] for row in rows] == [record[key] for record in records]


def test_the_example_needs_no_spark_context(spark, postings, root, tmp_path, monkeypatch):
    class WithoutContext:
        """As Spark Connect's session is."""

        read, stop = spark.read, list

    monkeypatch.setattr(type(spark).Builder, "getOrCreate", lambda _: WithoutContext)
    source, output, overrides = (str(tmp_path / name) for name in ("in", "out", "empty.csv"))
    postings.toDF("n", "body", "tags").write.parquet(source)
    (tmp_path / "empty.csv").write_text("action,wording,target\n")
    options = ["--text-column", "body", "--overrides", overrides]
    monkeypatch.setattr(sys, "argv", ["spark_job.py", source, output, *options])
    runpy.run_path(str(root / "examples" / "spark_job.py"))
    rows = spark.read.parquet(output).orderBy("n").collect()
    assert len(rows) == len(TEXTS) and rows[4].spans[0].items[0].name == "Python"


def test_columns_are_kept_and_invalid_utf8_does_not_fail_the_job(postings):
    broken = postings.selectExpr("n", "tags", "concat(cast(unhex('FF') as string), `a.b`) as text")
    rows = extract_skills(broken, text_column="text").drop("text").collect()
    assert list(rows[0].asDict()) == ["n", "tags", "spans", "error", "posting_warnings"]
    assert [(row.tags, bool(row.spans), bool(row.error)) for row in rows[::3]] == [
        ([0], True, False),
        ([3], False, True),
    ]


def test_wrong_columns_and_overrides_fail_on_the_driver(postings, tmp_path):
    (tmp_path / "a.csv").write_text("action,wording\nremove,Docker\n")
    with pytest.raises(SkillSpanError, match="is no action"):
        extract_skills(postings, "a.b", overrides=tmp_path / "a.csv")
    with pytest.raises(SkillSpanError, match=r"\['a.b'\]"):
        extract_skills(postings, text_column="n")
    with pytest.raises(SkillSpanError, match="already has"):
        extract_skills(postings.withColumnRenamed("n", "Error"), text_column="a.b")

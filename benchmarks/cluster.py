"""Spark's rate against the command line's, and a job that loses one of its two executors."""

import os
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import psutil
from measuring import Data, command_rate, publish, real_postings, snippets, word_count
from pyspark.sql import DataFrame, SparkSession

from spacy_skillspan import extract
from spacy_skillspan.cli.running import run_script
from spacy_skillspan.spark import extract_skills
from spacy_skillspan.tagging.onnx_model import BUNDLED_PIPELINE


def table(spark: SparkSession, texts: list[str], partitions: int) -> DataFrame:
    rows = spark.sparkContext.parallelize(list(enumerate(texts)), partitions)
    return spark.createDataFrame(rows, "id int, text string")


def rate(texts: list[str], warm_up: list[str]) -> float:
    with SparkSession.builder.master("local[2]").getOrCreate() as spark:
        extract_skills(table(spark, warm_up, 4)).collect()
        postings = table(spark, texts, 8).localCheckpoint()
        started = time.perf_counter()
        extract_skills(postings).collect()
        return word_count(texts) / (time.perf_counter() - started)


def lose_an_executor(texts: list[str], output: Path) -> dict[str, Any]:
    with SparkSession.builder.master("local-cluster[2,1,1024]").getOrCreate() as spark:
        tagged = extract_skills(table(spark, texts, 10), model=BUNDLED_PIPELINE)
        with ThreadPoolExecutor(1) as pool:
            job = pool.submit(tagged.write.parquet, str(output))
            while len(list(output.glob("_temporary/0/task_*"))) < 2 and not job.done():
                time.sleep(0.1)
            ours = psutil.Process().children(recursive=True)
            # as_dict gives None for a child that has ended, where cmdline() would raise.
            executors = [p for p in ours if "CoarseGrainedExecutor" in str(p.as_dict(["cmdline"]))]
            was_running = not job.done()
            executors[0].kill()
            job.result()
        rows = spark.read.parquet(str(output)).orderBy("id").collect()
    return {
        "executors": len(executors),
        "killed_in_mid_job": was_running,
        "each_row_once": [row.id for row in rows] == list(range(len(texts))),
        "same_spans": [[s.asDict() for s in row.spans] for row in rows]
        == [r["spans"] for r in extract(texts)],
    }


def main(data: Data, postings: int = 60, kill: bool = False) -> None:
    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    everything = real_postings(data)
    with tempfile.TemporaryDirectory() as folder:
        if kill:
            publish("cluster", lose_an_executor(snippets(everything, 300, 12), Path(folder, "out")))
            return
        texts = everything[:postings]
        command = command_rate(texts, Path(folder), "--workers", 2)
        publish("spark", {"command": command, "local[2]": rate(texts, snippets(everything, 8, 20))})


if __name__ == "__main__":
    run_script(main)

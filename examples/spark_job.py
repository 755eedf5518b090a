"""spark-submit examples/spark_job.py postings.parquet skills.parquet --text-column description"""

import argparse

from pyspark.sql import SparkSession

from spacy_skillspan.spark import extract_skills

POSTINGS_PER_TASK = 500  # a few minutes of work

parser = argparse.ArgumentParser(description="Tag a Parquet table of postings.")
parser.add_argument("input")
parser.add_argument("output")
parser.add_argument("--text-column", default="text")
parser.add_argument("--taxonomy", help="An index from `skillspan index`.")
parser.add_argument("--overrides", help="A table of corrections to items and links.")
arguments = parser.parse_args()

spark = SparkSession.builder.appName("skillspan").getOrCreate()
postings = spark.read.parquet(arguments.input)
# Spark sizes partitions by bytes, and 128 MB of postings would be hours of work in one task.
postings = postings.repartition(postings.count() // POSTINGS_PER_TASK + 1)
skills = extract_skills(
    postings,
    text_column=arguments.text_column,
    taxonomy=arguments.taxonomy,
    overrides=arguments.overrides,
)
skills.write.parquet(arguments.output)
spark.stop()

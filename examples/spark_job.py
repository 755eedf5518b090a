"""spark-submit examples/spark_job.py postings.parquet skills.parquet --text-column description"""

import argparse

from pyspark.sql import SparkSession

from spacy_skillspan.spark import extract_skills

parser = argparse.ArgumentParser(description="Tag a Parquet table of postings.")
parser.add_argument("input")
parser.add_argument("output")
parser.add_argument("--text-column", default="text")
parser.add_argument("--taxonomy")
arguments = parser.parse_args()

spark = SparkSession.builder.appName("skillspan").getOrCreate()
# Spark sizes partitions by bytes, and 128 MB of postings would be hours of work in one task.
postings = spark.read.parquet(arguments.input).repartition(
    8 * spark.sparkContext.defaultParallelism
)
skills = extract_skills(postings, text_column=arguments.text_column, taxonomy=arguments.taxonomy)
skills.write.parquet(arguments.output)
spark.stop()

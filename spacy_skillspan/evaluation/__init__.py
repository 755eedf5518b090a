"""Scores and mistakes of a pipeline on labelled postings. Nothing here imports torch."""

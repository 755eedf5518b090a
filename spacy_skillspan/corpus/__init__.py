"""Labelled postings: fetching SkillSpan, reading its files, and the DocBin format."""

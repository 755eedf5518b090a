"""Labelled postings: fetching SkillSpan, reading label files, and the DocBin format."""

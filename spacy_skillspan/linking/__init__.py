"""Taxonomies, their indexes, and linking phrases to their concepts."""

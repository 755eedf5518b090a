"""Continuing an encoder's pre-training on unlabelled postings."""

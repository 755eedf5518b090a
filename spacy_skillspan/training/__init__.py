"""Fitting the torch model to labelled postings."""

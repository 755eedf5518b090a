"""Teaching a small model to imitate larger ones on unlabelled text."""

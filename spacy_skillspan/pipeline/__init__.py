"""spaCy components. Nothing here imports torch."""

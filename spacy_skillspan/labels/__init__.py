"""Users' own labels: reading them, scoring pipelines on them, and comparing annotators."""

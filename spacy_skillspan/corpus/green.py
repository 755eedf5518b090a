"""The UK adverts of Green et al. (2022): one sentence per row, with skills as the only label."""

from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

import srsly

from ..tagging.bio import Range, tags_to_spans


def read_adverts(path: Path) -> Iterator[tuple[str, list[Range]]]:
    """Each sentence's text, and the character ranges of its skills."""
    for row in srsly.read_gzip_jsonl(path):
        # This release of the adverts has a quotation mark wherever the text had a comma.
        words = ["," if token == '"' else token for token in row["tokens"]]
        starts = list(accumulate((len(word) + 1 for word in words), initial=0))
        spans = tags_to_spans(["OBI".index(tag[0]) for tag in row["tags_skill"]])
        yield " ".join(words), [(starts[first], starts[end] - 1) for first, end in spans]

"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

Model = Annotated[
    str | None,
    Option(help="A pipeline's name or folder. Default: en_skillspan_sm. Faster: en_skillspan_xs."),
]
Taxonomy = Annotated[Path | None, Option(help="Link spans to this index from `skillspan index`.")]
TopK = Annotated[int, Option(min=0, max=100, help="Candidate concepts to list for each span.")]
Workers = Annotated[int | None, Option(min=1, help="Postings tagged at once. Default: all cores.")]
Encoding = Annotated[str, Option(help="The encoding of text files, such as cp1252 or utf-16.")]
TextColumns = Annotated[
    list[str] | None,
    Option("--text-column", help="Holds the posting. Repeat to join; a.b reaches into JSON."),
]
AsJson = Annotated[bool, Option("--json", help="Write JSON lines.")]
OverridesFile = Annotated[
    Path | None, Option(help="A table that adds, merges, renames or blocks items and links.")
]

"""Self-contained HTML pages. Every value is escaped, so users' text stays text."""

from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ...text.highlight import stretches
from ...text.outline import heading_of, outline, years_text

_WARNINGS = {
    "not_english": "This text does not seem to be in English, so little is found in it.",
    "more_postings": "This page holds several postings, and only the first was read.",
}


@cache
def templates() -> Environment:
    loader = FileSystemLoader(Path(__file__).parents[2])
    # The package's templates never change while it runs, so they are not checked for each use.
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, auto_reload=False
    )
    environment.globals.update(
        stretches=stretches,
        outline=outline,
        heading_of=heading_of,
        years_text=years_text,
        warning_text=lambda code: _WARNINGS.get(code, f"Warning: {code.replace('_', ' ')}."),
    )
    environment.filters["counted"] = lambda count, noun: f"{count:,} {noun}{'s' * (count != 1)}"
    return environment


def write_page(template: str, path: Path, **values: Any) -> None:
    with path.open("w", encoding="utf-8", errors="replace") as file:
        file.writelines(templates().get_template(template).generate(**values))

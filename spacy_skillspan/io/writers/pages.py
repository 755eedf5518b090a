"""Self-contained HTML pages. Every value is escaped, so users' text stays text."""

from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined


@cache
def templates() -> Environment:
    loader = FileSystemLoader(Path(__file__).parents[2])
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined)


def write_page(template: str, path: Path, **values: Any) -> None:
    with path.open("w", encoding="utf-8", errors="replace") as file:
        file.writelines(templates().get_template(template).generate(**values))

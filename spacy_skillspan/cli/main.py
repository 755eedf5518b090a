"""The `skillspan` command and its subcommands."""

from typing import Annotated

import typer

from .. import __version__
from .extract import extract
from .labels import agreement, convert, evaluate
from .linking import index, link
from .report import report
from .running import run_app
from .serve import serve

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (extract, index, link, report, serve, convert, evaluate, agreement):
    app.command()(command)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        typer.echo(f"spacy-skillspan {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Find the skills and knowledge that English job postings ask for."""


def main() -> None:
    run_app(app)

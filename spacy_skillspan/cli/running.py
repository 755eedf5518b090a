"""How commands and project scripts talk to the user, and how they end."""

import re
import sys
from collections.abc import Callable
from typing import Any

import typer

from ..errors import SkillSpanError
from ..io.interrupts import was_interrupted, watching_interrupts

_INTERRUPTED = 130  # the exit code that shells give for Ctrl-C
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """Of the same length, without the characters through which text could steer a terminal."""
    return _CONTROLS.sub(" ", text)


def say(message: str) -> None:
    """Messages go to standard error, so that results can be piped."""
    typer.echo(printable(message), err=True)


def run_app(app: typer.Typer) -> None:
    """An error that the user can act on is one line, and Ctrl-C is a failure with no traceback."""
    with watching_interrupts():
        try:
            app()
        except BaseException as error:
            # Libraries turn an interrupt into errors of their own, or swallow it and finish.
            if was_interrupted():
                sys.exit(_INTERRUPTED)
            if not isinstance(error, SkillSpanError | OSError):
                raise
            say(f"Error: {error}")
            sys.exit(1)


def run_script(main: Callable[..., Any]) -> None:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(main)
    run_app(app)

"""Errors that a user can act on. Each message names the cause and the remedy."""

from collections.abc import Iterator
from contextlib import contextmanager


class SkillSpanError(ValueError):
    """Bad input or settings. Commands print it as one line, without a traceback."""


class MissingExtraError(SkillSpanError, ImportError):
    """An optional part of the library is not installed."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed import inside the block into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"This needs the '{extra}' extra ({error.name} is not installed). "
            f'In a clone of spacy-skillspan, run: pip install ".[{extra}]"'
        ) from error


def check_format(subject: str, found: int, supported: int) -> None:
    if found > supported:
        raise SkillSpanError(
            f"{subject} is in format {found}, and this release reads up to {supported}. "
            "Upgrade spacy-skillspan."
        )

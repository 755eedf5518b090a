"""CoNLL files as SkillSpan has them: a token, its skill tag and its knowledge tag a line."""

from pathlib import Path

from ..errors import SkillSpanError
from ..tagging.bio import BEGIN, GROUPS, INSIDE, OUTSIDE
from .postings import Sentence


def read_conll(path: Path) -> list[Sentence]:
    sentences = []
    current: Sentence | None = None
    for number, line in enumerate(read_lines(path), start=1):
        if not line.strip():
            current = None
            continue
        # No line is a comment: one SkillSpan sentence starts with "#Do".
        word, *tags = (cell.strip() for cell in line.rstrip().split("\t"))
        if not word or len(tags) != len(GROUPS):
            raise SkillSpanError(
                f"{path}, line {number}: expected a token, a skill tag and a knowledge tag, "
                f"separated by tabs, but found {line[:80]!r}. Correct or remove the line."
            )
        if current is None:
            current = Sentence([], {group: [] for group in GROUPS})
            sentences.append(current)
        current.words.append(word)
        for group, tag in zip(GROUPS, tags, strict=True):
            current.tags[group].append(_parse_tag(tag, group, f"{path}, line {number}"))
    return sentences


def read_lines(path: Path) -> list[str]:
    try:
        return path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        raise SkillSpanError(f"{path} is not UTF-8 ({error}). Save it as UTF-8.") from error


def _parse_tag(tag: str, group: str, place: str) -> int:
    known = {"o": OUTSIDE, "b": BEGIN, "i": INSIDE, f"b-{group}": BEGIN, f"i-{group}": INSIDE}
    if tag.lower() not in known:
        name = group.title()
        raise SkillSpanError(f"{place}: {tag!r} is no {group} tag. Use O, B-{name} or I-{name}.")
    return known[tag.lower()]

"""Joining the fields of one posting, each under a heading and each once."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

_WORD = re.compile(r"[^\W_]+[+#]*")
_CUT_SHORT = re.compile(r"\w{0,30}\W{0,3}(?:\.\.\.|…)\W{0,3}$")
_NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W_][^\W_A-Z]*(?:['’][a-z]+)?")
_EMPTY_ENDINGS = ("desc", "text", "html", "plain", "raw", "list")
# A listed skill such as "Go" is no repeat just because the word occurs in a sentence.
_SHORTEST_REPEAT_WORDS = 4
_MOST_SEARCHES = 2000  # each is a pass over the text


class Part(NamedTuple):
    heading: str | None
    text: str


class JoinedText(str):
    """Several fields as one string. It remembers them, because each may be HTML or not."""

    parts: Sequence[Part] = ()

    @classmethod
    def of(cls, parts: Sequence[Part]) -> "JoinedText":
        joined = cls(_under_headings(parts))
        joined.parts = parts
        return joined


def name_words(name: str) -> list[str]:
    return [word.lower() for word in _NAME_WORD.findall(name)]


def heading_from(name: str) -> str:
    """Both `preferredQualifications` and `preferred_qualifications_html` give the same."""
    words = name_words(name) or [name]
    if len(words) > 1 and words[-1] in _EMPTY_ENDINGS:
        words.pop()
    return " ".join(word.capitalize() for word in words)


def join_parts(parts: Sequence[Part], to_plain: Callable[[str], str]) -> str:
    """A part that another holds whole is left out, as is a line that an earlier part has."""
    plain = [Part(part.heading, to_plain(part.text).strip()) for part in parts]
    words = [_words(part.text) for part in plain]
    kept, seen, searches = [], "", _MOST_SEARCHES
    seen_lines: set[str] = set()
    for index, part in enumerate(plain):
        if searches <= 0:
            kept.append(part)
            continue
        own, later = _words(part.text, to_cut=True), words[index + 1 :]
        searches -= 1
        # What stands under "Required" must stay there, even if "Preferred" says it again.
        may_give_way = not part.heading or is_cut_short(part.text)
        is_in_later = may_give_way and any(
            len(other) > len(words[index]) and _repeats(own, other) for other in later[:20]
        )
        if is_in_later or _repeats(own, seen) or words[index] in words[:index]:
            continue
        lines = part.text.split("\n")
        keys = [_words(line) for line in lines]
        if seen and len(lines) <= searches:
            searches -= len(lines)
            lines = [
                line
                for line, key in zip(lines, keys, strict=True)
                if line.endswith(":") or not (key in seen_lines or _repeats(key, seen))
            ]
        seen_lines.update(key for key in keys if key.strip())
        kept.append(Part(part.heading, "\n".join(lines).strip()))
        seen += words[index]
    return _under_headings(kept)


def holds(text: str, other: str) -> bool:
    """Whether `text` has all the words of `other`, in a row."""
    return _words(other, to_cut=True) in _words(text)


def is_cut_short(text: str) -> bool:
    return bool(_CUT_SHORT.search(text[-40:]))


def _words(text: str, to_cut: bool = False) -> str:
    if to_cut:  # a teaser ends in half a word and an ellipsis
        text = text[:-40] + _CUT_SHORT.sub("", text[-40:])
    return f" {' '.join(_WORD.findall(text.lower()))} "


def _repeats(words: str, other: str) -> bool:
    return words.count(" ") > _SHORTEST_REPEAT_WORDS and words in other


def _under_headings(parts: Sequence[Part]) -> str:
    texts = []
    for heading, text in parts:
        if text.strip():
            is_needed = heading and _words(heading) != _words(text[:200].partition("\n")[0])
            texts.append(f"{heading.rstrip(': ')}:\n{text}" if heading and is_needed else text)
    return "\n\n".join(texts)

"""A posting's sentences as lines, each with its layout and any heading that it starts with."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ..text.sentences import BULLET
from .headings import MOST_WORDS, OPEN, Heading, known_heading, marked_heading

GLUED, SPACE, NEW_LINE, BLANK_LINE = range(4)

_MARKER = re.compile(rf"{BULLET.pattern}|(?<!\*)\*(?!\*)\s|[-–—+>]|\d\\?[.)]")
_MARKDOWN = re.compile(r"(?:#+ +[*_]*|\*\*|__)$")
_UNDERLINE = re.compile(r"\r?\n(?:={3}|-{3})")
_NEW_LINE = re.compile(r"\r\n|[\n\r\v\f\x85\u2028\u2029]")
_LINE_END = re.compile(r"[*_ \t\xa0]{0,20}(?:[\r\n]|\Z)")
_COLON = re.compile(r":(?!//)(?<!\d:)")
_CAPITAL = re.compile(r"(?<![\w'’/-])[A-Z]")
_CAPITALS = re.compile(r"\b(?<!<)[A-Z]{2}[A-Z'’&/ ]{3,60}(?![a-z])(?<=[A-Z])")
_WORD_BEFORE_CAPITAL = re.compile(r"\w\?*(?=[*_]*\s+(?:[-–—] ?)?[A-Z\d])")
_NOUN = re.compile(r"\s+[A-Z]\w+(?:ing|ion|ment|sis|ist|yst|er|or)\b")
_LAST_WORD = re.compile(r"(?:(?<=\) )|(?<=\s\s))[A-Z][\w ]+$|(?:Responsibilitie|Qualification)s$")
_ENDS_ITEM = re.compile(r"(?:a plus|preferred|desirable|\(Preferred\))\s+[A-Z][a-z]")
_SHORT_ASIDE = re.compile(r"\([^()]{1,30}\)\.?")
_ITEM = re.compile(
    r"(?i)^\(|^(?:basic )?computer|^must have (?!\w*(?:skills|qual|experience)\w*$)"
    r"|^(?!.*\b(?:following|these)\b).*experience .*(?:plus|advantage|asset|bonus)$"
)
_PLAIN_ITEM = re.compile(
    r"(?i)(?:experience|certification|licen[cs]e) .*(?:preferred|required|desired)"
)
_LONGEST_HEADING, _LONGEST_LEAD_IN = 80, 200
_MOST_UNKNOWN_WORDS = 6


@dataclass(slots=True)
class Line:
    start: int
    end: int
    gap: int  # what separates it from the line before, from GLUED to BLANK_LINE
    has_bullet: bool
    heading: Heading | None = None
    body: int = 0  # where the text after its heading starts
    is_marked: bool = False  # its layout makes it a heading, whether or not its words are known

    @property
    def has_body(self) -> bool:
        return self.body < self.end


def read_lines(text: str, sentences: Sequence[tuple[int, int]]) -> list[Line]:
    """sentences: character offsets, without bullets. A heading inside one starts a new line."""
    lines: list[Line] = []
    previous_end = 0
    for start, end in _with_their_asides(text, sentences):
        before = text[previous_end:start]
        breaks = _NEW_LINE.split(before)
        gap = min(SPACE + len(breaks) - 1, BLANK_LINE) if before else GLUED
        line = Line(start, end, gap, bool(_MARKER.search(breaks[-1])), body=start)
        starts_line = gap >= NEW_LINE or not lines
        if not any(map(str.isalpha, text[start:end])):  # a list's number, or a row of dots
            line.body = end
            lines.append(line)
        elif _read_whole_heading(text, line, breaks[-1], starts_line):
            lines.append(line)
        else:
            lines += _split_at_headings(text, line)
        previous_end = end
    return lines


def _with_their_asides(text: str, sentences: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """ "(Preferred)" after a full stop or a wide gap belongs to the sentence before it."""
    joined: list[tuple[int, int]] = []
    for start, end in sentences:
        if joined and _SHORT_ASIDE.fullmatch(text, start, end):
            joined[-1] = (joined[-1][0], end)
        else:
            joined.append((start, end))
    return joined


def _read_whole_heading(text: str, line: Line, marker: str, starts_line: bool) -> bool:
    """Whether the whole sentence is a heading. If it is, the heading is stored in `line`."""
    if line.end - line.start > _LONGEST_HEADING:
        return False
    phrase = text[line.start : line.end]
    has_colon = phrase.endswith((":", ":-", "...", "…"))
    if ":" in phrase.rstrip(":-"):
        return False
    is_alone = starts_line and bool(_LINE_END.match(text, line.end))
    is_styled = is_alone and bool(_MARKDOWN.search(marker) or _UNDERLINE.match(text, line.end))
    is_plain_item = line.has_bullet and not (has_colon or is_styled or marker.strip()[0].isdigit())
    if is_plain_item or (phrase.endswith(".") and not has_colon and not is_styled):
        return False
    heading = known_heading(phrase) if is_alone or has_colon or not phrase[0].islower() else None
    is_short = len(phrase.split()) <= _MOST_UNKNOWN_WORDS
    is_shouted = is_alone and phrase.isupper() and " " in phrase
    if heading is None and is_short and not line.has_bullet and (is_styled or is_shouted):
        heading = marked_heading(phrase) or (OPEN if "#" in marker else None)
        line.is_marked = True
    if heading is None or (not has_colon and not is_styled and _is_item(phrase, heading)):
        return False
    if heading.need is None and heading.section == "requirements" and not line.is_marked:
        # A bare "Education" may as well be an item of a list.
        heading = heading._replace(is_firm=has_colon or is_styled or line.gap >= NEW_LINE)
    line.heading, line.body, line.is_marked = heading, line.end, True
    return True


def _is_item(phrase: str, heading: Heading) -> bool:
    """Whether a line that is not marked as a heading reads as an item of a list after all."""
    is_title = all(word[0].isupper() for word in phrase.split() if len(word) > 3)
    return bool(_ITEM.search(phrase) or (not is_title and _PLAIN_ITEM.search(phrase))) or (
        heading.is_field and not is_title and " " in phrase
    )


def _split_at_headings(text: str, line: Line) -> Iterator[Line]:
    sentence = text[line.start : line.end]
    found: list[tuple[int, int, Heading]] = []
    for start, end, heading in sorted(_glued_headings(sentence, line), key=lambda h: (h[0], -h[1])):
        if not found or start >= found[-1][1]:
            found.append((start, end, heading))
    if not found and sentence.endswith((":", ":-")):
        line.is_marked = True
        # In "Go is a plus Our stack:", "a plus" is about Go, not about the list that follows.
        if len(sentence) <= _LONGEST_LEAD_IN and not _ENDS_ITEM.search(sentence):
            line.heading = marked_heading(sentence)
    if not found or found[0][0]:
        yield Line(line.start, line.start + found[0][0], line.gap, line.has_bullet,
                   body=line.start) if found else line  # fmt: skip
    for (start, end, heading), (stop, *_) in pairwise([*found, (len(sentence), 0, OPEN)]):
        has_body = any(map(str.isalnum, sentence[end:stop]))
        yield Line(
            line.start + start,
            line.start + stop,
            SPACE if start else line.gap,
            line.has_bullet and not start,
            heading,
            body=line.start + (end if has_body else stop),
            is_marked=True,
        )


def _glued_headings(sentence: str, line: Line) -> Iterator[tuple[int, int, Heading]]:
    """Headings that share a sentence with other text. They may overlap."""
    for colon in _COLON.finditer(sentence):
        first = max(colon.start() - _LONGEST_HEADING, 0)
        capitals = (match.start() for match in _CAPITAL.finditer(sentence, first, colon.start()))
        for start in capitals if first else (0, *capitals):
            heading = known_heading(sentence[start : colon.start()])
            if heading and (not start or _may_interrupt(sentence, start, colon.end(), heading)):
                yield start, colon.end(), heading
                break
    if not sentence.isupper():
        for capitals_run in _CAPITALS.finditer(sentence):
            heading = known_heading(capitals_run.group())
            is_emphasis = " " not in capitals_run.group() and not capitals_run.group().endswith("S")
            is_cue = capitals_run.group().endswith(("PREFERRED", "REQUIRED", "PLUS", "DESIRED"))
            is_last = not sentence[capitals_run.end() :].strip(".!)")
            if heading and not (is_emphasis and capitals_run.start()) and not (is_cue and is_last):
                yield *capitals_run.span(), heading
    if line.has_bullet:
        return
    for word in _WORD_BEFORE_CAPITAL.finditer(sentence, 0, _LONGEST_HEADING):
        phrase = sentence[: word.end()]
        if phrase.count(" ") >= MOST_WORDS or not phrase.rpartition(" ")[2][0].isupper():
            continue
        heading = known_heading(phrase)
        if heading and _opens_a_sentence(phrase, heading) and not _NOUN.match(sentence, word.end()):
            yield 0, word.end(), heading
    last = _LAST_WORD.search(sentence, max(len(sentence) - _LONGEST_HEADING, 0))
    if last and (heading := known_heading(last.group())) and heading.need != "preferred":
        yield *last.span(), heading


def _may_interrupt(sentence: str, start: int, end: int, heading: Heading) -> bool:
    """ "Customer Experience:" holds no heading, but "Paid Holidays Requirements:" does."""
    if not sentence[:start].rstrip()[-1:].isalpha():
        return True
    is_topic = heading.section == "requirements" and heading.need is None
    is_lone_cue = heading.need is not None and end == len(sentence) and sentence[end - 2] != "s"
    is_one_word = " " not in sentence[start:end]
    is_vague = is_topic or heading.section in (None, "employer") or not heading.is_firm
    return not (is_one_word and (is_vague or is_lone_cue)) or heading.is_field


def _opens_a_sentence(phrase: str, heading: Heading) -> bool:
    """ "Qualifications Valid licence" starts with a heading, but "Experience With SQL" does not."""
    words = phrase.lower().split()
    if words[-1] in ("a", "and", "for", "in", "of", "or", "the", "to", "this", "our", "as", "is"):
        return False
    if heading.is_field or words[0] in ("experience", "knowledge", "bonus", "ideally"):
        return False
    if heading.section == "requirements" and heading.need is None:
        return False
    if words[0] == "about":
        return words[-1] in ("us", "you", "company", "role", "job", "position")
    if len(words) == 1:
        return words[0].endswith("s") or heading is OPEN
    return words[0] != "must" and "plus" not in words

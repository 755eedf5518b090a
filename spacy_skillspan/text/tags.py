"""Telling HTML's tags from text that only looks like them, and parsing within limits."""

import re
from collections import Counter
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser

from ..errors import SkillSpanError

LONGEST_MARKUP = 10_000_000  # a page is mostly scripts and styles
MOST_TAGS = 50_000
# HTML parsing takes quadratic time in the depth of nesting, and in a tag's number of attributes.
_DEEPEST, _LONGEST_ATTRIBUTES = 256, 5_000

BLOCKS = frozenset(
    "address article aside blockquote caption center dd details dialog div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol "
    "p pre section summary table td th tr ul".split()
)
# A parser reopens each of these that is left open in every later paragraph, which can take
# gigabytes. They mean nothing in plain text, so they are parsed as <span>.
_FORMATTING = frozenset("b big code em font i nobr s small strike strong tt u".split())
# A menu takes quadratic time in its options.
_PARSED_AS = dict.fromkeys(_FORMATTING, "span") | {"option": "br"}
_OFTEN_LEFT_OPEN = frozenset(
    "b body br center dd div dt em font h1 h2 h3 h4 h5 h6 hr html i li ol option p span strong "
    "tbody td th thead tr u ul wbr".split()
)
_NEVER_NESTED = frozenset(
    "a area base br col dd dt embed hr img input li link meta p source tbody td th thead tr "
    "track wbr".split()
)
# Left open, each of these would hide all the text after it.
_HIDING = frozenset(
    "button head iframe noembed noframes noscript plaintext script select style svg template "
    "textarea title xmp".split()
)
_NAMES = "|".join(sorted(BLOCKS | _FORMATTING | {"a", "body", "html", "span", "sub", "sup"}))
_SURE_TAG = re.compile(rf"</(?:{_NAMES})\s*>|<br\s*/>|<(?:{_NAMES})\s+[\w-]+=[\"']", re.I)
_BREAK = re.compile(r"<(?:br|li|p)\s*>", re.I)
_MENTIONED_BREAK = re.compile(
    r"(?:(?<=[\w,>:] )|(?<=[(/`'\"]))(?i:<(?:br|li|p)>)(?=[,.;)/`'\"]| [a-z<]| ?$)"
)
_MOST_MENTIONS = 3
_CLOSING_TAG = re.compile(r"</([a-zA-Z][\w:-]*)\s*>")
_TOKEN = re.compile(
    r"""<(?:(?P<slash>/?)(?P<name>[a-zA-Z][\w:-]*+)(?=[\s/>])
        (?:(?P<attributes>(?:[^<>"']++|"[^"]*+"(?=[\s/>]|[\w-]+=)|'[^']*+'(?=[\s/>])){0,400}+)>
          |(?P<misquoted>[^<>]*+)>)
      |(?P<comment>!--)
      |(?P<declaration>!\[CDATA\[|(?i:!doctype|\?xml|!\[(?:end)?if)[^<>]*+>)
      |)""",
    re.VERBOSE,
)
# In "a<b and c>d", the word "and" is no attribute.
_ATTRIBUTE = re.compile(
    r"[\s/]*(?:$|[^\s=]+\s*=|\w*[-:_@][\w-]|(?:allowfullscreen|alt|async|checked|class|controls|"
    r"crossorigin|defer|dir|disabled|download|hidden|href|id|inert|itemscope|lang|nomodule|"
    r"noshade|novalidate|nowrap|open|required|selected|style)\b)",
    re.I,
)
_SCRIPT_END = {name: re.compile(rf"</{name}\s*>", re.I) for name in ("script", "style")}


@dataclass
class Parsed:
    tree: LexborHTMLParser
    json_ld: list[str]  # the content of each script of that type


class _Nesting:
    """Writes tags so that they nest no deeper than a limit. Past it, a block is only a break."""

    def __init__(self) -> None:
        self._open: Counter[str] = Counter()
        self._left_out: Counter[str] = Counter()
        self._depth: Counter[bool] = Counter()  # of blocks, and of inline elements

    def opening(self, name: str, attributes: str) -> str:
        if name not in _NEVER_NESTED and name not in _HIDING:
            if self._depth[name in BLOCKS] >= _DEEPEST:
                self._left_out[name] += 1
                return "<hr>" if name in BLOCKS else ""
            self._count(name, 1)
        return f"<{name}{attributes if len(attributes) <= _LONGEST_ATTRIBUTES else ''}>"

    def closing(self, name: str) -> str:
        if self._left_out[name]:
            self._left_out[name] -= 1
            return "<hr>" if name in BLOCKS else ""
        if self._open[name]:
            self._count(name, -1)
        return f"</{name}>"

    def _count(self, name: str, step: int) -> None:
        self._open[name] += step
        self._depth[name in BLOCKS] += step


def has_markup(text: str) -> bool:
    """Prose may well mention <div>, List<T>, or "<p> and <br> tags"."""
    if _SURE_TAG.search(text):
        return True
    breaks = len(_BREAK.findall(text))
    return breaks > min(len(_MENTIONED_BREAK.findall(text)), _MOST_MENTIONS) if breaks else False


def parse(markup: str) -> Parsed:
    """As a browser would, except that a `<` that starts no real tag stays text."""
    last_closed = {tag[1].lower(): tag.start() for tag in _CLOSING_TAG.finditer(markup)}
    last_comment_end = markup.rfind("-->")
    pieces, json_ld = [], []
    position, tags, nesting = 0, 0, _Nesting()
    while token := _TOKEN.search(markup, position):
        pieces.append(markup[position : token.start()])
        position = token.end()
        name = (token["name"] or "").lower()
        tags += 0 if token["slash"] else 1
        if tags > MOST_TAGS or len(pieces) > 8 * MOST_TAGS:
            raise SkillSpanError(f"The HTML is over the limit of {MOST_TAGS:,} tags. Split it.")
        if token["comment"] and last_comment_end > token.start():
            position = markup.index("-->", token.start()) + len("-->")
        elif token["declaration"]:
            continue
        elif not name or not _is_tag(token, name, last_closed.get(name, -1) >= token.start()):
            pieces.append("&lt;")
            position = token.start() + 1
        elif name in _SCRIPT_END and not token["slash"]:
            end = _SCRIPT_END[name].search(markup, position) or token
            if "ld+json" in token.group().lower():
                json_ld.append(markup[position : end.start()])
            position = end.end()
        else:
            name = _PARSED_AS.get(name, name)
            attributes = token["attributes"] or ""
            pieces.append(
                nesting.closing(name) if token["slash"] else nesting.opening(name, attributes)
            )
    pieces.append(markup[position:])
    markup = "".join(pieces).replace("]]>", "") if "<![CDATA[" in markup else "".join(pieces)
    return Parsed(LexborHTMLParser(markup), json_ld)


def _is_tag(token: re.Match[str], name: str, is_closed: bool) -> bool:
    attributes = token["attributes"] or token["misquoted"] or ""
    if attributes and not _ATTRIBUTE.match(attributes):
        # Some editors do write <div foo class="bar">.
        return is_closed and '="' in attributes
    if is_closed or token["slash"] or name in _OFTEN_LEFT_OPEN:
        return True
    if name in _HIDING:
        return False
    is_address = attributes.startswith("//")  # as in <https://example.com>
    return bool(attributes) and not is_address

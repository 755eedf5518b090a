"""HTML to text, with each list item, heading and paragraph on a line of its own."""

import html
import json
import re
from collections.abc import Iterator
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ..errors import SkillSpanError

LONGEST_MARKUP = 10_000_000  # a page is mostly scripts and styles
MOST_TAGS = 50_000  # HTML parsing takes quadratic time in the depth of nesting

_BLOCKS = frozenset(
    "address article aside blockquote dd details div dl dt fieldset figcaption figure footer h1 h2 "
    "h3 h4 h5 h6 header hr li main ol p pre section summary table td th tr ul".split()
)
_NEVER_TEXT = "head, script, style, template, noscript, svg, iframe, select, button, [hidden]"
_PAGE_FURNITURE = (
    "nav, aside, footer, dialog, body > header, [aria-hidden=true], [role=navigation], "
    "[role=banner], [role=contentinfo], [role=dialog]"
)
_TAG_NAMES = "|".join(sorted(_BLOCKS | {*"a b body br em font html i span strong u".split()}))
# A closing tag or a line break, because prose may well mention <div> or List<T>.
_MARKUP = re.compile(rf"</(?:{_TAG_NAMES})\s*>|<(?:br\s*/?|li|p)>", re.IGNORECASE)
_ESCAPED_MARKUP = re.compile(rf"&(?:amp;)?lt;(?:/(?:{_TAG_NAMES})|br\s*/?)&", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{1,7}|#x[0-9a-fA-F]{1,6});")
_PAGE = re.compile(r"<(?:!doctype html|html|body)[\s>]", re.IGNORECASE)
_OPENING_TAG = re.compile(r"<[a-zA-Z]")
_SPACES = re.compile(r"\s+")
_POSTING_FIELDS = (
    "title description responsibilities qualifications skills "
    "experienceRequirements educationRequirements".split()
)


def to_text(content: str) -> str:
    """Text from a cell or field that may hold HTML, escaped or not. Other text is unchanged."""
    for _ in range(2):
        if _ESCAPED_MARKUP.search(content) and not _MARKUP.search(content):
            content = html.unescape(content)
    if _PAGE.search(content) and _MARKUP.search(content):
        return page_to_text(content)
    if _MARKUP.search(content):
        return _fragment_to_text(content)
    return _ENTITY.sub(lambda entity: html.unescape(entity.group()), content)


def page_to_text(page: str) -> str:
    """The schema.org JobPosting if the page has one, else the page without its navigation."""
    tree = _parse(page)
    for script in tree.css('script[type="application/ld+json" i]'):
        if text := _posting_text(script.text()):
            return text
    skipped = _matching(tree, f"{_NEVER_TEXT}, {_PAGE_FURNITURE}")
    main = tree.css_first('[itemtype$="schema.org/JobPosting"]') or tree.css_first("main")
    return _lines(main or tree.body, skipped, keep_line_breaks=False)


def _fragment_to_text(fragment: str) -> str:
    tree = _parse(fragment)
    # Text with only the odd <b> or <br> in it is laid out by its own line breaks.
    has_layout = tree.css_first(", ".join(sorted(_BLOCKS))) is not None
    return _lines(tree.body, _matching(tree, _NEVER_TEXT), keep_line_breaks=not has_layout)


def _parse(markup: str) -> LexborHTMLParser:
    if _OPENING_TAG.subn("", markup, count=MOST_TAGS + 1)[1] > MOST_TAGS:
        raise SkillSpanError(f"The HTML is over the limit of {MOST_TAGS:,} tags. Split it.")
    return LexborHTMLParser(markup)


def _matching(tree: LexborHTMLParser, selector: str) -> set[int]:
    return {node.mem_id for node in tree.css(selector)}


def _posting_text(json_ld: str) -> str:
    try:
        data = json.loads(json_ld, strict=False)
    except (ValueError, RecursionError):
        return ""
    for posting in _job_postings(data):
        if isinstance(posting.get("description"), str):
            parts: list[str] = []
            for value in (posting.get(name) for name in _POSTING_FIELDS):
                for item in value if isinstance(value, list) else [value]:
                    text = to_text(item).strip() if isinstance(item, str) else ""
                    if text and not any(text in part for part in parts):
                        parts.append(text)
            return "\n\n".join(parts)
    return ""


def _job_postings(data: Any) -> Iterator[dict[str, Any]]:
    if isinstance(data, dict) and "JobPosting" in str(data.get("@type")):
        yield data
    elif isinstance(data, dict | list):
        for child in data.values() if isinstance(data, dict) else data:
            yield from _job_postings(child)


def _lines(root: LexborNode | None, skipped: set[int], *, keep_line_breaks: bool) -> str:
    """Blocks end in a blank line and items get a bullet, so that none reads as a wrapped line."""
    blocks: list[list[str]] = [[]]
    bullet = ""
    # A stack, as pages can nest deeper than Python recurses. None closes a block.
    pending: list[tuple[LexborNode | None, bool]] = [(root, keep_line_breaks)]
    while pending:
        node, is_preformatted = pending.pop()
        if node is None:
            blocks.append([])
        elif node.mem_id in skipped:
            continue
        elif node.tag == "-text":
            text = node.text_content or ""
            if text.strip():
                text, bullet = bullet + text, ""
            blocks[-1].append(text if is_preformatted else _SPACES.sub(" ", text))
        elif node.tag == "br":
            blocks[-1].append("\n")
        else:
            if node.tag in _BLOCKS:
                blocks.append([])
                pending.append((None, False))
                bullet = "• " if node.tag == "li" else bullet
            children = reversed(list(node.iter(include_text=True)))
            pending += [(child, is_preformatted or node.tag == "pre") for child in children]
    texts = ("\n".join(" ".join(line.split()) for line in "".join(b).split("\n")) for b in blocks)
    return "\n\n".join(text.strip() for text in texts if text.strip()).replace("\n\n• ", "\n• ")

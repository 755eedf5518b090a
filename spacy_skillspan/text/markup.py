"""HTML to text: a field that may hold markup, and a whole page that holds postings."""

import html
import re
from html.entities import html5
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ..errors import SkillSpanError
from .html_lines import to_lines
from .json_ld import JobPosting, field_text, job_postings, listed_parts
from .parts import Part, holds, is_cut_short, join_parts
from .repair import fix_mojibake, unescape
from .tags import LONGEST_MARKUP, MOST_TAGS, has_markup, parse

__all__ = ["LONGEST_MARKUP", "MOST_TAGS", "page_postings", "page_to_text", "plain_texts", "to_text"]

# A closed tab or fold of a page is hidden too, and its heading is often a button.
_NEVER_TEXT = (
    "head, title, template, noscript, svg, iframe, select, button:not([aria-expanded]), "
    "[hidden]:not([role=tabpanel], [role=region], [hidden=until-found])"
)
_FURNITURE = (
    "nav, aside, footer, body > header, [role=navigation], [role=banner], [role=contentinfo], "
    "dialog, [role=dialog], [role=alertdialog], .modal[aria-hidden=true]"
)
# While a dialog is open, all the page behind it is aria-hidden. So only icons are left out.
_ICONS = "span[aria-hidden=true]"
_COOKIE_NOTICES = "div[id*=cookie i], div[class*=cookie i], div[id*=consent i]"
_MAIN_PARTS = ('[itemtype$="schema.org/JobPosting"]', "main, [role=main]")
_FEW_WORDS, _LONGEST_TEASER_WORDS = 50, 150

_ESCAPED_MARKUP = re.compile(r"&(?:amp;)*(?:lt|#0*60|#x0*3c);(?:/[a-z]+\d?|br\s*/?)&", re.I)
_ENTITY = re.compile(r"&((?:amp;)*)([a-zA-Z][a-zA-Z\d]{1,7};|#\d{1,7};|#[xX][0-9a-fA-F]{1,6};)")
_PAGE = re.compile(r"^\s*<(?:!doctype html|html|body)[\s>]|</(?:body|html)\s*>", re.I)
_MOST_ESCAPES = 3
_MOST_POSTINGS = 5_000


class PagePosting(NamedTuple):
    text: str
    fields: JobPosting  # empty if the text is the page's own


def plain_texts(content: str) -> list[str]:
    """A field with scrapers' damage repaired and without HTML. Only a page gives several texts."""
    content = _unescaped_markup(unescape(content))
    if not has_markup(content):
        return [fix_mojibake(_without_entities(content))]
    if _PAGE.search(content):
        return [posting.text for posting in page_postings(content)]
    return [_fragment_to_text(content)]


def to_text(content: str) -> str:
    """Text from a cell or field that may hold HTML, escaped or not. Other text is unchanged."""
    content = _unescaped_markup(content)
    if not has_markup(content):
        return _without_entities(content)
    return page_to_text(content) if _PAGE.search(content) else _fragment_to_text(content)


def page_to_text(page: str) -> str:
    """The text of the page's first posting."""
    return page_postings(page)[0].text


def page_postings(page: str) -> list[PagePosting]:
    """Each schema.org JobPosting of the page, or else the page without its navigation."""
    parsed = parse(_ENTITY.sub(_escaped_once, page))
    postings = job_postings(parsed.json_ld)
    # Links to similar jobs are JobPostings too, with only a title.
    described = [posting for posting in postings if field_text(posting, "description")]
    if len(described) > _MOST_POSTINGS:
        raise SkillSpanError(
            f"The page is over the limit of {_MOST_POSTINGS:,} postings. Split it."
        )
    if len(described) > 1:
        return [PagePosting(_posting_text(posting, None), posting) for posting in described]
    if described or len(postings) == 1:
        posting = (described or postings)[0]
        return [PagePosting(_posting_text(posting, parsed.tree), posting)]
    return [PagePosting(text, {}) for text in _own_texts(parsed.tree)]


def _unescaped_markup(content: str) -> str:
    for _ in range(_MOST_ESCAPES):
        if not _ESCAPED_MARKUP.search(content) or has_markup(content):
            break
        content = html.unescape(content)
    return content


def _without_entities(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(_escaped_once(entity)), text)


def _escaped_once(entity: re.Match[str]) -> str:
    is_known = entity[2].startswith("#") or entity[2] in html5
    return f"&{entity[2]}" if is_known else f"&amp;{entity[2]}"


def _fragment_to_text(fragment: str) -> str:
    tree = parse(_ENTITY.sub(_escaped_once, fragment)).tree
    return to_lines(tree.body, _matching(tree, _NEVER_TEXT), keep_line_breaks=True)


def _matching(tree: LexborHTMLParser, selector: str) -> set[int]:
    return {node.mem_id for node in tree.css(selector)}


def _is_leaf(node: LexborNode) -> bool:
    return next(node.iter(), None) is None


def _field_to_text(field: str) -> str:
    # A description may be a whole HTML document, which must not be searched for postings again.
    field = _unescaped_markup(unescape(field))
    return _fragment_to_text(field) if has_markup(field) else fix_mojibake(_without_entities(field))


def _posting_text(posting: JobPosting, page: LexborHTMLParser | None) -> str:
    title, text = (_field_to_text(field_text(posting, name)) for name in ("title", "description"))
    parts, words = [Part(None, text)], len(text.split())
    if page is not None and (words < _LONGEST_TEASER_WORDS or is_cut_short(text)):
        own = "\n\n".join(_own_texts(page))
        lead = 1 if is_cut_short(text) else 1.5 if words < _FEW_WORDS else 3
        if len(own.split()) > lead * words:
            parts = [Part(None, own)] + ([] if holds(own, text) else parts)
    parts += [Part(part.heading, _field_to_text(part.text)) for part in listed_parts(posting)]
    text = join_parts(parts, str)
    return text if text.partition("\n")[0] == title else f"{title}\n\n{text}".strip()


def _own_texts(tree: LexborHTMLParser) -> list[str]:
    never = _matching(tree, _NEVER_TEXT)
    notices = [node for node in tree.css(_COOKIE_NOTICES) if not node.css_first("main, h1")]
    icons = [n for n in tree.css(_ICONS) if len(n.text(deep=False).split()) == 1 and _is_leaf(n)]
    skipped = never | _matching(tree, _FURNITURE) | {node.mem_id for node in notices + icons}
    whole = to_lines(tree.body, skipped, keep_line_breaks=False)
    for selector in _MAIN_PARTS:
        nodes = tree.css(selector)
        # Leaving out the others keeps a part that lies inside another from being read twice.
        others = skipped | {node.mem_id for node in nodes}
        texts = []
        for node in nodes:
            others.remove(node.mem_id)
            texts.append(to_lines(node, others, keep_line_breaks=False))
            others.add(node.mem_id)
        words = sum(len(text.split()) for text in texts)
        if words and (words >= _FEW_WORDS or len(whole.split()) < words + _FEW_WORDS):
            texts = [text for text in texts if text]
            return texts if selector == _MAIN_PARTS[0] else ["\n\n".join(texts)]
    # Some boards show the posting itself in a dialog or a sidebar.
    return [whole or to_lines(tree.body, never, keep_line_breaks=False)]

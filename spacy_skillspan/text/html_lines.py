"""Parsed HTML as lines: each heading, paragraph, list item and chip on its own."""

import re
from collections.abc import Collection
from itertools import pairwise

from selectolax.lexbor import LexborNode

from .repair import fix_mojibake
from .tags import BLOCKS

_CHIP_CLASS = re.compile(r"badge|chip|keyword|label|pill|skill|(?<![a-z])tags?(?![a-z])", re.I)
_PROSE_BLOCKS = frozenset("h1 h2 h3 h4 h5 h6 li p".split())
_LONGEST_CHIP_WORDS = 5
_SPACES = re.compile(r"\s+", re.ASCII)  # other spaces may be part of mojibake


def to_lines(root: LexborNode | None, skipped: Collection[int], *, keep_line_breaks: bool) -> str:
    """Blocks end in a blank line and items get a bullet, so that none reads as a wrapped line.

    skipped: the `mem_id` of each element to leave out.
    keep_line_breaks: whether text outside all blocks is laid out by its own line breaks.
    """
    blocks: list[list[str]] = [[]]
    bullet = ""
    # A stack, as pages can nest deeper than Python recurses. None closes a block.
    pending: list[tuple[LexborNode | None, bool, bool]] = [(root, keep_line_breaks, False)]
    while pending:
        node, keeps_breaks, is_preformatted = pending.pop()
        if node is None:
            blocks.append([])
        elif (tag := node.tag) == "-text":
            text = node.text_content or ""
            if bullet and text.strip():
                text, bullet = bullet + text.lstrip(), ""
            blocks[-1].append(text if keeps_breaks or is_preformatted else _SPACES.sub(" ", text))
        elif tag == "br":
            blocks[-1].append("\n")
        elif node.mem_id not in skipped:
            if tag in BLOCKS:
                blocks.append([])
                pending.append((None, False, False))
                bullet = "• " if tag == "li" else bullet
            state = keeps_breaks and tag not in BLOCKS, is_preformatted or tag == "pre"
            children = list(node.iter(include_text=True))
            are_chips = len(children) > 1 and _are_chips(node, children)
            for child in reversed(children):
                pending += [(None, *state), (child, *state)] if are_chips else [(child, *state)]
    mended = (fix_mojibake("".join(block)) for block in blocks if block)
    texts = ("\n".join(" ".join(line.split()) for line in text.split("\n")) for text in mended)
    return "\n\n".join(text.strip() for text in texts if text.strip()).replace("\n\n• ", "\n• ")


def _are_chips(parent: LexborNode, children: list[LexborNode]) -> bool:
    """Whether these are labels that a style sheet sets apart, and not the runs of a sentence."""
    elements = []
    for child in children:
        if child.tag in BLOCKS or child.tag == "-text" and (child.text_content or "").strip():
            return False
        if child.tag not in ("-text", "br"):
            elements.append(child)
    if len(elements) < 2:
        return False
    marked = [bool(_CHIP_CLASS.search(e.attributes.get("class") or "")) for e in elements]
    if all(marked) or marked == [True, False] or all(e.tag == "a" for e in elements):
        return True
    if parent.tag in _PROSE_BLOCKS or len(elements) < len(children):
        return False
    texts = [text for element in elements if (text := element.text())]
    are_names = all(t == t.strip() and len(t.split()) <= _LONGEST_CHIP_WORDS for t in texts)
    return are_names and all(len(a) > 1 and not b[0].islower() for a, b in pairwise(texts))

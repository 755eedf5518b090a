"""Rows from RSS, Atom and job boards' XML feeds."""

import html
from collections import Counter
from collections.abc import Callable, Iterator
from typing import IO, Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from ...errors import SkillSpanError
from ...text.tags import BLOCKS
from ..files import LONGEST_ROW, InputFile, LeftOut, Notify, ignore
from .columns import Row, name_key

ID_NAMES = ("referencenumber", "guid", "reference", "jobreference")

_POSTING_TAGS = frozenset("item entry job jobposting posting position vacancy offer advert".split())
_FEED_TAGS = ("rss", "feed", "RDF")
_HTML_TAGS = (BLOCKS - {"address", "details", "section", "summary"}) | {"b", "br", "em", "strong"}
_RENAMED = {"encoded": "content"}  # RSS's content:encoded
_SAMPLE_ELEMENTS, _MOST_ELEMENTS, _DEEPEST = 20_000, 200_000, 100
_PROSE_WORDS = 20


def xml_rows(
    file: InputFile, is_column_name: Callable[[str], bool], notify: Notify = ignore
) -> Iterator[Row]:
    """One row per posting's element, with a column for each child and attribute."""
    tag, inside = posting_tag(file, is_column_name), 0
    for event, element, parents in _events(file, tag):
        is_posting = _name(element.tag) == tag
        if event == "start":
            inside += is_posting
            continue
        inside -= is_posting
        if inside:
            continue
        if is_posting:
            row = _value(element)
            yield row if isinstance(row, dict) else {"text": row}
        elif len((element.text or "").split(maxsplit=_PROSE_WORDS)) > _PROSE_WORDS:
            path = "/".join(_name(outer.tag) for outer in [*parents, element])
            notify(LeftOut(f"not read: {path}, which is outside every <{tag}>"))
        if parents:
            parents[-1].remove(element)


def posting_tag(file: InputFile, is_column_name: Callable[[str], bool]) -> str:
    """The outermost tag of a known name, else one that repeats and holds most of the text."""
    depths: dict[str, int] = {}
    counts, sizes, with_text = Counter[str](), Counter[str](), set[str]()
    root, total = "", 0
    for number, (event, element, parents) in enumerate(_events(file, None)):
        name, root = _name(element.tag), root or _name(element.tag)
        if event == "end":
            size = len((element.text or "").strip()) + sum(map(len, element.attrib.values()))
            total += size
            sizes.update(dict.fromkeys({name, *(_name(outer.tag) for outer in parents)}, size))
            if is_column_name(name):
                with_text.update(_name(outer.tag) for outer in parents)
            is_named = is_column_name(name) or name_key(name) in _POSTING_TAGS
            if (len(element) or element.attrib or is_named) and name not in _HTML_TAGS:
                counts[name] += 1
                depths[name] = min(depths.get(name, _DEEPEST), len(parents))
        if number > 2 * _SAMPLE_ELEMENTS or total > LONGEST_ROW // 10:
            break
    if root in _FEED_TAGS and "job" not in depths:
        return "entry" if root == "feed" else "item"
    large = [name for name in depths if 2 * sizes[name] > total]
    known = [n for n in depths if name_key(n) in _POSTING_TAGS and (n in with_text or n in large)]
    repeated = [name for name in large if counts[name] > 1]
    return min(known or repeated, key=depths.__getitem__, default=root)


class _Counted:
    """A file that counts the bytes read since the last posting."""

    def __init__(self, file: InputFile, content: IO[bytes]) -> None:
        self._file, self._content, self.count = file, content, 0

    def read(self, size: int) -> bytes:
        # The parser scans an unfinished tag again after each read, so long ones get long reads.
        chunk = self._content.read(max(size, self.count // 4))
        chunk = chunk if self._content.tell() > len(chunk) else chunk.lstrip()
        self.count += len(chunk)
        if self.count > LONGEST_ROW:
            raise self._file.too_long("an element")
        return chunk


def _events(file: InputFile, tag: str | None) -> Iterator[tuple[str, Element, list[Element]]]:
    """The start and the end of each element, with the elements around it."""
    parents: list[Element] = []
    elements = 0
    with file.open_bytes() as content:
        source = _Counted(file, content)
        try:
            for event, element in iterparse(source, ("start", "end")):
                if event == "end":
                    parents.pop()
                    if _name(element.tag) == tag:
                        source.count = elements = 0
                yield event, element, parents
                if event == "start":
                    parents.append(element)
                    elements += 1
                if len(parents) > _DEEPEST or elements > _MOST_ELEMENTS:
                    raise SkillSpanError(
                        f"{file.name} is over the limit of {_DEEPEST} levels of nesting, or of "
                        f"{_MOST_ELEMENTS:,} elements per posting. Export it again."
                    )
        except DefusedXmlException as error:
            raise SkillSpanError(
                f"{file.name} declares entities of its own, which are never expanded. "
                "Export it without them."
            ) from error
        except SkillSpanError:
            raise
        except (ParseError, LookupError, ValueError) as error:
            raise SkillSpanError(
                f"{file.name} is not valid XML ({error}). Correct it, or download it again."
            ) from error


def _name(tag: str) -> str:
    name = tag.rpartition("}")[2]
    return _RENAMED.get(name, name)


def _value(element: Element) -> Any:
    if not len(element) and (element.text or "").strip():
        return element.text
    has_own_text = any((text or "").strip() for text in [element.text, *(c.tail for c in element)])
    if has_own_text or len(element) and all(_name(child.tag) in _HTML_TAGS for child in element):
        return f"<div>{_inner_html(element)}</div>"
    children: dict[str, list[Any]] = {_name(key): [text] for key, text in element.attrib.items()}
    for child in element:
        children.setdefault(_name(child.tag), []).append(_value(child))
    row = {name: values if len(values) > 1 else values[0] for name, values in children.items()}
    if len(element) or row and row.keys().isdisjoint(("href", "term")):
        return row
    return row.get("href") or row.get("term") or ""  # Atom's link and category


def _inner_html(element: Element) -> str:
    pieces = [html.escape(element.text or "")]
    for child in element:
        name = _name(child.tag)
        inner = "<br>" if name == "br" else f"<{name}>{_inner_html(child)}</{name}>"
        pieces += [inner, html.escape(child.tail or "")]
    return "".join(pieces)

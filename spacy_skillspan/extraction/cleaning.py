"""From a posting as it came to the text that the model reads."""

from dataclasses import replace

from ..errors import SkillSpanError
from ..items.words import is_word
from ..records import MAX_CHARACTERS, Posting
from ..text.markup import LONGEST_MARKUP, plain_texts
from ..text.parts import JoinedText, join_parts
from ..text.repair import is_missing, undo_typesetting, whole_characters

MORE_POSTINGS = "more_postings"  # a warning: the text was a page, and only its first job is read


def cleaned(posting: Posting, html: bool) -> Posting:
    """With the text that the model is to read, or else with an error.

    html: whether to remove HTML and repair damage. Without it, offsets index the text as given.
    """
    if posting.error:
        return posting
    try:
        return _cleaned(posting, html)
    except SkillSpanError as error:
        return replace(posting, text=None, error=str(error))


def _cleaned(posting: Posting, html: bool) -> Posting:
    text, warnings = _given_text(posting.text), list(posting.warnings)

    def to_plain(field: str) -> str:
        if not html:
            return whole_characters(field)
        first, *others = [whole_characters(field)] if posting.is_plain else plain_texts(field)
        if others and MORE_POSTINGS not in warnings:
            warnings.append(MORE_POSTINGS)
        return undo_typesetting(first, is_word)

    # Without a tag or an entity, a text that is too long cannot become short enough.
    if len(text) <= (LONGEST_MARKUP if "<" in text or "&" in text else MAX_CHARACTERS):
        text = join_parts(text.parts, to_plain) if isinstance(text, JoinedText) else to_plain(text)
    if len(text) > MAX_CHARACTERS:
        raise SkillSpanError(
            f"The text is over the limit of {MAX_CHARACTERS:,} characters. Split it."
        )
    return replace(posting, text=whole_characters(text), warnings=tuple(warnings))


def _given_text(value: object) -> str:
    if isinstance(value, str):
        if is_missing(value):
            raise SkillSpanError(f"The text is missing: it reads {value.strip()!r}.")
        return value
    is_absent = value is None or is_missing(str(value)[:30])  # pandas has NaN and NA for None
    found = "missing" if is_absent else f"of type {type(value).__name__}"
    raise SkillSpanError(f"The text is {found}. Give a string.")

"""The posting tokenizer, as spaCy wants it."""

from spacy.tokens import Doc
from spacy.util import DummyTokenizer
from spacy.vocab import Vocab

from ..errors import SkillSpanError
from ..text.tokens import split_tokens


class PostingTokenizer(DummyTokenizer):
    """Its rules are code, so it has nothing to save."""

    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab

    def __call__(self, text: str) -> Doc:
        try:
            text.encode()
        except UnicodeEncodeError as error:
            raise SkillSpanError(
                f"The text holds half of a surrogate pair at character {error.start}, which a Doc "
                'cannot store. Replace it first: text.encode(errors="replace").decode()'
            ) from error
        words, spaces = split_tokens(text)
        return Doc(self.vocab, words=words, spaces=spaces)

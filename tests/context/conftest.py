import re

import pytest
from spacy.vocab import Vocab

from spacy_skillspan.context.asking import find_contexts
from spacy_skillspan.pipeline.segmenter import sentence_ranges
from spacy_skillspan.pipeline.tokenizer import PostingTokenizer


@pytest.fixture(scope="session")
def contexts():
    """The contexts in a text, whose spans each start after a ^. No tagger takes part."""

    def find(marked):
        starts = [mark.start() - n for n, mark in enumerate(re.finditer(r"\^", marked))]
        text = marked.replace("^", "")
        return find_contexts(text, sentence_ranges(PostingTokenizer(Vocab())(text)), starts)

    return find

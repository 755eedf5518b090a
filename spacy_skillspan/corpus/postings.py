"""Labelled postings as plain lists, and as the Docs of a `.spacy` corpus file."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from ..errors import SkillSpanError, check_format
from ..io.replacing import replacing_file
from ..tagging.bio import GROUPS, LABELS, OUTSIDE, spans_to_tags, tags_to_spans

CORPUS_FORMAT = 1
_FORMAT_KEY = "skillspan_format"
# In a Doc's user_data: the groups that nobody labelled, which are neither learnt nor scored.
UNLABELLED_KEY = "unlabelled"


@dataclass
class Sentence:
    words: list[str]
    tags: dict[str, list[int]]  # for each group, one BIO tag per word

    def __getitem__(self, part: slice) -> "Sentence":
        return Sentence(self.words[part], {group: self.tags[group][part] for group in GROUPS})

    @property
    def has_spans(self) -> bool:
        return any(any(tags) for tags in self.tags.values())


def to_doc(vocab: Vocab, sentences: Sequence[Sentence], spaces: list[bool] | None = None) -> Doc:
    """Without `spaces`, spaCy's corpus reader keeps the gold tokens and does not re-tokenise."""
    doc = Doc(
        vocab,
        words=[word for sentence in sentences for word in sentence.words],
        spaces=spaces,
        sent_starts=[not i for sentence in sentences for i in range(len(sentence.words))],
    )
    for group in GROUPS:
        spans, offset = [], 0
        for sentence in sentences:
            for start, end in tags_to_spans(sentence.tags[group]):
                spans.append(Span(doc, offset + start, offset + end, LABELS[group]))
            offset += len(sentence.words)
        doc.spans[group] = spans
    return doc


def unlabelled_groups(doc: Doc) -> list[str]:
    return list(doc.user_data.get(UNLABELLED_KEY, ()))


def to_sentences(doc: Doc) -> list[Sentence]:
    tags = {
        group: spans_to_tags([(s.start, s.end) for s in doc.spans.get(group, [])], len(doc))
        for group in GROUPS
    }
    whole = Sentence([token.text for token in doc], tags)
    parts = doc.sents if doc.has_annotation("SENT_START") else [doc[:]]
    return [whole[part.start : part.end] for part in parts]


def write_corpus(docs: Iterable[Doc], path: Path) -> None:
    doc_bin = DocBin(attrs=["ORTH", "SENT_START"], store_user_data=True)
    for doc in docs:
        doc.user_data[_FORMAT_KEY] = CORPUS_FORMAT
        doc_bin.add(doc)
    with replacing_file(path) as draft:
        doc_bin.to_disk(draft)


def _corpus_paths(train: str | None, extra: str | list[str] | None) -> list[Path]:
    others = extra if isinstance(extra, list) else [extra]
    return [Path(name) for name in (train, *others) if name]


def corpus_files(path: Path) -> list[Path]:
    """A corpus is one `.spacy` file, or a folder of them."""
    files = sorted(path.glob("*.spacy")) if path.is_dir() else [path]
    if not files or not files[0].is_file():
        raise SkillSpanError(f"No corpus at {path}. Make it with `spacy project run corpus`.")
    return files


def read_corpus(vocab: Vocab, path: Path) -> Iterator[Doc]:
    for file in corpus_files(path):
        try:
            doc_bin = DocBin(store_user_data=True).from_disk(file)
        except (ValueError, KeyError, TypeError) as error:
            raise SkillSpanError(f"{file} is damaged, or no DocBin. Make it again.") from error
        for doc in doc_bin.get_docs(vocab):
            check_format(str(file), doc.user_data.get(_FORMAT_KEY, 1), CORPUS_FORMAT)
            yield doc


def read_sentences(path: Path) -> list[Sentence]:
    return [sentence for doc in read_corpus(Vocab(), path) for sentence in to_sentences(doc)]


def as_raw_text(doc: Doc) -> Doc:
    """The posting spaced as it was written, with a line break where a sentence has no stop."""
    sentences = to_sentences(doc)
    for sentence in sentences[:-1]:
        if sentence.words[-1][-1] not in ".!?":
            sentence.words.append("\n")
            for tags in sentence.tags.values():
                tags.append(OUTSIDE)
    words = [word for sentence in sentences for word in sentence.words]
    spaces = [
        word not in ("\n", "(") and following not in ("\n", *".,:;!?)")
        for word, following in zip(words, [*words[1:], "\n"], strict=True)
    ]
    return to_doc(doc.vocab, sentences, spaces)

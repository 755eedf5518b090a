"""Make a tiny random encoder whose vocabulary fits a corpus."""

from pathlib import Path

from spacy.vocab import Vocab

from spacy_skillspan.cli.running import run_script
from spacy_skillspan.corpus.postings import read_corpus
from spacy_skillspan.layers.tiny import make_tiny_encoder


def main(corpus: Path, output: Path) -> None:
    make_tiny_encoder((token.text for doc in read_corpus(Vocab(), corpus) for token in doc), output)


if __name__ == "__main__":
    run_script(main)

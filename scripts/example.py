"""Tag an example with an installed pipeline."""

from pathlib import Path

import spacy
from wasabi import table

from spacy_skillspan.cli.running import run_script
from spacy_skillspan.io.replacing import replace_text
from spacy_skillspan.tagging.bio import GROUPS

POSTING = """We are hiring a data engineer.
- You will design data pipelines and mentor junior colleagues.
- You know Python, SQL and Docker, and you are fluent in German."""


def main(pipeline: str, output: Path) -> None:
    nlp = spacy.load(pipeline)
    doc = nlp(POSTING)
    rows = [
        (span.label_, span.text, f"{score:.2f}")
        for group in GROUPS
        for span, score in zip(doc.spans[group], doc.spans[group].attrs["scores"], strict=True)
    ]
    spans = table(rows, header=("Label", "Span", "Probability"), divider=True)
    text = f"{pipeline} (encoder: {nlp.meta['encoder']})\n\n{POSTING}\n{spans}"
    replace_text(output, text)
    print(text)


if __name__ == "__main__":
    run_script(main)

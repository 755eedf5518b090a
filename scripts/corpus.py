"""Get the SkillSpan corpus, check it, and convert it to one Doc per posting."""

from pathlib import Path
from typing import Annotated

import spacy
import srsly
from typer import Option
from wasabi import msg

from spacy_skillspan.cli.running import run_script
from spacy_skillspan.corpus.assets import Asset, locate
from spacy_skillspan.corpus.postings import write_corpus
from spacy_skillspan.corpus.skillspan import SPLITS, read_split
from spacy_skillspan.tagging.bio import GROUPS


def main(
    output: Path,
    data: Annotated[Path | None, Option(envvar="SKILLSPAN_DATA")] = None,
    sample: Annotated[Path | None, Option(help="Convert this folder, with no checksums.")] = None,
    project: Path = Path("project.yml"),
) -> None:
    assets = [
        Asset(Path(a["dest"]), a["url"], a["checksum"]) for a in srsly.read_yaml(project)["assets"]
    ]
    files = {a.dest.name: sample / a.dest.name if sample else locate(a, data) for a in assets}
    for split in SPLITS:
        docs = list(read_split(spacy.blank("en").vocab, files, split))
        write_corpus(docs, output / f"{split}.spacy")
        spans = ", ".join(f"{sum(len(doc.spans[g]) for doc in docs):,} {g}" for g in GROUPS)
        msg.good(f"{split}: {len(docs)} postings, {sum(map(len, docs)):,} tokens, {spans}")


if __name__ == "__main__":
    run_script(main)

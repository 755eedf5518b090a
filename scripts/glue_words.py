"""Count the words by which the tokenizer tells glued list items from names."""

import json
import re
from collections import Counter
from pathlib import Path
from typing import Annotated

import srsly
from typer import Option
from wasabi import msg

from spacy_skillspan import read_postings
from spacy_skillspan.cli.running import run_script
from spacy_skillspan.io.replacing import replace_text
from spacy_skillspan.text.glue import WORDS_FILE, case_changes

LINE_START = re.compile(r"(?:^|[•·:])[\W\d]{0,6}([A-Z][a-z]+) [a-z]", re.MULTILINE)
FEWEST_USES, FEWEST_SURE_USES = 3, 12
VOCABULARY = WORDS_FILE.parent.parent / "items" / "vocabulary"


def main(
    data: Annotated[Path, Option(envvar="SKILLSPAN_EXTRA_DATA", help="See docs/training.md.")],
) -> None:
    def column(file: str, name: str) -> set[str]:
        return {row.text or "" for row in read_postings(data / file, text_columns=[name])}

    names = column("onet/technology-skills.tsv.gz", "Example")
    names |= {row["name"] for row in srsly.read_gzip_jsonl(data / "names/technologies.jsonl.gz")}
    names |= {path.read_text(encoding="utf-8") for path in VOCABULARY.glob("*.csv")}
    pairs = {(left, right) for name in names for _, left, right in case_changes(name)}
    name_endings = Counter(right for _, right in pairs)

    openers = Counter(task.split()[0] for task in column("onet/task-statements.tsv.gz", "Task"))
    for source in ("linkedin", "emscad"):
        for text in column(f"postings/{source}.jsonl.gz", "text"):
            glued = (right for _, left, right in case_changes(text) if is_plain(left))
            openers.update({*glued, *LINE_START.findall(text)})
    counts = {word: n for word, n in openers.items() if re.fullmatch("[A-Z][a-z]+", word)}
    lists = {
        "sure_openers": [
            word
            for word, count in counts.items()
            if count >= FEWEST_SURE_USES * (1 + 4 * name_endings[word])
        ],
        "openers": [
            word for word, count in counts.items() if count >= FEWEST_USES + name_endings[word]
        ],
    }
    lists["names"] = [
        (left + right).lower()
        for left, right in pairs
        if right in lists["openers"] or is_plain(left) or len(left) > 7
    ]
    joined = {name: " ".join(sorted(set(words))) for name, words in lists.items()}
    replace_text(WORDS_FILE, json.dumps(joined, indent=1) + "\n")
    msg.good(", ".join(f"{len(words):,} {name}" for name, words in lists.items()))


def is_plain(part: str) -> bool:
    return len(part) > 2 and part.islower()


if __name__ == "__main__":
    run_script(main)

"""Compare the postings that count a tool as an item with those that a careful search finds."""

import re
from pathlib import Path
from typing import Annotated

import srsly
from typer import Argument, Option
from wasabi import msg

from spacy_skillspan.cli.running import run_script
from spacy_skillspan.io.replacing import replace_text

# Model-written, and independent of the vocabulary. A name that is also a word keeps its capital.
SEARCHES = {
    "Python": r"(?i:python)",
    "Java": r"(?:Java|JAVA)(?! ?(?i:script)|One)",
    "JavaScript": r"(?i:java ?script)|(?<!\.)JS",
    "SQL": r"(?<![Nn]o[ -]|My[ -])(?<![LT][/-])(?<!Postgre)(?i:sql)(?! ?(?i:server))",
    "C++": r"[Cc]\+\+",
    "C#": r"(?<![0-9])[Cc]#",
    "PHP": r"(?i:php)",
    "HTML": r"(?<!\.)(?i:html)5?",
    "CSS": r"(?i:css)3?",
    "Linux": r"(?i:linux)",
    "Git": r"(?i:git)(?!Hub|Lab)",
    "Amazon Web Services": r"AWS|(?i:amazon web services)",
    "Microsoft Excel": r"(?:Excel|EXCEL)(?! (?:in|at) )|(?i:(?:(?<=ms |ft )|(?<=word, ))excel)",
    "Microsoft PowerPoint": r"(?i:power ?point)",
    "Microsoft Outlook": r"Outlook|OUTLOOK",
    "Salesforce": r"Sales[Ff]orce|SALESFORCE|SFDC|salesforce\.com",
    "SAP": r"SAP",
    "Tableau": r"(?i:tableau)",
    "Adobe Photoshop": r"(?i:photoshop)",
    "AutoCAD": r"(?i:auto ?cad)",
}
# Scrapers glue list items together, so a change to or from a capital also ends a word.
_START, _END = r"(?:(?<![A-Za-z])|(?<=[a-z]{3})(?=[A-Z]))", r"(?:(?![A-Za-z])|(?=[A-Z][a-z]))"


def main(
    results: Annotated[Path, Argument(help="JSON lines from `skillspan extract`.")],
    output: Annotated[Path, Option()],
) -> None:
    searches = {tool: re.compile(f"{_START}(?:{s}){_END}") for tool, s in SEARCHES.items()}
    tallies = {tool: {"searched": 0, "counted": 0, "both": 0} for tool in SEARCHES}
    differences = []
    for record in srsly.read_jsonl(results):
        spans = {item["name"]: span for span in record["spans"] for item in span["items"]}
        for tool, search in searches.items():
            match, span = search.search(record["text"]), spans.get(tool)
            for name, is_so in (("searched", match), ("counted", span), ("both", match and span)):
                tallies[tool][name] += bool(is_so)
            if bool(match) != bool(span):
                start = span["start"] if span else match.start() if match else 0
                around = record["text"][max(start - 70, 0) : start + 70]
                differences.append({"tool": tool, "counted": bool(span), "text": around})
    total = {name: sum(t[name] for t in tallies.values()) for name in tallies["Python"]}
    rows = [(tool, *tally.values()) for tool, tally in {**tallies, "All": total}.items()]
    msg.table(rows, header=["Tool", "Searched", "Counted", "Both"], divider=True)
    found, confirmed = (total["both"] / max(total[name], 1) for name in ("searched", "counted"))
    msg.text(f"Counted {found:.1%} of the search's finds; it confirms {confirmed:.1%} of counts.")
    scores = {"tools": tallies, "all": total, "differences": differences}
    replace_text(output, srsly.json_dumps(scores, 2), [results])


if __name__ == "__main__":
    run_script(main)

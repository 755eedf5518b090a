"""Results on a terminal."""

from collections import Counter

from rich.console import Console
from rich.text import Text

from ..records import Record
from ..text.outline import NOT_ASKED_FOR, credit_for, outline, years_text
from .running import printable, say

_STYLES = {"SKILL": "on #ffe3a3 #1c2330", "KNOWLEDGE": "bold underline #2b7de9"}
_WARNINGS = {
    "not_english": "not in English (warning `{}`), where little is found.",
    "more_postings": "held a page of several postings (warning `{}`), and only the first was read.",
}
_ERRORS_SHOWN = 5
_PHRASES_COUNTED, _PHRASES_SHOWN = 20_000, 8


class Summary:
    def __init__(self) -> None:
        self.postings = self.failed = 0
        self.credit = ""
        self.labels: Counter[str] = Counter()
        self.warnings: Counter[str] = Counter()
        self.phrases: Counter[str] = Counter()

    def add(self, record: Record) -> None:
        self.postings += 1
        self.credit = self.credit or credit_for(record["spans"])
        self.labels.update(span["label"] for span in record["spans"])
        if len(self.phrases) < _PHRASES_COUNTED:
            wanted = (
                entries
                for heading, entries in outline(record["spans"]).items()
                if heading not in NOT_ASKED_FOR
            )
            self.phrases.update(dict.fromkeys((e.name for entries in wanted for e in entries), 1))
        self.warnings.update(record.get("warnings", ()))
        if record["error"]:
            self.failed += 1
            if self.failed <= _ERRORS_SHOWN:
                say(f"{record['id']}: {record['error']}")

    def line(self, total: int, failed: int) -> str:
        spans = f"{self.labels['SKILL']:,} skill and {self.labels['KNOWLEDGE']:,} knowledge spans"
        scope = f" in the last {self.postings:,}" if self.postings < total else ""
        line = f"{total:,} posting{'s' * (total != 1)}, {failed:,} failed: {spans}{scope}."
        for code, count in self.warnings.most_common():
            line += f" {count:,} " + _WARNINGS.get(code, "with the warning `{}`.").format(code)
        return line


def show_record(record: Record) -> None:
    console = Console(highlight=False)
    console.rule(Text(printable(record["id"])), align="left", style="dim")
    text = Text(printable(record["text"]))
    for label, style in _STYLES.items():
        for span in record["spans"]:
            if span["label"] == label:
                text.stylize(style, span["start"], span["end"])
    text.rstrip()
    console.print(text)
    for heading, entries in outline(record["spans"]).items():
        names = (f"{e.name} ({years_text(e.years)})" if e.years else e.name for e in entries)
        console.print(Text.assemble((f"  {heading}: ", "bold"), printable(" · ".join(names))))
    links = {s["text"]: s["concept"]["label"] for s in record["spans"] if s.get("concept")}
    for phrase, concept in links.items():
        console.print(Text(printable(f"  {phrase} → {concept}"), style="dim"))


def show_legend(summary: Summary) -> None:
    console = Console(highlight=False)
    console.rule(style="dim")
    console.print(*(Text(label.title(), style=style) for label, style in _STYLES.items()), sep="  ")
    repeated = [f"{p} ({n})" for p, n in summary.phrases.most_common(_PHRASES_SHOWN) if n > 1]
    if repeated:
        console.print(Text(printable(f"In most postings: {', '.join(repeated)}")))
    if summary.credit:
        console.print(summary.credit, style="dim")

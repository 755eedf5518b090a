import csv
import json
import re
from itertools import count

import pytest

from spacy_skillspan.io.writers.results import write_results
from spacy_skillspan.items.counting import ItemFinder
from spacy_skillspan.linking.links import linked_item


@pytest.fixture(scope="session")
def posting():
    """A record whose spans are in [brackets] for knowledge and in {braces} for skills.

    `fields` gives the further fields of spans, by their text. `links` is for a run with a taxonomy.
    Each text gets its own ending unless `is_repost`, so that no two are the same.
    """
    finder, numbers = ItemFinder(), count(1)

    def make(marked, fields=None, *, links=None, is_old=False, is_repost=False, **meta):
        number, spans = next(numbers), []
        for place, match in enumerate(re.finditer(r"\[(.*?)\]|\{(.*?)\}", marked)):
            text, start = match[0][1:-1], match.start() - 2 * place
            label = "KNOWLEDGE" if match[1] else "SKILL"
            span = {"label": label, "text": text, "start": start, "end": start + len(text)}
            items = finder.of_phrase(text, label)
            if links is not None:
                name = links.get(text)
                uri = f"http://data.europa.eu/esco/skill/{name}"
                concept = name and {"uri": uri, "label": name, "score": 0.9}
                span |= {"concept": concept, "candidates": [concept] if concept else []}
                items = [linked_item(item, concept) for item in items]
            if not is_old:
                span |= {"items": items, "section": None, "need": None, "years": None}
            spans.append(span | {"score": 0.9} | (fields or {}).get(text, {}))
        text = re.sub(r"[][{}]", "", marked) + ("" if is_repost else f"\nReference {number}")
        record = {"id": f"p{number}", "text": text, "meta": meta, "error": None, "spans": spans}
        return record | {"model": "m", "format": 1}

    return make


@pytest.fixture(scope="session")
def save_as():
    def save(records, path):
        keep = list({name: None for record in records for name in record["meta"]})
        linked = any("concept" in span for record in records for span in record["spans"])
        write_results(records, path, keep=keep, linked=linked, notify=print)
        return path

    return save


@pytest.fixture
def save(save_as, tmp_path):
    return lambda records, name="results.jsonl": save_as(records, tmp_path / name)


class Report:
    def __init__(self, path, said):
        self.path, self.said, self.html = path, said, path.read_text(encoding="utf-8")
        self.data = json.loads(re.search(r'type="application/json">(.*?)</script', self.html)[1])
        self.items = {item["name"]: item for item in self.data["items"]}

    def table(self, name, *columns):
        with self.path.with_name(f"report-{name}.csv").open(encoding="utf-8-sig") as file:
            return [tuple(row[column] for column in columns) for row in csv.DictReader(file)]

    @property
    def counts(self):
        return {name: int(postings) for name, postings in self.table("demand", "name", "postings")}


@pytest.fixture
def report(cli, tmp_path):
    """Runs `skillspan report`, and gives what it wrote and said."""
    path = tmp_path / "report.html"
    return lambda *arguments: Report(path, cli("report", *arguments, "-o", path).stderr)

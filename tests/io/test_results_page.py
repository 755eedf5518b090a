import json
import shutil

import pytest

from spacy_skillspan.io.writers.results_page import write_results_page
from spacy_skillspan.records import ESCO_CREDIT, ESCO_PREFIX, Posting, make_record

TEXT = "🚀 write SQL reports. Java is a plus. We teach yoga. https://example.com/" + "a" * 200
HOSTILE = '"><img src=x onerror=alert(1)>'


def span(label, text, name, kind="phrase", **fields):
    start = TEXT.index(text)
    place = {"label": label, "text": text, "start": start, "end": start + len(text), "score": 0.75}
    items = [{"name": name, "kind": kind, "uri": None}]
    unknown = dict.fromkeys(("section", "need", "years", "concept", "category"))
    return place | {"items": items, "candidates": []} | unknown | fields


def link(uri, label):
    return {"uri": uri, "label": label, "score": 0.9}


@pytest.fixture
def shown(page, tmp_path):
    spans = [
        span("SKILL", "write SQL reports", HOSTILE, section="duties"),
        span("KNOWLEDGE", "SQL", "SQL", "tool", need="required", years=3)
        | {"concept": link(f"{ESCO_PREFIX}skill/1", "SQL"), "category": link("c", "databases")},
        span("KNOWLEDGE", "Java", "Java", "tool", need="preferred")
        | {"concept": link("javascript:alert(1)", HOSTILE)},
        span("KNOWLEDGE", "yoga", "yoga", section="benefits"),
    ]
    postings = [Posting(HOSTILE, TEXT, {HOSTILE: 0}), *[Posting("same", "Apply now.")] * 40]
    records = [make_record(p, spans if p.text == TEXT else [], "m") for p in postings]
    records.append(make_record(Posting("de", "Wir suchen Sie."), [], "m", ["not_english"]))
    records.append(make_record(Posting("", None, error="The text is missing."), [], "m"))
    write_results_page(iter(records), tmp_path / "page.html")
    page.goto((tmp_path / "page.html").as_uri())
    return page


def test_a_posting_shows_overlaps_items_needs_and_links(shown):
    first = shown.locator("article").first
    assert first.locator(".posting").text_content() == TEXT
    assert first.locator(".posting .SKILL.KNOWLEDGE").all_text_contents() == ["SQL"]
    assert first.locator(".outline > *").all_text_contents() == [
        *("Required", "SQL tool 3+ years", "Preferred", "Java tool"),
        *("In the duties", HOSTILE, "In the benefits", "yoga"),
    ]
    first.locator("summary").click()
    cells = ["SQL", "Knowledge", "SQL tool", "Required, 3+ years", "SQL", "databases", "0.75"]
    assert first.locator("tbody tr").nth(1).locator("td").all_text_contents() == cells
    assert first.locator("table a").all_text_contents() == ["SQL"]
    assert f"{HOSTILE}: 0" in first.inner_text() and shown.locator("img").count() == 0
    assert ESCO_CREDIT in shown.inner_text("footer")


def test_spans_that_touch_are_set_apart(page, tmp_path):
    spans = [span("SKILL", text, text) for text in ("wri", "te SQL reports")]
    spans.append(span("KNOWLEDGE", "SQL", "SQL"))
    write_results_page([make_record(Posting("1", TEXT), spans, "m")], tmp_path / "page.html")
    page.goto((tmp_path / "page.html").as_uri())
    gaps = "marks => marks.map(mark => getComputedStyle(mark).marginLeft != '0px')"
    assert page.locator(".posting mark").evaluate_all(gaps) == [False, True, False, False]


def test_the_index_lists_every_posting_and_leads_to_it(shown):
    rows = shown.locator("#index tbody tr")
    assert rows.count() == 43 and "43 postings, of which 1 failed" in shown.inner_text("body > p")
    assert rows.first.locator(".number").all_text_contents() == ["1", "3"]
    assert "Failed" in rows.last.inner_text() and "not English" in rows.nth(41).inner_text()
    rows.nth(41).locator("a").click()
    assert "does not seem to be in English" in shown.text_content("article:target")


def test_the_page_is_readable_in_every_view(shown, check_views, view):
    shown.locator("summary").click()
    check_views()
    view("print")
    assert shown.locator("#index").evaluate("index => index.scrollHeight == index.clientHeight")


def test_results_without_items_or_postings_still_give_a_page(root, tmp_path):
    lines = (root / "tests/releases/0.1.0/results.jsonl").read_text().splitlines()
    write_results_page(map(json.loads, lines), tmp_path / "old.html")
    assert "<dd>Python</dd>" in (tmp_path / "old.html").read_text()
    write_results_page([], tmp_path / "empty.html")
    assert "0 postings" in (tmp_path / "empty.html").read_text()


def test_a_taxonomy_is_credited_even_when_nothing_is_linked(cli, root, tmp_path):
    index = shutil.copytree(root / "tests/releases/0.1.0/index", tmp_path / "index")
    about = json.loads((index / "index.json").read_text())
    (index / "index.json").write_text(json.dumps(about | {"credit": ESCO_CREDIT}))
    (tmp_path / "a.txt").write_text("Apply by March.")
    cli("extract", tmp_path / "a.txt", "--taxonomy", index, "-o", tmp_path / "page.html")
    assert ESCO_CREDIT in (tmp_path / "page.html").read_text()

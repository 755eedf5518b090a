import json

import pytest

from spacy_skillspan.extraction.cleaning import cleaned
from spacy_skillspan.records import Posting
from spacy_skillspan.text.parts import JoinedText, Part
from spacy_skillspan.text.reading import read


def clean(text, html=True):
    return cleaned(Posting("1", text), html)


@pytest.mark.parametrize(
    ("damaged", "text"),
    [
        ("Youâ€™ll use â€¢Excel", "You’ll use •Excel"),
        ("The cityÃ¢â‚¬â„¢s café", "The city’s café"),
        ("<p>Voil\xc3\xa0 Go&acirc;&euro;&trade;s</p>", "Voilà Go’s"),
        (r"Needs:\r\nGo\r\nSQL in C:\temp\new", "Needs:\nGo\nSQL in C:\\temp\\new"),
        (str(["Plan menus", "Cook\nWash 'up'", None]), "Plan menus\nCook\nWash 'up'"),
        (str("Café\nSQL".encode()), "Café\nSQL"),
        ("R&amp;amp;D&amp;#xa;Go", "R&D\nGo"),
        ("\x1b[32mPython\x1b[0m", "Python"),
        ("Use%20C%2B%2B%20daily", "Use C++ daily"),
        ("ﬁnancial re-\nporting, problem-\nsolving", "financial reporting, problem-solving"),
        ("Both pre-\nand post-sales", "Both pre- and post-sales"),
    ],
)
def test_damage_is_repaired_unless_the_text_is_to_stay_as_it_is(damaged, text):
    assert clean(damaged).text == text
    assert clean(damaged, html=False).text == damaged


@pytest.mark.parametrize(
    "text",
    [
        r"Linux\network skills, and the share \\files\reports",
        "Markdown: C\\+\\+ and full\\-time\n\nNext",
        "See https://example.com/a%20b%20c for 100%25",
        "[Remote] São Paulo, Île-de-France, NÃO, 20°C",
        "Duties -\nplanning, and Zorblat-\nbased tools",
        "None of these is needed.",
    ],
)
def test_sound_text_is_unchanged(text):
    assert clean(text).text == text


@pytest.mark.parametrize("value", ["nan", " NULL ", "#N/A", float("nan"), None])
def test_a_marker_for_no_value_is_missing_text(value):
    assert "missing" in clean(value).error


def test_fields_are_joined_under_their_headings_and_each_once():
    parts = [
        Part(None, "<p>Join us. You will plan the weekly menus.</p><ul><li>Go</li></ul>"),
        Part("Summary", "You will plan the weekly me..."),
        Part("Requirements", "You will plan the weekly menus.\nGo\nList<T>\nPlan"),
        Part("Skills", "<h3>Skills</h3>SQL"),
    ]
    assert clean(JoinedText.of(parts)).text == (
        "Join us. You will plan the weekly menus.\n• Go\n\n"
        "Requirements:\nList<T>\nPlan\n\nSkills\n\nSQL"
    )


def test_a_page_in_a_field_warns_of_its_other_postings():
    jobs = [{"@type": "JobPosting", "description": f'Use "{n}".\nNow.'} for n in ("Go", "SQL")]
    posting = clean(f'<html><script type="application/ld+json">{json.dumps(jobs)}</script></html>')
    assert (posting.text, posting.warnings) == ('Use "Go".\nNow.', ("more_postings",))


def test_the_model_reads_only_the_start_of_a_run_of_punctuation():
    tokens = ["Go", *"!?" * 5000, "." * 5000, "SQL", "." * 5000]
    assert read(tokens, range(len(tokens))).words == ["Go", *"!?" * 4, "SQL", "." * 8]

import html
import json

import pytest

from spacy_skillspan.text.markup import page_to_text, to_text

FRAGMENT = (
    "<h2>Needs</h2><ul><li><p>R&amp;D <b>work</b></p></li><li>SQL,\n Go</li></ul>Pay<br>Place"
)
TEXT = "Needs\n• R&D work\n• SQL, Go\n\nPay\nPlace"


@pytest.mark.parametrize("escapes", [0, 1, 2])
def test_items_and_headings_get_their_own_lines(escapes):
    content = FRAGMENT
    for _ in range(escapes):
        content = html.escape(content)
    assert to_text(content) == TEXT


@pytest.mark.parametrize(
    "text", ["List<T> and a < b > c", "<ORGANIZATION>\r\n uses <div>", "R&D &c"]
)
def test_plain_text_is_unchanged(text):
    assert to_text(text) == text


def test_inline_tags_keep_the_line_breaks_around_them():
    assert to_text("<b>Needs</b>\nSQL\nGo") == "Needs\nSQL\nGo"


def test_a_page_loses_scripts_and_navigation():
    page = f"<html><body><nav><script>x</script>Home</nav>{FRAGMENT}<footer>Legal</footer></body>"
    assert page_to_text(page) == to_text(page) == TEXT


def test_a_job_posting_is_preferred_to_the_page():
    graph = {"@graph": [{"@type": "WebSite"}, {"@type": ["JobPosting"], "description": FRAGMENT}]}
    scripts = "".join(
        f'<script type="application/ld+json">{s}</script>' for s in ("{", json.dumps(graph))
    )
    assert page_to_text(f"<html><head>{scripts}</head><body>Other jobs</body></html>") == TEXT


def test_deep_nesting_is_read():
    assert to_text("<div>" * 3000 + "SQL" + "</div>" * 3000) == "SQL"


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("<b>If</b> a<b and c>d, or x <5, use SQL", "If a<b and c>d, or x <5, use SQL"),
        ("<p>Know <script> and <textarea>.</p>SQL", "Know <script> and <textarea>.\n\nSQL"),
        ("<p>List<T> at <ORGANIZATION></p>", "List<T> at <ORGANIZATION>"),
        ("<p>Mail <jobs@example.com> <!-- now</p>", "Mail <jobs@example.com> <!-- now"),
        ("<p>Go<!-- a note --><script>if (a<b) x()</script></p>", "Go"),
        ("<p><b>Py</b><i>thon</i></p>", "Python"),
        ('<div><a href="#">Go</a><a href="#">Rust</a></div>', "Go\n\nRust"),
        ("Intro<h3>Nice to have</h3>Go", "Intro\n\nNice to have\n\nGo"),
        ("<div>" * 600 + "<h3>Needs</h3>Go<p>SQL</p>", "Needs\n\nGo\n\nSQL"),
    ],
)
def test_no_word_is_lost_or_glued(content, text):
    assert to_text(content) == text


def test_a_page_loses_its_icons_but_not_what_a_dialog_covers():
    icon = '<span aria-hidden="true">check_circle</span>'
    page = f'<span aria-hidden="true"><p>{icon}You know SQL.</p></span><dialog>Cookies</dialog>'
    assert page_to_text(page) == "You know SQL."

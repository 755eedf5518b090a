import pytest

from spacy_skillspan.io.writers.pages import templates

MARKS = """<p>Plain <mark class="SKILL">skill</mark> <mark class="KNOWLEDGE">knowledge</mark>
<mark class="SKILL KNOWLEDGE">both</mark> <span class="tag">tag</span> <a href="#">link</a></p>
<p class="note">note</p><p class="error">error</p><p class="warning">warning</p>
<button class="primary">button</button>"""


def show(page, body):
    source = '{% extends "io/writers/page.html" %}{% block body %}' + body + "{% endblock %}"
    page.set_content(templates().from_string(source).render())


def test_both_groups_are_told_apart_without_colour_in_every_view(page, view):
    show(page, MARKS)
    cues = """marks => marks.map(getComputedStyle).map(
        style => [style.borderTopWidth != "0px", style.textDecorationLine == "underline"])"""
    for name in ("desktop", "phone", "dark", "forced", "print"):
        assert view(name) == [], name
        assert page.locator("mark").evaluate_all(cues) == [[1, 0], [0, 1], [1, 1]], name


def test_the_check_of_a_page_notices_each_fault(page, view):
    for body, name, fault in [
        ('<p style="width: 500px">wide</p>', "phone", "overflows"),
        ('<svg viewBox="0 0 1200 99"><text y="20">tiny</text></svg>', "phone", "under 10 px"),
        ('<p style="color: #222">dim</p>', "dark", "faint"),
        ('<p title="more">less</p>', "desktop", "only on hover"),
    ]:
        show(page, body)
        assert any(found.startswith(fault) for found in view(name)), fault


def test_a_missing_browser_fails_in_ci(program, monkeypatch):
    monkeypatch.setenv("CI", "true")
    with pytest.raises(pytest.fail.Exception, match="not on PATH"):
        program("no-such-browser")

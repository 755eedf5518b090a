import pytest
from playwright.sync_api import expect

from spacy_skillspan import Extractor
from spacy_skillspan.records import ESCO_CREDIT, MAX_CHARACTERS

expect.set_options(timeout=60_000)


def find(page, text="You know Python."):
    """Sends a text, and returns the page's status line once it has an outcome."""
    page.evaluate("text => document.getElementById('text').value = text", text)
    page.click("#find")
    expect(page.locator("#stop")).to_be_hidden()
    return page.inner_text("#status")


def test_the_example_shows_items_needs_and_links_in_every_view(server, page, check_views):
    page.goto(server)
    check_views()
    page.click("#example")
    expect(page.locator("#status")).to_contain_text("Found")
    outline = page.inner_text(".outline")
    required, preferred = outline.split("Required")[1].split("Preferred")
    assert "Python (programming language)" in page.inner_text(".spans")
    assert "Python" in required and "3+ years" in required and "German" in preferred
    assert ESCO_CREDIT not in page.inner_text("body")  # this taxonomy is not ESCO
    check_views()


def test_the_credit_is_shown_even_when_nothing_is_linked(listen, page, monkeypatch):
    monkeypatch.setattr(Extractor, "credit", ESCO_CREDIT)
    page.goto(listen().address)
    assert find(page, "Apply by March.").startswith("Found 0 spans")
    assert page.inner_text("#credit") == ESCO_CREDIT


def test_pasted_html_is_read_as_text_and_what_it_shows_stays_text(listen, page):
    page.goto(listen().address)
    find(page, "<p>🚀 &lt;img src=x onerror=alert(1)&gt;</p><ul><li>Python&nbsp;and SQL</li></ul>")
    assert page.inner_text(".posting") == "🚀 <img src=x onerror=alert(1)>\n• Python and SQL"
    marked = page.locator(".posting mark").all_inner_texts()
    assert marked[-2:] == ["Python", "SQL"] and page.locator("img").count() == 0


def test_a_wrong_key_is_named_and_any_letter_works_in_the_right_one(listen, page):
    page.goto(listen("hasło-é").address)
    page.fill("#key", "haslo")
    assert "The API key is wrong" in find(page)
    page.fill("#key", "hasło-é ")
    assert find(page).startswith("Found 1 span with")


def test_a_stopped_service_is_named_and_leaves_no_old_result(listen, page):
    service = listen()
    page.goto(service.address)
    assert find(page).startswith("Found")
    service.stop()
    assert "cannot be reached" in find(page) and page.inner_text("#posting") == ""


def test_what_a_proxy_answers_is_put_in_plain_words(listen, page):
    page.goto(listen().address)
    for status, words in [
        (502, "not answering behind its proxy"),
        (413, "too long"),
        (200, "sign in again"),
        (500, "could not answer (error 500)"),
    ]:
        reply = {"status": status, "content_type": "text/html", "body": "<h1>nginx</h1>"}
        page.route("**/v1/extract", lambda route, _, reply=reply: route.fulfill(**reply), times=1)
        assert words in find(page)


@pytest.mark.parametrize(
    ("body_bytes", "characters", "words"),
    [(1000, 1001, "this service accepts 1,000"), (5_000_000, MAX_CHARACTERS + 1, "over the limit")],
)
def test_an_overlong_text_is_told_the_limit(listen, page, body_bytes, characters, words):
    page.goto(listen(body_bytes=body_bytes).address)
    assert words in find(page, (("x" * 99 + "\n") * characters)[:characters] + "x")


def test_a_hung_request_times_out_or_can_be_stopped(listen, page):
    page.clock.install()
    page.goto(listen().address)
    page.route("**/v1/extract", lambda route: None)
    page.click("#example")
    page.click("#stop")
    expect(page.locator("#status")).to_have_text("Stopped.")
    page.click("#find")
    expect(page.locator("#status")).to_have_text("Working…")
    page.clock.fast_forward(31_000)
    expect(page.locator("#status")).to_contain_text("did not answer within 30 seconds")

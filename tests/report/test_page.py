"""The page in a browser."""

from contextlib import closing

import pypdfium2
import pytest

MARKUP = "</script><img src=x onerror=alert(1)> $a_$"
LONG_NAME = "Donaudampfschifffahrtsgesellschaftskapitänsmützenherstellungsbetriebsleitung"


@pytest.fixture(scope="module")
def address(cli, save_as, posting, tmp_path_factory):
    """Two years of postings in eight cities. Excel is rare, and Python rises."""
    fields = {
        "Python": {"section": "requirements", "need": "required", "years": 3},
        "Docker": {"section": "requirements", "need": "preferred"},
        "SQL": {"category": {"uri": "c", "label": "databases", "score": 0.8}},
    }

    def make(text, number, city=None):
        day = f"{2023 + number // 120}-{1 + number // 10 % 12:02}-15"
        city = city or f"{LONG_NAME} {number % 7}"
        return posting(text, fields, links={}, city=city, day=day, firm=f"Firm {number % 9}")

    common = f"[SQL], [Docker], [C++] and [{LONG_NAME}]. A [BSc]. You {{shear wool}}."
    records = [make(common + " [Python]." * (n > 110), n) for n in range(240)]
    records += [
        make("In Hull we want [MS Excel] and [python3].", 5, "Hull"),
        make("Here we want [Excel] and [C#].", 6),
        make(f"Use [{MARKUP}] now.", 7, MARKUP) | {"id": MARKUP},
    ]
    folder = tmp_path_factory.mktemp("page")
    options = ["--by", "city", "--date", "day", "--employer", "firm", "--top", 3]
    cli("report", save_as(records, folder / "r.jsonl"), *options, "-o", folder / "r.html")
    return (folder / "r.html").as_uri()


@pytest.fixture
def search(page, address):
    page.goto(address)

    def search(query):
        page.fill("#search", query)
        return page.locator("#results > table > tbody > tr > td > button.item").all_inner_texts()

    return search


def test_search_finds_any_item_by_any_wording(page, search):
    assert "Excel" not in page.inner_text("#demand")
    assert search("ms exc") == ["Microsoft Excel"]
    opened = page.inner_text("#results .details")
    assert "In 2 of 243 postings, or 0.8% (95% interval 0.2–3.0%)" in opened
    assert "“Excel” (1), “MS Excel” (1)" in opened and "2 employers" in opened
    assert "In Hull we want MS Excel" in opened and "Hull\t100.0%" in opened
    assert page.locator("#results .details svg[role=img]").is_visible()
    assert search("B.Sc.") == ["bachelor's degree"]
    assert (search("c++"), search("C#")) == (["C++"], ["C#"])
    assert search("cobol") == [] and "No item" in page.inner_text("#status")
    assert "holds all" in page.inner_text("#held")


def test_the_filters(page, search):
    page.select_option("#kind", "skill")
    assert search("") == ["shear wool"]
    page.select_option("#kind", "tool")
    page.select_option("#need", "preferred")
    assert search("") == ["Docker"]
    page.select_option("#need", "required")
    assert search("") == ["Python"]
    assert page.inner_text("#results td[data-label=Postings]") == "129"
    assert "median experience asked for is 3 years" in page.inner_text("#results")


def test_a_companion_opens_in_place(page, report, save, posting):
    texts = ["[Docker] and [Kubernetes]"] * 8 + ["[SQL]"] * 20
    page.goto(report(save(list(map(posting, texts)))).path.as_uri())
    page.click("#tool >> text=Docker")
    assert page.locator(".details button.item").all_inner_texts() == ["Kubernetes"]
    page.click(".details button.item")
    assert page.inner_text(".details strong") == "Kubernetes"
    page.click("#tool >> text=Docker")
    assert page.locator(".details").count() == 0


def test_a_row_in_a_group_shows_that_groups_evidence(page, search):
    group = page.locator(".groups > details", has=page.locator("summary", has_text="Hull"))
    group.locator("summary").click()
    group.get_by_role("button", name="Python").click()
    opened = group.locator(".details")
    assert "“python3” (1)" in opened.inner_text() and "129" not in opened.inner_text()
    assert opened.locator("li").count() == 1
    group.get_by_role("button", name="See it in all postings").click()
    assert "“Python” (129)" in opened.inner_text()


def test_users_text_stays_text(page, search):
    assert len(search(MARKUP)) >= 1 and MARKUP in page.inner_text("#status")
    assert f"Use {MARKUP} now. (posting {MARKUP})" in page.inner_text("#results")
    assert MARKUP in page.inner_text(".groups") and page.locator("img").count() == 0


def test_everything_is_readable_in_every_view(page, search, check_views):
    search("python")
    page.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
    assert "Python" in page.inner_text("#rising") and "databases" in page.inner_text("#categories")
    check_views()


def test_on_paper_nothing_is_shrunk_or_cut_off(page, search):
    """Real pages are laid out differently from a window that only imitates print."""
    search("python")
    lines, heights = [], []
    with closing(pypdfium2.PdfDocument(page.pdf(format="A4"))) as document:
        for text in (sheet.get_textpage() for sheet in document):
            lines += text.get_text_bounded().splitlines()
            digits = (n for n in range(text.count_chars()) if text.get_text_range(n, 1).isdigit())
            boxes = (text.get_charbox(n, loose=True) for n in digits)
            heights += [top - bottom for _, bottom, _, top in boxes]
    (newest,) = (line for line in lines if line.startswith("2024-12 10 "))
    assert newest.count("100%") == 6 and min(heights) > 8  # points


@pytest.mark.parametrize("name", ["phone", "print"])
def test_the_charts_and_the_newest_month_stay_in_sight(page, search, view, name):
    assert view(name) == []
    assert page.locator("#periods tr").last.inner_text().startswith("2024-12")
    assert page.locator(".groups figure:visible").count() == 1
    assert page.locator(".trends svg[role=img]:visible").count() == 6
    assert page.locator("#search").is_visible() == (name == "phone")
    overlaps = """svgs => svgs.flatMap(svg => {
        const boxes = [...svg.querySelectorAll("text")].map(t => [t, t.getBoundingClientRect()]);
        return boxes.filter(([one, a]) => boxes.some(([other, b]) => one !== other
            && a.left < b.right && b.left < a.right && Math.abs(a.top - b.top) < 8)
        ).map(([text]) => text.textContent);
    })"""
    assert page.locator("svg:visible").evaluate_all(overlaps) == []

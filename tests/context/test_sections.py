import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_skillspan.context.asking import find_contexts
from spacy_skillspan.context.classifier import SECTIONS, LineClassifier

DUTY, BENEFIT, EMPLOYER, NOTICE = (
    (section, None) for section in ("duties", "benefits", "employer", "notice")
)
REQUIRED, PREFERRED = ("requirements", "required"), ("requirements", "preferred")


@pytest.fixture
def places(contexts):
    return lambda text: [context[:2] for context in contexts(text)]


@pytest.mark.parametrize(
    "layout",
    [
        "\n\n{}\n\n• ",
        "\n{}\n",
        "\n\n## {}\n\n* ",
        "\n\n**{}:**\n\n* ",
        "\n\n**{}**\n",
        "\n\n{}\n------\n\n- ",
        "\n2. {}\n- ",
        "\r\n{}:\r\n\t",
        "\n{}: ",
        "{}:",
        "{}",
        ". {} ",
        " {}: ",
    ],
)
@pytest.mark.parametrize("case", [str, str.upper])
def test_a_heading_in_any_layout(places, layout, case):
    heading = layout.format(case("Preferred Qualifications"))
    text = f"Requirements:\nKnowledge of ^wound care{heading}Knowledge of ^phlebotomy"
    assert places(text) == [REQUIRED, PREFERRED]


@pytest.mark.parametrize(
    ("heading", "place"),
    [
        ("Essential Duties & Responsibilities", DUTY),
        ("What you’ll be doing", DUTY),
        ("As our new analyst, your tasks will include:", DUTY),
        ("Minimum Qual Requirements", REQUIRED),
        ("Required and Preferred Skills", REQUIRED),
        ("What we're looking for", REQUIRED),
        ("Must-haves", REQUIRED),
        ("preferred_skills", PREFERRED),
        ("Nice-to-haves", PREFERRED),
        ("Bonus points if you have", PREFERRED),
        ("Bonus:", PREFERRED),
        ("It would be great if you also had:", PREFERRED),
        ("The following are considered a plus", PREFERRED),
        ("Experience with any of these tools is an advantage:", PREFERRED),
        ("What will make you stand out", PREFERRED),
        ("Desirable (not required)", PREFERRED),
        ("What you don't need", ("requirements", "not_needed")),
        ("What’s in it for you?", BENEFIT),
        ("Compensation &amp; Benefits", BENEFIT),
        ("About Acme Ltd", EMPLOYER),
        ("How to apply", NOTICE),
    ],
)
def test_what_a_heading_means(places, heading, place):
    assert places(f"{heading}\n- ^Forklifts\n- ^Excel") == [place] * 2


@pytest.mark.parametrize(
    "item",
    [
        "Spanish is a plus",
        "Experience is a plus",
        "Relevant experience preferred",
        "Bonus points for Rust",
        "Requirements Gathering and analysis",
        "Benefits Administration experience",
        "Preferred location: Leeds",
        "Note: some travel is needed",
        "Travel as needed",
        "About 20% travel",
        "- Benefits",
        "- Preferred: a degree",
    ],
)
def test_an_item_that_looks_like_a_heading_does_not_end_its_part(places, item):
    assert places(f"Requirements\nFluent ^Welsh\n{item}\n^Excel") == [REQUIRED] * 2


def test_a_topic_belongs_to_the_need_that_it_directly_follows(places):
    topics = "Education\n- ^MBA\nExperience\n- ^Audit"
    assert places(f"Preferred\n{topics}") == [PREFERRED] * 2
    assert places(f"Preferred\n- ^Welsh\n{topics}") == [PREFERRED, REQUIRED, REQUIRED]


def test_lines_without_headings_are_placed_by_their_words(places):
    text = (
        "Founded in 1990, we are a leading provider of ^freight services.\n\n"
        "^Plan routes for our drivers\n^Prepare weekly reports\n\n"
        "Proven experience in ^dispatching\nExcellent ^communication skills\n\n"
        "We offer paid holidays, health insurance and ^leadership courses.\n\n"
        "Please ^send your resume and cover letter by Friday."
    )
    assert places(text) == [EMPLOYER, DUTY, DUTY, REQUIRED, REQUIRED, BENEFIT, NOTICE]


def test_a_part_ends_where_the_text_moves_on_without_a_heading(places):
    text = (
        "Nice to have\n- ^Welsh\n- ^Excel\n\nWe are an equal opportunity employer, and do not "
        "discriminate by race, religion or ^veteran status."
    )
    assert places(text) == [PREFERRED, PREFERRED, NOTICE]


def test_a_paragraph_after_a_list_of_wishes_is_no_wish(places):
    text = "Nice to have\n- ^Welsh\n\nYou are ^organised and have good ^communication skills."
    assert places(text) == [PREFERRED, REQUIRED, REQUIRED]


def test_an_unsure_line_has_no_section():
    undecided = LineClassifier([], np.zeros((1, len(SECTIONS))))
    assert find_contexts("Pumps", [(0, 5)], [0], undecided) == [(None, None, None)]


PIECES = (
    "^SQL|Requirements|PREFERRED|Benefits|:|(|)|,|, and|\n|\n\n|- |**|#| |no |3+ years|a plus|."
)


@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=25))
def test_only_requirements_have_a_need_or_years(contexts, pieces):
    found = contexts("".join(pieces))
    assert len(found) == pieces.count("^SQL")
    for section, need, years in found:
        assert (need is not None) == (section == "requirements")
        assert years is None or need in ("required", "preferred")

import random

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from spacy_skillspan.report.statistics import beyond_chance, difference, interval

SHARES = st.integers(1, 200_000).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n)))


@given(SHARES, SHARES)
def test_the_intervals_agree_with_statsmodels(one, other):
    assert interval(*one) == pytest.approx(proportion_confint(*one, method="wilson"), abs=1e-6)
    expected = confint_proportions_2indep(*one, *other, method="newcomb")
    assert difference(*one, *other) == pytest.approx(expected, abs=1e-6)


def test_of_many_items_only_those_that_differ_pass():
    counts = numpy.random.default_rng(0).binomial(1000, 0.05, (2, 2000)).astype(float)
    counts[0, 7] = 150
    totals = numpy.full(2000, 1000.0)
    assert numpy.flatnonzero(beyond_chance(counts[0], totals, counts[1], totals, 2000)) == [7]


def test_what_changed_and_what_sets_a_group_apart(report, save, posting):
    """Linux goes from nothing to 1%, an endless ratio that must not outrank Python's rise."""
    shares = {"Python": (0.2, 0.5), "Docker": (0.05, 0.15), "Java": (0.4, 0.2), "SQL": (0.3, 0.3)}
    shares["Linux"] = (0, 0.01)
    rng, records = random.Random(0), []
    for half in [0, 1] * 300:
        text = " ".join(f"[{tool}]." for tool in shares if rng.random() < shares[tool][half])
        day = f"2024-0{1 + 2 * half + rng.randrange(2)}-15"
        records.append(posting(text, day=day, city="AB"[half], firm=str(rng.randrange(3))))
    made = report(save(records), "--date", "day", "--by", "city", "--employer", "firm")
    changes = made.table("changes", "name", "earlier_share", "share", "employers")
    assert [row[0] for row in changes] == ["Python", "Java", "Docker"]
    for name, earlier, later, employers in changes:
        assert (float(earlier), float(later)) == pytest.approx(shares[name], abs=0.07)
        assert employers == "3"
    apart = made.table("distinctive", "city", "name")
    assert apart == [("A", "Java"), ("B", "Python"), ("B", "Docker")]
    assert "2024-01 to 2024-02 (300 postings)" in made.html

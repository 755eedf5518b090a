from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_skillspan import SkillSpanError
from spacy_skillspan.report.dates import calendar_of, parse_dates

SPRING = {"2024-01-15": 20, "2024-03-15": 20, "2024-05-15": 20}


@pytest.mark.parametrize(
    "value",
    ["2024-03-05", "2024/03/05", "2024-03-05T23:30:00-04:00", "5 March 2024", "Mar 5th, 2024",
     "05-MAR-24", "20240305", "45356", "1709640000000", "05.03.2024 10:30", "Tue 2024/03/05",
     "1709640000.0", "1.70964E+09", "Tue, 05 Mar 2024 10:00:00 GMT", "20240305T103000Z",
     "5/3/24 1:30 PM", "2024年3月5日", "2024-03-05 10:30:00.123+00"],
)  # fmt: skip
def test_dates_as_people_write_them(value):
    assert parse_dates([value, "25/12/2024"], None)[value] == date(2024, 3, 5)


@given(
    st.lists(st.dates(date(2020, 1, 1), date(2025, 12, 31)), min_size=1, max_size=8),
    st.sampled_from(["dmy", "mdy", "ymd"]),
    st.sampled_from("/-."),
    st.sampled_from("yY"),
)
def test_any_date_is_read_rightly_once_its_order_is_given(days, order, separator, year):
    pattern = separator.join(f"%{letter}" for letter in order.replace("y", year))
    written = {day.strftime(pattern): day for day in days}
    assert parse_dates(written, order) == written


@pytest.mark.parametrize(
    "values",
    [
        ["01/02/2024"],
        ["25/12/2024", "12/25/2024"],
        ["24-05-03"],
        ["24-05-03", "24-06-17", "23-12-28"],
        ["24/05/13", "24/06/21"],
    ],
)
def test_the_order_is_never_guessed(values):
    with pytest.raises(SkillSpanError, match="--date-order"):
        parse_dates(values, None)


def test_what_is_no_date():
    values = [
        "3 March",
        "2 days ago",
        "17",
        "1970-01-01",
        "0",
        "2024-13-01",
        "30/02/2024",
        "9" * 400,
    ]
    assert set(parse_dates(values, None).values()) == {None}


@pytest.mark.parametrize(
    ("values", "periods"),
    [
        (["Jan-24", "Feb-24"], ["2024-01", "2024-02"]),
        (["May 2024", "2024-05", "05/2024", "202405"], ["2024-05"] * 4),
        (["2024-Q2", "Q3 2024"], ["2024-Q2", "2024-Q3"]),
        (["2023", "2024.0"], ["2023", "2024"]),
        (["2024-05-03", "2024-05-20"], ["2024-W18", "2024-W21"]),
    ],
)
def test_a_period_is_never_shorter_than_the_dates_allow(values, periods):
    calendar = calendar_of(dict.fromkeys(values, 1), None, None)
    assert [calendar.periods[calendar.days[value]] for value in values] == periods


@pytest.mark.parametrize("stray", ["1970-01-01", "1969-12-31T19:00:00", "2004-03-15", "2099-12-31"])
def test_one_stray_date_leaves_the_months_alone(stray):
    calendar = calendar_of(SPRING | {stray: 1}, None, None)
    assert calendar.unit == "month" and set(calendar.days) == set(SPRING)


def test_the_period_can_be_chosen_within_limits(report, save, posting):
    path = save([posting("[SQL]", day=day) for day in SPRING])
    made = report(path, "--date", "day", "--period", "quarter")
    assert made.table("periods", "period", "postings") == [("2024-Q1", "2"), ("2024-Q2", "1")]
    with pytest.raises(SkillSpanError, match="only a quarter"):
        calendar_of({"2024-Q2": 1}, None, "month")
    with pytest.raises(SkillSpanError, match="Choose a longer one"):
        calendar_of({"2010-05-03": 1, "2024-05-03": 1}, None, "week")

import pytest


@pytest.mark.parametrize(
    ("amount", "years"),
    [
        ("3+ years", 3),
        ("3 + yrs", 3),
        ("3\\+ years", 3),
        ("2-4 years'", 2),
        ("2 – 4 years", 2),
        ("Two to four years", 2),
        ("Between 2 and 4 years", 2),
        ("Three (3) years", 3),
        ("3 (three) years", 3),
        ("Three (3) to five (5) years", 3),
        ("At least five years", 5),
        ("No less than ten years", 10),
        ("5 or more years", 5),
        ("Min.2 years", 2),
        ("Five-plus years", 5),
        ("A year of", 1),
        ("1.5 years", 1),
        ("0-2 years", 0),
        ("18 months", 1),
        ("6 months to 2 years", 0),
        ("Up to 3 years", None),
        ("Several years", None),
        ("100 years", None),
    ],
)
def test_the_least_whole_years(contexts, amount, years):
    (found,) = contexts(f"Requirements:\n- {amount} experience in ^welding")
    assert found == ("requirements", "required", years)


@pytest.mark.parametrize(
    ("sentence", "years"),
    [
        ("3 years of ^payroll and 5+ years with ^Excel", [3, 5]),
        ("3 years with ^Java, ^Scala, and ^Go", [3, 3, 3]),
        ("5 years of ^nursing, including 2 years in ^oncology", [5, 2]),
        ("A ^degree in ^law and 3 years of ^litigation", [None, None, 3]),
        ("A ^degree in ^law plus 3 years of experience", [None, None]),
        ("3 years of ^litigation and a ^law degree", [3, None]),
        ("3 years of ^sales and excellent ^communication skills", [3, None]),
        ("3 years of ^sales; ^Spanish", [3, None]),
        ("2 years of experience, preferably in ^retail", [2]),
        ("2 years of experience (^Java, ^Go)", [2, 2]),
        ("^Python (3+ years), ^SQL (2 years) and ^Git", [3, 2, None]),
        ("^Python (3+ years) and ^SQL (2 years)", [3, 2]),
        ("^Data entry: 4 years (Required)", [4]),
        ("Experience in ^SAP for at least 10 years", [10]),
        ("^Accountant with 4 years of ^audit experience", [None, 4]),
        ("18 years of age and able to ^lift 50 lbs", [None]),
        ("Must be 21 years or older with a ^driving licence", [None]),
        ("Must be at least 18 years with a ^driving licence", [None]),
        ("A 4-year degree in ^biology", [None]),
        ("Two years of college in ^biology", [None]),
        ("2 years of ^program management", [2]),
        ("3 years of ^contract negotiation", [3]),
        ("Obtain ^ACLS within 2 years", [None]),
        ("A ^clean driving record for the past 3 years", [None]),
    ],
)
def test_years_reach_only_their_own_spans(contexts, sentence, years):
    assert [context.years for context in contexts(f"Requirements:\n- {sentence}")] == years


def test_years_that_lead_into_a_list_reach_its_items(contexts):
    text = "Requirements\n5+ years of experience with:\n- ^Java\n- ^Go (2 years)\n\nGood ^English"
    assert [context.years for context in contexts(text)] == [5, 2, None]


def test_the_employers_own_years_are_not_asked_for(contexts):
    (found,) = contexts("About us\nWe have 25 years of experience in ^logistics.")
    assert found == ("employer", None, None)

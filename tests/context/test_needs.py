import pytest

NEEDS = {"r": "required", "p": "preferred", "n": "not_needed", "-": None}


@pytest.mark.parametrize(
    ("sentence", "needs"),
    [
        ("^Java, and ^Kotlin is a plus", "rp"),
        ("Experience with ^Java, ^Scala, and ^Kotlin is a plus", "ppp"),
        ("Experience with ^Java and ^Kotlin is a plus", "pp"),
        ("Knowledge of ^Java, ^Scala, ^Go a plus", "ppp"),
        ("You must know ^Java, ^Scala and ^SQL, and ^Kotlin would be an advantage.", "rrrp"),
        ("You know ^Java and experience of ^Go is desirable.", "rp"),
        ("^Java is required and ^Kotlin is a plus.", "rp"),
        ("^Java is essential, ^Kotlin and ^Go are nice to have.", "rpp"),
        ("^Bachelor's degree required, ^Master's preferred", "rp"),
        ("^Bachelor's degree, ^Master's preferred", "rp"),
        ("^Bachelor's degree in ^law, ^history, or a related field preferred.", "ppp"),
        ("^Degree in accounting with ^tax experience preferred", "rp"),
        ("Experience working with ^SAP preferred", "p"),
        ("Strong ^Excel skills; ^Power BI is a bonus", "rp"),
        ("Strong ^Excel skills - ^VBA would be beneficial", "rp"),
        ("^Excel skills, but ^VBA is optional", "rp"),
        ("A ^CRM (^Salesforce preferred) and ^Excel", "rpr"),
        ("A ^CRM (preferably ^Salesforce or ^HubSpot) and ^Excel", "rppr"),
        ("A ^CRM, preferably ^Salesforce, and strong ^Excel skills", "rpr"),
        ("^Sales experience, ideally in ^retail, ^travel or ^hospitality", "rppp"),
        ("Ideally, you have used ^Rust and ^Go.", "pp"),
        ("^Cloud experience (^AWS, ^Azure) is highly desirable", "ppp"),
        ("^Cloud experience is an added advantage (^AWS, ^Azure)", "ppp"),
        ("^Python, ^SQL, ^Tableau (preferred)", "rrp"),
        ("^Python (required), ^SQL (nice to have)", "rp"),
        ("^Dispatching, 2 years (Preferred)", "p"),
        ("^Forklift licence. (Preferred)", "p"),
        ("^Spanish - preferred", "p"),
        ("^Spanish: an asset", "p"),
        ("^ACLS PREFERRED", "p"),
        ("Bonus points for ^Rust or ^Go", "pp"),
        ("It would be great if you knew ^Rust.", "p"),
        ("Preference will be given to candidates with ^GIS experience.", "p"),
        ("We prefer candidates who speak ^French.", "p"),
        ("^Xero is not required but would be helpful.", "p"),
        ("^Xero is helpful, though not essential.", "p"),
        ("While not required, ^Xero is a plus.", "p"),
        ("^Xero is a plus, not a requirement.", "p"),
        ("^Xero preferred (not required)", "p"),
        ("A ^degree is not required, but you must know ^SQL.", "nr"),
        ("^Coding experience isn't necessary.", "n"),
        ("No ^Python or ^SQL experience is required.", "nn"),
        ("No prior knowledge of ^insurance needed, just good ^people skills.", "nr"),
        ("You don't need to know ^Rust; you need ^curiosity.", "nr"),
        ("This job does not require a ^driving licence.", "n"),
        ("No less than a ^diploma in nursing is required.", "r"),
        ("Experience of ^no-code tools and ^No SQL stores is required.", "rr"),
        ("Ability to ^manage preferred suppliers and ^reach the desired outcome", "rr"),
        ("Knowledge of ^asset management, ^bonus schemes and ^Medicare Advantage", "rrr"),
        ("A ^friendly and helpful manner", "r"),
        ("^Friendly, ^polite and helpful", "rr"),
        ("A ^degree plus ^sales experience", "rr"),
        ("Ability to ^multi-task Knowledge of ^seals is a plus", "rp"),
        ("^Go is a plus, as is ^Rust", "pp"),
        ("Not required but would be nice if you knew ^Vue", "p"),
        ("You know ^SQL, and we will teach you ^Kotlin.", "r-"),
    ],
)
def test_a_cue_reaches_only_its_own_spans(contexts, sentence, needs):
    found = contexts(f"Requirements\n- {sentence}\n- Knowledge of ^wound care")
    assert [context.need for context in found] == [NEEDS[need] for need in needs + "r"]


def test_a_cue_overrides_the_heading(contexts):
    found = contexts("Preferred\n- ^Git is essential; ^Jira\n- Must have ^CPR\n- ^Slack")
    assert [context.need for context in found] == ["required", "preferred"] * 2


def test_a_sure_cue_makes_a_requirement_under_any_heading(contexts):
    found = contexts(
        "Duties\n- ^Repair pumps as required, ideally ^on site\n- ^Welding experience a plus\n"
        "- ^Order parts when it is necessary\n- ^Travel to sites where repairs are required"
    )
    duty = ("duties", None, None)
    assert found == [duty, duty, ("requirements", "preferred", None), duty, duty]

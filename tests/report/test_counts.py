import random
import re
from collections import Counter

import duckdb
import pytest

from spacy_skillspan import SkillSpanError
from spacy_skillspan.report import charts, explorer
from spacy_skillspan.report.demand import Demand
from spacy_skillspan.report.loading import load_results

FORMATS = ["r[1].jsonl", "r.jsonl.gz", "r.csv", "r.tsv", "r.xlsx", "r.parquet"]
BOTH_SHAPES = ["r.jsonl", "r.csv"]
LINKS = {"Excel": "use spreadsheets", "shear wool": "tend sheep"}


@pytest.mark.parametrize("name", FORMATS)
def test_the_counts_from_every_format(report, save, posting, name):
    def linked(text, sector="A", day="2024-01-15", **options):
        return posting(text, links=LINKS, Sector=sector, day=day, **options)

    records = [
        linked("[Excel], [MS Excel] and [R/Python]. You {shear wool}.", is_repost=True),
        linked("[Excel],  [MS Excel] and [r/python]. You {shear wool}.", "B", is_repost=True),
        linked("You know [python] and [Excel].", "=B", "3 March 2024"),
        linked("Know [goat herding] now", day="last week"),
        linked("Apply now."),
        linked("", is_repost=True),
        linked("", is_repost=True) | {"error": "The text is missing."},
    ]
    made = report(save(records, name), "--by", "sector", "--date", "day")
    assert "Counted 4 postings; left out 1 reposts, 1 failed rows and 1 empty" in made.said
    assert "1 postings with no usable date, such as 'last week'" in made.said
    assert "Warning" not in made.said
    assert made.table("demand", "name", "item_kind", "share", "wordings") == [
        ("Microsoft Excel", "tool", "0.5", "Excel | MS Excel"),
        ("Python", "tool", "0.5", "R/Python | python"),
        ("goat herding", "phrase", "0.25", "goat herding"),
        ("R", "tool", "0.25", "R/Python"),
        ("tend sheep", "concept", "0.25", "shear wool"),
    ]
    assert made.table("unlinked", "name") == [("Python",), ("goat herding",), ("R",)]
    assert made.table("pairs", "postings", "lift") == [("2", "2.0")]
    groups = set(made.table("groups", "sector", "name", "postings", "total"))
    assert {("A", "Python", "1", "3"), ("'=B", "Python", "1", "1"), ("'=B", "R", "0", "1")} < groups
    periods = made.table("periods", "name", "period", "total", "share")
    assert [row[1:] for row in periods if row[0] == "R"] == [
        ("2024-01", "2", "0.5"),
        ("2024-02", "0", ""),
        ("2024-03", "1", "0.0"),
    ]
    assert "You know python and Excel." in made.html and "ESCO classification" in made.html


def test_the_counts_equal_a_plain_count(report, save, posting):
    rng, tools = random.Random(0), ["Python", "SQL", "Docker", "Linux", "Tableau"]
    chosen = [(rng.choices(tools, k=rng.randrange(5)), rng.choice("ABC")) for _ in range(90)]
    records = [posting(" ".join(f"[{t}]." for t in used), city=city) for used, city in chosen]
    made = report(save(records[:40], "a.parquet"), save(records[30:], "b.jsonl"), "--by", "city")
    assert made.counts == Counter(tool for used, _ in chosen for tool in set(used))
    expected = Counter((city, tool) for used, city in chosen for tool in set(used))
    rows = made.table("groups", "city", "name", "postings")
    assert {(city, tool): int(postings) for city, tool, postings in rows} == expected
    for one, other, postings in made.table("pairs", "name", "other_name", "postings"):
        assert int(postings) == sum(one in used and other in used for used, _ in chosen)
    cities = [city for city, _ in made.data["settings"]["sizes"]["grp"]]
    assert made.items["SQL"]["grp"] == [expected[city, "SQL"] for city in cities]


@pytest.mark.parametrize("name", BOTH_SHAPES)
def test_results_saved_without_items_give_the_same_items(report, save, posting, name):
    texts = ["[R/Python] and [Excel]", "[Master’s degree]. You {shear wool}.", "[masters degree]"]
    old = report(save([posting(text, links=LINKS, is_old=True) for text in texts], name))
    rows = old.table("demand", "name", "item_kind", "uri", "postings")
    assert "saved without items" in old.html and old.counts["master's degree"] == 2
    new = report(save([posting(text, links=LINKS) for text in texts], name))
    assert new.table("demand", "name", "item_kind", "uri", "postings") == rows
    assert "saved without items" not in new.html


@pytest.mark.parametrize("name", BOTH_SHAPES)
def test_an_item_that_was_blocked_while_extracting_stays_blocked(report, save, posting, name):
    records = [posting("[Python]", {"Python": {"items": []}}), posting("[SQL]")]
    assert report(save(records, name)).counts == {"SQL": 1}


@pytest.mark.parametrize("is_old", [False, True])
def test_overrides_change_the_counts(report, save, posting, tmp_path, is_old):
    texts = [
        "[Python] and [Docker]",
        "[Podman] and [Zorblax reports]",
        "[Excel]. You {shear wool}.",
        "[goat herding] and [llama care]",
    ]
    (tmp_path / "own.csv").write_text(
        "action,wording,target,kind\nblock,Python\nmerge,Podman,Docker\nadd,Zorblax,,tool\n"
        "rename,Excel,Sheets\nunlink,shear wool\nlink,goat herding,use spreadsheets\n"
        "link,llama care,keep animals\n"
    )
    path = save([posting(text, links=LINKS, is_old=is_old) for text in texts])
    made = report(path, "--overrides", tmp_path / "own.csv")
    kinds = dict(made.table("demand", "name", "item_kind"))
    assert made.counts["Docker"] == 2 and not {"Python", "Podman", "tend sheep"} & set(kinds)
    assert (kinds["Zorblax"], kinds["Sheets"], kinds["shear wool"]) == ("tool", "tool", "phrase")
    assert kinds["use spreadsheets"] == "concept"
    assert "link to 'keep animals'" in made.said and "own.csv" in made.html


def test_an_override_of_a_subject_keeps_its_degree(report, save, posting, tmp_path):
    items = [
        {"name": "doctorate", "kind": "credential", "uri": None},
        {"name": "tend sheep", "kind": "concept", "uri": "sheep"},
    ]
    path = save([posting("A PhD in [shearing]", {"shearing": {"items": items}})])
    (tmp_path / "own.csv").write_text("action,wording,target\nrename,shearing,Wool\n")
    assert report(path, "--overrides", tmp_path / "own.csv").counts == {"doctorate": 1, "Wool": 1}


@pytest.mark.parametrize("name", BOTH_SHAPES)
def test_needs_years_and_spans_that_ask_nothing(report, save, posting, name):
    def asked(need, years=None):
        return {"section": "requirements", "need": need, "years": years}

    records = [
        posting("[SQL] or [sql]", {"SQL": asked("preferred", 5), "sql": asked("required", 2)}),
        posting("[SQL]", {"SQL": asked("preferred", 3)}),
        posting("[SQL]", {"SQL": asked("required", 10)}),
        posting("[SQL]", {"SQL": {"section": "duties"}}),
        posting("No [SQL] needed", {"SQL": asked("not_needed")}),
        *(posting("[SQL]", {"SQL": {"section": s}}) for s in ("benefits", "employer", "notice")),
    ]
    columns = ("postings", "total", "required", "preferred", "years", "with_years")
    made = report(save(records, name))
    assert made.table("demand", *columns) == [("4", "8", "2", "1", "3.0", "3")]
    assert "Left out 4 of 9 spans" in made.said and "1 in benefits" in made.html
    made = report(save(records, name), "--count-all")
    assert made.table("demand", *columns) == [("8", "8", "2", "1", "3.0", "3")]
    assert "Left out" not in made.said and "counted all the same" in made.html


@pytest.mark.parametrize("name", BOTH_SHAPES)
def test_a_posting_counts_once_in_a_category(report, save, posting, name):
    category = {"category": {"uri": "c", "label": "computing", "score": 0.8}}
    fields = {"SQL": category, "Python": category}
    records = [posting(text, fields, links={}) for text in ("[SQL], [Python]", "[SQL]", "[law]")]
    made = report(save(records, name))
    assert made.table("categories", "name", "postings", "total") == [("computing", "2", "3")]
    assert dict(made.table("demand", "name", "category"))["Python"] == "computing"


def test_employers_are_counted_for_each_item_and_within_each_group(report, save, posting):
    firms = ["Acme", "ACME ", "Acme", "Acme", "Beta", None]
    records = [posting("[SQL]", firm=firm, city="AB"[n > 3]) for n, firm in enumerate(firms)]
    records.append(posting("[Python]", firm=None, city="B"))
    made = report(save(records), "--employer", "firm", "--by", "city")
    assert made.table("demand", "name", "employers", "top_employer", "top_employer_share") == [
        ("SQL", "2", "ACME", "0.666667"),
        ("Python", "0", "", ""),
    ]
    rows = made.table("groups", "name", "city", "employers", "top_employer_share")
    assert {("SQL", "A", "1", "1.0"), ("SQL", "B", "1", "0.5"), ("Python", "A", "0", "")} < {*rows}
    assert '<span class="tag">mostly one employer' in made.html


def test_a_repost_has_its_earliest_date_in_any_order_of_files(report, save, posting):
    files = [
        save([posting("[SQL]", is_repost=True, day=day), posting("[Python]", day=day)], name)
        for name, day in (("a.jsonl", "10 March 2024"), ("b.parquet", "20 January 2024"))
    ]
    for ordered in (files, files[::-1]):
        assert report(*ordered, "--date", "day").items["SQL"]["period"] == [1, 0, 0]


@pytest.mark.parametrize("names", [("a.jsonl", "b.csv"), ("a.parquet", "b.jsonl")])
def test_results_with_and_without_a_taxonomy_keep_their_shares(report, save, posting, names):
    linked, plain = (posting("You {shear wool}. [Excel]", links=each) for each in (LINKS, None))
    made = report(save([linked], names[0]), save([plain | {"model": "other"}], names[1]))
    assert made.counts == {"shear wool": 2, "Microsoft Excel": 2}
    for warning in ("some without", "different models (m, other)"):
        assert warning in made.said and warning in made.html
    assert "some without" in report(save([linked, plain], "joined.jsonl")).said


def test_links_count_when_the_candidates_were_removed(report, save, posting):
    records = [posting(text, links=LINKS) for text in ("You {shear wool}.", "[SQL]")]
    for record in records:
        del record["spans"][0]["candidates"]
    assert report(save(records)).counts == {"tend sheep": 1, "SQL": 1}


def test_two_taxonomies_and_two_releases_are_warned_of(report, save, posting):
    own = {"concept": {"uri": "7", "label": "databases", "score": 1}, "section": "duties"}
    first = save([posting("[Excel]", links=LINKS, is_old=True)], "a.jsonl")
    said = report(first, save([posting("[SQL]", {"SQL": own}, links={})], "b.jsonl")).said
    assert "another taxonomy" in said and "1 spans were saved by an earlier release" in said


def test_boilerplate_is_a_long_passage_that_postings_repeat(report, save, posting):
    notice = "we are proud to {promote diversity} in every one of the teams that we build"
    made = report(save([posting(f"• [Python]\nAt {'x' * n}, {notice}") for n in range(1, 7)]))
    assert [name for name, item in made.items.items() if item.get("is_boilerplate")] == [
        "promote diversity"
    ]


def test_a_phrase_that_names_no_skill_is_marked_as_vague(report, save, posting):
    made = report(save([posting("[Development], [welding], [Excel] and {best practices}")]))
    marked = re.findall(r'>([^<>]+)</button> <span class="tag">vague', made.html)
    assert set(marked) == {"development", "best practices"}


def test_each_by_gets_its_tables_and_a_rerun_removes_the_old_ones(report, save, posting, tmp_path):
    path = save([posting("[SQL]", city="Leeds", sector="Health", day="2024-01-05")])
    made = report(path, "--by", "city", "--by", "sector", "--date", "day")
    assert made.table("groups", "city") + made.table("groups-2", "sector") == [
        ("Leeds",),
        ("Health",),
    ]
    (tmp_path / "report-categories.csv").write_text("my own notes\n")
    (tmp_path / "report-demand-2.csv").write_bytes((tmp_path / "report-demand.csv").read_bytes())
    report(path)
    left = {path.stem.removeprefix("report-") for path in tmp_path.glob("*.csv")}
    assert left == {"demand", "pairs", "categories", "demand-2"}


def test_a_full_page_keeps_its_tools_and_says_what_it_holds(report, save, posting, monkeypatch):
    monkeypatch.setattr(explorer, "_MOST_BYTES", 5000)
    records = [posting(f"[topic {n // 2}]") for n in range(200)] + [posting("[SQL] [Docker]")]
    made = report(save(records), "--top", "1")
    assert {"SQL", "Docker"} < set(made.items) and len(made.items) < 50
    assert f"holds {len(made.items)} of the 102 items" in made.html and len(made.counts) == 102


def test_postings_without_spans_still_give_a_page(report, save, posting):
    path = save([posting("Apply now.", city="A", day=day) for day in ("2024-01-05", "2024-02-05")])
    made = report(path, "--by", "city", "--date", "day", "--employer", "city")
    assert "None found" in made.html and "ESCO" not in made.html


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ("--by sector", "--keep 'sector'"),
        ("--employer firm", "--keep 'firm'"),
        ("--period month", "with --date"),
        ("--date city --date day", "takes one column"),
        ("--date city", "no value is a date"),
        ("--encoding nonsense", "Try cp1252"),
    ],
)
def test_a_wrong_option_names_the_remedy_and_writes_nothing(report, save, posting, options, remedy):
    path = save([posting("[SQL]", city="Leeds", day="2024-01-05")])
    with pytest.raises(SkillSpanError, match=remedy):
        report(path, *options.split())
    assert list(path.parent.iterdir()) == [path]


def test_a_program_of_the_first_release_still_counts_and_draws(save, posting, tmp_path):
    path = save(
        [posting("[SQL] now", city="Leeds", day="2024-01-05"), posting("Apply.", city="Hull")]
    )
    with duckdb.connect() as db:
        demand = Demand(db, load_results(db, [path], {"--by": "city", "--date": "day"}, tmp_path))
        (row,) = demand.top(5, kind="knowledge")
        assert (row["name"], row["share"], demand.sizes("grp")["Hull"]) == ("SQL", 0.5, 1)
        assert demand.add_periods(None) == (["2024-W01"], None)
        assert demand.evidence([row["item"]])[row["item"]]["examples"] == ["SQL now"]
        assert "50.0%" in charts.bars({"skill": [], "knowledge": [row]})


def test_a_table_never_replaces_an_input(report, save, posting):
    with pytest.raises(SkillSpanError, match="one of the inputs"):
        report(save([posting("[SQL]")], "report-demand.csv"))

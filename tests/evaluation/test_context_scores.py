from itertools import combinations

import srsly

from spacy_skillspan.context.asking import Context
from spacy_skillspan.evaluation.context import context_at, score_contexts, sorted_parts

DUTY = Context("duties")
REQUIRED, PREFERRED = Context("requirements", "required"), Context("requirements", "preferred")


def test_a_null_section_is_wrong_and_preferred_is_scored_by_span():
    pairs = [(DUTY, Context()), (PREFERRED, PREFERRED), (PREFERRED, REQUIRED), (PREFERRED, DUTY)]
    assert list(score_contexts(pairs).values()) == [4, 50.0, 25.0, 3, 100.0, 33.3, 50.0]


def test_lines_sorted_by_kind_become_parts_unless_they_are_of_two_kinds():
    advert = {
        "text": "Write SQL\nSQL\nTravel We ship.",
        "duties": "Write SQL\nTravel",
        "required": "Travel",
        "preferred": "SQL\n",
        "employer": "We ship.",
    }
    labels = [context_at(sorted_parts(advert), offset) for offset in (6, 10, 14, 21, 29)]
    assert labels == [DUTY, PREFERRED, None, Context("employer"), None]


def test_no_labelled_posting_is_in_two_splits(root):
    splits = [
        {(row["source"], row["id"]) for row in srsly.read_jsonl(path)}
        for path in (root / "corpus/labels/context").glob("*.jsonl")
    ]
    assert len(splits) == 3 and all(a.isdisjoint(b) for a, b in combinations(splits, 2))

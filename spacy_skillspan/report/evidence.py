"""What lies behind a count: an item's wordings, and sentences from its postings."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import pyarrow

from .loading import ResultFile, reading
from .schema import Database, Place, rows_of

WORDINGS_SHOWN, _EXAMPLES = 8, 3
_LONGEST_WORDING, _LONGEST_EXAMPLE = 150, 400
_MOST_SAMPLED = 20
# A passage is a run of words around the span. Shorter ones recur without being copied.
_PASSAGE_WORDS, _FEWEST_COPIES = 8, 3
_USE = "scope, size, number, place, sense"
_WORD = re.compile(r"[^\W\d_]+")


class Scope(NamedTuple):
    """An item, in all postings or in those whose `column` holds `part`."""

    item: int
    column: str = ""
    part: str = ""


class _Sample(NamedTuple):
    posting_id: str
    wording: str
    is_skill: bool
    sentence: str


def gather_evidence(
    db: Database, files: Sequence[ResultFile], scopes: Sequence[Scope], few: Sequence[Scope] = ()
) -> dict[Scope, dict[str, Any]]:
    """Reads each file once. The scopes in `few` get a smaller sample, which saves time."""
    sizes = dict.fromkeys(few, _EXAMPLES) | dict.fromkeys(scopes, _MOST_SAMPLED)
    if not sizes:
        return {}
    _find_uses(db, sizes)
    drawn = db.execute(
        f"""SELECT scope, id, text, is_skill, posting, place >> 31, place & 2147483647 FROM (
            SELECT scope, unnest(drawn[:size], recursive := true) FROM (
                SELECT scope, any_value(size) AS size,
                    arg_min({{number: number, place: place, sense: sense}},
                        (number::BIGINT << 32) + (place >> 31), {_MOST_SAMPLED}) AS drawn
                FROM candidates GROUP BY scope)
        ) JOIN counted USING (number) JOIN senses ON senses.rowid = sense
        QUALIFY row_number() OVER (PARTITION BY scope, number ORDER BY place, text) = 1
        ORDER BY scope, number"""
    ).fetchall()
    sentences: dict[Place, str] = {}
    places = list({row[4:] for row in drawn})
    for file in files:
        with reading(file.path):
            sentences.update(file.contexts(db, places))
    samples: list[list[_Sample]] = [[] for _ in sizes]
    for scope, name, text, is_skill, *place in drawn:
        samples[scope].append(_Sample(name, text, is_skill, sentences.get(tuple(place), text)))
    found = [_summary(each) for each in samples]
    for row in _wordings(db):
        found[row["scope"]]["wordings"].append((row["text"], row["postings"]))
    return dict(zip(sizes, found, strict=True))


def _find_uses(db: Database, sizes: dict[Scope, int]) -> None:
    """Makes `candidates`, to draw examples from, and `part_senses`, to count wordings from."""
    items, columns, parts = zip(*sizes, strict=True)
    table = {"item": pyarrow.array(items, "uint64"), "name": columns, "part": parts}
    db.register(
        "scopes", pyarrow.table(table | {"scope": range(len(sizes)), "size": list(sizes.values())})
    )
    # The lowest numbers are drawn, so a common item needs no look at the high ones.
    low = "number * postings < (4 * size + 20) * (SELECT count(*) FROM counted)"
    db.execute(
        """CREATE OR REPLACE TABLE in_parts (
            scope BIGINT, size BIGINT, number INT, place BIGINT, sense INT)"""
    )
    for column in sorted(set(columns) - {""}):
        # One key for both columns keeps DuckDB from pairing every posting with its group's scopes.
        db.execute(
            f"""INSERT INTO in_parts SELECT {_USE} FROM sayings
            JOIN (SELECT number, hash({column}) AS part_key FROM counted) USING (number)
            JOIN scopes ON hash(sayings.item, part_key) = hash(scopes.item, hash(part))
            WHERE name = '{column}'"""
        )
    db.execute(
        f"""CREATE OR REPLACE TABLE part_senses AS
        SELECT scope, sense, count(*) AS postings FROM in_parts GROUP BY scope, sense;

        CREATE OR REPLACE TABLE candidates AS
        SELECT {_USE} FROM sayings
        JOIN (FROM scopes JOIN tallies USING (item) WHERE name = '') USING (item) WHERE {low}
        UNION ALL
        SELECT {_USE} FROM in_parts JOIN (
            SELECT scope, sum(postings) AS postings FROM part_senses GROUP BY scope) USING (scope)
        WHERE {low};
        DROP TABLE in_parts"""
    )


def _wordings(db: Database) -> list[dict[str, Any]]:
    return rows_of(
        db,
        f"""SELECT scope, left(text, {_LONGEST_WORDING}) AS text, postings FROM (
            SELECT scope, text, postings FROM spellings JOIN scopes USING (item)
            WHERE name = '' AND place <= {WORDINGS_SHOWN}
            UNION ALL
            SELECT scope, text, sum(postings)::BIGINT AS uses
            FROM part_senses JOIN senses ON senses.rowid = sense GROUP BY scope, text
            QUALIFY row_number() OVER (PARTITION BY scope ORDER BY uses DESC, text)
                <= {WORDINGS_SHOWN}
        ) ORDER BY postings DESC, text""",
    )


def _summary(samples: list[_Sample]) -> dict[str, Any]:
    # A new wording says more than another sentence with an old one.
    firsts = {sample.wording.lower(): sample for sample in reversed(samples)}
    shown: dict[str, _Sample] = {}
    for sample in [*reversed(firsts.values()), *samples]:
        if len(shown) < _EXAMPLES:
            shown.setdefault(sample.sentence[:_LONGEST_EXAMPLE], sample)
    return {
        "wordings": [],
        "examples": list(shown),
        "sources": [
            (s.posting_id, s.wording[:_LONGEST_WORDING], s.is_skill) for s in shown.values()
        ],
        "is_boilerplate": _is_boilerplate(samples),
    }


def _is_boilerplate(samples: list[_Sample]) -> bool:
    """Whether at least half of the postings have the item in a passage that others have too."""
    if len(samples) < _FEWEST_COPIES:
        return False
    passages = list(map(_passages, samples))
    copies = Counter(chain.from_iterable(passages))
    copied = sum(any(copies[each] >= _FEWEST_COPIES for each in own) for own in passages)
    return 2 * copied >= len(samples)


def _passages(sample: _Sample) -> set[tuple[str, ...]]:
    """Every run of words that is long enough and holds the whole span."""
    parts = sample.sentence.lower().partition(sample.wording.lower() or " ")
    before, span, after = map(_WORD.findall, parts)
    missing = max(_PASSAGE_WORDS - len(span), 0)
    return {
        (*before[len(before) - left :], *span, *after[: missing - left])
        for left in range(max(missing - len(after), 0), min(missing, len(before)) + 1)
    }

"""The data that the page's script searches, and shows when a row is opened."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy
from markupsafe import Markup
from scipy.sparse import csc_array, csr_array

from .demand import Demand
from .employers import EMPLOYER_FIELDS
from .evidence import WORDINGS_SHOWN, Scope, gather_evidence
from .schema import Rows
from .statistics import interval

_MOST_HELD, _MOST_BYTES = 10_000, 8_000_000
_CHECKED_CLOSELY = 500  # the commonest items, whose boilerplate mark rests on a full sample
_MORE_WORDINGS, _COMPANIONS = 100, 6
_ITEMS_PER_PRODUCT = 200
_FIELDS = "name family postings required preferred years with_years category".split()


class Explorer:
    """Holds the items that the page's tables show, then as many others as fit.

    `parts` lists the periods, and the groups of each column, that an item's counts are for.
    """

    def __init__(
        self, demand: Demand, rows: Rows, shown: Iterable[Scope], parts: Mapping[str, Sequence[str]]
    ) -> None:
        self.demand, self.parts = demand, parts
        scopes = list(dict.fromkeys(shown))
        needed = {scope.item for scope in scopes}
        # Tools, credentials and languages are few, and are what people search for.
        self.rows = sorted(
            rows,
            key=lambda row: (row["item"] not in needed, row["family"] in ("skill", "knowledge")),
        )[: max(_MOST_HELD, len(needed))]
        close = [Scope(row["item"]) for row in rows[:_CHECKED_CLOSELY]]
        close += [*scopes, *map(Scope, sorted(needed))]
        self.places = {row["item"]: place for place, row in enumerate(self.rows)}
        self._uses = demand.matrix(list(self.places))
        with ThreadPoolExecutor(1) as pool:  # each of these two keeps only one core busy
            companions = pool.submit(lambda: list(_companions(self._uses)))
            few = list(map(Scope, self.places))
            self.evidence = gather_evidence(demand.db, demand.files, close, few)
        self._companions = companions.result()
        in_groups = [scope for scope in scopes if scope.column]
        self.scopes = {scope: place for place, scope in enumerate(in_groups)}
        self.needed = len(needed)

    def as_json(self, **settings: Any) -> tuple[Markup, int]:
        """The data, safe inside a script element, and how many items it holds."""
        scoped = _json([_evidence(self.evidence[scope]) for scope in self.scopes])
        entries: list[str] = []
        size = len(scoped.encode())
        for entry in map(_json, self._entries()):
            size += len(entry.encode())
            if size > _MOST_BYTES and len(entries) >= self.needed:
                break
            entries.append(entry)
        items = ",".join(entries)
        return Markup(f'{{"settings":{_json(settings)},"scoped":{scoped},"items":[{items}]}}'), len(
            entries
        )

    def _entries(self) -> Iterator[dict[str, Any]]:
        counts = {column: self._counts(self._uses, column) for column in self.parts}
        more = self._more_wordings()
        for place, (row, companions) in enumerate(zip(self.rows, self._companions, strict=True)):
            entry = {
                **{name: row.get(name) for name in (*_FIELDS, *EMPLOYER_FIELDS)},
                **_evidence(self.evidence[Scope(row["item"])]),
                **{column: table[place].tolist() for column, table in counts.items()},
                "more": more.get(row["item"]),
                "companions": companions,
            }
            yield {k: round(v, 3) if isinstance(v, float) else v for k, v in entry.items() if v}

    def _counts(self, uses: csc_array, column: str) -> numpy.ndarray:
        parts = list(self.parts[column])
        found = self.demand.db.execute(
            f"""SELECT number, list_position($1, {column}) - 1 AS part FROM counted
            WHERE part NOT NULL""",
            [parts],
        ).fetchnumpy()
        cells = (numpy.ones(len(found["part"]), "i4"), (found["number"], found["part"]))
        return numpy.asarray(
            (uses.T @ csr_array(cells, shape=(uses.shape[0], len(parts)))).toarray()
        )

    def _more_wordings(self) -> dict[int, list[str]]:
        """Rarer wordings to search by, without those that the item's name would find."""
        rows = self.demand.db.execute(
            f"""SELECT item, left(text, 100) FROM spellings JOIN items USING (item)
            SEMI JOIN chosen USING (item)
            WHERE spellings.place > {WORDINGS_SHOWN} AND NOT contains(
                ' ' || lower(text) || ' ', ' ' || lower(name) || ' ')
            QUALIFY row_number() OVER (PARTITION BY item ORDER BY spellings.place)
                <= {_MORE_WORDINGS}
            ORDER BY spellings.place"""
        ).fetchall()
        wordings = defaultdict(list)
        for item, text in rows:
            wordings[item].append(text)
        return wordings


def _companions(uses: csc_array) -> Iterator[list[tuple[int, int]]]:
    """For each item, those whose share among its postings most surely exceeds their usual share."""
    postings, by_posting = uses.sum(axis=0), uses.tocsr()
    usual = postings / uses.shape[0]
    for first in range(0, uses.shape[1], _ITEMS_PER_PRODUCT):
        together = csr_array(uses[:, first : first + _ITEMS_PER_PRODUCT].T @ by_posting)
        together.data[together.data < 2] = 0
        together.eliminate_zeros()
        for row in range(together.shape[0]):
            cells = slice(together.indptr[row], together.indptr[row + 1])
            others, counts = together.indices[cells], together.data[cells]
            if len(others) < 2:  # it meets only itself
                yield []
                continue
            excess = interval(counts, postings[first + row])[0] - usual[others]
            kept = numpy.flatnonzero((excess > 0) & (others != first + row))
            best = kept[numpy.lexsort((others[kept], -excess[kept]))[:_COMPANIONS]]
            yield list(zip(others[best].tolist(), counts[best].tolist(), strict=True))


def _evidence(found: dict[str, Any]) -> dict[str, Any]:
    examples = zip(found["examples"], found["sources"], strict=True)
    return {
        "wordings": found["wordings"],
        "examples": [
            (sentence, (name or "")[:60], wording, int(is_skill))
            for sentence, (name, wording, is_skill) in examples
        ],
        "is_boilerplate": found["is_boilerplate"],
    }


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")

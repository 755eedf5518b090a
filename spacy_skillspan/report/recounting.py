"""Gives items to wordings that were saved without them, and applies a user's overrides."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import pyarrow
from joblib import Parallel, delayed

from ..items.counting import ItemFinder
from ..items.names import keys_of
from ..items.overrides import Overrides, Rule
from ..linking.links import linked_item
from ..records import Item, Link
from .schema import Database, rows_of

_BATCH = 10_000
_WORDINGS_FOR_ALL_CORES = 100_000  # fewer do not repay the start of another process
_ITEM = pyarrow.struct(dict.fromkeys(Item.__annotations__, pyarrow.string()))
_RECOUNTED = pyarrow.schema({"wording": pyarrow.uint64(), "items": pyarrow.list_(_ITEM)})


def recount(db: Database, overrides: Overrides | None, *, keeps_links: bool) -> list[str]:
    """Makes the view `itemised`, which is `wordings` with all its items. Returns any warnings."""
    rules = tuple(overrides.rules) if overrides else ()
    if not keeps_links:
        db.execute(
            """CREATE OR REPLACE TABLE wordings AS
            SELECT * REPLACE (NULL::TEXT AS uri, NULL::TEXT AS concept, NULL::TEXT AS category,
                if(list_contains([i.kind FOR i IN items], 'concept'), NULL,
                    [struct_update(i, uri := NULL::TEXT) FOR i IN items]) AS items)
            FROM wordings"""
        )
    stale = "FROM wordings" if rules else "FROM wordings WHERE items IS NULL"
    count = rows_of(db, f"SELECT count(*) AS count {stale}")[0]["count"]
    targets = _link_targets(db, overrides) if overrides else {}
    db.execute("CREATE TABLE recounted AS SELECT wording, items FROM wordings LIMIT 0")
    batches = db.cursor().sql(stale).to_arrow_reader(_BATCH)
    parallel = Parallel(-1 if count > _WORDINGS_FOR_ALL_CORES else 1, return_as="generator")
    for changed in parallel(delayed(_recounted)(batch, rules, targets) for batch in batches):
        db.from_arrow(changed).insert_into("recounted")
    db.execute(
        """CREATE VIEW itemised AS
        SELECT wordings.* REPLACE (coalesce(recounted.items, wordings.items) AS items)
        FROM wordings LEFT JOIN recounted USING (wording)"""
    )
    return [
        f"The overrides link to {target!r}, but no span of the results has that concept, so the "
        "rule was not applied. Give the overrides to `skillspan extract`, which has the taxonomy."
        for target in (overrides.link_targets if overrides else [])
        if target.lower() not in targets
    ]


def _link_targets(db: Database, overrides: Overrides) -> dict[str, Link]:
    """The report has no taxonomy at hand, so it knows only the concepts in the results."""
    wanted = [target.lower() for target in overrides.link_targets]
    rows = rows_of(
        db,
        """SELECT DISTINCT uri, concept FROM wordings
        WHERE lower(uri) IN $1::TEXT[] OR lower(concept) IN $1::TEXT[] ORDER BY uri DESC""",
        wanted,
    )
    links = [Link(uri=row["uri"], label=row["concept"], score=1.0) for row in rows]
    return {name.lower(): link for link in links for name in (link["uri"], link["label"])}


def _recounted(
    batch: pyarrow.RecordBatch, rules: tuple[Rule, ...], targets: dict[str, Link]
) -> pyarrow.Table:
    counter, changed = _counter(rules), []
    for row in batch.to_pylist():
        items = counter.items_of(row)
        items = list(counter.relinked(items, targets)) if counter.changes_links else items
        if items != row["items"]:
            changed.append({"wording": row["wording"], "items": items})
    return pyarrow.Table.from_pylist(changed, _RECOUNTED)


class _Counter:
    def __init__(self, rules: tuple[Rule, ...]) -> None:
        self.overrides = Overrides(rules)
        self.finder, self.plain = ItemFinder(self.overrides), ItemFinder()
        self.changes_links = any(rule.action in ("link", "unlink") for rule in rules)
        self.added = {keys_of(spelling.text)[0] for spelling in self.overrides.spellings}

    def items_of(self, row: dict[str, Any]) -> list[Item]:
        stored = row["items"]
        if stored is not None and not self._reads_differently(row):
            return self.overrides.apply(stored)
        items = self.finder.of_phrase(row["text"], row["label"])
        if row["uri"] and len(items) == 1 and not self._is_overridden(row):
            concept = Link(uri=row["uri"], label=row["concept"], score=1.0)
            return self.overrides.apply([linked_item(items[0], concept)])
        return self.overrides.apply(self._credentials_outside(row)) + items

    def _credentials_outside(self, row: dict[str, Any]) -> list[Item]:
        """A subject's stored items may hold the degree before it, which its own words lack."""
        stored = [item for item in row["items"] or () if item["kind"] == "credential"]
        own = self.plain.of_phrase(row["text"], row["label"]) if stored else []
        return [] if any(item["kind"] == "credential" for item in own) else stored

    def _reads_differently(self, row: dict[str, Any]) -> bool:
        """Stored items were found with the whole sentence, so only a rule replaces them."""
        hides_phrase = any(item["kind"] == "concept" for item in row["items"])
        may_hold_addition = self.added and not self.added.isdisjoint(keys_of(row["text"]))
        return bool(hides_phrase or may_hold_addition) and self._is_overridden(row)

    def _is_overridden(self, row: dict[str, Any]) -> bool:
        if not self.overrides.rules:
            return False
        items = self.finder.of_phrase(row["text"], row["label"])
        is_relinked = any(self.overrides.link_for(item["name"])[0] for item in items)
        return is_relinked or items != self.plain.of_phrase(row["text"], row["label"])

    def relinked(self, items: list[Item], targets: dict[str, Link]) -> Iterator[Item]:
        for item in items:
            is_decided, target = self.overrides.link_for(item["name"])
            if is_decided and target is None:
                kind = "phrase" if item["kind"] == "concept" else item["kind"]
                yield Item(name=item["name"], kind=kind, uri=None)
            else:
                yield linked_item(item, targets.get((target or "").lower()))


_counter = lru_cache(1)(_Counter)

"""From the spans to the tables that every count is taken from.

The tables that may have ten million rows hold only numbers, so that they fit in memory.
"""

from .sample import SET_ASIDE
from .schema import Database, keyword

MOST_ITEMS = 100_000

# A sense is one item of one wording.
_SENSES = rf"""
CREATE TABLE senses AS
SELECT wording, label = 'SKILL' AS is_skill, category, name, uri,
    coalesce({keyword("kind")}, 'phrase'::kind) AS item_kind,
    trim(regexp_replace(text, '\s+', ' ', 'g')) AS text,
    -- The language Go is not the word "go", but a phrase is the concept of the same name.
    hash(if(item_kind = 'concept', 'phrase', item_kind::TEXT), lower(name)) AS item
FROM (SELECT wording, label, text, category, unnest(items, recursive := true) FROM itemised);
DROP VIEW itemised; DROP TABLE wordings; DROP TABLE recounted"""

# A saying is a posting's use of one text for one item, and a mention is its use of the item.
# `place` packs the start and the end of the first such span.
_MENTIONS = """
CREATE VIEW counted_spans AS FROM spans JOIN counted USING (posting) WHERE {is_counted};

CREATE TABLE categories AS
SELECT category AS name, count(DISTINCT number) AS postings
FROM counted_spans JOIN (
    SELECT DISTINCT wording, category FROM senses WHERE category NOT NULL) USING (wording)
GROUP BY category;

CREATE TABLE sayings AS
SELECT number, item, arg_min(sense, place) AS sense, min(place) >> 1 AS place,
    min(nullif(need, 'not_needed')) AS need, min(years) AS years
FROM (
    SELECT number, item, spelling, sense, need, years,
        (start::BIGINT << 32) + 2 * "end"::BIGINT + is_skill::INT AS place
    FROM counted_spans JOIN (
        SELECT rowid::INT AS sense, wording, item, hash(text) AS spelling, is_skill FROM senses
    ) USING (wording))
GROUP BY number, item, spelling;
DROP VIEW counted_spans; DROP TABLE spans;

CREATE TABLE mentions AS
SELECT number, item, min(need) AS need, min(years) AS years FROM sayings GROUP BY number, item;

CREATE TABLE tallies AS SELECT item, count(*) AS postings FROM mentions GROUP BY item"""

# Only the commonest items get their names and wordings. `family` names an item's table on the page.
_ITEMS = f"""
CREATE TABLE used AS
SELECT senses.* EXCLUDE wording, uses
FROM (SELECT sense, count(*) AS uses FROM sayings GROUP BY sense)
JOIN senses ON senses.rowid = sense
SEMI JOIN (
    SELECT item FROM tallies ORDER BY postings DESC, item LIMIT {MOST_ITEMS}
) AS commonest USING (item);

CREATE TABLE items AS
SELECT *, row_number() OVER (ORDER BY postings DESC, lower(name), item) AS rank,
    if(item_kind IN ('concept', 'phrase'), kind, item_kind) AS family
FROM (
    SELECT item, arg_max(name, (used.item_kind = 'concept', uses, name)) AS name,
        arg_max(uri, (uses, uri)) AS uri, min(used.item_kind)::TEXT AS item_kind,
        if(2 * sum(if(is_skill, uses, 0)) >= sum(uses), 'skill', 'knowledge') AS kind
    FROM used GROUP BY item
) JOIN (
    SELECT item, arg_max_null(category, (uses, coalesce(category, ''))) AS category
    FROM (SELECT item, category, sum(uses) AS uses FROM used GROUP BY ALL) GROUP BY item
) USING (item) JOIN (
    SELECT item, count(*) AS postings, count(*) FILTER (need = 'required') AS required,
        count(*) FILTER (need = 'preferred') AS preferred,
        count(years) AS with_years, median(years) AS years
    FROM mentions SEMI JOIN used USING (item) GROUP BY item
) USING (item);

CREATE TABLE spellings AS
SELECT item, text, sum(uses)::BIGINT AS postings,
    row_number() OVER (PARTITION BY item ORDER BY postings DESC, text) AS place
FROM used GROUP BY item, text;
DROP TABLE used"""


def count_items(db: Database, *, count_all: bool) -> None:
    db.execute(_SENSES)
    db.execute(_MENTIONS.format(is_counted="true" if count_all else f"({SET_ASIDE}) IS NULL"))
    db.execute(_ITEMS)

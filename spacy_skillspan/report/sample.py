"""Which postings and spans count, and whether the results were all made in one way."""

from typing import Any

from ..records import ESCO_PREFIX
from .schema import POSTINGS_PER_FILE, Database, rows_of

# Why a span asks nothing of the candidate, or NULL.
SET_ASIDE = """CASE WHEN section IN ('benefits', 'employer', 'notice') THEN section::TEXT
    WHEN need = 'not_needed' THEN 'not_needed' END"""
_TIDIED = r"nullif(trim(regexp_replace(nfc_normalize({}), '\s+', ' ', 'g')), '')"
_NO_DAYS = "SELECT NULL::TEXT AS day, NULL::DATE AS date, NULL::TEXT AS period"


def choose_copies(db: Database, days: str = _NO_DAYS) -> None:
    """Makes the table `counted`, with one row per text.

    A reposted text has the date, groups and employer of its earliest copy, and the spans of its
    first. `number` orders the postings by their hashes, which is as good as at random.
    """
    groups = [name for name in db.table("postings").columns if name.startswith("grp")]
    cells = ", ".join(f"coalesce({_TIDIED.format(g)}, '(none)') AS {g}" for g in groups)
    db.execute(
        f"""CREATE OR REPLACE TABLE counted AS
        SELECT (row_number() OVER (ORDER BY hash) - 1)::INT AS number, * EXCLUDE hash,
            if(employer NOT NULL, hash(lower(employer)), NULL) AS employer_key
        FROM (
            SELECT hash, min(posting) OVER (PARTITION BY hash) AS posting, id, period, {cells},
                {_TIDIED.format("employer")} AS employer
            FROM postings LEFT JOIN ({days}) AS days USING (day)
            WHERE error IS NULL AND hash NOT NULL
            QUALIFY row_number() OVER (PARTITION BY hash ORDER BY date, postings.posting) = 1)"""
    )


def totals_of(db: Database, *, count_all: bool) -> dict[str, Any]:
    (totals,) = rows_of(
        db,
        """SELECT count(*) AS rows, count(error) AS failed,
            count(*) FILTER (error IS NULL AND hash IS NULL) AS empty,
            (SELECT count(*) FROM counted) AS counted,
            (SELECT count(*) FROM wordings WHERE starts_with(uri, ?)) > 0 AS uses_esco,
            count(DISTINCT had_taxonomy) > 1 AS is_partly_linked,
            string_agg(DISTINCT model, ', ' ORDER BY model) AS models,
            count(DISTINCT model) > 1 AS mixes_models
        FROM postings""",
        ESCO_PREFIX,
    )
    totals["reposts"] = totals["rows"] - totals["counted"] - totals["failed"] - totals["empty"]
    spans = rows_of(
        db,
        f"""SELECT {SET_ASIDE} AS reason, count(*) AS spans, count_if(is_linked) AS linked,
            count(section) AS placed, count_if(NOT has_items) AS itemless
        FROM spans SEMI JOIN counted USING (posting) GROUP BY 1 ORDER BY 2 DESC, 1""",
    )
    for name in ("spans", "linked", "placed", "itemless"):
        totals[name] = sum(row[name] for row in spans)
    if totals["is_partly_linked"]:
        totals.update(linked=0, uses_esco=False)
    aside = {row["reason"]: row["spans"] for row in spans if row["reason"]}
    return totals | {"set_aside": aside, "left_out_spans": 0 if count_all else sum(aside.values())}


def mixture_warnings(db: Database, totals: dict[str, Any], files: int) -> list[str]:
    """Results that were made in different ways count the same thing under different rules."""
    warnings = []
    if totals["is_partly_linked"]:
        warnings.append(
            "Some results were made with a taxonomy and some without, which would split an "
            "item's share over two rows. Links and categories are therefore ignored. To use "
            "them, extract all postings with the same --taxonomy."
        )
    elif files > 1 and _mixes_taxonomies(db):
        warnings.append(
            "Some results link to ESCO and some to another taxonomy, which splits an item's "
            "share over two rows. Extract all postings with the same --taxonomy."
        )
    if totals["mixes_models"]:
        warnings.append(
            f"The results come from different models ({totals['models']}), so a difference "
            "between groups or periods may be one between models. Extract all with one model."
        )
    if totals["placed"] and totals["itemless"]:
        warnings.append(
            f"{totals['itemless']:,} spans were saved by an earlier release, without sections, "
            "needs or years. None of them is left out, or counts as required or preferred. "
            "Extract those postings again."
        )
    return warnings


def _mixes_taxonomies(db: Database) -> bool:
    query = f"""SELECT DISTINCT bool_or(starts_with(uri, ?))
        FROM spans JOIN wordings USING (wording) WHERE uri NOT NULL
        GROUP BY posting // {POSTINGS_PER_FILE}"""
    return len(rows_of(db, query, ESCO_PREFIX)) > 1

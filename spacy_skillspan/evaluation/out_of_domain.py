"""Checks on text that is unlike the corpus: damaged scrapes, and adverts from other trades."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..records import Record
from ..tagging.bio import Range


def score_case_records(
    cases: Iterable[Mapping[str, Any]], records: Iterable[Record]
) -> dict[str, Any]:
    """Each `exact` phrase must be a span, and each `touch` phrase must overlap one.

    A case with neither must have no span. A record's text may have been repaired, so ligatures
    and hyphens at a line's end may differ from the case's.
    """
    outcomes = []
    for case, record in zip(cases, records, strict=True):
        found = {_repaired(span["text"]) for span in record["spans"]}
        outcomes += [(phrase, _repaired(phrase) in found) for phrase in case["exact"]]
        for phrase in case["touch"]:
            start = record["text"].index(phrase)
            outcomes.append((phrase, _touches((start, start + len(phrase)), _ranges(record))))
        if not case["exact"] and not case["touch"]:
            outcomes.append((case["text"], not found))
    missed = [expectation for expectation, is_met in outcomes if not is_met]
    return {"met": len(outcomes) - len(missed), "total": len(outcomes), "missed": missed}


def score_by_overlap(pairs: Iterable[tuple[Record, Sequence[Range]]]) -> dict[str, float]:
    """For labels under other guidelines: a span of either group is right if it touches one."""
    found, labelled = [], []
    for record, gold in pairs:
        found += [_touches(span, gold) for span in _ranges(record)]
        labelled += [_touches(span, _ranges(record)) for span in gold]
    return {"p": sum(found) / max(len(found), 1), "r": sum(labelled) / max(len(labelled), 1)}


def _repaired(phrase: str) -> str:
    return unicodedata.normalize("NFKC", phrase).replace("-\n", "")


def _ranges(record: Record) -> list[Range]:
    return [(span["start"], span["end"]) for span in record["spans"]]


def _touches(span: Range, others: Iterable[Range]) -> bool:
    return any(start < span[1] and span[0] < end for start, end in others)

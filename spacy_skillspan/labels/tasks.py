"""JSON rows with character offsets: doccano's, Prodigy's, and our own results and labels."""

from collections.abc import Sequence
from typing import Any

from ..errors import SkillSpanError, check_format
from ..records import RESULT_FORMAT
from ..tagging.bio import GROUPS
from .rows import LABELS_FORMAT, Labelled, Mark, Skipped, Tool, make_mark, no_span, storable

_DOCCANO_KEYS = ("entities", "label", "labels", "annotations")


def read_task(row: dict[str, Any], place: str) -> Labelled | Skipped:
    name, text = storable(str(row.get("id", place))), row.get("text", row.get("data"))
    if not isinstance(text, str):
        raise SkillSpanError(
            f'{place} has no "text". Export the labels as JSON lines from doccano or Prodigy, '
            "or as JSON from Label Studio."
        )
    if row.get("answer", "accept") != "accept":
        return Skipped(name, f"its answer is {row['answer']!r}")
    if row.get("error"):
        return Skipped(name, "its extraction failed")
    tool = _tool(row)
    # doccano hands back every field that was imported, so "spans" may be uncorrected results.
    keys = _DOCCANO_KEYS if tool == "doccano" else ("spans", *_DOCCANO_KEYS)
    spans: Any = next((row[key] for key in keys if row.get(key)), [])
    annotator = row.get("_annotator_id", row.get("_session_id"))
    return Labelled(
        name,
        storable(text),
        [_mark(span, place) for span in (spans if isinstance(spans, list) else [spans])],
        covered=_covered(row, place),
        tool=tool,
        annotator=None if annotator is None else storable(str(annotator)),
    )


def _tool(row: dict[str, Any]) -> Tool | None:
    if "answer" in row:
        return "Prodigy"
    has_spans = any(isinstance(row.get(key), list) for key in _DOCCANO_KEYS)
    return "doccano" if has_spans and ("Comments" in row or not row.get("spans")) else None


def _covered(row: dict[str, Any], place: str) -> Sequence[str]:
    match row:
        case {"format": int(found), "model": _}:
            check_format(place, found, RESULT_FORMAT)
            return GROUPS
        case {"format": int(found), "groups": list(groups)}:
            check_format(place, found, LABELS_FORMAT)
            return [group for group in GROUPS if group in groups]
    return ()


def _mark(span: Any, place: str) -> Mark:
    match span:
        case (
            [start, end, label]
            | {"start_offset": start, "end_offset": end, "label": label}
            | {"start": start, "end": end, "label": label}
        ):
            quoted = span.get("text") if isinstance(span, dict) else None
            return make_mark(start, end, label, quoted, place)
    raise no_span(span, place)

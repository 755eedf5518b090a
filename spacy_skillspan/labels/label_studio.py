"""Label Studio's exports: JSON, JSON-MIN, and the single annotations that it syncs to storage."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from ..errors import SkillSpanError
from .rows import Labelled, Mark, Skipped, make_mark, storable

_NO_LABEL = "(none)"
_OWN_FIELDS = ("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time")


def is_label_studio(row: dict[str, Any]) -> bool:
    if "Comments" in row or "answer" in row:  # doccano and Prodigy hand back any imported field
        return False
    if "text" not in row and any(isinstance(row.get(key), dict) for key in ("data", "task")):
        return True
    is_blank = not any(row.get(key) for key in ("spans", "entities", "label", "labels"))
    names_annotator = "annotation_id" in row or {"annotator", "id"} <= row.keys()
    return is_blank and names_annotator or any(map(_is_regions, row.values()))


def read_label_studio(row: dict[str, Any], place: str) -> Iterator[Labelled | Skipped]:
    """One posting for each annotation. A model's predictions are no labels, and are not read."""
    if isinstance(row.get("task"), dict):
        row = {**row["task"], "annotations": [row]}
    name = storable(str(row.get("id", place)))
    if "text" in row or not isinstance(row.get("data"), dict):
        yield from _read_short_form(row, name, place)
        return
    annotations = _objects(row.get("annotations", row.get("completions")), place)
    done = [each for each in annotations if not each.get("was_cancelled", each.get("skipped"))]
    if not done:
        yield Skipped(name, "it was skipped" if annotations else "nobody annotated it")
    # Someone who annotates a task again replaces the earlier annotation.
    for annotator, annotation in {_annotator(each, n): each for n, each in enumerate(done)}.items():
        regions = defaultdict(list)
        for result in _objects(annotation.get("result"), place):
            if isinstance(value := result.get("value"), dict) and _is_regions([value]):
                regions[str(result.get("to_name"))].append(value)
        for field, values in regions.items() or [("text", [])]:
            yield _posting(name, row["data"], field, values, annotator, place)


def _read_short_form(row: dict[str, Any], name: str, place: str) -> Iterator[Labelled | Skipped]:
    """JSON-MIN has the task's fields and each set of labels side by side, under any names."""
    regions = [region for value in row.values() if _is_regions(value) for region in value]
    if not regions and not row.get("annotation_id", row.get("annotator")):
        yield Skipped(name, "nobody annotated it")
    else:
        data = {key: value for key, value in row.items() if key not in _OWN_FIELDS}
        annotator = _annotator({"completed_by": row.get("annotator")}, 0)
        yield _posting(name, data, "text", regions, annotator, place)


def _objects(value: Any, place: str) -> list[dict[str, Any]]:
    if value and not (isinstance(value, list) and all(isinstance(each, dict) for each in value)):
        raise SkillSpanError(
            f"{place} does not hold its annotations in full. Export the project again as JSON."
        )
    return value or []


def _is_regions(value: Any) -> bool:
    """Choices, notes and relations have no such key, and are passed over."""
    return (
        isinstance(value, list)
        and bool(value)
        and all(isinstance(region, dict) and "start" in region for region in value)
        and any(key.endswith("labels") for region in value for key in region)
    )


def _annotator(annotation: dict[str, Any], position: int) -> str:
    user = annotation.get("completed_by")
    user = user.get("email") or user.get("id") if isinstance(user, dict) else user
    return storable(f"annotation {position + 1}" if user is None else f"annotator {user}")


def _posting(
    name: str, data: dict[str, Any], field: str, regions: Sequence[dict], annotator: str, place: str
) -> Labelled:
    marks = [mark for region in regions for mark in _marks(region, place)]
    texts = {key: storable(value) for key, value in data.items() if isinstance(value, str)}
    # The export names the widget that showed the text, and not the field that it came from.
    quotes = [mark.quoted for mark in marks[:20] if mark.quoted]
    fits = {
        key: (sum(quote in text for quote in quotes), key == field, key == "text", len(text))
        for key, text in texts.items()
    }
    text = texts[max(fits, key=fits.__getitem__)] if fits else ""
    is_address = text.startswith(("/data/", "http", "s3:", "gs:")) and len(text.split()) == 1
    if not fits or is_address:
        raise SkillSpanError(
            f"{place} lacks the text that was labelled. Put each posting's text into its "
            'task\'s "data", in place of its address.'
        )
    return Labelled(name, text, marks, tool="Label Studio", annotator=annotator)


def _marks(region: dict[str, Any], place: str) -> list[Mark]:
    if "startOffset" in region:
        raise SkillSpanError(
            f"{place} was labelled as HTML or as paragraphs, so its offsets do not index its "
            "text. Label plain text, with the <Text> and <Labels> tags."
        )
    labels, quoted = region.get("labels") or [_NO_LABEL], region.get("text")
    if isinstance(quoted, str):
        quoted = quoted.replace("\\n", "\n")  # Label Studio writes a line break out
    return [
        make_mark(region["start"], region.get("end"), label, quoted, place)
        for label in (labels if isinstance(labels, list) else [labels])
    ]

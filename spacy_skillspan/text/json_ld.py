"""The schema.org JobPostings that a page carries for search engines."""

import html
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from .parts import Part, heading_from

JobPosting = dict[str, Any]

_LISTED_FIELDS = (
    "responsibilities qualifications skills experienceRequirements educationRequirements "
    "physicalRequirement sensoryRequirement securityClearanceRequirement".split()
)
_TEXT_KEYS = ("@value", "name", "description", "credentialCategory", "competencyRequired")
_PLACEHOLDERS = ("", "unavailable", "n/a", "not applicable", "not specified")
# Pages wrap the JSON in CDATA or in comments.
_START = re.compile(r"(?<!<!)(?<!CDATA)\[|\{")
_DECODER = json.JSONDecoder(strict=False)


def job_postings(scripts: Iterable[str]) -> list[JobPosting]:
    """In page order, each once."""
    found: dict[str, JobPosting] = {}
    for script in scripts:
        script = script if '"' in script else html.unescape(script)
        position = 0
        # Broken JSON is passed over, since the page's own text is then read.
        with suppress(ValueError, RecursionError):
            while start := _START.search(script, position):
                data, position = _DECODER.raw_decode(script, start.start())
                for posting in _within(data):
                    key = repr([field_text(posting, "title"), field_text(posting, "description")])
                    found[key] = posting | found.get(key, {})
    return list(found.values())


def field_text(posting: JobPosting, name: str) -> str:
    """A list gives a line per item, and an object gives its name and description."""
    lines, pending = [], [posting.get(name)]
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += reversed(value)
        elif isinstance(value, dict):
            if isinstance(months := value.get("monthsOfExperience"), int | float | str):
                pending.append(f"{months} months of experience")
            pending += [value.get(key) for key in reversed(_TEXT_KEYS)]
        elif isinstance(value, str) and value.strip().lower() not in _PLACEHOLDERS:
            lines.append(value.strip())
    return "\n".join(dict.fromkeys(lines))


def listed_parts(posting: JobPosting) -> list[Part]:
    return [Part(heading_from(name), field_text(posting, name)) for name in _LISTED_FIELDS]


def _within(data: Any) -> Iterator[JobPosting]:
    if isinstance(data, dict) and "jobposting" in str(data.get("@type")).lower():
        yield data
    elif isinstance(data, dict | list):
        for child in data.values() if isinstance(data, dict) else data:
            yield from _within(child)

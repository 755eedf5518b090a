"""The two span groups, and BIO tags as small integers."""

from collections.abc import Iterable, Sequence

LABELS = {"skill": "SKILL", "knowledge": "KNOWLEDGE"}
GROUPS = tuple(LABELS)

OUTSIDE, BEGIN, INSIDE = 0, 1, 2
TAG_COUNT = 3

Range = tuple[int, int]


def tags_to_spans(tags: Sequence[int]) -> list[Range]:
    """Half-open ranges of the tagged spans. An orphan I starts a span, as in the paper."""
    spans: list[Range] = []
    for index, tag in enumerate(tags):
        if tag == INSIDE and spans and spans[-1][1] == index:
            spans[-1] = (spans[-1][0], index + 1)
        elif tag != OUTSIDE:
            spans.append((index, index + 1))
    return spans


def spans_to_tags(spans: Iterable[Range], length: int) -> list[int]:
    """Tags for `length` tokens. The spans must not overlap."""
    tags = [OUTSIDE] * length
    for start, end in spans:
        if start < end:
            tags[start:end] = [BEGIN] + [INSIDE] * (end - start - 1)
    return tags

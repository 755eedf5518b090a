"""Finding a group's spans on a labelled Doc, and checking that a tagger can learn them."""

from collections.abc import Iterable
from itertools import pairwise

from spacy.tokens import Doc, Span

from ..errors import SkillSpanError
from ..tagging.bio import LABELS
from .postings import unlabelled_groups

# In a tagged Doc's user_data: maps each group to the key of its spans in `doc.spans`.
KEYS_KEY = "skillspan_spans_keys"


def is_of_other_group(span: Span, group: str) -> bool:
    return span.label_.upper() in LABELS.values() and span.label_.upper() != LABELS[group]


def group_spans(doc: Doc, group: str, key: str) -> list[Span]:
    """Two groups may share a key such as "sc", and are then told apart by their labels."""
    if key == group or key not in doc.spans:
        return list(doc.spans.get(group, ()))
    return [span for span in doc.spans[key] if not is_of_other_group(span, group)]


def check_gold(docs: Iterable[Doc], group: str, key: str) -> None:
    """Refuses spans that overlap, and a corpus that keeps its spans somewhere else."""
    is_found, elsewhere = False, set()
    for doc in docs:
        is_found |= key in doc.spans or group in doc.spans or group in unlabelled_groups(doc)
        elsewhere |= {f"doc.spans[{name!r}]" for name, spans in doc.spans.items() if spans}
        elsewhere |= {"doc.ents"} if doc.ents else set()
        ranges = sorted({(span.start, span.end) for span in group_spans(doc, group, key)})
        for (start, end), (next_start, next_end) in pairwise(ranges):
            if next_start < end:
                raise SkillSpanError(
                    f"The {group} spans {doc[start:end].text!r} and "
                    f"{doc[next_start:next_end].text!r} overlap, and a tagger can learn only one "
                    "of them. Remove one, for example with spacy.util.filter_spans."
                )
    if elsewhere and not is_found:
        raise SkillSpanError(
            f"The {group} tagger learns from doc.spans[{key!r}], but the examples have their spans "
            f"in {', '.join(sorted(elsewhere))}. Set the tagger's `spans_key`, or move the spans. "
            "Where a posting has none, give it an empty group."
        )

"""What our pipes that learn nothing have in common."""

from typing import Any

from spacy.pipeline import Pipe


class SpanPipe(Pipe):
    """spaCy's compiled `Pipe` pickles only its name, and spawned workers need the rest too."""

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).__new__, (type(self),), vars(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)

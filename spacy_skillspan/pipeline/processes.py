"""Making Docs from worker processes behave like those of one process."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from .groups import OwningGroup


def keep_docs_of_groups(nlp: Language) -> None:
    """With `n_process` above 1, spaCy rebuilds each Doc with groups that do not keep it alive.

    No component runs after that, so the one method that does it is wrapped, on this `nlp` only.
    """
    vars(nlp)["_multiprocessing_pipe"] = partial(_with_owning_groups, nlp)


def _with_owning_groups(nlp: Any, *arguments: Any, **options: Any) -> Iterator[Doc]:
    with closing(type(nlp)._multiprocessing_pipe(nlp, *arguments, **options)) as docs:
        for doc in docs:
            for key, group in list(doc.spans.items()):
                doc.spans[key] = OwningGroup(doc, group.name, list(group), group.attrs)
            yield doc

import json

import pytest

from spacy_skillspan.labels.importing import LabelReader


@pytest.fixture
def odd(root):
    return root / "tests" / "data" / "odd-files" / "labels"


@pytest.fixture
def save(tmp_path):
    def save(name, rows):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
        return tmp_path / name

    return save


@pytest.fixture
def read():
    """Each posting as its skills and its knowledge. `read.said` then holds all that was said."""

    def read(*paths, labels=(), keep_empty=None):
        read.said = []
        reader = LabelReader(labels, "utf-8", read.said.append, keep_empty)
        read.docs = reader.read(paths)
        read.said = "\n".join(read.said + reader.summary())
        return [
            tuple([span.text for span in doc.spans[group]] for group in ("skill", "knowledge"))
            for doc in read.docs
        ]

    return read

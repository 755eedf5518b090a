"""A digest of the code that decides what a run learns, so that a change to it trains again."""

import ast
import hashlib
from pathlib import Path

_LIBRARY = Path(__file__).parent.parent
_TRAINING_CODE = (
    "corpus/gold.py corpus/postings.py layers/*.py pipeline/segmenter.py pipeline/tagger.py "
    "tagging/bio.py tagging/crf.py tagging/windows.py text/reading.py text/sentences.py "
    "training/*.py"
).split()


def code_digest(library: Path = _LIBRARY) -> str:
    """Comments, docstrings and layout do not count, since a run takes hours."""
    digest = hashlib.sha256()
    for path in sorted(path for pattern in _TRAINING_CODE for path in library.glob(pattern)):
        tree = _WithoutDocstrings().visit(ast.parse(path.read_bytes()))
        digest.update(ast.unparse(tree).encode())
    return digest.hexdigest()[:8]


class _WithoutDocstrings(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.Expr | None:
        return None if isinstance(node.value, ast.Constant) else node

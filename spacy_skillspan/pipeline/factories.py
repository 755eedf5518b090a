"""The names under which spaCy finds our components. spaCy imports this for every pipeline."""

from collections.abc import Callable

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model

from ..evaluation.docs import score_examples
from ..tagging.crf import THRESHOLD
from .context import SpanContext
from .items import SpanItems
from .linker import SpanLinker
from .onnx_tagger import OnnxTagger
from .processes import keep_docs_of_groups
from .segmenter import segment
from .tagger import CrfTagger
from .tokenizer import PostingTokenizer

_SCORER = {"@scorers": "spacy_skillspan.scorer.v1"}
_SCORE_WEIGHTS: dict[str, float | None] = {
    "spans_sc_f": 1.0,
    "spans_sc_p": 0.0,
    "spans_sc_r": 0.0,
    "spans_skill_f": 0.0,
    "spans_knowledge_f": 0.0,
}


@registry.tokenizers("spacy_skillspan.PostingTokenizer.v1")
def make_tokenizer() -> Callable[[Language], PostingTokenizer]:
    """A tokenizer that keeps `C#` whole, and splits lists and words that a scraper has glued."""
    return lambda nlp: PostingTokenizer(nlp.vocab)


@registry.scorers("spacy_skillspan.scorer.v1")
def make_scorer() -> Callable:
    """Strict span scores by character offsets, for each group and for both as `spans_sc_*`."""
    return score_examples


@Language.factory("skillspan_segmenter", assigns=["token.is_sent_start"])
def make_segmenter(nlp: Language, name: str) -> Callable[[Doc], Doc]:
    """Starts a sentence at each line, bullet and full stop. It keeps any starts already set."""
    return segment


@Language.factory(
    "skillspan_tagger",
    assigns=["doc.spans"],
    default_config={
        "group": "skill",
        "spans_key": None,
        "threshold": THRESHOLD,
        "model": {"@architectures": "spacy_skillspan.CrfTagger.v1"},
        "scorer": _SCORER,
    },
    default_score_weights=_SCORE_WEIGHTS,
)
def make_tagger(
    nlp: Language,
    name: str,
    model: Model,
    group: str,
    threshold: float | None,
    scorer: Callable | None,
    spans_key: str | None = None,
) -> CrfTagger:
    """A trainable CRF tagger for one span group.

    group: "skill" or "knowledge".
    spans_key: the key in `doc.spans` that it learns from and writes to. Default: the group's name.
    threshold: the lowest probability of a span. None takes the single best path.
    """
    keep_docs_of_groups(nlp)
    return CrfTagger(
        nlp.vocab, model, name, group=group, threshold=threshold, scorer=scorer, spans_key=spans_key
    )


@Language.factory(
    "skillspan",
    assigns=["doc.spans"],
    default_config={"threads": 0, "threshold": None, "scorer": _SCORER},
    default_score_weights=_SCORE_WEIGHTS,
)
def make_onnx_tagger(
    nlp: Language, name: str, threads: int, scorer: Callable | None, threshold: float | None = None
) -> OnnxTagger:
    """Fills both span groups with the bundled model, or with the one that it was saved with.

    threads: the CPU threads for the encoder; 0 is one per available core.
    threshold: the lowest probability of a span. None keeps the model's own.
    """
    keep_docs_of_groups(nlp)
    return OnnxTagger(name, threads=threads, scorer=scorer, threshold=threshold)


@Language.factory(
    "skillspan_linker",
    requires=["doc.spans"],
    default_config={"taxonomy": None, "top_k": 3, "threads": 0},
)
def make_linker(
    nlp: Language, name: str, taxonomy: str | None, top_k: int, threads: int
) -> SpanLinker:
    """Links the spans and their items to a taxonomy, and gives each span a category.

    taxonomy: an index folder from `skillspan index`.
    top_k: how many candidate concepts to keep for each span.
    threads: the CPU threads for the sentence encoder; 0 is one per available core.
    """
    return SpanLinker(name, taxonomy=taxonomy, top_k=top_k, threads=threads, nlp=nlp)


@Language.factory("skillspan_items", requires=["doc.spans"], default_config={"overrides": None})
def make_items(nlp: Language, name: str, overrides: str | None) -> SpanItems:
    """Says what each span is counted as, in `attrs["items"]`. It goes before any linker.

    overrides: a table of your own additions and corrections, as in docs/items.md.
    """
    return SpanItems(name, overrides=overrides)


@Language.factory("skillspan_context", requires=["doc.spans"])
def make_context(nlp: Language, name: str) -> SpanContext:
    """Gives each span its section, need and years, and warns of a text that is not in English."""
    return SpanContext(name)

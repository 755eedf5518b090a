"""A pipeline's meta and model card, written from its measured scores."""

from typing import Any

from wasabi import MarkdownRenderer

from ..evaluation.pipelines import ALL_SOURCES
from ..evaluation.scoring import COMBINED
from ..tagging.bio import GROUPS

CREDITS = {
    "skillspan": {
        "name": "SkillSpan, labelled by its three annotators",
        "author": "Zhang, Jensen, Sonniks and Plank (NAACL 2022)",
        "url": "https://github.com/kris927b/SkillSpan",
        "license": "MIT; TECH text CC BY-SA",
    },
    "skillspan-dev": {
        "name": "SkillSpan's dev split too, which is why no score on it is given",
        "author": "Zhang, Jensen, Sonniks and Plank (NAACL 2022)",
        "url": "https://github.com/kris927b/SkillSpan",
        "license": "MIT; TECH text CC BY-SA",
    },
    "green": {
        "name": "UK job adverts (the text only, model-labelled)",
        "author": "Green, Maynard and Lin (2022)",
        "url": "https://github.com/mainlp/nnose",
        "license": "CC BY 4.0",
    },
    "postings": {
        "name": "Public-sector postings (model-labelled)",
        "author": "USAJOBS, NYC Open Data and the City of Los Angeles",
        "url": "https://www.usajobs.gov",
        "license": "third-party copies; the publishers' terms were not re-checked",
    },
    "private-postings": {
        "name": "Private-sector postings (model-labelled)",
        "author": "Kaggle's LinkedIn Job Postings, and the University of the Aegean's EMSCAD",
        "url": "https://www.kaggle.com",
        "license": "CC BY-SA 4.0 and CC0; third-party copies, whose terms were not re-checked",
    },
    "trades": {
        "name": "Lines from other trades (partly model-written; model-labelled like trades-dev)",
        "author": "spacy-skillspan",
        "url": "corpus/labels",
        "license": "MIT for the labels and the written lines",
    },
    "onet": {
        "name": "O*NET's technology names and task statements (model-labelled)",
        "author": "US Department of Labor",
        "url": "https://www.onetcenter.org",
        "license": "CC BY 4.0",
    },
    "own": {
        "name": "Further labelled postings",
        "author": "the maker of this pipeline",
        "url": "not published with it",
        "license": "the maker's terms",
    },
    "sample": {
        "name": "Sample postings (model-labelled)",
        "author": "spacy-skillspan",
        "url": "corpus/sample",
        "license": "MIT",
    },
}
SCORE_HEADER = ["Data", "Input", "Source", "P", "R", "F1", "Skill F1", "Knowledge F1"]
_ENSEMBLE_OF = "an ensemble of "
_LIMITS = [
    "English only.",
    "SkillSpan's postings are software jobs and jobs in Denmark, so other trades score lower.",
    "A span is right only if both ends are. Long skills often differ from gold by a word.",
    "It describes postings. It was not tested on CVs, and must not be used to judge people.",
]


def score_rows(metrics: dict[str, Any]) -> list[list[str]]:
    return [
        [corpus, text_input, source]
        + [f"{100 * groups[COMBINED][measure]:.1f}" for measure in "prf"]
        + [f"{100 * groups[g]['f']:.1f}" if g in groups else "no labels" for g in GROUPS]
        for corpus, inputs in metrics["scores"].items()
        for text_input, sources in inputs.items()
        for source, groups in sources.items()
    ]


def release_meta(name: str, version: str, metrics: dict[str, Any], credits: list[str]) -> dict:
    """The scores that training left in the meta are from a sample; these replace them."""
    last_corpus = list(metrics["scores"].values())[-1]
    scores = last_corpus["gold tokens"][ALL_SOURCES]
    return {
        "name": name,
        "version": version,
        "description": f"Skills and knowledge in English job postings ({metrics['encoder']}).",
        "author": "The spacy-skillspan authors",
        "license": "MIT",
        "encoder": metrics["encoder"],
        "sources": [CREDITS[credit] for credit in credits],
        "performance": {
            **{f"spans_sc_{measure}": value for measure, value in scores[COMBINED].items()},
            **{f"spans_{group}_f": scores[group]["f"] for group in GROUPS if group in scores},
        },
    }


def _encoder_phrase(encoder: str) -> str:
    if encoder.startswith(_ENSEMBLE_OF):
        return f"{encoder}, whose scores are averaged"
    return f"the encoder `{encoder}`"


def model_card(meta: dict[str, Any], metrics: dict[str, Any]) -> str:
    card = MarkdownRenderer(no_emoji=True)
    card.add(card.title(1, f"en_{meta['name']} {meta['version']}"))
    precision = f" It runs in {meta['precision']} on ONNX Runtime." if "precision" in meta else ""
    card.add(
        'Fills `doc.spans["skill"]` and `doc.spans["knowledge"]` with two CRF taggers on '
        f"{_encoder_phrase(meta['encoder'])}.{precision}"
    )
    card.add(card.title(2, "Scores"))
    card.add("Strict span scores by character offsets, for both groups together and for each.")
    card.add(card.table(score_rows(metrics), SCORE_HEADER))
    if cases := metrics.get("cases"):
        card.add(f"It meets {cases['met']} of {cases['total']} model-labelled raw-text checks.")
    if scraped := metrics.get("scraped"):
        card.add(f"It meets {scraped['met']} of {scraped['total']} such checks on scraped text.")
    card.add(card.title(2, "Training data"))
    line = "{name}: {author}, {url} ({license})"
    card.add(card.list([line.format(**source) for source in meta["sources"]]))
    card.add(card.title(2, "Limits"))
    card.add(card.list(_LIMITS))
    return card.text + "\n"

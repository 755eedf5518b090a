"""The study's tables, from the corpus and the runs' predictions."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from itertools import permutations
from math import comb

import pandas as pd
from deepsig import aso
from spacy.tokens import Doc

from ..corpus.postings import unlabelled_groups
from ..evaluation.docs import span_rows
from ..evaluation.pipelines import ALL_SOURCES
from ..evaluation.scoring import COMBINED, Tally
from ..tagging.bio import GROUPS
from .plan import Run

Corpus = Mapping[str, Sequence[Doc]]  # by split

ALPHA = 0.05
BOOTSTRAPS = 1000
LONGEST = 10  # longer spans share its bucket
GOLD = "gold"
_MEASURES = {"p": "precision", "r": "recall", "f": "f1"}


def gold_spans(corpus: Corpus) -> pd.DataFrame:
    rows = [
        (split, _source(docs[posting]), group, end - start, docs[posting][start:end].text.lower())
        for split, docs in corpus.items()
        for posting, group, start, end in span_rows(docs)
    ]
    return pd.DataFrame(rows, columns=["split", "source", "group", "length", "text"])


def corpus_statistics(corpus: Corpus) -> pd.DataFrame:
    rows = [
        {
            "split": split,
            "source": _source(doc),
            "postings": 1,
            "sentences": len(list(doc.sents)),
            "tokens": len(doc),
            **{f"{group} spans": len(doc.spans[group]) for group in GROUPS},
            "overlapping": sum(
                any(skill.start < known.end and known.start < skill.end for skill in skills)
                for known in doc.spans["knowledge"]
            ),
        }
        for split, docs in corpus.items()
        for doc in docs
        for skills in [list(doc.spans["skill"])]
    ]
    return pd.DataFrame(rows).groupby(["split", "source"], sort=False).sum().reset_index()


def frequent_spans(gold: pd.DataFrame, top: int = 10) -> pd.DataFrame:
    counts = gold.groupby(["source", "group", "text"]).size().reset_index(name="count")
    ranked = counts.sort_values(["source", "group", "count"], ascending=[True, False, False])
    return ranked.groupby(["source", "group"]).head(top)


def match(corpus: Corpus, predictions: Iterable[tuple[Run, dict[str, list]]]) -> pd.DataFrame:
    """For each run, one row for every span that is gold, predicted or both."""
    rows = []
    for run, splits in predictions:
        for split, found in splits.items():
            docs = corpus[split]
            gold, predicted = set(span_rows(docs)), set(map(tuple, found))
            rows += [
                (run.system, run.seed, split, _source(docs[posting]), group, end - start)
                + (span in gold and span in predicted, span in predicted, span in gold)
                for span in sorted(gold | predicted)
                for posting, group, start, end in [span]
                if group not in unlabelled_groups(docs[posting])
            ]
    columns = ["system", "seed", "split", "source", "group", "length"]
    return pd.DataFrame(rows, columns=[*columns, "right", "predicted", "gold"])


def run_scores(matches: pd.DataFrame) -> pd.DataFrame:
    pooled = pd.concat([matches.assign(source=ALL_SOURCES), matches])
    pooled = pd.concat([pooled.assign(group=COMBINED), pooled])
    return _scores(pooled, ["split", "source", "system", "group", "seed"])


def over_seeds(scores: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """The mean and the sample standard deviation of each measure."""
    grouped = scores.groupby(keys, sort=False)
    summary = grouped[list(_MEASURES.values())].agg(["mean", "std"])
    summary.columns = [" ".join(column) for column in summary.columns]
    return summary.assign(seeds=grouped.size()).reset_index()


def scores_by_length(matches: pd.DataFrame) -> pd.DataFrame:
    """Precision is over the predictions of a length, and recall over the gold spans of it."""
    bucketed = matches.assign(length=matches["length"].clip(upper=LONGEST)).sort_values("length")
    keys = ["system", "group", "length"]
    return over_seeds(_scores(bucketed, [*keys, "seed"]), keys)


def mean_lengths(matches: pd.DataFrame) -> pd.DataFrame:
    spans = pd.concat([matches[matches["gold"]].assign(system=GOLD), matches[matches["predicted"]]])
    return spans.groupby(["system", "source", "group"], sort=False)["length"].mean().reset_index()


def aso_matrix(f1: Mapping[str, Sequence[float]]) -> pd.DataFrame:
    """Each row system's ε_min against each column system. Under 0.5 says the row is better."""
    systems = [system for system, scores in f1.items() if len(scores) > 1]
    matrix = pd.DataFrame(index=pd.Index(systems, name="system"), columns=systems, dtype=float)
    for row, column in permutations(systems, 2):
        with warnings.catch_warnings(action="ignore"):  # equal scores divide by zero, to 0.5
            # deepsig's own Bonferroni option barely corrects, so the level is lowered here.
            matrix.loc[row, column] = aso(
                list(f1[row]),
                list(f1[column]),
                confidence_level=1 - ALPHA / comb(len(systems), 2),
                num_bootstrap_iterations=BOOTSTRAPS,
                show_progress=False,
                seed=1,
            )
    return matrix


def _scores(matches: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    counts = matches.groupby(keys, sort=False)[["right", "predicted", "gold"]].sum()
    scores = [Tally(*row).scores() for row in counts.itertuples(index=False)]
    return (100 * pd.DataFrame(scores, index=counts.index)).rename(columns=_MEASURES).reset_index()


def _source(doc: Doc) -> str:
    return str(doc.user_data.get("source", "other"))

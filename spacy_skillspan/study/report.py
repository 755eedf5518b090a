"""The study's page, with each table also as CSV and each figure as PNG."""

from base64 import b64encode
from collections.abc import Callable
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any

import matplotlib
import pandas as pd
from matplotlib.figure import Figure
from spacy.vocab import Vocab

from ..corpus.postings import read_corpus
from ..corpus.skillspan import SPLITS
from ..evaluation.pipelines import ALL_SOURCES
from ..evaluation.scoring import COMBINED
from ..io.replacing import replacing_file
from ..io.writers.pages import write_page
from ..io.writers.span_table import write_csv
from ..tagging.bio import GROUPS
from . import analysis, figures
from .grid import Grid

PAGE = "report.html"
_FILES = [
    *("corpus", "frequent-spans", "span-lengths", "systems", "runs", "scores", "f1"),
    *("aso", "f1-by-length", "predicted-lengths"),
]
_STYLE: Any = {"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}


def write_report(grid: Grid, output: Path) -> pd.DataFrame:
    """Returns each system with its number of finished runs."""
    corpus = {split: list(read_corpus(Vocab(), grid.corpus / f"{split}.spacy")) for split in SPLITS}
    gold, matches = analysis.gold_spans(corpus), analysis.match(corpus, grid.predictions())
    tables = {
        "corpus": analysis.corpus_statistics(corpus),
        "frequent-spans": analysis.frequent_spans(gold),
        "span-lengths": gold.drop(columns="text").value_counts(sort=False).reset_index(),
        "systems": _systems(grid, matches),
    }
    # An earlier plan's files would pass for this one's.
    stale = [output / f"{name}.{suffix}" for name in _FILES for suffix in ("csv", "png")]
    with replacing_file(output / PAGE, stale=stale) as draft, matplotlib.rc_context(_STYLE):
        drawn = {"span-lengths": partial(figures.span_lengths, gold)}
        if len(matches):
            _add_results(matches, grid.plan.splits[-1], tables, drawn)
        images = {name: _save(draw, draft.with_name(f"{name}.png")) for name, draw in drawn.items()}
        for name, table in tables.items():
            cells = table.round(3).astype(object).where(table.notna(), None)
            rows = [table.columns, *cells.itertuples(index=False)]
            write_csv(rows, draft.with_name(f"{name}.csv"))
        write_page(
            "study/report.html",
            draft,
            tables={name: table.to_dict("records") for name, table in tables.items()},
            images=images,
            split=grid.plan.splits[-1],
            groups=[*GROUPS, COMBINED],
            alpha=analysis.ALPHA,
        )
    return tables["systems"]


def _save(draw: Callable[..., Figure], png: Path) -> dict[str, str]:
    """Writes the PNG, and returns the page's two SVGs: one for a phone, and one for the rest."""
    layouts = {"wide": draw(), "narrow": draw(narrow=True)}
    layouts["wide"].savefig(png, dpi=150)
    encoded = {}
    for name, figure in layouts.items():
        figure.savefig(svg := BytesIO(), format="svg", metadata={"Date": None})
        encoded[name] = b64encode(svg.getvalue()).decode()
    return encoded


def _add_results(
    matches: pd.DataFrame, split: str, tables: dict[str, pd.DataFrame], drawn: dict[str, Any]
) -> None:
    runs = analysis.run_scores(matches)
    overall = runs[(runs["split"] == split) & (runs["source"] == ALL_SOURCES)]
    f1 = overall[overall["group"] == COMBINED].groupby("system", sort=False)["f1"].agg(list)
    systems, in_split = list(f1.index), matches[matches["split"] == split]
    tables["runs"] = runs
    tables["scores"] = analysis.over_seeds(runs, ["split", "source", "system", "group"])
    tables["f1-by-length"] = analysis.scores_by_length(in_split)
    tables["predicted-lengths"] = analysis.mean_lengths(in_split)
    drawn["f1"] = partial(figures.f1_by_system, overall)
    drawn["f1-by-length"] = partial(figures.f1_by_length, tables["f1-by-length"], systems)
    drawn["predicted-lengths"] = partial(
        figures.predicted_lengths, tables["predicted-lengths"], systems
    )
    if len(matrix := analysis.aso_matrix(f1.to_dict())) > 1:
        tables["aso"], drawn["aso"] = matrix.reset_index(), partial(figures.aso_heat_map, matrix)


def _systems(grid: Grid, matches: pd.DataFrame) -> pd.DataFrame:
    finished, rows = matches.groupby("system")["seed"].nunique(), []
    for system, run in {run.system: run for run in grid.plan.runs}.items():
        done, planned = int(finished.get(system, 0)), len(set(grid.plan.seeds))
        status = f"{done} of {planned} seeds" if done else "not run"
        reason = "" if done else grid.obstacle(run) or ""
        rows.append((system, grid.encoder(run), done, status, reason))
    return pd.DataFrame(rows, columns=["system", "encoder", "runs", "status", "reason"])

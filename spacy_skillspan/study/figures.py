"""The study's figures."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ..tagging.bio import GROUPS
from .analysis import GOLD, LONGEST

_LEGEND: dict[str, Any] = {"loc": "outside right upper", "frameon": False}


def span_lengths(gold: pd.DataFrame) -> Figure:
    figure = Figure((11, 4), layout="constrained")
    for axes, group in zip(figure.subplots(1, 2, sharey=True), GROUPS, strict=True):
        parts = gold[gold["group"] == group].groupby(["source", "split"], sort=False)["length"]
        lengths = {"\n".join(key): part.to_numpy() for key, part in parts}
        if lengths:
            axes.violinplot(list(lengths.values()), showmedians=True, showextrema=False)
        axes.set_xticks(range(1, len(lengths) + 1), list(lengths))
        axes.set(title=group.title(), ylim=(0, gold["length"].quantile(0.998) + 1))
    figure.supylabel("Tokens in a span", fontsize="medium")
    return figure


def f1_by_system(scores: pd.DataFrame) -> Figure:
    """A dot a seed, and a bar at the mean."""
    systems = list(scores["system"].unique())
    figure = Figure((11, 1.2 + 0.45 * len(systems)), layout="constrained")
    groups = scores.groupby("group", sort=False)
    panels = figure.subplots(1, len(groups), sharey=True)
    for axes, (group, rows) in zip(panels, groups, strict=True):
        means = rows.groupby("system")["f1"].mean()
        axes.plot(rows["f1"], rows["system"].map(systems.index), "o", alpha=0.5)
        axes.plot(means, means.index.map(systems.index), "k|", markersize=18)
        axes.set_yticks(range(len(systems)), systems)
        axes.set(title=group.title(), xlabel="F1", ylim=(len(systems) - 0.5, -0.5))
    return figure


def aso_heat_map(matrix: pd.DataFrame) -> Figure:
    side = 0.7 * len(matrix)
    figure = Figure((5 + side, 2 + side), layout="constrained")
    axes = figure.subplots()
    image = axes.imshow(matrix.to_numpy(), cmap="Blues_r", vmin=0, vmax=1)
    for (row, column), value in np.ndenumerate(matrix.to_numpy()):
        if row != column:
            colour = "white" if value < 0.45 else "black"
            axes.text(column, row, f"{value:.2f}", ha="center", va="center", color=colour)
    axes.set_xticks(range(len(matrix)), matrix.columns, rotation=30, ha="right")
    axes.set_yticks(range(len(matrix)), matrix.index)
    figure.colorbar(image, label="ε_min (under 0.5: the row is better)")
    return figure


def f1_by_length(scores: pd.DataFrame, systems: list[str]) -> Figure:
    figure = Figure((11, 4), layout="constrained")
    for axes, group in zip(figure.subplots(1, 2, sharey=True), GROUPS, strict=True):
        for system in systems:
            rows = scores[(scores["system"] == system) & (scores["group"] == group)]
            axes.plot(rows["length"], rows["f1 mean"], marker="o", markersize=4)
        axes.set_xticks(range(1, LONGEST + 1), [*map(str, range(1, LONGEST)), f"{LONGEST}+"])
        axes.set(title=group.title(), xlabel="Tokens in a span", ylim=(-2, 102))
    figure.supylabel("F1", fontsize="medium")
    figure.legend(axes.lines, systems, **_LEGEND)
    return figure


def predicted_lengths(means: pd.DataFrame, systems: list[str]) -> Figure:
    table = means.pivot_table("length", ["group", "source"], "system")
    table = table.reindex(columns=[GOLD, *systems])
    table.index = [" in ".join(key) for key in table.index]
    figure = Figure((11, 4), layout="constrained")
    axes = figure.subplots()
    colours = ["black", *(f"C{index}" for index in range(len(systems)))]
    table.plot.bar(ax=axes, rot=0, color=colours, legend=False, ylabel="Mean tokens in a span")
    figure.legend(**_LEGEND)
    return figure

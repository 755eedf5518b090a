"""The study's figures. With `narrow`, each is laid out for a phone, with text of the same size."""

from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ..tagging.bio import GROUPS
from .analysis import GOLD, LONGEST

# In inches. Neither shrinks much on its page: the wide one in print, the narrow one on a phone.
_WIDE, _NARROW = 9, 3.8
_ROW = 0.22  # a line of text
# Systems also differ by marker or hatching, for print without colour.
_MARKERS = "os^Dv<>PX*hp"
_HATCHES = ("", "///", "...", "xxx", "\\\\\\", "ooo", "+++")


def _panels(count: int, height: float, narrow: bool, legend: int = 0) -> tuple[Figure, Any]:
    """Side by side, or one above the other, with room below for `legend` entries."""
    if narrow:
        size, grid = (_NARROW, count * height + _ROW * legend), (count, 1)
    else:
        size, grid = (_WIDE, height + _ROW * legend / 3), (1, count)
    figure = Figure(size, layout="constrained")
    return figure, figure.subplots(*grid, sharey=True, squeeze=False).ravel()


def _add_legend(figure: Figure, handles: Any, names: list[str], narrow: bool) -> None:
    figure.legend(
        handles,
        [fill(name, 36) for name in names],
        loc="outside lower center",
        ncols=1 if narrow else 3,
        frameon=False,
    )


def span_lengths(gold: pd.DataFrame, *, narrow: bool = False) -> Figure:
    figure, panels = _panels(len(GROUPS), 3.2, narrow)
    for axes, group in zip(panels, GROUPS, strict=True):
        parts = gold[gold["group"] == group].groupby(["source", "split"], sort=False)["length"]
        lengths = {"\n".join(key): part.to_numpy() for key, part in parts}
        if lengths:
            axes.violinplot(list(lengths.values()), showmedians=True, showextrema=False)
        axes.set_xticks(range(1, len(lengths) + 1), list(lengths), fontsize=9)
        axes.set(title=group.title(), ylim=(0, gold["length"].quantile(0.998) + 1))
    figure.supylabel("Tokens in a span", fontsize="medium")
    return figure


def f1_by_system(scores: pd.DataFrame, *, narrow: bool = False) -> Figure:
    """A dot for each seed, and a bar at the mean."""
    systems = list(scores["system"].unique())
    groups = scores.groupby("group", sort=False)
    figure, panels = _panels(len(groups), 1 + 0.45 * len(systems), narrow)
    for axes, (group, rows) in zip(panels, groups, strict=True):
        means = rows.groupby("system")["f1"].mean()
        axes.plot(rows["f1"], rows["system"].map(systems.index), "o", alpha=0.5)
        axes.plot(means, means.index.map(systems.index), "k|", markersize=18)
        axes.set_yticks(range(len(systems)), _wrapped(systems, narrow))
        axes.set(title=group.title(), xlabel="F1", ylim=(len(systems) - 0.5, -0.5))
    return figure


def aso_heat_map(matrix: pd.DataFrame, *, narrow: bool = False) -> Figure:
    """The systems are numbered, and the columns show only the numbers, to save width."""
    count = len(matrix)
    numbers = [str(number) for number in range(1, count + 1)]
    names = [f"{number}. {name}" for number, name in zip(numbers, matrix.index, strict=True)]
    height = 1.4 + 0.35 * count + (_ROW * count if narrow else 0)
    width = _NARROW if narrow else min(3.5 + 0.7 * count, _WIDE)
    figure = Figure((width, height), layout="constrained")
    axes = figure.subplots()
    image = axes.imshow(matrix.to_numpy(), cmap="Blues_r", vmin=0, vmax=1, aspect="auto")
    for (row, column), value in np.ndenumerate(matrix.to_numpy()):
        if row != column:
            shown = f"{value:.2f}"
            if narrow and count > 6:
                shown = shown.removeprefix("0").replace("1.00", "1")
            colour = "white" if value < 0.45 else "black"
            axes.text(column, row, shown, ha="center", va="center", color=colour, fontsize=9)
    axes.set_xticks(range(count), numbers)
    axes.set_yticks(range(count), numbers if narrow else names)
    figure.colorbar(image, label="ε_min (under 0.5: the row is better)", location="top")
    if narrow:
        key = "\n".join(fill(name, 42) for name in names)
        figure.supxlabel(key, x=0.05, ha="left", fontsize="medium")
    return figure


def f1_by_length(scores: pd.DataFrame, systems: list[str], *, narrow: bool = False) -> Figure:
    figure, panels = _panels(len(GROUPS), 3.2, narrow, legend=len(systems))
    for axes, group in zip(panels, GROUPS, strict=True):
        for index, system in enumerate(systems):
            rows = scores[(scores["system"] == system) & (scores["group"] == group)]
            marker = _MARKERS[index % len(_MARKERS)]
            axes.plot(rows["length"], rows["f1 mean"], marker=marker, markersize=5)
        axes.set_xticks(range(1, LONGEST + 1), [*map(str, range(1, LONGEST)), f"{LONGEST}+"])
        axes.set(title=group.title(), xlabel="Tokens in a span", ylim=(-2, 102))
    figure.supylabel("F1", fontsize="medium")
    _add_legend(figure, axes.lines, systems, narrow)
    return figure


def predicted_lengths(means: pd.DataFrame, systems: list[str], *, narrow: bool = False) -> Figure:
    table = means.pivot_table("length", ["group", "source"], "system")
    table = table.reindex(columns=[GOLD, *systems])
    table.index = ["\n".join(key) for key in table.index]
    figure, (axes,) = _panels(1, 3.4, narrow, legend=len(table.columns))
    colours = ["black", *(f"C{index}" for index in range(len(systems)))]
    table.plot.bar(
        ax=axes, rot=0, width=0.85, color=colours, legend=False, ylabel="Mean tokens in a span"
    )
    axes.tick_params(axis="x", labelsize=9)
    for index, bars in enumerate(axes.containers[1:]):
        for bar in bars:
            bar.set_hatch(_HATCHES[index % len(_HATCHES)])
    _add_legend(figure, axes.containers, list(table.columns), narrow)
    return figure


def _wrapped(names: list[str], narrow: bool) -> list[str]:
    return [fill(name, 16 if narrow else 32, break_on_hyphens=False) for name in names]

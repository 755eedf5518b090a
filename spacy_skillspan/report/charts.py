"""The report's charts, as SVG to put in the page."""

import io
import textwrap
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from typing import Any, ParamSpec

import matplotlib
from markupsafe import Markup
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from .demand import Rows

P = ParamSpec("P")

COLOURS = {"skill": "#d9930d", "knowledge": "#1668c1"}
# Users' text is neither TeX nor drawn as paths, and a report's bytes do not vary.
_STYLE: Any = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "report",
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])


def _as_svg(draw: Callable[P, Figure]) -> Callable[P, Markup]:
    @wraps(draw)
    def svg(*args: P.args, **kwargs: P.kwargs) -> Markup:
        buffer = io.StringIO()
        # The browser draws the text, so glyphs that matplotlib's font lacks do not matter.
        with matplotlib.rc_context(_STYLE), warnings.catch_warnings(action="ignore"):
            draw(*args, **kwargs).savefig(buffer, format="svg", metadata=_NO_METADATA)
        return Markup(buffer.getvalue()[buffer.getvalue().index("<svg") :])

    return svg


def _short(text: str, width: int = 36) -> str:
    printable = "".join(character if character.isprintable() else " " for character in text)
    return printable if len(printable) <= width else printable[: width - 1] + "…"


@_as_svg
def bars(rankings: Mapping[str, Rows]) -> Figure:
    """One panel a group, on the same scale."""
    height = max(map(len, rankings.values()))
    figure = Figure((11, 0.9 + 0.3 * height), layout="constrained")
    for axes, (kind, rows) in zip(
        figure.subplots(1, 2, sharex=True), rankings.items(), strict=True
    ):
        drawn = axes.barh(range(len(rows)), [row["share"] for row in rows], color=COLOURS[kind])
        axes.bar_label(drawn, [f"{row['share']:.0%}" for row in rows], padding=3)
        axes.set_yticks(range(len(rows)), [_short(row["name"]) for row in rows])
        axes.set(
            title=kind.title(), xlabel="Share of postings", ylim=(height - 0.4, -0.6), xmargin=0.15
        )
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.xaxis.set_major_locator(MaxNLocator(4))
    return figure


@_as_svg
def heat_map(items: Rows, sizes: Mapping[str, int], shares: Sequence[Sequence[float]]) -> Figure:
    figure = Figure((11, 1.6 + 0.32 * len(items)), layout="constrained")
    axes = figure.subplots()
    highest = max(map(max, shares))
    axes.pcolormesh(shares, cmap="Blues", vmin=0, vmax=highest or 1, edgecolors="white")
    for row, row_shares in enumerate(shares):
        for column, share in enumerate(row_shares):
            colour = "white" if share > 0.55 * highest else "black"
            axes.text(
                column + 0.5, row + 0.5, f"{share:.0%}", ha="center", va="center", color=colour
            )
    labels = [
        f"{textwrap.fill(_short(name, 44), 14)}\nn = {size:,}" for name, size in sizes.items()
    ]
    axes.set_xticks([column + 0.5 for column in range(len(sizes))], labels, fontsize=8)
    axes.set_yticks([row + 0.5 for row in range(len(items))], [_short(i["name"]) for i in items])
    axes.invert_yaxis()
    axes.xaxis.tick_top()
    axes.spines[:].set_visible(False)
    return figure


@_as_svg
def trends(
    items: Rows, sizes: Mapping[str, int], shares: Sequence[Sequence[float]], fewest: int
) -> Figure:
    """A period with under `fewest` postings gets no point, unless all are that small."""
    figure = Figure((11, 5), layout="constrained")
    lines, counts = figure.subplots(2, sharex=True, height_ratios=[4, 1])
    is_drawn = [size >= (fewest if max(sizes.values()) >= fewest else 1) for size in sizes.values()]
    for row in shares:
        points = [s if drawn else float("nan") for s, drawn in zip(row, is_drawn, strict=True)]
        lines.plot(points, marker="o", markersize=4)
    lines.legend(
        lines.lines,
        [_short(item["name"]) for item in items],
        loc="upper left",
        bbox_to_anchor=(1, 1),
        frameon=False,
    )
    lines.set(ylabel="Share of postings", ylim=(0, None))
    lines.yaxis.set_major_formatter(PercentFormatter(1))
    counts.bar(range(len(sizes)), list(sizes.values()), color="#aab2c0")
    counts.set_xticks(range(len(sizes)), list(sizes), rotation=45, ha="right", fontsize=8)
    counts.set(ylabel="Postings")
    return figure

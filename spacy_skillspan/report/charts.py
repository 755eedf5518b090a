"""The report's charts, as SVG to put in the page.

Widths are percentages and heights are pixels. A chart therefore fills any width, from a phone to
a sheet of paper, while its text keeps its size.
"""

import math
import textwrap
from collections.abc import Callable, Mapping, Sequence
from functools import partial, wraps
from itertools import groupby
from string import ascii_uppercase
from typing import Any, ParamSpec, SupportsFloat

import numpy
from markupsafe import Markup

from .schema import Rows
from .statistics import interval, with_shares

P = ParamSpec("P")
_Drawing = tuple[str, float, list[Markup]]  # a description, the height, and the shapes

COLOURS = {"skill": "#d9930d", "knowledge": "#1668c1"}
_ACCENT = f"var(--accent, {COLOURS['knowledge']})"
_LINE, _PANEL, _PLOT = 18, 160, 90


def _shape(tag: str, content: Any = "", **attributes: Any) -> Markup:
    pairs = (Markup(' {}="{}"').format(n.replace("_", "-"), v) for n, v in attributes.items())
    return Markup("<{0}{1}>{2}</{0}>").format(tag, Markup().join(pairs), content)


def _as_svg(draw: Callable[P, _Drawing]) -> Callable[P, Markup]:
    @wraps(draw)
    def svg(*args: P.args, **kwargs: P.kwargs) -> Markup:
        description, height, shapes = draw(*args, **kwargs)
        return _shape(
            "svg",
            Markup().join(shapes),
            xmlns="http://www.w3.org/2000/svg",
            width="100%",
            height=height,
            font_size=13,
            fill="currentColor",
            role="img",
            aria_label=description,
        )

    return svg


def _across(fraction: SupportsFloat) -> str:
    return f"{100 * float(fraction):.2f}%"


def _short(text: str, width: int) -> str:
    """Cut to about `width` small letters. Capitals and the letters of East Asia are wider."""
    room = float(width)
    printable = "".join(character if character.isprintable() else " " for character in text[:200])
    for place, character in enumerate(printable):
        room -= (
            2 if character > "\u2e7f" or character in "WM@" else 1.25 if character.isupper() else 1
        )
        if room < 0:
            return printable[: place - 1] + "…"
    return printable


def _percent(share: float) -> str:
    return f"{share:.0%}" if share == 0 or share >= 0.0995 else f"{share:.1%}"


@_as_svg
def bars(rankings: Mapping[str, Rows], highest: float | None = None) -> _Drawing:
    """Each ranking under its title, with 95% intervals. A share of `highest` fills the width."""
    every = with_shares([dict(row) for rows in rankings.values() for row in rows])
    scale = highest or max((row["share_high"] for row in every), default=1)
    shapes, top = [], 0
    for title, rows in rankings.items():
        shapes.append(
            _shape("text", title.title(), y=top + _LINE, font_weight="bold", font_size=15)
        )
        top += _LINE + 6
        colour = COLOURS["skill"] if title.startswith("skill") else _ACCENT
        for row in rows:
            share = row["share"]
            low, high = (_across(end / scale) for end in interval(row["postings"], row["total"]))
            shapes += [
                _shape("text", _short(row["name"], 34), y=top + 14),
                _shape("text", f"{share:.1%}", x="100%", y=top + 14, text_anchor="end"),
                _shape(
                    "rect",
                    y=top + 19,
                    width=_across(share / scale),
                    height=9,
                    style=f"fill:{colour}",
                    opacity=0.6,
                ),
                _shape(
                    "line", x1=low, x2=high, y1=top + 23.5, y2=top + 23.5, stroke="currentColor"
                ),
            ]
            top += 32
    return f"Shares of postings: {', '.join(rankings)}", top + 8, shapes


@_as_svg
def heat_map(
    items: Rows, sizes: Mapping[str, int], shares: Sequence[Sequence[float]], narrow: bool = False
) -> _Drawing:
    """A `narrow` one heads its columns with letters, and has each item's name above its row."""
    left = 0 if narrow else 0.27
    width = (1 - left) / len(sizes)
    middles = [_across(left + (column + 0.5) * width) for column in range(len(sizes))]
    shapes, top = _lettered_heads(sizes, middles) if narrow else _named_heads(sizes, middles)
    highest = max(map(max, shares)) or 1
    for item, row in zip(items, shares, strict=True):
        shapes.append(_shape("text", _short(item["name"], 42 if narrow else 31), y=top + 16))
        top += _LINE + 3 if narrow else 0
        for column, share in enumerate(row):
            shade = {"style": f"fill:{_ACCENT}", "opacity": f"{0.04 + 0.46 * share / highest:.2f}"}
            shapes += [
                _shape(
                    "rect",
                    x=_across(left + column * width),
                    y=top,
                    width=_across(width - 0.003),
                    height=22,
                    **shade,
                ),
                _shape(
                    "text",
                    _percent(share),
                    x=middles[column],
                    y=top + 16,
                    text_anchor="middle",
                    font_size=12,
                ),
            ]
        top += 24
    return "The commonest items, as shares of each group's postings", top, shapes


def _lettered_heads(sizes: Mapping[str, int], middles: Sequence[str]) -> tuple[list[Markup], int]:
    shapes, top = [], _LINE * (len(sizes) + 1) + 8
    for column, (letter, (name, size)) in enumerate(
        zip(ascii_uppercase, sizes.items(), strict=False)
    ):
        line = _LINE * (column + 1)
        shapes += [
            _shape("text", letter, y=line, font_weight="bold"),
            _shape("text", f"{_short(name, 32)} ({size:,})", x=18, y=line),
            _shape(
                "text", letter, x=middles[column], y=top, text_anchor="middle", font_weight="bold"
            ),
        ]
    return shapes, top


def _named_heads(sizes: Mapping[str, int], middles: Sequence[str]) -> tuple[list[Markup], int]:
    letters = 104 // len(sizes)
    heads = [
        [
            *textwrap.wrap(_short(name, 3 * letters), letters - 2 * name.isupper())[:4],
            f"n = {size:,}",
        ]
        for name, size in sizes.items()
    ]
    top = 14 * max(map(len, heads))
    shapes = [
        _shape("text", line, x=middle, y=top - 14 * height, text_anchor="middle", font_size=11)
        for middle, lines in zip(middles, heads, strict=True)
        for height, line in enumerate(reversed(lines))
    ]
    return shapes, top + 8


@_as_svg
def trends(
    items: Rows, sizes: Mapping[str, int], shares: Sequence[Sequence[float]], fewest: int
) -> _Drawing:
    """A panel for each item, with a band for the 95% interval.

    A period with under `fewest` postings gets no point, unless all are that small.
    """
    totals, names = list(sizes.values()), list(sizes)
    least = fewest if max(totals) >= fewest else 1
    runs = groupby(range(len(totals)), key=lambda place: totals[place] >= least)
    stretches = [list(run) for is_drawn, run in runs if is_drawn]
    frame = {"viewBox": f"0 0 {len(totals)} 1", "preserveAspectRatio": "none", "height": _PLOT}
    frame |= {"overflow": "visible", "style": f"fill:{_ACCENT};stroke:{_ACCENT}"}
    shapes = []
    for number, (item, row) in enumerate(zip(items, shares, strict=True)):
        top = number * _PANEL + 42
        bottom = top + _PLOT
        lows, highs = interval(numpy.multiply(row, totals), totals)
        ceiling = _round_up(max(highs[place] for run in stretches for place in run))
        heights = 1 - numpy.array([row, highs, lows]) / ceiling
        marks = Markup().join(mark for run in stretches for mark in _line_marks(run, heights))
        shapes += [
            _shape("text", _short(item["name"], 32), y=top - 24, font_weight="bold"),
            _shape("text", f"{100 * ceiling:g}%", y=top - 5, font_size=12),
            _shape("line", x2="100%", y1=top, y2=top, stroke="currentColor", opacity=0.3),
            _shape("line", x2="100%", y1=bottom, y2=bottom, stroke="currentColor", opacity=0.3),
            _shape("svg", marks, y=top, **frame),
            _shape("text", names[0], y=bottom + 16, font_size=12),
            _shape("text", names[-1], x="100%", y=bottom + 16, text_anchor="end", font_size=12),
        ]
    title = f"Shares over time: {', '.join(item['name'] for item in items)}"
    return title, len(items) * _PANEL, shapes


def _line_marks(places: Sequence[int], heights: numpy.ndarray) -> list[Markup]:
    """The band, the line and its dots. The frame is stretched, but their strokes are not."""
    line, upper, lower = ([f"{p + 0.5},{values[p]:.3f}" for p in places] for values in heights)
    path = partial(_shape, "path", vector_effect="non-scaling-stroke", stroke_linecap="round")
    return [
        path(d=f"M{' '.join(upper + lower[::-1])}z", opacity=0.2, stroke_width=3),
        path(d=f"M{' '.join(line)}", fill="none", stroke_width=2),
        path(d="".join(f"M{point}h.001" for point in line), stroke_width=6),
    ]


def _round_up(share: float) -> float:
    step = 10.0 ** math.floor(math.log10(share))
    return math.ceil(share / step - 1e-9) * step

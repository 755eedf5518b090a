"""How sure a share is, and which differences are more than chance."""

import numpy
from numpy.typing import ArrayLike, NDArray
from scipy.special import chdtrc, xlogy

from .schema import Rows

Floats = NDArray[numpy.float64]

Z = 1.959964  # for 95%
FALSE_DISCOVERIES = 0.05


def interval(count: ArrayLike, total: ArrayLike) -> tuple[Floats, Floats]:
    """Wilson's 95% interval of a share, which holds for small counts and for none."""
    hits, size = numpy.asarray(count, float), numpy.asarray(total, float)
    spread = Z * numpy.sqrt(hits * (size - hits) / numpy.maximum(size, 1) + Z**2 / 4)
    middle = hits + Z**2 / 2
    return (
        numpy.clip((middle - spread) / (size + Z**2), 0, 1),
        numpy.clip((middle + spread) / (size + Z**2), 0, 1),
    )


def with_shares(rows: Rows) -> Rows:
    """Adds each row's share and its interval, which are None where `total` is zero."""
    lows, highs = interval([row["postings"] for row in rows], [row["total"] for row in rows])
    for row, low, high in zip(rows, lows.tolist(), highs.tolist(), strict=True):
        shares = (row["postings"] / row["total"], low, high) if row["total"] else (None,) * 3
        row["share"], row["share_low"], row["share_high"] = shares
    return rows


def difference(a: Floats, of_a: Floats, b: Floats, of_b: Floats) -> tuple[Floats, Floats]:
    """Newcombe's 95% interval of the share `a / of_a` less the share `b / of_b`."""
    (low_a, high_a), (low_b, high_b) = interval(a, of_a), interval(b, of_b)
    share_a, share_b = a / of_a, b / of_b
    return (
        share_a - share_b - numpy.hypot(share_a - low_a, high_b - share_b),
        share_a - share_b + numpy.hypot(high_a - share_a, share_b - low_b),
    )


def beyond_chance(a: Floats, of_a: Floats, b: Floats, of_b: Floats, tests: int) -> NDArray:
    """Which pairs of shares differ by a G-test, when `tests` pairs are compared in all.

    Among thousands of items, one in twenty would pass a test of its own by chance. Benjamini and
    Hochberg's rule keeps such items to about one in twenty of those that pass.
    """

    def likelihood(count: Floats, total: Floats) -> Floats:
        return numpy.asarray(xlogy(count, count / total) + xlogy(total - count, 1 - count / total))

    gain = likelihood(a, of_a) + likelihood(b, of_b) - likelihood(a + b, of_a + of_b)
    chances = chdtrc(1, numpy.maximum(2 * gain, 0))
    ordered = numpy.sort(chances)
    passing = ordered[ordered <= FALSE_DISCOVERIES * numpy.arange(1, len(ordered) + 1) / tests]
    return numpy.asarray(chances <= passing.max(initial=-1))

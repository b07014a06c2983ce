"""Marks that many pictures share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from knnlab.arrays import Floats, Labels
from knnlab.explorers.engine.style import (
    BLUE,
    CLASS_COLOURS,
    CLASS_MARKERS,
    CLASS_TINTS,
    GOLD,
    GREY,
    INK,
    ORANGE,
    PALE_BLUE,
)
from knnlab.theory.simulation import Estimate


def dots(ax: Axes, x: ArrayLike, y: ArrayLike, colour: str, size: float = 6, **more: Any) -> None:
    look: dict[str, Any] = {"marker": "o", "mec": "white", "mew": 0.6 if size > 3.5 else 0} | more
    ax.plot(x, y, ls="none", color=colour, ms=size, **look)


def points(ax: Axes, X: Floats, colour: str, size: float = 6, **more: Any) -> None:
    """The rows of X, by their first two coordinates."""
    dots(ax, X[:, 0], X[:, 1], colour, size, **more)


def labelled_points(
    ax: Axes, X: Floats, y: Labels, names: Sequence[str] = ("label 0", "label 1"), size: float = 7
) -> None:
    """Points of the plane, with a colour and a shape for each label 0, 1, …"""
    for label, name in enumerate(names):
        points(
            ax, X[y == label], CLASS_COLOURS[label], size, marker=CLASS_MARKERS[label], label=name
        )


def query_star(ax: Axes, x: float, y: float, label: str = "query") -> None:
    dots(ax, [x], [y], GOLD, 16, marker="*", mec=INK, mew=1, label=label, zorder=6, clip_on=False)


def cursor(ax: Axes, x: float) -> None:
    """Mark the slider's place on the horizontal axis."""
    ax.axvline(x, color=GOLD, lw=5, alpha=0.4, zorder=0.5)


def segments(ax: Axes, starts: ArrayLike, ends: ArrayLike, **look: Any) -> None:
    """Many straight segments as one broken line, which is far quicker to draw."""
    first, last = np.broadcast_arrays(starts, ends)
    ax.plot(*np.stack([first, last, np.full(first.shape, np.nan)], axis=1).reshape(-1, 2).T, **look)


def error_bars(
    ax: Axes, x: ArrayLike, estimate: Estimate, colour: str, size: float = 6, **more: Any
) -> None:
    """Simulated means, with two standard errors on each side."""
    low, high = (np.column_stack([x, estimate.mean + z * estimate.se]) for z in (-2, 2))
    segments(ax, low, high, color=colour, lw=1.3)
    dots(ax, x, estimate.mean, colour, size, **{"label": "simulated", "zorder": 3} | more)


def box(ax: Axes, x: float, y: float, width: float, height: float, **look: Any) -> None:
    ax.add_patch(Rectangle((x, y), width, height, **look))


def corners(low: Floats, high: Floats) -> list[Floats]:
    """The outlines of rectangles, given their lower left and upper right corners."""
    return list(low[:, None] + (high - low)[:, None] * [[0, 0], [1, 0], [1, 1], [0, 1]])


def legend_patch(ax: Axes, colour: str, label: str) -> None:
    """A legend entry for a tint that is drawn by other means."""
    ax.fill([], [], color=colour, label=label)


def square_grid(n: int) -> Floats:
    """n² points that cover the unit square, edges included, row by row."""
    return np.stack(np.meshgrid(*[np.linspace(0, 1, n)] * 2), axis=-1).reshape(-1, 2)


def on_square(values: Floats) -> tuple[Floats, Floats, Floats]:
    """Values at the points of `square_grid`, as the arguments of a contour plot."""
    side = np.linspace(0, 1, round(len(values) ** 0.5))
    return side, side, values.reshape(len(side), len(side))


def decision_regions(ax: Axes, share_of_ones: Floats) -> None:
    """Tint the unit square by the label that wins at each point of `square_grid`."""
    box(ax, 0, 0, 1, 1, color=CLASS_TINTS[0], lw=0, zorder=0)
    ones = on_square(share_of_ones)
    ax.contourf(*ones, [0.5, 2], colors=[CLASS_TINTS[1]], antialiased=True, zorder=0)


def pixels(ax: Axes, values: ArrayLike, extent: Sequence[float], **look: Any) -> None:
    """A table of values as square tiles, over (left, right, first row's edge, last row's edge)."""
    shape: dict[str, Any] = {"extent": extent, "origin": "lower", "aspect": ax.get_aspect()}
    ax.imshow(values, interpolation="none", **shape, **look)


def sample_and_truth(ax: Axes, x: Floats, y: Floats, grid: Floats, truth: Floats) -> None:
    """A one-dimensional regression problem."""
    dots(ax, x, y, GREY, 5 if len(x) <= 200 else 3, label="sample", zorder=1)
    ax.plot(grid, truth, "--", color=INK, lw=1.5, label="truth f", zorder=3)


def band(ax: Axes, x: Floats, low: Floats, high: Floats, label: str) -> None:
    ax.fill_between(x, low, high, color=PALE_BLUE, lw=0, zorder=0, label=label)


def stems(ax: Axes, x: Floats, heights: Floats, colour: str, size: float = 4, **more: Any) -> None:
    tops = np.column_stack([x, heights])
    segments(ax, tops * [1, 0], tops, color=colour, lw=1)
    points(ax, tops, colour, size, **more)


def curves(ax: Axes, x: Floats, rows: Floats, **look: Any) -> None:
    """Many curves over the same x, as one broken line."""
    gaps = np.full((len(rows), 1), np.nan)
    ax.plot(np.tile(np.r_[x, np.nan], len(rows)), np.hstack([rows, gaps]).ravel(), **look)


def weighted_points(ax: Axes, X: Floats, weights: Floats) -> None:
    """Points of the plane with areas proportional to their weights. Negative ones are blue."""
    points(ax, X, GREY, 2.5, alpha=0.6, zorder=1)
    for sign, colour, shape, label in [
        (1, ORANGE, "o", "weight"),
        (-1, BLUE, "v", "negative weight"),
    ]:
        shown = sign * weights > 3e-4
        look: dict[str, Any] = {"marker": shape, "alpha": 0.75, "mew": 0}
        if sign == 1 or shown.any():
            dots(ax, [], [], colour, 8, label=label, **look)
        # Points of one size are one mark, which is far smaller to send than a scatter plot.
        sizes = np.sqrt(8 + 1500 * sign * weights[shown]).round()
        for size in np.unique(sizes).tolist():
            points(ax, X[shown][sizes == size], colour, size, **look)

"""Where the panels and the legend go: side by side, or stacked for a narrow screen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.legend import Legend
from matplotlib.transforms import Bbox

WIDE, NARROW = LAYOUTS = ("wide", "narrow")
NARROW_INCHES = 3.6
MARKER_SCALES = {WIDE: 1.0, NARROW: 0.72}


@dataclass(frozen=True)
class Layout:
    """A figure's size in inches, and the places of its parts."""

    size: tuple[float, float]
    places: dict[Axes, Bbox]
    legends: list[Legend]

    def apply(self, figure: Figure) -> None:
        figure.set_size_inches(self.size)
        figure.legends[:] = self.legends
        for ax, place in self.places.items():
            ax.set_position(place)
            ax.apply_aspect()


def side_by_side(
    figure: Figure, size: tuple[float, float], widths: Sequence[float], entries: Mapping[str, Any]
) -> Layout:
    figure.set_size_inches(size)
    _add_legend(figure, entries, most_columns=len(entries))
    grid = figure.add_gridspec(1, len(widths), wspace=0.06, width_ratios=widths)
    for column, ax in enumerate(figure.axes):
        ax.set_subplotspec(grid[column])
    return _solved(figure)


def stacked(figure: Figure, entries: Mapping[str, Any]) -> Layout:
    """One panel to a row, or two if there are so many that they would not fit on a screen."""
    across = 1 if len(figure.axes) < 3 else 2
    rows = [figure.axes[i : i + across] for i in range(0, len(figure.axes), across)]
    heights = [_row_inches(row) for row in rows]
    figure.set_size_inches(NARROW_INCHES, 1)
    legend_inches = _add_legend(figure, entries, most_columns=3, columnspacing=1, handlelength=1.5)
    figure.set_size_inches(NARROW_INCHES, round(sum(heights) + legend_inches, 1))
    grid = figure.add_gridspec(len(rows), 1, height_ratios=heights)
    for i, row in enumerate(rows):
        columns = grid[i].subgridspec(1, len(row))  # so that each row has margins of its own
        for column, ax in enumerate(row):
            ax.set_subplotspec(columns[column])
    return _solved(figure)


def _row_inches(row: Sequence[Axes]) -> float:
    has_square = any(ax.get_aspect() != "auto" for ax in row)
    if len(row) > 1:
        return 2.1 if has_square else 2.5
    return 3.1 if has_square else 2.6


def _add_legend(
    figure: Figure, entries: Mapping[str, Any], most_columns: int, **look: Any
) -> float:
    """Replace the legend by one in as few rows as fit, and return its height in inches."""
    figure.legends.clear()
    n = len(entries)
    balanced = {-(-n // rows) for rows in range(1, n + 1)}
    for columns in sorted((c for c in balanced if c <= most_columns), reverse=True):
        legend = figure.legend(
            entries.values(), entries, loc="outside lower center", ncols=columns, **look
        )
        extent = legend.get_window_extent()
        if extent.width <= figure.bbox.width or columns == 1:
            return extent.height / figure.dpi
        legend.remove()
    return 0


def _solved(figure: Figure) -> Layout:
    for ax in figure.axes:
        ax.set_in_layout(True)
    ConstrainedLayoutEngine().execute(figure)
    places = {ax: ax.get_position(original=True) for ax in figure.axes}
    return Layout((figure.get_figwidth(), figure.get_figheight()), places, list(figure.legends))

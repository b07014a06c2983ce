"""Where the panels and the legend go: side by side, or stacked for a narrow screen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from textwrap import fill
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.legend import Legend
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from knnlab.explorers.engine.style import TYPE_SIZE
from knnlab.explorers.engine.svg import POINTS_PER_INCH

WIDE, NARROW = LAYOUTS = ("wide", "narrow")
NARROW_INCHES = 3.6
PADDING_POINTS = 6
MARKER_SCALES = {WIDE: 1.0, NARROW: 0.72}


@dataclass(frozen=True)
class Layout:
    """A figure's size in inches, and the places of its parts."""

    size: tuple[float, float]
    places: dict[Axes, Bbox]
    titles: dict[Text, dict[str, Any]]
    legends: list[Legend]

    def apply(self, figure: Figure) -> None:
        figure.set_size_inches(self.size)
        figure.legends[:] = self.legends
        for title, look in self.titles.items():
            title.set(**look)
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
    is_table = across > 1 and len(rows[-1]) == across
    grid = figure.add_gridspec(
        len(rows), across if is_table else 1, height_ratios=heights, hspace=0.04
    )
    for i, row in enumerate(rows):
        for ax in row:
            _wrap_title(ax, figure.bbox.width / len(row) - PADDING_POINTS)
        if is_table:
            cells = [grid[i, column] for column in range(across)]
        else:  # each row has margins of its own
            own = grid[i].subgridspec(1, len(row))
            cells = [own[column] for column in range(len(row))]
        for ax, cell in zip(row, cells):
            ax.set_subplotspec(cell)
    return _solved(figure)


def _extent(artist: Artist) -> Bbox:
    """Measured afresh: a text would use whichever renderer last drew it, at whatever resolution."""
    figure: Any = artist.figure
    return artist.get_window_extent(figure.canvas.get_renderer())


def _titles(ax: Axes) -> list[Text]:
    texts = [text for text in ax.get_children() if isinstance(text, Text)]
    return [text for text in texts if text.get_text() and text not in ax.texts]


def _wrap_title(ax: Axes, room: float) -> None:
    for title in _titles(ax):
        title.set_fontsize(TYPE_SIZE)
        words = title.get_text()
        for letters in range(len(words), 0, -2):
            title.set_text(fill(words, letters))
            if _extent(title).width <= room:
                break


def _row_inches(row: Sequence[Axes]) -> float:
    has_square = any(ax.get_aspect() != "auto" for ax in row)
    if len(row) > 1:
        return 2.1 if has_square else 2.5
    # Tick labels that stand on end need room of their own.
    axis = row[0].xaxis
    labels = [_extent(label).height for label in axis.get_ticklabels()]
    return (3.0 if has_square else 2.5) + max(labels, default=0) / POINTS_PER_INCH * 1.3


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
        extent = _extent(legend)
        if extent.width <= figure.bbox.width or columns == 1:
            return extent.height / figure.dpi
        legend.remove()
    return 0


def _solved(figure: Figure) -> Layout:
    for ax in figure.axes:
        ax.set_in_layout(True)
    ConstrainedLayoutEngine().execute(figure)
    titles = {}
    for ax in figure.axes:
        ax.apply_aspect()
        for title in _titles(ax):  # one that would run off the figure starts further left
            overhang = _extent(title).x1 + PADDING_POINTS / 2 - figure.bbox.width
            x = title.get_position()[0] - max(0, overhang) / ax.bbox.width
            titles[title] = {"text": title.get_text(), "size": title.get_fontsize(), "x": x}
    places = {ax: ax.get_position(original=True) for ax in figure.axes}
    size = figure.get_figwidth(), figure.get_figheight()
    return Layout(size, places, titles, list(figure.legends))

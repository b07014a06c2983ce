"""A figure with a fixed background, and marks that are replaced for each frame."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import NullFormatter
from PIL import Image

from knnlab.explorers.engine import layout
from knnlab.explorers.engine.layout import MARKER_SCALES, WIDE, Layout
from knnlab.explorers.engine.style import CSS_PIXELS_PER_INCH, drawing, readable
from knnlab.explorers.engine.svg import BITMAP_DPI, POINTS_PER_INCH, svg

OVER_THE_BACKGROUND = 100  # a browser lays the marks over it, so a saved picture must too


class _Figure(Figure):
    """It may last have held a frame that was drawn ahead, so it is set right before it is saved."""

    restore: Callable[[], None]

    def savefig(self, *arguments: Any, **settings: Any) -> None:
        with drawing():
            self.restore()
            super().savefig(*arguments, **settings)


class Canvas:
    """Panels above one legend, in a wide or a narrow layout. Use it inside `style.drawing()`."""

    def __init__(self, size: tuple[float, float], redraw: Callable[[], None] | None = None) -> None:
        """`redraw` brings back the marks that a saved figure should have."""
        self.size, self.figure = size, _Figure(size, dpi=POINTS_PER_INCH)
        self.figure.restore, self._redraw = self._restore, redraw
        FigureCanvasAgg(self.figure)
        self.marks: list[Artist] = []
        self._widths: list[float] = []
        self._legend_entries: dict[str, Any] = {}
        self._marker_sizes: dict[Line2D, float] = {}
        self._fixed: dict[Axes, dict[str, Any]] = {}
        self._layouts: dict[str, Layout] = {}
        self._arranged: str | None = None

    def panel(self, width: float = 1, **settings: Any) -> Axes:
        """Add axes at the right, `width` times the usual width."""
        ax = self.figure.add_subplot()
        # A scale resets the limits and ticks, and ticks widen the limits.
        for name in sorted(settings, key=lambda name: ("scale" not in name, "lim" in name)):
            ax.set(**{name: settings[name]})
        self._widths.append(width)
        return ax

    @contextmanager
    def frame(self) -> Iterator[None]:
        """Take the last frame's marks off, and note those that are added inside this block."""
        for mark in self.marks:
            mark.remove()
        fixed = set(self._artists())
        for ax in self.figure.axes:
            ax.containers[:] = [c for c in ax.containers if fixed.issuperset(c.get_children())]
            ax.set_prop_cycle(None)
        try:
            yield
        finally:
            self.marks = [artist for artist in self._artists() if artist not in fixed]
            self._keep_the_axes()
        for mark in self.marks:
            mark.set(in_layout=False, zorder=mark.get_zorder() + OVER_THE_BACKGROUND)
        self.settle()

    def settle(self) -> None:
        """Note what has been drawn. The first call fixes the legend and the limits for good."""
        self._marker_sizes = {
            line: self._marker_sizes.get(line, line.get_markersize())
            for ax in self.figure.axes
            for line in ax.lines
        }
        if self._layouts:
            return
        for ax in self.figure.axes:
            for handle, label in zip(*ax.get_legend_handles_labels()):
                self._legend_entries.setdefault(label, handle)
            ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())
            self._fixed[ax] = _frame_of(ax)
            for axis in (ax.xaxis, ax.yaxis):
                if axis.get_scale() == "log":
                    axis.set_major_formatter(lambda value, _: readable(value))
                    axis.set_minor_formatter(NullFormatter())
        self.arrange(WIDE)

    def arrange(self, name: str) -> None:
        for line, size in self._marker_sizes.items():
            line.set_markersize(size * MARKER_SCALES[name])
        if name not in self._layouts:
            self._layouts[name] = (
                layout.side_by_side(self.figure, self.size, self._widths, self._legend_entries)
                if name == WIDE
                else layout.stacked(self.figure, self._legend_entries)
            )
        if name != self._arranged:
            self._layouts[name].apply(self.figure)
            self._arranged = name

    def css_size(self, name: str) -> list[int]:
        self.arrange(name)
        return [round(inches * CSS_PIXELS_PER_INCH) for inches in self._layouts[name].size]

    def marks_svg(self, name: str) -> str:
        self.arrange(name)
        return svg(self.figure, sorted(self.marks, key=Artist.get_zorder))

    def background_svg(self, name: str) -> str:
        self.arrange(name)
        shown = [mark for mark in self.marks if mark.get_visible()]
        for mark in shown:
            mark.set_visible(False)
        try:
            return svg(self.figure, [self.figure])
        finally:
            for mark in shown:
                mark.set_visible(True)

    def png(self, name: str) -> bytes:
        """The whole picture, in 256 colours, which keeps a saved notebook small."""
        self.arrange(name)
        self.figure.set_dpi(BITMAP_DPI)
        try:
            agg = FigureCanvasAgg(self.figure)
            agg.draw()
            image = Image.fromarray(np.asarray(agg.buffer_rgba())).convert("RGB")
        finally:
            self.figure.set_dpi(POINTS_PER_INCH)
            FigureCanvasAgg(self.figure)  # frees the pixels
        buffer = BytesIO()
        palette = image.quantize(method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
        palette.save(buffer, "PNG")
        return buffer.getvalue()

    def _keep_the_axes(self) -> None:
        """The background is sent once, so a change to it would go unseen, and mislead."""
        changed = set()
        for ax, fixed in self._fixed.items():
            for name, value in _frame_of(ax).items():
                if _unwrapped(value) != _unwrapped(fixed[name]):
                    changed.add(name)
                    ax.set(**{name: fixed[name]})
        if changed:
            self._arranged = None
            raise ValueError(
                f"draw changed a panel's {' and '.join(sorted(changed))}, which must stay fixed. "
                "Set it in setup, and put what changes in the caption."
            )

    def _restore(self) -> None:
        if self._redraw:
            self._redraw()
        if self._layouts:
            self.arrange(WIDE)

    def _artists(self) -> list[Artist]:
        return [artist for ax in self.figure.axes for artist in ax.get_children()]


def _frame_of(ax: Axes) -> dict[str, Any]:
    named = {name: getattr(ax, f"get_{name}")() for name in ("xlim", "ylim", "xlabel", "ylabel")}
    return named | {"title": ax.get_title("left")}


def _unwrapped(value: object) -> str:
    return "".join(str(value).split())

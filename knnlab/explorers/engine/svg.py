"""matplotlib's SVG, in a form that is small to send and quick for a browser to paint."""

from collections.abc import Iterable
from io import StringIO
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_mixed import MixedModeRenderer
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.collections import Collection, QuadMesh
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, IdentityTransform, Transform

POINTS_PER_INCH = 72
BITMAP_DPI = 192
MOST_SHAPES = 1500  # a collection with more is sent as a bitmap
_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])


def svg(figure: Figure, artists: Iterable[Artist]) -> str:
    """These artists alone, on a clear sheet of the figure's size. The figure is at 72 dpi."""
    text, inches = StringIO(), figure.get_size_inches()
    width, height = inches * POINTS_PER_INCH
    vectors = _Renderer(width, height, text, image_dpi=BITMAP_DPI, metadata=_NO_METADATA)
    renderer: Any = MixedModeRenderer(figure, inches[0], inches[1], BITMAP_DPI, vectors)
    for artist in artists:
        if _shapes(artist) > MOST_SHAPES:
            renderer.start_rasterizing()
            artist.draw(renderer)
            renderer.stop_rasterizing()
        else:
            artist.draw(renderer)
    vectors.finalize()
    return text.getvalue()


def _shapes(artist: Artist) -> int:
    if isinstance(artist, QuadMesh):
        return np.size(artist.get_coordinates()) // 2
    if isinstance(artist, Collection):
        return max(len(artist.get_paths()), np.size(artist.get_offsets()) // 2)
    return 1


class _Renderer(RendererSVG):
    _shapes_defined = 0

    def open_group(self, s: str, gid: str | None = None) -> None:
        """Groups only name the artists."""

    def close_group(self, s: str) -> None:
        pass

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        """Round to a twentieth of a point, which no screen shows. The other digits are noise."""
        rounded = Path((20 * transform.transform(path.vertices)).round() / 20, path.codes)
        rounded.should_simplify = path.should_simplify
        super().draw_path(gc, rounded, IdentityTransform(), rgbFace)

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        """One unseen line with a marker at each corner, and not an element for each point."""
        points, sheet = trans.transform(path.vertices), np.array([self.width, self.height])
        points = points[((points >= 0) & (points <= sheet)).all(axis=1)].round(1)
        if not len(points):
            return
        self._shapes_defined += 1
        name, (x, y) = f"m{self._shapes_defined}", sheet // 2

        unclipped, unseen = self.new_gc(), self.new_gc()
        unclipped.copy_properties(gc)
        unclipped.set_clip_rectangle(None)
        unclipped.set_clip_path(None)
        anchor = {"refX": f"{x:g}", "refY": f"{self.height - y:g}"}
        self.writer.start(
            "marker", anchor, id=name, markerUnits="userSpaceOnUse", overflow="visible"
        )
        super().draw_path(
            unclipped, marker_path, marker_trans + Affine2D().translate(x, y), rgbFace
        )
        self.writer.end("marker")

        unseen.set_linewidth(0)
        unseen.set_clip_rectangle(gc.get_clip_rectangle())
        line = Path(points[[0, *range(len(points)), -1]])  # its two ends are not corners
        line.should_simplify = False
        self.writer.start("g", {"marker-mid": f"url(#{name})"})
        super().draw_path(unseen, line, IdentityTransform())
        self.writer.end("g")

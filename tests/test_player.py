"""The browser's side of a frame, with no Jupyter."""

from base64 import b64encode
from functools import partial
from io import BytesIO
from itertools import product

import numpy as np
import pytest
from PIL import Image, ImageFilter

from knnlab.explorers import forests, four_methods, knn_rule, volumes, your_data
from knnlab.explorers.engine.frames import Frame, pack
from knnlab.explorers.engine.layout import LAYOUTS
from knnlab.explorers.engine.live import PLAYER_JS
from knnlab.explorers.engine.style import drawing
from knnlab.explorers.engine.svg import BITMAP_DPI

KINDS = (
    knn_rule.Vote,
    partial(volumes.InscribedBall, d=10),
    forests.Averaging,
    four_methods.InASquare,
    your_data.Digits,
)


def agree(one, other):
    """Whether each pixel's colour is found within two pixels of it in the other picture.

    Two renderers smooth an edge differently, and matplotlib's moves some onto whole pixels.
    """
    a, b = (
        Image.open(BytesIO(png)).convert("RGB").filter(ImageFilter.GaussianBlur(1.5))
        for png in (one, other)
    )
    a, b = (image.crop((0, 0, a.width - 4, a.height - 4)) for image in (a, b))
    return is_near(a, b) and is_near(b, a)


def is_near(a, b):
    low, high = (b.filter(near(5)) for near in (ImageFilter.MinFilter, ImageFilter.MaxFilter))
    a = np.asarray(a, dtype=int)
    return max((np.asarray(low) - a).max(), (a - np.asarray(high)).max()) < 64


def painted(page, canvas, layout):
    layers = canvas.background_svg(layout), canvas.marks_svg(layout)
    width, height = canvas.figure.get_size_inches() * BITMAP_DPI
    page.set_viewport_size({"width": int(width), "height": int(height)})
    page.set_content(
        "".join(
            f'<img style="position:absolute;inset:0;width:{width}px;height:{height}px" '
            f'src="data:image/svg+xml;base64,{b64encode(layer.encode()).decode()}">'
            for layer in layers
        )
    )
    return page.screenshot()


def test_a_browser_paints_a_frame_as_matplotlib_does(page):
    with drawing():
        for kind, layout in product(KINDS, LAYOUTS):
            canvas = kind().canvas
            assert agree(painted(page, canvas, layout), canvas.png(layout)), (kind, layout)
        one, another = knn_rule.Vote(k=5).canvas, knn_rule.Vote(k=6).canvas
        assert not agree(painted(page, one, "wide"), another.png("wide"))


@pytest.mark.parametrize("size, held", [(100_000, 59), (7_000_000, 1)])
def test_the_store_drops_the_least_recently_used_frames(page, size, held):
    def packed(key):
        return list(pack({key: Frame("x" * size)}))

    page.add_script_tag(content=PLAYER_JS)
    keys = [f"wide/0/{i}" for i in range(3 * held)]
    kept = page.evaluate(
        """async ([keys, packs]) => {
          const store = new Store();
          for (const pack of packs) {
            store.get(keys[0]);
            await store.add(new Uint8Array(pack));
          }
          return keys.filter((key) => store.has(key));
        }""",
        [keys, [packed(key) for key in keys]],
    )
    assert len(kept) == held and keys[-1] in kept and (keys[0] in kept) == (held > 1)

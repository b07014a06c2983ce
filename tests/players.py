"""What the browser's player would do, for tests that need no browser."""

import gzip
import json

from knnlab.explorers import Explorer, Slider, remembered
from knnlab.explorers.engine.frames import Frame
from knnlab.explorers.engine.live import LiveExplorer, painter


def unpack(pack):
    content = json.loads(gzip.decompress(pack))
    return {
        key: Frame("<".join(content["elements"][i] for i in used), caption, error)
        for key, (used, caption, error) in content["frames"].items()
    }


class Listener:
    """A live explorer, and the frames that it has sent, in order."""

    def __init__(self, explorer):
        self.live, self.keys, self.frames = LiveExplorer(explorer), [], {}
        self.live.view.send = self.hear

    def hear(self, message, buffers):
        self.frames |= (frames := unpack(buffers[0]))
        self.keys += frames

    def ask(self, wanted, ahead=(), seen=None):
        self.live.receive({"wanted": wanted, "ahead": ahead, "seen": seen, "layout": "wide"})

    def frame(self, key):
        self.ask(key)
        painter.wait()
        return self.frames[key]


class Fragile(Explorer):
    alt = 'A <b>"line"</b>.'
    controls = (Slider("n", range(20), 1),)

    def setup(self):
        self.ax = self.panel(xlim=(0, 1), ylim=(0, 20), xlabel=r"$\nonsense$")

    @remembered
    def height(self, n):
        return 1 / n

    def draw(self, n):
        self.ax.plot([0, 1], [self.rng().random(), n])
        return f"<i>{self.height(n)}</i>"

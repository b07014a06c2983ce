"""A scene beside its kernel: ipywidgets controls, and a player that asks us for frames."""

import gc
from collections import deque
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from time import monotonic
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets
from IPython.core.getipython import get_ipython
from IPython.display import display

from knnlab.explorers.engine.frames import Frame, Frames, pack, parts
from knnlab.explorers.engine.painter import Painter
from knnlab.explorers.engine.scene import Scene
from knnlab.explorers.engine.still import scene_bundle
from knnlab.explorers.engine.style import DARK_THEME, drawing
from knnlab.saving import EXPLORER_MARK, WIDGET_VIEW

BROWSER = Path(__file__).with_name("browser")
SLOW_SECONDS = 0.25  # frames this slow are not drawn ahead, or they would be in the reader's way
IN_FLIGHT = 64  # more frames than can be on their way to the browser at once
MOST_COPIES = 8  # of explorers whose own cell has been run again

painter = Painter()
_open: list["LiveExplorer"] = []


def _browser_code(*names: str) -> str:
    return "\n".join((BROWSER / name).read_text(encoding="utf-8") for name in names)


PLAYER_JS = _browser_code("store.js", "plan.js", "player.js")
PLAYER_CSS = _browser_code("player.css") + DARK_THEME


class View(anywidget.AnyWidget):
    _esm = PLAYER_JS + _browser_code("widget.js")
    _css = PLAYER_CSS + _browser_code("widget.css")

    description = traitlets.Dict().tag(sync=True)
    opening = traitlets.Bytes().tag(sync=True)
    inputs = traitlets.List(traitlets.Unicode()).tag(sync=True)  # the controls' model ids
    sample = traitlets.Int().tag(sync=True)
    views = traitlets.Int().tag(sync=True)  # in how many places the browser shows it


class LiveExplorer:
    def __init__(self, scene: Scene) -> None:
        self.scene, self.frames = scene, Frames(scene)
        self.cell, self.run, self.is_replaced = "", "", False
        self._sent: deque[tuple[int, str]] = deque(maxlen=IN_FLIGHT)
        self._serial = 0
        self._seconds: deque[float] = deque([0.0], maxlen=2)

        self._still = scene_bundle(
            scene
        )  # first, so that the figure is not left holding its pixels
        self.inputs = {c.name: c.widget(scene.values[c.name]) for c in scene.controls}
        self.view = View(
            description=self.frames.description(),
            opening=self.frames.opening(),
            inputs=[widget.model_id for widget in self.inputs.values()],
            sample=scene.seed - scene.first_seed,
        )
        self.view.on_msg(lambda _, message, __: self.receive(message))
        self.view.observe(self._follow_sample, "sample")
        self.view.observe(lambda _: _close_replaced(), "views")
        for widget in self.inputs.values():
            widget.observe(self._follow_controls, "value")

        self.bar = widgets.Box(list(self.inputs.values()))
        self.box = widgets.VBox([self.bar, self.view])
        self.bar.add_class("knnlab-controls")
        self.box.add_class("knnlab-explorer")

    def _follow_controls(self, _: object) -> None:
        """So that `save` writes what the reader sees."""
        self.scene.values = self.scene.allowed({n: w.value for n, w in self.inputs.items()})

    def _follow_sample(self, _: object) -> None:
        with drawing():
            self.scene.seed = self.scene.first_seed + self.view.sample

    def receive(self, message: dict[str, Any]) -> None:
        """A key to `work` on; or a `wanted` key, keys `ahead`, and the last serial `seen`."""
        if "work" in message:
            painter.take_on(self._work(message["work"]))
            return
        seen = self._serial if message["seen"] is None else message["seen"]
        wanted = message["wanted"]
        painter.ask(
            (self, message["layout"]),
            partial(self._answer, wanted, seen) if wanted else None,
            [partial(self._answer_ahead, key, seen) for key in message["ahead"]],
        )

    def _answer_ahead(self, key: str, seen: int) -> None:
        if min(self._seconds) < SLOW_SECONDS:
            self._answer(key, seen)

    def _answer(self, key: str, seen: int) -> None:
        if not any(sent == key and serial > seen for serial, sent in self._sent):
            self._send(key, self._frame(key))

    def _frame(self, key: str) -> Frame:
        start = monotonic()
        try:
            layout, sample, at = parts(key)
            return self.frames.draw(sample, at, [layout])[key]
        except Exception as error:  # in a thread, nobody would see it
            return _failure(error)
        finally:
            self._seconds.append(monotonic() - start)

    def _work(self, key: str) -> Iterator[None]:
        try:
            for _ in self.frames.work(*parts(key)[1:]):
                self._send(key, self._frame(key), outdates=True)
                if self.view.comm is None:  # it has been closed
                    return
                yield
            self._send(key, self._frame(key), outdates=True)
        except Exception as error:
            self._send(key, _failure(error), outdates=True)

    def _send(self, key: str, frame: Frame, outdates: bool = False) -> None:
        """`outdates` tells the player to drop the other frames, which `work` may have changed."""
        if outdates:
            self._sent.clear()
        self._serial += 1
        self._sent.append((self._serial, key))
        self.view.send({"serial": self._serial, "outdates": outdates}, [pack({key: frame})])

    def display(self) -> None:
        bundle = dict(self._still)
        bundle[WIDGET_VIEW] = {
            "model_id": self.box.model_id,
            "version_major": 2,
            "version_minor": 0,
        }
        self._replace_earlier_run()
        display(bundle, raw=True, metadata={EXPLORER_MARK: type(self.scene).__name__})

    def _replace_earlier_run(self) -> None:
        """Let go of what this cell showed before: ipywidgets keeps every open widget for ever."""
        shell = get_ipython()
        request = getattr(shell, "parent_header", {})
        if code := request.get("content", {}).get("code"):
            _give_way_to_cells(shell)
            self.cell = request.get("metadata", {}).get("cellId", code)
            self.run = request["header"]["msg_id"]
            for other in _open:
                if other.cell == self.cell and other.run != self.run:
                    other.is_replaced = True
                    with drawing():
                        other.scene.results.clear()
            _open.append(self)
            _close_replaced()

    def close(self) -> None:
        for widget in [self.box, self.bar, self.view, *self.bar.children]:
            for part in (widget, widget.layout, getattr(widget, "style", None)):
                if part is not None:
                    part.close()


def _failure(error: Exception) -> Frame:
    return Frame("", error=f"{type(error).__name__}: {error}")


@cache
def _give_way_to_cells(shell: Any) -> None:
    shell.events.register("pre_run_cell", painter.cell_starts)
    shell.events.register("post_run_cell", painter.cell_ends)
    painter.cell_starts()


def _close_replaced() -> None:
    """A pasted copy of a cell shows the original's widgets, so those in view stay open."""
    with drawing():
        copies = [live for live in _open if live.is_replaced and live.view.views][-MOST_COPIES:]
        closing = [live for live in _open if live.is_replaced and live not in copies]
        if closing:
            _open[:] = [live for live in _open if live not in closing]
            while closing:
                closing.pop().close()
            gc.collect()  # a figure is full of cycles, and Python cannot see its arrays' size

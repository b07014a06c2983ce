"""Controls, and a picture and a caption that depend on their values and a seed alone."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from typing import Any, ClassVar, cast

import numpy as np
from matplotlib.axes import Axes

from knnlab.explorers.engine.canvas import Canvas
from knnlab.explorers.engine.controls import Control, Slider
from knnlab.explorers.engine.layout import WIDE
from knnlab.explorers.engine.style import drawing

Setting = Mapping[str, Any]
SEEDS_KEPT = 2  # the reader's sample, and the next one


class Scene:
    """The part of an explorer that draws. It knows nothing of where its pictures go."""

    alt: ClassVar[str]
    controls: tuple[Control, ...]
    presets: Mapping[str, Setting] = {}  # a button for each; other controls go to their defaults
    still: str | None = None  # the preset that the saved picture shows
    size: ClassVar[tuple[float, float]] = (9.0, 3.9)
    random: ClassVar[bool] = True  # whether there is a sample to redraw
    button: ClassVar[str | None] = None  # the label of a button that runs `work`
    presets_work: ClassVar[bool] = True  # whether a preset presses that button too
    results_kept = 6  # by each `remembered` method

    def __init__(self, seed: int = 0, **start: Any) -> None:
        self.by_name = {control.name: control for control in self.controls}
        self.values = self.defaults = {control.name: control.start for control in self.controls}
        self.click_targets: dict[Axes, tuple[str | None, str | None]] = {}
        self.results: dict[int, dict[str, dict[Any, Any]]] = {}
        self.seed = seed
        with drawing():
            self.canvas = Canvas(self.size, redraw=self.update)
            self.setup()
        self.update(**start)
        self.start, self.first_seed = self.values, seed

    def setup(self) -> None:
        raise NotImplementedError

    def draw(self, *args: Any, **values: Any) -> str:
        raise NotImplementedError

    def work(self, *args: Any, **values: Any) -> Iterator[None]:
        """Work too slow for a slider. The picture is redrawn at each `yield`, to show progress."""
        raise NotImplementedError

    def panel(
        self, click_x: str | None = None, click_y: str | None = None, **settings: Any
    ) -> Axes:
        """Add a panel. A click on it moves the sliders named by `click_x` and `click_y`."""
        ax = self.canvas.panel(**settings)
        if click_x or click_y:
            self.click_targets[ax] = click_x, click_y
        return ax

    def rng(self, *stream: int) -> np.random.Generator:
        """The same random numbers at every call, until the reader resamples."""
        return np.random.default_rng([self.seed, *stream])

    def update(self, **changes: Any) -> None:
        """Set some controls, and draw."""
        self.values = self.allowed(self.values | changes)
        self.stage(self.values)

    @property
    def caption(self) -> str:
        return self.stage(self.values)

    def resample(self) -> None:
        self.seed += 1
        self.update()

    def reset(self) -> None:
        self.seed = self.first_seed
        self.update(**self.start)

    def click(self, across: float, up: float) -> None:
        """Click at these fractions of the picture's width and height."""
        with drawing():
            self.canvas.arrange(WIDE)
            pixel = self.canvas.figure.transFigure.transform((across, up))
            for ax, names in self.click_targets.items():
                for axis, name in enumerate(names):
                    if name and ax.bbox.contains(*pixel):
                        values = self.by_name[name].values
                        gaps = abs(places(ax, axis, values) - (across, up)[axis])
                        self.update(**{name: values[gaps.argmin()]})

    def allowed(self, setting: Setting) -> dict[str, Any]:
        """A value for every control: checked, defaulted, and kept within its `at_most`."""
        if unknown := sorted(setting.keys() - self.by_name.keys()):
            raise ValueError(f"There is no control {unknown[0]!r}. There are {list(self.by_name)}.")
        values = self.defaults | {n: self.by_name[n].checked(v) for n, v in setting.items()}
        for control in self.controls:
            if isinstance(control, Slider) and control.at_most:
                limit = min(values[control.name], values[control.at_most])
                values[control.name] = max(value for value in control.values if value <= limit)
        return values

    def stage(self, setting: Setting) -> str:
        """Put a setting's marks on the canvas, and return its caption. No control moves."""
        with drawing(), self.canvas.frame():
            return self.draw(**self.allowed(setting))

    def finish_work(self, setting: Setting) -> None:
        """Press the button, if there is one, and wait."""
        with drawing():
            for _ in self.work(**self.allowed(setting)) if self.button else ():
                pass

    @contextmanager
    def on_seed(self, seed: int) -> Iterator[None]:
        """Hold the canvas, and draw with another seed for a while."""
        with drawing():
            own, self.seed = self.seed, seed
            try:
                yield
            finally:
                self.seed = own


def places(ax: Axes, axis: int, values: Any) -> np.ndarray:
    """Where values lie along a panel's x (0) or y (1) axis, as fractions of the whole picture."""
    points = np.ones((len(values), 2))
    points[:, axis] = values
    return (ax.transData - ax.figure.transFigure).transform(points)[:, axis]


def remembered[Method: Callable[..., Any]](method: Method) -> Method:
    """Keep an explorer method's latest few results, apart for each sample."""

    @wraps(method)
    def recall(self: Scene, *arguments: Any) -> Any:
        kept = _recent(self.results, self.seed, dict, SEEDS_KEPT).setdefault(method.__name__, {})
        return _recent(kept, arguments, lambda: method(self, *arguments), self.results_kept)

    return cast(Method, recall)


def _recent(kept: dict[Any, Any], key: Any, make: Callable[[], Any], most: int) -> Any:
    kept[key] = value = kept.pop(key) if key in kept else make()
    if len(kept) > most:
        del kept[next(iter(kept))]
    return value

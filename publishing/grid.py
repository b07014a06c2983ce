"""Which of an explorer's settings get a frame, where there is no kernel to draw them all."""

from collections.abc import Mapping, Sequence
from math import prod
from typing import Any

import numpy as np

from knnlab.explorers import Explorer, Slider

SAMPLES = 3  # that Resample goes round
COST_OF_WORK = 30  # in frames


def thinned(
    explorer: Explorer, named: Mapping[str, Sequence[Any]], most_frames: int
) -> tuple[dict[str, list[Any]], int]:
    """Each control's stops, and the number of samples.

    Every choice, each slider's ends, the start, the presets and the `named` values are kept,
    whatever that costs. Then the sliders take turns to gain a stop, while there is room.
    """
    settings = [explorer.start, *map(explorer.allowed, explorer.presets.values())]
    kept = {}
    for control in explorer.controls:
        ends = control.values if not isinstance(control, Slider) else _ends(control)
        asked = map(control.checked, named.get(control.name, ()))
        kept[control.name] = {*ends, *asked, *(setting[control.name] for setting in settings)}

    room = most_frames / (COST_OF_WORK if explorer.button else 1)
    samples = 1 if not explorer.random else SAMPLES if SAMPLES * _count(kept) <= room else 2
    sliders = [control for control in explorer.controls if isinstance(control, Slider)]
    while growing := [
        slider
        for slider in sliders
        if (n := len(kept[slider.name])) < len(slider.values)
        and samples * _count(kept) * (n + 1) / n <= room
    ]:
        # The first slider is the one that the lesson is about, and gets more.
        slider = min(growing, key=lambda s: len(kept[s.name]) / (1.5 if s is sliders[0] else 1))
        kept[slider.name].add(_farthest(slider, kept[slider.name]))
    return {c.name: [v for v in c.values if v in kept[c.name]] for c in explorer.controls}, samples


def _ends(slider: Slider) -> tuple[Any, Any]:
    return slider.values[0], slider.values[-1]


def _count(kept: Mapping[str, set[Any]]) -> int:
    return prod(map(len, kept.values()))


def _farthest(slider: Slider, kept: set[Any]) -> Any:
    """The value in the widest gap. Counts, such as k, are spread evenly in their logarithm."""
    is_count = all(isinstance(value, int) and value > 0 for value in slider.values)
    places = np.log(slider.values) if is_count else np.arange(len(slider.values))
    taken = places[[value in kept for value in slider.values]]
    return slider.values[abs(places[:, None] - taken).min(axis=1).argmax()]

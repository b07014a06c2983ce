"""Which of an explorer's settings get a frame, where there is no kernel to draw them all."""

from collections.abc import Mapping, Sequence
from math import prod
from typing import Any, NamedTuple

import numpy as np

from knnlab.explorers import Explorer, Slider
from knnlab.explorers.engine.frames import Frame, Frames, pack
from knnlab.explorers.engine.layout import WIDE

MOST_BYTES = 2_000_000  # of packs, for each explorer in each layout
COST_OF_WORK = 40  # in frames


class Grid(NamedTuple):
    frames: Frames
    samples: int  # that Resample goes round
    along: int  # the control whose frames share a file


def grid(explorer: Explorer, named: Mapping[str, Sequence[Any]], most_frames: int) -> Grid:
    """As fine a grid as fits both `most_frames` and MOST_BYTES, by a trial along each control."""
    trial = Frames(explorer, thinned(explorer, named, most_frames)[0])
    sizes = [_bytes_a_frame(trial, control) for control in range(len(explorer.controls))]
    # The first control is dragged most, so it gets the files unless another packs far better.
    along = 0 if sizes[0] <= 2 * min(sizes) else int(np.argmin(sizes))
    stops, samples = thinned(explorer, named, min(most_frames, MOST_BYTES / sizes[along]))
    return Grid(Frames(explorer, stops), samples, along)


def line(frames: Frames, rest: Sequence[int], along: int) -> list[list[int]]:
    """The places along one control that `at_most` allows, with the others at the stops `rest`."""
    stops = range(len([*frames.stops.values()][along]))
    places = ([*rest[:along], stop, *rest[along:]] for stop in stops)
    return [at for at in places if frames.scene.allowed(s := frames.setting(at)) == s]


def _bytes_a_frame(frames: Frames, along: int) -> float:
    """On the lines through the start, and through the last stops, where samples are largest."""
    sizes = []
    for rest in (frames.at(frames.scene.start), [len(s) - 1 for s in frames.stops.values()]):
        del rest[along]
        drawn: dict[str, Frame] = {}
        for at in line(frames, rest, along):
            drawn |= frames.draw(0, at, [WIDE])
        sizes.append(len(pack(drawn)) / len(drawn))
    return sum(sizes) / 2


def thinned(
    explorer: Explorer, named: Mapping[str, Sequence[Any]], most_frames: float
) -> tuple[dict[str, list[Any]], int]:
    """Each control's stops, and the number of samples.

    Every choice, each slider's ends, the start, the presets and the `named` values are kept,
    whatever that costs. Then the sliders take turns to gain a stop, while there is room.
    """
    settings = [explorer.start, *map(explorer.allowed, explorer.presets.values())]
    kept = {}
    for control in explorer.controls:
        ends = control.values if not isinstance(control, Slider) else _ends(explorer, control)
        asked = map(control.checked, named.get(control.name, ()))
        kept[control.name] = {*ends, *asked, *(setting[control.name] for setting in settings)}

    room = most_frames / (COST_OF_WORK if explorer.button else 1)
    # With many controls, finer sliders are worth more than a third sample.
    samples = 1 if not explorer.random else 3 if len(kept) < 3 else 2
    sliders = [control for control in explorer.controls if isinstance(control, Slider)]
    while growing := [
        slider
        for slider in sliders
        if (n := len(kept[slider.name])) < len(slider.values)
        and samples * _count(kept) * (n + 1) / n <= room
    ]:
        # The first slider is the one that the lesson is about, and gets more.
        slider = min(growing, key=lambda s: len(kept[s.name]) / (2 if s is sliders[0] else 1))
        kept[slider.name].add(_farthest(slider, kept[slider.name]))
    return {c.name: [v for v in c.values if v in kept[c.name]] for c in explorer.controls}, samples


def _ends(explorer: Explorer, slider: Slider) -> tuple[Any, Any]:
    """A point in a plane is seldom wanted on its edge, so there the ends are drawn in."""
    in_a_plane = any(slider.name in pair and all(pair) for pair in explorer.click_targets.values())
    inset = len(slider.values) // 7 if in_a_plane else 0
    return slider.values[inset], slider.values[-1 - inset]


def _count(kept: Mapping[str, set[Any]]) -> int:
    return prod(map(len, kept.values()))


def _farthest(slider: Slider, kept: set[Any]) -> Any:
    """The value in the widest gap. Counts, such as k, are spread evenly in their logarithm."""
    is_count = all(isinstance(value, int) and value > 0 for value in slider.values)
    places = np.log(slider.values) if is_count else np.arange(len(slider.values))
    taken = places[[value in kept for value in slider.values]]
    return slider.values[abs(places[:, None] - taken).min(axis=1).argmax()]

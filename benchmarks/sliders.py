"""Key press to picture in real JupyterLab, near and far, beside `interact` with scikit-learn.

python -m benchmarks.sliders [EXPLORER ...]
"""

import sys
import tempfile
import time
from itertools import product
from pathlib import Path
from statistics import median
from typing import Any

from playwright.sync_api import Locator, Page

from knnlab.explorers import Explorer, Slider
from knnlab.explorers.engine.frames import Frames, pack
from knnlab.explorers.engine.layout import WIDE
from tools.every_explorer import EXPLORERS
from tools.lab_browser import (
    KERNEL_IS_IDLE,
    browser_page,
    command,
    delay_the_kernel,
    knnlab_server,
    write_notebook,
)

ROOT = Path(__file__).parent.parent
MOVES, DRAG = 5, 30
DELAYS = 0, 100  # ms added to each round trip


def run_cell(page: Page, code: str) -> None:
    page.evaluate("probe.watching = false")
    command(page, "notebook:clear-all-cell-outputs")
    cell = "jupyterapp.shell.currentWidget.content.activeCell.model.sharedModel"
    page.evaluate(f"code => {cell}.setSource(code)", code)
    command(page, "notebook:run-cell")
    page.wait_for_selector(".jp-OutputArea img")
    page.wait_for_function(KERNEL_IS_IDLE)
    page.wait_for_timeout(300)
    page.evaluate("probe.watching = true; probe.blanks = 0")


def handle(page: Page, slider: int) -> Locator:
    return page.locator(".jp-OutputArea").get_by_role("slider").nth(slider)


def time_moves(page: Page, slider: int, key: str, moves: int, event: str = "frames") -> list[float]:
    handle(page, slider).focus()
    lags = []
    for _ in range(moves):
        page.keyboard.press(key)
        lags.append(page.evaluate(f"probe.lag(probe.{event}, 100)"))
    return [lag for lag in lags if lag is not None]


def drag(page: Page, slider: int, key: str) -> tuple[int, float]:
    """The pictures shown in a burst at the speed of a held key, and the lag behind its end."""
    handle(page, slider).focus()
    page.wait_for_timeout(300)  # from taking hold to moving
    page.evaluate("probe.frames = []")
    start = time.perf_counter()
    for press in range(DRAG):
        time.sleep(max(0, start + 0.033 * press - time.perf_counter()))
        page.keyboard.press(key)
    lag = page.evaluate("probe.lag(probe.frames, 700)")
    return page.evaluate("probe.frames.length"), lag


def time_jumps(page: Page) -> list[float]:
    """Presses on the first slider's track, too far apart to be foreseen."""
    track, lags = page.locator(".jp-OutputArea .noUi-base").first, []
    for share in (0.7, 0.35):
        page.wait_for_timeout(400)  # a slider ignores presses while its handle glides
        track.click(position={"x": share * track.bounding_box()["width"], "y": 2})
        lags.append(page.evaluate("probe.lag(probe.frames, 100)"))
    return lags


def sliders(kind: type[Explorer]) -> list[Slider]:
    return [control for control in kind().controls if isinstance(control, Slider)]


def costliest(kind: type[Explorer], slider: Slider) -> dict[str, Any]:
    """The ends of all the controls at which one step of this slider takes longest."""
    explorer = kind()

    def cost(setting: dict[str, Any]) -> float:
        explorer.results.clear()
        explorer.update(**setting)
        beside = slider.values[1 if setting[slider.name] == slider.values[0] else -2]
        start = time.perf_counter()
        explorer.update(**{slider.name: beside})
        return time.perf_counter() - start

    ends = [
        (c.values[0], c.values[-1]) if isinstance(c, Slider) else c.values
        for c in explorer.controls
    ]
    return max((dict(zip(explorer.by_name, corner)) for corner in product(*ends)), key=cost)


def show(
    page: Page, kind: type[Explorer], slider: Slider, start: dict[str, Any]
) -> tuple[int, str, int]:
    """Show a new explorer. Return the slider's position, and the key and steps to its far end."""
    place = slider.values.index(kind(**start).values[slider.name])
    room, name = len(slider.values) - 1 - place, kind.__name__
    run_cell(page, f"from {kind.__module__} import {name}\n{name}(**{start!r}).show()")
    position = [c.name for c in sliders(kind)].index(slider.name)
    return position, "ArrowRight" if room >= place else "ArrowLeft", max(room, place)


def time_slider(page: Page, kind: type[Explorer], slider: Slider, start: dict[str, Any]) -> float:
    """The median lag of a few steps towards the middle."""
    position, key, room = show(page, kind, slider, start)
    lags = time_moves(page, position, key, min(MOVES, room))
    assert page.evaluate("probe.blanks") == 0, f"{kind.__name__} went blank"
    return median(lags) if lags else float("nan")


def kilobytes(kind: type[Explorer], start: dict[str, Any]) -> float:
    frames = Frames(kind())
    return len(pack(frames.draw(0, frames.at(start), [WIDE]))) / 1000


def headline(page: Page) -> float:
    print("| lesson 01's k | a move | until painted | a jump | frames in a drag | lag after it |")
    print("|---|--:|--:|--:|--:|--:|")
    moves = []
    for name, cell in {
        "`interact` + scikit-learn": "from benchmarks import baseline\nbaseline.show()",
        "knnlab": "from knnlab.explorers import knn_rule\nknn_rule.DecisionRegions().show()",
    }.items():
        figures = []
        for measure in (
            lambda: median(time_moves(page, 0, "ArrowRight", 30)),
            lambda: median(time_moves(page, 0, "ArrowRight", 30, "paints")),
            lambda: median(time_jumps(page)),
            lambda: drag(page, 0, "ArrowRight"),
        ):
            run_cell(page, f"import sys; sys.path.append({str(ROOT)!r})\n{cell}")
            figures.append(measure())
        move, painted, jump, (shown, lag) = figures
        print(f"| {name} | {move:.0f} | {painted:.0f} | {jump:.0f} | {shown} | {lag:.0f} |")
        moves.append(move)
    print(f"\nA move in knnlab is {moves[0] / moves[1]:.1f}x faster.\n")
    return moves[0]


def every_slider(page: Page, starts: dict[Any, list[dict[str, Any]]], baseline: float) -> None:
    lags, drags = {}, {}
    for (kind, slider), settings in starts.items():
        name = f"{kind.__name__}'s {slider.name}"
        for label, start in zip(("the defaults", "its costliest"), settings):
            if (ms := time_slider(page, kind, slider, start)) == ms:
                lags[f"{name} at {label}"] = ms
        if len(slider.values) > DRAG:
            position, key, _ = show(page, kind, slider, {slider.name: slider.values[0]})
            drags[name] = drag(page, position, key)[0]

    print(f"The median of {len(lags)} takes {median(lags.values()):.0f} ms:", end=" ")
    print(f"{baseline / median(lags.values()):.1f}x faster. The slowest are:")
    for name in sorted(lags, key=lags.__getitem__, reverse=True)[:8]:
        print(f"- {name}, {lags[name]:.0f} ms: {baseline / lags[name]:.1f}x")
    print(
        f"Frames shown in a drag of {DRAG} keys:", dict(sorted(drags.items(), key=lambda d: d[1]))
    )


def main(names: list[str]) -> None:
    starts = {
        (kind, slider): [{}, costliest(kind, slider)]
        for kind in EXPLORERS
        if kind.__name__ in names or not names
        for slider in sliders(kind)
    }
    sizes = [kilobytes(kind, start) for (kind, _), both in starts.items() for start in both]
    print(f"The median frame is {median(sizes):.1f} kB, and the largest {max(sizes):.0f} kB.")
    for delay in DELAYS:
        print(f"\n### The kernel {delay} ms away\n", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            write_notebook(Path(folder, "bench.ipynb"), "")
            with knnlab_server(Path(folder)) as lab, browser_page() as page:
                page.add_init_script(path=Path(__file__).with_name("probe.js"))
                lab.open(page, "bench.ipynb")
                if delay:
                    delay_the_kernel(page, delay)
                every_slider(page, starts, baseline=headline(page))


if __name__ == "__main__":
    main(sys.argv[1:])

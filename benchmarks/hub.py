"""Ten students on one JupyterHub: their memory, their sliders, and the culling of idle kernels.

python -m benchmarks.hub ENVIRONMENT, where that holds the programs that docs/serving.md names
"""

import sys
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Page

from tools.lab_browser import KERNEL_IS_IDLE, browser_page, command
from tools.local_hub import Hub, local_hub

STUDENTS, STEPS, IDLE_SECONDS = 10, 30, 60
PROGRAMS = {"server": "jupyterhub-singleuser", "kernel": "ipykernel_launcher"}
LESSON = "course/notebooks/01-the-knn-rule.ipynb"
SLIDER = '.jp-Notebook:visible .jp-CodeCell:has-text("DecisionRegions") [role=slider]'
# The page presses its own keys, so that all pages can start at one moment.
PRESS = """(slider, [start, steps, pause, key]) => { window.pressed = (async () => {
  const until = (time) => new Promise((wake) => setTimeout(wake, time - Date.now()));
  const lags = [];
  await until(start - 300);
  slider.focus();
  probe.frames = [];
  for (let step = 0; step < steps; step++) {
    await until(start + step * pause);
    slider.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    if (pause > 500 || step === steps - 1) lags.push(await probe.lag(probe.frames, 400));
  }
  return { lags, frames: probe.frames.length };
})() }"""


def run_all(page: Page) -> None:
    command(page, "notebook:run-all-cells")
    page.wait_for_function(KERNEL_IS_IDLE)


def take_a_seat(hub: Hub, page: Page, student: str) -> None:
    """Run lesson 00, and leave it open beside lesson 01."""
    page.add_init_script(path=Path(__file__).with_name("probe.js"))
    hub.join(page, student)
    run_all(page)
    page.evaluate("path => { jupyterapp.commands.execute('docmanager:open', { path }) }", LESSON)
    page.wait_for_function(f"jupyterapp.shell.currentWidget.context.path === {LESSON!r}")
    page.wait_for_function(KERNEL_IS_IDLE)
    run_all(page)


def fresh_slider(page: Page) -> None:
    """Run its cell again, so that no frame is left from before."""
    cell = page.locator(".jp-Notebook:visible .jp-CodeCell", has_text="DecisionRegions")
    cell.locator(".jp-InputPrompt").click()
    command(page, "notebook:run-cell")
    page.wait_for_function(KERNEL_IS_IDLE)
    page.locator(SLIDER).first.scroll_into_view_if_needed()


def press_together(pages: list[Page], steps: int, pause: int) -> list[dict]:
    for page in pages:
        fresh_slider(page)
    start = 1000 * time.time() + 5000
    for page in pages:
        page.locator(SLIDER).first.evaluate(PRESS, [start, steps, pause, "ArrowRight"])
    return [page.evaluate("pressed") for page in pages]


def cpu_seconds(hub: Hub) -> float:
    return sum(sum(p.cpu_times()[:2]) for p in [hub.process, *hub.running("")])


def sliders(hub: Hub, pages: list[Page]) -> None:
    moves = [lag for page in press_together(pages, 10, 1000) for lag in page["lags"]]
    before = cpu_seconds(hub)
    drags = press_together(pages, STEPS, 33)
    cpu = (cpu_seconds(hub) - before) / len(pages)
    # A picture that has not come in three seconds has no time.
    moves, lags = (
        [3000 if ms is None else ms for ms in all_]
        for all_ in (moves, [d["lags"][0] for d in drags])
    )
    frames = median(drag["frames"] for drag in drags)
    print(
        f"| {len(pages)} | {median(moves):.0f} | {max(moves):.0f} | {frames:.0f} "
        f"| {median(lags):.0f} | {max(lags):.0f} | {cpu:.1f} |"
    )


def memory(hub: Hub) -> None:
    """A library that many processes share counts in full in the resident size, and once in PSS."""
    for name, program in PROGRAMS.items():
        sizes = [process.memory_full_info() for process in hub.running(program)]
        rss, pss = (median(getattr(size, kind) for size in sizes) / 1e6 for kind in ("rss", "pss"))
        print(f"{len(sizes)} {name}s: a median of {rss:.0f} MB resident, and {pss:.0f} MB by PSS")
    total = sum(process.memory_full_info().pss for process in [hub.process, *hub.running("")])
    print(f"Everything, by PSS: {total / 1e6:.0f} MB")


def a_class(environment: Path) -> None:
    with local_hub(environment) as hub, browser_page() as first:
        pages = [first, *(first.context.browser.new_page() for _ in range(STUDENTS - 1))]
        for number, page in enumerate(pages):
            page.set_default_timeout(180_000)
            take_a_seat(hub, page, f"student{number}")
        print("| students | a move, ms | worst | frames in a drag | lag | worst | CPU, s |")
        for together in (1, 3, STUDENTS):
            sliders(hub, pages[:together])
        memory(hub)


def culling(environment: Path) -> None:
    """A student saves an answer, and walks away from the open tab. Is it there on their return?"""
    answer = "jupyterapp.shell.currentWidget.content.model.cells.get(1).sharedModel"
    with local_hub(environment, IDLE_SECONDS) as hub, browser_page() as page:
        hub.join(page, "student")
        run_all(page)
        page.evaluate(f"{answer}.setSource('my_answer = 42')")
        command(page, "docmanager:save")
        left = time.monotonic()
        for name in ("kernel", "server"):
            while hub.running(PROGRAMS[name]) and time.monotonic() - left < 10 * IDLE_SECONDS:
                page.wait_for_timeout(1000)
            fate = "still ran" if hub.running(PROGRAMS[name]) else "was stopped"
            print(f"The {name} {fate} after {time.monotonic() - left:.0f} s.")
        page = page.context.browser.new_page()
        hub.join(page, "student")
        print("The link, followed again, shows:", page.evaluate(f"{answer}.getSource()"))


if __name__ == "__main__":
    a_class(Path(sys.argv[1]))
    culling(Path(sys.argv[1]))

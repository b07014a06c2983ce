"""Let the explorers move without a kernel, by drawing their frames into files.

A file holds the frames along one control. It is a script, because a page that is
opened from a disk may load scripts, but may not fetch data.
"""

import json
import shutil
from base64 import b64encode
from concurrent.futures import ProcessPoolExecutor
from html import escape
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from unittest.mock import patch

import nbformat
from nbformat import NotebookNode
from threadpoolctl import threadpool_limits

from knnlab.cli import lessons
from knnlab.explorers import Explorer
from knnlab.explorers.engine.frames import Frame, Frames, pack
from knnlab.explorers.engine.layout import LAYOUTS, WIDE
from knnlab.explorers.engine.live import PLAYER_CSS, PLAYER_JS
from knnlab.explorers.engine.style import drawing
from publishing import assets
from publishing.course import explorer_name, wish
from publishing.grid import grid, line

MOST_FRAMES = 3000  # for each explorer, in each layout
WORKED = "!"  # ends the key of a frame drawn after the explorer's button was pressed
FINISHED = "finished"
HOST = Path(__file__).with_name("player")


def explorer_cells(lesson: Path) -> list[NotebookNode]:
    return [cell for cell in nbformat.read(lesson, 4).cells if explorer_name(cell)]


def explorer_of(cell: NotebookNode) -> Explorer:
    """Run the cell, which needs no other, and catch what it shows."""
    with patch.object(Explorer, "show", autospec=True) as show:
        exec(cell.source, {})
    return show.call_args.args[0]


def draw(folder: Path, most_frames: int = MOST_FRAMES) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        jobs = [
            pool.submit(_draw_explorer, cell, folder / _name(lesson, cell), most_frames)
            for lesson in lessons()
            for cell in explorer_cells(lesson)
        ]
        for job in jobs:
            if trouble := job.result():
                print(f"An explorer stays a picture, since its cell does not run alone: {trouble}.")
    (folder / FINISHED).touch()


def are_current(folder: Path) -> bool:
    """Whether the folder was finished after the last change to anything that it was drawn from."""
    code = [*assets.ROOT.glob("knnlab/**/*.py"), *assets.ROOT.glob("publishing/*.py")]
    changed = max(file.stat().st_mtime for file in [*code, *lessons()])
    return (folder / FINISHED).exists() and (folder / FINISHED).stat().st_mtime > changed


def copy(drawn: Path, target: Path, without: str = FINISHED) -> None:
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(drawn, target, ignore=shutil.ignore_patterns("*.json", FINISHED, without))


def write_player(folder: Path) -> None:
    script, style = (
        (HOST / f"explorers.{kind}").read_text(encoding="utf-8") for kind in ("js", "css")
    )
    # The braces keep the player's names from the page's other scripts.
    (folder / "explorers.js").write_text(f"{{\n{PLAYER_JS}\n{script}}}\n", encoding="utf-8")
    (folder / "explorers.css").write_text(f"{PLAYER_CSS}\n{style}", encoding="utf-8")


def player_html(lesson: Path, cell: NotebookNode, drawn: Path, address: str) -> str | None:
    """The HTML that plays a cell's explorer, on a page that finds the frames at `address`."""
    name = _name(lesson, cell)
    if not (drawn / name).is_dir():
        return None
    description = (drawn / name / "description.json").read_text(encoding="utf-8")
    alt = escape(json.loads(description)["alt"])
    return (
        f'<div class="knnlab-frames tex2jax_ignore" data-prevent-swipe '
        f'data-folder="{address}/{name}" data-description="{escape(description)}">'
        f'<noscript><img src="{address}/{name}/still.png" alt="{alt}"></noscript></div>'
    )


def _name(lesson: Path, cell: NotebookNode) -> str:
    return f"{lesson.name[:2]}-{cell.id}"


def _draw_explorer(cell: NotebookNode, folder: Path, most_frames: int) -> str | None:
    """Return the name error of a cell that needs another, if it has one."""
    try:
        explorer = explorer_of(cell)
    except NameError as error:
        return str(error)
    with drawing(), threadpool_limits(1):  # every core already has an explorer to draw
        frames, samples, along = grid(explorer, wish(cell, "named_values", {}), most_frames)
        frames.scene.results_kept = 1000  # memory is plentiful here, and time is not
        folder.mkdir()
        opening = b64encode(frames.opening()).decode()
        (folder / "still.png").write_bytes(frames.scene.canvas.png(WIDE))
        description = frames.description() | {
            "samples": samples,
            "along": along,
            "opening": opening,
        }
        (folder / "description.json").write_text(json.dumps(description), encoding="utf-8")

        others = [range(len(stops)) for i, stops in enumerate(frames.stops.values()) if i != along]
        for sample, rest in product(range(samples), product(*others)):
            drawn = _draw_line(frames, sample, line(frames, rest, along))
            for layout in LAYOUTS:
                packed = pack({key: f for key, f in drawn.items() if key.startswith(layout)})
                file = folder / f"{'-'.join(map(str, [layout, sample, *rest]))}.js"
                file.write_text(f'knnlabPack("{b64encode(packed).decode()}")', encoding="ascii")
    return None


def _draw_line(frames: Frames, sample: int, places: list[list[int]]) -> dict[str, Frame]:
    drawn: dict[str, Frame] = {}
    for at in places:
        drawn |= frames.draw(sample, at, LAYOUTS)
        if frames.scene.button:
            for _ in frames.work(sample, at):
                pass
            drawn |= {key + WORKED: f for key, f in frames.draw(sample, at, LAYOUTS).items()}
    return drawn

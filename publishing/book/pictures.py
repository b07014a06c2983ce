"""Run the lessons, and catch each picture as a vector drawing."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from io import BytesIO, StringIO
from multiprocessing import get_context
from typing import NamedTuple
from unittest.mock import patch

from threadpoolctl import threadpool_limits

from knnlab.explorers import Explorer
from knnlab.explorers.engine import still
from knnlab.explorers.engine.canvas import Canvas
from knnlab.explorers.engine.scene import Setting
from publishing.course import Lesson, wish


class Picture(NamedTuple):
    file: str
    pdf: bytes
    inches: float  # its width, as it was drawn
    alt: str
    title: str = ""
    setting: str = ""
    caption: str = ""


Pictures = dict[tuple[str, str], list[Picture]]  # by the lesson's number and the cell's id


def draw(lessons: list[Lesson]) -> Pictures:
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        return {key: cell for drawn in pool.map(of_lesson, lessons) for key, cell in drawn.items()}


def of_lesson(lesson: Lesson) -> Pictures:
    pictures: Pictures = {}
    names: dict[str, object] = {}

    def keep(canvas: Canvas, alt: str, *words: str) -> dict[str, str]:
        kept = pictures.setdefault((lesson.number, cell.id), [])
        canvas.figure.savefig(pdf := BytesIO(), format="pdf")
        file = f"{lesson.number}-{cell.id}-{len(kept)}.pdf"
        kept.append(Picture(file, pdf.getvalue(), canvas.size[0], alt, *words))
        return {}

    def keep_settings(explorer: Explorer) -> None:
        for title in _named_settings(explorer, wish(cell, "in_book", {})):
            keep(explorer.canvas, explorer.alt, title, _values(explorer), explorer.caption)

    with (
        patch.object(Explorer, "show", keep_settings),
        patch.object(still, "still_bundle", keep),
        redirect_stdout(StringIO()),
        threadpool_limits(1),  # every core already has a lesson to run
    ):
        for cell in lesson.cells:
            if cell.cell_type == "code":
                exec(cell.source, names)
    return pictures


def _named_settings(explorer: Explorer, more: Mapping[str, Setting]) -> Iterator[str]:
    """Go to each in turn, and give its name. A game is revealed only after its start."""
    named = {
        name: explorer.allowed(setting) for name, setting in {**explorer.presets, **more}.items()
    }
    if explorer.start not in named.values():
        named = {"": explorer.start} | named
    for name, setting in named.items():
        explorer.update(**setting)
        if explorer.presets_work:
            explorer.finish_work(setting)
        is_start = setting == explorer.start
        yield ", ".join(filter(None, [name, "the start" * is_start]))
        if is_start and not explorer.presets_work:
            explorer.finish_work(setting)
            yield "the start, revealed"


def _values(explorer: Explorer) -> str:
    """A label such as "a, where k = mᵃ" is cut to its symbol, and a switch is named if it is on."""
    return "; ".join(
        f"{control.label.split(',')[0]} = {control.text(value)}"
        for control in explorer.controls
        if (value := explorer.values[control.name]) is not False
    )

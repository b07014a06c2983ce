"""Run the lessons, and catch each picture as a vector drawing."""

from collections.abc import Iterator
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
from publishing.course import Lesson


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
        for title in _named_settings(explorer):
            values = (f"{c.label} = {c.text(explorer.values[c.name])}" for c in explorer.controls)
            keep(explorer.canvas, explorer.alt, title, "; ".join(values), explorer.caption)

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


def _named_settings(explorer: Explorer) -> Iterator[str]:
    """Go to each in turn, and give its name. A game is shown unplayed, and then revealed."""
    for name, setting in (explorer.presets or {"": explorer.start}).items():
        explorer.update(**explorer.allowed(setting))
        if explorer.presets_work:
            explorer.finish_work(explorer.values)
        yield name
    if explorer.button and not explorer.presets_work:
        explorer.finish_work(explorer.values)
        yield explorer.button

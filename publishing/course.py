"""The lessons as the site, the slides and the book read them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import nbformat
import numpy as np
from nbformat import NotebookNode

from knnlab.cli import lessons
from knnlab.exercises import EXERCISES, Measure, Number
from knnlab.explorers.engine.style import readable
from knnlab.saving import EXPLORER_MARK
from publishing.prose import folds

Medium = Literal["site", "book"]  # the slides take the site's words
EXERCISE = re.compile(r"#+ ((?:Exercise|Part) (\d+\.\d+[a-z]?)) · (\w+)\n*")
OPTION = re.compile(r"(?m)^- \*\*\((\w)\)\*\* (.*)\n?")


@dataclass
class Exercise:
    name: str  # "Exercise 2.1", or "Part 2.7a"
    number: str
    kind: str
    question: str  # with its options, if it has any
    heading: NotebookNode
    cell: NotebookNode
    help: str

    @property
    def options(self) -> dict[str, str]:
        return dict(OPTION.findall(self.question))

    @property
    def stem(self) -> str:
        return OPTION.sub("", self.question).strip()

    @property
    def hints(self) -> list[str]:
        return [text for title, text in folds(self.help) if title.startswith("Hint")]

    @property
    def solution(self) -> str:
        """With its value, if that is a number: the code that finds it cannot be run here."""
        text, judge = dict(folds(self.help))["Solution"], EXERCISES[self.number]
        if not isinstance(judge, Number):
            return text
        digits = 3 if isinstance(judge, Measure) else 4
        values = " and ".join(readable(value, digits) for value in np.ravel(judge.truth))
        return f"{text}\n\n**Answer:** {'about ' * isinstance(judge, Measure)}{values}."


@dataclass
class Lesson:
    path: Path
    cells: list[NotebookNode]

    @property
    def number(self) -> str:
        return self.path.name[:2]

    @property
    def title(self) -> str:
        return self.cells[0].source.splitlines()[0].split("·")[-1].strip("# ")

    def parts(self) -> Iterator[NotebookNode | Exercise]:
        """The cells, with the three of an exercise taken together if the package has its check."""
        cells = iter(self.cells)
        for cell in cells:
            if (heading := EXERCISE.match(cell.source)) and heading[2] in EXERCISES:
                question = cell.source[heading.end() :]
                name, number, kind = heading.groups()
                yield Exercise(name, number, kind, question, cell, next(cells), next(cells).source)
            else:
                yield cell


def read(medium: Medium) -> list[Lesson]:
    course = [Lesson(path, nbformat.read(path, 4).cells) for path in lessons()]
    for cell in (cell for lesson in course for cell in lesson.cells):
        if cell.cell_type == "markdown":
            cell.source = worded(cell.source, medium)
    return course


def worded(text: str, medium: Medium) -> str:
    """Drop the passages that are marked for other media, and show the comments meant for this."""

    def passage(found: re.Match[str]) -> str:
        return found[2] if (found[1], medium) == ("screen", "site") else ""

    text = re.sub(r"(?s)<!-- (notebook|screen) -->(.*?)<!-- end -->", passage, text)
    return re.sub(
        r"<!-- (\w+):( .*?) -->", lambda found: found[2] * (found[1] == medium), text
    ).strip()


def questions(course: list[Lesson]) -> dict[str, str]:
    """The question that each lesson answers, by its file's name, from the map in the first."""
    rows = re.findall(
        r"\| \[.*?\]\((.*?\.ipynb)\) \| (.*?) \|", "\n".join(c.source for c in course[0].cells)
    )
    return defaultdict(str, [(course[0].path.name, "What do I need to know first?"), *rows])


def wish(cell: NotebookNode, name: str, default: Any) -> Any:
    """What the cell's metadata asks of the published forms."""
    return cell.metadata.get("knnlab", {}).get(name, default)


def explorer_name(cell: NotebookNode) -> str | None:
    marks = (output.get("metadata", {}).get(EXPLORER_MARK) for output in cell.get("outputs", []))
    return next(filter(None, marks), None)


def pictures(cell: NotebookNode) -> list[NotebookNode]:
    return [output for output in cell.outputs if "image/png" in output.get("data", {})]


def shown(output: NotebookNode, *kinds: str) -> tuple[str, str]:
    """The first of these media types that an output has, or else its text: (type, content)."""
    data = output.get("data") or {"text/plain": output.get("text", "")}
    kind = next(kind for kind in (*kinds, "text/plain") if kind in data)
    return kind, data[kind]

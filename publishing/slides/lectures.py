"""A deck for each lecture in docs/teaching.md, made of the slides that its plan names."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from publishing.assets import ROOT
from publishing.prose import MENTION
from publishing.slides.cutting import Slide

PLANS = ROOT / "docs" / "teaching.md"
LECTURE = re.compile(r"(?ms)^## (Lecture (\d+): .*?)(?: \(\d+ minutes\))?$(.*?)(?=^## |\Z)")


class Row(NamedTuple):
    minutes: str
    topic: str
    slides: str
    move: str
    ask: str

    @property
    def names(self) -> set[str]:
        """The statements, proofs, exercises, explorers and *sections* that it asks for."""
        results = re.findall(rf"({MENTION.pattern})( with proof)?", self.slides)
        return {
            *(name for name, _ in results),
            *(name + proof for name, proof in results),
            *re.findall(r"\*(.+?)\*", self.slides),
            *re.findall(r"`([A-Z]\w+)`", self.move),
        }


@dataclass
class Plan:
    title: str
    file: str
    rows: list[Row]
    homework: list[str]


def read_plans() -> list[Plan]:
    return [
        Plan(
            title,
            f"lecture-{number}.html",
            [
                Row(*map(str.strip, row.split("|")))
                for row in re.findall(r"(?m)^\| *(\d.*)\|$", text)
            ],
            re.findall(r"(?s)Homework: (.*?)\s*(?:\n\n|\Z)", text),
        )
        for title, number, text in LECTURE.findall(PLANS.read_text(encoding="utf-8"))
    ]


def deck(plan: Plan, course: list[Slide]) -> list[Slide]:
    """`course` holds every lesson's slides, in order."""
    slides = []
    for row in plan.rows:
        chosen = _chosen(row, course)
        lesson, notes = chosen[0].lesson, [f"**Minutes {row.minutes}.** {row.move}."]
        slides += [Slide("ask", lesson, row.topic, [row.ask], notes=notes), *chosen]
    opening = Slide("title", slides[0].lesson, "", [" · ".join(_lessons(slides))], plan.title)
    homework = [text[0].upper() + text[1:] for text in plan.homework]
    closing = [Slide("point", slides[-1].lesson, "Homework", homework)] if homework else []
    return [opening, *slides, *closing]


def _lessons(slides: list[Slide]) -> list[str]:
    return list(dict.fromkeys(slide.lesson.title for slide in slides))


def _chosen(row: Row, course: list[Slide]) -> list[Slide]:
    """A named slide brings the unnamed ones that lead up to it, within its section."""
    known = {slide.name or slide.section for slide in course}
    if unknown := sorted(row.names - known):
        raise ValueError(f"Minutes {row.minutes} of a plan ask for {unknown[0]!r}: no such slide.")
    chosen: list[Slide] = []
    leads_to: Slide | None = None
    for slide in reversed(course):
        if slide.name:
            leads_to = slide if slide.name in row.names else None
        elif leads_to and leads_to.section != slide.section:
            leads_to = None
        if leads_to or (not slide.name and slide.section in row.names):
            chosen.insert(0, slide)
    return chosen

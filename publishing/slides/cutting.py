"""Cut a lesson into slides that hold one thing each. Its prose becomes their speaker's notes."""

import re
from dataclasses import dataclass, field
from typing import Literal

from nbformat import NotebookNode

from knnlab.exercises import check
from publishing import prose
from publishing.course import Exercise, Lesson, explorer_name, pictures, shown, wish

Kind = Literal["title", "ask", "point", "statement", "steps", "explorer", "output", "code", "vote"]
PROOF = re.compile(r"\*(Proof.*?)\.\* ")
QUESTION = re.compile(r"\*\*Before you [^*]*\*\* (.)")
SHORT_STEP, LONG_STEP = 50, 160  # letters. A short sentence is revealed with the one before it
WHOLE = ("slide", "subslide", "fragment")


@dataclass
class Slide:
    kind: Kind
    lesson: Lesson
    section: str
    text: list[str]  # Markdown. Steps are revealed in turn
    heading: str = ""
    name: str | None = None  # by which a lecture's plan asks for it
    cell: NotebookNode | None = None
    exercise: Exercise | None = None
    reminder: str = ""  # of what its steps prove or answer, shown if there is room
    notes: list[str] = field(default_factory=list)


def cut(lesson: Lesson) -> list[Slide]:
    return _Cutter(lesson).run()


def steps(block: str) -> list[str]:
    found: list[str] = []
    for sentence in prose.sentences(block):
        joined = f"{found[-1]} {sentence}" if found else ""
        if joined and len(sentence) < SHORT_STEP and len(joined) < LONG_STEP and "$$" not in joined:
            found[-1] = joined
        else:
            found.append(sentence)
    return found


def picked(openings: list[str], *cells: NotebookNode) -> list[str]:
    """The sentences, lists or tables of these cells that begin with the given words."""
    text = "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    sentences = [sentence for block in prose.blocks(text) for sentence in prose.sentences(block)]
    found = []
    for opening in openings:
        matches = [sentence for sentence in sentences if sentence.startswith(opening)]
        if len(matches) != 1:
            raise ValueError(
                f"A slide wants the sentence that begins {opening!r}, but there are {len(matches)} "
                f"in the cell that begins {text[:40]!r}. Mend on_slides in the cell's metadata."
            )
        found += matches
    return found


def _slide_type(cell: NotebookNode) -> str:
    return cell.metadata.get("slideshow", {}).get("slide_type", "")


class _Cutter:
    def __init__(self, lesson: Lesson) -> None:
        self.lesson, self.section = lesson, lesson.title
        self.slides: list[Slide] = []
        self.waiting: list[str] = []  # prose that leads up to the next slide
        self.is_afterword = False  # whether prose now comments on the last one instead
        self.question = ""  # for the next explorer
        self.claim = self.claim_text = ""  # the last statement that can have a proof
        self.is_proving = False

    def run(self) -> list[Slide]:
        self.add("title", [], self.lesson.title)
        for part in self.lesson.parts():
            if isinstance(part, Exercise):
                self.take_exercise(part)
            elif _slide_type(part) == "skip":
                continue
            elif part.cell_type == "code":
                self.take_code(part)
            else:
                self.take_prose(part)
        self.slides[-1].notes += self.waiting
        return self.slides

    def add(self, kind: Kind, text: list[str], heading: str = "", name: str | None = None) -> Slide:
        slide = Slide(kind, self.lesson, self.section, text, heading, name, notes=self.waiting)
        self.slides.append(slide)
        self.waiting, self.is_afterword = [], True
        return slide

    def note(self, text: str) -> None:
        (self.slides[-1].notes if self.is_afterword else self.waiting).append(text)

    def take_exercise(self, exercise: Exercise) -> None:
        """Those that can be answered from a seat, with no proof or function to write."""
        is_long = exercise.kind == "prove" or re.search("def |lambda", exercise.cell.source)
        if is_long or _slide_type(exercise.heading) == "skip":
            return
        slide = self.add("vote", [exercise.stem], exercise.name, exercise.name)
        slide.exercise = exercise
        slide.notes += [f"**Hint.** {hint}" for hint in exercise.hints]
        # A counterexample is shown as its values, without the call that checks it.
        solution = re.sub(
            r'```python\ncheck\("[^"]*", (\w+=.*)\)\n```', r"`\1`\n\n", exercise.solution
        )
        solution = prose.CODE_BLOCK.sub("\n\n", solution)
        pieces = [step for block in prose.blocks(solution) for step in steps(block)]
        answer = self.add("steps", pieces, f"{exercise.name} · Solution", exercise.name)
        right = (text for o, text in exercise.options.items() if check(exercise.number, o))
        answer.reminder = " ".join([exercise.stem, *(f"**{text}**" for text in right)])
        self.is_afterword = False

    def take_code(self, cell: NotebookNode) -> None:
        at = self.lesson.cells.index(cell)
        beside = self.lesson.cells[at - 1 : at + 2]
        captions = [picked(openings, *beside) for openings in wish(cell, "on_slides", [])]
        caption = [" ".join(sentences) for sentences in captions]
        if _slide_type(cell) == "notes":
            self.pass_over(f"```python\n{cell.source}\n```")
        elif name := explorer_name(cell):
            self.add("explorer", caption or [self.question], name=name).cell = cell
            self.question = ""
        elif _slide_type(cell) in WHOLE:
            self.add("code", caption).cell = cell
        elif caption or pictures(cell):
            self.add("output", caption or [shown(pictures(cell)[0])[1]]).cell = cell
        else:
            self.pass_over(*(f"```\n{out.text}```" for out in cell.outputs if "text" in out))

    def pass_over(self, *notes: str) -> None:
        """A cell that gets no slide is an aside to the last one, as is the prose around it."""
        if self.slides[-1].section == self.section:
            self.slides[-1].notes += self.waiting
            self.waiting, self.is_afterword = [], True
        for note in notes:
            self.note(note)

    def take_prose(self, cell: NotebookNode) -> None:
        text = prose.FOLD.sub(_unfolded, cell.source)
        points = [picked(openings, cell) for openings in wish(cell, "on_slides", [])]
        whole = None
        for block in prose.blocks(text):
            if heading := re.match(r"(#+) (.*)", block):
                if len(heading[1]) > 1:
                    self.section, self.is_afterword = heading[2], False
            elif _slide_type(cell) == "notes":
                self.note(block)
            elif _slide_type(cell) in WHOLE:
                whole = whole or self.add("point", [])
                whole.text.append(block)
            else:
                if block.startswith("**Notice**") and points and points[0][0] in block:
                    self.note(block)  # it belongs to its explorer too
                while points and points[0][0] in block:
                    self.add("point", points.pop(0))
                self.take_block(block)
        self.is_afterword = False

    def take_block(self, block: str) -> None:
        if statement := prose.STATEMENT.match(block):
            self.add("statement", [block], name=statement[1])
            if not statement[1].startswith("Definition"):
                self.claim, self.claim_text = statement[1], block
        elif (opening := PROOF.match(block)) or self.is_proving:
            block = block[opening.end() :] if opening else block
            is_new_stage = block.startswith("**") and len(self.slides[-1].text) > 1
            if opening or is_new_stage:
                heading = f"{self.claim} · {opening[1]}" if opening else self.slides[-1].heading
                stage = self.add("steps", [], heading, f"{self.claim} with proof")
                stage.reminder = self.claim_text
            self.slides[-1].text += steps(block)
            self.is_proving = "∎" not in block
        elif question := QUESTION.match(block):
            self.question = question[1].upper() + block[question.end() :]
        elif self.section == "Summary" and block.startswith("- "):
            self.add("steps", [line[2:] for line in block.splitlines()], self.section)
        else:
            self.note(block)


def _unfolded(fold: re.Match[str]) -> str:
    return f"*{fold[1]}.* {fold[2]}"

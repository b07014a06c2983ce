"""The site's own pages, as Markdown for Sphinx."""

import re
from dataclasses import dataclass
from html import escape
from pathlib import Path
from string import Template

from nbformat import NotebookNode

from publishing import frames
from publishing.course import Exercise, Lesson, explorer_name, questions, shown
from publishing.prose import CODE_BLOCK, inline_html
from publishing.site.answers import answer_form
from publishing.slides.lectures import read_plans
from tools.binder_link import binder_link

FRONT_EXPLORER = "DecisionRegions"


@dataclass
class Offers:
    """What this build can link to, besides its pages."""

    wheel: str
    repository: str | None
    has_book: bool

    def notebook_links(self, lesson: Lesson) -> str:
        links = f'<a class="action" href="{lesson.path.name}" download>Download the notebook</a>'
        if self.repository:
            address = escape(binder_link(self.repository, lesson.path.name))
            links += f' <a class="action" href="{address}">Open it on Binder</a>'
        return links


def raw(html: str) -> str:
    return f"````{{raw}} html\n{html}\n````"


def linked_to_pages(markdown: str) -> str:
    return re.sub(r"(\]\([\w./-]+)\.ipynb\)", r"\1.md)", markdown)


def lesson_page(lesson: Lesson, drawn: Path, offers: Offers) -> str:
    pieces = []
    for part in lesson.parts():
        if isinstance(part, Exercise):
            pieces.append(_exercise(part, offers.notebook_links(lesson)))
        elif part.cell_type == "markdown":
            pieces.append(part.source)
        elif player := frames.player_html(lesson.path, part, drawn, "../frames"):
            pieces.append(raw(player))
        else:
            pieces += [f"```python\n{part.source}\n```", *map(_output, part.outputs)]
    title, _, opening = pieces[0].partition("\n")
    bar = (
        f'<nav class="lesson-bar" aria-label="This lesson">{offers.notebook_links(lesson)} '
        f'<a class="action" href="../slides/{lesson.path.stem}.html">Slides</a> '
        '<span class="keys"><kbd>E</kbd> next explorer · <kbd>H</kbd> next hint</span></nav>'
    )
    return "\n\n".join([title, raw(bar), opening, *pieces[1:]])


def _output(output: NotebookNode) -> str:
    kind, content = shown(output, "text/html", "text/markdown")
    if kind == "text/markdown":
        return "\n\n".join(found[0] for found in CODE_BLOCK.finditer(content))
    if kind == "text/html":
        return raw(content)
    lines = "".join(f"<span>{escape(line)}\n</span>" for line in content.splitlines())
    return raw(f'<pre class="printed">{lines}</pre>')


def _exercise(exercise: Exercise, notebook_links: str) -> str:
    level = "####" if exercise.name.startswith("Part") else "###"
    if form := answer_form(exercise):
        answer = raw(form)
    else:
        elsewhere = (
            '<p class="elsewhere">This check runs Python, so '
            f'<a href="../index.html#running-the-notebooks">answer it in the notebook</a>. '
            f"{notebook_links}</p>"
        )
        answer = f"```python\n{exercise.cell.source}\n```\n\n{raw(elsewhere)}"
    heading = f"{level} {exercise.name} · {exercise.kind}"
    helps = {f"Hint {n}": hint for n, hint in enumerate(exercise.hints, 1)}
    folded = (
        f"<details><summary>{title}</summary>\n\n{text}\n\n</details>"
        for title, text in (helps | {"Solution": exercise.solution}).items()
    )
    return "\n\n".join([heading, exercise.stem, answer, *folded])


def home_page(lessons: list[Lesson], drawn: Path, offers: Offers) -> str:
    player = next(
        frames.player_html(lesson.path, cell, drawn, "frames")
        for lesson in lessons
        for cell in lesson.cells
        if explorer_name(cell) == FRONT_EXPLORER
    )
    asked = questions(lessons)
    cards = (
        f'<li><a href="notebooks/{lesson.path.stem}.html"><b>{lesson.number}</b> '
        f"{escape(lesson.title)}</a> "
        f"<p>{inline_html(asked[lesson.path.name])}</p> "
        f'<a href="slides/{lesson.path.stem}.html">slides</a> · '
        f'<a href="notebooks/{lesson.path.name}" download>notebook</a></li>'
        for lesson in lessons
    )
    lectures = (f'- <a href="slides/{plan.file}">{escape(plan.title)}</a>' for plan in read_plans())
    book = '<a class="action" href="book.pdf" download>Download the book (PDF)</a>'
    online = (
        f"[Open the course on Binder]({binder_link(offers.repository)}), with nothing to install. "
        f"The source can be cloned from `{offers.repository}`."
        if offers.repository
        else ""
    )
    return Template(Path(__file__).with_name("home.md").read_text(encoding="utf-8")).substitute(
        first=f"notebooks/{lessons[0].path.stem}.html",
        book=book * offers.has_book,
        explorer=raw(player or ""),
        map=raw(f'<ul class="map">{"".join(cards)}</ul>'),
        lectures="\n".join(lectures),
        wheel=offers.wheel,
        online=online,
    )


def search_page(library: str) -> str:
    scripts = (library, "passages.js", "search.js")
    addresses = (script if "://" in script else f"_static/{script}" for script in scripts)
    return "---\norphan: true\nhide-toc: true\n---\n\n# Search\n\n" + raw(
        '<form class="finder" role="search"><input type="search" name="q" aria-label="Search" '
        'placeholder="A word, or a number such as Theorem 2.8"></form>'
        '<p class="found" role="status"></p><ol class="passages"></ol>'
        + "".join(f'<script defer src="{address}"></script>' for address in addresses)
    )

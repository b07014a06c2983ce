"""A reveal.js deck for each lesson and for each lecture, and a page that lists them."""

import json
import shutil
from html import escape
from pathlib import Path
from string import Template

from pygments.formatters import HtmlFormatter

from knnlab.explorers.engine.layout import NARROW
from publishing import assets, course, frames
from publishing.slides import lectures
from publishing.slides.cutting import Slide, cut
from publishing.slides.markup import slide_html

HERE = Path(__file__).parent
REVEAL = {"style": "dist/reveal.css", "reveal": "dist/reveal.js", "notes": "dist/plugin/notes.js"}


def decks() -> dict[str, list[Slide]]:
    """By the name of their file: the lectures, and then the lessons."""
    lessons = course.read("site")
    asked = course.questions(lessons)
    by_lesson = {f"{lesson.path.stem}.html": cut(lesson) for lesson in lessons}
    for title, *_ in by_lesson.values():
        title.text = [asked[title.lesson.path.name]]
    every = [slide for deck in by_lesson.values() for slide in deck[1:]]
    return {plan.file: lectures.deck(plan, every) for plan in lectures.read_plans()} | by_lesson


def write_decks(folder: Path, downloads: Path, drawn: Path, address: str) -> None:
    """`address` is where they will find the frames."""
    folder.mkdir(parents=True, exist_ok=True)
    frames.write_player(folder)
    for name in ("slides.js", "slides.css"):
        shutil.copy(HERE / "browser" / name, folder)
    (folder / "code.css").write_text(HtmlFormatter().get_style_defs(".highlight"))
    borrowed = {
        name: assets.address("reveal.js", file, downloads, folder) for name, file in REVEAL.items()
    }
    # SVG, since the speaker's window has no fonts of ours.
    script, settings = assets.mathjax("svg", downloads, folder)
    borrowed |= {"mathjax": script, "mathjax_settings": json.dumps(settings)}

    def write(file: str, template: str, **parts: str) -> None:
        page = Template((HERE / "browser" / template).read_text(encoding="utf-8"))
        (folder / file).write_text(page.substitute(parts), encoding="utf-8")

    links = {"lectures": "", "lessons": ""}
    for file, deck in decks().items():
        title = escape(deck[0].heading)
        slides = "\n".join(slide_html(slide, drawn, address) for slide in deck)
        write(file, "deck.html", title=title, slides=slides, **borrowed)
        group = "lectures" if file.startswith("lecture") else "lessons"
        links[group] += f'<li><a href="{file}">{title}</a></li>'
    write("index.html", "index.html", **links)


def build(folder: Path, downloads: Path, drawn: Path) -> None:
    """The decks with frames of their own, so that the folder can be carried to a hall."""
    shutil.rmtree(folder, ignore_errors=True)
    write_decks(folder, downloads, drawn, "frames")
    frames.copy(drawn, folder / "frames", without=f"{NARROW}*")  # a slide is always wide

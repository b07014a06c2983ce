"""A slide as HTML."""

import re
from html import escape
from pathlib import Path

from nbformat import NotebookNode

from knnlab.exercises import check
from publishing import frames
from publishing.course import Exercise, pictures, shown
from publishing.prose import CODE_BLOCK, code_html, html, inline_html
from publishing.slides.cutting import Slide
from publishing.typography import keep_punctuation


def slide_html(slide: Slide, drawn: Path, address: str) -> str:
    """`address` is where the deck finds the frames that were `drawn`."""
    body = "".join(_step(text, i, slide) for i, text in enumerate(slide.text))
    if slide.reminder:
        body = f'<div class="reminder">{html(slide.reminder)}</div>{body}'
    notes = list(slide.notes)
    if slide.cell:
        player = frames.player_html(slide.lesson.path, slide.cell, drawn, address)
        code = code_html(slide.cell.source) if slide.kind == "code" else ""
        outputs = pictures(slide.cell) or slide.cell.outputs
        # The picture would answer its own question, so it is veiled until the class has voted.
        veiled = player and f'<div class="fragment custom veiled">{player}</div>'
        body += veiled or code + "".join(map(_output, outputs))
    if slide.exercise and slide.exercise.options:
        body += _options(slide.exercise)
        notes += [
            f"**({o})** {check(slide.exercise.number, o).message}" for o in slide.exercise.options
        ]

    is_plain = slide.kind in ("point", "ask", "code") or (
        slide.kind == "output" and "<img" not in body
    )
    title = slide.heading or slide.section * is_plain
    heading = f"<h2>{inline_html(title)}</h2>" if title else ""
    places = [
        f"{slide.lesson.number} · {slide.lesson.title}",
        slide.section * (slide.section not in (title, slide.lesson.title)),
    ]
    footer = "".join(
        f"<span>{inline_html(place)}</span>" for place in places if slide.kind != "title"
    )
    page = (
        f'<section class="{slide.kind}">{heading}<div class="body">{body}</div>'
        f"<footer>{footer}</footer>"
        f'<aside class="notes">{"".join(map(html, notes))}</aside></section>'
    )
    return keep_punctuation(re.sub(r'(href="[\w-]+)\.ipynb"', r'\1.html"', page))


def _step(text: str, i: int, slide: Slide) -> str:
    is_later = slide.kind == "steps" and i > 0
    return f'<div class="step{" fragment" * is_later}">{html(text)}</div>'


def _output(output: NotebookNode) -> str:
    kind, content = shown(output, "image/png", "text/markdown")
    if kind == "image/png":
        return f'<img alt="{escape(shown(output)[1])}" src="data:image/png;base64,{content}">'
    if kind == "text/markdown":
        return "".join(map(code_html, CODE_BLOCK.findall(content)))
    return f'<pre class="printed">{escape(content)}</pre>'


def _options(exercise: Exercise) -> str:
    """One more click marks the right one."""
    right = ' class="fragment custom right"'
    items = (
        f"<li{right if check(exercise.number, letter) else ''}>"
        f"<b>{letter}</b><span>{inline_html(option)}</span></li>"
        for letter, option in exercise.options.items()
    )
    return f'<ul class="options">{"".join(items)}</ul>'

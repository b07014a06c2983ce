"""A reveal.js deck for each lesson, cut where the notebook's slide metadata says."""

import re
import shutil
from html import escape
from pathlib import Path

import nbformat
from nbconvert.filters import markdown2html
from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter

from knnlab.cli import lessons
from knnlab.explorers.engine.layout import NARROW
from publishing import assets, frames

BORROWED = "reveal.js/dist/reveal.js", "reveal.js/dist/reveal.css", "mathjax/es5/tex-svg-full.js"
PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
{links}
<div class="reveal"><div class="slides">
{slides}
</div></div>
{scripts}
</html>
"""


def cell_html(cell: NotebookNode, lesson: Path, drawn: Path) -> str:
    if cell.cell_type == "markdown":
        # The lecturer gives the hints, so the slide holds only the solution.
        solution = re.search(r"<summary>Solution</summary>(.*)</details>", cell.source, re.S)
        text = f"### Solution\n{solution[1]}" if solution else cell.source
        return markdown2html(text.replace(".ipynb)", ".html)"))
    if pictures := [o.data["text/html"] for o in cell.outputs if "image/png" in o.get("data", {})]:
        return frames.player_html(lesson, cell, drawn, "frames") or "".join(pictures)
    if source := [
        o.data["text/markdown"] for o in cell.outputs if "text/markdown" in o.get("data", {})
    ]:
        return markdown2html("\n".join(source))
    printed = "".join(output.get("text") or output.data["text/plain"] for output in cell.outputs)
    code = markdown2html(f"```python\n{cell.source}\n```")
    return code + (f'<pre class="output">{escape(printed)}</pre>' if printed else "")


def deck(lesson: Path, drawn: Path) -> tuple[str, str]:
    """The title, and the slides. A subslide hangs below the slide before it."""
    cells = nbformat.read(lesson, 4).cells
    title = section = cells[0].source.splitlines()[0].lstrip("# ")
    columns: list[list[list[str]]] = []
    for cell in cells:
        kind = cell.metadata.get("slideshow", {}).get("slide_type", "slide")
        if kind in ("skip", "notes"):
            continue
        if cell.cell_type == "markdown" and cell.source.startswith("## "):
            section = f"{title} › {cell.source.splitlines()[0].lstrip('# ')}"
        if kind == "slide" or not columns:
            columns.append([])
        if kind in ("slide", "subslide") or not columns[-1]:
            columns[-1].append([f'<header>{escape(section)}</header><div class="body">'])
        columns[-1][-1].append(cell_html(cell, lesson, drawn))

    def stack(pages: list[list[str]]) -> str:
        inner = "".join(f'<section class="page">{"".join(page)}</div></section>' for page in pages)
        return f"<section>{inner}</section>" if len(pages) > 1 else inner

    return title, "\n".join(map(stack, columns))


def build(folder: Path, downloads: Path, drawn: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    frames.write_player(folder)
    frames.copy(drawn, folder / "frames", without=f"{NARROW}*")  # a slide is always wide
    for name in ("slides.js", "slides.css"):
        shutil.copy(assets.STATIC / name, folder)
    (folder / "code.css").write_text(HtmlFormatter().get_style_defs(".highlight"))
    reveal_js, reveal_css, mathjax = (assets.address(path, downloads, folder) for path in BORROWED)
    scripts = [reveal_js, "explorers.js", "slides.js", mathjax]
    styles = [reveal_css, "code.css", "explorers.css", "slides.css"]

    for lesson in lessons():
        title, slides = deck(lesson, drawn)
        page = PAGE.format(
            title=escape(title),
            links="\n".join(f'<link rel="stylesheet" href="{style}">' for style in styles),
            slides=re.sub(r'<a class="anchor-link".*?</a>', "", slides),
            scripts="\n".join(f'<script src="{script}"></script>' for script in scripts),
        )
        (folder / f"{lesson.stem}.html").write_text(page, encoding="utf-8")

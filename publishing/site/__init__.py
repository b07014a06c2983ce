"""The course and its manual as a static site, built by Sphinx."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder
from sphinx.application import Sphinx

from knnlab.cli import lessons
from publishing import assets, course, frames, slides
from publishing.site import finishing
from publishing.site.pages import Offers, home_page, lesson_page, linked_to_pages, search_page

HERE = Path(__file__).parent
MANUAL = [
    "revision",
    "pitfalls",
    "teaching",
    "serving",
    "publishing",
    "homework",
    "install",
    "estimators",
    "your-data",
    "api",
    "performance",
]
AT_THE_ROOT = ["README", "CHANGELOG", "CONTRIBUTING"]
SCRIPTS = ["fit.js", "previews.js", "numbers.js", "answers.js", "keys.js", "downloads.js"]
SETTINGS = {
    "project": "knnlab",
    "html_title": "knnlab",
    "copyright": "the knnlab authors",
    "extensions": ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.viewcode"],
    "myst_enable_extensions": ["dollarmath"],
    "myst_heading_anchors": 3,
    "default_role": "literal",
    "autodoc_typehints": "none",
    "autodoc_member_order": "bysource",
    "toc_object_entries": False,
    "html_theme": "furo",
    "html_copy_source": False,
    "html_permalinks": False,
    "html_static_path": ["_static"],
    "html_css_files": ["explorers.css", "site.css"],
    "html_js_files": ["explorers.js", "statements.js", *SCRIPTS],
}


def _contents(caption: str, pages: list[str]) -> str:
    return "\n".join(["\n```{toctree}", ":hidden:", f":caption: {caption}", *pages, "```\n"])


def _gather(source: Path, downloads: Path, drawn: Path, offers: Offers) -> None:
    """Lay the pages out as they are in the repository, so that their links hold."""
    static, worded = source / "_static", course.read("site")
    shutil.copytree(HERE / "browser", static)
    frames.write_player(static)
    shutil.copytree(assets.ROOT / "docs", source / "docs")
    (source / "notebooks").mkdir()

    manual = [*(f"docs/{name}" for name in MANUAL), *AT_THE_ROOT]
    files = (assets.ROOT / f"{name}.md" for name in manual)
    pages = {
        str(file.relative_to(assets.ROOT)): file.read_text(encoding="utf-8")
        for file in files
        if file.exists()  # the API's page is not Markdown
    }
    pages["index.md"] = (
        home_page(worded, drawn, offers)
        + _contents("Lessons", [f"notebooks/{lesson.path.stem}" for lesson in worded])
        + _contents("Manual", [name.replace("README", "About <README>") for name in manual])
    )
    pages["search.md"] = search_page(
        assets.address("minisearch", "dist/umd/index.js", downloads, static)
    )
    for lesson in worded:
        pages[f"notebooks/{lesson.path.stem}.md"] = lesson_page(lesson, drawn, offers)
    for name, text in pages.items():
        (source / name).write_text(linked_to_pages(text), encoding="utf-8")


def _run_sphinx(source: Path, folder: Path, downloads: Path) -> None:
    # MathJax's HTML output is half the weight of its SVG output.
    script, mathjax = assets.mathjax("chtml", downloads, source / "_static", "a11y/assistive-mml")
    mathjax["chtml"] = {"matchFontHeight": False, "scale": 1.06}
    settings = SETTINGS | {"mathjax_path": script, "mathjax4_config": mathjax}
    cache = source.with_name("cache")
    sphinx = Sphinx(source, None, folder, cache, "html", settings, None, warningiserror=True)
    sphinx.set_html_assets_policy("always")  # a preview can bring mathematics to any page
    setattr(sphinx.builder, "search", False)  # noqa: B010 (ours finds passages, and not pages)
    sphinx.build()
    if sphinx.statuscode:
        sys.exit("Sphinx gave warnings, and the site may have broken pages.")


def build(
    folder: Path, downloads: Path, drawn: Path, repository: str | None, book: Path | None
) -> None:
    """`repository` is the public address, if there is one, and `book` the PDF, if it was made."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    wheel = next(WheelBuilder(str(assets.ROOT)).build(directory=str(folder), versions=["standard"]))
    offers = Offers(Path(wheel).name, repository, has_book=book is not None)
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "source")
        _gather(source, downloads, drawn, offers)
        _run_sphinx(source, folder, downloads)
    finishing.finish(folder)

    frames.copy(drawn, folder / "frames")
    slides.write_decks(folder / "slides", downloads, drawn, "../frames")
    for lesson in lessons():
        copy = shutil.copy(lesson, folder / "notebooks")
        # See downloads.js.
        Path(f"{copy}.js").write_text(f"knnlabSave({json.dumps(lesson.read_text('utf-8'))})")
    if book:
        shutil.copy(book, folder / "book.pdf")

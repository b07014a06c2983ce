"""The book: its pictures, its mathematics, its references and its bibliography."""

import json
import re
import subprocess
import unicodedata

import pytest
from bs4 import BeautifulSoup
from conftest import needs
from lessons import PRINTED
from pypdf import PdfReader

from publishing import assets, book, course
from publishing.book import bibliography, pictures
from publishing.book.formulas import for_pandoc
from publishing.frames import explorer_of
from publishing.prose import STATEMENT, VERBATIM

COURSE = course.read("book")
PROSE = [c.source for lesson in COURSE for c in lesson.cells if c.cell_type == "markdown"]
# The two typesetters write some signs with different characters, and some that cannot be seen.
SAME_SIGNS = str.maketrans("∣∥\u0302ˆ\u0304‾―\u0303˜∗⋅’", "|‖^^¯¯¯~~*·'", " \u2060\u2061\ufe00")


@pytest.fixture(scope="module")
def tools():
    needs(book.has_tools(), "No pandoc and Typst: run `make book-tools`.")


@pytest.fixture(scope="module")
def drawn():
    return pictures.of_lesson(COURSE[3])


def test_each_picture_is_caught_and_each_explorer_at_its_named_settings(drawn):
    for cell in (cell for cell in COURSE[3].cells if cell.cell_type == "code"):
        caught = drawn.get(("03", cell.id), [])
        if not course.explorer_name(cell):
            assert len(caught) == len(course.pictures(cell))
            continue
        explorer = explorer_of(cell)
        captions = {p.title.removesuffix(", the start"): p.caption for p in caught}
        for name, setting in explorer.presets.items():
            assert captions[name] == type(explorer)(**setting).caption
        assert [p.caption for p in caught if p.title.endswith("the start")] == [explorer.caption]
        assert len({picture.pdf for picture in caught}) == len(caught)


def test_the_book_has_its_parts_and_their_page_numbers_are_right(tools, drawn, tmp_path):
    book.build(tmp_path / "book.pdf", drawn)
    reader = PdfReader(tmp_path / "book.pdf")
    starts = {
        e.title: reader.get_destination_page_number(e)
        for e in reader.outline
        if isinstance(e, dict)
    }
    chapters = [f"{lesson.number} {lesson.title}" for lesson in COURSE]
    assert list(starts) == ["About this book", *chapters, "Hints", "Solutions", "Bibliography"]

    def text(first, last):
        return " ".join(" ".join(page.extract_text() for page in reader.pages[first:last]).split())

    chapter = starts["03 No free lunch"], starts["04 The hypercube"]
    lesson = text(*chapter)
    assert "$" not in lesson and "<details>" not in lesson
    assert "The expected risk on every labelling" in lesson  # a picture's title, so it is no bitmap
    assert sum(len(page.annotations or []) for page in reader.pages[slice(*chapter)]) > 40
    stated = STATEMENT.findall("\n".join(cell.source for cell in COURSE[3].cells))
    assert stated and all(name in lesson for name in stated)

    pointers = re.findall(r"(\w+ 3\.\w+) · \w+ hints p\. (\d+) ?, solution p\. (\d+)", lesson)
    assert len(pointers) == sum(number.startswith("3.") for number in PRINTED)
    for name, *numbers in pointers:
        hints, solution = map(int, numbers)
        assert starts["Hints"] < hints <= starts["Solutions"] < solution
        assert name in text(hints - 1, hints) and name in text(solution - 1, solution)


def structure(node):
    """A MathML formula as its signs, with what is raised, lowered, divided or under a root."""
    if not node.name:
        signs = unicodedata.normalize("NFKC", node.translate(SAME_SIGNS).replace("⋯", "…"))
        return "".join(signs.translate(SAME_SIGNS).split())
    parts = [structure(child) for child in node.children if child.name or child.strip()]
    if node.name in ("msub", "munder"):
        return "{}_[{}]".format(*parts)
    if node.name in ("msup", "mover"):
        return "{}^[{}]".format(*parts)
    if node.name in ("msubsup", "munderover"):
        return "{}_[{}]^[{}]".format(*parts)
    if node.name == "mfrac":
        return "[{}]/[{}]".format(*parts)
    return f"√[{''.join(parts)}]" if node.name == "msqrt" else "".join(parts)


def test_typst_sets_every_formula_as_mathjax_does(tools, downloads, page, tmp_path):
    spans = re.findall(VERBATIM, re.sub(r"(?m)^> ?", "", "\n\n".join(PROSE)), flags=re.S)
    formulas = sorted({span.strip("$") for span in spans if span.startswith("$")})
    text = for_pandoc("\n\n".join(f"$${formula}$$" for formula in formulas))
    (tmp_path / "all.md").write_text(text, encoding="utf-8")
    for command in (
        f"{book.PANDOC} all.md --output all.typ",
        "typst compile --features html all.typ all.html",
    ):
        subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    script, settings = assets.mathjax("svg", downloads, tmp_path)
    (tmp_path / "mathjax.html").write_text(
        f'<script>MathJax = {json.dumps(settings)}</script><script src="{script}"></script>'
    )
    page.goto((tmp_path / "mathjax.html").as_uri())
    page.evaluate("MathJax.startup.promise")
    by_mathjax = "".join(
        page.evaluate("all => Promise.all(all.map((tex) => MathJax.tex2mmlPromise(tex)))", formulas)
    )

    theirs, ours = (
        [structure(math) for math in BeautifulSoup(html, "html.parser").select("math")]
        for html in (by_mathjax, (tmp_path / "all.html").read_bytes())
    )
    assert len(formulas) == len(theirs) == len(ours) > 1500
    assert [trio for trio in zip(formulas, theirs, ours) if trio[1] != trio[2]] == []


def test_the_bibliography_has_each_cited_work_once():
    works = bibliography.works(COURSE)
    cited = "\n".join(map(bibliography.further_reading, COURSE))
    assert re.findall(r'"[^"]+"|\*[^*]+\*', bibliography.WORK.sub("", cited)) == []
    titles = [re.search(r'"[^"]+"|\*[^*]+\*', work)[0] for work in works]
    assert len(set(titles)) == len(titles) > 40
    (textbook,) = (work for work in works if work.startswith("Shalev-Shwartz and Ben-David, "))
    assert [lesson.number for lesson in works[textbook]] == ["01", "02", "03", "05", "08", "09"]

"""The course as a PDF: pandoc turns the lessons' Markdown into Typst, and Typst sets it."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from publishing import course
from publishing.book.manuscript import manuscript
from publishing.book.pictures import Pictures

TOOLS = ("pandoc", "typst")
# pandoc curls the quotes, since Typst would take the apostrophe of "lesson 5's" for a prime.
PANDOC = (
    "pandoc --fail-if-warnings --wrap=none --to typst-smart "
    "--from commonmark+pipe_tables+tex_math_dollars+raw_attribute+smart"
)


def has_tools() -> bool:
    return all(map(shutil.which, TOOLS))


def build(file: Path, pictures: Pictures) -> None:
    """Any warning stops it, since pandoc would print a formula that it cannot read as its TeX."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name in ("book.typ", "style.typ"):
            shutil.copy(Path(__file__).with_name(name), folder)
        for picture in (picture for cell in pictures.values() for picture in cell):
            (folder / picture.file).write_bytes(picture.pdf)
        text = manuscript(course.read("book"), pictures)
        (folder / "text.md").write_text(text, encoding="utf-8")
        for command in (
            f"{PANDOC} text.md --output text.typ",
            "typst compile --ignore-system-fonts book.typ",
        ):
            subprocess.run(command.split(), cwd=folder, check=True)
        file.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(folder / "book.pdf", file)

"""python -m publishing site | slides | book | scripts"""

import sys
from pathlib import Path

from publishing import assets, book, course, frames, site, slides
from publishing.book import pictures
from tools.binder_link import origin, public_address

BUILD = assets.ROOT / "build"
SCRIPTS = BUILD / "scripts"
NO_TOOLS = "The book needs pandoc 3 and Typst 0.15. With conda, `make book-tools` gets them."


def drawn_frames() -> Path:
    if not frames.are_current(BUILD / "frames"):
        print("Drawing the explorers' frames, which takes some minutes.", flush=True)
        frames.draw(BUILD / "frames")
    return BUILD / "frames"


def made_book() -> Path | None:
    if not book.has_tools():
        return None
    book.build(BUILD / "book.pdf", pictures.draw(course.read("book")))
    return BUILD / "book.pdf"


if __name__ == "__main__":  # the processes that draw import this file again
    match sys.argv[1:]:
        case ["scripts"]:
            assets.download(SCRIPTS)
        case ["book"]:
            print(f"The book is {made_book() or sys.exit(NO_TOOLS)}")
        case ["slides"]:
            slides.build(BUILD / "slides", SCRIPTS, drawn_frames())
            print(f"Open {BUILD / 'slides' / 'index.html'}")
        case ["site"]:
            if not (pdf := made_book()):
                print(f"This site will have no book to download. {NO_TOOLS}")
            site.build(BUILD / "site", SCRIPTS, drawn_frames(), public_address(origin()), pdf)
            print(f"Open {BUILD / 'site' / 'index.html'}")
        case _:
            sys.exit(__doc__)

"""Go over the pages that Sphinx wrote: link mentions, label cells, and move pictures out."""

import json
import posixpath
from base64 import b64decode
from copy import copy
from pathlib import Path

from bs4 import BeautifulSoup, Tag
from PIL import Image

from publishing.prose import MENTION, anchor
from publishing.site.passages import passages
from publishing.typography import keep_punctuation

NO_LINKS_IN = "a, code, pre, script, style, h1, h2, h3, h4, .math"
LONG_CELL = 30  # letters. A column of such cells is not squeezed to a word's width


def finish(folder: Path) -> None:
    files = [file for part in (".", "docs", "notebooks") for file in (folder / part).glob("*.html")]
    pages = {
        file.relative_to(folder).as_posix(): BeautifulSoup(file.read_bytes(), "html.parser")
        for file in sorted(files)
    }
    articles = {name: page.article for name, page in pages.items() if page.article}
    places, statements, found = {}, {}, []
    for name, article in articles.items():
        for target in _targets(article) if name.startswith("notebooks/") else ():
            places[str(target["id"])] = name
            if target.name == "blockquote":
                statements[target["id"]] = keep_punctuation(target.decode_contents())
    for name, article in articles.items():
        found += passages(name, article)
        _link_mentions(pages[name], article, places, posixpath.dirname(name))
        _label_cells(pages[name], article)
        _move_pictures_out(article, folder / name)
        (folder / name).write_text(keep_punctuation(str(pages[name])), encoding="utf-8")

    # As scripts, since a page that is opened from a disk may not fetch data.
    for name, data in {"statements": statements, "passages": found}.items():
        script = f"const {name.upper()} = {json.dumps(data, ensure_ascii=False)};\n"
        (folder / "_static" / f"{name}.js").write_text(script, encoding="utf-8")


def _targets(article: Tag) -> list[Tag]:
    """The statements, exercises and problems, which get their anchors here."""
    targets = []
    for title in article.select("blockquote > div > p:first-child > strong:first-child, h3, h4"):
        if name := MENTION.match(title.get_text()):
            target = title.find_parent("blockquote") or title
            target["id"] = anchor(name[0])
            targets.append(target)
    return targets


def _link_mentions(page: BeautifulSoup, article: Tag, places: dict[str, str], folder: str) -> None:
    for text in article.find_all(string=MENTION):
        if not text.parent or text.parent.css.closest(NO_LINKS_IN):
            continue
        pieces: list[str | Tag] = []
        end = 0
        for mention in MENTION.finditer(str(text)):
            name = anchor(mention[0])
            if name in places and not text.find_parent(id=name):
                address = f"{posixpath.relpath(places[name], folder or '.')}#{name}"
                link = page.new_tag(
                    "a", href=address, attrs={"class": "mention"}, string=mention[0]
                )
                pieces += [mention.string[end : mention.start()], link]
                end = mention.end()
        text.replace_with(*pieces, str(text)[end:])


def _label_cells(page: BeautifulSoup, article: Tag) -> None:
    """Where a table is too wide, its rows are stacked, and each cell shows its column's heading."""
    for table in article.select("table:has(thead)"):
        headings = table.select("thead th")
        for row in table.select("tbody tr"):
            for heading, cell in zip(headings, row.select("td")):
                if not cell.get_text(strip=True):
                    continue
                if len(cell.get_text()) > LONG_CELL:
                    cell["data-long"] = ""
                label = page.new_tag("span", attrs={"class": "column"})
                label.extend([copy(child) for child in (heading.p or heading).contents])
                cell.insert(0, label)


def _move_pictures_out(article: Tag, page: Path) -> None:
    """As files, they are fetched only when they come near, and only in the layout that is shown."""
    for number, image in enumerate(article.select('img[src^="data:image/png;base64,"][width]')):
        file = page.with_name(f"{page.stem}-{number}.png")
        file.write_bytes(b64decode(str(image["src"]).partition(",")[2]))
        with Image.open(file) as picture:  # with a height, the page does not jump when it comes
            height = round(int(str(image["width"])) * picture.height / picture.width)
        image.attrs |= {"src": file.name, "height": str(height), "loading": "lazy"}

"""The site's text in pieces that a search can land on."""

from copy import copy
from typing import Any

from bs4.element import NavigableString, Tag

from publishing.typography import keep_punctuation

PASSAGES = "blockquote, tbody tr, dt.sig, li, p, h1, h2, h3, h4"
WHOLE = "blockquote, tr, li"  # what is inside these belongs to them
UNSEARCHED = "nav, form, noscript, .elsewhere, .map, .tex2jax_ignore:not(section)"
# Someone who looks for a word most likely wants to know what it means.
WEIGHTS = {"definition": 4, "statement": 2, "lesson": 1.2, "manual": 0.7, "api": 0.1}


def passages(page: str, article: Tag) -> list[dict[str, Any]]:
    """Each is given an anchor, if it has none."""
    if not article.h1 or page == "search.html":
        return []
    found, title, section = [], article.h1.get_text(), ""
    for number, tag in enumerate(article.select(PASSAGES)):
        if _is_passed_over(tag):
            continue
        is_heading = tag.name.startswith("h")
        if tag.name == "h2":
            section = f" › {tag.decode_contents()}"
        found.append(
            {
                "id": f"{page}#{tag.attrs.setdefault('id', f'passage-{number}')}",
                "place": title + section,
                "terms": _words(*[tag] * is_heading, *tag.select("strong, .descname"))
                + " lesson" * (tag.name == "h1" and page.startswith("notebooks/")),
                "text": _words(tag),
                "html": keep_punctuation(_excerpt(tag)),
                "weight": WEIGHTS[_kind(page, tag)],
            }
        )
    return found


def _is_passed_over(tag: Tag) -> bool:
    """Hints and solutions are too, so that a search gives no answer away."""
    fold = tag.find_parent("details")
    is_answer = fold and fold.summary and fold.summary.get_text().startswith(("Hint", "Solution"))
    is_part = tag.parent and tag.parent.css.closest(f"{WHOLE}, thead")
    return bool(is_answer or is_part or tag.css.closest(UNSEARCHED))


def _kind(page: str, tag: Tag) -> str:
    if not page.startswith("notebooks/"):
        return "api" if page.endswith("api.html") else "manual"
    if tag.name != "blockquote" or str(tag["id"]).startswith("passage"):
        return "lesson"
    return "definition" if str(tag["id"]).startswith("definition") else "statement"


def _words(*tags: Tag) -> str:
    """The text without its formulas, whose TeX nobody searches for. "k-NN" keeps its k."""

    def spelled(text: NavigableString) -> str:
        if not text.find_parent(class_="math"):
            return text
        return text[2] if len(text) == len(r"\(k\)") else " "

    return " ".join("".join(map(spelled, tag.find_all(string=True))) for tag in tags)


def _excerpt(tag: Tag) -> str:
    if tag.name.startswith("h"):  # a heading is shown with the words that follow it
        following = tag.find_next_sibling(["p", "blockquote"])
        title = f"<b>{tag.decode_contents()}.</b> " * (tag.name not in ("h1", "h2"))
        return title + (_excerpt(following) if following else "")
    excerpt = copy(tag)
    for source in excerpt.select(".viewcode-link"):
        source.decompose()
    for link in excerpt.select("a"):
        link.unwrap()
    for inner in excerpt.select("[id]"):
        del inner["id"]
    if tag.name == "tr":
        return " · ".join((cell.p or cell).decode_contents() for cell in excerpt.select("td"))
    return excerpt.decode_contents()

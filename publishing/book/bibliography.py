"""The works that the lessons' further reading cites, each once."""

import re
import unicodedata
from collections import defaultdict

from publishing.course import Lesson

_NAME = r"[A-ZÀ-Þ][\w'-]+"
_AUTHORS = rf"(?!In |See ){_NAME}(?:, {_NAME})*(?: and (?:{_NAME}|others))?"
_VENUE = r"(?:arXiv:[\d.]*\d|\*[^*]+\*(?: \d+)?(?:, (?:article )?\d[\d-]*)?)"
# A paper is cited as: Names (year), "Title", *Venue* 1, 2-3.
# A book is cited as: Names, *Title* (publisher, year).
WORK = re.compile(
    rf'{_AUTHORS}(?:(?: \(\d{{4}}\))?, "[^"]+", {_VENUE}|, \*[^*]+\*(?: \([^)]*\d{{4}}\))?)'
)


def further_reading(lesson: Lesson) -> str:
    return "\n".join(c.source for c in lesson.cells if c.source.startswith("## Further reading"))


def works(lessons: list[Lesson]) -> dict[str, list[Lesson]]:
    """Each work, in the order of its authors, with the lessons that cite it."""
    cited = defaultdict(list)
    for lesson in lessons:
        for work in dict.fromkeys(WORK.findall(further_reading(lesson))):
            cited[work].append(lesson)
    return dict(
        sorted(cited.items(), key=lambda item: unicodedata.normalize("NFD", item[0].lower()))
    )

"""The short account of what was read as what, and what was left out."""

from collections.abc import Iterable
from textwrap import wrap

from knnlab.datasets.readings import tidy

HEADINGS = ("target", "numbers", "dates", "categories", "missing", "left out", "check")
WIDTH = 88


def short(text: object, most: int = 40) -> str:
    line = tidy(text)
    return line if len(line) <= most else f"{line[: most // 2]}…{line[1 - most // 2 :]}"


def some(items: Iterable[object], most: int, between: str = ", ") -> str:
    """The first few, and how many more there are."""
    every = list(map(str, items))
    if len(every) <= most + 1:
        return between.join(every)
    return f"{between.join(every[:most])} and {len(every) - most:,} more"


def listed(items: Iterable[object], most: int = 5) -> str:
    return some((repr(short(item)) for item in items), most)


class Account:
    def __init__(self) -> None:
        self.entries: dict[str, list[str]] = {heading: [] for heading in HEADINGS}

    def add(self, heading: str, entry: str) -> None:
        self.entries[heading].append(entry)

    def leave_out_lines(self, lines: Iterable[int], reason: str) -> None:
        if numbers := list(lines):
            self.add("left out", f"line{'s' * (len(numbers) > 1)} {some(numbers, 4)} ({reason})")

    def __str__(self) -> str:
        lines = []
        for heading, entries in self.entries.items():
            whole = (entry.replace(" ", "\xa0") for entry in entries)  # so that none is broken
            text = some(whole, 30 if heading == "left out" else 12, "; ")
            parts = wrap(text, WIDTH - 12, break_long_words=False, break_on_hyphens=False)
            lines += [f"{'' if n else heading:12}{part}" for n, part in enumerate(parts)]
        return "\n".join(lines).replace("\xa0", " ")

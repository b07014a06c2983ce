"""A reader's own names as tick labels, which must be short, distinct, and in the picture's font."""

from collections.abc import Iterable
from unicodedata import bidirectional

from matplotlib.font_manager import findfont, get_font

from knnlab.datasets.account import short
from knnlab.datasets.readings import tidy


def tick_labels(names: Iterable[object], width: int) -> tuple[list[str], str]:
    """The labels, and a key for the caption. Names that cannot serve are replaced by numbers."""
    whole = list(map(tidy, names))
    labels = [short(name, width) for name in whole]
    if len(set(labels)) == len(labels) and all(map(_can_be_drawn, labels)):
        return labels, ""
    numbers = [f"({n})" for n in range(1, len(whole) + 1)]
    key = "; ".join(f"{number} {short(name, 200)}" for number, name in zip(numbers, whole))
    return numbers, f" Key: {key}."


def _can_be_drawn(text: str) -> bool:
    font = get_font(findfont("DejaVu Sans"))
    return all(font.get_char_index(ord(c)) and bidirectional(c) not in ("R", "AL") for c in text)

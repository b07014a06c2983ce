"""How a column's text becomes numbers: try every reading, and keep those that fit best.

Where two that fit disagree, the rest of the file or an option must settle it.
"""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from math import isfinite, nan
from unicodedata import normalize

import numpy as np

from knnlab.arrays import Floats
from knnlab.datasets import spellings

POINT, COMMA = ".,", ",."  # the decimal mark, and then the mark between thousands
TRIED_FIRST = 100  # so many values rule out most readings


def plain(text: object) -> str:
    """What is left when spacing and letter case do not count."""
    return normalize("NFC", " ".join(str(text).split()).lower())


def category_key(text: str) -> str:
    """Spellings of one category differ only in case, in width, or by a full stop."""
    return normalize("NFKC", plain(text)).casefold().removesuffix(".")


@dataclass(frozen=True)
class Reading:
    """A column's `kind`: "number", "date", "time" or "category".

    `styles` are the marks of a number, or the orders of a date, that the file leaves possible.
    """

    kind: str = "number"
    styles: tuple[str, ...] = (POINT, COMMA)
    unit: str = ""
    first_year: int = 1950
    missing: tuple[str, ...] = ()  # the marks for a missing value, in their plain form
    example: str = ""
    looks_decimal: bool = False  # whole numbers such as 1.200, which pandas takes for 1.2
    blank_is: str = ""  # a category such as "None", which pandas takes for a blank

    def value(self, text: str, style: str) -> float:
        if self.kind == "date":
            return spellings.day(text, style, self.first_year)
        if self.kind == "time":
            return spellings.hour(text)
        number, unit = spellings.number(text, style)
        may_be_bare = not unit and (number == 0 or re.fullmatch(spellings.CURRENCY, self.unit))
        return number if unit == self.unit or may_be_bare else nan

    def values(self, texts: list[str]) -> Floats:
        """(styles, texts), with NaN where a text does not fit a style."""
        return np.array([[self.value(text, style) for text in texts] for style in self.styles])


def best_reading(texts: list[str], marks: tuple[str, ...]) -> tuple[Reading, Floats] | None:
    """The reading that fits most of these distinct texts, if half of them, and its `values`."""
    some = texts[:: 1 + len(texts) // TRIED_FIRST]
    trials = [
        Reading("date", tuple(spellings.ORDERS)),  # first, since 20240131 is a number too
        Reading("number", marks, _usual_unit(some, marks)),
        Reading("time", ("",)),
    ]
    shares = [np.isfinite(trial.values(some)).any(axis=0).mean() for trial in trials]
    if max(shares) < 0.5:
        return None
    reading = trials[np.argmax(shares)]
    if reading.kind == "date":
        reading = replace(reading, first_year=spellings.first_year(texts))
    values = reading.values(texts)
    fits = np.isfinite(values).sum(axis=1)
    return narrowed(reading, values, np.compress(fits == fits.max(), reading.styles).tolist())


def narrowed(reading: Reading, values: Floats, styles: Iterable[str]) -> tuple[Reading, Floats]:
    """Keep only these styles, unless none of them fits."""
    kept = [i for i, style in enumerate(reading.styles) if style in styles]
    if not kept:
        return reading, values
    return replace(reading, styles=tuple(reading.styles[i] for i in kept)), values[kept]


def _usual_unit(texts: list[str], marks: tuple[str, ...]) -> str:
    read = (spellings.number(text, style) for text in texts for style in marks)
    units = [unit for unit, _ in Counter(u for value, u in read if isfinite(value)).most_common()]
    currencies = [unit for unit in units if re.fullmatch(spellings.CURRENCY, unit)]
    return [*currencies, *units, ""][0]


def disputed(values: Floats) -> int | None:
    """The first text that two styles read differently."""
    differ = np.flatnonzero(np.fmax.reduce(values) > np.fmin.reduce(values))
    return int(differ[0]) if len(differ) else None

"""How a column's text becomes numbers: try every reading, and keep those that fit best.

Where two that fit disagree, the rest of the file or an option must settle it.
"""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from math import isfinite, nan
from unicodedata import normalize

import numpy as np

from knnlab.arrays import Floats
from knnlab.datasets import spellings

POINT, COMMA = ".,", ",."  # the decimal mark, and then the mark between thousands
MULTIPLIER = re.compile("bn|mn|mio|mrd|tsd|thousand|[bm]illion|lakh|crore|cr")
TRIED_FIRST = 100  # so many values rule out most readings


def tidy(text: object) -> str:
    """On one line, with single spaces."""
    return " ".join(str(text).split())


def plain(text: object) -> str:
    """What is left when spacing and letter case do not count."""
    return normalize("NFC", tidy(text).lower())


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
    blanks: tuple[str, ...] = ()  # what a NaN from pandas may have been, such as "None"
    most_hours: int = 24

    def value(self, text: str, style: str) -> float:
        if self.kind == "date":
            return spellings.day(text, style, self.first_year)
        if self.kind == "time":
            return spellings.hour(text, self.most_hours)
        number, unit = spellings.number(text, style)
        is_bare = not unit and (number == 0 or _goes_without_saying(self.unit))
        return number if unit == self.unit or is_bare else nan

    def unmarked(self, numbers: Floats) -> Floats:
        """With NaN for each number that marks a missing value: −999 and −999.0 are one mark."""
        marks = [Reading().value(mark, POINT) for mark in self.missing]
        return np.where(np.isin(numbers, marks), nan, numbers)

    def values(self, texts: list[str]) -> Floats:
        """(styles, texts), with NaN where a text does not fit a style."""
        return np.array([self._values(texts, style) for style in self.styles])

    def _values(self, texts: list[str], style: str) -> list[float]:
        if self.kind == "number" and not self.unit:  # bare digits, as in most large files
            decimal, joined = style[0], "\n".join([*texts, ""])
            bare = rf"-?\d{{1,99}}(?:{re.escape(decimal)}\d+)?(?:[eE][-+]?\d\d?)?"
            if re.fullmatch(rf"(?:{bare}\n)*+", joined):
                return list(map(float, joined.replace(decimal, ".").split()))
        return [self.value(text, style) for text in texts]


def styles_for(
    decimal: str | None, thousands: str | None, dayfirst: bool | None
) -> tuple[tuple[str, ...], set[str]]:
    """The ways to write numbers that are tried, and the styles that the options ask for."""
    if (decimal and (len(decimal) > 1 or decimal == thousands)) or len(thousands or "") > 1:
        raise ValueError('decimal and thousands must be two different marks, such as "," and ".".')
    asked = set() if dayfirst is None else {"day first" if dayfirst else "month first"}
    marks = [POINT, COMMA]
    if decimal or thousands:
        decimal = decimal or ("," if thousands == "." else ".")
        style = decimal + ("." if decimal == "," else ",")
        style += thousands if thousands and thousands not in style + " '" else ""
        marks = [style, *(other for other in marks if other[0] != decimal)]
        asked.add(style)
    return tuple(marks), asked


def best_reading(texts: list[str], marks: tuple[str, ...]) -> tuple[Reading, Floats] | None:
    """The reading that fits most of these distinct texts, if half of them, and its `values`."""
    some = texts[:: 1 + len(texts) // TRIED_FIRST]
    # 59:30 beside 1:02:10 is not in hours, so the two forms may mix only as times of day.
    most_hours = 1000 if len({text.count(":") for text in texts if ":" in text}) == 1 else 24
    trials = [
        Reading("number", marks, _usual_unit(some, marks)),
        Reading("date", tuple(spellings.ORDERS)),
        Reading("time", ("",), most_hours=most_hours),
    ]
    if any(text.isdecimal() or text.startswith("0") for text in some):
        trials.reverse()  # if both fit, 20240131 and 01.2024 are dates, and 1.2024 is a number
    fitting = [np.isfinite(trial.values(some)) for trial in trials]
    shares = [fits.any(axis=0).mean() for fits in fitting]
    if max(shares) < 0.5:
        return None
    reading, tried = trials[np.argmax(shares)], fitting[np.argmax(shares)].mean(axis=1)
    hopeful = np.compress(tried > tried.max() - 0.5, reading.styles).tolist()
    reading = replace(reading, styles=tuple(hopeful))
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
    return [*filter(_goes_without_saying, units), *units, ""][0]


@cache
def _goes_without_saying(unit: str) -> bool:
    """Whether 5 means the same as 5 of this unit. So it does for $ and kg, but not for % or k."""
    is_word = unit.isalpha() and len(unit) > 1 and not MULTIPLIER.fullmatch(unit.lower())
    return is_word or bool(re.fullmatch(spellings.CURRENCY, unit))


def disputed(values: Floats) -> int | None:
    """The first text that two styles read differently."""
    differ = np.flatnonzero(np.fmax.reduce(values) > np.fmin.reduce(values))
    return int(differ[0]) if len(differ) else None

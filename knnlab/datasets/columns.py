"""Decide what each column of text is: numbers, dates, categories, or no feature at all."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from knnlab.arrays import Column, Floats
from knnlab.datasets import spellings
from knnlab.datasets.account import short
from knnlab.datasets.readings import (
    COMMA,
    Reading,
    best_reading,
    category_key,
    disputed,
    narrowed,
    plain,
)

FEW_VALUES = 12  # as in 0, 1, 2, 3+
MOST_MARKS = 5  # different words for "missing" in one column
PANDAS_NAN = ("None", "null", "NULL", "NA", "N/A", "n/a")

_is_sign = re.compile(r"\W+|#[A-Z/0]+[!?]?|(?i:null|n\. ?[ad]\.?)").fullmatch  # -, #DIV/0!, n.a.


class TextColumn:
    """A column's distinct `texts`, and each row's place among them. `reading` is None for words."""

    def __init__(self, cells: Column, missing: set[str], marks: tuple[str, ...]) -> None:
        self.name, self.cells, self.marks = cells.name, cells, marks
        self.codes, texts = cells.factorize()
        self.texts: list[str] = texts.tolist()
        self.missing = {text for text in self.texts if plain(text) in missing}
        self._missing_marks = missing
        self.reading: Reading | None = None
        self.is_mixed = False

    def read(self, is_target: bool) -> None:
        """Find the reading, if the column holds quantities."""
        texts = [text for text in self.texts if text not in self.missing]
        if not texts or not (best := best_reading(texts, self.marks)):
            return
        reading, values = best
        strays = [text for text, value in zip(texts, values[0]) if np.isnan(value)]
        if strays and not self._are_missing(strays, len(texts)):
            if self._are_slips(reading, strays, len(texts), is_target):
                raise self._refusal(reading, strays, is_target)
            self.is_mixed = len(texts) > FEW_VALUES
            return
        self.missing.update(strays)
        self.reading, self._values, self._read = reading, values, texts

    def _is_few(self, distinct: int) -> bool:
        return distinct <= min(FEW_VALUES, len(self.codes) / 2)

    def _are_missing(self, strays: list[str], distinct: int) -> bool:
        """Among many numbers, a word such as "unknown" marks a gap. Among few, it is a category."""
        words = [text for text in strays if not _is_sign(text)]
        if any(re.search(r"\d", word) for word in words) or len({*map(plain, words)}) > MOST_MARKS:
            return False
        return not words or not (self._is_few(distinct) or 2 * len(words) >= distinct)

    def _are_slips(
        self, reading: Reading, strays: list[str], distinct: int, is_target: bool
    ) -> bool:
        """Whether cells that do not fit are mistakes, rather than categories or codes."""
        styles = self.marks if reading.kind == "number" else tuple(spellings.ORDERS)
        if np.isfinite(replace(reading, styles=styles).values(strays[:1000])).any(axis=0).all():
            return True  # as in 1.5 beside 2,5
        if 2 * len(strays) >= distinct:
            return False
        are_codes = len(strays) > 2 and all(text[0].isalpha() for text in strays)
        is_rare = self.cells.isin(strays).sum() <= max(1, len(self.codes) / 20) and not are_codes
        return bool(is_target and is_rare if self._is_few(distinct) else is_target or is_rare)

    def _refusal(self, reading: Reading, strays: list[str], is_target: bool) -> ValueError:
        way_out = "text_target=True if they are classes" if is_target else f"drop={[self.name]}"
        as_missing = f"na_values={[*sorted(self._missing_marks - {''}), *strays]}, or "
        return ValueError(
            f"{self._where(strays[0])}, which is not written as the other {reading.kind}s there "
            f"are. Correct it, or pass {as_missing * (len(strays) <= 20)}{way_out}."
        )

    def _where(self, text: str) -> str:
        return f"Line {(self.cells == text).idxmax()} has {short(text)!r} in {self.name!r}"

    def settle(self, asked: set[str], shown: set[str], usual: set[str]) -> None:
        """Choose a style by the options, or by the other columns, or by the kind of file."""
        assert self.reading
        self.reading, self._values = narrowed(self.reading, self._values, asked)
        reading, values = narrowed(*narrowed(self.reading, self._values, shown), usual)
        if not (disputed(self._values) is not None and self._mixes_forms(reading.styles[0][:1])):
            self.reading, self._values = reading, values
        if (doubt := disputed(self._values)) is not None:
            raise ValueError(
                f"{self._where(self._read[doubt])}. {_doubt(self._read[doubt], reading)}"
            )

    def _mixes_forms(self, decimal: str) -> bool:
        """With a decimal point, 650 and 1.200 would be 650.000 and 1.200, or 650 and 1.2."""
        padded = re.compile(rf"{re.escape(decimal)}\d\d0(?!\d)").search
        is_bare = (decimal not in text and value != 0 for text, value in self._pairs())
        return any(is_bare) and any(map(padded, self._read))

    def _pairs(self) -> Iterator[tuple[str, float]]:
        return zip(self._read, self._values[0].tolist())

    def numbers(self) -> Floats:
        """Each row's value, or NaN."""
        assert self.reading
        value = dict(self._pairs())
        numbers = np.array([value.get(text, np.nan) for text in self.texts])
        return replace(self.reading, missing=tuple(self._missing_marks)).unmarked(numbers)[
            self.codes
        ]

    def kept_reading(self) -> Reading:
        """What it takes to read new cells as these were read."""
        marks = tuple(sorted({*map(plain, self.missing), *self._missing_marks}))
        if not self.reading:
            words = [text for text in self.texts if text in PANDAS_NAN and text not in self.missing]
            blanks = (*words, "") if words and self.missing else tuple(words)
            return Reading("category", missing=marks, blanks=blanks)
        read = [text for text, value in self._pairs() if np.isfinite(value)]
        example = max(read[:1000], key=lambda text: len(set(text) - set("0123456789-")))
        example = min(read, key=len) if self.reading.kind == "date" else example
        is_dotted = self.reading.styles == (COMMA,) and not any("," in text for text in read)
        looks_decimal = is_dotted and any("." in text for text in read)
        return replace(self.reading, missing=marks, example=example, looks_decimal=looks_decimal)

    def labels(self, as_written: bool) -> Column:
        """Each row's category, or None. Of its spellings, the commonest stands."""
        counts = Counter(dict(zip(self.texts, np.bincount(self.codes).tolist())))
        usual: dict[str, str] = {}
        for text in sorted(counts, key=lambda text: (-counts[text], text)):
            usual.setdefault(category_key(text), text)
        names = {text: text if as_written else usual[category_key(text)] for text in self.texts}
        return self.cells.map({t: name for t, name in names.items() if t not in self.missing})


def _doubt(text: str, reading: Reading) -> str:
    if reading.kind == "date":
        return (
            "Nothing tells the day from the month. "
            "Pass dayfirst=True if the day comes first, or dayfirst=False if the month does."
        )
    mark = "." if "." in text else ","
    return (
        f'Pass thousands="{mark}" if that mark groups the digits, '
        f'or decimal="{mark}" if it is the decimal mark.'
    )

"""Read new rows as their table's file was read."""

import json
import re
from dataclasses import asdict
from datetime import date, time
from numbers import Real
from typing import Any

import numpy as np

from knnlab.arrays import Column, Floats, Table
from knnlab.datasets.account import listed, short
from knnlab.datasets.header import headings
from knnlab.datasets.readings import Reading, category_key, disputed, plain, tidy

CATEGORY_MARK = " = "  # as in the column "sex = female"
LAST_DAY = 100_000  # since 1970. A greater number is no count of days


def remember(X: Table, readings: dict[str, Reading]) -> None:
    """As one string, since pandas copies `attrs` at every step, and saves them as JSON."""
    X.attrs["knnlab"] = json.dumps({name: asdict(reading) for name, reading in readings.items()})


def readings_of(X: Table) -> dict[str, Reading]:
    return {n: Reading(**fields) for n, fields in json.loads(X.attrs.get("knnlab", "{}")).items()}


def category_of(column: Any, readings: dict[str, Reading]) -> tuple[str, str] | None:
    """The category and the level that a column of 0s and 1s stands for, by its name."""
    if column in readings or CATEGORY_MARK not in str(column):
        return None
    known = (name for name in readings if column.startswith(name + CATEGORY_MARK))
    name = max(known, key=len, default=column.partition(CATEGORY_MARK)[0])
    return name, column.removeprefix(name + CATEGORY_MARK)


def like_loaded(rows: Table, columns: list[Any], readings: dict[str, Reading]) -> Floats:
    """The rows in the `columns` that `load_csv` made. Other columns of theirs are ignored."""
    given = dict(zip(headings(rows.columns), (cells for _, cells in rows.items())))
    table, levels = np.empty((len(rows), len(columns))), dict[str, dict[str, int]]()
    for place, column in enumerate(columns):
        category = category_of(column, readings)
        if list(rows.columns).count(column) == 1 or plain(column) in given:
            cells = rows[column] if column in rows else given[plain(column)]
            table[:, place] = _numbers(cells, readings.get(column, Reading(missing=("",))))
        elif category and plain(category[0]) in given:
            levels.setdefault(category[0], {})[category[1]] = place
        else:
            name = category[0] if category else column
            raise ValueError(f"The new rows have no column {name!r}, only {listed(rows, 30)}.")
    for name, places in levels.items():
        reading = readings.get(name, Reading(missing=("",)))
        codes, cells = given[plain(name)].factorize(use_na_sentinel=False)
        found = np.array([_level(cell, name, list(places), reading) for cell in cells])[codes, None]
        table[:, list(places.values())] = np.where(found < 0, np.nan, found == range(len(places)))
    return table


def _is_blank(cell: Any) -> bool:
    import pandas as pd

    return pd.isna(cell) is True


def _numbers(cells: Column, reading: Reading) -> Floats:
    if reading.kind == "date" and re.fullmatch(r"[\d.]+", reading.example):
        cells = _unpacked(cells, reading.example)
    if cells.dtype.kind in "biuf" and not reading.looks_decimal and reading.kind == "number":
        numbers = cells.to_numpy(float, na_value=np.nan)
    else:
        numbers = np.array([_number(cell, cells.name, reading) for cell in cells])
    return reading.unmarked(numbers)


def _unpacked(cells: Column, example: str) -> Column:
    """pandas may read 20240131 or 31.01.24 as a number. Our own days are smaller, and floats."""
    if not (cells.dtype.kind in "iu" or (cells.dtype.kind == "f" and cells.max() > LAST_DAY)):
        return cells
    if min(map(len, parts := example.split("."))) < 2:
        raise ValueError(f"The dates in {cells.name!r} have lost their dots. Read them as text.")
    form = ".".join("{}" * len(part) for part in parts)
    return cells.map(lambda n: form.format(*f"{n:0{form.count('{')}.0f}"), na_action="ignore")


def _number(cell: Any, name: str, reading: Reading) -> float:
    where = f"The new rows have {short(cell)!r} in {name!r}"
    if _is_blank(cell) or plain(cell) in reading.missing:
        return np.nan
    if isinstance(cell, Real | np.bool_):
        if reading.looks_decimal and (number := float(cell)) % 1 and abs(number) < 1000:
            raise ValueError(
                f"{where}, where the file had whole numbers such as {reading.example!r}. If pandas "
                'read them, pass it dtype=str, or decimal="," and thousands=".".'
            )
        if reading.kind != "date" or abs(float(cell)) < LAST_DAY:
            return float(cell)
    text = cell.isoformat() if isinstance(cell, date | time) else tidy(cell)
    values = reading.values([text])
    if reading.unit and np.isnan(values).all():  # one may leave the unit out
        values = Reading(styles=reading.styles).values([text])
    if np.isnan(values).all():
        like = f", such as {reading.example!r}" * bool(reading.example)
        raise ValueError(f"{where}, which is not written as the table's {reading.kind}s are{like}.")
    if disputed(values) is not None:
        clear = "as 2024-01-31" if reading.kind == "date" else "as a number, without quotes"
        raise ValueError(f"{where}, which can be read in two ways. Write it {clear}.")
    return float(np.nanmax(values))


def _level(cell: Any, name: str, levels: list[str], reading: Reading) -> int:
    """The cell's place among the levels, or −1 if it is missing."""
    if _is_blank(cell) and len(reading.blanks) > 1:
        raise ValueError(
            f"The new rows have NaN in {name!r}, which may be {reading.blanks[0]!r} or a gap. "
            'If pandas read them, pass it keep_default_na=False. Otherwise write a gap as "".'
        )
    text = "".join(reading.blanks) if _is_blank(cell) else tidy(cell)
    if text in levels:
        return levels.index(text)
    if plain(text) in reading.missing:
        return -1
    alike = [i for i, level in enumerate(levels) if category_key(level) == category_key(text)]
    if isinstance(cell, Real):  # pandas reads the floor "01" as 1.0
        numbers = Reading().values(levels)
        alike = alike or np.flatnonzero((numbers == float(cell)).any(axis=0)).tolist()
        if not alike and np.isnan(reading.unmarked(np.array(float(cell)))):
            return -1
    if len(alike) != 1:
        raise ValueError(f"The table had no {name} called {text!r}. It had {listed(levels, 12)}.")
    return alike[0]

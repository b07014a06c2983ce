"""Find the header among a sheet's rows, and name the columns under it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice, zip_longest

import numpy as np

from knnlab.arrays import Table
from knnlab.datasets.account import Account, listed
from knnlab.datasets.readings import plain
from knnlab.datasets.sheet import LINES_SEARCHED, Row, Sheet

is_quantity = re.compile(r"(?:[^\w#]|[A-Z]{3} ){0,3}\d").match  # 5, -0.5, $5, EUR 5, 2024-01-31
is_figure = re.compile(r"\W{0,2}\d[\d\W]*(?:[eE][-+]?\d+)?").fullmatch


def headings(written: Iterable[object]) -> list[str]:
    """Plain and distinct names, which are the same after pandas has read the header."""
    names, seen = [], Counter[str]()
    for place, heading in enumerate(written, 1):
        name = re.sub(r"^(unnamed: \d+)?$", f"column {place}", plain(heading))
        base = name
        while name in seen:
            name, seen[base] = f"{base}.{seen[base]}", seen[base] + 1
        seen[name] += 1
        names.append(name)
    return names


def with_header(
    sheet: Sheet, target: str, names: Sequence[str] | None, drop: list[str], account: Account
) -> Table:
    """The cells below the header, as text, indexed by their line numbers."""
    import pandas as pd

    if not sheet.rows:
        raise ValueError("The file is empty.")
    start, header = _find_header(sheet, target) if names is None else (0, tuple(names))
    body = {line: row for line, row in sheet.rows.items() if line > start}
    if not body:
        raise ValueError("The file has a header, but no rows below it.")
    account.leave_out_lines([line for line in sheet.rows if line < start], "above the header")
    if [*map(plain, header)].count(target) > 1:
        raise ValueError(f"The header names two columns {target!r}. Rename one in the file.")

    if names is None and _has_row_names(header, list(body.values()), sheet):
        body = {line: row[1:] for line, row in body.items()}
        account.add("left out", "the names of the rows")
    if names is not None and (width := _usual_width(body.values())) != len(header):
        raise ValueError(f"names has {len(header)} names, but the rows have {width} cells.")
    if sheet.separator:
        _refuse_overflow(body, len(header), drop)

    named = max(place for place, name in enumerate(header, 1) if name)
    if any(any(row[named:]) for row in body.values()):
        account.add("left out", "the cells to the right of the last heading")
    columns = zip_longest(*(row[:named] for row in body.values()), fillvalue="")
    cells = dict(zip_longest(headings(header[:named]), columns, fillvalue=""))
    if target not in cells:
        raise ValueError(f"There is no column {target!r}. The columns are {listed(cells, 30)}.")
    return pd.DataFrame(cells, index=list(body), dtype=object)


def _usual_width(rows: Iterable[Row]) -> int:
    return Counter(map(len, rows)).most_common(1)[0][0]


def _find_header(sheet: Sheet, target: str) -> tuple[int, Row]:
    """Of the first rows that hold the target's name, the one with the most names."""
    rows = dict(islice(sheet.rows.items(), LINES_SEARCHED))
    filled = {line: sum(map(bool, row)) for line, row in rows.items()}
    holding = [line for line, row in rows.items() if target in headings(row) and len(row) > 1]
    if holding:
        words = {line: sum(bool(c) and not is_figure(c) for c in rows[line]) for line in holding}
        start = max(holding, key=lambda line: (words[line] + (filled[line] > 1) / 2, filled[line]))
    else:
        start = next(line for line in rows if filled[line] >= np.median([*filled.values()]) - 1)
    header, below = rows[start], [row for line, row in rows.items() if line > start]
    if _is_a_case(header, below):
        raise ValueError(
            f"The file seems to have no header: line {start} looks like data. Add a header, or "
            f"pass names=[...] with a name for each of its {len(header)} columns. If that line "
            f"is the header, pass skiprows={start} as well."
        )
    if not holding:
        advice = " It must be UTF-8 text, with commas, semicolons or tabs between its columns."
        advice = advice if sheet.separator else " Only the workbook's first sheet is read."
        is_garbled = not sheet.separator or len(header) < 2 or "\0" in "".join(header)
        raise ValueError(
            f"The file has no column {target!r}. Its columns are "
            f"{listed(headings(header), 30)}.{advice * is_garbled}"
        )
    return start, header


def _is_a_case(first: Row, below: list[Row]) -> bool:
    """Whether a row is like those below it: no word of it stands over numbers."""
    if any(any(map(is_quantity, row)) for row in below):
        below = [row for row in below if row != first]  # a header may be repeated
    columns = [(top, cells) for top, *cells in zip_longest(first, *below, fillvalue="") if top]
    words = [(top, cells) for top, cells in columns if not is_figure(top)]
    if any(_is_mostly_quantities(cells) and top not in cells for top, cells in words):
        return False
    if 2 * sum(top in cells for top, cells in words) > len(words):
        return True
    figures = [(top, cells) for top, cells in columns if is_figure(top)]
    is_dated = re.compile(r"(.*\D)?(19|20)\d\d([-/].*)?").fullmatch
    if all(is_dated(top) and not all(map(is_dated, cells)) for top, cells in figures):
        return False  # years, or dates
    steps = np.diff([int(top) for top, _ in figures if top.isdecimal()])
    counts_up = len(steps) == len(figures) - 1 > 0 and np.ptp(steps) == 0 and steps[0] > 0
    return not (counts_up and (len(figures) > 2 or figures[0][0] == "0"))


def _is_mostly_quantities(cells: list[str]) -> bool:
    return 2 * sum(bool(is_quantity(cell)) for cell in cells) > sum(map(bool, cells))


def _has_row_names(header: Row, body: list[Row], sheet: Sheet) -> bool:
    """R gives the names of the rows no heading, so that its header is one cell short."""
    if not sheet.separator or any(len(row) != len(header) + 1 for row in body):
        return False
    first = [row[0] for row in body]
    if len(set(first)) < len(first) or not any(row[-1] for row in body):
        return False
    # Unless R's quotes are there, a lost last heading or a decimal comma may have added the cell.
    counts = first == [str(n) for n in range(1, len(body) + 1)]
    is_named = re.search(r"(\b|_)(id|name|no|nr)\b", header[0].lower())
    return sheet.is_quoted or (not is_named and (counts or not any(map(is_figure, first))))


def _refuse_overflow(body: dict[int, Row], width: int, drop: list[str]) -> None:
    long = {line: row for line, row in body.items() if any(row[width:])}
    places = {n for row in long.values() for n, cell in enumerate(row[width:], width + 1) if cell}
    if beyond := [f"column {n}" for n in sorted(places) if f"column {n}" not in drop]:
        line, row = next(iter(long.items()))
        otherwise = (
            "If a heading is missing, add it."
            if len(long) == len(body)
            else f"If the last cells are only remarks, pass drop={[*drop, *beyond]}."
        )
        raise ValueError(
            f"Line {line} has {len(row)} cells, and the header has {width}. If decimal commas or "
            "commas in text split its cells, put those in quotes, or save the file with "
            f"semicolons. {otherwise}"
        )

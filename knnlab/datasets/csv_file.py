"""Read a user's table, and give an account of it. Only what is ambiguous is refused."""

from collections.abc import Collection, Sequence
from os import PathLike
from pathlib import Path

import numpy as np

from knnlab.arrays import Column, Table
from knnlab.checks import require_room, whole_number
from knnlab.datasets import totals
from knnlab.datasets.account import Account, listed, short
from knnlab.datasets.columns import TextColumn
from knnlab.datasets.description import describe, why_missing
from knnlab.datasets.header import with_header
from knnlab.datasets.new_rows import CATEGORY_MARK, remember
from knnlab.datasets.readings import COMMA, POINT, Reading, plain, styles_for
from knnlab.datasets.sheet import read_sheet
from knnlab.notices import say
from knnlab.progress import progress

MAX_CATEGORIES = 100
NA_VALUES = ("", "NA", "N/A", "#N/A", "NaN", "?")
LARGE_TABLE = 25_000_000  # numbers. Beyond it, columns of 0s and 1s are float32


def load_csv(
    path: str | PathLike[str],
    target: str,
    *,
    drop: Collection[str] = (),
    one_hot: Collection[str] = (),
    index_col: str | None = None,
    drop_missing: bool = False,
    na_values: Collection[str | float] = NA_VALUES,
    text_target: bool = False,
    decimal: str | None = None,
    thousands: str | None = None,
    dayfirst: bool | None = None,
    encoding: str = "utf-8",
    names: Sequence[str] | None = None,
    skiprows: int = 0,
    skipfooter: int | None = None,
) -> tuple[Table, Column]:
    """The features X (a DataFrame of floats) and the column `target` of a CSV or .xlsx file.

    It prints what it read as what, and what it left out. Column names are put in lower case.
    A date becomes days since 1970, a category becomes columns of 0s and 1s, and a missing
    feature is NaN. An ordinary file needs none of the options:

    - `drop`: columns to leave out.
    - `one_hot`: columns to take as categories, exactly as they are written.
    - `index_col`: a column that labels the rows, as `X.index`, and is no feature.
    - `drop_missing`: leave out the rows that lack a feature. `na_values` are the marks for that.
    - `text_target`: take the target's cells as class names, exactly as they are written.
    - `decimal`, `thousands`, `dayfirst`: settle a column that can be read in two ways.
    - `encoding`, `names`, `skiprows`, `skipfooter`: as in `pandas.read_csv`.
    """
    import pandas as pd

    file, target, account = Path(path).expanduser(), plain(target), Account()
    drop, one_hot, labelling = _names(drop), _names(one_hot), _names(index_col or ())
    missing = {"", *_names(na_values)}
    skipped = whole_number("skiprows", skiprows, 0), whole_number("skipfooter", skipfooter or 0, 0)
    sheet = read_sheet(file, target, encoding, *skipped)
    cells, separator = with_header(sheet, target, names, drop, account), sheet.separator
    del sheet  # it takes more memory than all the rest
    features = [name for name in cells if name != target]
    for name in [*one_hot, *labelling, *(n for n in drop if not n.startswith("column "))]:
        if name not in features:
            raise ValueError(f"There is no feature {name!r}. They are {listed(features, 30)}.")

    cells = _without(cells, totals.notes(cells, missing), "no case", account)
    if skipfooter != 0:
        cells = _without(cells, totals.footer(cells), "totals or notes", account)
    marks, asked = styles_for(decimal, thousands, dayfirst)
    columns = {name: TextColumn(cells[name], missing, marks) for name in cells if name not in drop}
    as_written = {*one_hot, *labelling, *[target] * text_target}
    usual = {POINT} if separator in (",", " ", "") else set()
    _read([c for c in columns.values() if c.name not in as_written], target, asked, usual)
    numbers = pd.DataFrame({n: c.numbers() for n, c in columns.items() if c.reading}, cells.index)
    values = {
        name: numbers[name] if column.reading else column.labels(name in as_written)
        for name, column in columns.items()
    }
    table = pd.DataFrame(values, copy=False)
    if skipfooter != 0 and len(numbers.columns):
        table = _without(table, totals.sums(cells, numbers), "totals", account)
    reason = "no target" + why_missing(table[target], columns[target], ": {}")
    table = _without(table, table.index[table[target].isna()], reason, account)

    readings = {name: column.kept_reading() for name, column in columns.items()}
    for name in [name for name in columns if name not in (target, *labelling)]:
        if reason := _why_no_feature(table[name], columns[name], name in one_hot):
            account.add("left out", f"{short(name)} ({reason})")
            del table[name], readings[name]
    if drop_missing:
        lost = table.index[table.isna().any(axis=1)]
        table = _without(table, lost, f"{len(lost):,} rows with missing values", account)
    if not (features := [name for name in table if name not in (target, *labelling)]):
        raise ValueError(f"There is no column besides {target!r} to predict it from.\n{account}")

    for name in [target, *features]:
        describe(table[name], columns[name], readings[name], name == target, account)
    table.index = pd.Index(table[labelling[0]]) if labelling else pd.RangeIndex(len(table))
    X = _encoded(table[features], readings)
    remember(X, {name: readings[name] for name in features})
    say(f"{file.name}: {len(X):,} rows.\n{account}")
    return X, _whole_if_exact(table[target])


def _names(names: Collection[object]) -> list[str]:
    return [plain(name) for name in ([names] if np.isscalar(names) else names)]


def _read(columns: list[TextColumn], target: str, asked: set[str], usual: set[str]) -> None:
    """Read each column, and let those that can be read in one way only speak for the others."""
    with progress("reading", len(columns)) as reached:
        for done, column in enumerate(columns, 1):
            column.read(column.name == target)
            reached(done)
    shown = {c.reading.styles[0] for c in columns if c.reading and len(c.reading.styles) == 1}
    for column in columns:
        if column.reading:
            column.settle(asked, shown, usual if not {POINT, COMMA} <= shown else set())


def _without(table: Table, lines: Column, reason: str, account: Account) -> Table:
    account.leave_out_lines(lines, reason)
    if len(lines) == len(table):
        raise ValueError(f"No rows are left.\n{account}")
    return table.drop(index=lines) if len(lines) else table


def _why_no_feature(values: Column, column: TextColumn, is_asked: bool) -> str:
    distinct, rows = values.nunique(), values.count()
    if not rows:
        return "empty"
    if is_asked and distinct > MAX_CATEGORIES:
        raise ValueError(
            f"The column {column.name!r} has {distinct:,} different values, and one_hot allows "
            f"{MAX_CATEGORIES}. Take it out of one_hot, or merge its rare values."
        )
    if column.reading:
        is_count = (
            column.reading.kind == "number" and distinct == len(values) and not any(values % 1)
        )
        return "it numbers the rows" if column.name == "column 1" and is_count else ""
    if is_asked or distinct <= min(MAX_CATEGORIES, max(3, rows / 2)):
        return "" if is_asked or distinct < max(2, rows) else "text that never repeats"
    return f"{'numbers mixed with text' if column.is_mixed else 'text'}, with {distinct:,} values"


def _encoded(table: Table, readings: dict[str, Reading]) -> Table:
    import pandas as pd

    categories = [name for name in table if readings[name].kind == "category"]
    dummies, rows = sum(table[name].nunique() for name in categories), len(table)
    what = f"{rows:,} rows with {dummies:,} columns for their categories"
    require_room(what, 4 * rows * dummies, "Drop some, or load a random sample of the rows.")
    is_large = rows * dummies > LARGE_TABLE
    X = {name: table[name].to_numpy() for name in table if name not in categories}
    for name in categories:
        one = np.where(table[name].isna(), np.nan, 1).astype("f4" if is_large else "f8")
        levels = pd.get_dummies(table[name], name, CATEGORY_MARK)
        X |= {column: one * is_level.to_numpy() for column, is_level in levels.items()}
    return pd.DataFrame(X, table.index, copy=not is_large)


def _whole_if_exact(y: Column) -> Column:
    is_whole = y.dtype == float and (y % 1 == 0).all() and y.abs().max() < 2**53
    return y.astype("int64") if is_whole else y

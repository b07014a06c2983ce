"""A table's features: which columns make one category, and which only name the rows."""

import re
from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np

from knnlab.arrays import Column, Floats, Table
from knnlab.datasets.account import listed
from knnlab.datasets.new_rows import category_of
from knnlab.datasets.readings import Reading, plain
from knnlab.tables import column_names

ID_NAME = re.compile(r"(.*[^a-z])?id|id[^a-z].*|index|key|no\.?|nr\.?|#|row(names?)?|unnamed: 0")
TIME_NAME = re.compile(
    r"(.*[^a-z])?(t|x|time|date|second|minute|hour|day|week|month|quarter|year|period|age)s?"
)


class Feature(NamedTuple):
    name: str
    columns: list[int]
    is_category: bool = False


def as_frame(X: Any, name: str) -> Table:
    """Any table as a DataFrame, with its cells not yet checked."""
    import pandas as pd
    from scipy.sparse import issparse

    if issparse(X):
        raise ValueError(f"{name} is a sparse matrix. Pass {name}.toarray().")
    frame = X if isinstance(X, pd.DataFrame) else pd.DataFrame(X, columns=column_names(X))
    if isinstance(X, list | tuple) and len({len(row) for row in X if isinstance(row, list)}) > 1:
        raise ValueError(f"The rows of {name} differ in length. Give each the same.")
    if frame.empty:
        raise ValueError(f"{name} has no {'columns' if len(frame) else 'rows'}. Pass some data.")
    return frame


def label(column: Any) -> str:
    return column if isinstance(column, str) else f"column {column}"


def features_of(columns: list[Any], table: Floats, readings: dict[str, Reading]) -> list[Feature]:
    """Columns of 0s and 1s make a category by their names, or if no row has 1 in two of them."""
    features: list[Feature] = []
    is_dummy = ((table == 0) | (table == 1) | np.isnan(table)).all(axis=0)
    named: dict[str, list[int]] = {}
    run: list[int] = []
    for place, column in enumerate(columns):
        if is_dummy[place] and (category := category_of(column, readings)):
            named.setdefault(category[0], []).append(place)
            run = []
        elif not is_dummy[place] or column in readings:
            features.append(Feature(label(column), [place]))
            run = []
        elif run and not (np.nansum(table[:, [*run, place]], axis=1) > 1).any():
            run.append(place)
            features[-1] = Feature(f"{label(columns[run[0]])} to {label(column)}", run, True)
        else:
            features.append(Feature(label(column), run := [place]))
    return features + [Feature(name, places, True) for name, places in named.items()]


def names_the_rows(cells: Column, reading: Reading | None) -> bool:
    """Whether these are serial numbers. Those of a day or a year are quantities, though."""
    name, m = label(cells.name).lower(), len(cells)
    if cells.dtype.kind not in "iuf" or (reading and reading.kind != "number"):
        return False
    if (
        cells.hasnans
        or (cells.iloc[:100] % 1).any()
        or 2 * cells.iloc[:100].nunique() <= min(m, 100)
    ):
        return False
    if ID_NAME.fullmatch(name):
        return True
    if TIME_NAME.fullmatch(name) or (cells % 1).any() or not cells.is_unique:
        return False
    low, high = cells.min(), cells.max()
    are_years, is_sorted = low >= 1500 and high <= 2100, cells.is_monotonic_increasing
    is_dense = high - low < 1.25 * m  # a few rows may have been left out
    is_serial = is_dense and (is_sorted or cells.is_monotonic_decreasing or low <= 1)
    return bool((is_serial and not are_years) or (is_sorted and name.endswith("id")))


def usable_columns(
    frame: Table, readings: dict[str, Reading], groups: Any, keep: Collection[Any], notes: list[str]
) -> tuple[list[Any], Any]:
    """The columns that are features, and each row's group. It adds a note on the others."""
    if not frame.columns.is_unique:
        raise ValueError(f"X has two columns {frame.columns[frame.columns.duplicated()][0]!r}.")
    keep = [_as_loaded(name, frame) for name in ([keep] if isinstance(keep, str) else keep)]
    if unknown := [name for name in keep if name not in frame]:
        raise ValueError(f"There is no column {unknown[0]!r} to keep, only {listed(frame, 30)}.")
    grouping, groups = _grouping(frame, readings, groups)
    if grouping := [column for column in grouping if column not in keep]:
        notes.append(f"{groups.name!r} names the groups, and is not used as a feature.")

    columns = [column for column in frame if column not in grouping]
    serial = [c for c in columns if c not in keep and names_the_rows(frame[c], readings.get(c))]
    if serial == columns and not any(ID_NAME.fullmatch(label(c).lower()) for c in serial):
        serial = []  # as for x = 1, 2, 3, …
    if serial:
        notes.append(
            f"Left out {listed(map(label, serial))}, which only numbers the rows. "
            f"If it is a quantity, pass keep={[*keep, *serial]}."
        )
    if not (columns := [column for column in columns if column not in serial]):
        raise ValueError(f"No feature is left to learn from. {' '.join(notes)}")
    return columns, groups


def _as_loaded(name: Any, frame: Table) -> Any:
    """A heading may be given as it stands in the file."""
    return plain(name) if name not in frame and plain(name) in frame else name


def _grouping(frame: Table, readings: dict[str, Reading], groups: Any) -> tuple[list[Any], Any]:
    """The columns of X that `groups` names or is, and each row's group."""
    if not isinstance(groups, str):
        name = getattr(groups, "name", None)
        return [name] if name in frame and frame[name].equals(groups) else [], groups
    if (groups := _as_loaded(groups, frame)) in frame:
        return [groups], frame[groups]
    levels = [
        c for c in frame if (found := category_of(c, readings)) and plain(found[0]) == plain(groups)
    ]
    if not levels:
        raise ValueError(
            f"X has no feature {groups!r}. If load_csv left it out, pass it "
            f"index_col={groups!r}, and then pass groups=X.index here."
        )
    return levels, frame[levels].dot(np.arange(len(levels))).rename(groups)

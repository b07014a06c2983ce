"""Turn the tables and labels that a user passed into clean arrays, or say what is wrong."""

from numbers import Real
from typing import Any

import numpy as np
from scipy.sparse import issparse

from knnlab.arrays import Floats, Indices, Labels, Mask


def column_names(table: Any) -> list[Any] | None:
    return list(table.columns) if hasattr(table, "columns") else None


def as_table(values: Any, name: str) -> Floats:
    """A float64 table of finite numbers, a row for each point. Flat input is one column."""
    if issparse(values):
        raise ValueError(f"{name} is a sparse matrix. Pass {name}.toarray().")
    try:
        cells = np.ma.filled(values.astype(float), np.nan) if np.ma.isMA(values) else values
        cells = np.asarray(cells)
    except ValueError:
        raise ValueError(f"The rows of {name} differ in length. Give each the same.") from None
    if cells.ndim > 2:
        raise ValueError(f"{name} has shape {cells.shape}. Flatten each point into one row.")
    if cells.ndim < 2:
        cells = cells.reshape(-1, 1)
    if 0 in cells.shape:
        raise ValueError(f"{name} has no {'columns' if len(cells) else 'rows'}. Pass some data.")
    if cells.dtype.kind in "cmM":
        raise ValueError(f"{name} holds {cells.dtype} values. Convert them to real numbers.")

    try:
        table = np.array(cells, dtype=float, order="C")
    except (TypeError, ValueError):
        table = np.vectorize(_number_or_nan, otypes=[float])(cells)
    if not np.isfinite(table).all():
        row, column = np.argwhere(~np.isfinite(table))[0]
        heading = (column_names(values) or range(table.shape[1]))[column]
        raise ValueError(
            f"{name} holds {cells.item(row, column)!r} in row {row}, column {heading!r} "
            "(counting from 0), where a finite number is needed: no NaN, inf or text. "
            "Mend it, or drop that row or column."
        )
    if hasattr(values, "iloc") and values.ndim == 2:
        _restore_decimals(table, [kind.name for kind in values.dtypes])
    elif cells.dtype != table.dtype:
        _restore_decimals(table, [cells.dtype.name] * table.shape[1])
    return table


def as_queries(Q: Any, d: int, columns: list[Any] | None) -> Floats:
    """Q as a table with the d training columns, matched by name where both have names."""
    if hasattr(Q, "to_frame") and columns:  # a Series: one named row, or one named column
        Q = Q.to_frame().T if set(Q.index) == set(columns) else Q.to_frame()
    table, names = as_table(Q, "Q"), column_names(Q)
    if names and columns and names != columns:
        if set(names) != set(columns) or not len(set(names)) == len(names) == d:
            raise ValueError(
                f"Q has the columns {names}, but the model was fitted on {columns}. "
                "Pass the same columns, each under a name of its own."
            )
        table = table[:, [names.index(name) for name in columns]]
    if table.shape[1] != d:
        raise ValueError(
            f"Q has {table.shape[1]} column(s), but the model was fitted on {d}. "
            "Give each query a row; a single query is written [[x1, x2, ...]]."
        )
    return table


def require_same_order(X: Any, **others: Any) -> None:
    """Refuse pandas objects that name the same rows in different orders.

    To align them would be a guess: after `reset_index` on one of them, it is position that pairs.
    """
    for name, other in others.items():
        if hasattr(X, "iloc") and hasattr(other, "iloc") and not X.index.equals(other.index):
            ours, theirs = X.index.to_flat_index(), other.index.to_flat_index()
            if ours.isin(theirs).all() and theirs.isin(ours).all():
                raise ValueError(
                    f"X and {name} have the same index, but in different orders. "
                    f"Pass {name}.loc[X.index] to pair their rows by index, "
                    f"or {name}.to_numpy() to pair them by position."
                )


def _restore_decimals(table: Floats, types: list[str]) -> None:
    """Read a float32 column of short decimals as those decimals, so that 0.1 + 0.1 stays 0.2.

    Widened as it is, 0.1 would become 0.100000001, and equal distances would no longer tie.
    """
    for size in (2, 4):
        narrow = np.flatnonzero([name.lower() == f"float{8 * size}" for name in types])
        if len(narrow):
            # A few rows rule out most columns that are not decimals, which saves a wide table time.
            narrow = narrow[_decimals(table[:64, narrow], size)[1].all(axis=0)]
            decimals, is_near = _decimals(table[:, narrow], size)
            table[:, narrow] = np.where(is_near.all(axis=0), decimals, table[:, narrow])


def _decimals(columns: Floats, size: int) -> tuple[Floats, Mask]:
    """Each value at as many places as its column can hold, and whether that is only rounding."""
    info = np.finfo(f"f{size}")
    spacing = np.ldexp(float(info.eps) / 2, np.frexp(abs(columns).max(axis=0))[1])
    scale = 10 ** np.maximum(0, np.floor(-np.log10(4 * spacing)))
    is_exact = np.ldexp(np.frexp(columns)[0], info.nmant // 2) % 1 == 0  # as 3/256 is
    decimals = np.where(is_exact, columns, np.round(columns * scale) / scale)
    return decimals, abs(decimals - columns) <= info.eps * abs(columns)


def _number_or_nan(cell: Any) -> float:
    try:
        return float(cell)
    except (TypeError, ValueError):
        return np.nan


def as_targets(y: Any, m: int) -> Floats:
    """One float64 target for each of m rows."""
    return _one_per_row(as_table(y, "y"), m)


def as_labels(y: Any, m: int) -> Labels:
    """One label, of any type, for each of m rows."""
    if np.ma.is_masked(y):
        y = np.where(y.mask, np.array(None), y.data)
    labels = _one_per_row(np.array(y, dtype=None if hasattr(y, "dtype") else object), m)
    if labels.dtype.kind in "OfmM":
        for row, label in enumerate(labels.tolist()):
            # NaN differs from itself, and pandas' NA answers neither True nor False.
            if label is None or (label == label) not in {True}:
                raise ValueError(f"y has no label in row {row}. Supply one, or drop the row.")
    # Left to itself, numpy would turn the labels [1, "a"] into two strings.
    if labels.dtype == object and len(set(map(type, labels))) == 1 and np.isscalar(labels[0]):
        native = np.array(labels.tolist())
        return native if native.tolist() == labels.tolist() else labels
    return labels


def number_classes(labels: Labels) -> tuple[Labels, Indices]:
    """The distinct labels in order, and the position among them of each row's label."""
    if labels.dtype != object:
        return np.unique(labels, return_inverse=True)
    classes = sorted(set(labels), key=lambda v: (0, v) if isinstance(v, Real) else (1, str(v)))
    position = {label: i for i, label in enumerate(classes)}
    return np.fromiter(classes, object), np.array([position[label] for label in labels])


def _one_per_row(y: Labels, m: int) -> Labels:
    if y.ndim == 0 or y.size != len(y):
        raise ValueError(f"y has shape {y.shape}. Pass one value for each row of X.")
    if len(y) != m:
        raise ValueError(f"X has {m} rows but y has {len(y)}. Pass one value for each row.")
    return y.reshape(m)

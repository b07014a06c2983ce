"""Take as many of a table's rows as the methods can afford."""

from typing import Any

import numpy as np

from knnlab.arrays import Floats, Indices, Table
from knnlab.checks import as_rng, whole_number
from knnlab.datasets.account import listed
from knnlab.numerics.rows import shuffled
from knnlab.tables import as_table

FEWEST_ROWS = 20


def affordable_rows(method: str, d: int, outputs: int) -> int:
    """The rows of a table on which tuning takes about half a minute at most, in under 1 GB."""
    return {
        "k-NN": int(100_000 / max(1, d / 30) ** 0.5),
        "Nadaraya-Watson": int(15_000 / (1 + d / 20) ** 0.5),
        "forest": min(100_000, 2_000_000 // (d + outputs * int(d**0.5 + 1))),
        "kernel ridge": 4000,
    }[method]


def plan(
    methods: list[str], m: int, d: int, outputs: int, max_rows: int | None, notes: list[str]
) -> tuple[int, list[str]]:
    """How many of the m rows to use, and the methods that can afford so many."""
    limits = {method: affordable_rows(method, d, outputs) for method in methods}
    size = min(m, limits["k-NN"], limits["forest"])
    if max_rows is not None:
        size = min(m, whole_number("max_rows", max_rows, FEWEST_ROWS), max(limits.values()))
    if size < FEWEST_ROWS:
        raise ValueError(f"X has {m} rows. A comparison needs at least {FEWEST_ROWS}.")
    if size < m:
        notes.append(f"This is a random sample of {size:,} of the {m:,} rows.")
    if too_slow := [method for method in methods if size > limits[method]]:
        notes.append(
            f"Too many rows for {' and '.join(too_slow)}. "
            f"To compare all the methods, pass max_rows={min(limits.values())}."
        )
    return size, [method for method in methods if method not in too_slow]


def sample(
    frame: Table, columns: list[Any], codes: Indices, size: int, seed: int
) -> tuple[Indices, Floats]:
    """The numbers of so many rows, in random order, and those rows with NaN for gaps."""
    import pandas as pd

    rows, rng = np.arange(len(frame)), as_rng(seed)
    if len(frame) > size:  # by a digest of each row, since the whole table may not fit twice
        digests = np.zeros(len(frame), np.uint64)
        for column in columns:
            digests = 31 * digests + pd.util.hash_array(frame[column].to_numpy(), categorize=False)
        rows = np.sort(shuffled(digests[:, None].astype(float), codes, rng)[:size].astype(int))
    chosen = frame.iloc[rows][columns]
    try:
        table = as_table(chosen, "X", chosen.isna().to_numpy())
    except ValueError:
        if not (words := list(chosen.select_dtypes(exclude=["number", "bool"]))):
            raise
        raise ValueError(
            f"X holds more than numbers, in {listed(words)}. Read the file with load_csv, which "
            "turns categories and dates into numbers, or use pandas.get_dummies."
        ) from None
    order = shuffled(table, codes[rows], rng)
    return rows[order], table[order]

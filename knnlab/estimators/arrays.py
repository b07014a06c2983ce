"""Names for the kinds of array, and the means to work on large ones safely and quickly."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Labels = NDArray[Any]
Seed = int | np.random.Generator | None

Result = TypeVar("Result")

MOST_THREADS = 4
BLOCK_ENTRIES = 2**19
CACHE_ENTRIES = 2**15  # a block that stays in the processor's cache from one pass to the next
RELATIVE_ROUNDING = 1e-12  # lengths that differ by less than this share count as equal


def blocks(rows: int, width: int, entries: int = BLOCK_ENTRIES) -> Iterator[slice]:
    """Cut a table of `rows` by `width` into slices of about `entries` numbers."""
    step = max(1, entries // width)
    return (slice(start, min(start + step, rows)) for start in range(0, rows, step))


def in_threads(
    work: Callable[[slice], Result], parts: Iterable[slice], worth_a_thread: int = 3
) -> list[Result]:
    """`work` on each part, side by side. numpy lets other threads run while it computes.

    A thread takes time to start, so each must have at least `worth_a_thread` parts to do.
    """
    parts = list(parts)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    threads = min(MOST_THREADS, cores or 1, len(parts) // worth_a_thread)
    if threads < 2:
        return [work(part) for part in parts]

    # This thread takes parts too. If it only waited, its core would often stand idle.
    numbered = list(enumerate(parts))
    results: dict[int, Result] = {}
    waiting = iter(numbered)

    def take_parts() -> None:
        try:
            results.update((number, work(part)) for number, part in waiting)
        finally:
            numbered.clear()  # after an error or an interrupt, the other threads stop too

    with ThreadPoolExecutor(threads - 1) as pool:
        others = [pool.submit(take_parts) for _ in range(threads - 1)]
        take_parts()
    for other in others:
        other.result()
    return [results[number] for number in range(len(parts))]


def decay(exponent: Floats) -> Floats:
    """exp, in place, for exponents up to 0. It stops at 1e-304, since underflow is slow."""
    return np.exp(exponent.clip(-700, 0, out=exponent), out=exponent)


def unit_of(values: Floats) -> float:
    """A power of two, dividing by which is exact and brings the values to an ordinary size."""
    exponent = np.frexp(max(-values.min(), values.max()))[1]
    return 1.0 if abs(exponent) <= 12 else float(np.ldexp(0.5, exponent))


def typical_row(X: Floats) -> Floats:
    """A point amid the data, which outliers cannot drag away: the median of a few rows."""
    some_rows = np.sort(X[:: len(X) // 32 + 1], axis=0)
    return some_rows[len(some_rows) // 2]


def varying_columns(X: Floats) -> Mask:
    """A few rows settle most columns, so only the rest are read to the end."""
    varies = (X[:32] != X[0]).any(axis=0)
    varies[~varies] = (X[:, ~varies] != X[0, ~varies]).any(axis=0)
    return varies


def without_repeats(table: Floats) -> tuple[Floats, Indices | slice]:
    """Fewer rows, if many repeat, and the index that makes the table out of them again."""
    # Sorting one number for each row is far quicker than sorting the rows. The cosines are just
    # unrelated weights, under which different rows seldom get the same number.
    keys = np.einsum("ij,j->i", table, np.cos(np.arange(table.shape[1])) / table.shape[1])
    in_order = np.sort(keys)
    if np.count_nonzero(in_order[1:] == in_order[:-1]) > len(table) / 4:
        _, first, twin = np.unique(keys, return_index=True, return_inverse=True)
        if np.array_equal(table[first[twin]], table):
            return table[first], twin
    return table, slice(None)

"""Work on a large table a block at a time, on every core."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

import numpy as np

from knnlab.arrays import Floats
from knnlab.progress import progress

MOST_THREADS = 4
BLOCK_ENTRIES = 2**19
CACHE_ENTRIES = 2**15  # a block that stays in the processor's cache from one pass to the next
NARROW = 40  # with more columns than this, one large matrix product beats many small ones


def blocks(rows: int, width: int, entries: int = BLOCK_ENTRIES) -> Iterator[slice]:
    """Cut a table of `rows` by `width` into slices of about `entries` numbers."""
    step = max(1, entries // width)
    return (slice(start, min(start + step, rows)) for start in range(0, rows, step))


def in_threads[Result](
    work: Callable[[slice], Result],
    parts: Iterable[slice],
    worth_a_thread: float = 1,
    task: str = "computing",
) -> list[Result]:
    """`[work(part) for part in parts]`. numpy lets other threads run while it computes.

    A thread takes time to start, so each must have at least `worth_a_thread` parts to do.
    """
    numbered = list(enumerate(parts))
    count, waiting = len(numbered), iter(numbered)
    results: dict[int, Result] = {}
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    helpers = min(MOST_THREADS, cores or 1, int(count / worth_a_thread)) - 1

    def take_parts() -> None:
        try:
            for number, part in waiting:
                results[number] = work(part)
                reached(len(results))
        finally:
            numbered.clear()  # after an error or an interrupt, the other threads stop too

    with progress(task, count) as reached, ThreadPoolExecutor(MOST_THREADS) as pool:
        others = [pool.submit(copy_context().run, take_parts) for _ in range(helpers)]
        take_parts()  # if this thread only waited, its core would often stand idle
    for other in others:
        other.result()
    return [results[number] for number in range(count)]


def by_blocks(
    work: Callable[[slice], Floats], shape: tuple[int, ...], X: Floats, threads: bool = True
) -> Floats:
    """`work(slice(None))`, of this shape, for work that sets each query against every row of X."""
    (m, d), result = X.shape, np.empty(shape)
    # A narrow block's matrix product must be too small to start threads of its own.
    entries = min(2 * CACHE_ENTRIES, BLOCK_ENTRIES // (d + 3))
    entries = entries if d <= NARROW else max(BLOCK_ENTRIES, 64 * m)
    np.empty(4 * max(entries, m))  # once this is freed, malloc reuses the blocks' memory

    def fill(rows: slice) -> None:
        result[rows] = work(rows)

    in_threads(fill, blocks(len(result), m, entries), 3 if threads and d <= NARROW else np.inf)
    return result


def product(A: Floats, B: Floats) -> Floats:
    """A @ B. One row against very many goes in parts, since BLAS's threads would fight ours."""
    if len(A) > 1 or len(B) > NARROW:
        return A @ B
    table = np.empty((1, B.shape[1]))
    for part in blocks(B.shape[1], len(B), BLOCK_ENTRIES // 2):
        np.matmul(A, B[:, part], out=table[:, part])
    return table


def times(W: Floats, y: Floats) -> Floats:
    """W @ y, in a way that lets other threads run even if W has one row."""
    return np.einsum("qi,i->q", W, y)

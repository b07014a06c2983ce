"""A kernel's heights K((x − xᵢ)/h) over the training rows, and sums weighted by them."""

from collections.abc import Callable

import numpy as np

from knnlab.estimators.arrays import (
    BLOCK_ENTRIES,
    CACHE_ENTRIES,
    RELATIVE_ROUNDING,
    Floats,
    Indices,
    blocks,
    decay,
    in_threads,
)
from knnlab.estimators.distances import ALL, NARROW, Distances

KERNELS = ("gaussian", "box", "epanechnikov", "triangular")
PAIRS_WORTH_THREADS = 2**22


class Window:
    """A kernel at one bandwidth. `own` names a training row for each point to leave out."""

    def __init__(self, distances: Distances, kernel: str, bandwidth: float) -> None:
        self.distances, self.kernel, self.h = distances, kernel, distances.length(bandwidth)

    def heights(self, points: Floats, own: Indices | None) -> Floats:
        """(points, rows): the kernel's heights, up to a factor for each point."""
        if self.kernel != "gaussian":
            return _left_out(self._compact(points)(ALL), own, 0)
        # Dividing by the largest weight first, in log space, keeps a row from underflowing to 0/0.
        exponent = _left_out(self.distances.log_gaussian(points, self.h)(ALL), own, -np.inf)
        exponent -= exponent.max(axis=1, keepdims=True)
        return decay(exponent)

    def sums(self, points: Floats, own: Indices | None, terms: Floats) -> Floats:
        """(points, terms): Σᵢ K((x − xᵢ)/h)·tᵢ, for each row t of `terms`.

        The heights are made a tile at a time, and used while they are still in the cache.
        Nothing guards these sums against underflow.
        """
        m = terms.shape[1]
        # Wide products use every core by themselves, and need large tiles to do it well.
        is_wide = self.kernel == "gaussian" and max(points.shape[1], len(terms)) > NARROW
        entries, together = (BLOCK_ENTRIES, 512) if is_wide else (2 * CACHE_ENTRIES, 64)
        together = max(together, entries // m)

        def work(block: slice) -> Floats:
            heights, n = self._heights_over(points[block]), block.stop - block.start
            total = np.zeros((n, len(terms)))
            for rows in blocks(m, n, entries):
                tile = _left_out(heights(rows), None if own is None else own[block] - rows.start, 0)
                total += tile @ terms[:, rows].T
            return total

        parts = blocks(len(points), 1, together)
        if is_wide or len(points) * m < PAIRS_WORTH_THREADS:
            return np.concatenate([work(part) for part in parts])
        return np.concatenate(in_threads(work, parts, worth_a_thread=1))

    def _heights_over(self, points: Floats) -> Callable[[slice], Floats]:
        if self.kernel != "gaussian":
            return self._compact(points)
        exponent = self.distances.log_gaussian(points, self.h)
        return lambda rows: decay(exponent(rows))

    def _compact(self, points: Floats) -> Callable[[slice], Floats]:
        # A row on the window's edge is not moved in or out by rounding.
        stored = np.spacing(np.abs(points * self.distances.varies).max(axis=1, keepdims=True))
        slack = stored + RELATIVE_ROUNDING * self.h

        def box(rows: slice) -> Floats:
            distance = self.distances.exact(points, rows, "chebyshev")
            return (distance <= self.h / 2 + slack).astype(float)

        def radial(rows: slice) -> Floats:
            squares = self.distances.exact(points, rows, "sqeuclidean")
            inside = (squares <= np.maximum(self.h - slack, 0) ** 2).astype(float)
            squares *= inside
            squares *= 1 / self.h**2
            inside -= squares if self.kernel == "epanechnikov" else np.sqrt(squares, out=squares)
            return inside

        return box if self.kernel == "box" else radial


def _left_out(table: Floats, own: Indices | None, nothing: float) -> Floats:
    """Overwrite each row's own column, if the table has it."""
    if own is not None:
        (here,) = np.nonzero((own >= 0) & (own < table.shape[1]))
        table[here, own[here]] = nothing
    return table

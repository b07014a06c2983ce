"""A kernel's heights K((x − xᵢ)/h) over the training rows, and sums weighted by them."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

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


class Windows:
    """A kernel centred on each of some points. `own` names a row for each point to leave out."""

    def __init__(
        self, distances: Distances, kernel: str, points: Floats, own: Indices | None = None
    ) -> None:
        self.distances, self.kernel, self.points, self.own = distances, kernel, points, own

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, some: slice | Indices) -> "Windows":
        own = None if self.own is None else self.own[some]
        return Windows(self.distances, self.kernel, self.points[some], own)

    def heights(self, bandwidths: Sequence[float]) -> Iterator[Floats]:
        """A (points, rows) table for each bandwidth, up to a factor for each point."""
        lengths = [self.distances.length(h) for h in bandwidths]
        if self.kernel != "gaussian":
            distance = self._compact_distances(ALL)
            return (self._leave_out(self._compact(distance, h), 0) for h in lengths)
        least = min(lengths)
        exponent = self._leave_out(self.distances.log_gaussian(self.points, least)(ALL), -np.inf)
        # Dividing by the largest weight first, in log space, keeps a row from underflowing to 0/0.
        exponent -= exponent.max(axis=1, keepdims=True)
        exponent *= least**2
        return (decay(exponent * h**-2) for h in lengths)

    def sums(self, bandwidth: float, terms: Floats, first: int = 0) -> Floats:
        """(points, terms): Σᵢ K((x − xᵢ)/h)·tᵢ for each t in `terms`, whose i starts at `first`.

        The heights are made a tile at a time, and used while they are still in the cache.
        They are not normalised first, so far from all rows they stop at `decay`'s floor.
        """
        h, m = self.distances.length(bandwidth), terms.shape[1]
        # Wide products use every core by themselves, and need large tiles to do it well.
        is_wide = max(self.points.shape[1], len(terms)) > NARROW and self._by_products(h)
        entries, least_points = (BLOCK_ENTRIES, 512) if is_wide else (2 * CACHE_ENTRIES, 64)

        def work(block: slice) -> Floats:
            some = self[block]
            heights, total = some._heights_over(h), np.zeros((len(some), len(terms)))
            for tile in blocks(m, len(some), entries):
                rows = slice(first + tile.start, first + tile.stop)
                total += some._leave_out(heights(rows), 0, rows.start) @ terms[:, tile].T
            return total

        parts = blocks(len(self), 1, max(least_points, entries // m))
        if is_wide or len(self) * m < PAIRS_WORTH_THREADS:
            return np.concatenate([work(part) for part in parts])
        return np.concatenate(in_threads(work, parts, worth_a_thread=1))

    def _by_products(self, h: float) -> bool:
        return self.kernel == "gaussian" and self.distances.within_reach(self.points, h)

    def _heights_over(self, h: float) -> Callable[[slice], Floats]:
        """A function that gives the heights over any range of rows."""
        if self.kernel != "gaussian":
            return lambda rows: self._compact(self._compact_distances(rows), h)
        exponent = self.distances.log_gaussian(self.points, h)
        return lambda rows: decay(exponent(rows))

    def _compact_distances(self, rows: slice) -> Floats:
        metric = "chebyshev" if self.kernel == "box" else "sqeuclidean"
        return self.distances.exact(self.points, rows, metric)

    def _compact(self, distance: Floats, h: float) -> Floats:
        # A row on the window's edge is not moved in or out by rounding.
        slack = self._spacing + RELATIVE_ROUNDING * h
        if self.kernel == "box":
            return (distance <= h / 2 + slack).astype(float)
        inside = (distance <= np.maximum(h - slack, 0) ** 2).astype(float)
        u_squared = distance * inside * h**-2
        inside -= u_squared if self.kernel == "epanechnikov" else np.sqrt(u_squared)
        return inside  # 1 − u² or 1 − u within the window, and 0 beyond it

    @cached_property
    def _spacing(self) -> Floats:
        return np.spacing(np.abs(self.points * self.distances.varies).max(axis=1, keepdims=True))

    def _leave_out(self, table: Floats, nothing: float, first: int = 0) -> Floats:
        """Overwrite each point's own row, if it is in this table, which starts at row `first`."""
        if self.own is not None:
            (here,) = np.nonzero((first <= self.own) & (self.own < first + table.shape[1]))
            table[here, self.own[here] - first] = nothing
        return table

"""Brute-force search: screen all pairs cheaply, and measure only those left in doubt.

For Euclidean distance the screen is one single-precision matrix product, of the rows
(−2q, ‖q‖², 1) with the rows (x, 1, ‖x‖²), after centring. One rounding errs by at most ε/2, and
the centring, the squared lengths and the product move the result by about 3d + 10 such shares of
‖q‖² + ‖x‖². So γ = (2d + 8)ε of it is safely more. Taking that much off gives a bound `low` with

    low ≤ ‖q − x‖² ≤ low + 2γ(‖q‖² + ‖x‖²).

Rows whose intervals do not meet are in the right order already. The rest are measured in double
precision.
"""

from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

from knnlab.arrays import Floats, Indices, Mask
from knnlab.numerics.blocks import BLOCK_ENTRIES, CACHE_ENTRIES, blocks, in_threads
from knnlab.numerics.selection import (
    TILE_ENTRIES,
    Selection,
    joined,
    pick,
    smallest,
    smallest_products,
)
from knnlab.numerics.space import typical_row

UNDERFLOW = 1e5  # this many of the smallest normal numbers cover all that is flushed to zero
BLURRED = 0.1  # a margin above this share of the squared distance leaves most rows in doubt
FEW_COPIES = 64  # copies of a query look blurred too, but a slightly wider search gets past them


class Scan:
    """Search by inspecting every row of X, whose coordinates must be of an ordinary size."""

    def __init__(self, X: Floats, order: float, precision: type = np.float32) -> None:
        self.X, self.order = X, order
        self.gamma = (2 * X.shape[1] + 8) * float(np.finfo(precision).eps)
        self.by_products = order == 2 and self.gamma < 0.1
        if self.by_products:
            self.centre = typical_row(X)
            self.right = self._centred(X, precision, square_at=-1)

    def query(self, Q: Floats, k: int, width: int, slack: float) -> Selection:
        """Distances and indices of each query's `width` nearest rows, nearest first.

        Up to the k-th, distances within `slack` of each other are exact. The rest may be lower
        bounds. Rows listed at the last distance, and rows not listed, are at least that far.
        """
        if not self.by_products:
            return self._plain(Q, width)
        m, d = self.X.shape
        # Each block of queries reads all of X, so it must be large enough to repay that.
        parts = blocks(len(Q), 1, min(max(64, 2 * d, TILE_ENTRIES // m), 1024))
        # The products use every core by themselves.
        return joined(in_threads(lambda p: self._screened(Q[p], k, width, slack), parts, np.inf))

    def _plain(self, Q: Floats, width: int) -> Selection:
        """Measure every pair."""

        def nearest(part: slice) -> Selection:
            return smallest(cdist(Q[part], self.X, "minkowski", p=self.order), width)

        parts = blocks(len(Q), len(self.X), BLOCK_ENTRIES // 2)
        return joined(in_threads(nearest, parts))

    @cached_property
    def _finer(self) -> "Scan":
        """For a cluster so far from the centre that single precision sees it as one point."""
        return Scan(self.X, self.order, np.float64)

    def _centred(self, points: Floats, precision: type, square_at: int) -> Floats:
        """Centred points with two more columns: 1, and (1 − γ) times the squared length."""
        table: Floats = np.empty((len(points), points.shape[1] + 2), dtype=precision)
        table[:, -2:] = 1

        def fill(block: slice) -> None:
            centred = np.subtract(points[block], self.centre, out=table[block, :-2])
            table[block, square_at] = (1 - self.gamma) * np.einsum("ij,ij->i", centred, centred)

        in_threads(fill, blocks(*points.shape), worth_a_thread=3)
        return table

    def _bounds(self, Q: Floats, width: int) -> tuple[Floats, Floats, Indices]:
        """Low and high bounds on the squared distance, for the rows whose low bounds are least."""
        precision = self.right.dtype.type
        left = self._centred(Q, precision, square_at=-2)
        left[:, :-2] *= -2
        screen, rows = smallest_products(left, self.right, width)
        squares = left[:, [-2]] + self.right[:, -1][rows].max(axis=1, keepdims=True)
        flushed = UNDERFLOW * float(np.finfo(precision).smallest_normal)
        low = screen.astype(float) - flushed
        high = low + 2 * (self.gamma / (1 - self.gamma) * squares + flushed)

        blurred = high[:, -1] - low[:, -1] > BLURRED * high[:, -1]
        if blurred.any() and precision == np.float32:
            low[blurred], high[blurred], rows[blurred] = self._finer._bounds(Q[blurred], width)
        elif blurred.any() and width > FEW_COPIES:
            distance, rows[blurred] = self._plain(Q[blurred], width)
            low[blurred] = high[blurred] = distance**2
        return np.maximum(low, 0), high, rows

    def _screened(self, Q: Floats, k: int, width: int, slack: float) -> Selection:
        low, high, rows = self._bounds(Q, width)
        distance, at_most = np.sqrt(low), np.sqrt(high)
        # A query has one margin, so `at_most` rises along the row, and a row can change places
        # only if it meets the one before. Past the k-th row's reach, the order does not matter.
        reach = np.minimum(at_most[:, :-1], at_most[:, k - 1 : k]) + slack
        meets_next = distance[:, 1:] <= reach
        if len(unsure := np.flatnonzero(meets_next.any(axis=1))):
            distance[unsure], rows[unsure] = self._measured(
                Q[unsure], distance[unsure], rows[unsure], meets_next[unsure]
            )
        return distance, rows

    def _measured(self, Q: Floats, distance: Floats, rows: Indices, meets_next: Mask) -> Selection:
        """Measure both rows of every pair whose order is in doubt, and sort again."""
        # A row that is not listed may be as near as the screen put the last one.
        horizon = distance[:, [-1]] if rows.shape[1] < len(self.X) else np.inf
        in_doubt = np.zeros(rows.shape, dtype=bool)
        in_doubt[:, :-1] = meets_next
        in_doubt[:, 1:] |= meets_next
        query, rank = np.nonzero(in_doubt)
        for block in blocks(len(query), Q.shape[1], CACHE_ENTRIES):
            pairs = query[block], rank[block]
            gaps = self.X.take(rows[pairs], axis=0)
            gaps -= Q.take(query[block], axis=0)
            distance[pairs] = np.sqrt(np.einsum("ij,ij->i", gaps, gaps))
        order = distance.argsort(axis=1)
        np.minimum(distance, horizon, out=distance)
        return pick(distance, order), pick(rows, order)

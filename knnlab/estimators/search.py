"""Exact nearest-neighbour search that finds every row tied at the k-th distance."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from knnlab.estimators import kd_tree
from knnlab.estimators.arrays import (
    BLOCK_ENTRIES,
    RELATIVE_ROUNDING,
    Floats,
    Indices,
    blocks,
    varying_columns,
)
from knnlab.estimators.checks import distance_unit, in_units, one_of
from knnlab.estimators.scan import Scan

NORM_ORDERS = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}


class Neighbours(NamedTuple):
    """The nearest training rows of some queries, nearest first. Tied distances are equal."""

    queries: Indices  # (n,) which rows of Q these are
    rows: Indices  # (n, width) rows of X
    distance: Floats  # (n, width) in the search's own unit; see `Search.around`

    def seats(self, k: int) -> Floats:
        """Each row's share of a seat: 1 inside the k-th distance, and equal parts on it."""
        kth = self.distance[:, [k - 1]]
        if (self.distance[:, k : k + 1] > kth).all():  # no tie crosses the k-th place
            return (self.distance <= kth).astype(float)
        inside, tied = self.distance < kth, self.distance == kth
        seats_left = k - inside.sum(axis=1, keepdims=True)
        return inside + tied * (seats_left / tied.sum(axis=1, keepdims=True))

    def running_totals(self, values: Floats, ks: Indices) -> Floats:
        """Σ seats(k) · values for every k in `ks`, from one running sum along the last axis."""
        # Averaging the values within each run of ties shares the seats out, whatever k is.
        starts_run = np.diff(self.distance, prepend=-1.0) > 0
        if not starts_run.all():
            starts = np.flatnonzero(starts_run)
            lengths = np.diff(starts, append=starts_run.size)
            flat = values.reshape(*values.shape[:-2], -1)
            means = np.add.reduceat(flat, starts, axis=-1) / lengths
            values = np.repeat(means, lengths, axis=-1).reshape(values.shape)
        return values.cumsum(axis=-1)[..., ks - 1]


class Search:
    """The rows of X, ready to be searched by a k-d tree in low dimension or a scan in high."""

    def __init__(self, X: Floats, metric: str, tree: bool | None = None) -> None:
        self.order = NORM_ORDERS[one_of("metric", metric, NORM_ORDERS)]
        self.varies, self.unit = varying_columns(X), distance_unit(X)
        self.X = X if self.unit == 1 else X / self.unit
        if kd_tree.pays(self.X) if tree is None else tree:
            self.engine = kd_tree.build(self.X)
        else:
            self.engine = Scan(self.X, self.order)

    def points(self, Q: Floats) -> Floats:
        """The queries in the search's own unit."""
        return in_units(Q, self.unit)

    def around(
        self, points: Floats, k: int, entries: int = BLOCK_ENTRIES, exact: bool = True
    ) -> Iterator[Neighbours]:
        """The k nearest rows of every point and all that tie with them, a block at a time.

        Unless `exact`, a distance may be a lower bound that is only good enough to give the order
        and the ties. So may any distance past the k-th.
        """
        return self._widening(points, k, entries, exact)

    def leaving_one_out(
        self, k: int, entries: int = BLOCK_ENTRIES, exact: bool = True
    ) -> Iterator[Neighbours]:
        """The same for each training row among the others. Its duplicates stay in."""
        for queries, index, distance in self._widening(self.X, k + 1, entries, exact):
            others, n = index != queries[:, None], len(queries)
            yield Neighbours(queries, index[others].reshape(n, -1), distance[others].reshape(n, -1))

    def _widening(self, Q: Floats, k: int, entries: int, exact: bool) -> Iterator[Neighbours]:
        """Look a little past the k-th row, and further wherever a tie has not ended there."""
        m, d = self.X.shape
        # The scan's screen may swap rows that are nearly tied, and high dimension makes more such.
        spare = 2 + int(np.sqrt(k * d) / 32) if isinstance(self.engine, Scan) else 1
        pending, width = np.arange(len(Q)), min(k + spare, m)
        while len(pending):
            unfinished = []
            for block in blocks(len(pending), width, entries):
                queries = pending[block]
                points = Q[block] if len(pending) == len(Q) else Q[queries]
                distance, index = self._nearest(points, k, width, exact)
                done = (distance[:, -1] > distance[:, k - 1]) | (width == m)
                if done.all():
                    yield Neighbours(queries, index, distance)
                elif done.any():
                    yield Neighbours(queries[done], index[done], distance[done])
                unfinished.append(queries[~done])
            pending, width = np.concatenate(unfinished), min(4 * width, m)

    def _nearest(self, Q: Floats, k: int, width: int, exact: bool) -> tuple[Floats, Indices]:
        # `slack` bounds what the rounding of stored points can do to a distance. Only distances
        # that close to each other need a careful look, so an infinite slack gives one to all.
        slack = np.inf if exact else 2 * Q.shape[1] * np.spacing(max(-Q.min(), Q.max()))
        if isinstance(self.engine, Scan):
            distance, index = self.engine.query(Q, k, width, slack)
        else:
            distance, index = kd_tree.query(self.engine, Q, width, self.order)
        nearest = distance[:, : k + 1]
        is_close = np.diff(nearest) <= slack + RELATIVE_ROUNDING * nearest[:, 1:]
        if is_close.any():
            close = is_close.any(axis=1)
            distance[close] = self._level_ties(distance[close], Q[close])
        return distance, index

    def _level_ties(self, distance: Floats, Q: Floats) -> Floats:
        """Make sorted distances equal where only rounding tells them apart."""
        # Two distances involve four stored points, each rounded by up to half a spacing.
        stored = 2 * np.linalg.norm(np.spacing(Q) * self.varies, self.order, axis=1, keepdims=True)
        rounding = stored + RELATIVE_ROUNDING * distance
        level = np.maximum.accumulate(
            distance * (np.diff(distance, prepend=0.0) > rounding), axis=1
        )
        # Many tiny steps can add up to a real one. Such a run is cut wherever that happens.
        while (drifted := distance - level > rounding).any():
            rows = drifted.any(axis=1)
            first = drifted & (drifted.cumsum(axis=1) == 1)
            level[rows] = np.maximum.accumulate(np.where(first, distance, level)[rows], axis=1)
        return level

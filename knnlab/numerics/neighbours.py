"""What a search finds, and how tied rows share the k seats."""

from typing import NamedTuple

import numpy as np

from knnlab.arrays import Floats, Indices, Labels, Mask


class Neighbours(NamedTuple):
    """For some queries, groups of equal training rows, nearest first. Tied distances are equal.

    They hold the k nearest rows and all that tie with them, and perhaps some farther ones.
    """

    k: int
    queries: Indices  # (n,) which queries these are
    group: Indices  # (n, width)
    copies: Indices  # how many rows each group has
    y: Labels  # their class, or their mean target
    distance: Floats  # in the search's own unit

    def of(self, some: Indices | Mask) -> "Neighbours":
        return Neighbours._make([self.k, *(table[some] for table in self[1:])])

    def kth_distance(self) -> Floats:
        if self.copies.max() == 1:
            return self.distance[:, [self.k - 1]]
        place = (self.copies.cumsum(axis=1) < self.k).sum(axis=1, keepdims=True)
        return np.take_along_axis(self.distance, place, axis=1)

    def seats(self) -> Floats:
        """How many seats each group holds. Rows at the k-th distance share those that are left."""
        kth = self.kth_distance()
        wanted = self.copies * (self.distance <= kth)
        if wanted.sum() == self.k * len(wanted):
            return wanted.astype(float)
        inside, tied = wanted * (self.distance < kth), wanted * (self.distance == kth)
        seats_left = self.k - inside.sum(axis=1, keepdims=True)
        return inside + tied * (seats_left / tied.sum(axis=1, keepdims=True))

    def running_totals(self, values: Floats | Mask, ks: Indices) -> Floats | Indices:
        """Σ seats · values along the last axis, for every number of seats in `ks`, up to k."""
        starts_run = np.diff(self.distance, prepend=-1.0) > 0
        if self.copies.max() > 1 or not starts_run[:, : self.k + 1].all():
            # Each seat that a run of tied rows holds is worth their mean value, whatever k is.
            starts, outer = np.flatnonzero(starts_run), values.shape[:-2]
            held = np.diff(np.minimum(self.copies.cumsum(axis=1), self.k), prepend=0)
            seats, size = (np.add.reduceat(n.ravel(), starts) for n in (held, self.copies))
            sums = np.add.reduceat((values * self.copies).reshape(*outer, -1), starts, axis=-1)
            values = (sums / size).repeat(seats, axis=-1).reshape(*outer, -1, self.k)
        return values.cumsum(axis=-1)[..., ks - 1]

    def by_class(self, combine: np.ufunc, values: Floats, start: float, classes: int) -> Floats:
        """(classes, n): each query's values, combined class by class."""
        n = len(self.queries)
        table = np.full(classes * n, start)
        combine.at(table, (self.y * n + np.arange(n)[:, None]).ravel(), values.ravel())
        return table.reshape(classes, n)

"""How many distances a k-d tree must compute to be sure of the nearest neighbour."""

import numpy as np
from scipy.spatial.distance import cdist

from knnlab.arrays import Floats, Indices, Mask
from knnlab.theory.hypotheses import probability

LEAF_SIZE = 8


class MedianTree:
    """A k-d tree on the unit cube: halve every cell at its median, taking the axes in turn.

    Leaf i is the box from `low[i]` to `high[i]`, and holds the rows `members[i]` of X.
    """

    def __init__(self, X: Floats) -> None:
        m, d = probability("X", X).shape
        depth = (m // LEAF_SIZE).bit_length() - 1
        if depth < 0 or m != LEAF_SIZE << depth:
            raise ValueError(f"X has {m} rows. This tree needs {LEAF_SIZE} times a power of two.")
        members, low, high = np.arange(m)[None], np.zeros((1, d)), np.ones((1, d))
        for level in range(depth):
            axis, half = level % d, members.shape[1] // 2
            # Stable, since the order of equal values would otherwise depend on the machine.
            order = X[members, axis].argsort(axis=1, kind="stable")
            members = np.take_along_axis(members, order, axis=1)
            median = X[members[:, half - 1 : half + 1], axis].mean(axis=1)
            members, low, high = members.reshape(-1, half), low.repeat(2, 0), high.repeat(2, 0)
            high[0::2, axis] = low[1::2, axis] = median
        self.X, self.members, self.low, self.high = X, members, low, high

    def nearest_distance(self, Q: Floats) -> Floats:
        return cdist(Q, self.X).min(axis=1)

    def to_boxes(self, Q: Floats) -> Floats:
        """(queries, leaves): the distance to each leaf's box."""
        return np.linalg.norm(np.clip(Q[:, None], self.low, self.high) - Q[:, None], axis=2)

    def must_open(self, Q: Floats) -> Mask:
        """(queries, leaves): whether the leaf's box comes as near as the nearest neighbour.

        Such a box might hold a nearer point, so no exact search of this tree can skip it.
        """
        return self.to_boxes(Q) <= self.nearest_distance(Q)[:, None]

    def distances_computed(self, Q: Floats) -> Indices:
        return LEAF_SIZE * self.must_open(Q).sum(axis=1)

"""Any number of binary trees, held in flat arrays so that they are walked all at once."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from knnlab.arrays import Floats, Indices, Mask
from knnlab.numerics.blocks import BLOCK_ENTRIES, CACHE_ENTRIES, blocks, in_threads
from knnlab.numerics.space import RELATIVE_ROUNDING


class Nodes(NamedTuple):
    """A point goes to a cut's first child if its `feature` is at most the `threshold`.

    In `roots` and `children`, i stands for cut i, and the negative number ~i for leaf i.
    """

    roots: Indices  # (trees,)
    feature: Indices  # (cuts,)
    threshold: Floats  # (cuts,)
    children: Indices  # (cuts, 2)
    value: Floats  # (leaves, outputs) the mean target, or each class's share

    def leaves(self, Q: Floats) -> Indices:
        """(trees, queries): the leaf in which each query ends."""

        def walk(trees: slice) -> Indices:
            node = self.roots[trees].repeat(len(Q))
            row_starts = np.tile(np.arange(len(Q)) * Q.shape[1], trees.stop - trees.start)
            walking = np.flatnonzero(node >= 0)
            while len(walking):
                cut = node.take(walking).astype(np.intp)
                x = Q.take(row_starts.take(walking) + self.feature.take(cut))
                node[walking] = onward = self.children.take(
                    2 * cut + (x > self.threshold.take(cut))
                )
                walking = walking.compress(onward >= 0)
            return ~node.reshape(-1, len(Q))

        return np.vstack(in_threads(walk, blocks(len(self.roots), len(Q), 2 * CACHE_ENTRIES)))

    def membership(self, X: Floats, counts: Indices | None = None) -> csr_array:
        """(rows, leaves): 1 where a row lies in a leaf, or its count in that leaf's tree."""
        leaves = self.leaves(X).T
        entries = np.ones(leaves.size) if counts is None else counts.T.astype(float).ravel()
        starts = np.arange(0, leaves.size + 1, len(self.roots), dtype=np.int32)
        return csr_array((entries, leaves.ravel(), starts), (len(X), len(self.value)))

    def totals(self, X: Floats, counts: Indices, values: Floats) -> Floats:
        """Each leaf's sum of the values of its rows."""
        parts = blocks(len(X), len(self.roots), max(BLOCK_ENTRIES, len(self.value)))
        return reduce(np.add, (self.membership(X[p], counts[:, p]).T @ values[p] for p in parts))

    def avoiding(self, leaves: Mask) -> "Nodes":
        """Where one side of a cut holds only these leaves, send every point to the other side."""
        avoided = np.r_[np.zeros(len(self.feature), dtype=bool), leaves[::-1]]  # so that ~i works
        cuts = avoided[: len(self.feature)]
        while ((both := avoided[self.children].all(axis=1)) != cuts).any():
            cuts[:] = both
        children = np.where(avoided[self.children], self.children[:, ::-1], self.children)
        return self._replace(children=children)


def side_by_side(forests: Sequence[Nodes]) -> Nodes:
    """One forest of all their trees. This renumbers the nodes of those given."""
    cuts = leaves = 0
    for nodes in forests:
        for numbers in (nodes.roots, nodes.children):
            numbers += np.where(numbers < 0, -leaves, cuts)
        cuts, leaves = cuts + len(nodes.feature), leaves + len(nodes.value)
    return Nodes(*map(np.concatenate, zip(*forests)))


def midpoint(low: Floats, high: Floats) -> Floats:
    """A threshold halfway. A point that is halfway to within rounding goes left, in any units."""
    slack = np.spacing(np.maximum(abs(low), abs(high))) + RELATIVE_ROUNDING * (high / 2 - low / 2)
    cut = low / 2 + high / 2 + slack
    return np.where(cut < high, cut, low)

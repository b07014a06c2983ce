"""Any number of binary trees, held in flat arrays so that they are walked all at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from knnlab.estimators.arrays import (
    CACHE_ENTRIES,
    RELATIVE_ROUNDING,
    Floats,
    Indices,
    blocks,
    in_threads,
)

LEAF = -1


class Nodes(NamedTuple):
    """A point goes to a node's first child if its `feature` is at most the `threshold`."""

    roots: Indices  # (trees,)
    feature: Indices  # (nodes,) a column, or LEAF
    threshold: Floats  # (nodes,)
    children: Indices  # (nodes, 2); a leaf is its own child
    value: Floats  # (nodes, outputs) the mean target, or each class's share

    def leaves(self, Q: Floats) -> Indices:
        """(trees, queries): the leaf in which each query ends."""
        row_starts = np.arange(len(Q)) * Q.shape[1]

        def walk(trees: slice) -> Indices:
            node = self.roots[trees, None].repeat(len(Q), axis=1)
            while (feature := self.feature.take(node)).max() != LEAF:
                goes_right = Q.take(row_starts + feature) > self.threshold.take(node)
                node = self.children.take(2 * node + goes_right)
            return node

        return np.vstack(in_threads(walk, blocks(len(self.roots), len(Q), 2 * CACHE_ENTRIES), 1))

    def boxes(self, low: Floats, high: Floats, tree: int = 0) -> tuple[Floats, Floats, Indices]:
        """The lower and upper corners of a tree's leaves within a box, and those leaves."""
        found, waiting = [], [(low, high, self.roots[tree])]
        while waiting:
            low, high, node = waiting.pop()
            if self.feature[node] == LEAF:
                found.append((low, high, node))
            else:
                on_axis, cut = np.arange(len(low)) == self.feature[node], self.threshold[node]
                waiting.append((low, np.where(on_axis, cut, high), self.children[node, 0]))
                waiting.append((np.where(on_axis, cut, low), high, self.children[node, 1]))
        lows, highs, leaves = map(np.array, zip(*found))
        return lows, highs, leaves


def side_by_side(forests: Sequence[Nodes]) -> Nodes:
    offsets = np.cumsum([0] + [len(nodes.feature) for nodes in forests])
    moved = [
        nodes._replace(roots=nodes.roots + offset, children=nodes.children + offset)
        for nodes, offset in zip(forests, offsets)
    ]
    return Nodes(*map(np.concatenate, zip(*moved)))


def midpoint(low: Floats, high: Floats) -> Floats:
    """A threshold halfway. A point that is halfway to within rounding goes left, in any units."""
    slack = np.spacing(np.maximum(abs(low), abs(high))) + RELATIVE_ROUNDING * (high / 2 - low / 2)
    cut = low / 2 + high / 2 + slack
    return np.where(cut < high, cut, low)

"""Grow greedy trees a level at a time, all nodes of many trees in the same arrays.

A *member* is a row of X in one tree. `order[j]` lists the members node by node, and within each
node by feature j. Splitting keeps that order, so X is sorted only once. Lesson 07's
`tree_predict` is the same algorithm as a plain recursion, and is the one to read first.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np
from numpy.random import Generator

from knnlab.arrays import Floats, Indices, Labels, Mask
from knnlab.numerics.blocks import blocks, in_threads
from knnlab.numerics.gains import Impurity, Level, Mixture, SquaredError
from knnlab.numerics.nodes import Nodes, midpoint, side_by_side
from knnlab.numerics.selection import pick

LEFT, RIGHT, DONE = 0, 1, 2  # the first two are the values of `goes_right`
TIED_GAIN = 1e-10  # as a share of the best gain, or of a thousandth if that is more
BATCH_ENTRIES = 2**19  # the values of X in the trees that are grown at once


@dataclass
class Grower:
    """The data, and the rules for cutting. Without an `impurity`, the cost is the squared error.

    Of equally good cuts, it takes the lowest column, and then the lowest threshold.
    """

    X: Floats
    y: Labels
    impurity: Impurity | None
    min_leaf: int
    max_depth: float = np.inf
    max_features: int | None = None
    features_per: str = "split"

    def __post_init__(self) -> None:
        self.outputs = int(self.y.max()) + 1 if self.impurity else 1
        self.sorted_rows = np.ascontiguousarray(self.X.T).argsort(axis=1)
        in_order = np.take_along_axis(self.X.T, self.sorted_rows, axis=1)
        self.has_ties = (in_order[:, 1:] == in_order[:, :-1]).any()

    def bytes_for(self, rows: float) -> float:
        """The most that a tree on so many different rows takes. It is held twice, for a moment."""
        return len(self.X) + 2 * (20 + 8 * self.outputs) * max(1, rows / self.min_leaf)

    def grow(self, counts: Indices, rng: Generator | None = None) -> Nodes:
        """Grow tree t on `counts[t, i]` copies of row i. Each has its own random stream."""
        draws = self.max_features not in (None, self.X.shape[1])
        streams = rng.spawn(len(counts)) if rng and draws else []
        entries = counts.size * max(self.X.shape[1], self.outputs)
        # One batch for a small forest, and otherwise an even number of equal ones, for the cores.
        batches = 1 if entries <= BATCH_ENTRIES / 4 else 2 * ceil(entries / (2 * BATCH_ENTRIES))
        parts = blocks(len(counts), 1, ceil(len(counts) / batches))
        grown = in_threads(
            lambda p: self._batch(counts[p], streams[p]), parts, task="growing trees"
        )
        return side_by_side(grown)

    def _batch(self, counts: Indices, streams: Sequence[Generator]) -> Nodes:
        tree, row = np.nonzero(counts)
        x, y, weight = self.X.T.take(row, axis=1), self.y[row], counts[tree, row].astype(np.int64)
        criterion = (
            Mixture(y, weight, self.outputs, self.impurity)
            if self.impurity
            else SquaredError(y, weight)
        )
        own_lots = np.array([stream.random(len(x)) for stream in streams]).T
        order = self._first_order(counts > 0)
        sizes: Indices = np.bincount(tree)
        cuts = leaves = 0
        numbers: list[Indices] = []
        levels: list[tuple[Indices, Floats, Floats]] = []
        while len(sizes):
            level = Level(sizes)
            value = criterion.enter(level, order[0])
            trees = tree[order[0, level.starts]]
            features = self._on_offer(x, order, level, trees, streams, own_lots)
            feature, last_left, splits = self._best_cuts(x, order, level, features, criterion)
            splits &= ~criterion.is_pure & (len(levels) < self.max_depth)

            axis, last = feature[splits], last_left[splits]
            threshold = midpoint(x[axis, order[axis, last]], x[axis, order[axis, last + 1]])
            levels.append((axis.astype(np.int32), threshold, value[~splits]))
            number = np.where(splits, cuts - 1 + splits.cumsum(), -leaves - (~splits).cumsum())
            numbers.append(number.astype(np.int32))
            cuts, leaves = cuts + len(axis), leaves + len(sizes) - len(axis)
            order, sizes = _partition(order, level, feature, last_left, splits, len(row))

        roots, *below = *numbers, np.empty(0, dtype=np.int32)
        children = np.concatenate([number.reshape(2, -1).T for number in below])
        feature, threshold, value = map(np.concatenate, zip(*levels))
        return Nodes(roots, feature, threshold, np.ascontiguousarray(children), value)

    def _first_order(self, drawn: Mask) -> Indices:
        """Number the members tree by tree, and list each tree's in the order of each feature."""
        member = np.where(drawn, drawn.cumsum().reshape(drawn.shape) - 1, -1)
        listed = member[:, self.sorted_rows].swapaxes(0, 1).ravel()
        return listed.compress(listed >= 0).reshape(len(self.sorted_rows), -1)

    def _on_offer(
        self,
        x: Floats,
        order: Indices,
        level: Level,
        trees: Indices,
        streams: Sequence[Generator],
        own_lots: Floats,
    ) -> Indices:
        """The features that each node may cut, lowest column first: those with the lowest lots."""
        d = len(x)
        if not streams:
            return np.arange(d)[:, None].repeat(len(trees), axis=1)
        lots = own_lots[:, trees]
        if self.features_per == "split":
            fresh = [streams[t].random((d, n)) for t, n in enumerate(np.bincount(trees)) if n]
            lots[:, trees.argsort(kind="stable")] = np.hstack(fresh)
            if self.has_ties:  # a feature that cannot be cut is drawn last
                lots += pick(x, order[:, level.starts]) == pick(x, order[:, level.ends - 1])
        return np.sort(lots.argsort(axis=0)[: self.max_features], axis=0)

    def _best_cuts(
        self,
        x: Floats,
        order: Indices,
        level: Level,
        features: Indices,
        criterion: SquaredError | Mixture,
    ) -> tuple[Indices, Indices, Mask]:
        """Each node's best feature, the place of the last member on the left, and if it has one."""
        ordered = order if len(features) == len(x) else level.choose(order, features)
        gain = criterion.gains(ordered)

        on_left = level.place - level.spread(level.starts - 1)
        too_small = np.minimum(on_left, level.spread(level.sizes) - on_left) < self.min_leaf
        gain += np.where(too_small, -np.inf, 0)
        if self.has_ties:  # no threshold can separate equal values
            places: Labels = level.spread(features * x.shape[1]) + ordered
            values = x.take(places)
            np.putmask(gain[:, :-1], values[:, :-1] == values[:, 1:], -np.inf)

        best_by_feature = np.maximum.reduceat(gain, level.starts, axis=1)
        best = best_by_feature.max(axis=0)
        good_enough = best - TIED_GAIN * np.maximum(best, 1e-3)
        first = (best_by_feature >= good_enough).argmax(axis=0)
        winners = np.flatnonzero(level.choose(gain, first) >= level.spread(good_enough))
        last_left = winners[np.searchsorted(winners, level.starts)]
        return features[first, np.arange(len(first))], last_left, best > -np.inf


def _partition(
    order: Indices, level: Level, feature: Indices, last_left: Indices, splits: Mask, members: int
) -> tuple[Indices, Indices]:
    """The next level's order and sizes: all left children, then all right ones, and no leaves."""
    side, goes_right = np.empty(members, dtype=np.int8), level.place > level.spread(last_left)
    side[level.choose(order, feature)] = np.where(level.spread(splits), goes_right, np.int8(DONE))
    sides, on_left = side.take(order).ravel(), last_left + 1 - level.starts
    halves = [order.compress(sides == s).reshape(len(order), -1) for s in (LEFT, RIGHT)]
    return np.hstack(halves), np.concatenate([on_left[splits], (level.sizes - on_left)[splits]])

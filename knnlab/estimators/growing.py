"""Grow greedy trees a level at a time, all nodes of all trees in the same arrays.

A *member* is a row of X in one tree. `order[j]` lists the members node by node, and within each
node by feature j. Splitting keeps that order, so X is sorted only once. Lesson 07's
`tree_predict` is the same algorithm as a plain recursion, and is the one to read first.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from knnlab.estimators.arrays import Floats, Indices, Labels, Mask
from knnlab.estimators.impurity import ClassImpurity, Level, SquaredError
from knnlab.estimators.nodes import LEAF, Nodes, midpoint
from knnlab.estimators.selection import pick

LEFT, RIGHT, DONE = 0, 1, 2  # the first two are the values of `goes_right`
TIED_GAIN = 1e-10  # as a share of the best gain, or of a thousandth if that is more
Criterion = SquaredError | ClassImpurity
Lots = Callable[[Indices], Floats]  # (features, n) random numbers, for n trees' numbers


@dataclass
class Grower:
    """The data and the rules, shared by all the trees of a forest."""

    X: Floats
    y: Labels
    criterion: Callable[[Labels, Indices], Criterion]
    min_leaf: int
    max_depth: float
    max_features: int
    features_per: str = "split"

    def __post_init__(self) -> None:
        self.sorted_rows = np.ascontiguousarray(self.X.T).argsort(axis=1)
        in_order = np.take_along_axis(self.X.T, self.sorted_rows, axis=1)
        self.has_ties = (in_order[:, 1:] == in_order[:, :-1]).any()

    def grow(self, counts: Indices, draw: Lots | None = None) -> Nodes:
        """Grow a tree for each row of `counts`, which says how often it drew each row of X."""
        tree, row = np.nonzero(counts)
        x, criterion = (
            self.X.T.take(row, axis=1),
            self.criterion(self.y[row], counts[tree, row].astype(np.int64)),
        )
        order = self._first_order(counts > 0)

        candidates = self._candidates(x, len(counts), draw)
        sizes: Indices = np.bincount(tree)
        made = 0
        levels: list[tuple[Indices, Floats, Indices, Floats]] = []
        while len(sizes):
            level, nodes = Level(sizes), made + np.arange(len(sizes))
            value = criterion.enter(level, order[0])
            features = candidates(order, level, tree[order[0, level.starts]])
            feature, last_left, splits = self._best_cuts(x, order, level, features, criterion)
            splits &= ~criterion.is_pure & (len(levels) < self.max_depth)

            # Left children come first in the next level, and then the right children.
            made, children = made + len(sizes), np.column_stack([nodes, nodes])
            children[splits] = made + np.arange(2 * splits.sum()).reshape(2, -1).T
            beside_cut = order[feature, np.minimum([last_left, last_left + 1], order.shape[1] - 1)]
            threshold = midpoint(*x[feature, beside_cut])
            levels.append((np.where(splits, feature, LEAF), threshold, children, value))

            order, sizes = _partition(order, level, feature, last_left, splits, len(row))
        return Nodes(np.arange(len(counts)), *map(np.concatenate, zip(*levels)))

    def _first_order(self, drawn: Mask) -> Indices:
        """Number the members tree by tree, and list each tree's in the order of each feature."""
        member = np.where(drawn, drawn.cumsum().reshape(drawn.shape) - 1, -1)
        listed = member[:, self.sorted_rows].swapaxes(0, 1).ravel()
        return listed.compress(listed >= 0).reshape(len(self.sorted_rows), -1)

    def _candidates(
        self, x: Floats, trees: int, draw: Lots | None
    ) -> Callable[[Indices, Level, Indices], Indices]:
        """A function that lists the features on offer at each node, lowest column first."""
        if draw is None or self.max_features == len(x):
            return lambda order, level, tree: np.arange(len(x))[:, None].repeat(len(tree), axis=1)
        own_lots = draw(np.arange(trees))

        def drawn(order: Indices, level: Level, tree: Indices) -> Indices:
            lots = own_lots[:, tree] if self.features_per == "tree" else draw(tree)
            if self.features_per == "split" and self.has_ties:
                ends = (pick(x, order[:, at]) for at in (level.starts, level.ends - 1))
                lots += np.equal(*ends)  # a feature that cannot be cut is drawn last
            return np.sort(lots.argsort(axis=0)[: self.max_features], axis=0)

        return drawn

    def _best_cuts(
        self, x: Floats, order: Indices, level: Level, features: Indices, criterion: Criterion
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

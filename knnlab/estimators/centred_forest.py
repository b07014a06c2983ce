"""The centred forest: trees that halve their cells at random, whatever the targets are."""

from numbers import Real

import numpy as np

from knnlab.arrays import Floats, Indices, Seed
from knnlab.checks import as_rng, at_most, one_of, whole_number
from knnlab.estimators.random_forest import draw_rows
from knnlab.estimators.trees import RegressionTrees
from knnlab.numerics.blocks import blocks
from knnlab.numerics.nodes import Nodes, midpoint, side_by_side
from knnlab.numerics.rows import shuffled

MOST_LEAVES = 2**22


class CentredForest(RegressionTrees):
    """Trees that ignore the data: every node halves its cell along a random coordinate.

    The first cell is `box`, a pair (low, high) for every coordinate, or by default the smallest
    box around X. A tree draws `subsample` rows without replacement (None: all).

    With `empty="neighbour"`, a query never enters a half that holds no rows, and goes to the other
    half. With `empty="zero"`, an empty leaf predicts 0. That is the default if `box` is given,
    so `box=(0, 1)` is the forest of the consistency theorem.
    """

    def __init__(
        self,
        n_trees: int = 100,
        depth: int = 6,
        seed: Seed = None,
        subsample: int | None = None,
        box: tuple[float, float] | None = None,
        empty: str | None = None,
    ) -> None:
        self.n_trees, self.depth, self.seed = n_trees, depth, seed
        self.subsample, self.box, self.empty = subsample, box, empty

    def _learn(self) -> None:
        X, y, rng = self.X_, self.y_, as_rng(self.seed)
        (T, D, a, empty), (low, high) = self._checked(), self._first_cell()
        # Pick a coordinate for every node, and halve its cell there.
        has_width = np.flatnonzero(high > low) if (high > low).any() else np.arange(1)
        coordinates = rng.choice(has_width, size=(T, 2**D - 1))
        batches = blocks(T, len(low) * 2**D)
        nodes = side_by_side([_halving_trees(coordinates[some], low, high) for some in batches])
        # Draw a rows for each tree, and average the targets in each leaf.
        self.counts_ = draw_rows(shuffled(X, y, rng), T, a, rng)
        sums, sizes = nodes.totals(X, self.counts_, np.column_stack([y, np.ones(len(y))])).T
        nodes.value[:, 0] = sums / np.maximum(sizes, 1)
        self.nodes_ = nodes if empty == "zero" else nodes.avoiding(sizes == 0)

    def _checked(self) -> tuple[int, int, int, str]:
        trees, depth = whole_number("n_trees", self.n_trees), whole_number("depth", self.depth, 0)
        if np.log2(trees) + depth > np.log2(MOST_LEAVES):
            raise ValueError(
                f"{trees} trees of depth {depth} have over {MOST_LEAVES:,} leaves. "
                "Lower depth or n_trees."
            )
        m, usual = len(self.X_), "neighbour" if self.box is None else "zero"
        rows = m if self.subsample is None else at_most("subsample", self.subsample, m, "rows")
        empty = usual if self.empty is None else one_of("empty", self.empty, ("neighbour", "zero"))
        return trees, depth, rows, empty

    def _first_cell(self) -> tuple[Floats, Floats]:
        X, box = self.X_, self.box
        if box is None:
            return X.min(axis=0), X.max(axis=0)
        is_pair = np.shape(box) == (2,) and all(isinstance(end, Real) for end in box)
        if not is_pair or not -np.inf < box[0] <= X.min() <= X.max() <= box[1] < np.inf:
            raise ValueError(
                f"box must be a finite pair (low, high) around X, which runs from {X.min():g} to "
                f"{X.max():g}, not {box!r}. Leave it out to fit the box to X."
            )
        return np.full(X.shape[1], float(box[0])), np.full(X.shape[1], float(box[1]))


def _halving_trees(coordinates: Indices, low: Floats, high: Floats) -> Nodes:
    """Complete trees on a box. Each row lists one tree's coordinates, level by level."""
    T, cuts = len(coordinates), coordinates.size
    feature, threshold = np.empty(cuts, dtype=int), np.empty(cuts)
    low, high = np.tile(low, (T, 1)), np.tile(high, (T, 1))
    while (n := len(low)) <= cuts:  # a level has n cells, whose cuts are numbered from n − T
        cell, j = np.arange(n), coordinates[:, n // T - 1 : 2 * n // T - 1].ravel()
        start, end = low[cell, j], high[cell, j]
        feature[cell + n - T], threshold[cell + n - T] = j, midpoint(start, end)
        low, high = low.repeat(2, axis=0), high.repeat(2, axis=0)
        high[2 * cell, j] = low[2 * cell + 1, j] = start / 2 + end / 2
    numbers = np.r_[np.arange(cuts), ~np.arange(n)]  # ~i marks leaf i
    return Nodes(numbers[:T], feature, threshold, numbers[T:].reshape(-1, 2), np.zeros((n, 1)))

"""Forests: the mean of many randomised trees."""

from collections.abc import Callable, Iterator
from math import ceil

import numpy as np

from knnlab.estimators.arrays import Floats, Indices, Labels, Seed, blocks, in_threads
from knnlab.estimators.checks import as_rng, one_of, whole_number
from knnlab.estimators.growing import Criterion, Grower
from knnlab.estimators.nodes import LEAF, Nodes, midpoint, side_by_side
from knnlab.estimators.trees import ClassificationTrees, RegressionTrees, Trees

# Both count values of X. A team of trees draws its features from one stream, so its size is part
# of what a seed means. A batch of whole teams is grown at once, and its size only affects speed.
TEAM_ENTRIES, BATCH_ENTRIES = 2**17, 2**19
MAX_CENTRED_LEAVES = 2**22


def _at_most(name: str, value: int, limit: int, what: str) -> int:
    if whole_number(name, value) > limit:
        raise ValueError(f"{name} is {value}, but X has only {limit} {what}. Lower {name}.")
    return int(value)


def _draw_counts(
    X: Floats, y: Labels, trees: int, subsample: int | None, rng: np.random.Generator
) -> Indices:
    """(trees, m): how often each tree draws each row, with replacement if `subsample` is None."""
    m, counts = len(X), np.empty((whole_number("n_trees", trees), len(X)), dtype=np.uint8)
    # Drawing from the sorted rows makes a seed give the same forest in any row order.
    rows = np.lexsort([y, *X.T])
    for batch in blocks(trees, m):
        n = batch.stop - batch.start
        if subsample is None:
            draws = rng.integers(m, size=(n, m)) + m * np.arange(n)[:, None]
            counts[batch, rows] = np.bincount(draws.ravel(), minlength=n * m).reshape(n, m)
        else:
            chosen = np.arange(m) < _at_most("subsample", subsample, m, "rows")
            counts[batch, rows] = rng.permuted(np.tile(chosen, (n, 1)), axis=1)
    return counts


def _draw_lots(streams: list[np.random.Generator], teams: Indices, d: int) -> Floats:
    """d random numbers for each entry of `teams`, from that team's own stream."""
    lots = np.empty((d, len(teams)))
    lots[:, teams.argsort(kind="stable")] = np.hstack(
        [streams[team].random((d, n)) for team, n in zip(*np.unique(teams, return_counts=True))]
    )
    return lots


def _batches(trees: int, entries_each: int, multiple: int) -> Iterator[slice]:
    """One batch for a small forest, and otherwise an even number of equal ones, for the cores."""
    entries = trees * entries_each
    count = 1 if entries <= TEAM_ENTRIES else 2 * ceil(entries / (2 * BATCH_ENTRIES))
    return blocks(trees, 1, multiple * ceil(trees / (count * multiple)))


class _GreedyForest(Trees):
    _criterion: Callable[..., Callable[[Labels, Indices], Criterion]]

    def __init__(
        self,
        n_trees: int = 100,
        min_leaf: int = 5,
        max_features: int | None = None,
        seed: Seed = None,
        subsample: int | None = None,
        features_per: str = "split",
    ) -> None:
        self.n_trees, self.min_leaf, self.max_features = n_trees, min_leaf, max_features
        self.seed, self.subsample, self.features_per = seed, subsample, features_per

    def _learn(self, X: Floats, y: Labels) -> None:
        d, rng = X.shape[1], as_rng(self.seed)
        grower = Grower(
            X,
            y,
            self._criterion(y),
            whole_number("min_leaf", self.min_leaf),
            np.inf,
            d
            if self.max_features is None
            else _at_most("max_features", self.max_features, d, "columns"),
            one_of("features_per", self.features_per, ("split", "tree")),
        )
        counts = _draw_counts(X, y, self.n_trees, self.subsample, rng)
        classes = y.max() + 1 if isinstance(self, ClassificationTrees) else 1
        entries_each = len(X) * max(d, classes)
        team = max(1, TEAM_ENTRIES // entries_each)
        streams = rng.spawn(ceil(len(counts) / team))

        def grow(batch: slice) -> Nodes:
            return grower.grow(
                counts[batch], lambda trees: _draw_lots(streams, (batch.start + trees) // team, d)
            )

        multiple = team if grower.max_features < d else 1
        grown = in_threads(grow, _batches(len(counts), entries_each, multiple), worth_a_thread=1)
        self.nodes_, self.counts_ = side_by_side(grown), counts

    def _out_of_bag(self) -> Floats:
        self._require_fit()
        nodes, unseen = self.nodes_, (self.counts_ == 0)[..., None]
        totals = [
            (nodes.value[nodes.leaves(self.X_[rows])] * unseen[:, rows]).sum(axis=0)
            for rows in blocks(len(self.X_), len(unseen) * nodes.value.shape[1])
        ]
        with np.errstate(invalid="ignore"):
            return np.concatenate(totals) / unseen.sum(axis=0)


class RandomForest(_GreedyForest, RegressionTrees):
    """The mean of greedy regression trees, each grown on its own draw of the rows.

    A tree draws m rows with replacement, or `subsample` rows without. A leaf holds at least
    `min_leaf` different rows. Each split considers `max_features` random columns (None: all).
    `features_per="tree"` draws them once for each tree instead, which can be inconsistent.
    """

    def oob_predict(self) -> Floats:
        """Each row's prediction by the trees that did not draw it. NaN if every tree did."""
        return self._out_of_bag()[:, 0]


class ClassificationForest(_GreedyForest, ClassificationTrees):
    """The same for labels, with Gini impurity. The trees' class shares are averaged."""

    impurity = "gini"

    def oob_predict_proba(self) -> Floats:
        """Each row's class shares by the trees that did not draw it. NaN if every tree did."""
        return self._out_of_bag()


class CentredForest(RegressionTrees):
    """Trees that ignore the data: every node halves its cell along a random coordinate.

    The first cell is `box`, a pair (low, high) for every coordinate, or by default the smallest
    box around X. The consistency theorem has `box=(0, 1)`. A tree draws `subsample` rows without
    replacement (None: all), and predicts 0 in an empty leaf.
    """

    def __init__(
        self,
        n_trees: int = 100,
        depth: int = 6,
        seed: Seed = None,
        subsample: int | None = None,
        box: tuple[float, float] | None = None,
    ) -> None:
        self.n_trees, self.depth, self.seed = n_trees, depth, seed
        self.subsample, self.box = subsample, box

    def _learn(self, X: Floats, y: Floats) -> None:
        rng, depth = as_rng(self.seed), whole_number("depth", self.depth, least=0)
        if np.log2(whole_number("n_trees", self.n_trees)) + depth > np.log2(MAX_CENTRED_LEAVES):
            raise ValueError(
                f"{self.n_trees} trees of depth {depth} have over {MAX_CENTRED_LEAVES:,} leaves. "
                "Lower depth or n_trees."
            )
        low, high = self._first_cell(X)
        nodes = side_by_side(
            [
                _halving_trees(low, high, batch.stop - batch.start, depth, rng)
                for batch in blocks(self.n_trees, len(low) << depth)
            ]
        )
        subsample = len(X) if self.subsample is None else self.subsample
        counts = _draw_counts(X, y, self.n_trees, subsample, rng)

        sums, sizes = np.zeros((2, len(nodes.value)))
        for rows in blocks(len(X), self.n_trees):
            leaves, drawn = nodes.leaves(X[rows]).ravel(), counts[:, rows] * 1.0
            np.add.at(sums, leaves, (drawn * y[rows]).ravel())
            np.add.at(sizes, leaves, drawn.ravel())
        nodes.value[:, 0] = sums / np.maximum(sizes, 1)
        self.nodes_, self.counts_ = nodes, counts

    def _first_cell(self, X: Floats) -> tuple[Floats, Floats]:
        if self.box is None:
            return X.min(axis=0), X.max(axis=0)
        if (
            np.shape(self.box) != (2,)
            or not -np.inf < self.box[0] <= X.min() <= X.max() <= self.box[1] < np.inf
        ):
            raise ValueError(
                f"box must be a finite pair (low, high) around X, which runs from {X.min():g} to "
                f"{X.max():g}, not {self.box!r}. Leave it out to fit the box to X."
            )
        return np.full(X.shape[1], float(self.box[0])), np.full(X.shape[1], float(self.box[1]))


def _halving_trees(
    low: Floats, high: Floats, trees: int, depth: int, rng: np.random.Generator
) -> Nodes:
    """Complete trees with no values yet. Node i has the children trees + 2i and trees + 2i + 1."""
    total, inner = trees * (2 ** (depth + 1) - 1), trees * (2**depth - 1)
    feature, threshold = np.full(total, LEAF), np.zeros(total)
    feature[:inner] = rng.integers(len(low), size=inner)
    children = np.arange(total)[:, None].repeat(2, axis=1)
    children[:inner] = np.arange(trees, total).reshape(-1, 2)

    low, high = np.tile(low, (trees, 1)), np.tile(high, (trees, 1))
    for _ in range(depth):
        cells, level = np.arange(len(low)), slice(len(low) - trees, 2 * len(low) - trees)
        axis = feature[level]
        start, end = low[cells, axis], high[cells, axis]
        threshold[level] = midpoint(start, end)
        low, high = low.repeat(2, axis=0), high.repeat(2, axis=0)
        high[2 * cells, axis] = low[2 * cells + 1, axis] = start / 2 + end / 2
    return Nodes(np.arange(trees), feature, threshold, children, np.zeros((total, 1)))

"""Random forests: draw rows for each tree, grow the trees greedily, and average them.

The average is in `trees.py`, and the search for the best cuts is in `numerics/growing.py`.
"""

import numpy as np
from numpy.random import Generator

from knnlab.arrays import Floats, Indices, Seed
from knnlab.checks import MOST_MEGABYTES, as_rng, at_most, one_of, require_room, whole_number
from knnlab.estimators.trees import ClassificationTrees, RegressionTrees, Trees
from knnlab.numerics.blocks import blocks
from knnlab.numerics.growing import Grower
from knnlab.numerics.rows import shuffled


def draw_rows(rows: Indices, T: int, a: int | None, rng: Generator) -> Indices:
    """How often each of T trees draws each row."""
    m = len(rows)
    counts = np.zeros((T, m), dtype=np.uint8)
    for t in range(T):
        # A subsample of a rows, or a bootstrap sample of m.
        drawn = rng.permutation(m)[:a] if a else rng.integers(m, size=m)
        counts[t] = np.bincount(rows[drawn], minlength=m)
    return counts


class _GreedyForest(Trees):
    def __init__(
        self,
        n_trees: int = 100,
        min_leaf: int = 5,
        max_features: int | None = None,
        seed: Seed = None,
        subsample: int | None = None,
        features_per: str = "split",
        max_megabytes: float = MOST_MEGABYTES,
    ) -> None:
        self.n_trees, self.min_leaf, self.max_features = n_trees, min_leaf, max_features
        self.seed, self.subsample, self.features_per = seed, subsample, features_per
        self.max_megabytes = max_megabytes

    def _learn(self) -> None:
        grower, rng = self._checked_grower(), as_rng(self.seed)
        rows = shuffled(self.X_, self.y_, rng)
        self.counts_ = draw_rows(rows, self.n_trees, self.subsample, rng)
        self.nodes_ = grower.grow(self.counts_, rng)

    def _out_of_bag(self) -> Floats:
        self._require_fit()
        unseen = (self.counts_ == 0)[..., None]
        totals = [
            (self._said(self.X_[rows]) * unseen[:, rows]).sum(axis=0)
            for rows in blocks(len(self.X_), len(unseen) * self.nodes_.value.shape[1])
        ]
        with np.errstate(invalid="ignore"):
            return np.concatenate(totals) / unseen.sum(axis=0)

    def _checked_grower(self) -> Grower:
        (m, d), trees = self.X_.shape, whole_number("n_trees", self.n_trees)
        features = d if self.max_features is None else self.max_features
        grower = Grower(
            self.X_,
            self.y_,
            self._impurity(),
            whole_number("min_leaf", self.min_leaf),
            max_features=at_most("max_features", features, d, "columns"),
            features_per=one_of("features_per", self.features_per, ("split", "tree")),
        )
        # A bootstrap sample holds 1 − 1/e of the rows.
        rows = (
            0.64 * m if self.subsample is None else at_most("subsample", self.subsample, m, "rows")
        )
        mend = "Lower n_trees, or raise min_leaf or max_megabytes."
        require_room(f"{trees:,} trees", trees * grower.bytes_for(rows), mend, self.max_megabytes)
        return grower


class RandomForest(_GreedyForest, RegressionTrees):
    """The mean of greedy regression trees, each grown on its own draw of the rows.

    A tree draws m rows with replacement, or `subsample` rows without. A leaf holds at least
    `min_leaf` different rows. Each split considers `max_features` random columns (None: all).
    `features_per="tree"` draws them once for each tree instead, which can be inconsistent.
    A forest that could need more than `max_megabytes` of memory is refused.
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

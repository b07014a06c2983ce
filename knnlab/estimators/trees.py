"""Greedy trees, and what every model made of trees does with them once they are grown."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from knnlab.estimators.arrays import Floats, Indices, Labels, blocks
from knnlab.estimators.base import TIED_VOTE, Classifier, Estimator, Regressor
from knnlab.estimators.checks import one_of, whole_number
from knnlab.estimators.growing import Criterion, Grower
from knnlab.estimators.impurity import IMPURITIES, ClassImpurity, SquaredError
from knnlab.estimators.nodes import Nodes

MOST_CLASSES, MOST_VOTES = 500, 10**7  # a tree keeps a count for every row and class


class Trees(Estimator):
    """The mean of the trees `nodes_`. Tree t was grown on `counts_[t, i]` copies of row i."""

    nodes_: Nodes
    counts_: Indices

    def _mean_value(self, Q: ArrayLike) -> Floats:
        queries, nodes = self._queries(Q), self.nodes_
        parts = blocks(len(queries), len(nodes.roots) * nodes.value.shape[1])
        return np.concatenate([nodes.value[nodes.leaves(queries[p])].mean(axis=0) for p in parts])


class RegressionTrees(Trees, Regressor):
    def _criterion(self, y: Floats) -> Callable[[Labels, Indices], Criterion]:
        return SquaredError

    def predict(self, Q: ArrayLike) -> Floats:
        return self._mean_value(Q)[:, 0]

    def tree_predictions(self, Q: ArrayLike) -> Floats:
        """(trees, queries): what each tree says."""
        queries = self._queries(Q)
        return self.nodes_.value[self.nodes_.leaves(queries), 0]

    def weights(self, Q: ArrayLike) -> Floats:
        """Each tree shares its part of the weight among the rows in the query's leaf."""
        queries, nodes = self._queries(Q), self.nodes_
        leaf_sizes = np.zeros(len(nodes.value))
        homes, visits = nodes.leaves(self.X_), nodes.leaves(queries)
        np.add.at(leaf_sizes, homes, self.counts_)

        def by_leaf(leaves: Indices, entries: Floats) -> csr_array:
            columns = np.tile(np.arange(leaves.shape[1]), len(leaves))
            shape = len(leaf_sizes), leaves.shape[1]
            return csr_array((entries.ravel(), (leaves.ravel(), columns)), shape)

        shares = by_leaf(homes, self.counts_ / np.maximum(leaf_sizes[homes], 1))
        return (by_leaf(visits, np.ones(visits.shape)).T @ shares).toarray() / len(nodes.roots)


class ClassificationTrees(Trees, Classifier):
    impurity: str

    def _criterion(self, codes: Indices) -> Callable[[Labels, Indices], Criterion]:
        impurity = one_of("impurity", self.impurity, IMPURITIES)
        if (classes := int(codes.max()) + 1) > MOST_CLASSES or classes * len(codes) > MOST_VOTES:
            raise ValueError(
                f"y has {classes:,} different labels in {len(codes):,} rows, "
                "which is too many for a tree. "
                "If they are quantities, use a regressor. Otherwise merge classes, "
                "or use fewer rows."
            )
        return partial(ClassImpurity, classes=classes, impurity=impurity)

    def predict_proba(self, Q: ArrayLike) -> Floats:
        """Each class's share of the query's leaf, averaged over the trees."""
        return self._mean_value(Q)

    def predict(self, Q: ArrayLike) -> Labels:
        """The class with the largest share. A tie goes to the first in `classes_`."""
        shares = self.predict_proba(Q)
        return self.classes_[(shares >= shares.max(axis=1, keepdims=True) - TIED_VOTE).argmax(1)]


def depth_limit(max_depth: int | None) -> float:
    return np.inf if max_depth is None else whole_number("max_depth", max_depth, least=0)


class _OneTree(Trees):
    _criterion: Callable[..., Callable[[Labels, Indices], Criterion]]

    def __init__(self, max_depth: int | None = None, min_leaf: int = 1) -> None:
        self.max_depth, self.min_leaf = max_depth, min_leaf

    def _learn(self, X: Floats, y: Labels) -> None:
        min_leaf, max_depth = whole_number("min_leaf", self.min_leaf), depth_limit(self.max_depth)
        grower = Grower(X, y, self._criterion(y), min_leaf, max_depth, max_features=X.shape[1])
        counts = np.ones((1, len(X)), dtype=np.uint8)
        self.nodes_, self.counts_ = grower.grow(counts), counts


class RegressionTree(_OneTree, RegressionTrees):
    """Cut where the children's total squared error is least, and predict each leaf's mean.

    A leaf holds at least `min_leaf` rows. Equally good cuts go to the lowest column, and then to
    the lowest threshold.
    """


class ClassificationTree(_OneTree, ClassificationTrees):
    """The same for labels. `impurity` is "gini", "entropy" or "misclassification"."""

    def __init__(
        self, max_depth: int | None = None, min_leaf: int = 1, impurity: str = "gini"
    ) -> None:
        super().__init__(max_depth, min_leaf)
        self.impurity = impurity

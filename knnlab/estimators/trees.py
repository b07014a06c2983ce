"""Greedy trees, and what every model made of trees does with them once they are grown."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from knnlab.arrays import Floats, Indices, Labels
from knnlab.checks import one_of, whole_number
from knnlab.estimators.base import TIED_VOTE, Classifier, Estimator, Regressor
from knnlab.estimators.impurities import IMPURITIES
from knnlab.numerics.blocks import blocks, in_threads
from knnlab.numerics.gains import Impurity
from knnlab.numerics.growing import Grower
from knnlab.numerics.nodes import Nodes

MOST_CLASSES, MOST_VOTES = 500, 10**7  # a tree keeps a count for every row and class


class Trees(Estimator):
    """The mean of the trees `nodes_`. Tree t was grown on `counts_[t, i]` copies of row i."""

    nodes_: Nodes
    counts_: Indices

    def _impurity(self) -> Impurity | None:
        """What a cut should lower. None is the squared error."""
        return None

    def _said(self, Q: Floats) -> Floats:
        """(trees, queries, outputs): the value in each query's leaf."""
        return self.nodes_.value[self.nodes_.leaves(Q)]

    def _mean_of_trees(self, Q: Floats) -> Floats:
        return self._said(Q).mean(axis=0)

    def _means(self, Q: ArrayLike) -> Floats:
        Q = self._queries(Q)
        parts = blocks(len(Q), len(self.counts_) * self.nodes_.value.shape[1])
        return np.vstack(in_threads(lambda some: self._mean_of_trees(Q[some]), parts, np.inf))


class RegressionTrees(Trees, Regressor):
    def predict(self, Q: ArrayLike) -> Floats:
        return self._means(Q)[:, 0]

    def tree_predictions(self, Q: ArrayLike) -> Floats:
        """(trees, queries): what each tree says."""
        return self._said(self._queries(Q))[..., 0]

    def weights(self, Q: ArrayLike) -> Floats:
        """Each tree shares its part of the weight among the rows in the query's leaf."""
        self._require_fit()
        # Beside the weights stand the trees, and four numbers for each row in each tree.
        held = sum(table.nbytes for table in self.nodes_) // 8 + 4 * self.counts_.size
        Q = self._queries_to_weigh(Q, held)
        members = self.nodes_.membership(self.X_, self.counts_).T.tocsr()
        sizes = np.maximum(members.sum(axis=1), 1)

        def weights(some: Floats) -> Floats:
            visits: csr_array = self.nodes_.membership(some)
            visits.data /= len(self.counts_) * sizes[visits.indices]
            return (visits @ members).toarray()

        return self._blockwise(weights, Q, len(self.X_))


class ClassificationTrees(Trees, Classifier):
    impurity: str

    def _impurity(self) -> Impurity:
        if (classes := len(self.classes_)) > MOST_CLASSES or classes * len(self.X_) > MOST_VOTES:
            raise ValueError(
                f"y has {classes:,} different labels in {len(self.X_):,} rows, which is too many "
                "for a tree. If they are quantities, use a regressor. Otherwise merge classes, "
                "or use fewer rows."
            )
        return IMPURITIES[one_of("impurity", self.impurity, IMPURITIES)]

    def predict_proba(self, Q: ArrayLike) -> Floats:
        """Each class's share of the query's leaf, averaged over the trees."""
        return self._means(Q)

    def predict(self, Q: ArrayLike) -> Labels:
        """The class with the largest share. A tie goes to the first in `classes_`."""
        shares = self.predict_proba(Q)
        return self.classes_[(shares >= shares.max(axis=1, keepdims=True) - TIED_VOTE).argmax(1)]


class _OneTree(Trees):
    def __init__(self, max_depth: int | None = None, min_leaf: int = 1) -> None:
        self.max_depth, self.min_leaf = max_depth, min_leaf

    def _learn(self) -> None:
        depth = np.inf if self.max_depth is None else whole_number("max_depth", self.max_depth, 0)
        min_leaf = whole_number("min_leaf", self.min_leaf)
        self.counts_ = np.ones((1, len(self.X_)), dtype=np.uint8)
        self.nodes_ = Grower(self.X_, self.y_, self._impurity(), min_leaf, depth).grow(self.counts_)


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

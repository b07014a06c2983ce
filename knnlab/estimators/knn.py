"""k-NN: give weight to the k nearest rows, and take their mean or their vote.

`_space.nearest(Q, k, f)` measures and sorts, and returns `f(near)`. In `near`, each query has a row
of neighbours, nearest first. Copies of a training row may stand there as one, with their seats.
"""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import ArrayLike

from knnlab.arrays import Floats, Indices, Labels, Mask
from knnlab.checks import at_most, each, one_of, whole_number
from knnlab.estimators.base import TIED_VOTE, Classifier, Regressor, Weighted
from knnlab.numerics.neighbours import Neighbours
from knnlab.numerics.search import Search

WEIGHTINGS = ("uniform", "distance")


class _KNN(Weighted):
    """What the mean and the vote share: who the neighbours are, and how much each counts."""

    _space: Search
    _loo_losses: Callable[..., Floats | Mask]

    def __init__(self, k: int = 5, weighting: str = "uniform", metric: str = "euclidean") -> None:
        self.k, self.weighting, self.metric = k, weighting, metric

    def _learn(self) -> None:
        at_most("k", self.k, len(self.X_), "training rows")
        by_distance = one_of("weighting", self.weighting, WEIGHTINGS) == "distance"
        outputs = len(self.classes_) if isinstance(self, Classifier) else 1
        self._space = Search(self.X_, self.y_, self.metric, by_distance, outputs)

    def _shares(self, near: Neighbours) -> Floats:
        """Each neighbour's weight. Tied ones share their seats."""
        w = near.seats() * self._strength(near.distance)
        return w / w.sum(axis=1, keepdims=True)

    def _strength(self, rho: Floats) -> Floats:
        """What a seat is worth: 1, or in proportion to 1/ρ."""
        ones = np.ones_like(rho)
        if self.weighting == "uniform":
            return ones
        # The least ρ over each ρ, so that rows at distance 0 take everything.
        return np.divide(rho[:, :1], rho, out=ones, where=rho > 0)

    def _weights(self, Q: Floats) -> Floats:
        return self._space.nearest(
            Q, self.k, lambda near: self._space.by_row(near, self._shares(near))
        )

    def loo_curve(self, X: ArrayLike, y: ArrayLike, values: Iterable[int]) -> Floats:
        """The leave-one-out error for each k in `values`, from one search."""
        ks, model = each("k", values, whole_number), self._holding(X, y, k=1)
        model._learn()
        totals: list[Floats | Indices] = []
        model._space.visit_left_out(
            int(ks.max()), lambda near: totals.append(model._loo_losses(near, ks).sum(axis=0))
        )
        return np.sum(totals, axis=0) / len(model.X_)

    def _running_means(self, near: Neighbours, values: Floats | Mask, ks: Indices) -> Floats:
        """The weighted mean of the neighbours' values, for every k in `ks`."""
        strength = self._strength(near.distance)
        return near.running_totals(strength * values, ks) / near.running_totals(strength, ks)


class KNNRegressor(_KNN, Regressor):
    """Predict the mean target of the k nearest training rows.

    `weighting` is "uniform" or "distance" (1/distance). `metric` is "euclidean", "manhattan" or
    "chebyshev". Rows tied at the k-th distance share the remaining seats equally.
    """

    def predict(self, Q: ArrayLike) -> Floats:
        Q = self._queries(Q)
        return self._space.nearest(Q, self.k, self._mean)

    def _mean(self, near: Neighbours) -> Floats:
        return np.vecdot(self._shares(near), near.y)  # Σ wᵢyᵢ

    def loo_predict(self) -> Floats:
        """Each training row's prediction from all the other rows."""
        self._require_fit()
        return self._space.nearest_others(self.k, self._mean)

    def _loo_losses(self, near: Neighbours, ks: Indices) -> Floats:
        return self._running_means(near, near.y - self.y_[near.queries, None], ks) ** 2


class KNNClassifier(_KNN, Classifier):
    """Predict the label with most votes among the k nearest training rows.

    The parameters are those of `KNNRegressor`. A tied vote goes to the tied class with the
    nearest member, and then to the first in `classes_`.
    """

    def predict(self, Q: ArrayLike) -> Labels:
        Q = self._queries(Q)
        return self._space.nearest(Q, self.k, self._elected)

    def _elected(self, near: Neighbours) -> Labels:
        return self.classes_[self._winner(near, self._votes(near))]

    def _votes(self, near: Neighbours) -> Floats:
        """(classes, queries): the total weight of each class."""
        return near.by_class(np.add, self._shares(near), 0.0, len(self.classes_))

    def _winner(self, near: Neighbours, votes: Floats) -> Indices:
        """Of the classes that lead, the one with the nearest member."""
        leads = votes >= votes.max(axis=-2, keepdims=True) - TIED_VOTE
        nearest = near.by_class(np.minimum, near.distance, np.inf, len(self.classes_))
        return np.where(leads, nearest, np.inf).argmin(axis=-2)

    def predict_proba(self, Q: ArrayLike) -> Floats:
        """Each class's share of the vote, in the order of `classes_`."""
        Q = self._queries(Q)
        return self._space.nearest(Q, self.k, lambda near: self._votes(near).T)

    def loo_predict(self) -> Labels:
        """Each training row's label as predicted from all the other rows."""
        self._require_fit()
        return self._space.nearest_others(self.k, self._elected)

    def _loo_losses(self, near: Neighbours, ks: Indices) -> Mask:
        is_class = near.y == np.arange(len(self.classes_))[:, None, None]
        votes = np.moveaxis(
            self._running_means(near, is_class, ks), -1, 0
        )  # an election for each k
        return (self._winner(near, votes) != self.y_[near.queries]).T

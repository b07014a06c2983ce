"""The k-nearest-neighbour rules: a vote, a mean, or any function of the k nearest pairs."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from knnlab.estimators.arrays import (
    BLOCK_ENTRIES,
    Floats,
    Indices,
    Labels,
    Mask,
    Seed,
    without_repeats,
)
from knnlab.estimators.base import TIED_VOTE, Classifier, Estimator, Regressor, accuracy, r_squared
from knnlab.estimators.checks import (
    as_labels,
    as_rng,
    as_table,
    each,
    number_classes,
    one_of,
    whole_number,
)
from knnlab.estimators.search import Neighbours, Search

WEIGHTINGS = ("uniform", "distance")

Answer = Callable[[Neighbours], Labels]  # a row for each query of a block


def _checked_k(k: Any, available: int, rows: str = "training rows") -> int:
    if whole_number("k", k) > available:
        raise ValueError(f"k is {k}, but there are only {available} {rows}. Lower k.")
    return int(k)


def _in_order(neighbours: Iterator[Neighbours], answer: Answer, n: int) -> Labels:
    """The answers for n queries, whose blocks come in any order."""
    first = next(neighbours)
    some = answer(first)
    answers = np.empty((n, *some.shape[1:]), some.dtype)
    answers[first.queries] = some
    for near in neighbours:
        answers[near.queries] = answer(near)
    return answers


class _WeightedNeighbours(Estimator):
    """What the vote and the mean share: who the neighbours are, and how much each counts."""

    def __init__(self, k: int = 5, weighting: str = "uniform", metric: str = "euclidean") -> None:
        self.k, self.weighting, self.metric = k, weighting, metric

    def _learn(self, X: Floats, y: Labels) -> None:
        _checked_k(self.k, len(X))
        one_of("weighting", self.weighting, WEIGHTINGS)
        self._search = Search(X, self.metric)

    @property
    def _entries(self) -> int:
        return BLOCK_ENTRIES

    @property
    def _by_distance(self) -> bool:
        return self.weighting == "distance"

    def _points(self, Q: ArrayLike) -> Floats:
        queries = self._queries(Q)
        return self._search.points(queries)

    def _around(self, points: Floats) -> Iterator[Neighbours]:
        return self._search.around(points, self.k, self._entries, exact=self._by_distance)

    def _left_out(self, k: int) -> Iterator[Neighbours]:
        k = _checked_k(k, len(self.X_) - 1, "rows once one is left out")
        return self._search.leaving_one_out(k, self._entries, exact=self._by_distance)

    def _at(self, Q: ArrayLike, answer: Answer) -> Labels:
        """The answer at each query. Repeats are asked once, since on a grid each has many ties."""
        points, repeated = without_repeats(self._points(Q))
        return _in_order(self._around(points), answer, len(points))[repeated]

    def _at_each_row(self, answer: Answer) -> Labels:
        self._require_fit()
        return _in_order(self._left_out(self.k), answer, len(self.X_))

    def _strength(self, near: Neighbours) -> Floats:
        """What a whole seat is worth: 1, or 1/distance. Rows at distance 0 take everything."""
        if not self._by_distance:
            return np.ones_like(near.distance)
        nearest, distance = near.distance[:, :1], near.distance
        return np.divide(nearest, distance, out=np.ones_like(distance), where=distance > 0)

    def _shares(self, near: Neighbours) -> Floats:
        if not self._by_distance:
            return near.seats(self.k) / self.k
        weights = near.seats(self.k) * self._strength(near)
        return weights / weights.sum(axis=1, keepdims=True)

    def _running_means(self, near: Neighbours, values: Floats | Mask, ks: Indices) -> Floats:
        """The weighted mean of the neighbours' values, for every k in `ks`."""
        strength = self._strength(near)
        return near.running_totals(strength * values, ks) / strength.cumsum(axis=1)[:, ks - 1]

    def weights(self, Q: ArrayLike) -> Floats:
        """The (queries, m) array of each training row's weight in each prediction."""
        points = self._points(Q)
        W = np.zeros((len(points), len(self.X_)))
        for near in self._around(points):
            W[near.queries[:, None], near.rows] = self._shares(near)
        return W


class KNNRegressor(_WeightedNeighbours, Regressor):
    """Predict the mean target of the k nearest training rows.

    `weighting` is "uniform" or "distance" (1/distance). `metric` is "euclidean", "manhattan" or
    "chebyshev". Rows tied at the k-th distance share the remaining seats equally.
    """

    def predict(self, Q: ArrayLike) -> Floats:
        return self._at(Q, self._means)

    def loo_predict(self) -> Floats:
        """Each training row's prediction from all the other rows."""
        return self._at_each_row(self._means)

    def loo_curve(self, X: ArrayLike, y: ArrayLike, values: Iterable[int]) -> Floats:
        """The leave-one-out mean squared error for each k in `values`, from one search."""
        ks, model = each("k", values, whole_number), self._with(k=1).fit(X, y)
        total = np.zeros(len(ks))
        for near in model._left_out(int(ks.max())):
            residuals = model.y_[near.rows] - model.y_[near.queries, None]
            total += np.square(model._running_means(near, residuals, ks)).sum(axis=0)
        return total / len(model.y_)

    def _means(self, near: Neighbours) -> Floats:
        return np.vecdot(self._shares(near), self.y_[near.rows])


class KNNClassifier(_WeightedNeighbours, Classifier):
    """Predict the label with most votes among the k nearest training rows.

    The parameters are those of `KNNRegressor`. A tied vote goes to the tied class with the
    nearest member, and then to the first in `classes_`.
    """

    @property
    def _entries(self) -> int:
        return BLOCK_ENTRIES // len(self.classes_)  # votes are tallied for each class

    def predict(self, Q: ArrayLike) -> Labels:
        return self._at(Q, self._elected)

    def predict_proba(self, Q: ArrayLike) -> Floats:
        """Each class's share of the vote, in the order of `classes_`."""
        return self._at(Q, lambda near: self._votes(near).T)

    def loo_predict(self) -> Labels:
        """Each training row's label as predicted from all the other rows."""
        return self._at_each_row(self._elected)

    def loo_curve(self, X: ArrayLike, y: ArrayLike, values: Iterable[int]) -> Floats:
        """The leave-one-out error rate for each k in `values`, from one search."""
        ks, model = each("k", values, whole_number), self._with(k=1).fit(X, y)
        mistakes = np.zeros(len(ks))
        for near in model._left_out(int(ks.max())):
            is_class = model._codes[near.rows] == np.arange(len(model.classes_))[:, None, None]
            winners = model._winners(near, model._running_means(near, is_class, ks))
            mistakes += (winners != model._codes[near.queries, None]).sum(axis=0)
        return mistakes / len(model.X_)

    def _per_class(
        self, near: Neighbours, combine: np.ufunc, values: Floats, start: float
    ) -> Floats:
        """Combine each query's values class by class, into a (classes, queries) table."""
        n = len(near.queries)
        table = np.full(len(self.classes_) * n, start)
        cells = self._codes[near.rows] * n + np.arange(n)[:, None]
        combine.at(table, cells.ravel(), values.ravel())
        return table.reshape(-1, n)

    def _votes(self, near: Neighbours) -> Floats:
        return self._per_class(near, np.add, self._shares(near), start=0.0)

    def _winners(self, near: Neighbours, votes: Floats) -> Indices:
        """The winning class in each election. `votes` is (classes, queries, elections)."""
        nearest_member = self._per_class(near, np.minimum, near.distance, start=np.inf)
        leads = votes >= votes.max(axis=0) - TIED_VOTE
        return np.where(leads, nearest_member[..., None], np.inf).argmin(axis=0)

    def _elected(self, near: Neighbours) -> Labels:
        return self.classes_[self._winners(near, self._votes(near)[..., None])[:, 0]]


class KNNRule(Estimator):
    """Predict `phi(x, X_near, y_near)`: any function of the query and its k nearest pairs.

    The pairs come nearest first. `phi` needs exactly k of them, so seats cannot be shared:
    tied rows come in a random order, drawn from `seed` when the rule is fitted.
    """

    def __init__(
        self,
        phi: Callable[[Floats, Floats, Labels], Any],
        k: int = 5,
        metric: str = "euclidean",
        seed: Seed = 0,
    ) -> None:
        self.phi, self.k, self.metric, self.seed = phi, k, metric, seed

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        if not callable(self.phi):
            raise ValueError(f"phi must be a function phi(x, X_near, y_near), not {self.phi!r}.")
        table = as_table(X, "X")
        labels = as_labels(y, len(table))
        _checked_k(self.k, len(table))
        # Sorting before the shuffle makes the draw independent of the order of the rows.
        sorted_rows = np.lexsort([number_classes(labels)[1], *table.T])
        priority = as_rng(self.seed).permutation(len(table))[sorted_rows.argsort()]
        self._search = Search(table, self.metric)
        self.y_, self._priority = labels, priority
        self._keep_inputs(table, X)
        return self

    def predict(self, Q: ArrayLike) -> Labels:
        queries = self._queries(Q)
        answers: list[Any] = [None] * len(queries)
        for near in self._search.around(self._search.points(queries), self.k, exact=False):
            order = np.lexsort([self._priority[near.rows], near.distance])[:, : self.k]
            for query, rows in zip(near.queries, np.take_along_axis(near.rows, order, axis=1)):
                answers[query] = self.phi(queries[query], self.X_[rows], self.y_[rows])
        return np.array(answers, dtype=object if self.y_.dtype == object else None)

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """R² if the rule predicts floats, and otherwise the share of right labels."""
        predicted = self.predict(X)
        return (r_squared if predicted.dtype.kind == "f" else accuracy)(predicted, y)

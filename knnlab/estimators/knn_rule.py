"""The general k-NN rule: any function of the query and its k nearest pairs."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from knnlab.arrays import Floats, Indices, Labels, Seed
from knnlab.checks import as_rng, at_most
from knnlab.estimators.base import Estimator
from knnlab.estimators.scores import accuracy, r_squared
from knnlab.numerics.neighbours import Neighbours
from knnlab.numerics.rows import shuffled
from knnlab.numerics.search import Search
from knnlab.tables import number_classes, require_same_order


class KNNRule(Estimator):
    """Predict `phi(x, X_near, y_near)`: any function of the query and its k nearest pairs.

    The pairs come nearest first. `phi` needs exactly k of them, so seats cannot be shared:
    tied rows come in a random order, drawn from `seed` when the rule is fitted.
    """

    _space: Search

    def __init__(
        self,
        phi: Callable[[Floats, Floats, Labels], Any],
        k: int = 5,
        metric: str = "euclidean",
        seed: Seed = 0,
    ) -> None:
        self.phi, self.k, self.metric, self.seed = phi, k, metric, seed

    def _learn(self) -> None:
        if not callable(self.phi):
            raise ValueError(f"phi must be a function phi(x, X_near, y_near), not {self.phi!r}.")
        at_most("k", self.k, len(self.X_), "training rows")
        self._queue = shuffled(self.X_, number_classes(self.y_)[1], as_rng(self.seed))
        # The search labels each row with its place in the queue.
        self._space = Search(self.X_, self._queue.argsort(), self.metric, exact=False)

    def predict(self, Q: ArrayLike) -> Labels:
        Q = self._queries(Q)
        nearest = self._space.nearest(Q, self.k, self._seated)
        answers = [self.phi(x, self.X_[rows], self.y_[rows]) for x, rows in zip(Q, nearest)]
        return np.array(answers, dtype=object if self.y_.dtype == object else None)

    def _seated(self, near: Neighbours) -> Indices:
        order = np.lexsort([near.y, near.distance])[:, : self.k]
        return self._queue[np.take_along_axis(near.y, order, axis=1)]

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """R² if the rule predicts floats, and otherwise the share of right labels."""
        require_same_order(X, y=y, sample_weight=sample_weight)
        predicted = self.predict(X)
        return (r_squared if predicted.dtype.kind == "f" else accuracy)(predicted, y, sample_weight)

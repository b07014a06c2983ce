"""What every estimator shares. A regressor need only say how it weights the training rows."""

from collections.abc import Callable
from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from knnlab.arrays import Floats, Indices, Labels
from knnlab.checks import MOST_MEGABYTES, require_room
from knnlab.estimators.protocol import Parametrised
from knnlab.estimators.scores import accuracy, r_squared
from knnlab.numerics.blocks import by_blocks, times
from knnlab.numerics.space import Space
from knnlab.tables import (
    as_labels,
    as_queries,
    as_table,
    as_targets,
    column_names,
    number_classes,
    require_same_order,
)

TIED_VOTE = 1e-9  # class shares this close differ only by rounding


class Estimator(Parametrised):
    """A rule that keeps its sample. `fit` checks the parameters."""

    X_: Floats
    y_: Labels
    n_features_in_: int
    _fitted_with: dict[str, Any]
    _space: Space | None = None  # the rows, for a method that measures distances to them

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from X, which has a row for each point, and y, which has a value for each row."""
        fitted = self._holding(X, y)  # a copy, so that a refused fit leaves the last one whole
        fitted._learn()
        vars(self).update(vars(fitted))
        return self

    def _holding(self, X: ArrayLike, y: ArrayLike, **changes: Any) -> Self:
        """A copy that holds this sample, and has not yet learnt from it."""
        require_same_order(X, y=y)
        model = copy(self).set_params(**changes)
        model.X_, model.columns_ = as_table(X, "X"), column_names(X)
        model.n_features_in_, model._fitted_with = model.X_.shape[1], model.get_params()
        model._keep_targets(y)
        return model

    def _keep_targets(self, y: ArrayLike) -> None:
        self.y_ = as_labels(y, len(self.X_))

    def _learn(self) -> None:
        """Whatever the method does once, before any query."""

    def _require_fit(self) -> None:
        if not hasattr(self, "X_"):
            raise ValueError(f"This {type(self).__name__} is not fitted. Call fit(X, y) first.")
        for name, value in self._fitted_with.items():
            if getattr(self, name) is not value and not np.array_equal(getattr(self, name), value):
                raise ValueError(f"{name} has changed since the fit. Call fit(X, y) again.")

    def _queries(self, Q: ArrayLike) -> Floats:
        self._require_fit()
        queries = as_queries(Q, self.X_, self.columns_)
        if self._space:
            self._space.require_near(queries)
        return queries


class Weighted(Estimator):
    """A rule that gives each training row a weight in each prediction."""

    def _weights(self, Q: Floats) -> Floats:
        raise NotImplementedError

    def weights(self, Q: ArrayLike) -> Floats:
        """The (queries, m) array W of the rows' weights. A regressor's `predict(Q)` is `W @ y`."""
        return self._blockwise(self._weights, self._queries_to_weigh(Q), len(self.X_))

    def _blockwise(self, work: Callable[[Floats], Floats], Q: Floats, *width: int) -> Floats:
        """`work(Q)`, a few queries at a time, so that no table of all the pairs is needed."""
        return by_blocks(
            lambda rows: work(Q[rows]), (len(Q), *width), self.X_, self._is_thread_safe()
        )

    def _is_thread_safe(self) -> bool:
        return True

    def _queries_to_weigh(
        self, Q: ArrayLike, spent: int = 0, limit: float = MOST_MEGABYTES
    ) -> Floats:
        """The queries, if a table of them against the rows fits beside `spent` other numbers."""
        queries, m = self._queries(Q), len(self.X_)
        what = f"A table of {len(queries):,} queries by {m:,} rows"
        require_room(what, 8 * (len(queries) * m + spent), "Ask for fewer at a time.", limit)
        return queries


class Regressor(Weighted):
    """Predicts a number, as a weighted sum of the training targets."""

    _role = "regressor"

    def _keep_targets(self, y: ArrayLike) -> None:
        self.y_ = as_targets(y, len(self.X_))

    def predict(self, Q: ArrayLike) -> Floats:
        """A number for each row of Q."""
        return self._blockwise(self._predict, self._queries(Q))

    def _predict(self, Q: Floats) -> Floats:
        return times(self._weights(Q), self.y_)  # W @ y

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """R²: the share of the variance of y that the predictions explain."""
        require_same_order(X, y=y, sample_weight=sample_weight)
        return r_squared(self.predict(X), y, sample_weight)


class Classifier(Estimator):
    """Predicts a label, of any type. `y_` holds each row's place in `classes_`."""

    _role = "classifier"
    y_: Indices

    def _keep_targets(self, y: ArrayLike) -> None:
        self.classes_, self.y_ = number_classes(as_labels(y, len(self.X_)))

    def predict(self, Q: ArrayLike) -> Labels:
        """A label for each row of Q."""
        raise NotImplementedError

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The share of the labels that are predicted rightly."""
        require_same_order(X, y=y, sample_weight=sample_weight)
        return accuracy(self.predict(X), y, sample_weight)

"""What every estimator shares: parameters, fitting, queries, and scikit-learn's protocol."""

from functools import cache
from inspect import signature
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from knnlab.estimators.arrays import Floats, Indices, Labels, unit_of
from knnlab.estimators.checks import (
    as_labels,
    as_table,
    as_targets,
    column_names,
    number_classes,
    one_of,
)

TIED_VOTE = 1e-9  # class shares this close differ only by rounding


@cache
def _parameters(rule: type) -> tuple[str, ...]:
    """Reading a signature takes as long as a small fit, so it is read once."""
    return tuple(signature(rule).parameters)


class Estimator:
    """A rule whose parameters are the arguments of its `__init__`. `fit` checks them."""

    X_: Floats
    columns_: list[Any] | None

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        rule: type = type(self)
        return {name: getattr(self, name) for name in _parameters(rule)}

    def set_params(self, **changes: Any) -> Self:
        known = self.get_params()
        vars(self).update({one_of("A parameter", name, known): v for name, v in changes.items()})
        return self

    def __sklearn_tags__(self) -> Any:
        """Only scikit-learn calls this, so it is already loaded."""
        from sklearn import utils

        tags = utils.Tags(estimator_type=None, target_tags=utils.TargetTags(required=True))
        if isinstance(self, Regressor):
            tags.estimator_type, tags.regressor_tags = "regressor", utils.RegressorTags()
        elif isinstance(self, Classifier):
            tags.estimator_type, tags.classifier_tags = "classifier", utils.ClassifierTags()
        elif hasattr(self, "transform"):
            tags.target_tags.required, tags.transformer_tags = False, utils.TransformerTags()
        return tags

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self.get_params().items())
        return f"{type(self).__name__}({settings})"

    def _with(self, **changes: Any) -> Self:
        """An unfitted copy with some parameters changed."""
        return type(self)(**self.get_params() | changes)

    def _keep_inputs(self, table: Floats, given: ArrayLike) -> None:
        """Call last in `fit`, so that a refused fit leaves the earlier one whole."""
        self.X_, self.columns_, self.n_features_in_ = table, column_names(given), table.shape[1]
        self._fitted_with = self.get_params()

    def _require_fit(self) -> None:
        if not hasattr(self, "X_"):
            raise ValueError(f"This {type(self).__name__} is not fitted. Call fit(X, y) first.")
        for name, value in self._fitted_with.items():
            if getattr(self, name) is not value and not np.array_equal(getattr(self, name), value):
                raise ValueError(f"{name} has changed since the fit. Call fit(X, y) again.")

    def _queries(self, Q: ArrayLike) -> Floats:
        """Q as a table whose columns are those of the training inputs."""
        self._require_fit()
        if hasattr(Q, "to_frame") and self.columns_:  # a Series: one named row, or one named column
            Q = Q.to_frame().T if set(Q.to_frame().index) == set(self.columns_) else Q.to_frame()
        table, names, d = as_table(Q, "Q"), column_names(Q), self.X_.shape[1]
        if names and self.columns_ and names != self.columns_:
            if set(names) != set(self.columns_) or not len(set(names)) == len(names) == d:
                raise ValueError(
                    f"Q has the columns {names}, but the model was fitted on {self.columns_}. "
                    "Pass the same columns, each under a name of its own."
                )
            table = table[:, [names.index(name) for name in self.columns_]]
        if table.shape[1] != d:
            raise ValueError(
                f"Q has {table.shape[1]} column(s), but the model was fitted on {d}. "
                "Give each query a row; a single query is written [[x1, x2, ...]]."
            )
        return table


class Regressor(Estimator):
    """Predicts a number, as a weighted sum of the training targets."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from X, which has a row for each point, and y, which has a value for each row."""
        table = as_table(X, "X")
        targets = as_targets(y, len(table))
        self._learn(table, targets)
        self.y_ = targets
        self._keep_inputs(table, X)
        return self

    def _learn(self, X: Floats, y: Floats) -> None:
        raise NotImplementedError

    def predict(self, Q: ArrayLike) -> Floats:
        """A number for each row of Q."""
        raise NotImplementedError

    def weights(self, Q: ArrayLike) -> Floats:
        """The (queries, m) array W for which `predict(Q)` is `W @ y`."""
        raise NotImplementedError

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """R²: the share of the variance of y that the predictions explain."""
        return r_squared(self.predict(X), y)


class Classifier(Estimator):
    """Predicts a label, of any type."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from X, which has a row for each point, and y, which has a value for each row."""
        table = as_table(X, "X")
        classes, codes = number_classes(as_labels(y, len(table)))
        self._learn(table, codes)
        self.classes_, self._codes = classes, codes
        self._keep_inputs(table, X)
        return self

    def _learn(self, X: Floats, codes: Indices) -> None:
        raise NotImplementedError

    def predict(self, Q: ArrayLike) -> Labels:
        """A label for each row of Q."""
        raise NotImplementedError

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """The share of the labels that are predicted rightly."""
        return accuracy(self.predict(X), y)


def r_squared(predicted: Floats, y: ArrayLike) -> float:
    """1 − (mean squared error)/(variance of y). For a constant y: 1 if exact, and otherwise 0."""
    targets = as_targets(y, len(predicted))
    unit = unit_of(targets)
    error, spread = np.mean(((predicted - targets) / unit) ** 2), np.var(targets / unit)
    return float(1 - error / spread if np.ptp(targets) else error < 1e-24)


def accuracy(predicted: Labels, y: ArrayLike) -> float:
    return float(np.mean(predicted == as_labels(y, len(predicted))))

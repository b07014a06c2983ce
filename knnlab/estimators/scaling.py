"""Put features on a common scale."""

import sys
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from knnlab.arrays import Floats, Labels
from knnlab.checks import one_of
from knnlab.estimators.base import Estimator
from knnlab.numerics.space import varying_columns
from knnlab.tables import as_queries


class Standardiser(Estimator):
    """Subtract each column's training mean, and divide by its training standard deviation.

    A constant column is left alone. Dividing by a deviation that is only rounding error would
    turn that error into a feature.
    """

    _role = "transformer"

    def __init__(self) -> None:
        pass

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        """Measure the columns of X. It takes a y only to fit into a pipeline."""
        return super().fit(X, [])

    def _keep_targets(self, y: ArrayLike) -> None:
        pass

    def _learn(self) -> None:
        X, varies = self.X_, varying_columns(self.X_)
        low, span = X.min(axis=0), np.ptp(X, axis=0)
        unit_range = (X - low) / np.where(varies, span, 1)  # whose squares cannot overflow
        self.mean_ = np.where(varies, low + span * unit_range.mean(axis=0), 0)
        self.scale_ = np.where(varies, span * unit_range.std(axis=0), 1)

    def _scaled(self, X: Floats) -> Floats:
        return (X - self.mean_) / self.scale_

    def transform(self, X: ArrayLike) -> Floats:
        Z = self._scaled(self._queries(X))
        if not self._wants_pandas():
            return Z
        from pandas import DataFrame

        index = X.index if isinstance(X, DataFrame) else None
        return DataFrame(Z, index, self.get_feature_names_out())

    def fit_transform(self, X: ArrayLike, y: Any = None) -> Floats:
        return self.fit(X).transform(X)

    def inverse_transform(self, X: ArrayLike) -> Floats:
        """The rows in their own units again."""
        self._require_fit()
        names = list(self.feature_names_in_) if hasattr(self, "feature_names_in_") else None
        return as_queries(X, self.X_, names) * self.scale_ + self.mean_

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> Labels:
        """The training columns' names, or x0, x1, … if they had none."""
        self._require_fit()
        numbered = [f"x{j}" for j in range(self.n_features_in_)]
        names = getattr(self, "feature_names_in_", numbered)
        given = np.array(names if input_features is None else input_features, dtype=object)
        if len(given) != len(names) or (names is not numbered and list(given) != list(names)):
            raise ValueError(f"input_features must name the columns {list(names)}.")
        return given

    def set_output(self, *, transform: str | None = None) -> Self:
        """With "pandas", `transform` returns a DataFrame, and with "default" an array."""
        if transform is not None:  # scikit-learn's `clone` keeps an attribute of this name
            choice = one_of("transform", transform, ("default", "pandas"))
            self._sklearn_output_config = {"transform": choice}
        return self

    def _wants_pandas(self) -> bool:
        sklearn = sys.modules.get("sklearn")
        usual = sklearn.get_config()["transform_output"] if sklearn else "default"
        return getattr(self, "_sklearn_output_config", {}).get("transform", usual) == "pandas"

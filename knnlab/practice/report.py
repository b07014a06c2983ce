"""What a comparison found."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from knnlab.arrays import Floats, Indices, Labels, Mask
from knnlab.checks import one_of
from knnlab.datasets.csv_file import like_loaded
from knnlab.estimators.scaling import Standardiser
from knnlab.theory.simulation import Estimate, mean_of

SHOWN_PARAMETERS = ("k", "bandwidth", "lam", "min_leaf", "max_features")


@dataclass(repr=False)
class Comparison:
    """Tuned `models`, and their `predictions` for the held-out `test_rows`, with targets `y`.

    `is_new` marks the held-out rows whose inputs are in no training row.
    """

    is_classification: bool
    scaler: Standardiser
    test_rows: Indices
    y: Labels
    is_new: Mask
    predictions: dict[str, Labels]
    models: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def measure(self) -> str:
        return "error rate" if self.is_classification else "root mean squared error"

    def losses(self, method: str) -> Floats:
        """For each held-out row: 1 for a wrong label, or the squared error of a number."""
        predicted = self.predictions[one_of("method", method, self.predictions)]
        return 1.0 * (predicted != self.y) if self.is_classification else (predicted - self.y) ** 2

    def error(self, method: str, new_only: bool = False) -> Estimate:
        """The error rate, or the root mean squared error, with its standard error."""
        losses = self.losses(method)[self.is_new if new_only else slice(None)]
        loss = mean_of(losses)
        if self.is_classification:
            # Two extra hits and two extra misses keep a clean sheet from claiming certainty.
            return Estimate(loss.mean, mean_of(np.r_[losses, 0, 0, 1, 1]).se)
        return Estimate(np.sqrt(loss.mean), loss.se / (2 * np.sqrt(loss.mean) or 1))

    def gap(self, method: str, other: str) -> Estimate:
        """How much more `method` errs. They share their rows, so they are compared row by row."""

        def influence(name: str) -> Floats:
            """Each row's effect on the error: the slope of a square root is 1/(2√·)."""
            slope = 1 if self.is_classification else 1 / (2 * self.error(name).mean or 1)
            return slope * self.losses(name)

        difference = self.error(method).mean - self.error(other).mean
        return Estimate(difference, mean_of(influence(method) - influence(other)).se)

    def predict(self, rows: Any, method: str) -> Labels:
        """Predictions for new rows in the table's own terms: a DataFrame, a dict or an array."""
        model = self.models[one_of("method", method, self.models)]
        if self.scaler.columns_ and hasattr(rows, "keys"):
            rows = like_loaded(rows, self.scaler.columns_)
        return model.predict(self.scaler.transform(rows))

    def _choice(self, method: str) -> str:
        if method not in self.models:
            return "the most common class" if self.is_classification else "the mean"
        chosen = self.models[method].get_params().items()
        return ", ".join(f"{name} = {value}" for name, value in chosen if name in SHOWN_PARAMETERS)

    def __repr__(self) -> str:
        methods = list(self.predictions)
        best = min(methods, key=lambda method: float(self.error(method).mean))
        columns = {
            "method": methods,
            "error": [repr(self.error(method)) for method in methods],
            "behind the best": ["" if m == best else repr(self.gap(m, best)) for m in methods],
        }
        if 1 < self.is_new.sum() < len(self.y):
            columns["on new inputs"] = [repr(self.error(m, new_only=True)) for m in methods]
        columns["chosen"] = [self._choice(method) for method in methods]
        cells = [[heading, *column] for heading, column in columns.items()]
        padded = [[cell.ljust(max(map(len, column))) for cell in column] for column in cells]
        heading = (
            f"{'Classification' if self.is_classification else 'Regression'}, "
            f"judged by {self.measure}. "
            f"{len(self.scaler.X_):,} rows to learn from, and {len(self.y):,} held out."
        )
        return "\n".join(
            [heading, *("   ".join(row).rstrip() for row in zip(*padded)), *self.notes]
        )

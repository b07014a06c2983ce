"""What `score` returns."""

import numpy as np
from numpy.typing import ArrayLike

from knnlab.arrays import Floats, Labels
from knnlab.numerics.space import unit_of
from knnlab.tables import as_labels, as_row_weights, as_targets


def r_squared(predicted: Floats, y: ArrayLike, sample_weight: ArrayLike | None) -> float:
    """1 − (mean squared error)/(variance of y). For a constant y: 1 if exact, and otherwise 0."""
    targets, w = as_targets(y, len(predicted)), as_row_weights(sample_weight, len(predicted))
    gaps = np.array([predicted - targets, np.average(targets, weights=w) - targets])
    error, spread = (gaps / unit_of(targets)) ** 2 @ w / w.sum()
    return float(1 - error / spread if np.ptp(targets[w > 0]) else error < 1e-24)


def accuracy(predicted: Labels, y: ArrayLike, sample_weight: ArrayLike | None) -> float:
    is_right = predicted == as_labels(y, len(predicted))
    return float(np.average(is_right, weights=as_row_weights(sample_weight, len(predicted))))

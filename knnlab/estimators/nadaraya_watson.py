"""Nadaraya-Watson: the mean of the targets, weighted by a kernel around the query.

`_weights` is the method. The base class, `Regressor`, multiplies them by the targets.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from knnlab.arrays import Floats
from knnlab.checks import each, number_or_loo, one_of, positive, require_a_row_to_spare
from knnlab.estimators.base import Regressor
from knnlab.estimators.kernels import SMOOTHING_KERNELS
from knnlab.notices import EdgeWarning, EmptyWindowWarning, warn
from knnlab.numerics.bandwidth import bandwidth_range, best_bandwidths
from knnlab.numerics.blocks import by_blocks, times
from knnlab.numerics.distances import Distances
from knnlab.progress import progress

MAX_SEARCH_WORK = 4e8  # m² times the cost of one pair; about half a minute


class NadarayaWatson(Regressor):
    """Predict the mean of the targets, weighted by K((x − xᵢ)/bandwidth).

    `kernel` is "gaussian", "box" (the cube of side `bandwidth`), "epanechnikov" or "triangular"
    (both of radius `bandwidth`). `bandwidth="loo"` minimises the leave-one-out error; the result
    is `bandwidth_`. A query with an empty window gets NaN, and a warning.
    """

    _space: Distances

    def __init__(self, bandwidth: float | str = "loo", kernel: str = "gaussian") -> None:
        self.bandwidth, self.kernel = bandwidth, kernel

    def _weights(self, Q: Floats, own: slice | None = None) -> Floats:
        u = self._space.window(Q, self.bandwidth_, own)
        K = SMOOTHING_KERNELS[self.kernel](u)
        return K / K.sum(axis=1, keepdims=True)

    def _learn(self) -> None:
        self._space = Distances(self.X_, one_of("kernel", self.kernel, SMOOTHING_KERNELS))
        self.bandwidth_ = number_or_loo("bandwidth", self.bandwidth) or self._best_bandwidth()

    @np.errstate(invalid="ignore")  # an empty window is 0/0
    def predict(self, Q: ArrayLike) -> Floats:
        return self._warn_if_empty(super().predict(Q))

    @np.errstate(invalid="ignore")
    def weights(self, Q: ArrayLike) -> Floats:
        return self._warn_if_empty(super().weights(Q))

    @np.errstate(invalid="ignore")
    def loo_predict(self) -> Floats:
        """Each training row's prediction from all the other rows."""
        self._require_fit()
        return self._warn_if_empty(self._left_out(self.bandwidth_, self.y_))

    def loo_curve(self, X: ArrayLike, y: ArrayLike, values: Iterable[float]) -> Floats:
        """The leave-one-out mean squared error at each bandwidth; NaN where a window is empty."""
        bandwidths, model = each("bandwidth", values, positive), self._holding(X, y, bandwidth=1.0)
        model._learn()
        errors = np.empty(len(bandwidths))
        with progress("trying bandwidths", len(bandwidths)) as reached:
            for i, h in enumerate(bandwidths):
                errors[i] = np.mean((model._left_out(h, model.y_) - model.y_) ** 2)
                reached(i + 1)
        if np.isnan(errors).any():
            widest = bandwidths[np.isnan(errors)].max()
            message = f"Up to bandwidth {widest:g} some row has an empty window, giving NaN."
            warn(message, EmptyWindowWarning)
        return errors

    @np.errstate(invalid="ignore")
    def _left_out(self, h: float, y: Floats) -> Floats:
        """Move to the bandwidth h, and smooth y at each row without that row."""
        require_a_row_to_spare(len(y))
        self.bandwidth_, X = h, self.X_
        return by_blocks(lambda rows: times(self._weights(X[rows], own=rows), y), y.shape, X)

    def _best_bandwidth(self) -> float:
        m, d = self.X_.shape
        if m > (most := int(np.sqrt(MAX_SEARCH_WORK / self._cost_per_pair(d)))):
            raise ValueError(
                f'bandwidth="loo" can afford {most:,} rows of this width, and X has {m:,}. '
                "Fit on a random subset, and pass the bandwidth_ found there."
            )
        y = (self.y_ - self.y_.min()) / (np.ptp(self.y_) or 1)

        def error_at(h: float) -> float:
            # An empty window is scored as the overall mean. To forbid it would let one isolated
            # row force a wide bandwidth on all the others.
            return np.mean((np.nan_to_num(self._left_out(h, y), nan=y.mean()) - y) ** 2)

        low, high = bandwidth_range(self.X_)
        winners = best_bandwidths(error_at, low, high, points=17, halvings=5)
        best = float(winners.max())  # of equally good fits, the smoothest
        if low in winners or high in winners:
            meaning = "one global fit" if best == high else "no smoothing beyond the nearest rows"
            warn(
                f"The best bandwidth, {best:.3g}, is at the edge of the range searched "
                f"({low:.3g} to {high:.3g}): leave-one-out favours {meaning}.",
                EdgeWarning,
            )
        return best

    def _cost_per_pair(self, d: int) -> float:
        return 1 + d / 20

    def _warn_if_empty(self, answers: Floats) -> Floats:
        if empty := np.isnan(answers.reshape(len(answers), -1)[:, 0]).sum():
            warn(
                f"With bandwidth {self.bandwidth_:g}, the window is empty for {empty} of "
                f'{len(answers)} queries, which get NaN. Widen it, or use kernel="gaussian".',
                EmptyWindowWarning,
            )
        return answers

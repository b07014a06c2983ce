"""Kernel smoothers: a weighted mean (Nadaraya-Watson) or a weighted line (local linear).

Each has two forms. `_from_weights` finds the weight of every row, and is safe on any input.
`_from_sums` needs only a few kernel-weighted sums, and is several times quicker. It answers NaN
where it does not apply or has lost its digits, and there the weights answer instead.
"""

import warnings
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from knnlab.estimators.arrays import (
    CACHE_ENTRIES,
    Floats,
    blocks,
    in_threads,
    typical_row,
    unit_of,
)
from knnlab.estimators.bandwidth import bandwidth_range, minimise_on_log_scale
from knnlab.estimators.base import Regressor
from knnlab.estimators.checks import each, one_of, positive, require_a_row_to_spare
from knnlab.estimators.distances import Distances
from knnlab.estimators.planes import plane_heights, plane_weights
from knnlab.estimators.windows import KERNELS, Windows

MAX_SEARCH_WORK = 4e8  # m² times the cost of one pair; about half a minute
FAINT = 1e-100  # below this, a sum of heights may be spoilt by those that underflow
MOST_FEATURES_BY_SUMS = 12  # a plane takes about d²/2 sums


class NadarayaWatson(Regressor):
    """Predict the mean of the targets, weighted by K((x − xᵢ)/bandwidth).

    `kernel` is "gaussian", "box" (the cube of side `bandwidth`), "epanechnikov" or "triangular"
    (both of radius `bandwidth`). `bandwidth="loo"` minimises the leave-one-out error; the result
    is `bandwidth_`. A query with an empty window gets NaN, and a warning.
    """

    def __init__(self, bandwidth: float | str = "loo", kernel: str = "gaussian") -> None:
        self.bandwidth, self.kernel = bandwidth, kernel

    def _learn(self, X: Floats, y: Floats) -> None:
        one_of("kernel", self.kernel, KERNELS)
        if isinstance(self.bandwidth, str) and self.bandwidth == "loo":
            self.bandwidth_ = self._best_bandwidth(X, y)
        else:
            self.bandwidth_ = positive('bandwidth, if not "loo",', self.bandwidth)
        self._distances = Distances(X)

    def predict(self, Q: ArrayLike) -> Floats:
        return self._warned(self._smooth(self._at(Q)))

    def weights(self, Q: ArrayLike) -> Floats:
        W = self._from_weights(self._at(Q), [self.bandwidth_], lambda weights: weights)[0]
        with np.errstate(invalid="ignore"):
            W /= W.sum(axis=1, keepdims=True)
        self._warned(W[:, 0])
        return W

    def loo_predict(self) -> Floats:
        """Each training row's prediction from all the other rows."""
        self._require_fit()
        return self._warned(self._smooth(self._left_out()))

    def loo_curve(self, X: ArrayLike, y: ArrayLike, values: Iterable[float]) -> Floats:
        """The leave-one-out mean squared error at each bandwidth; NaN where a window is empty."""
        bandwidths = each("bandwidth", values, positive)
        model = self._with(bandwidth=1.0).fit(X, y)
        errors = np.mean((model._means(model._left_out(), list(bandwidths)) - model.y_) ** 2, 1)
        if np.isnan(errors).any():
            widest = bandwidths[np.isnan(errors)].max()
            message = f"Up to bandwidth {widest:g} some row has an empty window, giving NaN."
            warnings.warn(message, stacklevel=2)
        return errors

    def _reweight(self, heights: Floats, points: Floats) -> Floats:
        return heights

    def _cost_per_pair(self, d: int) -> float:
        return 1 + d / 20

    def _at(self, Q: ArrayLike) -> Windows:
        queries = self._queries(Q)
        return Windows(self._distances, self.kernel, self._distances.points(queries))

    def _left_out(self) -> Windows:
        """A window at each training row, without that row."""
        require_a_row_to_spare(self.X_)
        return Windows(self._distances, self.kernel, self._distances.X, np.arange(len(self.X_)))

    def _from_weights(
        self, windows: Windows, bandwidths: Sequence[float], reduce: Callable[[Floats], Floats]
    ) -> Floats:
        """(bandwidths, queries, …): `reduce` of the unnormalised weights, a block at a time."""

        def work(block: slice) -> list[Floats]:
            some = windows[block]
            return [reduce(self._reweight(K, some.points)) for K in some.heights(bandwidths)]

        parts = blocks(len(windows), len(self.X_), 2 * CACHE_ENTRIES)
        return np.concatenate(in_threads(work, parts), axis=1)

    def _means(self, windows: Windows, bandwidths: Sequence[float]) -> Floats:
        """(bandwidths, queries): Σ wᵢyᵢ / Σ wᵢ. One table of distances serves every bandwidth."""
        y_and_ones = np.vstack([self.y_, np.ones(len(self.y_))]).T
        sums = self._from_weights(windows, bandwidths, lambda weights: weights @ y_and_ones)
        with np.errstate(invalid="ignore"):
            return sums[..., 0] / sums[..., 1]

    def _from_sums(self, windows: Windows, y: Floats) -> Floats:
        """Σ Kᵢyᵢ / Σ Kᵢ."""
        total, weighted = windows.sums(self.bandwidth_, np.vstack([np.ones(len(y)), y])).T
        return weighted / np.where(total > FAINT, total, np.nan)

    def _smooth(self, windows: Windows) -> Floats:
        # The sums need targets of an ordinary size, without any offset that they all share.
        offset = float(np.clip(0, self.y_.min(), self.y_.max()))
        shifted = self.y_ - offset
        unit = unit_of(shifted)
        fits = offset + unit * self._from_sums(windows, shifted / unit)
        if len(unsure := np.flatnonzero(np.isnan(fits))):
            fits[unsure] = self._means(windows[unsure], [self.bandwidth_])[0]
        return fits

    def _best_bandwidth(self, X: Floats, y: Floats) -> float:
        most = int(np.sqrt(MAX_SEARCH_WORK / self._cost_per_pair(X.shape[1])))
        if len(X) > most:
            raise ValueError(
                f'bandwidth="loo" can afford {most:,} rows of this width, and X has {len(X):,}. '
                "Fit on a random subset, and pass the bandwidth_ found there."
            )
        low, high = bandwidth_range(X)
        model = self._with(bandwidth=1.0).fit(X, (y - y.min()) / (np.ptp(y) or 1))

        def errors_at(bandwidths: Floats) -> Floats:
            # An empty window is scored as the overall mean. To forbid it would let one isolated
            # row force a wide bandwidth on all the others.
            fits = model._means(model._left_out(), list(bandwidths))
            return np.mean((np.nan_to_num(fits, nan=model.y_.mean()) - model.y_) ** 2, axis=1)

        winners = minimise_on_log_scale(errors_at, low, high)
        best = float(winners.max())  # of equally good fits, the smoothest
        if low in winners or high in winners:
            meaning = "one global fit" if best == high else "no smoothing beyond the nearest rows"
            warnings.warn(
                f"The best bandwidth, {best:.3g}, is at the edge of the range searched "
                f"({low:.3g} to {high:.3g}): leave-one-out favours {meaning}.",
                stacklevel=4,
            )
        return best

    def _warned(self, predictions: Floats) -> Floats:
        if empty := np.isnan(predictions).sum():
            warnings.warn(
                f"With bandwidth {self.bandwidth_:g}, the window is empty for {empty} of "
                f'{len(predictions)} queries, which get NaN. Widen it, or use kernel="gaussian".',
                stacklevel=3,
            )
        return predictions


class LocalLinear(NadarayaWatson):
    """Fit a kernel-weighted least-squares plane around each query, and predict its height there.

    The parameters are those of `NadarayaWatson`. Where the weighted rows do not determine a
    plane, the prediction is their weighted mean.
    """

    def _reweight(self, heights: Floats, points: Floats) -> Floats:
        columns = self._distances.columns
        for block in blocks(len(points), columns.size, 4 * CACHE_ENTRIES):
            heights[block] = plane_weights(heights[block], points[block], columns)
        return heights

    def _from_sums(self, windows: Windows, y: Floats) -> Floats:
        """The plane needs only the weighted mean of zzᵀ, where z = (1, x, y)."""
        n, d = windows.points.shape
        fits = np.full(n, np.nan)
        if d > MOST_FEATURES_BY_SUMS or n < d:  # a few queries do not repay making the products
            return fits
        centre = typical_row(self._distances.X)
        z = np.vstack([np.ones(len(y)), self._distances.columns - centre[:, None], y])
        for block in blocks(n, len(z) ** 2):
            some = windows[block]
            fits[block] = plane_heights(self._moments(some, z), some.points - centre)
        return fits

    def _moments(self, windows: Windows, z: Floats) -> Floats:
        """Each window's weighted mean of zzᵀ, or zeros if its heights are faint."""
        i, j = np.triu_indices(len(z))
        sums = np.zeros((len(windows), len(z), len(z)))
        for rows in blocks(z.shape[1], len(i)):
            sums[:, i, j] += windows.sums(self.bandwidth_, z[i, rows] * z[j, rows], rows.start)
        sums[:, j, i] = sums[:, i, j]
        total = sums[:, :1, :1]
        return sums / np.where(total > FAINT, total, np.inf)

    def _cost_per_pair(self, d: int) -> float:
        return 1 + d + d**2 / 20

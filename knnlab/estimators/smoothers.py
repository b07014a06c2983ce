"""Kernel smoothers: a weighted mean (Nadaraya-Watson) or a weighted line (local linear).

Each has two forms. `_from_weights` finds the weight of every row, and is safe on any input.
`_from_sums` needs only a few kernel-weighted sums, and is several times quicker. It answers NaN
where those sums have lost their digits, and the weights answer instead.
"""

import warnings
from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import ArrayLike

from knnlab.estimators.arrays import (
    CACHE_ENTRIES,
    Floats,
    Indices,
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
from knnlab.estimators.windows import KERNELS, Window

MAX_SEARCH_WORK = 4e8  # m² times the cost of one pair; about half a minute
FAINT = 1e-100  # a sum of heights below this may have lost terms to underflow
MOST_FEATURES_BY_SUMS = 12  # a plane takes about d²/2 sums, and a table of their terms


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
        return self._warned(self._smooth(self._queries(Q), self.bandwidth_))

    def weights(self, Q: ArrayLike) -> Floats:
        queries, window = self._queries(Q), Window(self._distances, self.kernel, self.bandwidth_)
        W = self._from_weights(window, self._distances.points(queries), None, lambda W: W)
        self._warned(W[:, 0])
        return W

    def loo_predict(self) -> Floats:
        """Each training row's prediction from all the other rows."""
        self._require_fit()
        return self._warned(self._smooth(None, self.bandwidth_))

    def loo_curve(self, X: ArrayLike, y: ArrayLike, values: Iterable[float]) -> Floats:
        """The leave-one-out mean squared error at each bandwidth; NaN where a window is empty."""
        bandwidths = each("bandwidth", values, positive)
        model = self._with(bandwidth=1.0).fit(X, y)
        errors = np.array([np.mean((model._smooth(None, h) - model.y_) ** 2) for h in bandwidths])
        if np.isnan(errors).any():
            widest = bandwidths[np.isnan(errors)].max()
            message = f"Up to bandwidth {widest:g} some row has an empty window, giving NaN."
            warnings.warn(message, stacklevel=2)
        return errors

    def _reweight(self, heights: Floats, points: Floats) -> Floats:
        return heights

    def _cost_per_pair(self, d: int) -> float:
        return 1 + d / 20

    def _from_sums(self, window: Window, points: Floats, own: Indices | None, y: Floats) -> Floats:
        """Σ Kᵢyᵢ / Σ Kᵢ."""
        total, weighted = window.sums(points, own, np.vstack([np.ones(len(y)), y])).T
        return weighted / np.where(total > FAINT, total, np.nan)

    def _from_weights(
        self, window: Window, points: Floats, own: Indices | None, use: Callable[[Floats], Floats]
    ) -> Floats:
        """`use` of the points' weights, a block at a time."""

        def work(block: slice) -> Floats:
            heights = window.heights(points[block], None if own is None else own[block])
            weights = self._reweight(heights, points[block])
            total = weights.sum(axis=1, keepdims=True)
            weights /= np.where(total > 0, total, np.nan)
            return use(weights)

        return np.concatenate(
            in_threads(work, blocks(len(points), len(self.X_), 2 * CACHE_ENTRIES))
        )

    def _smooth(self, Q: Floats | None, bandwidth: float) -> Floats:
        """With Q = None the queries are the training rows, each left out of its own window."""
        if Q is None:
            require_a_row_to_spare(self.X_)
            points, own = self._distances.X, np.arange(len(self.X_))
        else:
            points, own = self._distances.points(Q), None
        window = Window(self._distances, self.kernel, bandwidth)

        # Take off any offset that all the targets share, and bring them to an ordinary size.
        offset = min(max(self.y_.min(), 0), self.y_.max())
        unit = unit_of(self.y_ - offset)
        y = (self.y_ - offset) / unit

        fits = self._from_sums(window, points, own, y)
        if (unsure := np.isnan(fits)).any():
            own = None if own is None else own[unsure]
            fits[unsure] = self._from_weights(window, points[unsure], own, lambda W: W @ y)
        return offset + unit * fits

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
            fits = np.nan_to_num([model._smooth(None, h) for h in bandwidths], nan=model.y_.mean())
            return np.mean((fits - model.y_) ** 2, axis=1)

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

    def _from_sums(self, window: Window, points: Floats, own: Indices | None, y: Floats) -> Floats:
        """The plane needs only the weighted mean of zzᵀ, where z = (1, x, y)."""
        n, d = points.shape
        fits = np.full(n, np.nan)
        if d > MOST_FEATURES_BY_SUMS:
            return fits
        centre = typical_row(self._distances.X)
        z = np.vstack([np.ones(len(y)), self._distances.columns - centre[:, None], y])
        i, j = np.triu_indices(len(z))
        products = z[i] * z[j]
        for block in blocks(n, len(z) ** 2):
            sums = window.sums(points[block], None if own is None else own[block], products)
            total = np.where(sums[:, :1] > FAINT, sums[:, :1], np.inf)  # zero moments give NaN
            moments = np.empty((len(sums), len(z), len(z)))
            moments[:, i, j] = moments[:, j, i] = sums / total
            fits[block] = plane_heights(moments, points[block] - centre)
        return fits

    def _cost_per_pair(self, d: int) -> float:
        return 1 + d + d**2 / 20

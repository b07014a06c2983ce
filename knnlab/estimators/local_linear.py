"""Local linear regression: the height at the query of a kernel-weighted least-squares plane.

A least-squares plane passes through the weighted means x̄ and ȳ, and has the slope C⁻¹·cov(x, y),
where C is the weighted covariance of the inputs. So its height at x is

    ȳ + (x − x̄)ᵀ C⁻¹ cov(x, y) = Σ (wᵢ + tᵢ)·yᵢ,   with the tilt tᵢ = wᵢ·(x − x̄)ᵀ C⁻¹ (xᵢ − x̄).
"""

import numpy as np

from knnlab.arrays import Floats
from knnlab.estimators.nadaraya_watson import NadarayaWatson
from knnlab.numerics.planes import tilt, unexplained


class LocalLinear(NadarayaWatson):
    """Fit a kernel-weighted least-squares plane around each query, and predict its height there.

    The parameters are those of `NadarayaWatson`. The plane is level in any direction in which the
    weighted rows do not vary. With `bandwidth="loo"` it is also guarded: where the noise in the
    slope's part would exceed the targets' own variance, the prediction fades to the weighted mean.
    """

    def _weights(self, Q: Floats, own: slice | None = None) -> Floats:
        w = super()._weights(Q, own)  # Nadaraya-Watson's
        t = tilt(w, Q, self._space)
        if self.bandwidth == "loo":  # the guard
            noise = self._noise_share * np.vecdot(t, t)  # σ²Σtᵢ²/Var(y)
            t /= np.maximum(1, noise)[:, None]
        return w + t

    def _best_bandwidth(self) -> float:
        # The scatter about one plane stands in for σ². It counts curvature too, so it errs safely.
        self._noise_share = unexplained(self._space, self.y_)
        return super()._best_bandwidth()

    def _cost_per_pair(self, d: int) -> float:
        return 1 + d + d**2 / 20

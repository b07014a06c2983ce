"""Local linear regression: the height at the query of a kernel-weighted least-squares plane.

A least-squares plane passes through the weighted means x̄ and ȳ, and has the slope C⁻¹·cov(x, y),
where C is the weighted covariance of the inputs. So its height at x is

    ȳ + (x − x̄)ᵀ C⁻¹ cov(x, y) = Σ (wᵢ + tᵢ)·yᵢ,   with the tilt tᵢ = wᵢ·(x − x̄)ᵀ C⁻¹ (xᵢ − x̄).
"""

import numpy as np

from knnlab.arrays import Floats
from knnlab.estimators.nadaraya_watson import NadarayaWatson
from knnlab.numerics.planes import tilt


class LocalLinear(NadarayaWatson):
    """Fit a kernel-weighted least-squares plane around each query, and predict its height there.

    The parameters are those of `NadarayaWatson`. The plane is level in any direction in which the
    weighted rows do not vary. With `bandwidth="loo"` it is also guarded: where the slope would add
    more noise than one target has, the prediction fades to the weighted mean.
    """

    def _weights(self, Q: Floats, own: slice | None = None) -> Floats:
        w = super()._weights(Q, own)  # Nadaraya-Watson's
        t = tilt(w, Q, self._space, self.bandwidth_)
        if self.bandwidth == "loo":  # the guard: t adds the variance σ²Σtᵢ²
            t /= np.maximum(1, np.vecdot(t, t))[:, None]
        return w + t

    def _cost_per_pair(self, d: int) -> float:
        return 1 + d + d**2 / 20

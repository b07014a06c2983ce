"""The height at x of the weighted least-squares plane: ȳ + (x − x̄)ᵀ C⁻¹ cov(x, y).

Here x̄ and ȳ are weighted means, and C is the weighted covariance of the inputs. Each function
works on many queries at once, which run along the first axis.
"""

import numpy as np

from knnlab.estimators.arrays import Floats, Mask

SINGULAR = 1e-10  # with a smaller eigenvalue, the rows do not determine a plane
CANCELLED = 1e-6  # with a smaller one, a C that is made from moments keeps under ten digits


def plane_weights(weights: Floats, points: Floats, columns: Floats) -> Floats:
    """wᵢ·(1 − (x̄ − x)ᵀ C⁻¹ (xᵢ − x̄)): what yᵢ counts for in the height. wᵢ if C is singular."""
    w = weights[:, None]
    total = np.maximum(w.sum(axis=2, keepdims=True), np.finfo(float).tiny)
    gaps = columns - points[:, :, None]  # from the query, so no offset can cancel
    mean = gaps @ w.mT / total
    gaps -= mean
    covariance = (gaps * w) @ gaps.mT / total

    about_query = _diagonal(covariance) + mean**2
    tilt, _ = _solve(covariance, mean, about_query, SINGULAR)
    return weights * (1 - np.einsum("nd,ndm->nm", tilt[..., 0], gaps))


def plane_heights(moments: Floats, points: Floats) -> Floats:
    """The height, from the weighted mean of zzᵀ, where z = (1, x, y). NaN if C has cancelled."""
    mean = moments[:, 1:, :1]
    covariance = moments[:, 1:, 1:] - mean * mean.mT
    x, mean_x, mean_y = points[:, :, None], mean[:, :-1], mean[:, -1, 0]
    C, with_y = covariance[:, :-1, :-1], covariance[:, :-1, -1:]

    # C is a difference of numbers as large as these. They also bound `about_query` above,
    # since (x̄ − x)² ≤ 2x̄² + 2x², so a C that is singular there never passes here.
    squares = _diagonal(C) + mean_x**2 + x**2
    slope, cancelled = _solve(C, with_y, squares, CANCELLED)
    return np.where(cancelled, np.nan, mean_y + (slope * (x - mean_x)).sum(axis=(1, 2)))


def _diagonal(C: Floats) -> Floats:
    return C.diagonal(axis1=1, axis2=2)[:, :, None]


def _solve(C: Floats, right: Floats, squares: Floats, least: float) -> tuple[Floats, Mask]:
    """C⁻¹·right, or 0 where C has an eigenvalue below `least`; and where that is so.

    Each feature is first scaled by its mean square, so that its unit does not matter.
    """
    spread = np.sqrt(np.where(squares < 1e-200, 1, squares))
    scaled = C / (spread * spread.mT)
    too_flat = np.linalg.eigvalsh(scaled)[:, 0] < least
    scaled[too_flat] = np.eye(C.shape[1])
    solution = np.linalg.solve(scaled, right / spread) / spread
    solution[too_flat] = 0
    return solution, too_flat

"""Least-squares planes: what a slope adds to each row's weight, and how well one plane fits."""

import numpy as np

from knnlab.arrays import Floats
from knnlab.numerics.blocks import CACHE_ENTRIES, blocks
from knnlab.numerics.distances import Distances
from knnlab.numerics.space import ROUNDING_STEPS

FLAT = 1e-12  # a correlation matrix is singular where it has a smaller eigenvalue
FAINT = 1e-302  # a smaller weight has underflowed


def tilt(w: Floats, Q: Floats, space: Distances) -> Floats:
    """wᵢ·(x − x̄)ᵀ C⁺ (xᵢ − x̄) for each query x, whose row of weights w sums to 1.

    x̄ and C are the inputs' weighted mean and covariance. C⁺ inverts C in the directions in which
    the weighted rows vary, and is 0 in the others.
    """
    w, Q, tilts = w * (w > FAINT), space.points(Q), np.empty(w.shape)
    heaviest = w.argmax(axis=1)
    for some in blocks(len(Q), space.X.size, 4 * CACHE_ENTRIES):
        # Measured from the heaviest row, nothing cancels, however much it outweighs the rest.
        origin = space.X[heaviest[some], :, None]
        gaps = space.columns - origin
        np.putmask(gaps, abs(gaps) <= ROUNDING_STEPS * np.spacing(abs(origin)), 0)
        mean = gaps @ w[some, :, None]
        gaps -= mean
        pulls = gaps * w[some, None]
        C = pulls @ gaps.mT
        size = np.trace(C, axis1=1, axis2=2)[:, None, None]
        size[~(size > FAINT)] = np.inf
        direction = _solve(np.nan_to_num(C / size), Q[some, :, None] - origin - mean)
        np.divide(np.einsum("nd,ndm->nm", direction[..., 0], pulls), size[:, 0], out=tilts[some])
    # They sum to 0. What rounding left would be multiplied by any offset in the targets.
    tilts[np.arange(len(Q)), heaviest] -= tilts.sum(axis=1)
    return tilts


def _solve(C: Floats, right: Floats) -> Floats:
    """C⁺·right. The rank of C is judged with each feature's unit removed."""
    variance = C.diagonal(axis1=1, axis2=2)[..., None]
    spread = np.sqrt(np.where(variance > 1e-200, variance, 1))
    sizes, axes = np.linalg.eigh(C / (spread * spread.mT))
    axes, is_flat = axes / spread, sizes[:, None] < FLAT
    if is_flat.any():
        right = right - (axes * is_flat) @ (np.linalg.pinv(axes * is_flat) @ right)
    return (axes / np.where(is_flat, np.inf, sizes[:, None])) @ (axes.mT @ right)


def unexplained(space: Distances, y: Floats) -> float:
    """The variance of y about one plane through all the rows, as a share of its whole variance."""
    table = np.column_stack([space.X[:, space.varies], y])
    spans = np.ptp(table, axis=0)
    table = (table - table[0]) / np.where(spans, spans, 1)
    table -= table.mean(axis=0)
    slope, _, rank, _ = np.linalg.lstsq(table[:, :-1], table[:, -1])
    if len(y) <= rank + 1 or not spans[-1]:
        return 1.0
    noise = np.var(table[:, -1] - table[:, :-1] @ slope, ddof=rank + 1)
    return float(np.clip(noise / table[:, -1].var(ddof=1), FLAT, 1))

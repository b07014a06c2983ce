"""What the slope of a weighted least-squares plane adds to each row's weight."""

import numpy as np

from knnlab.arrays import Floats
from knnlab.numerics.blocks import CACHE_ENTRIES, blocks
from knnlab.numerics.distances import Distances

FLAT = 1e-12  # a direction with a smaller share of the largest variance has no slope
FAINT = 1e-302  # a smaller weight has underflowed


def tilt(w: Floats, Q: Floats, space: Distances, h: float) -> Floats:
    """wᵢ·(x − x̄)ᵀ C⁺ (xᵢ − x̄) for each query x, whose weights w come from a window of width h.

    x̄ and C are the inputs' weighted mean and covariance. C⁺ inverts C in the directions in which
    the weighted rows vary, and is 0 in the others.
    """
    # Divide each feature by how far it can vary in a window, so a small unit does not look flat.
    reach = np.where(space.varies, np.minimum(space.spans, space.bandwidth(h)), np.inf)[:, None]
    w, Q, tilts = np.where(w > FAINT, w, 0), space.points(Q), np.empty(w.shape)
    for some in blocks(len(Q), space.X.size, 4 * CACHE_ENTRIES):
        # Measured from the heaviest row, nothing cancels, however much it outweighs the rest.
        origin = space.X[w[some].argmax(axis=1), :, None]
        gaps = space.columns - origin
        gaps *= 1 / reach
        mean = gaps @ w[some, :, None]
        gaps -= mean
        pulls = gaps * w[some, None]
        C = pulls @ gaps.mT
        size = np.trace(C, axis1=1, axis2=2)[:, None, None]
        size[size < FAINT] = np.inf
        to_query = (Q[some, :, None] - origin) / reach - mean
        direction = np.linalg.pinv(C / size, rtol=FLAT, hermitian=True) @ to_query
        np.divide(direction.mT @ pulls, size, out=tilts[some, None])
    return tilts

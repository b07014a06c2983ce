"""scipy's k-d tree: when it beats a scan of all rows, and how to ask it on every core."""

from math import ceil

import numpy as np
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

from knnlab.arrays import Floats
from knnlab.numerics.blocks import MOST_THREADS, blocks, in_threads
from knnlab.numerics.selection import Selection, joined

WORTH_THREADS = 20_000  # queries × neighbours × features: about a millisecond


def pays(X: Floats) -> bool:
    """A tree skips most rows if there are far more than 2ᵈ, or if they lie on a thin surface."""
    m, d = X.shape
    if d <= 8 or m > 200 * 2**d:
        return True
    return d <= 64 and m > 10_000 and np.log(m / 200) > np.log(4) * _intrinsic_dimension(X)


def _intrinsic_dimension(X: Floats) -> float:
    """On a surface of dimension p, 8 times as many rows lie within 8^(1/p) times the distance."""
    some = X[:: len(X) // 1000]
    near, far = np.sort(cdist(some[::32], some))[:, [2, 16]].T
    # Copies tell nothing, and the rows that fill the most dimensions take most of the time.
    growth = np.sort(far / np.where(near > 0, near, np.inf))[len(near) // 4]
    return np.log(8) / np.log(growth) if growth > 1 else np.inf


def build(X: Floats) -> cKDTree:
    return cKDTree(X, leafsize=24, balanced_tree=False, compact_nodes=False)


def query(tree: cKDTree, Q: Floats, width: int, order: float) -> Selection:
    """Distances and indices of each query's `width` nearest rows, nearest first."""

    def nearest(part: slice) -> Selection:
        return tree.query(Q[part], range(1, width + 1), p=order)

    shares = MOST_THREADS if Q.size * width > WORTH_THREADS else 1
    parts = blocks(len(Q), 1, ceil(len(Q) / shares))
    return joined(in_threads(nearest, parts))

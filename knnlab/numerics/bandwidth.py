"""Search for a bandwidth, over a range that the data set."""

from collections.abc import Callable

import numpy as np

from knnlab.arrays import Floats
from knnlab.numerics.search import Search
from knnlab.numerics.space import RELATIVE_ROUNDING
from knnlab.progress import progress

TIED_ERROR = 1e-6


def bandwidth_range(X: Floats) -> tuple[float, float]:
    """From a window that holds little but the nearest row, to one that holds all rows."""
    distinct = np.unique(X, axis=0)
    if len(distinct) < 2:
        raise ValueError(
            "Choosing a bandwidth needs two different rows in X. Pass more, or give a number."
        )
    search = Search(distinct, np.zeros(len(distinct)), "euclidean")
    gaps = search.nearest_others(1, lambda near: near.distance[:, 0])
    diameter = float(np.linalg.norm(np.ptp(search.X, axis=0)))
    typical_gap = float(np.median(gaps)) or RELATIVE_ROUNDING * diameter
    return typical_gap / (4 * np.sqrt(X.shape[1])) * search.unit, 4 * diameter * search.unit


def least(values: Floats, errors: Floats) -> Floats:
    """The values whose error is least, to within rounding, for targets of size about 1."""
    return values[errors <= errors.min() * (1 + TIED_ERROR) + 1e-28]


def best_bandwidths(
    error_at: Callable[[float], float], low: float, high: float, points: int, halvings: int
) -> Floats:
    """Those with the least error. The curve may have several dips, so a grid comes first.

    It has `points` or more, so that no step exceeds a factor of 2. Then the step is halved.
    """
    doublings = int(np.log2(high / low).round(6))  # rounded, so that the unit cannot change it
    tried = np.geomspace(low, high, max(points, doublings + 2)).tolist()
    errors: list[float] = []
    step, total = tried[1] / tried[0], len(tried) + 2 * halvings
    with progress("choosing the bandwidth", total) as reached:
        while len(errors) < total:
            if len(errors) == len(tried):
                step, best = np.sqrt(step), least(np.array(tried), np.array(errors)).max()
                tried += [max(best / step, low), min(best * step, high)]
            errors.append(error_at(tried[len(errors)]))
            reached(len(errors))
    return least(np.array(tried), np.array(errors))

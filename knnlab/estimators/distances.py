"""Tables of distances for the kernel methods, safe from large offsets and extreme units."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

from knnlab.estimators.arrays import Floats, typical_row, varying_columns
from knnlab.estimators.checks import distance_unit, in_units

ALL = slice(None)
NARROW = 16  # with more columns than this, one large matrix product beats many small ones
# A matrix product errs by about ε(‖q‖² + ‖x‖²), and the rows x that matter are those near q.
# So it serves only queries within this many bandwidths of the centre.
PRODUCT_REACH = 50


class Distances:
    """Distances to the rows of X. Points and lengths are in a unit near the size of the data."""

    def __init__(self, X: Floats) -> None:
        self.unit, self.varies = distance_unit(X), varying_columns(X)
        self.X = X if self.unit == 1 else X / self.unit
        self._centre = typical_row(self.X)
        m, d = X.shape
        # Its columns are (−2x, 1, ‖x‖²), so that (q, ‖q‖², 1) times one of them is ‖q − x‖².
        self._right = np.ones((d + 2, m), order="C" if d <= NARROW else "F")  # the quicker product
        centred = np.subtract(self.X.T, self._centre[:, None], out=self._right[:d])
        self._right[-1] = _squared_lengths(centred.T)
        self._right[:d] *= -2

    @cached_property
    def columns(self) -> Floats:
        """X with each feature's values side by side in memory."""
        return np.ascontiguousarray(self.X.T)

    def points(self, Q: Floats) -> Floats:
        return in_units(Q, self.unit)

    def length(self, bandwidth: float) -> float:
        """The bandwidth in our unit. Past these limits a kernel is a spike or a constant anyway."""
        return min(max(float(bandwidth) / self.unit, 1e-120), 1e120)

    def within_reach(self, points: Floats, length: float) -> bool:
        """Whether a matrix product is accurate enough for all these points."""
        return _within_reach(_squared_lengths(points - self._centre), length)

    def log_gaussian(self, points: Floats, length: float) -> Callable[[slice], Floats]:
        """A function that gives −‖q − x‖²/(2·length²), for these points and any range of rows."""
        centred, factor = points - self._centre, -0.5 / length**2
        squares = _squared_lengths(centred)
        if not _within_reach(squares, length):
            return lambda rows: self.exact(points, rows, "sqeuclidean") * factor
        left = np.column_stack([centred, squares, np.ones(len(points))]) * factor
        return lambda rows: left @ self._right[:, rows]

    def exact(self, points: Floats, rows: slice = ALL, metric: str = "euclidean") -> Floats:
        return cdist(points, self.X[rows], metric)


def _within_reach(squares: Floats, length: float) -> bool:
    return float(squares.max()) <= (PRODUCT_REACH * length) ** 2


def _squared_lengths(points: Floats) -> Floats:
    return np.einsum("ij,ij->i", points, points)

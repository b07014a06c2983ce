"""The tables of u = ‖q − x‖/h on which kernels act, safe from large offsets and extreme units."""

from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np
from scipy.spatial.distance import cdist

from knnlab.arrays import Floats
from knnlab.numerics.blocks import NARROW, product
from knnlab.numerics.space import RELATIVE_ROUNDING, Space, typical_row

# A matrix product errs by about ε(‖q‖² + ‖x‖²), and the rows x that matter are those near q.
# So it serves only queries within this many bandwidths of the centre.
PRODUCT_REACH = 50
FARTHEST_SQUARE = 1400  # a Gaussian is 1e-304 there, and beyond it exp is ten times slower
EDGES = {"box": 0.5, "epanechnikov": 1.0, "triangular": 1.0}


class Distances(Space):
    """The rows of X, ready to be measured for the kernel of this name."""

    def __init__(self, X: Floats, kernel: str) -> None:
        super().__init__(X)
        self.kernel, self._centre = kernel, typical_row(self.X)
        m, d = X.shape
        # Its columns are (−2x, 1, ‖x‖²), so that (q, ‖q‖², 1) times one of them is ‖q − x‖².
        self._right = np.ones((d + 2, m), order="C" if d <= NARROW else "F")  # the quicker product
        centred = np.subtract(self.X.T, self._centre[:, None], out=self._right[:d])
        self._right[-1] = np.einsum("ji,ji->i", centred, centred)
        self._right[:d] *= -2

    @cached_property
    def columns(self) -> Floats:
        """X with each feature's values side by side in memory."""
        return np.ascontiguousarray(self.X.T)

    def lengths(self, Q: Floats, h: float) -> Floats:
        """(queries, m): ‖q − x‖/h. The box is a cube, so its norm is the largest coordinate."""
        table = self._table(self.points(Q), self.bandwidth(h))
        return _root(table) if self.kernel == "gaussian" else table

    def window(self, Q: Floats, h: float, own: slice | None = None) -> Floats:
        """The same for a smoother, whose heights matter only up to a factor for each query.

        The Gaussian's are raised until the largest is 1, so they never all underflow. If Q is
        X[own], each query's own row is put out of reach.
        """
        table = self._table(self.points(Q), self.bandwidth(h))
        if own is not None:
            np.fill_diagonal(table[:, own], np.inf)
        if self.kernel != "gaussian":
            return table
        return _root(np.subtract(table, table.min(axis=1, keepdims=True), out=table))

    def bandwidth(self, h: float) -> float:
        """h in our unit. Past these limits a kernel is a spike or a constant anyway."""
        return min(max(float(h) / self.unit, 1e-120), 1e120)

    def _table(self, Q: Floats, h: float) -> Floats:
        """u² for the Gaussian, and u for the others."""
        if self.kernel == "gaussian":
            left = np.ones((len(Q), Q.shape[1] + 2))
            centred = np.subtract(Q, self._centre, out=left[:, :-2])
            left[:, -2] = squares = np.vecdot(centred, centred)
            if squares.max() <= (PRODUCT_REACH * h) ** 2:
                return product(left * h**-2, self._right)
            return cdist(Q, self.X, "sqeuclidean") * h**-2
        u = cdist(Q, self.X, "chebyshev" if self.kernel == "box" else "euclidean") / h
        if edge := EDGES.get(self.kernel):  # rounding must not move a row across it
            spacing = np.spacing(abs(Q * self.varies).max(axis=1, keepdims=True))
            np.putmask(u, abs(u - edge) <= spacing / h + RELATIVE_ROUNDING, edge)
        return u


@dataclass
class _Root:
    """√squares, left undone: the Gaussian only squares it, and a root costs more than an exp."""

    squares: Floats

    def __pow__(self, power: float) -> Floats:
        return self.squares if power == 2 else self.squares ** (power / 2)


def _root(squares: Floats) -> Floats:
    return cast(Floats, _Root(squares.clip(0, FARTHEST_SQUARE, out=squares)))

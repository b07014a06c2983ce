"""The linear algebra of kernel ridge, in which A = G + lam·I.

An intercept is not penalised. It is the weighted mean vᵀy/Σv, where v = A⁻¹·1, and with it every
formula holds for A⁻¹ − vvᵀ/Σv in place of A⁻¹.
"""

import numpy as np
from scipy import linalg

from knnlab.arrays import Floats

WORST_CONDITION = 1e13  # beyond this, rounding reaches the third digit of a solution


class RidgeSystem:
    """A, factorised in the memory of G, which is lost."""

    def __init__(self, G: Floats, lam: float, intercept: bool) -> None:
        G.flat[:: len(G) + 1] += lam
        size = float(G.trace())  # at least the largest eigenvalue
        self._factor, failed = linalg.lapack.dpotrf(G.T, lower=True, overwrite_a=True)
        if failed or (
            size > lam * WORST_CONDITION
            and linalg.lapack.dpocon(self._factor, size, "L")[0] < 1 / WORST_CONDITION
        ):
            raise _too_small(lam, size)
        self._v = self.solve(np.ones(len(G))) if intercept else np.zeros(len(G))
        self._level = self._v / (self._v.sum() or 1)  # the intercept's weights, or zeros

    def solve(self, right: Floats) -> Floats:
        """A⁻¹·right."""
        return linalg.cho_solve((self._factor, True), right, check_finite=False)

    def intercept(self, y: Floats) -> float:
        origin = y[0] if self._level.any() else 0.0  # so that no offset cancels
        return float(origin + self._level @ (y - origin))

    def weights(self, K: Floats) -> Floats:
        """K·A⁻¹, with what each row lacks of 1 given to the intercept. It overwrites K."""
        W = linalg.cho_solve((self._factor, True), K.T, overwrite_b=True, check_finite=False)
        return linalg.blas.dger(1, self._level, 1 - W.sum(axis=0), a=W, overwrite_a=True).T

    def inverse_diagonal(self) -> Floats:
        """The diagonal of A⁻¹. This uses up the system."""
        inverse, _ = linalg.lapack.dtrtri(self._factor, lower=True, overwrite_c=True)
        return np.einsum("ji,ji->i", inverse, inverse) - self._v * self._level


def loo_errors(G: Floats, y: Floats, lams: Floats, intercept: bool) -> Floats:
    """The mean of (αᵢ/[A⁻¹]ᵢᵢ)² for each lam, from one eigendecomposition."""
    mu, U = np.linalg.eigh(G)
    if mu[-1] > (mu[0] + lams.min()) * WORST_CONDITION:
        raise _too_small(float(lams.min()), mu[-1])
    inverses = 1 / (mu + lams[:, None])  # a row of eigenvalues of A⁻¹ for each lam
    alpha, diagonal = (inverses * ((y - y[0] * intercept) @ U)) @ U.T, inverses @ U.T**2
    if intercept:
        v = (inverses * U.sum(axis=0)) @ U.T
        level = v / v.sum(axis=1, keepdims=True)
        alpha, diagonal = alpha - level * alpha.sum(axis=1, keepdims=True), diagonal - v * level
    return np.mean((alpha / diagonal) ** 2, axis=1)


def _too_small(lam: float, size: float) -> ValueError:
    return ValueError(
        f"lam = {lam:g} is lost in the rounding of a Gram matrix of size {size:.3g}. "
        f"Raise lam above {2 * size / WORST_CONDITION:.2g}, or standardise X."
    )

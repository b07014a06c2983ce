"""Kernel ridge regression: solve (G + lam·I)α = y, and predict Σ αᵢ K(xᵢ, x)."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg

from knnlab.estimators.arrays import CACHE_ENTRIES, Floats, Result, blocks, decay, in_threads
from knnlab.estimators.base import Regressor
from knnlab.estimators.checks import (
    as_table,
    as_targets,
    each,
    one_of,
    positive,
    require_a_row_to_spare,
    whole_number,
)
from knnlab.estimators.distances import ALL, NARROW, Distances

KERNELS = ("gaussian", "laplace", "linear", "polynomial")
WORST_CONDITION = 1e13  # beyond this, rounding reaches the third digit of a solution


class KernelRidge(Regressor):
    """Minimise lam·‖θ‖² + Σ(⟨θ, Φ(xᵢ)⟩ + b − yᵢ)², where b = 0 unless `intercept` is set.

    With h the bandwidth, `kernel` is "gaussian", exp(−‖x − x′‖²/(2h²)); "laplace",
    exp(−‖x − x′‖/h); "linear", x·x′/h²; "polynomial", (1 + x·x′/h²)^degree; or a function
    `kernel(A, B)` that returns the table of its values between the rows of A and of B.
    Work that needs more than `max_megabytes` of memory is refused.
    """

    def __init__(
        self,
        lam: float = 1.0,
        bandwidth: float = 1.0,
        kernel: str | Callable[[Floats, Floats], ArrayLike] = "gaussian",
        intercept: bool = False,
        degree: int = 3,
        max_megabytes: float = 1000,
    ) -> None:
        self.lam, self.bandwidth, self.kernel, self.intercept = lam, bandwidth, kernel, intercept
        self.degree, self.max_megabytes = degree, max_megabytes

    def _learn(self, X: Floats, y: Floats) -> None:
        lam = positive("lam", self.lam)
        distances = Distances(X)
        A = self._gram(X, distances, tables=1)
        A.flat[:: len(A) + 1] += lam
        size = float(A.trace())  # at least the largest eigenvalue
        try:
            factor = linalg.cholesky(A.T, lower=True, overwrite_a=True, check_finite=False)
        except linalg.LinAlgError:
            raise _too_small(lam, size) from None
        if (
            size > lam * WORST_CONDITION
            and linalg.lapack.dpocon(factor, size, "L")[0] < 1 / WORST_CONDITION
        ):
            raise _too_small(lam, size)

        self._factor, self._distances = factor, distances
        self._ones = self._solve(np.ones(len(X))) if self.intercept else np.zeros(len(X))
        # The unpenalised intercept is a weighted mean of y, and these are its weights.
        self._level = self._ones / (self._ones.sum() or 1)
        origin = y[0] if self.intercept else 0.0
        self.intercept_ = origin + self._level @ (y - origin)
        self.alpha_ = self._solve(y - self.intercept_)

    def predict(self, Q: ArrayLike) -> Floats:
        queries = self._queries(Q)
        kernel = self._kernel(queries, self.X_, self._distances)

        def sum_of_bumps(rows: slice) -> Floats:
            return np.einsum("qi,i->q", kernel(rows), self.alpha_)

        sums = self._in_blocks(sum_of_bumps, len(queries), self.X_)
        return self.intercept_ + np.concatenate(sums)

    def weights(self, Q: ArrayLike) -> Floats:
        W = self._solve(self.kernel_table(Q).T).T
        return W + np.outer(1 - W.sum(axis=1), self._level)

    def kernel_table(self, Q: ArrayLike) -> Floats:
        """K(q, xᵢ) for each query and training row. At Q = X it is the Gram matrix G."""
        return self._kernel(self._queries(Q), self.X_, self._distances)(ALL)

    def loo_predict(self) -> Floats:
        """Each training row's prediction from all the other rows: yᵢ − αᵢ/[(G + lam·I)⁻¹]ᵢᵢ."""
        self._require_fit()
        require_a_row_to_spare(self.X_)
        self._require_room(len(self.X_), tables=2)
        inverse_factor, _ = linalg.lapack.dtrtri(self._factor, lower=True)
        diagonal = np.einsum("ji,ji->i", inverse_factor, inverse_factor)
        return self.y_ - self.alpha_ / (diagonal - self._ones * self._level)

    def loo_curve(self, X: ArrayLike, y: ArrayLike, values: Iterable[float]) -> Floats:
        """The leave-one-out mean squared error at each lam, from one eigendecomposition."""
        lams, table = each("lam", values, positive), as_table(X, "X")
        targets = as_targets(y, len(table))
        require_a_row_to_spare(table)
        mu, U = np.linalg.eigh(self._gram(table, Distances(table), tables=4))
        if mu[-1] > (mu[0] + lams.min()) * WORST_CONDITION:
            raise _too_small(lams.min(), mu[-1])

        inverses = 1 / (mu + lams[:, None])  # a row of eigenvalues of (G + lam·I)⁻¹ for each lam
        origin = targets[0] if self.intercept else 0.0
        alpha, diagonal = (inverses * ((targets - origin) @ U)) @ U.T, inverses @ U.T**2
        if self.intercept:  # A⁻¹ becomes A⁻¹ − uuᵀ/Σu, where A = G + lam·I and u = A⁻¹·1
            ones = (inverses * U.sum(axis=0)) @ U.T
            level = ones / ones.sum(axis=1, keepdims=True)
            alpha, diagonal = (
                alpha - level * alpha.sum(axis=1, keepdims=True),
                diagonal - ones * level,
            )
        return np.mean((alpha / diagonal) ** 2, axis=1)

    def _in_blocks(self, work: Callable[[slice], Result], n: int, X: Floats) -> list[Result]:
        """Cache-sized blocks in threads, except that a user's kernel is not assumed thread-safe."""
        if callable(self.kernel) or X.shape[1] > NARROW:
            return [work(rows) for rows in blocks(n, len(X))]
        return in_threads(work, blocks(n, len(X), CACHE_ENTRIES))

    def _solve(self, right: Floats) -> Floats:
        return linalg.cho_solve((self._factor, True), right, check_finite=False)

    def _kernel(self, Q: Floats, X: Floats, distances: Distances) -> Callable[[slice], Floats]:
        """A function that gives the table of K(q, xᵢ) for any range of the queries."""
        if callable(kernel := self.kernel):
            return lambda rows: _checked_table(
                kernel(Q[rows].copy(), X.copy()), (len(Q[rows]), len(X))
            )
        h = positive("bandwidth", self.bandwidth)
        if kernel in ("gaussian", "laplace"):
            points, h = distances.points(Q), distances.length(h)
            if kernel == "gaussian":
                return lambda rows: decay(distances.log_gaussian(points[rows], h)(ALL))
            return lambda rows: decay(distances.exact(points[rows]) * (-1 / h))

        # With an intercept, a linear fit ignores the origin, so move it to where nothing cancels.
        origin = X.mean(axis=0) if kernel == "linear" and self.intercept else 0
        with np.errstate(over="ignore"):
            left, right = (Q - origin) / h, (X - origin) / h

        def products(rows: slice) -> Floats:
            with np.errstate(over="ignore", invalid="ignore"):
                table = left[rows] @ right.T
                if kernel == "polynomial":
                    table += 1
                    table **= whole_number("degree", self.degree)
            return _checked_table(table, table.shape)

        return products

    def _gram(self, X: Floats, distances: Distances, tables: int) -> Floats:
        if not callable(self.kernel):
            name = "kernel, which has to be positive semidefinite (a box or triangle is not),"
            one_of(name, self.kernel, KERNELS)
        self._require_room(len(X), max(tables, 3) if callable(self.kernel) else tables)
        G, kernel = np.empty((len(X), len(X))), self._kernel(X, X, distances)
        self._in_blocks(lambda rows: np.copyto(G[rows], kernel(rows)), len(X), X)
        if callable(self.kernel):
            _require_semidefinite(G)
        return G

    def _require_room(self, m: int, tables: int) -> None:
        budget, needed = positive("max_megabytes", self.max_megabytes), tables * 8 * m**2 / 1e6
        if needed > budget:
            most = int(m * (budget / needed) ** 0.5)
            raise ValueError(
                f"With {m:,} rows the Gram matrix and its work need {needed:,.0f} MB of memory, "
                f"and max_megabytes is {budget:g}. Use at most {most:,} rows, "
                "raise max_megabytes, or use k-NN or a forest."
            )


def _too_small(lam: float, size: float) -> ValueError:
    return ValueError(
        f"lam = {lam:g} is lost in the rounding of a Gram matrix of size {size:.3g}. "
        f"Raise lam above {2 * size / WORST_CONDITION:.2g}, or standardise X."
    )


def _checked_table(values: ArrayLike, shape: tuple[int, ...]) -> Floats:
    table = np.asarray(values, dtype=float)
    if table.shape != shape:
        raise ValueError(
            f"kernel(A, B) returned shape {table.shape}. It must return {shape}: "
            "a row for each row of A, and a column for each row of B."
        )
    if not np.isfinite(table).all():
        raise ValueError(
            "The kernel's values are not all finite. Standardise X, or raise bandwidth."
        )
    return table


def _require_semidefinite(G: Floats) -> None:
    rounding = 1e-10 * np.abs(G).max()
    if np.abs(G - G.T).max() > rounding:
        raise ValueError("The kernel is not symmetric, so it is not positive semidefinite.")
    if (lowest := np.linalg.eigvalsh(G)[0]) < -len(G) * rounding:
        raise ValueError(
            f"The kernel is not positive semidefinite: its Gram matrix has the eigenvalue "
            f"{lowest:.4g}, so it is no inner product of features. Choose another kernel."
        )

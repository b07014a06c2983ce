"""Kernel ridge regression: solve (G + lam·I)α = y, and predict Σ αᵢ K(xᵢ, x)."""

from collections.abc import Callable, Iterable
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from knnlab.arrays import Floats
from knnlab.checks import (
    MOST_MEGABYTES,
    each,
    kernel_values,
    number_or_loo,
    one_of,
    positive,
    require_a_row_to_spare,
    require_room,
    require_semidefinite,
    whole_number,
)
from knnlab.estimators.base import Regressor
from knnlab.estimators.kernels import RADIAL_MERCER_KERNELS
from knnlab.numerics.bandwidth import bandwidth_range, best_bandwidths
from knnlab.numerics.blocks import times
from knnlab.numerics.distances import Distances
from knnlab.numerics.penalty import best_lam, rows_to_choose_on
from knnlab.numerics.ridge import RidgeSystem, loo_errors

KERNELS = (*RADIAL_MERCER_KERNELS, "linear", "polynomial")


class KernelRidge(Regressor):
    """Minimise lam·‖θ‖² + Σ(⟨θ, Φ(xᵢ)⟩ + b − yᵢ)², where b = 0 unless there is an `intercept`.

    By default, leave-one-out chooses `lam_` and `bandwidth_`, and there is an intercept. If `lam`
    is a number, the defaults are the plain formula's: a bandwidth of 1, and no intercept.

    With h the bandwidth, `kernel` is "gaussian", exp(−‖x − x′‖²/(2h²)); "laplace",
    exp(−‖x − x′‖/h); "linear", x·x′/h²; "polynomial", (1 + x·x′/h²)^degree; or a function
    `kernel(A, B)` that returns the table of its values between the rows of A and of B.
    Work that needs more than `max_megabytes` of memory is refused.
    """

    _space: Distances

    def __init__(
        self,
        lam: float | str = "loo",
        bandwidth: float | str | None = None,
        kernel: str | Callable[[Floats, Floats], ArrayLike] = "gaussian",
        intercept: bool | None = None,
        degree: int = 3,
        max_megabytes: float = MOST_MEGABYTES,
    ) -> None:
        self.lam, self.bandwidth, self.kernel, self.intercept = lam, bandwidth, kernel, intercept
        self.degree, self.max_megabytes = degree, max_megabytes

    def _learn(self) -> None:
        self._choose()  # lam_ and bandwidth_, if they were left open
        system = self._system()  # G + lam·I
        self.intercept_ = system.intercept(self.y_)
        self.alpha_ = system.solve(self.y_ - self.intercept_)

    def _predict(self, Q: Floats) -> Floats:
        return self.intercept_ + times(self._kernel(Q), self.alpha_)

    def _kernel(self, Q: Floats) -> Floats:
        """K(q, xᵢ) for each query and training row."""
        X, h = self.X_, self.bandwidth_
        if callable(kernel := self.kernel):
            return kernel_values(lambda: kernel(Q.copy(), X.copy()), Q, X)
        if self.kernel in RADIAL_MERCER_KERNELS:
            return RADIAL_MERCER_KERNELS[self.kernel](self._space.lengths(Q, h))
        if self.kernel == "polynomial":
            return kernel_values(lambda: (1 + (Q / h) @ (X / h).T) ** self.degree, Q, X)
        # With an intercept, a linear fit ignores the origin, so move it to where nothing cancels.
        origin = X.mean(axis=0) * self._has_intercept
        return kernel_values(lambda: ((Q - origin) / h) @ ((X - origin) / h).T, Q, X)

    def kernel_table(self, Q: ArrayLike) -> Floats:
        """K(q, xᵢ) for each query and training row. At Q = X it is the Gram matrix G."""
        Q = self._queries_to_weigh(Q, limit=self.max_megabytes)
        return self._blockwise(self._kernel, Q, len(self.X_))

    def weights(self, Q: ArrayLike) -> Floats:
        self._require_fit()
        Q = self._queries_to_weigh(Q, len(self.X_) ** 2, self.max_megabytes)
        return self._system().weights(self.kernel_table(Q))

    def loo_predict(self) -> Floats:
        """Each training row's prediction from all the other rows: yᵢ − αᵢ/[(G + lam·I)⁻¹]ᵢᵢ."""
        self._require_fit()
        require_a_row_to_spare(len(self.X_))
        return self.y_ - self.alpha_ / self._system().inverse_diagonal()

    def loo_curve(self, X: ArrayLike, y: ArrayLike, values: Iterable[float]) -> Floats:
        """The leave-one-out mean squared error that each number in `values` gives as `lam`."""
        lams, model = each("lam", values, positive), self._holding(X, y, lam=1.0)
        require_a_row_to_spare(len(model.X_))
        model._choose(tables=4)
        return loo_errors(model._gram(), model.y_, lams, model._has_intercept)

    def _is_thread_safe(self) -> bool:
        return not callable(self.kernel)  # nothing is known about a user's function

    def _gram(self) -> Floats:
        G = self._blockwise(self._kernel, self.X_, len(self.X_))
        if callable(self.kernel):
            require_semidefinite(G)
        return G

    def _system(self) -> RidgeSystem:
        """It is made anew for each use, since keeping it would take m² numbers."""
        return RidgeSystem(self._gram(), self.lam_, self._has_intercept)

    def _choose(self, tables: int = 1) -> None:
        """Check the parameters and the room for some m by m tables, and fill in the defaults."""
        if not callable(self.kernel):
            name = "kernel, which has to be positive semidefinite (a box or triangle is not),"
            one_of(name, self.kernel, KERNELS)
        whole_number("degree", self.degree)
        self._require_room(max(tables, 3) if callable(self.kernel) else tables)
        self._space = Distances(self.X_, str(self.kernel))

        if self.intercept not in (None, True, False):
            raise ValueError(f"intercept must be True, False or None, not {self.intercept!r}.")
        lam = number_or_loo("lam", self.lam)  # None for "loo"
        self._has_intercept = not lam if self.intercept is None else bool(self.intercept)
        if self.bandwidth is not None:
            h = number_or_loo("bandwidth", self.bandwidth)
        else:  # a linear kernel's bandwidth only rescales lam
            h = 1.0 if lam or self.kernel == "linear" or callable(self.kernel) else None
        self.lam_, self.bandwidth_ = (lam, h) if lam and h else self._by_leave_one_out(lam, h)

    def _by_leave_one_out(self, lam: float | None, h: float | None) -> tuple[float, float]:
        require_a_row_to_spare(len(self.X_))
        X, y = rows_to_choose_on(self.X_, self.y_, self._most_rows(tables=4))
        trial = KernelRidge(1.0, 1.0, self.kernel, self._has_intercept, self.degree)._holding(X, y)
        trial._choose(tables=4)

        @cache
        def best_at(h: float) -> tuple[float, float]:
            trial.bandwidth_, is_radial = h, self.kernel in RADIAL_MERCER_KERNELS
            try:
                return best_lam(trial._gram(), y, lam, self._has_intercept, is_radial, len(self.X_))
            except ValueError:  # lost to rounding. If every try is, the fit itself will say so.
                return np.inf, lam or 1.0

        h = h or float(best_bandwidths(lambda h: best_at(h)[0], *bandwidth_range(X), 2, 1).max())
        return best_at(h)[1], h

    def _most_rows(self, tables: int) -> int:
        return int(np.sqrt(1e6 * positive("max_megabytes", self.max_megabytes) / (8 * tables)))

    def _require_room(self, tables: int) -> None:
        m, most = len(self.X_), self._most_rows(tables)
        mend = f"Use at most {most:,} rows, raise max_megabytes, or use k-NN or a forest."
        require_room(f"The Gram matrix of {m:,} rows", 8 * tables * m**2, mend, self.max_megabytes)

"""Choose kernel ridge's lam by leave-one-out, in spite of what leave-one-out cannot see."""

import numpy as np
from scipy import linalg

from knnlab.arrays import Floats
from knnlab.numerics.bandwidth import least
from knnlab.numerics.ridge import loo_errors
from knnlab.numerics.rows import shuffled

MOST_ROWS = 2000  # each try costs m³
LAMS = np.geomspace(1e-11, 1e4, 61)  # in units of the mean of K(xᵢ, xᵢ)
SWING = 2


def rows_to_choose_on(X: Floats, y: Floats, most: int) -> tuple[Floats, Floats]:
    """A fixed draw of the rows, without whole copies, each of which would predict its twin.

    Where the inputs are few, or repeat with other targets too, repeats are data and stay.
    """
    pairs = np.unique(np.column_stack([X, y]), axis=0)
    if len(np.unique(pairs[:, :-1], axis=0)) >= max(10, 0.9 * len(pairs)):
        X, y = pairs[:, :-1], pairs[:, -1]
    rows = shuffled(X, y, np.random.default_rng(0))[: max(2, min(most, MOST_ROWS))]
    return X[rows], y[rows]


def best_lam(
    G: Floats, y: Floats, lam: float | None, intercept: bool, is_radial: bool, m: int
) -> tuple[float, float]:
    """The least error as a share of the variance of y, and its lam, for a fit to m rows."""
    y = y - y.mean() * intercept
    y /= linalg.norm(y) / np.sqrt(len(y)) or 1
    solvable = LAMS[m * 1e-12 <= LAMS] * (G.diagonal().mean() or 1)
    lams = np.array([lam]) if lam else solvable
    errors = loo_errors(G, y, lams, intercept)
    if is_radial and not lam:
        # Under noise σ, a penalty lam lets the fit swing by about σ/√lam where there are no rows.
        # The error stands in for σ², and the swing may be at most SWING times the size of y.
        errors[np.sqrt(errors / lams) > SWING] = np.inf
    return float(errors.min()), float(least(lams, errors).max())

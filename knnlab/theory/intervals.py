"""How often a band or an interval covers what it claims to (lesson 11)."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr

from knnlab.arrays import Floats
from knnlab.estimators.conformal import rank_needed
from knnlab.theory.hilbert import gaussian_gram
from knnlab.theory.hypotheses import count, require

Z = 1.96  # a normal variable is within so many deviations of its mean 95% of the time


def normal_coverage(margin: ArrayLike, bias: ArrayLike, deviation: ArrayLike) -> Floats:
    """The chance that a normal error, of that mean and deviation, is at most `margin` in size."""
    spread = require("deviation", deviation, above=0)
    reach, shift = np.asarray(margin), np.asarray(bias)
    return ndtr((reach - shift) / spread) - ndtr((-reach - shift) / spread)


def conformal_coverage(n: ArrayLike, level: float) -> Floats:
    """The exact coverage with n calibration rows, if residuals do not tie."""
    return rank_needed(n, level) / (count("n", n, at_least=0) + 1)


def coverage_law(n: int, level: float) -> Any:
    """The distribution of the coverage, given those rows, as one of scipy's."""
    from scipy.stats import beta  # slow to import

    if (rank := rank_needed(n, level)) > count("n", n):
        raise ValueError(f"With {n} rows the interval is infinite, and always covers. Raise n.")
    return beta(rank, n + 1 - rank)


def posterior(x: Floats, queries: Floats, h: float, lam: float) -> tuple[Floats, Floats]:
    """The weights of a Gaussian process's posterior mean at the queries, and its covariance."""
    k = gaussian_gram(x, queries, h)
    noisy = gaussian_gram(x, x, h) + require("lam", lam, above=0) * np.eye(len(x))
    W = np.linalg.solve(noisy, k).T
    return W, gaussian_gram(queries, queries, h) - W @ k


def posterior_coverage(x: Floats, queries: Floats, h: float, lam: float, true_h: float) -> Floats:
    """How often the 95% band of the prior h covers a truth that is drawn with `true_h`."""
    W, covariance = posterior(x, queries, h, lam)
    noisy = gaussian_gram(x, x, true_h) + lam * np.eye(len(x))
    error = 1 + np.vecdot(W, W @ noisy - 2 * gaussian_gram(queries, x, true_h))
    return normal_coverage(Z * np.sqrt(covariance.diagonal()), 0, np.sqrt(error))

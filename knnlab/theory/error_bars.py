"""Test errors and their gaps, with standard errors widened so that two of them cover the truth.

The plain s/√n is too small just when it matters: if the test rows lack the rare large losses, then
the error and its spread both come out low. Losses have a row for each test row. Squared ones may
have a column for each of many tests, unless `clusters` joins rows with one number into one unit.
"""

import numpy as np
from scipy.special import stdtrit

from knnlab.arrays import Floats, Indices
from knnlab.theory.simulation import Estimate, mean_of

LONGEST_ARM = 1.5  # on a log scale: a factor of 4.5. A longer one says no more


def _pulls(values: Floats, clusters: Indices | None) -> Floats:
    """What each independent unit adds to the mean's deviation."""
    pulls = (values - values.mean(axis=0)) / len(values)
    if clusters is None:
        return pulls
    return np.bincount(clusters, pulls)[np.unique(clusters)].astype(float)


def _standard_error(pulls: Floats, freedom: Floats | int) -> Floats:
    """Half of what Student's 95% interval reaches to either side."""
    n = len(pulls)
    return np.sqrt(np.sum(pulls**2, axis=0) * n / (n - 1)) * stdtrit(freedom, 0.975) / 2


def _freedom(pulls: Floats) -> Floats:
    """Satterthwaite's degrees of freedom, which are few if a few units make most of the spread."""
    n, squares = len(pulls), _over(pulls, abs(pulls).max(axis=0)) ** 2
    freedom = _over(2 * n * squares.mean(axis=0) ** 2, squares.var(axis=0) + 1e-12)
    return np.clip(freedom, min(2, n - 1), n - 1)


def _over(top: Floats, bottom: Floats) -> Floats:
    """The quotient, where 0/0 is 0."""
    return top / np.where(bottom, bottom, 1)


def _with_imagined(values: Floats, clusters: Indices | None, imagined: list[int]) -> Estimate:
    """A clean sheet must not claim certainty, so a few imagined rows join in the spread."""
    if clusters is not None:
        clusters = np.r_[clusters, clusters.max() + 1 + np.arange(len(imagined))]
    pulls = _pulls(np.r_[values, imagined], clusters)
    return Estimate(values.mean(axis=0), _standard_error(pulls, len(pulls) - len(imagined) - 1))


def error_rate(mistakes: Floats, clusters: Indices | None = None) -> Estimate:
    return _with_imagined(mistakes, clusters, [0, 0, 1, 1])


def rate_gap(mistakes: Floats, others: Floats, clusters: Indices | None = None) -> Estimate:
    return _with_imagined(mistakes - others, clusters, [-1, 1])


def plain_root_mean(squares: Floats) -> Estimate:
    """The slope of a square root is 1/(2√·)."""
    square = mean_of(squares)
    return Estimate(np.sqrt(square.mean), _over(square.se, 2 * np.sqrt(square.mean)))


def root_mean(squares: Floats, more: Floats, clusters: Indices | None = None) -> Estimate:
    """The interval is even on a log scale, and two standard errors are its longer arm.

    `more` are squared residuals of training rows. Their size says nothing about the test error,
    but their shape shows a long tail that the test rows may have missed.
    """
    own = _relative_spread(squares, clusters)
    borrowed = _relative_spread(more, None) * np.sqrt(len(more) / len(squares))
    error, arm = np.sqrt(squares.mean(axis=0)), np.minimum(np.maximum(own, borrowed), LONGEST_ARM)
    return Estimate(error, error * np.expm1(arm) / 2)


def _relative_spread(squares: Floats, clusters: Indices | None) -> Floats:
    """The standard error of log(mean), and so two of log √mean."""
    pulls = _pulls(_over(squares, squares.mean(axis=0)), clusters)
    return _standard_error(pulls, _freedom(pulls))


def root_mean_gap(squares: Floats, others: Floats, clusters: Indices | None = None) -> Estimate:
    ours, theirs = np.sqrt(squares.mean(axis=0)), np.sqrt(others.mean(axis=0))
    pulls = _pulls(_over(squares, 2 * ours) - _over(others, 2 * theirs), clusters)
    return Estimate(ours - theirs, _standard_error(pulls, _freedom(pulls)))

"""The volume of the part of the unit ball that lies in a box around its centre.

For U uniform in the box, we want F(1), where F(t) = P(‖U‖² ≤ t). The coordinates are independent,
so κ(s) = ln E exp(−s‖U‖²) is a sum of one-dimensional integrals. F has the Laplace transform
exp(κ(s))/s, which the trapezoid rule inverts along a vertical line Re s = a. Putting the line
through the saddle point keeps the relative error small, even for a volume of 10^−10000.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from scipy.special import erf

from knnlab.arrays import Floats
from knnlab.numerics.blocks import BLOCK_ENTRIES

LOG_ALIASING = 40  # the trapezoid rule's own error is at most exp(−40), relatively


def log_volume(below: Floats, above: Floats, repeats: Floats, tolerance: float) -> float:
    """The box is the product of the intervals [−below, above], each taken `repeats` times."""

    def kappa(s: NDArray[Any]) -> NDArray[Any]:
        root = np.sqrt(s)[..., None]
        integrals = np.sqrt(np.pi) * (erf(below * root) + erf(above * root)) / (2 * root)
        return np.log(integrals / (below + above)) @ repeats

    saddle = minimize_scalar(
        lambda log_a: kappa(np.exp(log_a)) + np.exp(log_a) - log_a,
        bounds=(0, np.log(repeats.sum() / 2 + 1)),
        options={"xatol": 0.1 / np.sqrt(repeats.sum())},
    )
    a, b = np.exp(saddle.x), saddle.fun + saddle.x  # exp(b) is Chernoff's bound on F(1)
    period = max(2, (LOG_ALIASING - b) / a)

    total, done, more = 1 / (2 * a), 0, 64  # the term j = 0 counts half
    while True:
        s = a + 2j * np.pi * np.arange(done + 1, done + more + 1) / period
        terms = np.exp(kappa(s) + s - b) / s
        total, done = total + terms.real.sum(), done + more
        if np.abs(terms[more // 2 :]).max() < tolerance * abs(total):
            return b + np.log(2 * total / period) + np.log(below + above) @ repeats
        more = min(done, max(64, BLOCK_ENTRIES // len(repeats)))

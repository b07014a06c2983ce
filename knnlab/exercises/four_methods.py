"""Checks for lesson 09."""

from typing import Any

import numpy as np

from knnlab.arrays import Floats
from knnlab.estimators.nadaraya_watson import NadarayaWatson
from knnlab.estimators.trees import RegressionTree
from knnlab.exercises.engine import Code, Exercise, Predict, Prove, Refute, Verdict, right, wrong
from knnlab.tables import as_table
from knnlab.theory.regression import bias_and_variance


def _exact_error(W: Floats, f_inputs: Floats, f_queries: Floats, noise: float) -> Floats:
    bias, variance = bias_and_variance(W, f_inputs, f_queries, noise)
    return bias**2 + variance


def _error_cases() -> list[tuple[Any, ...]]:
    x, Q = np.array([0.0, 1, 2, 4]), np.array([0.5, 3])
    return [(NadarayaWatson(h).fit(x, x).weights(Q), x**2, Q**2, 0.5) for h in (0.5, 2)]


def _a_tree_is_not_linear(first: Any, second: Any) -> Verdict:
    a, b = as_table(first, "first").ravel(), as_table(second, "second").ravel()
    if not len(a) == len(b) == 5:
        return wrong("Give five targets in each list.")
    x = np.arange(5)
    fit_a, fit_b, together = (RegressionTree(1).fit(x, y).predict(x) for y in (a, b, a + b))
    if np.allclose(fit_a + fit_b, together):
        return wrong(
            "These fits do add up, as they can share the same weights. Force two different cuts."
        )
    return right(
        f"The fits add up to {(fit_a + fit_b).round(2)}, but the sum's fit is {together.round(2)}."
    )


EXERCISES: dict[str, Exercise] = {
    "9.1": Predict(
        "b",
        a="That is the count of neighbours. More of them makes the fit stiffer, not freer.",
        b="Each of the m points has the weight 1/k in its own prediction.",
        c="That is the value for k = 1, where every point predicts itself.",
    ),
    "9.2": Code(
        _exact_error,
        _error_cases,
        "No simulation was needed.",
        {
            "Variances add with the squares of the weights.": (
                lambda W, f, at, noise: (W @ f - at) ** 2 + noise**2 * W.sum(axis=1)
            ),
            "noise is a standard deviation. The formula needs its square.": (
                lambda W, f, at, noise: _exact_error(W, f, at, noise**0.5)
            ),
            "Square the bias before you add it.": (
                lambda W, f, at, noise: np.sum(bias_and_variance(W, f, at, noise), axis=0)
            ),
        },
    ),
    "9.3": Prove(
        "a",
        a="Equality needs all n weights equal, which is what k-NN does.",
        b="One weight of 1 gives Σwᵢ² = 1: no noise is averaged at all.",
        c="Fading weights can lower the bias, but on the same points they raise the variance.",
    ),
    "9.4": Refute(_a_tree_is_not_linear),
    "9.5": Predict(
        "c",
        a="Its distance gives the nine useless features as much say as the useful one.",
        b="Its window is round, so it cannot be narrow in x₁ and wide in the rest.",
        c="Only the forest looks at y to choose its neighbourhoods, and so finds x₁.",
        d="It is strong on smooth truths, but our Gaussian kernel treats all features alike.",
    ),
}

"""Checks for lesson 06."""

from typing import Any

import numpy as np

from knnlab.arrays import Floats
from knnlab.estimators.nadaraya_watson import NadarayaWatson
from knnlab.exercises.engine import (
    Code,
    Exercise,
    Predict,
    Prove,
    Refute,
    Verdict,
    one_number,
    right,
    wrong,
)
from knnlab.theory.hypotheses import count
from knnlab.theory.regression import prob_empty


def _smooth(x: Floats, y: Floats, query: float, h: float) -> float:
    return NadarayaWatson(h).fit(x, y).predict([query])[0]


def _smooth_cases() -> list[tuple[Any, ...]]:
    x, y = np.array([0.0, 1, 3, 7]), np.array([1.0, 2, 6, 10])
    return [(x, y, 2.2, 1.0), (x, y, 5.5, 2.0), (x, y, -1.0, 0.7), (x, y, 2.2, 0.01)]


def _without_shift(x: Floats, y: Floats, query: float, h: float) -> float:
    heights = np.exp(-(((x - query) / h) ** 2) / 2)
    return heights @ y / heights.sum()


def _unnormalised(x: Floats, y: Floats, query: float, h: float) -> float:
    exponent = -(((x - query) / h) ** 2) / 2
    return np.exp(exponent - exponent.max()) @ y


def _loo_error(W: Floats, y: Floats) -> float:
    others = W - np.diag(np.diag(W))
    return np.mean((y - others @ y / others.sum(axis=1)) ** 2)


def _loo_cases() -> list[tuple[Any, ...]]:
    x, y = np.array([0.0, 1, 3, 7]), np.array([1.0, 2, 6, 10])
    return [(NadarayaWatson(h).fit(x, y).weights(x), y) for h in (2, 5)]


def _windows_empty_out(d: Any, a: Any) -> Verdict:
    dimension, power = float(count("d", one_number("d", d), at_most=20)), one_number("a", a)
    if not 0 < power < 1:
        return wrong(
            "For h → 0 and m·h → ∞ you need 0 < a < 1. Otherwise the claim does not apply."
        )
    if power * dimension < 1:
        return wrong("The mean count in a window, m·h^d, still tends to ∞. Raise d or a.")
    chance = prob_empty(1e6 ** (-power * dimension), 1e6)
    return right(f"With a million points, a window is still empty with probability {chance:.3f}.")


EXERCISES: dict[str, Exercise] = {
    "6.1": Code(
        _smooth,
        _smooth_cases,
        "As h shrinks, this turns into 1-NN, and never into 0/0.",
        {
            "The exponent lacks its factor ½: the kernel is exp(−u²/2).": (
                lambda x, y, query, h: _smooth(x, y, query, h / 2**0.5)
            ),
            "Your weights do not sum to 1. Divide by their total.": _unnormalised,
            "Right, until all the heights underflow to 0. Subtract the largest exponent first.": (
                _without_shift
            ),
        },
    ),
    "6.2": Predict(
        "c",
        a="The box reaches only h/2 to each side, while the Gaussian's deviation is all of h.",
        b="That box is as wide as ±1 deviation, but it has no tails, so its own deviation is less.",
        c="A box of width h has the standard deviation h/√12, and √12 ≈ 3.5.",
    ),
    "6.3": Code(
        _loo_error,
        _loo_cases,
        "One fit did the work of m.",
        {
            "That is the training error. Divide each residual by 1 − Wᵢᵢ.": (
                lambda W, y: np.mean((y - W @ y) ** 2)
            ),
            "That is the root of the mean squared error. Leave it squared.": (
                lambda W, y: _loo_error(W, y) ** 0.5
            ),
            "Each residual needs its own Wᵢᵢ, and not their mean.": (
                lambda W, y: np.mean((y - W @ y) ** 2) / (1 - np.diag(W).mean()) ** 2
            ),
        },
    ),
    "6.4": Prove(
        "a",
        a="The window is [0, x + h/2], whose midpoint is (h/2 − x)/2 to the right of x.",
        b="That is the bias at x = 0 alone. It fades as the window comes inside.",
        c="That is how much of the window is cut off. Its midpoint moves half as far.",
    ),
    "6.5": Refute(_windows_empty_out),
}

"""Checks for the problems of lesson 08."""

from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.random import Generator

from knnlab.arrays import Floats
from knnlab.exercises.engine import (
    Exercise,
    Formula,
    Measure,
    Refute,
    Verdict,
    right,
    wrong,
)
from knnlab.exercises.engine.values import number_list
from knnlab.exercises.inputs import numbers, positive, whole
from knnlab.theory.hilbert import gaussian_gram
from knnlab.theory.simulation import simulate


def _squared_length(x: Floats, values: Floats) -> float:
    """As αᵀGα, which the problem shows to be an integral."""
    return float(values @ np.linalg.solve(np.minimum.outer(x, x), values))


def _knots(rng: Generator, size: int) -> tuple[Floats, Floats]:
    x = np.unique([positive(rng) for _ in range(size)]).astype(float)
    return x, numbers(rng, len(x))


def _short_can_be_steep(x: Any, values: Any) -> Verdict:
    knots, heights = number_list("x", x, above=0), number_list("values", values)
    if len(knots) != len(heights) or knots != sorted(set(knots)):
        return wrong("Give rising inputs, and one value for each.")
    corners = [(Fraction(), Fraction()), *zip(knots, heights)]
    steps = [(b - a, v - u) for (a, u), (b, v) in pairwise(corners)]
    squared = sum(rise**2 / run for run, rise in steps)
    slope = max(abs(rise) / run for run, rise in steps)
    if squared > 1 + 1e-12:  # a rounded root may be just too large
        return wrong("Its length is above 1. Remember the first piece, which starts from f(0) = 0.")
    if slope <= 100:
        return wrong(f"Its steepest slope is {float(slope):.4g}. Make a piece narrower.")
    return right("A steep piece is cheap if it is narrow enough.")


def _variance(r: float, D: int) -> float:
    return np.expm1(-(r**2)) ** 2 / (2 * D)


@cache
def _random_feature_fits(D: int) -> Floats:
    """The mean root-mean-square gap from the exact fit, and the mean degrees of freedom."""
    x = np.linspace(0, 10, 20)

    def hat(G: Floats) -> Floats:
        return np.linalg.solve(G + 0.1 * np.eye(20), G)

    def thousand_fits(rng: Generator) -> Floats:
        angles = x[:, None] * rng.standard_normal((1000, 1, D))
        features = np.concatenate([np.cos(angles), np.sin(angles)], axis=2)
        hats = hat(features @ features.mT / D)
        gaps = (hats - hat(gaussian_gram(x, x, 1))) @ np.sin(x)
        return np.mean([np.sqrt((gaps**2).mean(axis=1)), np.trace(hats, axis1=1, axis2=2)], axis=1)

    return simulate(thousand_fits, runs=200 // D, seed=0).mean  # a larger D scatters less


EXERCISES: dict[str, Exercise] = {
    "8.7a": Formula(
        lambda x, z: abs(x - z),
        lambda rng, size: (positive(rng), positive(rng)),
        "So the distance between features is the root of the distance between inputs.",
        {
            "That is the length. Square it.": lambda x, z: abs(x - z) ** 0.5,
            "Either input may be the larger.": lambda x, z: x - z,
        },
    ),
    "8.7b": Formula(
        _squared_length,
        _knots,
        "This penalty charges for slope, and for nothing else.",
        {
            "There is a first piece too, from f(0) = 0 to the first input.": (
                lambda x, values: np.sum(np.diff(values) ** 2 / np.diff(x))
            ),
            "Multiply each squared slope by the width of its piece.": (
                lambda x, values: np.sum((np.diff(values, prepend=0) / np.diff(x, prepend=0)) ** 2)
            ),
        },
    ),
    "8.7c": Refute(_short_can_be_steep),
    "8.7d": Formula(
        lambda y, left, right, delta, lam: (delta * y + lam * (left + right)) / (delta + 2 * lam),
        lambda rng, size: (*numbers(rng, 3), positive(rng), positive(rng)),
        "Each fitted value is a weighted mean of its target and its two neighbours' fits.",
        {
            "A piece costs its squared rise divided by δ, and not by δ².": (
                lambda y, left, right, delta, lam: (
                    (delta**2 * y + lam * (left + right)) / (delta**2 + 2 * lam)
                )
            )
        },
    ),
    "8.8a": Measure(
        [np.exp(-0.5), _variance(1, 10) ** 0.5],
        "The mean is exp(−½), the Gaussian kernel at distance 1.",
        {"The second number is the variance. Take its root.": [np.exp(-0.5), _variance(1, 10)]},
        within=0.01,
    ),
    "8.8b": Formula(
        _variance,
        lambda rng, size: (whole(rng, 1, 30) / 10, whole(rng, 1, 3 * size)),
        "It is never above 1/(2D), however far apart the points are.",
        {
            "That is for one frequency. The product is a mean of D.": lambda r, D: _variance(r, 1),
            "That is the mean square. Subtract the squared mean.": (
                lambda r, D: (1 + np.exp(-2 * r**2)) / (2 * D)
            ),
        },
    ),
    "8.8c": Measure(
        lambda: [_random_feature_fits(D)[0] for D in (5, 20)],
        "Twenty frequencies give almost the fit of infinitely many.",
        within=0.015,
    ),
    "8.8d": Measure(
        lambda: _random_feature_fits(5)[1],
        "The kernel is right on average, and yet the fit is stiffer on average.",
        {"That is the number of features, which the penalty does not fully use.": 10},
        within=0.15,
    ),
}

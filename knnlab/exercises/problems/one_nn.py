"""Checks for the problems of lesson 02."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.stats import binom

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
from knnlab.exercises.engine.values import distribution
from knnlab.exercises.inputs import chance, shares
from knnlab.theory import linear_model
from knnlab.theory.problems import error_probability


def _risk_and_classes(rng: Generator, size: int) -> tuple[float, int] | None:
    risk, classes = chance(rng), size + 1
    return (risk, classes) if risk <= 1 - 1 / classes else None


def _two_class_bound_fails(p: Any) -> Verdict:
    chances = distribution("p", p)
    limit, bayes = 1 - sum(each**2 for each in chances), 1 - max(chances)
    bound = 2 * bayes * (1 - bayes)
    finding = f"The limit is {float(limit):.4g}, and 2L*(1 − L*) is {float(bound):.4g}."
    if limit <= bound + 1e-15:  # a third chance of 1 − 0.7 − 0.3 is meant to be 0
        return wrong(f"{finding} With two classes they are equal. Give a third some chance.")
    return right(f"{finding} Two wrong labels can now differ from each other as well.")


def _flipped(risk: Any, rho: float) -> Any:
    return rho + (1 - 2 * rho) * risk


def _risk_of_51_voters(recorded: Callable[[Floats], Floats]) -> float:
    """The limit for large m. At m = 2,000 the risk is within 0.001 of it."""
    x = (np.arange(1000) + 0.5) / 1000
    return float(error_probability(x, binom.sf(25, 51, recorded(x))).mean())


EXERCISES: dict[str, Exercise] = {
    "2.7a": Formula(
        lambda p: 1 - p @ p,
        lambda rng, size: (shares(rng, size + 1),),
        "With two classes this is 2η(1 − η).",
        {
            "That is the chance that the two labels agree.": lambda p: p @ p,
            "That is the error of the Bayes rule. 1-NN copies a random label.": (
                lambda p: 1 - p.max()
            ),
        },
    ),
    "2.7b": Formula(
        lambda r, C: (1 - r) ** 2 + r**2 / (C - 1),
        _risk_and_classes,
        "1-NN does worst when the wrong classes are equally likely.",
        {
            "That puts all of r on one class. Spreading it makes the squares smaller.": (
                lambda r, C: (1 - r) ** 2 + r**2
            ),
            "Only C − 1 classes share r.": lambda r, C: (1 - r) ** 2 + r**2 / C,
            "Add the square of the largest chance too.": lambda r, C: r**2 / (C - 1),
        },
    ),
    "2.7c": Formula(
        lambda L, C: 2 * L - C * L**2 / (C - 1),
        _risk_and_classes,
        "So the factor 2 holds for any number of classes.",
        {
            "That holds for two classes only. Keep C in the bound from part b.": (
                lambda L, C: 2 * L * (1 - L)
            ),
            "That is true, but not the best. Keep the term in L².": lambda L, C: 2 * L,
        },
    ),
    "2.7d": Refute(_two_class_bound_fails),
    "2.8a": Measure(
        _flipped(linear_model.one_nn_risk(50), 0.2),
        "1-NN passes every flip on to its predictions.",
        {
            "That is the risk with clean labels. Flip them before you fit.": (
                linear_model.one_nn_risk(50)
            ),
            "You flipped the test labels too. Judge against the true ones.": (
                _flipped(_flipped(linear_model.one_nn_risk(50), 0.2), 0.2)
            ),
        },
        within=0.01,
    ),
    "2.8b": Formula(
        lambda rho: _flipped(1 / 3, rho),
        lambda rng, size: (chance(rng),),
        "At ρ = ½ the labels are worthless, and the risk is ½.",
        {
            "A flip can also turn a wrong label into the right one.": (
                lambda rho: rho + (1 - rho) / 3
            ),
            "The test labels are not flipped.": lambda rho: _flipped(_flipped(1 / 3, rho), rho),
        },
    ),
    "2.8c": Measure(
        [_risk_of_51_voters(lambda x: _flipped(x, 0.2)), _risk_of_51_voters(lambda x: 0.6 * x)],
        "Voting cures the careless clerk, and not the timid one.",
        {
            "The timid clerk loses 40% of the 1s, which is 20% of all the labels.": [
                _risk_of_51_voters(lambda x: _flipped(x, 0.2)),
                _risk_of_51_voters(lambda x: 0.8 * x),
            ]
        },
        within=0.01,
    ),
    "2.8d": Formula(
        lambda rho: (1 - rho) / 2,
        lambda rng, size: (chance(rng),),
        "If you know how the labels were spoiled, you can undo it.",
        {
            "That is the input at which a plain vote changes. You need a share of the votes.": (
                lambda rho: 1 / (2 * (1 - rho))
            ),
            "The 1s have become rarer, so ask for fewer of them.": lambda rho: (1 + rho) / 2,
        },
    ),
}

"""Checks for lesson 03."""

from typing import Any

import numpy as np

from knnlab.arrays import Floats
from knnlab.exercises.engine import (
    NOT_A_FUNCTION,
    UNATTEMPTED,
    Code,
    Exercise,
    Predict,
    Prove,
    Refute,
    Verdict,
    right,
    wrong,
)
from knnlab.theory import no_free_lunch as nfl


def _quarter_is_attained(learner: Any) -> Verdict:
    if not callable(learner):
        return NOT_A_FUNCTION
    try:
        found = nfl.attack(learner, 1, seed=0)
    except ValueError as error:
        return UNATTEMPTED if "returned Ellipsis" in str(error) else wrong(str(error))
    if not found.exact:
        return wrong("Your learner tosses coins, so its risk cannot be found exactly. Do without.")
    if found.risk > 0.25:
        return wrong(f"{found} Spread the mistakes evenly over the four labellings.")
    return right("Its expected risk is exactly ¼ on all four labellings, so ¼ cannot be improved.")


def _extension(x: Floats, ones: Floats, c: float) -> float:
    return nfl.lipschitz_extension(ones, c)(x[None])[0]


def _extension_cases() -> list[tuple[Any, ...]]:
    ones = np.array([[0, 0], [0.5, 0.5]])
    queries = [[0.5, 0.5], [0.3, 0.4], [0.1, 0], [1, 0], [0.5, 0], [0.25, 0.25]]
    return [(np.array(x), ones, c) for c in (2, 4) for x in queries]


EXERCISES: dict[str, Exercise] = {
    "3.1": Predict(
        "b",
        a="1-NN wins on smooth labellings, but loses as much on the rough ones.",
        b="Both are right on seen points, and wrong on half of the labellings at an unseen one.",
        c="The contrarian wins on rough labellings, but loses as much on the smooth ones.",
    ),
    "3.2": Code(
        nfl.average_risk,
        lambda: [(2, 4), (3, 6), (1, 2), (13, 27), (100, 10)],
        "At n = 2m it runs 1/4, 9/32, 125/432, … up to exp(−½)/2.",
        {
            "That is the chance of an unseen point. The learner errs there half of the time.": (
                lambda m, n: 2 * nfl.average_risk(m, n)
            ),
            "The sample may repeat a point, so it can cover fewer than m. Multiply m chances.": (
                lambda m, n: (1 - m / n) / 2
            ),
            "m and n have changed places: each of m draws misses with chance 1 − 1/n.": (
                lambda m, n: (1 - 1 / m) ** n / 2
            ),
        },
    ),
    "3.3": Prove(
        "a",
        a="A risk is at most 1, so the mean is at most p·1 + (1 − p)·¼.",
        b="That bounds the mean from below. To force p up, you need the most it can be.",
        c="That is Markov's inequality, and it bounds p from above. You need a lower bound.",
    ),
    "3.4": Refute(_quarter_is_attained),
    "3.5": Code(
        _extension,
        _extension_cases,
        "Each point labelled 1 carries a cone, which reaches 0 just at its grid neighbours.",
        {
            "Far from every 1 your function goes below 0, which no probability can.": (
                lambda x, ones, c: 1 - c * np.linalg.norm(ones - x, axis=1).min()
            ),
            "The distance to a set is the distance to its nearest member.": (
                lambda x, ones, c: max(0, 1 - c * np.linalg.norm(ones - x, axis=1).max())
            ),
            "Where cones overlap, take the highest. Their sum can be too steep.": (
                lambda x, ones, c: sum(_extension(x, one[None], c) for one in ones)
            ),
            "The cone's slope is c, so multiply the distance by c.": (
                lambda x, ones, c: _extension(x, ones, 1 / c)
            ),
        },
    ),
}

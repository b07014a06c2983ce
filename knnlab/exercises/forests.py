"""Checks for lesson 07."""

from typing import Any

import numpy as np

from knnlab.arrays import Floats, Indices
from knnlab.estimators.trees import RegressionTree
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


def _best_threshold(x: Floats, y: Floats) -> float:
    return RegressionTree(max_depth=1).fit(x, y).nodes_.threshold[0]


def _threshold_cases() -> list[tuple[Any, ...]]:
    rng = np.random.default_rng(1)
    shuffled = [(rng.permutation(12) + 1.0, rng.integers(100, size=12) / 10) for _ in range(6)]
    return [(np.arange(1.0, 7), np.array([1.0, 2, 1, 5, 6, 8])), *shuffled]


def _chosen_by(cost: Any, order: Any = np.sort) -> Any:
    def threshold(x: Floats, y: Floats) -> float:
        cuts = (order(x)[1:] + order(x)[:-1]) / 2
        return min(cuts, key=lambda cut: cost(y[x <= cut]) + cost(y[x > cut]))

    return threshold


def _out_of_bag(predictions: Floats, counts: Indices) -> Floats:
    return np.average(predictions, axis=0, weights=counts == 0)


def _out_of_bag_cases() -> list[tuple[Any, ...]]:
    counts = np.array([[2, 0, 1], [0, 3, 0], [0, 1, 2], [1, 0, 2]])
    return [(np.arange(12.0).reshape(4, 3) ** power, counts) for power in (1, 2)]


def _trees_stay_shallow(a_power: Any, k_power: Any) -> Verdict:
    a = one_number("a_power", a_power, above=0, at_most=1)
    k = one_number("k_power", k_power)
    if k > a:
        return wrong("A leaf cannot hold more points than its tree drew.")
    if not 0 < k < 1:
        return wrong("For k → ∞ and k/m → 0 you need 0 < k_power < 1, or the claim does not apply.")
    if k < a:
        return wrong("Then k/a → 0 as well, and Theorem 7.7 makes this forest consistent.")
    return right("Each tree is a single leaf. The forest is a constant, with risk near Var f(X).")


EXERCISES: dict[str, Exercise] = {
    "7.1": Code(
        _best_threshold,
        _threshold_cases,
        "A tree does this for every feature, and then again in each child.",
        {
            "You add the two variances, which forgets the sizes. Add the sums of squares.": (
                _chosen_by(np.var)
            ),
            "The inputs are not sorted, so your midpoints miss some cuts.": (
                _chosen_by(lambda side: len(side) * side.var(), order=np.asarray)
            ),
            "That is the right gap. Return its midpoint.": (
                lambda x, y: x[x <= _best_threshold(x, y)].max()
            ),
            "That is the worst cut. Take the least cost.": (
                _chosen_by(lambda side: -len(side) * side.var())
            ),
        },
    ),
    "7.2": Predict(
        "b",
        a="A new tree adds no flexibility: it is one more draw from the same distribution.",
        b="The term V/T fades, and what is left is the risk of the infinite forest.",
        c="The trees share one sample. Their common bias and its noise do not average away.",
    ),
    "7.3": Code(
        _out_of_bag,
        _out_of_bag_cases,
        "Each row is judged by about 37% of the trees.",
        {
            "Those are the trees that did see the row. Use the ones whose count is 0.": (
                lambda predictions, counts: np.average(predictions, axis=0, weights=counts > 0)
            ),
            "Divide by the number of trees that voted on each row, and not by all of them.": (
                lambda predictions, counts: (predictions * (counts == 0)).mean(axis=0)
            ),
        },
    ),
    "7.4": Prove(
        "b",
        a="That is one tree's limit. The forest averages both kinds of tree.",
        b="The error is (1 − x₁ − x₂)/2, whose variance is (1/12 + 1/12)/4 = 1/24.",
        c="A tree that sees only x₁ does not take x₂ to be 0. It averages over it, and gets ½.",
    ),
    "7.5": Refute(_trees_stay_shallow),
}

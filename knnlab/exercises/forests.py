"""Checks for lesson 07."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from knnlab.arrays import Floats, Indices
from knnlab.estimators.trees import RegressionTree
from knnlab.exercises.engine import Code, Exercise, Predict, Prove, Refute, Verdict, right, wrong
from knnlab.exercises.engine.values import one_number
from knnlab.exercises.inputs import numbers, stands_apart, whole


def _best_threshold(x: Floats, y: Floats) -> float:
    return RegressionTree(max_depth=1).fit(x, y).nodes_.threshold[0]


def _squares(side: Floats) -> float:
    return float(len(side) * side.var())


def _costs(x: Floats, y: Floats, cost: Callable[..., Any], order: Any) -> tuple[Floats, Floats]:
    cuts = (order(x)[1:] + order(x)[:-1]) / 2
    return cuts, np.array([cost(y[x <= cut]) + cost(y[x > cut]) for cut in cuts])


def _chosen_by(cost: Callable[..., Any], order: Any = np.sort) -> Callable[..., Any]:
    def threshold(x: Floats, y: Floats) -> float:
        cuts, costs = _costs(x, y, cost, order)
        return cuts[costs.argmin()]

    return threshold


def _node(rng: Generator, size: int) -> tuple[Floats, Floats] | None:
    x = rng.permutation(np.unique(numbers(rng, size + 2)))
    y = numbers(rng, len(x))
    if len(set(y)) < 2 or not stands_apart(_costs(x, y, _squares, np.sort)[1]):
        return None
    return x, y


def _out_of_bag(predictions: Floats, counts: Indices) -> Floats:
    return np.average(predictions, axis=0, weights=counts == 0)


def _bags(rng: Generator, size: int) -> tuple[Floats, Indices] | None:
    m = whole(rng, 2, size + 1)
    counts = rng.multinomial(m, np.full(m, 1 / m), size + 1)
    return (numbers(rng, *counts.shape), counts) if (counts == 0).any(axis=0).all() else None


def _trees_stay_shallow(a_power: Any, k_power: Any) -> Verdict:
    a, k = one_number("a_power", a_power), one_number("k_power", k_power)
    if a > 1:
        return wrong("A tree cannot draw more points than there are.")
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
        _node,
        "A tree does this for every feature, and then again in each child.",
        {
            "You add the two variances, which forgets the sizes. Add the sums of squares.": (
                _chosen_by(np.var)
            ),
            "The inputs are not sorted, so your midpoints miss some cuts.": (
                _chosen_by(_squares, order=np.asarray)
            ),
            "That is the right gap. Return its midpoint.": (
                lambda x, y: x[x <= _best_threshold(x, y)].max()
            ),
            "That is the right gap, but its width need not be 1. Average its two ends.": (
                lambda x, y: x[x <= _best_threshold(x, y)].max() + 0.5
            ),
            "You sorted x, but not y along with it.": lambda x, y: _best_threshold(np.sort(x), y),
            "That is the worst cut. Take the least cost.": (
                _chosen_by(lambda side: -_squares(side))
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
        _bags,
        "Each row is judged by about 37% of the trees.",
        {
            "Those are the trees that did see the row. Use the ones whose count is 0.": (
                lambda predictions, counts: (
                    (predictions * (counts > 0)).sum(0) / (counts > 0).sum(0)
                )
            ),
            "That is the whole forest's prediction. Keep the trees whose count is 0.": (
                lambda predictions, counts: predictions.mean(axis=0)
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

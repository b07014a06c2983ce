"""Checks for lesson 01."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.spatial.distance import cdist

from knnlab.arrays import Floats, Indices
from knnlab.estimators.knn import KNNClassifier, KNNRegressor
from knnlab.exercises.engine import Code, Exercise, Predict, Prove, Refute, Verdict, right, wrong
from knnlab.exercises.engine.values import number_list
from knnlab.exercises.inputs import numbers, points, stands_apart, whole


def _nearest(X: Floats, x: Floats, k: int) -> tuple[Indices, Floats]:
    distance = np.linalg.norm(X - x, axis=1)
    rows = distance.argsort(kind="stable")[:k]
    return rows, distance[rows]


def _vote(X: Floats, y: Indices, x: Floats, k: int) -> int:
    return KNNClassifier(k).fit(X, y).predict([x])[0]


def _query(rng: Generator, size: int, k: int, hits: int) -> tuple[Floats, Floats] | None:
    """Inputs, and a query that equals `hits` of them."""
    x, *rows = points(rng, size + 2, size)
    X = np.array(rows)
    X[rng.permutation(len(X))[:hits]] = x
    distance = np.linalg.norm(X - x, axis=1)
    return (X, x) if (distance == 0).sum() == hits and stands_apart(distance, k) else None


def _election(rng: Generator, size: int, hits: int = 0) -> tuple[Any, ...] | None:
    k = 2 * whole(rng, 0, size // 2) + 1
    found = _query(rng, size, k, hits)
    return found and (found[0], rng.integers(2, size=size + 1), found[1], k)


def _weighted_mean(X: Floats, y: Floats, x: Floats, k: int) -> float:
    return KNNRegressor(k, "distance").fit(X, y).predict([x])[0]


def _averaging(rng: Generator, size: int, with_hits: bool = False) -> tuple[Any, ...] | None:
    k, hits = whole(rng, 1, size + 1), whole(rng, 1, min(size + 1, 5)) if with_hits else 0
    found = _query(rng, size, max(k, hits), hits)
    return found and (found[0], numbers(rng, size + 1), found[1], k)


def _in_tiny_units(rng: Generator, size: int) -> tuple[Any, ...] | None:
    case = _averaging(rng, size)
    return case and (case[0] * 1e-12, case[1], case[2] * 1e-12, case[3])


def _rule(phi: Callable[[Floats, Floats], Any]) -> Callable[..., Any]:
    """The rule that predicts phi(distances, labels) from the k nearest."""

    def predict(X: Floats, y: Floats, x: Floats, k: int) -> Any:
        rows, distance = _nearest(X, x, k)
        return phi(distance, y[rows])

    return predict


def _one_coordinate_is_a_hit(X: Floats, y: Floats, x: Floats, k: int) -> float:
    hits = (x == X).any(axis=1)
    return float(y[hits].mean()) if hits.any() else _weighted_mean(X, y, x, k)


def _sign_is_not_majority(labels: Any) -> Verdict:
    votes = number_list("labels", labels)
    if len(votes) % 2 == 0 or not set(votes) <= {0, 1}:
        return wrong("Give a list of 0s and 1s, of odd length so that there is a majority.")
    sign, majority = int(any(votes)), int(2 * sum(votes) > len(votes))
    if sign == majority:
        return wrong(f"The sign and the majority are both {sign}. Can a minority move the sum?")
    return right("The majority is 0 but the sign is 1: zeros cannot pull a sum down.")


def _loo_error(X: Floats, y: Indices) -> float:
    return KNNClassifier().loo_curve(X, y, [1])[0]


def _sample(rng: Generator, size: int, twins: bool = False) -> tuple[Floats, Indices] | None:
    X, y = points(rng, size + 2, size), rng.integers(2, size=size + 2)
    if twins:
        original, twin = rng.permutation(len(X))[:2]
        X[twin] = X[original]
    distance = cdist(X, X) + np.diag(np.full(len(X), np.inf))
    tied = distance <= (1 + 1e-6) * distance.min(axis=1, keepdims=True)
    is_clear = all(len(set(y[row])) == 1 for row in tied)
    return (X, y) if is_clear and (distance == 0).any() == twins else None


def _loo_dropping_twins(X: Floats, y: Indices) -> float:
    distance = cdist(X, X)
    return np.mean(y[np.where(distance > 0, distance, np.inf).argmin(axis=1)] != y)


EXERCISES: dict[str, Exercise] = {
    "1.1": Code(
        _vote,
        _election,
        "That is the whole algorithm.",
        {
            "Your voters are the farthest points. argsort puts the smallest distance first.": (
                lambda X, y, x, k: y[_nearest(X, x, len(X))[0][-k:]].mean() > 0.5
            ),
            "That is the share of votes for label 1. Compare it with ½ to get a label.": (
                _rule(lambda _, votes: votes.mean())
            ),
            "Only the nearest point is voting: k is not used.": _rule(lambda _, votes: votes[0]),
            "Only the k-th neighbour is voting. Take all of the first k, with [:k].": (
                _rule(lambda _, votes: votes[-1])
            ),
            "A single vote for 1 wins your election. Label 1 needs more than half.": (
                _rule(lambda _, votes: votes.any())
            ),
            "The first k rows vote, wherever they are. Put y in order of distance first.": (
                lambda X, y, x, k: y[:k].mean() > 0.5
            ),
            "That is the Manhattan distance. Square the differences before you add them.": (
                lambda X, y, x, k: y[np.abs(X - x).sum(axis=1).argsort()[:k]].mean() > 0.5
            ),
        },
        {
            "A training point that equals the query votes like any other.": partial(
                _election, hits=1
            )
        },
    ),
    "1.2": Refute(_sign_is_not_majority),
    "1.3": Predict(
        "b",
        a="The training error is 0, but a new label is a fresh toss that no rule can foresee.",
        b="A training point is its own nearest neighbour, and a new label is a fresh toss.",
        c="The test error is ½. But which training point is nearest to a training point?",
        d="Any guess at a fair coin is right half the time, so no rule can be wrong every time.",
    ),
    "1.4": Prove(
        "a",
        a="The terms ‖x‖² cancel, what is left is linear in x, and half-spaces are convex.",
        b="Expand both squares. The same ‖x‖² stands on each side, so no curvature is left.",
        c="That is where the two distances are equal. You need all x where one is the smaller.",
    ),
    "1.5": Code(
        _weighted_mean,
        _averaging,
        "This rule passes through every training point that has no twin.",
        {
            "Your weights grow with distance, so far points count most. Use 1/distance.": (
                _rule(lambda distance, y: distance @ y / distance.sum())
            ),
            "Your weights do not sum to 1. Divide by their total.": (
                _rule(lambda distance, y: (y / distance).sum())
            ),
            "You divide by k. Divide by the total of the weights.": (
                _rule(lambda distance, y: (y / distance).mean())
            ),
            "You weight by 1/distance². Is a square root missing?": (
                _rule(lambda distance, y: np.average(y, weights=distance**-2))
            ),
            "That is the plain mean. Nearer points should count more.": _rule(
                lambda _, y: y.mean()
            ),
            "Every training point counts here. Keep only the k nearest.": (
                lambda X, y, x, k: _weighted_mean(X, y, x, len(X))
            ),
            "A point coincides with the query only if all of its coordinates do.": (
                _one_coordinate_is_a_hit
            ),
            "Several points are at distance 0, and you took one. Average them all.": (
                _rule(
                    lambda distance, y: np.average(y, weights=1 / distance) if distance[0] else y[0]
                )
            ),
            "More than k points are at distance 0. Average them all, and not just k of them.": (
                _rule(
                    lambda distance, y: np.average(
                        y, weights=1 / distance if distance[0] else distance == 0
                    )
                )
            ),
        },
        {
            "All is well until a distance is 0. Then average all the points at distance 0.": (
                partial(_averaging, with_hits=True)
            ),
            "A tiny distance is not 0: the units may be small. Test for exactly 0.": _in_tiny_units,
        },
    ),
    "1.6": Code(
        _loo_error,
        _sample,
        "One table of distances can do the work of m fits.",
        {
            "Each point finds itself, so this is the training error. Rule out the diagonal.": (
                lambda X, y: 0.0
            ),
            "That is the share of right answers. Count the wrong ones.": (
                lambda X, y: 1 - _loo_error(X, y)
            ),
            "That is the number of mistakes. Divide it by the number of rows.": (
                lambda X, y: len(y) * _loo_error(X, y)
            ),
            "You leave out every point at distance 0. Leave out row i alone: a twin stays in.": (
                _loo_dropping_twins
            ),
        },
        {
            "Right, until a row has a twin. Row i need not then come first in its own order, "
            "so rule it out by its index.": partial(_sample, twins=True)
        },
    ),
}

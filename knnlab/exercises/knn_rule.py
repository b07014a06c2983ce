"""Checks for lesson 01."""

from typing import Any

import numpy as np

from knnlab.arrays import Floats, Indices
from knnlab.estimators.knn import KNNClassifier, KNNRegressor
from knnlab.exercises.engine import Code, Exercise, Predict, Prove, Refute, Verdict, right, wrong


def _vote(X: Floats, y: Indices, x: Floats, k: int) -> int:
    return KNNClassifier(k).fit(X, y).predict([x])[0]


def _vote_cases() -> list[tuple[Any, ...]]:
    rng = np.random.default_rng(1)
    X, y = np.array([[0.0, 0], [1, 0], [0, 2], [3, 3], [4, 1]]), np.array([1, 0, 0, 1, 1])
    return [(X, y, np.array([0.2, 0.1]), k) for k in (1, 3, 5)] + [
        (rng.random((15, d)), rng.integers(2, size=15), rng.random(d), k)
        for d in (1, 2, 3, 6)
        for k in (1, 3, 5, 7) * 3
    ]


def _nearest(X: Floats, x: Floats, k: int) -> tuple[Indices, Floats]:
    distance = np.linalg.norm(X - x, axis=1)
    rows = distance.argsort()[:k]
    return rows, distance[rows]


def _weighted_mean(X: Floats, y: Floats, x: Floats, k: int) -> float:
    return KNNRegressor(k, "distance").fit(X, y).predict([x])[0]


def _weighted_cases() -> list[tuple[Any, ...]]:
    rng = np.random.default_rng(2)
    return [
        (np.array([[1.0], [9]]), np.array([0.0, 1]), np.array([0.0]), 2),
        *[(rng.random((12, d)), rng.random(12), rng.random(d), 4) for d in (1, 2, 5)],
        (np.array([[1.0], [1], [2], [5]]), np.array([10.0, 20, 100, 1000]), np.array([1.0]), 3),
    ]


def _phi_mistake(phi: Any) -> Any:
    """The rule phi(distances, targets), except that an exact hit is handled rightly."""

    def predict(X: Floats, y: Floats, x: Floats, k: int) -> float:
        rows, distance = _nearest(X, x, k)
        return phi(distance, y[rows]) if distance[0] else _weighted_mean(X, y, x, k)

    return predict


def _divides_by_zero(X: Floats, y: Floats, x: Floats, k: int) -> float:
    return _weighted_mean(X, y, x, k) if _nearest(X, x, k)[1][0] else np.nan


def _sign_is_not_majority(labels: Any) -> Verdict:
    votes = np.asarray(labels)
    if votes.ndim != 1 or len(votes) % 2 == 0 or not np.isin(votes, (0, 1)).all():
        return wrong("Give a list of 0s and 1s, of odd length so that there is a majority.")
    sign, majority = int(np.sign(votes.sum())), int(votes.mean() > 0.5)
    if sign == majority:
        return wrong(f"The sign and the majority are both {sign}. Can a minority move the sum?")
    return right("The majority is 0 but the sign is 1: zeros cannot pull a sum down.")


def _loo_error(X: Floats, y: Indices) -> float:
    return KNNClassifier().loo_curve(X, y, [1])[0]


def _loo_cases() -> list[tuple[Any, ...]]:
    rng = np.random.default_rng(3)
    return [
        (np.array([[0.0], [1], [3], [7], [8]]), np.array([0, 0, 1, 1, 1])),
        *[(rng.random((25, d)), rng.integers(3, size=25)) for d in (1, 2, 5)],
        (np.array([[0.0], [0], [2], [5]]), np.array([0, 0, 1, 1])),
    ]


def _loo_dropping_twins(X: Floats, y: Indices) -> float:
    distance = np.linalg.norm(X[:, None] - X, axis=2)
    return np.mean(y[np.where(distance > 0, distance, np.inf).argmin(axis=1)] != y)


EXERCISES: dict[str, Exercise] = {
    "1.1": Code(
        _vote,
        _vote_cases,
        "That is the whole algorithm.",
        {
            "Your voters are the farthest points. argsort puts the smallest distance first.": (
                lambda X, y, x, k: y[_nearest(X, x, len(X))[0][-k:]].mean() > 0.5
            ),
            "That is the share of votes for label 1. Compare it with ½ to get a label.": (
                lambda X, y, x, k: y[_nearest(X, x, k)[0]].mean()
            ),
            "Only the nearest point is voting: k is not used.": (
                lambda X, y, x, k: _vote(X, y, x, 1)
            ),
            "A single vote for 1 wins your election. Label 1 needs more than half.": (
                lambda X, y, x, k: y[_nearest(X, x, k)[0]].any()
            ),
            "That is the Manhattan distance. Square the differences before you add them.": (
                lambda X, y, x, k: KNNClassifier(k, metric="manhattan").fit(X, y).predict([x])[0]
            ),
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
        _weighted_cases,
        "This rule passes through every training point that has no twin.",
        {
            "Your weights grow with distance, so far points count most. Use 1/distance.": (
                _phi_mistake(lambda distance, y: distance @ y / distance.sum())
            ),
            "Your weights do not sum to 1. Divide by their total.": (
                _phi_mistake(lambda distance, y: (y / distance).sum())
            ),
            "You weight by 1/distance². Is a square root missing?": (
                _phi_mistake(lambda distance, y: np.average(y, weights=distance**-2))
            ),
            "Several points are at distance 0, and you took one. Average them all.": (
                lambda X, y, x, k: (
                    _weighted_mean(X, y, x, k) if _nearest(X, x, 1)[1][0] else y[(x == X).all(1)][0]
                )
            ),
            "All is well until a distance is 0. Then average the points at distance 0.": (
                _divides_by_zero
            ),
        },
    ),
    "1.6": Code(
        _loo_error,
        _loo_cases,
        "One table of distances did the work of m fits.",
        {
            "Each point finds itself, so this is the training error. Rule out the diagonal.": (
                lambda X, y: 0.0
            ),
            "That is the share of right answers. Count the wrong ones.": (
                lambda X, y: 1 - _loo_error(X, y)
            ),
            "You leave out every point at distance 0. Leave out row i alone: a twin stays in.": (
                _loo_dropping_twins
            ),
        },
    ),
}

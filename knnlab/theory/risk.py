"""Simulated risks of k-NN, with everything that is known exactly left unsimulated."""

import numpy as np
from numpy.typing import ArrayLike

from knnlab.arrays import Floats, Seed
from knnlab.checks import whole_number
from knnlab.theory.bounds import last_rungs
from knnlab.theory.hypotheses import count
from knnlab.theory.problems import Classification, Inputs, Regression
from knnlab.theory.simulation import Estimate, nested_neighbours, simulate

MOST_COORDINATES = 2 * 10**7  # in one simulated sample
QUERIES = 50  # for each simulated sample


def queries_and_neighbours(
    problem: Inputs, m: ArrayLike, k: int, rng: np.random.Generator, queries: int = QUERIES
) -> tuple[Floats, Floats]:
    """Fresh queries (n, d), and their k nearest in a fresh sample of each size (…, n, k, d)."""
    sizes = count(
        "m", m, at_least=whole_number("k", k), at_most=MOST_COORDINATES // problem.d
    ).astype(int)
    X, Q = problem.inputs(sizes.max(), rng), problem.inputs(queries, rng)
    return Q, X[nested_neighbours(X, Q, sizes.ravel(), k).reshape(*sizes.shape, queries, k)]


def chance_of_voting_one(etas: Floats) -> Floats:
    """The chance that independent coins (last axis) elect 1. A fair coin settles a tie."""
    k = etas.shape[-1]
    ones = np.zeros((k + 1, *etas.shape[:-1]))  # ones[b] = P(b of the coins so far show 1)
    ones[0] = 1
    for tossed, eta in enumerate(np.moveaxis(etas, -1, 0), start=1):
        moved = ones[:tossed] * eta
        ones[:tossed] -= moved
        ones[1 : tossed + 1] += moved
    return np.tensordot(np.heaviside(np.arange(k + 1) - k / 2, 0.5), ones, axes=1)


def knn_risk(
    problem: Classification, m: ArrayLike, k: int = 1, runs: int = 100, seed: Seed = None
) -> Estimate:
    """E L(h_S) of k-NN, for one m or many, with tied votes settled by a fair coin.

    No label is drawn, and only the excess over the Bayes risk is simulated.
    """

    def trial(rng: np.random.Generator) -> Floats:
        Q, near = queries_and_neighbours(problem, m, k, rng)
        eta, says_one = problem.eta(Q), chance_of_voting_one(problem.eta(near))
        contradicts_bayes = np.where(eta > 0.5, 1 - says_one, says_one)
        return problem.bayes_risk + (np.abs(2 * eta - 1) * contradicts_bayes).mean(axis=-1)

    return simulate(trial, runs, seed)


def knn_regression_risk(
    problem: Regression, m: ArrayLike, k: int = 1, runs: int = 100, seed: Seed = None
) -> Estimate:
    """E(f̂(X) − f(X))² of k-NN, for one m or many. The noise adds exactly σ²/k."""

    def trial(rng: np.random.Generator) -> Floats:
        Q, near = queries_and_neighbours(problem, m, k, rng)
        gaps = problem.f(near).mean(axis=-1) - problem.f(Q)
        return problem.noise**2 / k + (gaps**2).mean(axis=-1)

    return simulate(trial, runs, seed)


def nearest_distance(problem: Inputs, m: ArrayLike, runs: int = 100, seed: Seed = None) -> Estimate:
    """E‖X − X′‖, for one m or many."""

    def trial(rng: np.random.Generator) -> Floats:
        Q, near = queries_and_neighbours(problem, m, 1, rng)
        return np.linalg.norm(near[..., 0, :] - Q, axis=-1).mean(axis=-1)

    return simulate(trial, runs, seed)


def first_rungs(
    problem: Classification, c: float, m: ArrayLike, runs: int = 100, seed: Seed = None
) -> Estimate:
    """The 1-NN risk and the three bounds on it in Lemma 2.4's proof, along the first axis.

    They are averaged over the same draws, so they keep their order if eta is c-Lipschitz.
    """

    def trial(rng: np.random.Generator) -> Floats:
        Q, near = queries_and_neighbours(problem, m, 1, rng)
        eta, neighbour = problem.eta(Q), near[..., 0, :]
        gap, reach = eta - problem.eta(neighbour), c * np.linalg.norm(neighbour - Q, axis=-1)
        # 2η(1 − η) = 2 min − 2 min², and the first part has the known mean 2L*.
        slack = 2 * np.minimum(eta, 1 - eta) ** 2
        above = [gap * (2 * eta - 1) - slack, np.abs(gap) - slack, reach - slack, reach]
        return 2 * problem.bayes_risk + np.mean(above, axis=-1)

    return simulate(trial, runs, seed)


def ladder(
    problem: Classification, c: float, m: ArrayLike, runs: int = 100, seed: Seed = None
) -> Estimate:
    """All seven rungs, from the 1-NN risk up to the theorem's bound. The last three are exact."""
    first = first_rungs(problem, c, m, runs, seed)
    last = last_rungs(m, problem.d, c, problem.bayes_risk)
    return Estimate(np.concatenate([first.mean, last]), np.concatenate([first.se, 0 * last]))

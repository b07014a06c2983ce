"""What random projections and hashes promise, and what each search costs (lesson 12)."""

from collections.abc import Iterator
from heapq import heappop, heappush
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from knnlab.arrays import Floats, Indices, Mask
from knnlab.theory.hypotheses import count, require
from knnlab.theory.search_cost import LEAF_SIZE, MedianTree


def _exponent(epsilon: ArrayLike) -> Floats:
    share = require("epsilon", epsilon, above=0, below=1)
    return (share**2 - share**3) / 4


def distortion_bound(r: ArrayLike, epsilon: ArrayLike) -> Floats:
    """Bounds the chance that r random directions change a squared length by a share above ε."""
    return 2 * np.exp(-count("r", r) * _exponent(epsilon))


def directions_needed(m: ArrayLike, epsilon: ArrayLike, delta: ArrayLike) -> Floats:
    """So many keep all squared distances of m points within ε, except with the chance δ."""
    return np.log(count("m", m) ** 2 / require("delta", delta, above=0, below=1)) / _exponent(
        epsilon
    )


def meeting_chance(angle: ArrayLike, bits: ArrayLike, tables: ArrayLike) -> Floats:
    """The chance that two vectors share a bucket in some table. The angle is in radians."""
    same_bit = 1 - require("angle", angle, at_least=0, at_most=np.pi) / np.pi
    return 1 - (1 - same_bit ** count("bits", bits)) ** count("tables", tables)


def neighbour_graph(X: Floats, k: int) -> list[list[int]]:
    """Each row's links: to its k nearest rows, ties included, and to all that have it as one."""
    distances = cdist(X, X) + np.diag(np.full(len(X), np.inf))
    linked = distances <= np.partition(distances, k - 1)[:, [k - 1]]
    return [np.flatnonzero(row).tolist() for row in linked | linked.T]


def beam_search(
    links: list[list[int]], distance: Any, start: int, beam: int
) -> Iterator[tuple[int, list[int]]]:
    """Yield each point that is opened, with its links that had not yet been measured."""
    seen, unopened, best = {start}, [(distance[start], start)], [-distance[start]]
    # `best` holds the `beam` least distances so far, negated.
    while unopened and unopened[0][0] <= -best[0]:
        _, point = heappop(unopened)
        new = [other for other in links[point] if other not in seen]
        seen.update(new)
        for other in new:
            heappush(unopened, (distance[other], other))
            heappush(best, -distance[other])
            if len(best) > beam:
                heappop(best)
        yield point, new


def costs_to_find(X: Floats, Q: Floats, rng: np.random.Generator) -> dict[str, Floats]:
    """For each method and query, the distances computed until a true nearest row is met.

    An inner product with all the columns counts as one distance. X lies in the unit cube.
    """
    distances = cdist(Q, X)
    is_nearest = distances == distances.min(axis=1, keepdims=True)
    centred = X - X.mean(axis=0), Q - X.mean(axis=0)
    return {
        "k-d tree": _by_tree(X, Q, is_nearest),
        "projection": _by_projection(X, Q, is_nearest, rng),
        "hashing": _by_hashing(*centred, is_nearest, rng),
        "graph": _by_graph(neighbour_graph(X, 8), distances, rng),
    }


def _place(keys: Floats, is_nearest: Mask) -> Indices:
    """How many rows are met, in the order of their keys, up to the first nearest one."""
    return (keys <= np.where(is_nearest, keys, np.inf).min(axis=1, keepdims=True)).sum(axis=1)


def _by_tree(X: Floats, Q: Floats, is_nearest: Mask) -> Floats:
    """Open the leaves in the order of their boxes' distances. The widest columns are cut first."""
    widest = X.var(axis=0).argsort()[::-1]
    tree = MedianTree(X[:, widest])
    holds_nearest = np.max(is_nearest[:, tree.members], axis=2)
    return 1.0 * LEAF_SIZE * _place(tree.to_boxes(Q[:, widest]), holds_nearest)


def _by_projection(
    X: Floats, Q: Floats, is_nearest: Mask, rng: np.random.Generator, r: int = 8
) -> Floats:
    """Scan r random directions, and then measure the rows in that order."""
    (m, d), directions = X.shape, rng.standard_normal((X.shape[1], r))
    return r + m * r / d + _place(cdist(Q @ directions, X @ directions), is_nearest)


def _by_hashing(
    X: Floats, Q: Floats, is_nearest: Mask, rng: np.random.Generator, bits: int = 8
) -> Floats:
    """Try one table after another, and measure every new row in the query's bucket."""
    costs, met = np.full(len(Q), np.inf), np.zeros(is_nearest.shape, bool)
    for table in range(1, len(X) // bits + 1):  # more would cost more than a scan
        normals = rng.standard_normal((X.shape[1], bits))
        of_rows, of_queries = ((A @ normals > 0) @ 2 ** np.arange(bits) for A in (X, Q))
        met |= of_queries[:, None] == of_rows
        is_found = (met & is_nearest).any(axis=1)
        costs = np.where(is_found, np.minimum(costs, table * bits + met.sum(axis=1)), costs)
    return costs


def _by_graph(
    links: list[list[int]], distances: Floats, rng: np.random.Generator, entries: int = 16
) -> Floats:
    """Start from the best of a few random rows, with a beam that is never full."""

    def cost(distance: Floats) -> float:
        tried = rng.choice(len(links), entries, replace=False)
        start, measured, least = int(tried[distance[tried].argmin()]), entries, distance.min()
        for point, new in beam_search(links, distance.tolist(), start, len(links)):
            measured += len(new)
            if distance[[point, *new]].min() == least:
                return measured
        return np.inf

    return np.array([cost(row) for row in distances])

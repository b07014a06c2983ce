"""How often two of `compare`'s standard errors cover the truth, on simulated tables.

python -m benchmarks.error_bars [TABLES]
"""

import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
from scipy.signal import lfilter
from scipy.special import expit
from threadpoolctl import threadpool_limits

from knnlab import compare
from knnlab.practice.report import Comparison

FRESH_ROWS, GROUP_SIZE = 20_000, 8

Table = tuple[Any, Any, dict[str, Any]]  # X, y, and options for compare


def signal(X: Any) -> Any:
    return X[:, 0] + np.sin(2 * X[:, 1])


def normal(m: int, rng: np.random.Generator) -> Table:
    X = rng.normal(size=(m, 3))
    return X, signal(X) + rng.normal(size=m), {}


def prices(m: int, rng: np.random.Generator, spread: float) -> Table:
    X, y, _ = normal(m, rng)
    return X, np.exp(spread * y / np.sqrt(2.5)), {}


def classes(m: int, rng: np.random.Generator, shift: float) -> Table:
    X = rng.normal(size=(m, 3))
    return X, rng.random(m) < expit(2 * signal(X) - shift), {}


def grouped(m: int, rng: np.random.Generator) -> Table:
    X, y, _ = normal(m // GROUP_SIZE, rng)
    group = np.arange(m) // GROUP_SIZE
    X, y = X[group] + 0.1 * rng.normal(size=(m, 3)), y[group] + 0.3 * rng.normal(size=m)
    return X, y, {"groups": group}


def series(m: int, rng: np.random.Generator) -> Table:
    """Each feature, and the noise, has the correlation 0.8 with its value a step before."""
    walks = lfilter([0.6], [1, -0.8], rng.normal(size=(m + 50, 4)), axis=0)[50:]
    return walks[:, :3], signal(walks) + walks[:, 3], {"held_out": np.arange(m) >= 0.75 * m}


KINDS: dict[str, tuple[Callable[[int, np.random.Generator], Table], int]] = {
    "normal noise, 32 rows": (normal, 32),
    "normal noise, 300 rows": (normal, 300),
    "prices, log sd 0.7, 200 rows": (partial(prices, spread=0.7), 200),
    "prices, log sd 1.2, 200 rows": (partial(prices, spread=1.2), 200),
    "two classes, 32 rows": (partial(classes, shift=0), 32),
    "a class of 5%, 200 rows": (partial(classes, shift=5), 200),
    "40 groups of 8 rows": (grouped, 320),
    "a series of 400 rows": (series, 400),
}


def with_truth(kind: str, seed: int) -> tuple[Comparison, dict[str, float]]:
    """A comparison, and each of its fitted models' error on fresh rows."""
    (draw, m), rng = KINDS[kind], np.random.default_rng(seed)
    (X, y, options), (fresh, targets, _) = draw(m, rng), draw(FRESH_ROWS, rng)
    with threadpool_limits(1):
        result = compare(X, y, **options)
        scaled = result.scaler.transform(fresh)
        guesses = {name: model.predict(scaled) for name, model in result.models.items()}
    guesses["baseline"] = result.predictions["baseline"][0]
    if result.is_classification:
        return result, {name: np.mean(guess != targets) for name, guess in guesses.items()}
    return result, {name: np.mean((g - targets) ** 2) ** 0.5 for name, g in guesses.items()}


def trial(kind: str, seed: int) -> list[float]:
    result, truth = with_truth(kind, seed)
    errors = [(result.error(name), true) for name, true in truth.items()]
    gaps = [(result.gap(a, b), truth[a] - truth[b]) for a, b in combinations(truth, 2)]
    covered = [np.mean([abs(e.mean - t) <= 2 * e.se for e, t in bars]) for bars in (errors, gaps)]
    return [*covered, bool(result.why_not_to_rank)]


def main(tables: int = 200) -> None:
    print("| table | errors covered | gaps covered | declines to rank |\n|---|--:|--:|--:|")
    with ProcessPoolExecutor() as pool:
        for kind in KINDS:
            shares = np.mean(list(pool.map(partial(trial, kind), range(tables))), axis=0)
            print(f"| {kind} |", " | ".join(f"{share:.0%}" for share in shares), "|", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

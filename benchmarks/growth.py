"""How time and memory grow when the sample is ten times as large."""

import tracemalloc
from collections.abc import Callable
from functools import partial
from typing import Any

import knnlab
from benchmarks.jobs import data, fit_predict, timed


def predicting(model: Any) -> Callable[..., Callable[[], Any]]:
    return partial(fit_predict, model)


def tuning(model: Any, values: Any) -> Callable[..., Callable[[], Any]]:
    return lambda X, y, Q: partial(model.loo_curve, X, y, values)


# The job, its usual m and its d, and what the method needs in time and in memory.
JOBS = [
    ("k-NN, tree", predicting(knnlab.KNNRegressor()), 100_000, 3, "m log m; m"),
    ("k-NN, scan", predicting(knnlab.KNNRegressor()), 20_000, 50, "m; m"),
    ("k-NN, every k ≤ 100", tuning(knnlab.KNNRegressor(), range(1, 101)), 5000, 3, "m log m; m"),
    ("Nadaraya-Watson", predicting(knnlab.NadarayaWatson(0.1)), 20_000, 2, "m; m"),
    ("local linear", predicting(knnlab.LocalLinear(0.1)), 20_000, 2, "m; m"),
    ("leave-one-out bandwidth", predicting(knnlab.NadarayaWatson()), 1000, 1, "m²; m"),
    ("kernel ridge", predicting(knnlab.KernelRidge(0.1, 0.5)), 800, 5, "m³; m²"),
    ("forest", predicting(knnlab.RandomForest(seed=0)), 2000, 10, "m log m; m"),
]


def measure(work: Callable[[], Any]) -> tuple[float, float]:
    seconds, _ = timed(work)
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds * 1e3, peak / 1e6


def main() -> None:
    print("| job | m | ms at m, at 10m | peak MB at m, at 10m | the method needs (time; memory) |")
    print("|---|--:|--:|--:|---|")
    for name, job, m, d, needs in JOBS:
        (ms, mb), (more_ms, more_mb) = (measure(job(*data(size, d))) for size in (m, 10 * m))
        times = f"{ms:,.0f}, {more_ms:,.0f} ({more_ms / ms:.0f}x)"
        print(
            f"| {name}, d = {d} | {m:,} | {times} | {mb:,.0f}, {more_mb:,.0f} | {needs} |",
            flush=True,
        )


if __name__ == "__main__":
    main()

"""The estimators on inputs that are not uniform, and with settings that are not the defaults.

python -m benchmarks.shapes [WORD ...]   runs the jobs whose names hold a WORD
"""

import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn import datasets, ensemble, neighbors

import knnlab
from benchmarks.estimators import by_rbf_kernel, by_statsmodels
from benchmarks.jobs import Job, equal, fit_predict, report

QUERIES = 1000
TIED = ("digits", "ratings", "binary")  # scikit-learn seats some of the tied rows, and we share


def inputs(shape: str, n: int, d: int, rng: np.random.Generator) -> Any:
    match shape:
        case "normal":
            return rng.standard_normal((n, d))
        case "long tails":
            return rng.lognormal(size=(n, d))
        case "clusters":
            return 8 * rng.standard_normal((12, d))[rng.integers(12, size=n)] + rng.random((n, d))
        case "a surface":
            return np.sin(rng.random((n, 2)) @ rng.normal(0, 2, (2, d)))
        case "ratings":
            return rng.integers(1, 6, (n, d)).astype(float)
        case "binary":
            return (rng.random((n, d)) < 0.3).astype(float)
    raise ValueError(shape)


def sample(
    shape: str, m: int, d: int, classes: int, queries: int = QUERIES
) -> tuple[Any, Any, Any, Any]:
    """X, y, the queries and their y. With `classes`, y is cut into that many equal parts."""
    rng = np.random.default_rng(m + d)
    if shape == "digits":
        X, y = datasets.load_digits(return_X_y=True)
    else:
        X = inputs(shape, m + queries, d, rng)
        y = np.sin(X[:, 0]) + np.cos(X[:, -1]) + 0.1 * rng.standard_normal(len(X))
        y = y.argsort().argsort() * classes // len(y) if classes else y
    return X[:m], y[:m], X[m:], y[m:]


def as_good(truth: Any, ours: Any, theirs: Any) -> bool:
    """For methods that differ by chance: our mean error is at most a tenth above the peer's."""
    errors = [np.mean(a != truth if truth.dtype == int else abs(a - truth)) for a in (ours, theirs)]
    return errors[0] <= 1.1 * errors[1]


def name(method: str, shape: str, m: int, d: int, classes: int, settings: dict[str, Any]) -> str:
    words = [method, shape, f"m = {m:,}", f"d = {d}", *[f"{classes} classes"] * bool(classes)]
    return ", ".join(words + [f"{setting} = {value}" for setting, value in settings.items()])


def knn_job(
    shape: str, m: int, d: int, classes: int = 0, queries: int = QUERIES, **settings: Any
) -> Job:
    *data, truth = sample(shape, m, d, classes, queries)
    ours = (knnlab.KNNClassifier if classes else knnlab.KNNRegressor)(**settings)
    shown = settings if queries == QUERIES else settings | {"queries": f"{queries:,}"}
    peer = neighbors.KNeighborsClassifier if classes else neighbors.KNeighborsRegressor
    peers = [peer(ours.k, weights=ours.weighting, metric=ours.metric, n_jobs=n) for n in (1, -1)]
    return Job(
        f"{name('k-NN', shape, m, d, classes, shown)} / scikit-learn",
        None,
        fit_predict(ours, *data),
        [fit_predict(model, *data) for model in peers],
        partial(as_good, truth) if shape in TIED else equal,
    )


def smoother_job(rule: type, shape: str, m: int, d: int, h: float) -> Job:
    data = sample(shape, m, d, 0)[:3]
    method, peer, by_peer = (
        ("local linear", "statsmodels", by_statsmodels)
        if rule is knnlab.LocalLinear
        else ("Nadaraya-Watson", "rbf_kernel", by_rbf_kernel)
    )
    title = f"{name(method, shape, m, d, 0, {'h': h})} / {peer}"
    return Job(title, None, fit_predict(rule(h), *data), [partial(by_peer, *data, h)])


def forest_job(shape: str, m: int, d: int, classes: int = 0, **settings: Any) -> Job:
    *data, truth = sample(shape, m, d, classes)
    ours = (knnlab.ClassificationForest if classes else knnlab.RandomForest)(seed=0, **settings)
    peer = ensemble.RandomForestClassifier if classes else ensemble.RandomForestRegressor
    same = {"min_samples_leaf": ours.min_leaf, "max_features": ours.max_features}
    return Job(
        f"{name('forest', shape, m, d, classes, settings)} / scikit-learn",
        None,
        fit_predict(ours, *data),
        [fit_predict(peer(n_jobs=n, random_state=0, **same), *data) for n in (1, -1)],
        partial(as_good, truth),
    )


def jobs() -> Iterator[Job]:
    yield knn_job("digits", 1000, 64, classes=10)
    yield knn_job("normal", 3000, 5, classes=2, k=15)
    yield knn_job("long tails", 30_000, 14)
    yield knn_job("a surface", 60_000, 11)
    yield knn_job("a surface", 60_000, 11, queries=20_000)
    yield knn_job("clusters", 30_000, 40)
    yield knn_job("normal", 10_000, 128, k=50)
    yield knn_job("normal", 8000, 25, weighting="distance")
    yield knn_job("normal", 8000, 25, metric="manhattan")
    yield knn_job("ratings", 50_000, 3)
    yield knn_job("binary", 8000, 40)
    yield smoother_job(knnlab.NadarayaWatson, "normal", 30_000, 3, 0.3)
    yield smoother_job(knnlab.NadarayaWatson, "long tails", 3000, 6, 1.5)
    yield smoother_job(knnlab.NadarayaWatson, "normal", 4000, 300, 6)
    yield smoother_job(knnlab.LocalLinear, "normal", 20_000, 2, 0.4)
    yield smoother_job(knnlab.LocalLinear, "normal", 1500, 16, 3)
    yield forest_job("long tails", 1500, 6)
    yield forest_job("ratings", 1500, 8)
    yield forest_job("normal", 1500, 15, classes=3)
    yield forest_job("normal", 1500, 36, max_features=6)
    yield forest_job("digits", 1000, 64, classes=10, max_features=8)


if __name__ == "__main__":
    report(jobs(), sys.argv[1:])

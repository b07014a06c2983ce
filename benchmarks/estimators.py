"""Each estimator beside its peer, in one run, with the answers checked equal.

python -m benchmarks.estimators [WORD ...]   runs the jobs whose names hold a WORD
"""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np
from sklearn import ensemble, kernel_ridge, neighbors
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV
from statsmodels.nonparametric.kernel_regression import KernelReg

import knnlab
from benchmarks.jobs import Job, data, fit_predict, report
from knnlab.numerics import kd_tree
from knnlab.theory import problems, risk
from knnlab.theory.simulation import simulate


def knn_jobs() -> Iterator[Job]:
    for m, d in [
        (200, 2),
        (5000, 2),
        (100_000, 3),
        (20_000, 8),
        (200, 30),
        (5000, 12),
        (100_000, 20),
        (5000, 64),
        (1000, 784),
        (20_000, 784),
    ]:
        X, y, Q = sample = data(m, d)
        ours = fit_predict(knnlab.KNNRegressor(5), *sample)
        peers = [fit_predict(neighbors.KNeighborsRegressor(5, n_jobs=n), *sample) for n in (1, -1)]
        yield Job(f"k-NN, m = {m:,}, d = {d} / scikit-learn", 2, ours, peers)
        if d == 2:
            yield Job("the same k-NN / scipy's tree alone", None, ours, [partial(by_tree, X, y, Q)])
        if d == 784:
            product = partial(np.matmul, X.astype(np.float32), Q.astype(np.float32).T)
            yield Job("the same k-NN / its matrix product alone", None, ours, [product], None)
        if (m, d) == (100_000, 3) and find_spec("pykdtree"):
            yield Job("the same k-NN / pykdtree", None, ours, [partial(by_pykdtree, X, y, Q)])
        if (m, d) == (20_000, 784) and find_spec("faiss"):
            peers = [partial(by_faiss, X, y, Q)]
            yield Job(
                "the same k-NN / faiss (inexact)",
                None,
                ours,
                peers,
                lambda a, b: np.isclose(a, b).mean() > 0.99,
            )


def by_tree(X: Any, y: Any, Q: Any) -> Any:
    return y[kd_tree.build(X).query(Q, 5)[1]].mean(axis=1)


def by_pykdtree(X: Any, y: Any, Q: Any) -> Any:
    from pykdtree.kdtree import KDTree

    return y[KDTree(X).query(Q, 5)[1]].mean(axis=1)


def by_faiss(X: Any, y: Any, Q: Any) -> Any:
    import faiss

    return y[faiss.knn(Q.astype(np.float32), X.astype(np.float32), 5)[1]].mean(axis=1)


def tuning_job(
    name: str, target: float, ours: Any, theirs: Any, grid: dict[str, Any], m: int
) -> Job:
    """Leave-one-out and five folds differ, so the peer's choice must score within 2% of ours."""
    X, y, _ = data(m, 3)
    search = GridSearchCV(theirs, grid, scoring="neg_mean_squared_error", refit=False)
    return Job(
        f"{name}, m = {m:,} / GridSearchCV",
        target,
        lambda: ours.loo_curve(X, y, *grid.values()),
        [lambda: search.fit(X, y).best_index_],
        lambda curve, chosen: curve[chosen] <= 1.02 * curve.min(),
    )


def by_rbf_kernel(X: Any, y: Any, Q: Any, h: float) -> Any:
    heights = rbf_kernel(Q, X, gamma=1 / (2 * h**2))
    return heights @ y / heights.sum(axis=1)


def by_statsmodels(X: Any, y: Any, Q: Any, h: float) -> Any:
    return KernelReg(y, X, "c" * X.shape[1], "ll", bw=[h] * X.shape[1]).fit(Q)[0]


def smoother_jobs() -> Iterator[Job]:
    for m, d, h in [(200, 1, 0.05), (5000, 1, 0.01), (5000, 10, 0.3), (100_000, 2, 0.05)]:
        sample = data(m, d)
        ours = fit_predict(knnlab.NadarayaWatson(h), *sample)
        yield Job(
            f"Nadaraya-Watson, m = {m:,}, d = {d} / rbf_kernel",
            1.5,
            ours,
            [partial(by_rbf_kernel, *sample, h)],
        )
    for m, d, h in [(200, 1, 0.05), (5000, 1, 0.02), (2000, 4, 0.3)]:
        sample = data(m, d)
        ours = fit_predict(knnlab.LocalLinear(h), *sample)
        yield Job(
            f"local linear, m = {m:,}, d = {d} / statsmodels",
            1.5,
            ours,
            [partial(by_statsmodels, *sample, h)],
        )
    X, y, _ = data(1000, 1)
    yield Job(
        "leave-one-out bandwidth, m = 1,000 / statsmodels",
        20,
        lambda: knnlab.NadarayaWatson().fit(X, y).bandwidth_,
        [lambda: abs(KernelReg(y, X, "c", "lc", bw="cv_ls").bw[0])],
        lambda ours, theirs: abs(ours / theirs - 1) < 0.03,
    )


def ridge_jobs() -> Iterator[Job]:
    theirs = kernel_ridge.KernelRidge(0.1, kernel="rbf", gamma=2)
    for m in (500, 3000):
        sample = data(m, 5)
        ours = fit_predict(knnlab.KernelRidge(0.1, 0.5), *sample)
        yield Job(
            f"kernel ridge, m = {m:,} / scikit-learn", 1.5, ours, [fit_predict(theirs, *sample)]
        )
    for m in (300, 1500):
        lams = {"alpha": np.geomspace(1e-4, 100, 50)}
        yield tuning_job(
            "kernel ridge, 50 values of lam", 10, knnlab.KernelRidge(1, 0.5), theirs, lams, m
        )


def forest_jobs() -> Iterator[Job]:
    for m, d, target in [(200, 2, 2), (2000, 1, 2), (2000, 10, 2), (20_000, 10, 1)]:
        *_, Q = sample = data(m, d)
        truth = problems.wave(d).f(Q)
        peers = [
            ensemble.RandomForestRegressor(min_samples_leaf=5, n_jobs=n, random_state=0)
            for n in (1, -1)
        ]
        yield Job(
            f"forest, m = {m:,}, d = {d} / scikit-learn",
            target,
            fit_predict(knnlab.RandomForest(seed=0), *sample),
            [fit_predict(peer, *sample) for peer in peers],
            # The two draw different rows, so it is their errors that must agree.
            lambda a, b, truth=truth: abs(np.std(a - truth) / np.std(b - truth) - 1) < 0.1,
        )


def risk_job() -> Job:
    """Both give the risk at seven sizes, with the largest standard error near 0.002."""
    problem, sizes = problems.ramp(3, 2), [10, 20, 50, 100, 200, 500, 1000]

    def refit(rng: np.random.Generator) -> list[float]:
        model = neighbors.KNeighborsClassifier(1)
        return [
            1 - model.fit(*problem.sample(m, rng)).score(*problem.sample(500, rng)) for m in sizes
        ]

    def to_precision(estimate: Callable[[int], Any]) -> Callable[[], Any]:
        return partial(estimate, int(200 * (estimate(200).se.max() / 0.002) ** 2))

    return Job(
        "1-NN risk to a standard error of 0.002 / refit loop",
        10,
        to_precision(lambda runs: risk.knn_risk(problem, sizes, runs=runs, seed=0)),
        [to_precision(lambda runs: simulate(refit, runs, seed=0))],
        lambda a, b: bool((abs(a.mean - b.mean) < 4 * np.hypot(a.se, b.se)).all()),
    )


def jobs() -> Iterator[Job]:
    yield from knn_jobs()
    ks = {"n_neighbors": range(1, 101)}
    yield tuning_job(
        "k-NN, every k ≤ 100", 30, knnlab.KNNRegressor(), neighbors.KNeighborsRegressor(), ks, 5000
    )
    yield from smoother_jobs()
    yield from ridge_jobs()
    yield from forest_jobs()
    yield risk_job()


if __name__ == "__main__":
    report(jobs(), sys.argv[1:])

"""Tune each method on its training rows alone, by leave-one-out or out-of-bag error."""

import warnings
from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np

from knnlab.arrays import Floats, Labels, Seed
from knnlab.estimators.kernel_ridge import KernelRidge
from knnlab.estimators.knn import KNNClassifier, KNNRegressor
from knnlab.estimators.nadaraya_watson import NadarayaWatson
from knnlab.estimators.random_forest import ClassificationForest, RandomForest
from knnlab.notices import EdgeWarning

MOST_NEIGHBOURS = 60
LEAF_SIZES = (1, 5, 15)

Tuner = Callable[[Floats, Labels, Seed], Any]


def _neighbours(rule: type[KNNRegressor | KNNClassifier]) -> Tuner:
    def tune(X: Floats, y: Labels, seed: Seed = None) -> Any:
        ks = range(1, min(MOST_NEIGHBOURS, len(X) - 1) + 1)
        return rule(ks[rule().loo_curve(X, y, ks).argmin()]).fit(X, y)

    return tune


def _smoother(X: Floats, y: Floats, seed: Seed = None) -> NadarayaWatson:
    # An extreme bandwidth is still the best on offer.
    with warnings.catch_warnings(action="ignore", category=EdgeWarning):
        bandwidth = NadarayaWatson().fit(X, y).bandwidth_
    return NadarayaWatson(float(f"{bandwidth:.3g}")).fit(X, y)


def _ridge(X: Floats, y: Floats, seed: Seed = None) -> KernelRidge:
    chosen = KernelRidge().fit(X, y)
    lam, bandwidth = (float(f"{value:.3g}") for value in (chosen.lam_, chosen.bandwidth_))
    return KernelRidge(lam, bandwidth, intercept=True).fit(X, y)


def _forest(X: Floats, y: Floats, seed: Seed = None) -> RandomForest:
    d = X.shape[1]
    settings = product(LEAF_SIZES, sorted({-(-d // 3), d}))
    trials = (RandomForest(40, leaf, features, seed).fit(X, y) for leaf, features in settings)
    best = min(trials, key=lambda forest: np.nanmean((forest.oob_predict() - y) ** 2))
    return best.set_params(n_trees=100).fit(X, y)


def _voting_forest(X: Floats, y: Labels, seed: Seed = None) -> ClassificationForest:
    def error(forest: ClassificationForest) -> Any:
        """Squared error of the class shares, which is steadier than a count of mistakes."""
        return np.nanmean((forest.oob_predict_proba() - (y[:, None] == forest.classes_)) ** 2)

    features = int(np.ceil(np.sqrt(X.shape[1])))
    trials = (ClassificationForest(40, leaf, features, seed).fit(X, y) for leaf in LEAF_SIZES)
    return min(trials, key=error).set_params(n_trees=100).fit(X, y)


REGRESSORS: dict[str, Tuner] = {
    "k-NN": _neighbours(KNNRegressor),
    "Nadaraya-Watson": _smoother,
    "forest": _forest,
    "kernel ridge": _ridge,
}
CLASSIFIERS: dict[str, Tuner] = {"k-NN": _neighbours(KNNClassifier), "forest": _voting_forest}

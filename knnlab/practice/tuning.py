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
TRIAL_ROWS = 5000  # a forest tries its settings on the first so many

Tuner = Callable[[Floats, Labels, Seed], Any]


def rounded(value: float) -> float:
    """To three digits, so that the printed setting is the one that is used."""
    return float(f"{value:.3g}")


def features_on_offer(d: int, are_classes: bool) -> list[int]:
    """The values of a forest's `max_features` that are tried."""
    return [int(np.ceil(np.sqrt(d)))] if are_classes else sorted({-(-d // 3), d})


def _neighbours(rule: type[KNNRegressor | KNNClassifier]) -> Tuner:
    def tune(X: Floats, y: Labels, seed: Seed = None) -> Any:
        ks = range(1, min(MOST_NEIGHBOURS, len(X) - 1) + 1)
        return rule(ks[rule().loo_curve(X, y, ks).argmin()]).fit(X, y)

    return tune


def _smoother(X: Floats, y: Floats, seed: Seed = None) -> NadarayaWatson:
    # An extreme bandwidth is still the best on offer.
    with warnings.catch_warnings(action="ignore", category=EdgeWarning):
        bandwidth = NadarayaWatson().fit(X, y).bandwidth_
    return NadarayaWatson(rounded(bandwidth)).fit(X, y)


def _ridge(X: Floats, y: Floats, seed: Seed = None) -> KernelRidge:
    chosen = KernelRidge().fit(X, y)
    return KernelRidge(rounded(chosen.lam_), rounded(chosen.bandwidth_), intercept=True).fit(X, y)


def _forest(X: Floats, y: Floats, seed: Seed = None) -> RandomForest:
    settings = product(LEAF_SIZES, features_on_offer(X.shape[1], are_classes=False))
    some = X[:TRIAL_ROWS], y[:TRIAL_ROWS]
    trials = (RandomForest(40, leaf, features, seed).fit(*some) for leaf, features in settings)
    best = min(trials, key=lambda forest: np.nanmean((forest.oob_predict() - forest.y_) ** 2))
    return best.set_params(n_trees=100).fit(X, y)


def _voting_forest(X: Floats, y: Labels, seed: Seed = None) -> ClassificationForest:
    def error(forest: ClassificationForest) -> Any:
        """Squared error of the class shares, which is steadier than a count of mistakes."""
        return np.nanmean(
            (forest.oob_predict_proba() - np.eye(len(forest.classes_))[forest.y_]) ** 2
        )

    (features,) = features_on_offer(X.shape[1], are_classes=True)
    some = X[:TRIAL_ROWS], y[:TRIAL_ROWS]
    trials = (ClassificationForest(40, leaf, features, seed).fit(*some) for leaf in LEAF_SIZES)
    return min(trials, key=error).set_params(n_trees=100).fit(X, y)


REGRESSORS: dict[str, Tuner] = {
    "k-NN": _neighbours(KNNRegressor),
    "Nadaraya-Watson": _smoother,
    "forest": _forest,
    "kernel ridge": _ridge,
}
CLASSIFIERS: dict[str, Tuner] = {"k-NN": _neighbours(KNNClassifier), "forest": _voting_forest}

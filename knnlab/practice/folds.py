"""Tune by cross-validation.

Leave-one-out will not do where a row's neighbours are its own group, or the days beside it.
"""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np

from knnlab.arrays import Floats, Labels
from knnlab.estimators.kernel_ridge import KernelRidge
from knnlab.estimators.knn import KNNClassifier, KNNRegressor
from knnlab.estimators.nadaraya_watson import NadarayaWatson
from knnlab.estimators.random_forest import ClassificationForest, RandomForest
from knnlab.numerics.bandwidth import bandwidth_range
from knnlab.practice.splitting import Folds, thinned
from knnlab.practice.tuning import features_on_offer, rounded
from knnlab.progress import progress

MOST_CHECKED = 400  # rows in each fold
MOST_LEARNT = {"kernel ridge": 1000, "forest": 5000, "linear": 5000, "logistic": 5000}
MOST_NEIGHBOURS = 500  # far more than for independent rows, since a group may count for one
LEAF_SIZES = (1, 5, 15, 50)


def neighbour_rules(are_classes: bool, folds: Folds, count: int) -> list[Any]:
    most = min(MOST_NEIGHBOURS, *(len(learn) for learn, _ in folds))
    rule = KNNClassifier if are_classes else KNNRegressor
    return [rule(k) for k in np.unique(np.geomspace(1, most, count).round().astype(int)).tolist()]


def _logistic(alpha: float) -> Any:
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(max_iter=500)
    # Binder and Colab have a scikit-learn before 1.10, which takes the penalty's inverse.
    return model.set_params(**{"alpha": alpha} if hasattr(model, "alpha") else {"C": 1 / alpha})


def candidates(method: str, are_classes: bool, X: Floats, folds: Folds, seed: int) -> list[Any]:
    from sklearn.linear_model import Ridge

    penalties = [10.0**power for power in range(-3, 4)]
    if method == "linear":
        return [Ridge(alpha) for alpha in penalties]
    if method == "logistic":
        return [_logistic(alpha) for alpha in reversed(penalties[1:])]
    if method == "k-NN":
        return neighbour_rules(are_classes, folds, 16)
    if method == "Nadaraya-Watson":
        return [NadarayaWatson(rounded(h)) for h in np.geomspace(*bandwidth_range(X), 24)]
    if method == "kernel ridge":
        bandwidths = np.sqrt(X.var(axis=0).sum()) * 2.0 ** np.arange(-3, 3)
        settings = product(penalties[:-1], map(rounded, bandwidths))
        return [KernelRidge(lam, h, intercept=True) for lam, h in settings]
    forest = ClassificationForest if are_classes else RandomForest
    offers = features_on_offer(X.shape[1], are_classes)
    return [forest(20, leaf, features, seed) for leaf, features in product(LEAF_SIZES, offers)]


def fold_errors(models: Sequence[Any], X: Floats, y: Labels, folds: Folds, most: int) -> Floats:
    """Each model's total squared error: for classes, that of their probabilities."""
    errors = np.zeros(len(models))
    with progress("cross-validating", len(folds)) as reached:
        for done, (learn, check) in enumerate(folds, 1):
            learn, check = thinned(learn, most), thinned(check, MOST_CHECKED)
            if (y[learn] != y[learn[0]]).any():  # one class alone tells no models apart
                learnt, checked = (X[learn], y[learn]), (X[check], y[check])
                errors += [_error(model.fit(*learnt), *checked) for model in models]
            reached(done)
    return errors


def _error(model: Any, X: Floats, y: Labels) -> float:
    if hasattr(model, "classes_"):
        return np.sum((model.predict_proba(X) - (y[:, None] == model.classes_)) ** 2)
    return np.sum((model.predict(X) - y) ** 2)


def best_by_folds(
    method: str, are_classes: bool, X: Floats, y: Labels, folds: Folds, seed: int
) -> Any:
    """The method with its best settings, to be fitted on all the training rows."""
    models = candidates(method, are_classes, X, folds, seed)
    best = models[fold_errors(models, X, y, folds, MOST_LEARNT.get(method, len(X))).argmin()]
    return best.set_params(n_trees=100) if method == "forest" else best

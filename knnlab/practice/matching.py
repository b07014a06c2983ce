"""Set the four regressors to about the same degrees of freedom, so that they can be compared."""

from bisect import bisect
from collections.abc import Callable
from functools import cache

import numpy as np
from scipy.optimize import brentq

from knnlab.arrays import Floats
from knnlab.estimators.base import Regressor
from knnlab.estimators.kernel_ridge import KernelRidge
from knnlab.estimators.knn import KNNRegressor
from knnlab.estimators.nadaraya_watson import NadarayaWatson
from knnlab.estimators.random_forest import RandomForest
from knnlab.theory.hypotheses import require


def degrees_of_freedom(model: Regressor) -> float:
    """The sum of the weights that the training rows have in their own predictions."""
    return float(model.weights(model.X_).trace())


def matched(X: Floats, y: Floats, freedom: float, seed: int = 0) -> dict[str, Regressor]:
    """Four fits to inputs in the unit cube. A whole k or leaf size can only come near `freedom`."""
    m = len(X)
    require("freedom", freedom, at_least=2, at_most=m / 4)

    def with_freedom(rule: Callable[[float], Regressor]) -> Regressor:
        def excess(log_h: float) -> float:
            return degrees_of_freedom(rule(np.exp(log_h)).fit(X, y)) - freedom

        return rule(np.exp(brentq(excess, np.log(1e-3), np.log(10), xtol=1e-3))).fit(X, y)

    @cache
    def forest(leaf: int) -> tuple[float, RandomForest]:
        model = RandomForest(40, leaf, seed=seed).fit(X, y)
        return degrees_of_freedom(model), model

    # A leaf holds between one and two times `min_leaf` of the 63% of rows that its tree drew.
    leaves = range(max(1, int(0.3 * m / freedom)), int(0.7 * m / freedom) + 2)
    past = bisect(leaves, -freedom, key=lambda leaf: -forest(leaf)[0])
    nearest = min(
        map(forest, leaves[max(0, past - 1) : past + 1]), key=lambda f: abs(f[0] - freedom)
    )
    return {
        "k-NN": KNNRegressor(round(m / freedom)).fit(X, y),
        "Nadaraya-Watson": with_freedom(NadarayaWatson),
        "forest": nearest[1],
        "kernel ridge": with_freedom(lambda h: KernelRidge(0.3, h)),
    }

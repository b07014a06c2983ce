"""Lesson 01's decision regions, made the usual way: `interact`, scikit-learn and inline pyplot.

The error curves are computed in advance, so a move pays only for one fit and one figure.
"""

import matplotlib.pyplot as plt
import numpy as np
from ipywidgets import SelectionSlider, interact
from sklearn.neighbors import KNeighborsClassifier

from knnlab.explorers import marks
from knnlab.explorers.engine.style import UNIT_SQUARE
from knnlab.explorers.knn_rule import SHORE, DecisionRegions
from knnlab.theory.problems import shoreline


def show(m: int = 200) -> None:
    ours = DecisionRegions(m=m)
    X, y, _ = ours.sample()
    ks, _, training, test = ours.elections(m)
    x = np.linspace(0, 1, 100)

    @interact(k=SelectionSlider(options=ks.tolist()))
    def draw(k: int) -> None:
        shares = KNeighborsClassifier(k).fit(X[:m], y[:m]).predict_proba(ours.grid)[:, 1]
        figure, (plane, errors) = plt.subplots(
            1, 2, figsize=ours.size, width_ratios=(1, 1.5), layout="constrained"
        )
        marks.decision_regions(plane, shares)
        marks.labelled_points(plane, X[:m], y[:m])
        plane.plot(x, shoreline(x), "k--", label="best boundary")
        plane.set(title="What the rule predicts", **UNIT_SQUARE)
        marks.cursor(errors, k)
        errors.axhline(SHORE.bayes_risk, color="k", ls=":", label="Bayes risk")
        errors.plot(ks, training, label="training error")
        errors.plot(ks, test, label="test error")
        errors.set(title="How often it is wrong", xlabel="k", ylabel="error rate", xscale="log")
        figure.legend(loc="outside lower center", ncols=6)
        plt.show()

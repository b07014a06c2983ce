"""The arithmetic of lesson 07: what a cut costs, where the leaves lie, and what averaging gains."""

import numpy as np
from numpy.typing import ArrayLike

from knnlab.arrays import Floats, Indices
from knnlab.checks import one_of
from knnlab.estimators.impurities import IMPURITIES
from knnlab.numerics.nodes import Nodes
from knnlab.tables import as_labels, number_classes
from knnlab.theory.hypotheses import count, probability, require
from knnlab.theory.simulation import running_means


def side_impurities(labels: ArrayLike, impurity: str) -> tuple[Floats, Floats]:
    """The impurities of the left and right child, for a cut after 1, 2, …, m − 1 labels."""
    classes, codes = number_classes(as_labels(labels, np.size(labels)))
    is_class = 1.0 * (codes == np.arange(len(classes))[:, None])
    of = IMPURITIES[one_of("impurity", impurity, IMPURITIES)]
    return of(running_means(is_class))[:-1], of(running_means(is_class[:, ::-1]))[-2::-1]


def cut_costs(labels: ArrayLike, impurity: str, by_size: bool = True) -> Floats:
    """The cost of each such cut: the mean of the two, weighted by size unless told otherwise."""
    left, right = side_impurities(labels, impurity)
    share = np.arange(1, len(left) + 1) / (len(left) + 1) if by_size else 0.5
    return share * left + (1 - share) * right


def leaf_cells(nodes: Nodes, d: int) -> list[Floats]:
    """The low and high corners of the first tree's leaves in the unit cube, and their values."""
    found, waiting = [], [(np.zeros(d), np.ones(d), nodes.roots[0])]
    while waiting:
        low, high, node = waiting.pop()
        if node < 0:
            found.append((low, high, nodes.value[~node, 0]))
        else:
            on_axis, cut = np.arange(d) == nodes.feature[node], nodes.threshold[node]
            waiting.append((low, np.where(on_axis, cut, high), nodes.children[node, 0]))
            waiting.append((np.where(on_axis, cut, low), high, nodes.children[node, 1]))
    return [np.array(column) for column in zip(*found)]


def out_of_bag_errors(predictions: Floats, counts: Indices, y: Floats) -> Floats:
    """The mean squared error of the first 1, 2, … trees, over the rows that some of them missed."""
    votes = (counts == 0).cumsum(axis=0)
    gaps = ((counts == 0) * (predictions - y)).cumsum(axis=0) / np.maximum(votes, 1)
    return (gaps**2).sum(axis=1) / (votes > 0).sum(axis=1)


def forest_variance(v: ArrayLike, rho: ArrayLike, T: ArrayLike) -> Floats:
    """ρv + (1 − ρ)v/T: the variance of a mean of T trees of variance v and correlation ρ."""
    rho = probability("rho", rho)
    return require("v", v, at_least=0) * (rho + (1 - rho) / count("T", T))


def variance_and_correlation(predictions: Floats) -> tuple[float, float]:
    """v and ρ, pooled over the queries, from predictions[sample, tree, query]."""
    own = predictions.var(axis=1, ddof=1).mean()  # what the trees of one sample do not share
    shared = max(
        0, predictions.mean(axis=1).var(axis=0, ddof=1).mean() - own / predictions.shape[1]
    )
    return float(shared + own), float(shared / (shared + own))

"""Exact answers for X uniform on [0, 1], with eta(x) = x or f(x) = x."""

import numpy as np
from numpy.typing import ArrayLike

from knnlab.arrays import Floats
from knnlab.theory.hypotheses import count, require


def one_nn_risk(m: ArrayLike) -> Floats:
    """E L(h_S) = 1/3 + (3m + 5)/(2(m + 1)(m + 2)(m + 3))."""
    m = count("m", m)
    return 1 / 3 + (3 * m + 5) / (2 * (m + 1)) / (m + 2) / (m + 3)


def nearest_distance(m: ArrayLike) -> Floats:
    """E|X − X′| = (m + 3)/(2(m + 1)(m + 2))."""
    m = count("m", m)
    return (m + 3) / (2 * (m + 1)) / (m + 2)


def knn_limit(k: ArrayLike) -> Floats:
    """R_k = (k + 3)/(4(k + 2)) for odd k. An even k does as k − 1 does."""
    odd = 2 * np.ceil(count("k", k) / 2) - 1
    return (odd + 3) / (4 * (odd + 2))


def knn_at_edge(m: ArrayLike, k: ArrayLike, noise: ArrayLike) -> tuple[Floats, Floats]:
    """The bias and variance of k-NN regression at x = 0, with random inputs."""
    m, k = count("m", m), count("k", k, at_most=m)
    mean = (k + 1) / (2 * (m + 1))
    mean_square = ((k + 1) * (2 * k + 1) / (6 * k) + (k + 1) ** 2 / 4) / ((m + 1) * (m + 2))
    return mean, require("noise", noise, at_least=0) ** 2 / k + mean_square - mean**2


def knn_variance_at_centre(m: ArrayLike, k: ArrayLike, noise: ArrayLike) -> Floats:
    """The same variance at x = ½, where there is no bias."""
    m, k = count("m", m), count("k", k, at_most=m)
    from_inputs = (k + 1) * (k + 2) / (12 * k * (m + 1) * (m + 2))
    return require("noise", noise, at_least=0) ** 2 / k + from_inputs

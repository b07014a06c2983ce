"""Bias and variance measured over repeated samples, for every k of k-NN at once."""

import numpy as np

from knnlab.arrays import Floats
from knnlab.theory.simulation import Estimate, running_means


def knn_fits(distances: Floats, values: Floats, most: int) -> Floats:
    """The mean of the values at the k least distances, for k = 1, …, `most` along the last axis."""
    order = distances.argsort(axis=-1)[..., :most]
    return running_means(np.take_along_axis(values, order, axis=-1))


def squared_bias_and_variance(fits: Floats, truth: Floats) -> tuple[Floats, Floats]:
    """Unbiased estimates of both, from independent fits along the first axis.

    A mean of finitely many fits has a variance of its own, which is not bias, and is taken off.
    So where the bias is small, the first may come out just below 0.
    """
    variance = fits.var(axis=0, ddof=1)
    return (fits.mean(axis=0) - truth) ** 2 - variance / len(fits), variance


def at_best_k(noiseless: Estimate, noise: float) -> tuple[Estimate, int]:
    """The least error and its k, from the errors without noise at k = 1, 2, …. Noise adds σ²/k."""
    errors = noiseless.mean + noise**2 / np.arange(1, len(noiseless.mean) + 1)
    return Estimate(errors, noiseless.se)[errors.argmin()], int(errors.argmin()) + 1

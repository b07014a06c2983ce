"""The kernels' shapes, as functions of the length of u = (x − x′)/h. Each is 1 at 0."""

import numpy as np

from knnlab.arrays import Floats


def gaussian(u: Floats) -> Floats:
    return np.exp(-0.5 * u**2)


def box(u: Floats) -> Floats:
    """A cube: for several features, the length is the largest coordinate."""
    return 1.0 * (abs(u) <= 0.5)


def epanechnikov(u: Floats) -> Floats:
    return np.maximum(0, 1 - u**2)


def triangular(u: Floats) -> Floats:
    return np.maximum(0, 1 - abs(u))


def laplace(u: Floats) -> Floats:
    return np.exp(-abs(u))


SMOOTHING_KERNELS = {K.__name__: K for K in (gaussian, box, epanechnikov, triangular)}
RADIAL_MERCER_KERNELS = {K.__name__: K for K in (gaussian, laplace)}

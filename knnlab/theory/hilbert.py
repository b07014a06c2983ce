"""Lengths in a kernel's Hilbert space, and the risk of kernel ridge at fixed inputs (lesson 08)."""

import numpy as np
from numpy.typing import ArrayLike

from knnlab.arrays import Floats
from knnlab.estimators.kernels import gaussian
from knnlab.theory.hypotheses import count, require
from knnlab.theory.regression import shrinkage


def gaussian_gram(x: ArrayLike, other: ArrayLike, h: float) -> Floats:
    """The Gaussian kernel between points of the line: a row for each x."""
    return gaussian(np.subtract.outer(np.asarray(x), np.asarray(other)) / require("h", h, above=0))


def length(alpha: Floats, G: Floats) -> Floats:
    """‖Σ αᵢK(xᵢ, ·)‖ = √(αᵀGα), for each row α."""
    return np.sqrt(np.maximum(0, np.vecdot(alpha @ G, alpha)))


def feature_distance(r: ArrayLike, h: ArrayLike) -> Floats:
    """‖Φ(x) − Φ(x′)‖ = √(2 − 2K(x, x′)) for the Gaussian, at distance r. It is at most r/h."""
    u = require("r", r, at_least=0) / require("h", h, above=0)
    return np.sqrt(-2 * np.expm1(-(u**2) / 2))


def risk_bound_terms(eigenvalues: Floats, lam: ArrayLike, length: float, noise: float) -> Floats:
    """λ‖f‖²/(4m) and σ²·tr(H²)/m, along the first axis. The Gram matrix has these eigenvalues."""
    bias = require("lam", lam, above=0) * require("length", length, at_least=0) ** 2 / 4
    variance = require("noise", noise, at_least=0) ** 2 * (shrinkage(eigenvalues, lam) ** 2).sum(-1)
    return np.array([bias, variance]) / len(eigenvalues)


def tuned_risk_bound(m: ArrayLike, length: ArrayLike, noise: ArrayLike) -> Floats:
    """σ‖f‖/(2√m), a bound at λ = σ√m/‖f‖ for a kernel with K(x, x) ≤ 1, in any dimension."""
    scale = require("noise", noise, above=0) * require("length", length, above=0)
    return scale / (2 * np.sqrt(count("m", m)))

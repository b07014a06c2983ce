"""Learning problems whose truth is known, so that risks can be computed and not just estimated."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from knnlab.arrays import Floats, Indices, Mask, Seed
from knnlab.checks import as_rng, whole_number
from knnlab.theory.hypotheses import require


@dataclass(frozen=True)
class Inputs:
    """X is uniform on [0,1]^d, or lies on a curved surface of `intrinsic` dimensions inside it.

    On the surface, the first `intrinsic` coordinates are uniform, and the rest follow from them.
    """

    d: int
    intrinsic: int | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        whole_number("d", self.d)
        if self.intrinsic is not None:
            require("intrinsic", whole_number("intrinsic", self.intrinsic), at_most=self.d)

    def inputs(self, m: int, seed: Seed = None) -> Floats:
        free = as_rng(seed).random((whole_number("m", m), self.intrinsic or self.d))
        j = np.arange(free.shape[1], self.d)
        # sin(πu + j), expanded so that each free coordinate needs only one sine and cosine.
        angle, source = np.pi * free[:, : len(j)], j % free.shape[1]
        waves = np.sin(angle)[:, source] * np.cos(j) + np.cos(angle)[:, source] * np.sin(j)
        return np.hstack([free, (1 + waves) / 2]) if len(j) else free


@dataclass(frozen=True)
class Classification(Inputs):
    """P(Y = 1 | X = x) = eta(x). `lipschitz` is a Lipschitz constant of eta, or infinity."""

    eta: Callable[[Floats], Floats]
    lipschitz: float
    bayes_risk: float

    def sample(self, m: int, seed: Seed = None) -> tuple[Floats, Indices]:
        rng = as_rng(seed)
        X = self.inputs(m, rng)
        return X, (rng.random(m) < self.eta(X)).astype(int)


@dataclass(frozen=True)
class Regression(Inputs):
    """Y = f(X) plus Gaussian noise of standard deviation `noise`."""

    f: Callable[[Floats], Floats]
    lipschitz: float
    noise: float

    def __post_init__(self) -> None:
        super().__post_init__()
        require("noise", self.noise, at_least=0)

    def sample(self, m: int, seed: Seed = None) -> tuple[Floats, Floats]:
        rng = as_rng(seed)
        X = self.inputs(m, rng)
        return X, self.f(X) + self.noise * rng.standard_normal(m)

    def squared_error(self, predictions: Floats, Q: Floats) -> Floats:
        """The mean of (f̂ − f)² over the queries Q, which run along the last axis."""
        return np.mean((predictions - self.f(Q)) ** 2, axis=-1)


def error_probability(eta: Floats, says_one: Floats) -> Floats:
    """The chance of a mistake where P(Y = 1) = eta and the rule independently says 1."""
    return eta + says_one * (1 - 2 * eta)


def mean_error(eta: Floats, says_one: Mask) -> Floats:
    """`error_probability` averaged over the rows, for each column's rule."""
    return (eta.sum() + np.einsum("i,i...->...", 1 - 2 * eta, says_one)) / len(eta)


def shoreline(x1: Floats) -> Floats:
    """The height at which the `shore` problem's Bayes rule changes its mind."""
    return 0.5 + 0.25 * np.sin(3 * np.pi * x1)


def shore() -> Classification:
    """On the unit square, eta climbs from 0.15 to 0.85 in a band along a wavy line."""

    def eta(X: Floats) -> Floats:
        return 0.5 + np.clip(3.5 * (X[..., 1] - shoreline(X[..., 0])), -0.35, 0.35)

    # Every vertical line spends 0.2 in the band, where min(eta, 1 − eta) averages 0.325.
    bayes_risk = 0.8 * 0.15 + 0.2 * 0.325
    return Classification(2, eta, 3.5 * float(np.hypot(1, 0.75 * np.pi)), bayes_risk)


def constant(eta: float, d: int = 1) -> Classification:
    """The same coin everywhere."""
    require("eta", eta, at_least=0, at_most=1)
    return Classification(d, lambda X: np.full(X.shape[:-1], float(eta)), 0.0, min(eta, 1 - eta))


def ramp(d: int = 1, c: float = 1, intrinsic: int | None = None) -> Classification:
    """eta climbs from 0 to 1 along x₁, with slope c ≥ 1. `ramp()` is the linear model."""
    require("c", c, at_least=1)

    def eta(X: Floats) -> Floats:
        return np.clip(0.5 + c * (X[..., 0] - 0.5), 0, 1)

    return Classification(d, eta, c, 1 / (4 * c), intrinsic=intrinsic)


def striped(problem: Classification, stripes: int = 20_000) -> Classification:
    """Swap the labels on every other thin stripe along x₁. The Bayes risk stays, but eta jumps."""
    whole_number("stripes", stripes, least=2)

    def eta(X: Floats) -> Floats:
        return np.abs(np.floor(stripes * X[..., 0]) % 2 - problem.eta(X))

    return replace(problem, eta=eta, lipschitz=np.inf)


def plane(d: int = 1, noise: float = 0.5) -> Regression:
    """f(x) = x₁ + … + x_d. For d = 1 this is the linear model."""
    return Regression(d, lambda X: X.sum(axis=-1), d**0.5, noise)


def wave(d: int = 1, noise: float = 0.3, intrinsic: int | None = None) -> Regression:
    """f(x) = sin(2π x₁), whatever the other coordinates are."""
    return Regression(
        d, lambda X: np.sin(2 * np.pi * X[..., 0]), 2 * np.pi, noise, intrinsic=intrinsic
    )


def hill(d: int = 2, noise: float = 0.3, intrinsic: int | None = None) -> Regression:
    """A round hill in x₁ and x₂, from −1 up to 1.4, whatever the other coordinates are."""
    whole_number("d", d, least=2)

    def f(X: Floats) -> Floats:
        return 2.4 * np.exp(-8 * ((X[..., 0] - 0.6) ** 2 + (X[..., 1] - 0.55) ** 2)) - 1

    return Regression(d, f, 9.6 / np.sqrt(np.e), noise, intrinsic=intrinsic)


def ripple(d: int = 2, noise: float = 0.3) -> Regression:
    """One smooth wave along the cube's diagonal, so that every coordinate matters."""
    return Regression(d, lambda X: np.sin(6 * (X - 0.5).sum(axis=-1) / np.sqrt(d)), 6.0, noise)


def terraces(d: int = 2, noise: float = 0.3) -> Regression:
    """Four flat terraces, with cliffs at x₁ = 0.35 and x₂ = 0.6."""
    whole_number("d", d, least=2)
    return Regression(
        d, lambda X: 1.2 * (X[..., 0] > 0.35) + 0.8 * (X[..., 1] > 0.6) - 1, np.inf, noise
    )


def skewed_noise(normal: Floats, skew: float) -> Floats:
    """From standard normal Z, the lognormal exp(skew·Z) at mean 0 and variance 1. At 0 it is Z."""
    if skew == 0:
        return normal
    return np.expm1(skew * normal - skew**2 / 2) / np.sqrt(np.expm1(skew**2))

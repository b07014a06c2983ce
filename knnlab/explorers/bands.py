"""Explorers for lesson 11: bands around the regression function."""

from typing import Any

import numpy as np

from knnlab.arrays import Floats
from knnlab.estimators.nadaraya_watson import NadarayaWatson
from knnlab.explorers import marks
from knnlab.explorers.engine import Explorer, remembered
from knnlab.explorers.engine.controls import Slider, counts, log_steps
from knnlab.explorers.engine.style import BLUE, GREY, INK, ORANGE, SKY, WAVE_AXES
from knnlab.theory.hilbert import gaussian_gram
from knnlab.theory.intervals import Z, normal_coverage, posterior, posterior_coverage
from knnlab.theory.regression import bias_and_variance
from knnlab.theory.simulation import Estimate, mean_of, stacked

GRID = np.linspace(0, 1, 121)
COVERAGE_AXIS: dict[str, Any] = {"ylim": (0, 1.03), "yticks": (0, 0.25, 0.5, 0.75, 0.95)}


class Band(Explorer):
    alt = (
        "Left: a smooth fit with a band around it, and the true wave. Right: the chance that "
        "the band covers the truth, which dips far below 95% at the peaks and at the ends."
    )
    NOISE = 0.3
    controls = (
        Slider("h", log_steps(0.01, 0.15), 0.06, "bandwidth h"),
        Slider("m", counts(50, 1000, 3), 100),
    )
    presets = {"h = 0.06": {"h": 0.06}, "more data": {"m": 1000}, "h = 0.015": {"h": 0.015}}
    still = "h = 0.06"

    def setup(self) -> None:
        self.fit = self.panel(width=1.2, title="One sample", **WAVE_AXES)
        self.covered = self.panel(
            title="How often the band covers f", xlabel="x", xlim=(-0.02, 1.02), **COVERAGE_AXIS
        )
        self.covered.axhline(0.95, color=INK, ls=":", lw=1.5, label="promised")

    def draw(self, h: float, m: int) -> str:
        x = np.linspace(0, 1, m)
        f, truth = np.sin(2 * np.pi * x), np.sin(2 * np.pi * GRID)
        samples = f + self.NOISE * self.rng().standard_normal((200, m))
        W = NadarayaWatson(h).fit(x, f).weights(GRID)
        bias, variance = bias_and_variance(W, f, truth, self.NOISE)
        fits, width = samples @ W.T, Z * np.sqrt(variance)
        marks.band(self.fit, GRID, fits[0] - width, fits[0] + width, label="95% band")
        marks.sample_and_truth(self.fit, x, samples[0], GRID, truth)
        self.fit.plot(GRID, fits[0], color=BLUE, label="fit")

        exact = normal_coverage(width, bias, np.sqrt(variance))
        self.covered.plot(GRID, exact, color=ORANGE, label="exact")
        hits = mean_of(np.abs(fits - truth) <= width)
        marks.error_bars(self.covered, GRID[::10], hits[::10], ORANGE)
        peak = len(GRID) // 4
        return (
            f"At the peak the bias is {abs(bias[peak]) / np.sqrt(variance[peak]):.2f} deviations, "
            f"and the band covers f {exact[peak]:.1%} of the time. It reaches ±{width[peak]:.2f}."
        )


class Posterior(Explorer):
    alt = (
        "Left: curves drawn from the posterior run together near the data and spread in the gaps, "
        "inside a band. Right: against the prior's bandwidth, the band's coverage is 95% when the "
        "prior is right, higher for a rougher prior, and far lower for a smoother one."
    )
    TRUE_H, LAM, HS = 0.1, 0.01, log_steps(0.02, 0.5, 6)
    controls = (
        Slider("m", (1, 2, 3, 5, 8, 12, 20, 40), 8),
        Slider("h", HS, TRUE_H, "prior's h"),
    )
    presets = {"right prior": {}, "too smooth": {"h": 0.3, "m": 20}, "too rough": {"h": 0.03}}
    still = "right prior"

    def setup(self) -> None:
        self.fit = self.panel(
            width=1.4, title="A truth drawn with h = 0.1", xlabel="x", xlim=(0, 1), ylim=(-3.5, 3.5)
        )
        self.covered = self.panel(
            "h",
            title="Coverage of such truths",
            xlabel="prior's h",
            xscale="log",
            xlim=(0.018, 0.55),
            xticks=(0.02, 0.1, 0.5),
            **COVERAGE_AXIS,
        )
        self.covered.axhline(0.95, color=INK, ls=":", lw=1.5, label="promised")

    def normal_curves(self, covariance: Floats, n: int, stream: int) -> Floats:
        # The symmetric root changes smoothly with the covariance, so the curves do too.
        variances, U = np.linalg.eigh(covariance)
        root = (U * np.sqrt(variances.clip(1e-9))) @ U.T
        return self.rng(stream).standard_normal((n, len(root))) @ root

    @remembered
    def worlds(self, m: int) -> tuple[Floats, Floats, Floats]:
        """The inputs, 100 truths on the grid, and their noisy targets."""
        truths = self.normal_curves(gaussian_gram(GRID, GRID, self.TRUE_H), 100, stream=1)
        seen = self.rng().permutation(len(GRID))[:m]
        noise = self.LAM**0.5 * self.rng(2).standard_normal(truths.shape)
        return GRID[seen], truths, (truths + noise)[:, seen]

    @remembered
    def coverages(self, m: int) -> tuple[Floats, Estimate]:
        x, truths, y = self.worlds(m)

        def simulated(h: float) -> Estimate:
            W, covariance = posterior(x, GRID, h, self.LAM)
            inside = np.abs(y @ W.T - truths) <= Z * np.sqrt(covariance.diagonal())
            return mean_of(inside.mean(axis=1))

        exact = [posterior_coverage(x, GRID, h, self.LAM, self.TRUE_H).mean() for h in self.HS]
        return np.array(exact), stacked(map(simulated, self.HS))

    def draw(self, m: int, h: float) -> str:
        x, truths, y = self.worlds(m)
        W, covariance = posterior(x, GRID, h, self.LAM)
        mean, width = W @ y[0], Z * np.sqrt(covariance.diagonal())
        marks.band(self.fit, GRID, mean - width, mean + width, label="95% band")
        draws = mean + self.normal_curves(covariance, 5, stream=3)
        marks.curves(self.fit, GRID, draws, color=SKY, lw=1, label="posterior draws")
        self.fit.plot(GRID, mean, color=BLUE, label="posterior mean")
        self.fit.plot(GRID, truths[0], "--", color=INK, lw=1.5, label="truth f")
        marks.dots(self.fit, x, y[0], GREY, 8, label="sample", zorder=4)

        exact, simulated = self.coverages(m)
        marks.cursor(self.covered, h)
        self.covered.plot(self.HS, exact, color=ORANGE, label="exact")
        marks.error_bars(self.covered, self.HS, simulated, ORANGE)
        return (
            f"On average the band reaches ±{width.mean():.2f}, and covers the truth "
            f"{exact[self.HS.index(h)]:.0%} of the time."
        )

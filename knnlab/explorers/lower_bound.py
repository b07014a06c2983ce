"""Explorers for lesson 05: the signs that nobody can guess, and the rate that nobody can beat."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from knnlab.arrays import Floats
from knnlab.explorers import marks
from knnlab.explorers.engine import Explorer, remembered
from knnlab.explorers.engine.controls import Slider, Switch, counts
from knnlab.explorers.engine.style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    LOG_LOG,
    MIST,
    ORANGE,
    PALE_BLUE,
    PALE_ORANGE,
    PINK,
    readable,
)
from knnlab.theory import minimax
from knnlab.theory.regression import knn_risk_bound
from knnlab.theory.simulation import Estimate, simulate, stacked

SLOPE, NOISE = 1, 0.1


class GuessTheSigns(Explorer):
    alt = (
        "Left: noisy points over four cells, each hiding a low cone that points up or down. Right: "
        "the chance that the best guess of a sign is wrong rises towards a half as cells narrow."
    )
    SHOWN, CELLS = 4, (4, 5, 6, 8, 10, 12, 15, 22, 30, 50)
    button = "Reveal the signs"
    controls = (
        Slider("m", counts(100, 1000, 3), 100),
        Slider("N", CELLS, 10, "cells N"),
        *(Switch(f"up{cell}", f"cell {cell} points up") for cell in range(1, SHOWN + 1)),
    )
    presets = {
        "wide cells": {"N": 4},
        "ten times the data": {"m": 1000},
        "and the adversary's reply": {"m": 1000, "N": 22},
    }
    still = "and the adversary's reply"
    presets_work = False  # the reader must guess first

    def setup(self) -> None:
        self.revealed: set[tuple[int, ...]] = set()
        self.cells = self.panel(
            width=1.5,
            title="The first four of the N cells",
            xlabel="cell",
            xlim=(0, self.SHOWN),
            ylim=(-0.42, 0.5),
            xticks=np.arange(self.SHOWN) + 0.5,
            xticklabels=range(1, self.SHOWN + 1),
            yticks=(-0.3, 0, 0.3),
        )
        self.cells.vlines(range(1, self.SHOWN), -1, 1, color=GREY, lw=0.8)
        self.errors = self.panel(
            "N",
            title="How often the best guess errs",
            xlabel="cells N",
            xscale="log",
            xlim=(3.6, 56),
            ylim=(-0.02, 0.55),
            xticks=(4, 10, 20, 50),
        )

    def work(self, m: int, N: int, **up: bool) -> Iterator[None]:
        self.revealed.add((self.seed, m, N, *up.values()))
        yield

    @remembered
    def simulated(self, m: int) -> Estimate:
        def wrong_share(N: int, rng: np.random.Generator) -> float:
            signs = minimax.random_signs(N, 1, rng)
            X, y = minimax.cones(signs, SLOPE, NOISE).sample(m, rng)
            return np.mean(minimax.best_guess(X, y, N) != signs)

        return simulate(lambda rng: [wrong_share(N, rng) for N in self.CELLS], 30, self.rng(m))

    def draw(self, m: int, N: int, **up: bool) -> str:
        rng, shown = self.rng(m, N), slice(self.SHOWN)
        signs, guess = minimax.random_signs(N, 1, rng), np.where(list(up.values()), 1, -1)
        problem = minimax.cones(signs, SLOPE, NOISE)
        X, y = problem.sample(m, rng)
        corners = np.arange(2 * self.SHOWN + 1) / 2
        cones = minimax.cones(np.resize(guess, N), SLOPE, NOISE).f(corners[:, None] / N)
        self.cells.fill_between(corners, cones, color=PALE_BLUE, ec=BLUE, label="your guess")
        seen = N * X[:, 0] < self.SHOWN
        marks.dots(self.cells, N * X[seen, 0], y[seen], INK, 5 if seen.sum() < 100 else 3)

        least = minimax.wrong_sign_bound(m, self.CELLS, 1, SLOPE, NOISE)
        marks.cursor(self.errors, N)
        self.errors.plot(self.CELLS, least, color=INK, label="lower bound")
        marks.error_bars(self.errors, self.CELLS, self.simulated(m), GREEN)
        share = least[self.CELLS.index(N)]
        limit = (
            f"On average, every rule gets at least {int(100 * share)}% of such signs wrong."
            if share >= 0.01
            else "These signs are easy to find."
        )

        hidden = (self.seed, m, N, *up.values()) not in self.revealed
        truth = problem.f(corners[:, None] / N)
        self.cells.plot(corners, np.nan * truth if hidden else truth, color=ORANGE, label="truth")
        if hidden:
            return f"Tick the cells that you think point up, and then reveal. {limit}"
        for cell, right in enumerate(guess == signs[shown]):
            self.cells.text(cell + 0.5, 0.43, "right" if right else "wrong", ha="center")
        yours, best = (
            np.sum(g == signs[shown]) for g in (guess, minimax.best_guess(X, y, N)[shown])
        )
        return f"You have {yours} of 4 right, and the best rule has {best}. {limit}"


class Minimax(Explorer):
    alt = (
        "Left: the adversary's cones, which get lower and narrower as m grows. Right: on "
        "logarithmic axes, k-NN's upper bound, its simulated risk and the lower bound for every "
        "method run parallel."
    )
    SIZES, SIMULATED = [10**j for j in range(1, 8)], [10, 30, 100, 300, 1000, 3000, 10_000]
    controls = (Slider("m", SIZES, 1000), Slider("d", range(1, 6), 1))
    presets = {"d = 1": {"d": 1}, "m = 10⁶": {"m": 10**6}, "d = 4": {"d": 4}}
    still = "d = 1"

    def setup(self) -> None:
        self.cones = self.panel(
            title="One row of the hardest cones", xlabel="x₁", xlim=(0, 1), ylim=(-0.26, 0.26)
        )
        self.risks = self.panel(
            "m",
            width=1.3,
            title="The risk",
            xlabel="m",
            xlim=(7, 1.5e7),
            ylim=(2e-8, 30),
            xticks=(10, 1e3, 1e5, 1e7),
            **LOG_LOG,
        )

    @staticmethod
    def k(m: ArrayLike, d: int) -> Floats:
        return np.round(np.asarray(m) ** (2 / (2 + d)))

    @remembered
    def simulated(self, d: int) -> Estimate:
        return stacked(
            minimax.knn_on_cones(m, int(self.k(m, d)), d, SLOPE, NOISE, 6, self.rng(m))
            for m in self.SIMULATED
        )

    def draw(self, m: int, d: int) -> str:
        N = int(minimax.best_cells(m, d, SLOPE, NOISE))
        corners = np.linspace(0, 1, 2 * N + 1)
        row = minimax.cones(minimax.random_signs(N, 1, self.rng()), SLOPE, NOISE)
        self.cones.fill_between(corners, row.f(corners[:, None]), color=PALE_ORANGE, ec=ORANGE)

        sizes = np.array(counts(10, self.SIZES[-1], 10))
        lower = minimax.lower_bound(sizes, d, SLOPE, NOISE)
        upper = knn_risk_bound(sizes, self.k(sizes, d), d, SLOPE, NOISE, least_density=1)
        self.risks.fill_between(sizes, 1e-9, lower, color=MIST, zorder=0, label="out of reach")
        marks.cursor(self.risks, m)
        self.risks.plot(sizes, upper, "--", color=PINK, label="k-NN's upper bound")
        marks.error_bars(
            self.risks, self.SIMULATED, self.simulated(d), BLUE, label="k-NN, simulated"
        )
        self.risks.plot(sizes, lower, color=INK, label="lower bound for all")
        low, high = lower[sizes == m][0], upper[sizes == m][0]
        return (
            f"The adversary takes N = {N}. The best worst-case risk is between {readable(low, 2)} "
            f"and {readable(high, 2)}, a factor of {readable(float(f'{high / low:.2g}'))} apart."
        )

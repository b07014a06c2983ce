"""Explorers for lesson 00."""

import numpy as np

from knnlab.arrays import Floats
from knnlab.estimators.knn import KNNRegressor
from knnlab.explorers.engine import Explorer
from knnlab.explorers.engine.controls import Slider, counts
from knnlab.explorers.engine.style import BLUE, GREY, INK
from knnlab.explorers.marks import dots


class FirstFit(Explorer):
    alt = (
        "Noisy points scattered around a hidden wavy curve, and the k-nearest-neighbour "
        "estimate of it: jagged for small k, close for moderate k, and flat for large k."
    )
    size = (9.0, 2.8)
    controls = (Slider("k", counts(1, 150, 10), 1),)
    presets = {"k = 1": {"k": 1}, "k = 12": {"k": 12}, "k = 150": {"k": 150}}
    still = "k = 12"

    @staticmethod
    def curve(x: Floats) -> Floats:
        return np.sin(9 * x) * (1.2 - x)

    def setup(self) -> None:
        self.ax = self.panel(xlabel="x", ylabel="y", xlim=(0, 1), ylim=(-1.9, 2.1))

    def draw(self, k: int) -> str:
        rng, grid = self.rng(), np.linspace(0, 1, 700)
        x = rng.random(150)
        y = self.curve(x) + 0.35 * rng.standard_normal(150)
        guess = KNNRegressor(k).fit(x, y).predict(grid)
        dots(self.ax, x, y, GREY, label="150 noisy measurements")
        self.ax.plot(grid, self.curve(grid), color=INK, ls="--", lw=1.5, label="hidden curve")
        self.ax.plot(grid, guess, color=BLUE, label="mean of the k nearest")
        error = np.mean((guess - self.curve(grid)) ** 2)
        return f"Mean squared gap between the estimate and the hidden curve: {error:.3f}."

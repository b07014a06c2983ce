"""Explorers for lesson 04: how far away the neighbours are."""

from typing import Any

import numpy as np
from scipy.interpolate import PchipInterpolator

from knnlab.arrays import Floats
from knnlab.explorers import marks
from knnlab.explorers.engine import Explorer, remembered
from knnlab.explorers.engine.controls import Choice, Slider, counts, log_steps, steps
from knnlab.explorers.engine.style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    LOG_LOG,
    MIST,
    ORANGE,
    PALE_BLUE,
    PINK,
    SKY,
    UNIT_SQUARE,
    readable,
)
from knnlab.theory import hypercube as cube
from knnlab.theory import problems, risk
from knnlab.theory.simulation import Estimate, mean_of

PLOT_TOLERANCE = 1e-4  # far finer than a pixel


class NearestDistance(Explorer):
    alt = (
        "Left: the volume within distance r of the query, which follows the whole ball's volume "
        "until the ball meets the cube's faces. Right: the chance that the k-th neighbour is "
        "within r rises from 0 to 1 where that volume passes k/m, and the simulation follows it."
    )
    QUERIES = {"centre": 0.5, "0.2 in each coordinate": 0.2, "corner": 0.0}
    RUNS, LARGEST = 200, 500
    # Finer where the S-curves of high dimensions stand, which are steep.
    RADII = sorted({*log_steps(0.001, 4), *steps(0.1, 1, 0.01), *steps(1, 3, 0.02)})
    controls = (
        Slider("d", counts(1, 30, 10), 2),
        Slider("m", counts(10, LARGEST), 100),
        Slider("k", range(1, 21), 1, at_most="m"),
        Slider("r", RADII, 0.05),
        Choice("query", QUERIES),
    )
    presets = {
        "d = 20": {"d": 20, "r": 0.9},
        "more points": {"d": 20, "m": 500, "r": 0.9},
        "from a corner": {"d": 20, "r": 1.8, "query": "corner"},
    }
    still = "d = 20"

    def setup(self) -> None:
        radii: dict[str, Any] = {"xlabel": "radius r", "xscale": "log", "xlim": (3e-4, 6)}
        radii["xticks"] = 0.001, 0.01, 0.1, 1, 4
        self.volume = self.panel(
            "r", title="The volume V within r", yscale="log", ylim=(1e-5, 3), **radii
        )
        self.law = self.panel("r", title="Chance of k points within r", ylim=(-0.03, 1.03), **radii)

    @remembered
    def volumes(self, d: int, query: str) -> tuple[Floats, Floats]:
        """ln V on a fine grid of radii, interpolated from those where it can be seen."""
        q = np.full(d, self.QUERIES[query])
        smallest = np.exp((np.log(1e-6) - cube.log_ball_volume(d)) / d)
        knots = np.geomspace(smallest, np.linalg.norm(1 - q), 36)
        curve = PchipInterpolator(
            np.log(knots), cube.log_ball_cube_volume(q, knots, PLOT_TOLERANCE)
        )
        r = np.geomspace(knots[0], knots[-1], 400)
        return np.r_[1e-9, r, 10], np.r_[-1e3, np.minimum(0, curve(np.log(r))), 0]

    @remembered
    def distances(self, d: int, query: str) -> Floats:
        gaps = self.rng().random((d, self.RUNS, self.LARGEST), dtype=np.float32)
        gaps -= self.QUERIES[query]
        return np.sqrt(np.einsum("jri,jri->ri", gaps, gaps))

    def draw(self, d: int, m: int, k: int, r: float, query: str) -> str:
        radii, log_V = self.volumes(d, query)
        for ax in (self.volume, self.law):
            marks.cursor(ax, r)
        self.volume.plot(radii[1:], np.exp(log_V[1:]), color=INK, label="exact")
        self.volume.plot(
            radii[1:],
            np.exp(cube.log_ball_volume(d, radii[1:])),
            "--",
            color=PINK,
            label="the whole ball",
        )
        self.volume.axhline(k / m, color=GREY, ls=":", label="k/m")

        kth = np.partition(self.distances(d, query)[:, :m], k - 1, axis=1)[:, k - 1]
        tried = np.geomspace(np.quantile(kth, 0.02), np.quantile(kth, 0.98), 7)
        self.law.plot(radii, cube.prob_holds(log_V, m, k), color=INK)
        marks.error_bars(self.law, tried, mean_of(kth[:, None] <= tried), BLUE)
        here = cube.log_ball_cube_volume(np.full(d, self.QUERIES[query]), r, 1e-6)
        return (
            f"V = {readable(np.exp(here))}. The k-th neighbour is within r with probability "
            f"{cube.prob_holds(here, m, k):.3f}; it was in {np.sum(kth <= r)} of {self.RUNS} runs."
        )


class Concentration(Explorer):
    alt = (
        "Left: a histogram of the distances from a query to the sample, divided by the root of "
        "d, which narrows to a spike as d grows. Right: the nearest and the farthest of these "
        "close in on one limit."
    )
    DIMENSIONS = counts(1, 1000, 6)
    controls = (
        Slider("d", DIMENSIONS, 2),
        Slider("m", counts(10, 2000, 3), 500),
        Choice("query", ("uniform", "centre")),
    )
    presets = {"d = 2": {"d": 2}, "d = 1,000": {"d": 1000}, "more points": {"d": 1000, "m": 2000}}
    still = "d = 1,000"

    def setup(self) -> None:
        self.spread = self.panel(
            title="All the distances",
            xlabel="distance / √d",
            xlim=(0, 1),
            ylim=(0, 1.05),
            yticks=[],
            ylabel="relative frequency",
        )
        self.ends = self.panel(
            "d",
            title="The nearest and the farthest",
            xlabel="dimension d",
            ylabel="distance / √d",
            xscale="log",
            xlim=(0.85, 1200),
            ylim=(0, 1),
        )

    @remembered
    def scaled_distances(self, query: str) -> Floats:
        points = self.rng().random((2001, self.DIMENSIONS[-1]), dtype=np.float32)
        squares = (points[1:] - (0.5 if query == "centre" else points[0])) ** 2
        sums = np.add.reduceat(squares, [0, *self.DIMENSIONS[:-1]], axis=1).cumsum(axis=1)
        return np.sqrt(sums / self.DIMENSIONS)

    def draw(self, d: int, m: int, query: str) -> str:
        scaled = self.scaled_distances(query)[:m]
        here, limit = scaled[:, self.DIMENSIONS.index(d)], (12 if query == "centre" else 6) ** -0.5
        heights, edges = np.histogram(here, 60, (0, 1))
        self.spread.stairs(heights / heights.max(), edges, fill=True, color=SKY)
        self.spread.axvline(limit, color=INK, ls="--", label="limit")

        marks.cursor(self.ends, d)
        self.ends.axhline(limit, color=INK, ls="--")
        self.ends.plot(self.DIMENSIONS, scaled.max(axis=0), "^-", color=ORANGE, label="farthest")
        self.ends.plot(self.DIMENSIONS, scaled.min(axis=0), "o-", color=BLUE, label="nearest")
        return (
            f"The nearest point is at distance {readable(here.min() * d**0.5)}, and the farthest "
            f"is {readable(here.max() / here.min())} times as far."
        )


class PhaseDiagram(Explorer):
    alt = (
        "Left: the plane of dimension and sample size, split by the curve m = 1/V into a region "
        "where the ball around the centre is almost surely occupied and one where it is almost "
        "surely empty. Right: against mV, simulations in several dimensions fall on one S-curve."
    )
    DIMENSIONS = np.r_[1:10, 10:101:5]
    controls = (
        Slider("d", range(1, 101), 20),
        Slider("digits", steps(0, 80, 0.25), 8, "log₁₀ m"),
        Slider("r", steps(0.2, 2, 0.1), 0.5),
    )
    presets = {"d = 20": {"d": 20}, "three more dimensions": {"d": 23}, "r = 2": {"r": 2}}
    still = "d = 20"

    def setup(self) -> None:
        self.phases = self.panel(
            "d",
            "digits",
            title="Is any point within r?",
            xlabel="dimension d",
            ylabel="log₁₀ m",
            xlim=(0, 100),
            ylim=(0, 80),
        )
        self.collapse = self.panel(
            title="The chance that one is", xlabel="log₁₀ mV", xlim=(-3, 3), ylim=(-0.03, 1.03)
        )
        x = np.linspace(-3, 3, 200)
        self.collapse.plot(x, -np.expm1(-(10**x)), color=INK, label="1 − exp(−mV)")

    @remembered
    def threshold(self, r: float) -> list[float]:
        volumes = [cube.log_ball_cube_volume(np.full(d, 0.5), r, 1e-3) for d in self.DIMENSIONS]
        return [float(-log_V / np.log(10)) for log_V in volumes]

    @remembered
    def simulated(self, d: int, r: float) -> tuple[Floats, Estimate]:
        """Whether the ball is occupied, in 100 samples of each of several sizes."""
        sizes = np.array([2, 10, 50, 200, 800])
        gaps = self.rng(d).random((d, 100, sizes[-1]), dtype=np.float32) - 0.5
        nearest = np.minimum.accumulate(np.einsum("jri,jri->ri", gaps, gaps), axis=1)
        log_V = cube.log_ball_cube_volume(np.full(d, 0.5), r)
        return np.log10(sizes) + log_V / np.log(10), mean_of(nearest[:, sizes - 1] <= r**2)

    def draw(self, d: int, digits: float, r: float) -> str:
        x, threshold = self.DIMENSIONS, self.threshold(r)
        self.phases.fill_between(x, threshold, 200, color=PALE_BLUE, label="occupied")
        self.phases.fill_between(x, 0, threshold, color=MIST, label="empty")
        self.phases.plot(x, threshold, color=BLUE, label="m = 1/V")
        self.phases.plot(x, x * np.log10(2), ":", color=INK, label="m = 2ᵈ")
        marks.query_star(self.phases, d, digits, "your d and m")
        for case, radius, colour, shape in [
            (4, 0.15, ORANGE, "o"),
            (10, 0.5, GREEN, "^"),
            (20, 1, PINK, "s"),
        ]:
            label = f"d = {case}, r = {radius}"
            marks.error_bars(
                self.collapse, *self.simulated(case, radius), colour, marker=shape, label=label
            )

        log_V = cube.log_ball_cube_volume(np.full(d, 0.5), r, 1e-6)
        log10_mV, chance = (
            digits + log_V / np.log(10),
            cube.prob_holds(log_V, np.round(10.0**digits)),
        )
        marks.query_star(
            self.collapse, float(np.clip(log10_mV, -3, 3)), float(chance), "your d and m"
        )
        return (
            f"The threshold 1/V is {readable(np.exp(-log_V))}. With m = "
            f"{readable(round(10.0**digits))}, the ball is occupied with probability "
            f"{readable(float(chance))}."
        )


class IntrinsicDimension(Explorer):
    alt = (
        "Left: two coordinates of points on a curved surface in the cube. Right: on logarithmic "
        "axes, the distance to the nearest neighbour falls with m at the slope set by the "
        "surface's dimension, and not by the cube's."
    )
    SIZES = counts(10, 2000, 3)
    controls = (
        Slider("d", counts(2, 50, 10), 20),
        Slider("intrinsic", range(1, 7), 1, "intrinsic dimension", at_most="d"),
    )
    presets = {
        "a curve, d = 20": {"d": 20},
        "a curve, d = 50": {"d": 50},
        "intrinsic dimension 3": {"intrinsic": 3},
    }
    still = "a curve, d = 20"

    def setup(self) -> None:
        square = UNIT_SQUARE | {"xlabel": "last coordinate but one", "ylabel": "last coordinate"}
        self.square = self.panel(title="500 points, from above", **square)
        self.distance = self.panel(
            width=1.5,
            title="Distance to the nearest neighbour",
            xlabel="m",
            xlim=(8, 2500),
            ylim=(2e-4, 5),
            **LOG_LOG,
        )

    def draw(self, d: int, intrinsic: int) -> str:
        surface, m = problems.Inputs(d, intrinsic=intrinsic), np.array(self.SIZES)
        marks.points(self.square, surface.inputs(500, self.rng())[:, -2:], BLUE, 3.5, clip_on=False)
        distance = risk.nearest_distance(surface, m, 20, self.rng())
        for power, colour, line, name in [
            (d, GREY, "--", "d"),
            (intrinsic, INK, "-", "(intrinsic dimension)"),
        ]:
            guide = distance.mean[0] * (m / m[0]) ** (-1 / power)
            self.distance.plot(m, guide, line, color=colour, label=f"slope −1/{name}")
        marks.error_bars(self.distance, m, distance, BLUE, 8)
        slope = np.polyfit(np.log(m), np.log(distance.mean), 1)[0]
        return f"The measured slope is −{-slope:.2f}, as if the dimension were {-1 / slope:.1f}."

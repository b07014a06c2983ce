"""Explorers for lesson 04: where the volume of the cube is."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle

from knnlab.arrays import Floats, Indices, Mask
from knnlab.explorers import marks
from knnlab.explorers.engine import Explorer, remembered
from knnlab.explorers.engine.controls import Slider, counts, steps
from knnlab.explorers.engine.style import BLUE, GREY, INK, MIST, ORANGE, PINK, UNIT_SQUARE, readable
from knnlab.theory import hypercube as cube
from knnlab.theory.simulation import Estimate, mean_of, simulate


def _shadow(ax: Axes, X: Floats, inside: Mask) -> None:
    """The first two coordinates, with the points that are inside in all coordinates marked."""
    marks.points(ax, X[~inside], GREY, 2.5, alpha=0.6, label="outside")
    marks.points(ax, X[inside], ORANGE, 5, marker="^", mew=0, label="inside")


class Subcube(Explorer):
    alt = (
        "Left: the first two coordinates of uniform points, with those inside a central subcube "
        "marked. Right: the subcube's volume against its side, a curve that hugs zero until the "
        "side is nearly 1 when the dimension is high."
    )
    controls = (
        Slider("d", counts(2, 100, 10), 2),
        Slider("side", steps(0.05, 1, 0.01), 0.8, "side s"),
    )
    presets = {"d = 2": {"d": 2}, "d = 10": {"d": 10}, "d = 100": {"d": 100}}
    still = "d = 10"

    def setup(self) -> None:
        self.square = self.panel(title="1,000 points, from above", **UNIT_SQUARE)
        self.volume = self.panel(
            "side",
            width=1.5,
            title="The share inside the subcube",
            xlabel="side s",
            xlim=(0, 1.02),
            ylim=(-0.03, 1.03),
        )

    def draw(self, d: int, side: float) -> str:
        X = self.rng().random((d, 1000)).T
        side_needed = 2 * np.abs(X - 0.5).max(axis=1)
        inside = side_needed <= side
        marks.box(
            self.square,
            (1 - side) / 2,
            (1 - side) / 2,
            side,
            side,
            fill=False,
            ec=INK,
            lw=1.5,
            zorder=3,
        )
        _shadow(self.square, X, inside)

        s, tried = np.linspace(0.001, 1, 500), np.linspace(0.05, 1, 20)
        marks.cursor(self.volume, side)
        self.volume.plot(s, np.exp(cube.log_subcube_volume(s, d)), color=INK, label="sᵈ")
        marks.error_bars(self.volume, tried, mean_of(side_needed[:, None] <= tried), BLUE)
        volume = np.exp(cube.log_subcube_volume(side, d))
        return (
            f"The volume is {readable(volume)}, and it holds {inside.sum():,} of the points. "
            f"To cover 10% of the cube takes a side of {cube.subcube_side(0.1, d):.3f}."
        )


class InscribedBall(Explorer):
    alt = (
        "Left: the first two coordinates of uniform points, with those inside the inscribed ball "
        "marked. Right: on a logarithmic scale the ball's volume falls ever faster with the "
        "dimension, and the simulated share of hits follows it until there are none."
    )
    DIMENSIONS = np.arange(1, 25)
    SIZES = counts(100, 200_000, 3)
    controls = (Slider("d", range(2, 25), 2), Slider("m", SIZES, 2000))
    presets = {
        "d = 2": {"d": 2},
        "d = 10": {"d": 10},
        "d = 14, m = 200,000": {"d": 14, "m": 200_000},
    }
    still = "d = 10"

    def setup(self) -> None:
        self.square = self.panel(title="The points, from above", **UNIT_SQUARE)
        self.volume = self.panel(
            "d",
            width=1.5,
            title="The volume of the inscribed ball",
            xlabel="dimension d",
            yscale="log",
            xlim=(0.5, 24.5),
            ylim=(5e-11, 3),
        )
        d = self.DIMENSIONS
        self.volume.plot(d, np.exp(cube.log_ball_volume(d, 0.5)), color=INK, label="exact")
        self.volume.plot(d, np.exp(cube.log_stirling_volume(d)), "--", color=PINK, label="Stirling")

    @remembered
    def sample(self) -> tuple[Floats, Indices]:
        """Two coordinates of each point, and the last dimension in which it is in the ball."""
        rng, n, seen = self.rng(), self.SIZES[-1], []
        squares, last_inside = np.zeros(n, dtype=np.float32), np.zeros(n, dtype=np.intp)
        for d in self.DIMENSIONS:  # a coordinate at a time, to keep memory small
            x = rng.random(n, dtype=np.float32)
            squares += (x - 0.5) ** 2
            last_inside += squares <= 0.25
            if d <= 2:
                seen.append(x)
        return np.column_stack(seen), last_inside

    def draw(self, d: int, m: int) -> str:
        X, last_inside = self.sample()
        shown = np.arange(m) < 2000
        if (last_inside[:m] >= d).sum() < 200:  # hits are rare, so show them all
            shown |= last_inside[:m] >= d
        self.square.add_patch(Circle((0.5, 0.5), 0.5, fill=False, ec=INK, lw=1.5, zorder=3))
        _shadow(self.square, X[:m][shown], last_inside[:m][shown] >= d)

        hits = np.array([np.count_nonzero(last_inside[:m] >= j) for j in self.DIMENSIONS])
        found, volume = hits > 0, np.exp(cube.log_ball_volume(d, 0.5))
        marks.cursor(self.volume, d)
        self.volume.axhline(1 / m, color=GREY, ls=":", label="1/m")
        # With a handful of hits a standard error means little, and reaches below 0.
        shares = Estimate(hits / m, (hits >= 10) * np.sqrt(hits * (1 - hits / m)) / m)
        marks.error_bars(self.volume, self.DIMENSIONS[found], shares[found], BLUE)
        return (
            f"The volume is {readable(volume)}. Hits among {m:,} points: {readable(m * volume)} "
            f"expected, {hits[d - 1]:,} seen."
            + ("" if shown.all() else f" The square shows {shown.sum():,} of the points.")
        )


class Boundary(Explorer):
    alt = (
        "Left: for points of a uniform sample, the distance to the boundary against the distance "
        "to the nearest other point. Right: the chance that the boundary is the nearer of the "
        "two rises quickly to 1 with the dimension."
    )
    DIMENSIONS = np.arange(1, 11)
    controls = (Slider("d", DIMENSIONS.tolist(), 3), Slider("m", counts(10, 1000, 3), 100))
    presets = {"d = 2": {"d": 2}, "d = 2, m = 1,000": {"d": 2, "m": 1000}, "d = 10": {"d": 10}}
    still = "d = 10"

    def setup(self) -> None:
        self.pairs = self.panel(
            title="Which is nearer?",
            xlabel="distance to the nearest point",
            ylabel="distance to the boundary",
            xlim=(0, 1.2),
            ylim=(0, 0.52),
        )
        self.pairs.fill(
            [0, 0.52, 1.2, 1.2], [0, 0.52, 0.52, 0], color=MIST, label="boundary is nearer"
        )
        self.chance = self.panel(
            "d",
            title="Chance that it is the boundary",
            xlabel="dimension d",
            xlim=(0.6, 10.4),
            ylim=(-0.03, 1.05),
        )

    def distances(self, rng: np.random.Generator, m: int, n: int) -> tuple[Floats, Floats]:
        """For n of the m points in every dimension: distances to a neighbour and the boundary."""
        X, n = rng.random((len(self.DIMENSIONS), m)), min(n, m)
        squares, nearest = np.where(np.eye(n, m), np.inf, 0), []
        for x in X:
            squares += (x[:n, None] - x) ** 2
            nearest.append(np.sqrt(squares.min(axis=1)))
        return np.array(nearest), np.minimum.accumulate(np.minimum(X, 1 - X)[:, :n])

    @remembered
    def simulated(self, m: int) -> Estimate:
        return simulate(
            lambda rng: np.greater(*self.distances(rng, m, 30)).mean(axis=1), 30, self.rng(m)
        )

    def draw(self, d: int, m: int) -> str:
        nearest, boundary = self.distances(self.rng(), m, 200)
        marks.dots(
            self.pairs, nearest[d - 1], boundary[d - 1], ORANGE, marker="^", label="one point"
        )

        exact = cube.prob_closer_to_boundary(m, self.DIMENSIONS)
        bound = np.maximum(0, cube.closer_to_boundary_bound(m, self.DIMENSIONS))
        marks.cursor(self.chance, d)
        self.chance.plot(self.DIMENSIONS, exact, color=INK, label="exact")
        self.chance.plot(self.DIMENSIONS, bound, "--", color=PINK, label="lower bound")
        marks.error_bars(self.chance, self.DIMENSIONS, self.simulated(m), BLUE)
        return (
            f"The boundary is nearer with probability {exact[d - 1]:.3f}. Its mean distance is "
            f"{cube.expected_boundary_distance(d):.3f}."
        )

"""Explorers for lesson 07."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from knnlab.arrays import Floats
from knnlab.estimators.centred_forest import CentredForest
from knnlab.estimators.impurities import IMPURITIES
from knnlab.estimators.knn import KNNRegressor
from knnlab.estimators.random_forest import RandomForest
from knnlab.estimators.trees import RegressionTree
from knnlab.explorers import marks
from knnlab.explorers.engine import Explorer, remembered
from knnlab.explorers.engine.controls import Choice, Slider, Switch, counts, steps
from knnlab.explorers.engine.style import (
    BLUE,
    GREEN,
    GREY,
    HEIGHTS,
    INK,
    INNER_SQUARE,
    ORANGE,
    PINK,
    UNIT_SQUARE,
    readable,
)
from knnlab.numerics.nodes import Nodes
from knnlab.theory import problems, regression
from knnlab.theory.simulation import Estimate, running_means, simulate
from knnlab.theory.trees import cut_costs, leaf_cells, out_of_bag_errors, side_impurities

SHADES = (-1.5, 1.5)


def _partition(ax: Axes, nodes: Nodes, d: int, limits: tuple[float, float]) -> int:
    """Shade the first tree's leaves on the face where all further coordinates are 0."""
    low, high, values = leaf_cells(nodes, d)
    shown = (low[:, 2:] == 0).all(axis=1)
    corners = marks.corners(low[shown, :2], high[shown, :2])
    ax.add_collection(
        PolyCollection(corners, array=values[shown], cmap=HEIGHTS, clim=limits, ec=INK, lw=0.6),
        autolim=False,
    )
    return len(values)


class ChooseSplit(Explorer):
    alt = (
        "At the top, twenty labelled points on a line, cut by a threshold. Below them, "
        "the impurity of the "
        "two sides for every threshold, whose lowest point is the greedy cut."
    )
    random = False
    LABELS = np.array([0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 1, 0, 1, 1, 0, 1, 1, 0, 1])
    CUTS = steps(1.5, 19.5, 1)
    controls = (
        Slider("threshold", CUTS, 4.5),
        Choice("impurity", IMPURITIES),
        Switch("unweighted", "forget the sizes"),
    )
    presets = {
        "cut at 3.5": {"threshold": 3.5},
        "cut at 8.5": {"threshold": 8.5},
        "without the sizes": {"threshold": 19.5, "unweighted": True},
    }
    still = "cut at 8.5"

    def setup(self) -> None:
        x = np.arange(1, 21)
        self.costs = self.panel(
            "threshold",
            title="Click to cut",
            xlabel="x",
            ylabel="impurity after the cut",
            xlim=(0.3, 20.7),
            ylim=(0.15, 1.25),
            xticks=(1, 5, 10, 15, 20),
            yticks=(0.2, 0.4, 0.6, 0.8, 1),
        )
        marks.labelled_points(
            self.costs, np.column_stack([x, np.full(20, 1.15)]), self.LABELS, size=13
        )

    def draw(self, threshold: float, impurity: str, unweighted: bool) -> str:
        m, i = len(self.LABELS), self.CUTS.index(threshold)
        left, right = side_impurities(self.LABELS, impurity)
        cost = cut_costs(self.LABELS, impurity, by_size=not unweighted)
        weight = 0.5 if unweighted else (i + 1) / m
        marks.cursor(self.costs, threshold)
        best = cost.round(12).argmin()
        self.costs.plot(self.CUTS, cost, "o-", color=INK, lw=1.5, ms=4)
        marks.dots(
            self.costs, [self.CUTS[best]], [cost[best]], GREEN, 11, marker="D", label="the best cut"
        )
        return (
            f"Left: size {i + 1}, impurity {left[i]:.3f}. Right: size {m - i - 1}, impurity "
            f"{right[i]:.3f}. Together: {weight:.2f} × {left[i]:.3f} + {1 - weight:.2f} × "
            f"{right[i]:.3f} = {cost[i]:.3f}."
        )


class GrowingTree(Explorer):
    alt = (
        "Left: a hill on the unit square, and the sample. Middle: a tree's rectangles, shaded by "
        "their means. Right: against depth, the training error falls to zero, while the test "
        "error falls and then rises."
    )
    size = (9.0, 3.5)
    DEPTHS = range(13)
    controls = (Slider("depth", DEPTHS, 2), Slider("min_leaf", counts(1, 50), 1, "least leaf size"))
    presets = {
        "depth 4": {"depth": 4},
        "depth 8": {"depth": 8},
        "deep, with leaves of 10": {"depth": 12, "min_leaf": 10},
    }
    still = "depth 8"
    PROBLEM = problems.hill(noise=0.5)

    def setup(self) -> None:
        self.truth = self.panel(title="The truth", **UNIT_SQUARE)
        self.cells = self.panel(title="The tree", **INNER_SQUARE)
        self.errors = self.panel(
            "depth",
            width=1.2,
            title="Mean squared error",
            xlabel="depth",
            xlim=(-0.3, 12.3),
            ylim=(-0.02, 1),
            xticks=(0, 4, 8, 12),
        )
        self.truth.contourf(
            *marks.on_square(self.PROBLEM.f(marks.square_grid(80))),
            np.linspace(*SHADES, 31),
            cmap=HEIGHTS,
        )
        self.errors.axhline(self.PROBLEM.noise**2, color=INK, ls=":", label="noise σ²")

    @remembered
    def trees(self, min_leaf: int) -> tuple[list[RegressionTree], list[Any], list[Any]]:
        (X, y), Q = self.PROBLEM.sample(300, self.rng()), marks.square_grid(40)
        trees = [RegressionTree(depth, min_leaf).fit(X, y) for depth in self.DEPTHS]
        training = [np.mean((tree.predict(X) - y) ** 2) for tree in trees]
        return (
            trees,
            training,
            [
                self.PROBLEM.noise**2 + self.PROBLEM.squared_error(tree.predict(Q), Q)
                for tree in trees
            ],
        )

    def draw(self, depth: int, min_leaf: int) -> str:
        trees, training, test = self.trees(min_leaf)
        marks.points(self.truth, trees[0].X_, INK, 2, label="sample")
        leaves = _partition(self.cells, trees[depth].nodes_, 2, SHADES)
        marks.cursor(self.errors, depth)
        self.errors.plot(self.DEPTHS, training, "s-", color=PINK, ms=4, label="training error")
        self.errors.plot(self.DEPTHS, test, "D-", color=GREEN, ms=4, label="test error")
        return (
            f"Leaves: {leaves}. Training error {training[depth]:.3f}, test error {test[depth]:.3f}."
        )


class Averaging(Explorer):
    alt = (
        "Left: a forest's prediction on a slice of the cube, a patchwork for one tree and a smooth "
        "hill for many. Right: the test error falls with the number of trees and levels off, and "
        "the out-of-bag error does much the same."
    )
    TREES = np.arange(1, 41)
    controls = (
        Slider("trees", TREES.tolist(), 1),
        Slider("min_leaf", counts(1, 30), 2, "least leaf size"),
        Slider("features", range(1, 5), 2),
        Slider("m", counts(50, 300), 200),
    )
    presets = {
        "1 tree": {"trees": 1},
        "40 trees": {"trees": 40},
        "one feature at each split": {"trees": 40, "features": 1},
    }
    still = "40 trees"
    PROBLEM = problems.hill(d=4, noise=0.5)

    def setup(self) -> None:
        self.slice = np.pad(marks.square_grid(36), [(0, 0), (0, 2)], constant_values=0.5)
        self.map = self.panel(title="The forest at x₃ = x₄ = ½", **UNIT_SQUARE)
        self.errors = self.panel(
            "trees",
            width=1.5,
            title="Mean squared error",
            xlabel="number of trees",
            xlim=(0, 41),
            ylim=(0.15, 1.1),
        )
        self.errors.axhline(self.PROBLEM.noise**2, color=INK, ls=":", label="noise σ²")

    @remembered
    def forests(self, min_leaf: int, features: int, m: int) -> tuple[Floats, Floats, Floats]:
        """For the first 1, 2, … trees: the map, the test error and the out-of-bag error."""
        (X, y), Q = self.PROBLEM.sample(m, self.rng()), self.PROBLEM.inputs(500, self.rng(1))
        forest = RandomForest(len(self.TREES), min_leaf, features, self.rng(2)).fit(X, y)
        maps, fits = (running_means(forest.tree_predictions(at).T).T for at in (self.slice, Q))
        test = self.PROBLEM.noise**2 + self.PROBLEM.squared_error(fits, Q)
        return maps, test, out_of_bag_errors(forest.tree_predictions(X), forest.counts_, y)

    def draw(self, trees: int, min_leaf: int, features: int, m: int) -> str:
        maps, test, out_of_bag = self.forests(min_leaf, features, m)
        side, _, heights = marks.on_square(maps[trees - 1])
        edges = -side[1] / 2, 1 + side[1] / 2
        marks.pixels(self.map, heights, 2 * edges, cmap=HEIGHTS, clim=SHADES)
        marks.cursor(self.errors, trees)
        self.errors.plot(self.TREES, test, color=GREEN, label="test error")
        self.errors.plot(self.TREES, out_of_bag, "--", color=ORANGE, label="out-of-bag error")
        return f"Test error {test[trees - 1]:.3f}, out-of-bag error {out_of_bag[trees - 1]:.3f}."


class CentredRisk(Explorer):
    alt = (
        "Left: a centred tree's cells, made by halving, shaded by their means. Right: one tree's "
        "exact risk against its depth falls, and then shoots up as leaves become empty. The "
        "simulated tree lies on the curve, and a forest lies below."
    )
    DEPTHS = np.arange(11)
    controls = (
        Slider("depth", DEPTHS.tolist(), 4, "depth D"),
        Slider("a", counts(20, 1000, 3), 200, "points per tree a"),
        Slider("d", range(2, 7), 2),
    )
    presets = {
        "depth 4": {"depth": 4},
        "depth 8": {"depth": 8},
        "more points": {"depth": 5, "a": 1000},
    }
    still = "depth 4"

    def setup(self) -> None:
        self.cells = self.panel(title="One tree, on one face", **UNIT_SQUARE)
        self.risks = self.panel(
            "depth",
            width=1.5,
            title="The risk, when f sums the coordinates",
            xlabel="depth D",
            yscale="log",
            xlim=(-0.3, 10.3),
            ylim=(8e-3, 12),
        )

    def simulated(self, depth: int, a: int, d: int) -> Estimate:
        problem = problems.plane(d)

        def trial(rng: np.random.Generator) -> tuple[Any, Any]:
            forest = CentredForest(6, depth, rng, box=(0, 1)).fit(*problem.sample(a, rng))
            Q = problem.inputs(100, rng)
            each = forest.tree_predictions(Q)
            return problem.squared_error(each, Q).mean(), problem.squared_error(
                each.mean(axis=0), Q
            )

        return simulate(trial, 20, self.rng(1))

    def draw(self, depth: int, a: int, d: int) -> str:
        rng = self.rng()
        tree = CentredForest(1, depth, rng, box=(0, 1)).fit(*problems.plane(d).sample(a, rng))
        _partition(self.cells, tree.nodes_, d, (0, d))

        exact, simulated = (
            regression.centred_tree_risk(a, d, self.DEPTHS, 0.5),
            self.simulated(depth, a, d),
        )
        marks.cursor(self.risks, depth)
        terms = regression.centred_tree_terms(a, d, self.DEPTHS, 0.5)
        for term, line, name in zip(
            terms, (":", "-.", "--"), ("wide leaves", "noise", "empty leaves")
        ):
            self.risks.plot(self.DEPTHS, term, line, color=GREY, lw=1.5, label=name)
        self.risks.plot(self.DEPTHS, exact, color=INK, label="one tree, exact")
        marks.error_bars(self.risks, [depth], simulated[:1], BLUE, 9, label="one tree, simulated")
        marks.error_bars(
            self.risks, [depth], simulated[1:], ORANGE, 10, marker="^", label="six trees, simulated"
        )
        return (
            f"A leaf holds {readable(a / 2**depth)} points on average. "
            f"One tree's risk is {exact[depth]:.3f}, "
            f"and is least at depth {exact.argmin()}."
        )


class AdaptiveNeighbourhood(Explorer):
    alt = (
        "The weights that k-NN and a forest give to the sample for one query, when only the first "
        "coordinate matters. With many coordinates, k-NN's weights are scattered over the square, "
        "while the forest's stay in a narrow upright strip around the query."
    )
    controls = (
        Slider("d", counts(2, 20), 2),
        Slider("x1", steps(0, 1, 0.02), 0.5, "query x₁"),
        Slider("x2", steps(0, 1, 0.02), 0.5, "query x₂"),
    )
    presets = {"d = 2": {"d": 2}, "d = 20": {"d": 20}}
    still = "d = 20"

    def setup(self) -> None:
        self.panels = [
            self.panel("x1", "x2", title=name, **UNIT_SQUARE)
            for name in ("k-NN, k = 15", "A forest of 30 trees")
        ]

    @remembered
    def fitted(self, d: int) -> tuple[list[KNNRegressor | RandomForest], list[Floats]]:
        problem = problems.wave(d)
        X = self.rng().random((d, 300)).T  # a new coordinate leaves the earlier ones as they were
        y, Q = (
            problem.f(X) + problem.noise * self.rng(1).standard_normal(300),
            problem.inputs(200, self.rng(2)),
        )
        models: list[KNNRegressor | RandomForest] = [
            KNNRegressor(15),
            RandomForest(30, 8, seed=self.rng(3)),
        ]
        return models, [problem.squared_error(model.fit(X, y).predict(Q), Q) for model in models]

    def draw(self, d: int, x1: float, x2: float) -> str:
        models, risks = self.fitted(d)
        for ax, model in zip(self.panels, models):
            marks.weighted_points(ax, model.X_, model.weights([[x1, x2] + [0.5] * (d - 2)])[0])
            marks.query_star(ax, x1, x2)
        return (
            f"Of {d} features, only x₁ matters. The risk is {risks[0]:.3f} for k-NN, "
            f"and {risks[1]:.3f} for the forest."
        )

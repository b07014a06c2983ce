"""Explorers for lesson 01."""

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.patches import Circle

from knnlab.arrays import Floats, Indices
from knnlab.datasets import load_penguins
from knnlab.estimators.knn import WEIGHTINGS, KNNClassifier
from knnlab.explorers import marks
from knnlab.explorers.engine import Explorer, remembered
from knnlab.explorers.engine.controls import Choice, Slider, Switch, steps
from knnlab.explorers.engine.style import (
    BLUE,
    CLASS_TINTS,
    GREEN,
    GREY,
    INK,
    MIST,
    ORANGE,
    PALE_ORANGE,
    PINK,
    UNIT_SQUARE,
    readable,
)
from knnlab.numerics.search import NORM_ORDERS
from knnlab.theory.problems import mean_error, shore, shoreline
from knnlab.theory.search_cost import MedianTree
from knnlab.theory.simulation import NeighbourOrder

SHORE = shore()
QUERY_SLIDERS = (
    Slider("x1", steps(0, 1, 0.01), 0.45, "query x₁"),
    Slider("x2", steps(0, 1, 0.01), 0.4, "query x₂"),
)


class Vote(Explorer):
    alt = (
        "Left: labelled points in a square, and a query joined to its k nearest neighbours "
        "inside a circle. Right: the points in order of distance, of which the first k vote."
    )
    controls = (Slider("k", range(1, 16), 5), *QUERY_SLIDERS)
    presets = {
        "near the border": {"k": 5, "x1": 0.35},
        "one more voter": {"k": 6, "x1": 0.35},
        "in a corner": {"x1": 0.95, "x2": 0.05},
    }
    still = "near the border"
    SHOWN = 18

    def setup(self) -> None:
        self.plane = self.panel("x1", "x2", title="Click to place the query", **UNIT_SQUARE)
        self.queue = self.panel(
            width=1.5,
            title="The first k in line vote",
            xlabel="rank: 1 is the nearest",
            ylabel="distance from the query",
            xlim=(0.3, self.SHOWN + 0.7),
            ylim=(0, 0.9),
            xticks=(1, 5, 10, 15),
        )

    def draw(self, k: int, x1: float, x2: float) -> str:
        X, y = SHORE.sample(50, self.rng())
        query = np.array([x1, x2])
        distance = np.linalg.norm(X - query, axis=1)
        line = distance.argsort()[: self.SHOWN]
        voters = line[:k]

        self.plane.add_patch(Circle((x1, x2), distance[voters[-1]], fc=MIST, ec=GREY, zorder=0))
        marks.segments(self.plane, query, X[voters], color=INK, lw=1)
        marks.labelled_points(self.plane, X, y, size=8)
        marks.query_star(self.plane, x1, x2)

        tops = np.column_stack([np.arange(1, self.SHOWN + 1), distance[line]])
        self.queue.axvspan(0.3, k + 0.5, color=MIST, zorder=0, label="the k nearest")
        marks.segments(self.queue, tops * [1, 0], tops, color=GREY, lw=1)
        marks.labelled_points(self.queue, tops, y[line], size=11)

        ones = y[voters].sum()
        winner = KNNClassifier(k).fit(X, y).predict([query])[0]
        how = "A tie, so the nearest neighbour decides:" if 2 * ones == k else "The rule predicts"
        return f"Votes: {k - ones} for label 0, {ones} for label 1. {how} label {winner}."


class DecisionRegions(Explorer):
    alt = (
        "Left: the square tinted by the label that k-NN predicts, with the training points and "
        "the best possible boundary. Right: against k, the training error starts at zero, and "
        "the test error falls and then rises, always above the Bayes risk."
    )
    SIZES = (25, 50, 75, 100, 150, 200, 300, 400)
    KS = np.union1d(np.r_[1:200:2, 201:400:10], SIZES)  # odd, except where k can equal m
    controls = (Slider("k", KS.tolist(), 1, at_most="m"), Slider("m", SIZES, 200))
    presets = {"k = 1": {"k": 1}, "k = 15": {"k": 15}, "k = m = 200": {"k": 200}}
    still = "k = 15"

    def setup(self) -> None:
        self.grid = marks.square_grid(128)
        self.plane = self.panel(title="What the rule predicts", **UNIT_SQUARE)
        self.errors = self.panel(
            "k",
            width=1.5,
            title="How often it is wrong",
            xlabel="k",
            ylabel="error rate",
            xscale="log",
            xlim=(0.9, 440),
            ylim=(-0.01, 0.56),
            xticks=(1, 3, 10, 30, 100, 400),
        )
        self.errors.axhline(SHORE.bayes_risk, color=INK, ls=":", label="Bayes risk")

    @remembered
    def sample(self) -> tuple[Floats, Indices, NeighbourOrder]:
        X, y = SHORE.sample(self.SIZES[-1], self.rng())
        return X, y, NeighbourOrder(X, np.vstack([self.grid, X]))

    @remembered
    def elections(self, m: int) -> tuple[Indices, Floats, Floats, Floats]:
        """For every k up to m: label 1's lead over the grid, and the two error rates."""
        _, y, neighbours = self.sample()
        ks, n = self.KS[m >= self.KS], len(self.grid)
        lead = neighbours.leads(y[:m], ks)
        says_one = lead > 0
        training = (says_one[n : n + m] != y[:m, None]).mean(axis=0)
        test = mean_error(SHORE.eta(self.grid), says_one[:n])
        return ks, lead[:n], training, test

    def draw(self, k: int, m: int) -> str:
        X, y, _ = self.sample()
        ks, lead, training, test = self.elections(m)
        i, x = ks.tolist().index(k), np.linspace(0, 1, 100)

        marks.decision_regions(self.plane, (1 + lead[:, i].astype(float)) / 2)
        marks.labelled_points(self.plane, X[:m], y[:m], size=6 if m < 300 else 5)
        self.plane.plot(x, shoreline(x), color=INK, ls="--", lw=1.5, label="best boundary")

        marks.cursor(self.errors, k)
        self.errors.plot(
            ks, training, "s-", color=PINK, label="training error", markevery=[i], ms=8
        )
        self.errors.plot(ks, test, "D-", color=GREEN, label="test error", markevery=[i], ms=8)
        return (
            f"Training error {training[i]:.3f}, test error {test[i]:.3f}, Bayes risk "
            f"{SHORE.bayes_risk:.3f}. On this sample the test error is least at "
            f"k = {ks[test.argmin()]}."
        )


class MetricsAndWeights(Explorer):
    alt = (
        "Left: decision regions, with the ball around a query that reaches its k-th neighbour: "
        "a disc, a diamond or a square, by metric. Right: each neighbour's share of the vote."
    )
    controls = (
        Slider("k", range(1, 16, 2), 7),
        *QUERY_SLIDERS,
        Choice("metric", NORM_ORDERS),
        Choice("weighting", WEIGHTINGS),
    )
    presets = {
        "a diamond": {"metric": "manhattan"},
        "a square": {"metric": "chebyshev"},
        "weights by distance": {"weighting": "distance"},
    }
    still = "a diamond"

    def setup(self) -> None:
        self.plane = self.panel("x1", "x2", title="Click to place the query", **UNIT_SQUARE)
        self.shares = self.panel(
            width=1.5,
            title="Each neighbour's say",
            xlabel="rank: 1 is the nearest",
            ylabel="weight",
            xlim=(0.3, 15.7),
            xticks=(1, 5, 10, 15),
            ylim=(0, 1.05),
        )

    @remembered
    def fitted(self, k: int, metric: str, weighting: str) -> tuple[KNNClassifier, Indices, Floats]:
        X, y = SHORE.sample(40, self.rng())
        model = KNNClassifier(k, weighting, metric).fit(X, y)
        return model, y, model.predict_proba(marks.square_grid(100))[:, -1]

    def draw(self, k: int, x1: float, x2: float, metric: str, weighting: str) -> str:
        model, y, share_of_ones = self.fitted(k, metric, weighting)
        query, order = np.array([x1, x2]), NORM_ORDERS[metric]
        weight = model.weights([query])[0]
        voters = weight > 0
        distance = np.linalg.norm(model.X_[voters] - query, order, axis=1)

        angle = np.linspace(0, 2 * np.pi, 129)
        rim = np.column_stack([np.cos(angle), np.sin(angle)])
        rim *= distance.max() / np.linalg.norm(rim, order, axis=1, keepdims=True)
        marks.decision_regions(self.plane, share_of_ones)
        marks.labelled_points(self.plane, model.X_, y, size=8)
        self.plane.plot(*(query + rim).T, color=INK, lw=1.5, label="as far as the k-th neighbour")
        marks.query_star(self.plane, x1, x2)

        tops = np.column_stack([distance.argsort().argsort() + 1, weight[voters]])
        marks.segments(self.shares, tops * [1, 0], tops, color=MIST, lw=10, solid_capstyle="butt")
        marks.labelled_points(self.shares, tops, y[voters], size=10)
        return (
            f"Label 0 holds {weight @ (1 - y):.0%} of the weight and label 1 holds "
            f"{weight @ y:.0%}, so the rule predicts label {model.predict([query])[0]}."
        )


class SearchCost(Explorer):
    alt = (
        "Left: the points that a k-d tree inspects for one query, a handful in two dimensions "
        "and nearly all in twenty. Right: the number inspected climbs with the dimension until "
        "it meets the cost of brute force."
    )
    DIMENSIONS = range(1, 21)
    controls = (Slider("d", DIMENSIONS, 2), Slider("m", [2**j for j in range(7, 13)], 512))
    presets = {"d = 2": {"d": 2}, "d = 2, m = 4,096": {"m": 4096}, "d = 20": {"d": 20}}
    still = "d = 2"

    def setup(self) -> None:
        self.plane = self.panel(title="One search, seen from above", **UNIT_SQUARE)
        self.cost = self.panel(
            "d",
            width=1.5,
            title="Distances computed per query",
            xlabel="dimension d",
            yscale="log",
            xlim=(0.5, 20.5),
            ylim=(5, 7000),
            xticks=(1, 5, 10, 15, 20),
        )

    def tree(self, d: int, m: int) -> tuple[MedianTree, Floats]:
        rng = self.rng(d, m)
        return MedianTree(rng.random((m, d))), rng.random((40, d))

    @remembered
    def costs(self, m: int) -> Floats:
        trees = (self.tree(d, m) for d in self.DIMENSIONS)
        return np.array([tree.distances_computed(Q) for tree, Q in trees])

    def draw(self, d: int, m: int) -> str:
        tree, Q = self.tree(d, m)
        shown = Q[np.linalg.norm(Q[:, :2] - 0.5, axis=1).argmin()]  # one clear of the frame
        opened = tree.must_open(shown[None])[0]
        # In one dimension, the points get a second coordinate only to be told apart.
        X = tree.X[:, :2] if d > 1 else np.column_stack([tree.X, self.rng().random(m)])
        query = shown[:2] if d > 1 else (shown[0], 0.5)
        if d == 2:
            corners = marks.corners(tree.low, tree.high)
            tints = np.where(opened, PALE_ORANGE, "white").tolist()
            self.plane.add_collection(PolyCollection(corners, fc=tints, ec=GREY, lw=0.5))
        size = 4 if m <= 1024 else 2.5
        marks.points(self.plane, X[tree.members[~opened].ravel()], GREY, size - 1, label="skipped")
        marks.points(
            self.plane, X[tree.members[opened].ravel()], ORANGE, size + 1, label="inspected"
        )
        marks.query_star(self.plane, *query)

        mean = self.costs(m).mean(axis=1)
        marks.cursor(self.cost, d)
        self.cost.axhline(m, color=INK, ls="--", label="brute force")
        self.cost.plot(self.DIMENSIONS, mean, "o-", color=BLUE, label="k-d tree")
        return (
            f"Averaged over {len(Q)} queries, the tree inspects {mean[d - 1]:,.1f} of the "
            f"{readable(m)} points ({mean[d - 1] / m:.1%})."
        )


class Penguins(Explorer):
    alt = (
        "Left: three species of penguin by bill length and body mass, over the regions that "
        "k-NN predicts: horizontal stripes in raw units, three clean patches once standardised. "
        "Right: leave-one-out error against k, far lower with standardised features."
    )
    random = False
    KS = range(1, 61)
    controls = (Slider("k", KS, 5), Switch("standardise", "standardise the features"))
    presets = {"raw units": {"standardise": False}, "standardised": {"standardise": True}}
    still = "raw units"
    LOW, HIGH = np.array([30.0, 2500.0]), np.array([62.0, 6500.0])

    def setup(self) -> None:
        self.X, species = load_penguins(["bill_length_mm", "body_mass_g"])
        self.names, self.y = np.unique(species, return_inverse=True)
        self.units = {False: np.ones(2), True: self.X.std(axis=0)}
        self.plane = self.panel(
            width=1.1,
            title="What the rule predicts",
            xlabel="bill length (mm)",
            ylabel="body mass (g)",
            xlim=(self.LOW[0], self.HIGH[0]),
            ylim=(self.LOW[1], self.HIGH[1]),
        )
        self.errors = self.panel(
            "k", title="Leave-one-out error", xlabel="k", xlim=(0, 61), ylim=(0, 0.35)
        )
        self.curves = {
            standardise: KNNClassifier().loo_curve(self.X / unit, self.y, self.KS)
            for standardise, unit in self.units.items()
        }
        self.errors.plot(self.KS, self.curves[False], "--", color=PINK, label="raw units")
        self.errors.plot(self.KS, self.curves[True], color=INK, label="standardised")

    def draw(self, k: int, standardise: bool) -> str:
        unit, error = self.units[standardise], self.curves[standardise][k - 1]
        grid = self.LOW + (self.HIGH - self.LOW) * marks.square_grid(90)
        predicted = KNNClassifier(k).fit(self.X / unit, self.y).predict(grid / unit)
        for label, tint in enumerate(CLASS_TINTS):
            x1, x2, wins = (values.reshape(90, 90) for values in (*grid.T, predicted == label))
            self.plane.contourf(x1, x2, wins, [0.45, 2], colors=[tint], zorder=0)
        marks.labelled_points(self.plane, self.X, self.y, self.names.tolist(), size=5.5)

        marks.cursor(self.errors, k)
        marks.dots(self.errors, [k], [error], INK if standardise else PINK, 10)
        return (
            f"Leave-one-out gets {round(error * len(self.y))} of the {len(self.y)} penguins "
            f"wrong ({error:.1%})."
        )

"""Explorers for lesson 06."""

import warnings
from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from knnlab.arrays import Floats
from knnlab.datasets import load_engel, load_nile
from knnlab.estimators.kernels import SMOOTHING_KERNELS
from knnlab.estimators.local_linear import LocalLinear
from knnlab.estimators.nadaraya_watson import NadarayaWatson
from knnlab.explorers import marks
from knnlab.explorers.engine import Explorer, remembered
from knnlab.explorers.engine.controls import Choice, Slider, counts, log_steps, steps
from knnlab.explorers.engine.style import (
    BLUE,
    GREY,
    INK,
    LOG_LOG,
    ORANGE,
    PALE_BLUE,
    UNIT_SQUARE,
    WAVE_AXES,
    readable,
)
from knnlab.notices import EmptyWindowWarning
from knnlab.theory import problems, regression
from knnlab.theory.simulation import mean_of

METHODS = {"Nadaraya-Watson": NadarayaWatson, "local linear": LocalLinear}


def _parabola(x: Floats) -> Floats:
    return x + x**2


class KernelWeights(Explorer):
    alt = (
        "Left: noisy points, the kernel smoother's curve through them, and a query on it. Right: "
        "the kernel centred on the query, and each point's height on it, which sets its weight."
    )
    controls = (
        Slider("h", log_steps(0.003, 1), 0.05, "bandwidth h"),
        Slider("x", steps(0, 1, 0.01), 0.4, "query x"),
        Choice("kernel", SMOOTHING_KERNELS),
    )
    presets = {"h = 0.003": {"h": 0.003}, "h = 0.05": {"h": 0.05}, "h = 1": {"h": 1}}
    still = "h = 0.05"

    def setup(self) -> None:
        self.fit = self.panel("x", width=1.2, title="Click to place the query", **WAVE_AXES)
        self.weights = self.panel(
            "x", title="Each point's kernel height", xlabel="x", xlim=(0, 1), ylim=(-0.02, 1.05)
        )

    def draw(self, h: float, x: float, kernel: str) -> str:
        wave, grid = problems.wave(), np.linspace(0, 1, 600)
        X, y = wave.sample(40, self.rng())
        model = NadarayaWatson(h, kernel).fit(X, y)
        with warnings.catch_warnings(action="ignore", category=EmptyWindowWarning):  # it is drawn
            curve, w = model.predict(grid), model.weights([x])[0]
        marks.sample_and_truth(self.fit, X[:, 0], y, grid, wave.f(grid[:, None]))
        self.fit.plot(grid, curve, color=BLUE, label="Nadaraya-Watson")
        marks.weighted_points(self.fit, np.column_stack([X, y]), w / 2)
        marks.query_star(self.fit, x, w @ y)
        marks.cursor(self.fit, x)
        marks.cursor(self.weights, x)
        u = np.union1d((grid - x) / h, np.linspace(-4, 4, 801))  # fine even under a narrow kernel
        shape, heights = (regression.kernel_shape(kernel, at) for at in (u, (X[:, 0] - x) / h))
        self.weights.plot(x + h * u, shape, color=GREY, lw=1.5, label="kernel")
        marks.stems(self.weights, X[:, 0], heights, ORANGE, 6)
        if np.isnan(w[0]):
            return "This window is empty, so the prediction is 0/0. The curve has a gap here."
        return (
            f"The prediction is {w @ y:.2f}. The weights sum to {w.sum():.0f}, "
            "and average out as much "
            f"noise as {1 / (w @ w):.1f} equal weights would."
        )


class _Bandwidth(Explorer):
    """A real table under a Gaussian smoother, beside its leave-one-out curve."""

    random = False
    load: ClassVar[Callable[[], tuple[Floats, Floats]]]
    data_axes: ClassVar[dict[str, Any]]
    error_limits: ClassVar[tuple[float, float]]
    methods: ClassVar[dict[str, type[NadarayaWatson]]] = METHODS

    def setup(self) -> None:
        (self.x, self.y), hs = type(self).load(), self.by_name["h"].values
        self.fit = self.panel(width=1.4, **self.data_axes)
        marks.dots(self.fit, self.x, self.y, GREY, 5)
        self.errors = self.panel(
            "h",
            title="Leave-one-out error",
            xlabel="bandwidth h",
            ylabel="root mean square",
            xscale="log",
            xlim=(hs[0] / 1.1, hs[-1] * 1.1),
            ylim=self.error_limits,
        )
        self.curves = {
            name: np.sqrt(rule().loo_curve(self.x, self.y, hs))
            for name, rule in self.methods.items()
        }
        for (name, curve), colour, line in zip(self.curves.items(), (BLUE, ORANGE), ("-", "--")):
            self.errors.plot(hs, curve, line, color=colour, label=name)

    def draw(self, h: float, method: str = "Nadaraya-Watson") -> str:
        hs, curve = self.by_name["h"].values, self.curves[method]
        colour, grid = (
            BLUE if METHODS[method] is NadarayaWatson else ORANGE,
            np.linspace(self.x.min(), self.x.max(), 600),
        )
        self.fit.plot(
            grid, METHODS[method](h).fit(self.x, self.y).predict(grid), color=colour, lw=2.5
        )
        marks.cursor(self.errors, h)
        marks.dots(self.errors, [h], [curve[hs.index(h)]], colour, 10)
        return (
            f"The root mean squared error is {curve[hs.index(h)]:.1f}. "
            "On this slider it is least at "
            f"h = {readable(hs[curve.argmin()])}, where it is {curve.min():.1f}."
        )


class Nile(_Bandwidth):
    alt = (
        "Left: the Nile's yearly flow, which drops abruptly just before 1900, under a smoother's "
        "curve. Right: the leave-one-out error against the bandwidth, least at one or two years."
    )
    controls = (Slider("h", log_steps(0.3, 60), 10, "bandwidth h"),)
    presets = {"h = 1.5": {"h": 1.5}, "h = 10": {"h": 10}}
    still = "h = 1.5"
    methods: ClassVar = {"Nadaraya-Watson": NadarayaWatson}
    load, error_limits = load_nile, (125, 175)
    data_axes: ClassVar = {
        "title": "The flow of the Nile",
        "xlabel": "year",
        "xlim": (1868, 1973),
        "ylim": (400, 1450),
    }


class Engel(_Bandwidth):
    alt = (
        "Left: spending on food against income, with most households poor and one very rich, "
        "under a smoother's curve. Right: the leave-one-out error against the bandwidth."
    )
    controls = (Slider("h", log_steps(30, 5000), 300, "bandwidth h"), Choice("method", METHODS))
    presets = {
        "a wide mean": {"h": 1000},
        "a wide line": {"h": 1000, "method": "local linear"},
        "a line, h = 300": {"method": "local linear"},
    }
    still = "a wide mean"
    load, error_limits = load_engel, (90, 290)
    data_axes: ClassVar = {
        "title": "Spending on food",
        "xlabel": "household income",
        "xlim": (200, 5100),
        "ylim": (0, 2400),
    }


class BoundaryBias(Explorer):
    alt = (
        "Left: with no noise, Nadaraya-Watson's error is small in the middle of the interval and "
        "large at both ends, while local linear's is small throughout. Right: on logarithmic "
        "axes, the bias at 0 has slope 1 in h for the first, and slope 2 for the second."
    )
    random = False
    WIDTHS = log_steps(0.01, 0.3)
    controls = (Slider("h", WIDTHS, 0.1, "bandwidth h"), Choice("kernel", ("gaussian", "box")))
    presets = {"h = 0.1": {"h": 0.1}, "h = 0.05": {"h": 0.05}}
    still = "h = 0.1"

    def setup(self) -> None:
        self.x = (np.arange(2000) + 0.5) / 2000
        self.gaps = self.panel(
            width=1.2,
            title="Estimate minus truth, for f(x) = x + x²",
            xlabel="x",
            xlim=(0, 1),
            ylim=(-0.65, 0.35),
        )
        self.gaps.axhline(0, color=GREY, lw=1)
        self.edge = self.panel(
            "h",
            title="The size of the bias at x = 0",
            xlabel="bandwidth h",
            xlim=(0.009, 0.33),
            ylim=(2e-6, 1),
            **LOG_LOG,
        )

    def bias(self, method: str, h: float, kernel: str, at: Floats) -> Floats:
        return METHODS[method](h, kernel).fit(self.x, _parabola(self.x)).predict(at) - _parabola(at)

    @remembered
    def at_edge(self, kernel: str) -> Floats:
        return np.array(
            [
                [self.bias(method, h, kernel, np.zeros(1))[0] for h in self.WIDTHS]
                for method in METHODS
            ]
        )

    def draw(self, h: float, kernel: str) -> str:
        grid, measured = np.linspace(0, 1, 201), self.at_edge(kernel)
        marks.cursor(self.edge, h)
        for method, dots, formula, colour, line, shape in zip(
            METHODS,
            measured,
            regression.edge_biases(kernel, self.WIDTHS),
            (BLUE, ORANGE),
            ("-", "--"),
            "o^",
        ):
            self.gaps.plot(
                grid, self.bias(method, h, kernel, grid), line, color=colour, label=method
            )
            self.edge.plot(self.WIDTHS, abs(formula), line, color=colour)
            marks.dots(self.edge, self.WIDTHS, abs(dots), colour, 7, marker=shape)
        constant, linear = measured[:, self.WIDTHS.index(h)]
        return (
            f"At x = 0 the bias is {readable(constant)} for Nadaraya-Watson, "
            f"and {readable(linear)} "
            "for local linear. In the second panel, marks are measured and lines are the formulas."
        )


class EmptyWindows(Explorer):
    alt = (
        "Left: sample points in a square, each shading the queries whose box window contains it. "
        "Right: the chance of an empty window falls to 0 with m when the bandwidth shrinks "
        "slowly, and rises to 1 when it shrinks too fast for the dimension."
    )
    SIZES = counts(2, 2000, 3)
    controls = (
        Slider("power", steps(0.1, 1, 0.05), 0.75, "a, where h = m⁻ᵃ"),
        Slider("d", range(1, 5), 2),
        Slider("m", SIZES, 20),
    )
    presets = {
        "d = 1": {"d": 1},
        "d = 2": {"d": 2},
        "a = 1/d": {"power": 0.5},
    }
    still = "d = 2"

    def setup(self) -> None:
        self.square = self.panel(title="A slice through the centre", **UNIT_SQUARE)
        self.chance = self.panel(
            "m",
            width=1.5,
            title="Chance that the centre's window is empty",
            xlabel="m",
            xscale="log",
            xlim=(1.7, 1e5),
            ylim=(-0.04, 1.04),
        )

    @remembered
    def widths_needed(self, d: int) -> Floats:
        """(runs, sizes): the least h whose window at the centre is not empty."""
        gaps = np.abs(self.rng(d).random((d, 200, self.SIZES[-1]), dtype=np.float32) - 0.5)
        return 2 * np.minimum.accumulate(gaps.max(axis=0), axis=1)[:, np.subtract(self.SIZES, 1)]

    def draw(self, power: float, d: int, m: int) -> str:
        h, X = m**-power, self.rng().random((m, max(d, 2)))
        X = X[(np.abs(X[:, 2:] - 0.5) <= h / 2).all(axis=1), :2]
        corners = X[:, None] + np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]]) * [
            h / 2,
            h / 2 if d > 1 else 1,
        ]
        self.square.add_artist(
            PathPatch(
                Path.make_compound_path_from_polys(corners),
                fc=PALE_BLUE,
                lw=0,
            )
        )
        marks.legend_patch(self.square, PALE_BLUE, "window not empty")
        marks.points(self.square, X, INK, 4 if m <= 200 else 1.5)

        x, sizes = np.array(counts(2, 10**5, 10), dtype=float), np.array(self.SIZES, dtype=float)
        marks.cursor(self.chance, m)
        self.chance.plot(
            x, regression.prob_empty(x ** (-power * d), x), color=INK, label="(1 − hᵈ)ᵐ"
        )
        marks.error_bars(self.chance, sizes, mean_of(self.widths_needed(d) > sizes**-power), ORANGE)
        trend = (
            "stays at 1"
            if np.isclose(power * d, 1)
            else "tends to ∞"
            if power * d < 1
            else "tends to 0"
        )
        return (
            f"Here h = {readable(h)}, and a window holds m·hᵈ = {readable(m * h**d)} points on "
            "average. "
            f"As m grows, that {trend}."
        )


class InteriorAndOverall(Explorer):
    alt = (
        "Left: against the bandwidth, the error at an interior point and the error averaged over "
        "the interval are both shaped like a V, and the second is higher on the right. Right: at "
        "the best bandwidth, and multiplied by m to the four fifths, the first levels off as m "
        "grows, while the second keeps rising."
    )
    random = False
    SIZES = 10.0 ** np.arange(2, 11)
    controls = (
        Slider("m", SIZES.tolist(), 1e4),
        Slider("noise", (0.1, 0.2, 0.5, 1), 0.5, "noise σ"),
    )
    presets = {"m = 10,000": {"m": 10_000}, "m = 10¹⁰": {"m": 10**10}}
    still = "m = 10,000"

    def setup(self) -> None:
        self.h = np.geomspace(3e-4, 1, 70)
        self.errors = self.panel(
            title="The exact error",
            xlabel="bandwidth h",
            xlim=(3e-4, 1),
            ylim=(1e-11, 1),
            **LOG_LOG,
        )
        self.best = self.panel(
            "m",
            title="At the best bandwidth",
            xlabel="m",
            ylabel="error × m^(4/5)",
            xlim=(60, 2e10),
            ylim=(0.012, 4),
            yticks=(0.03, 0.1, 0.3, 1, 3),
            **LOG_LOG,
        )
        self.tables = {noise: self.table(noise) for noise in (0, 1)}

    def table(self, noise: float) -> Floats:
        """(interior or averaged, m, h)."""
        m = self.SIZES[:, None]
        return np.array(
            [
                regression.box_error(_parabola, 0.5, self.h, m, noise),
                regression.box_risk(_parabola, self.h, m, noise),
            ]
        )

    def draw(self, m: float, noise: float) -> str:
        errors = self.tables[0] + noise**2 * (self.tables[1] - self.tables[0])  # linear in σ²
        i, least = self.SIZES.tolist().index(m), errors.min(axis=2)
        marks.cursor(self.best, m)
        for j, (name, colour, line) in enumerate(
            [("at x = ½", BLUE, "o-"), ("averaged over x", ORANGE, "^--")]
        ):
            self.errors.plot(
                self.h,
                errors[j, i],
                line,
                color=colour,
                markevery=[errors[j, i].argmin()],
                ms=9,
                label=name,
            )
            # Slopes of −4/5 and −3/4 look parallel, until the first is divided out.
            self.best.plot(self.SIZES, least[j] * self.SIZES**0.8, line, color=colour)
        inside, overall = -np.polyfit(np.log(self.SIZES[3:]), np.log(least[:, 3:].T), 1)[0]
        best_h = self.h[errors[:, i].argmin(axis=1)]
        return (
            f"The best h is {readable(best_h[0], 2)} at x = ½, "
            f"and {readable(best_h[1], 2)} on average. "
            f"From m = 10⁵ on, the errors have slopes −{inside:.2f} and −{overall:.2f}."
        )

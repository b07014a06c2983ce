"""Explorers for lesson 10."""

from contextlib import redirect_stdout
from functools import cache
from io import StringIO
from typing import Any

import numpy as np
from matplotlib import colormaps
from scipy.spatial.distance import cdist

from knnlab.arrays import Floats, Indices
from knnlab.datasets import PENGUINS_CSV, load_csv
from knnlab.estimators.knn import KNNClassifier
from knnlab.explorers import marks
from knnlab.explorers.engine import Explorer
from knnlab.explorers.engine.controls import Choice, Slider, counts, steps
from knnlab.explorers.engine.style import BLUE, GREEN, HEIGHTS, INK, MIST, PINK
from knnlab.practice.comparison import compare
from knnlab.practice.report import Comparison
from knnlab.tables import number_classes
from knnlab.theory import problems
from knnlab.theory.simulation import NeighbourOrder, running_means, simulate


@cache
def _example() -> Comparison:
    categories = ["species", "island", "sex"]
    with redirect_stdout(StringIO()):  # its account of the rows left out would come from nowhere
        X, y = load_csv(PENGUINS_CSV, "body_mass_g", one_hot=categories, drop_missing=True)
    return compare(X, y)


class Results(Explorer):
    """Pictures of a `Comparison`: by default, one that predicts penguins' body mass."""

    alt = (
        "Left: each method's error on the held-out rows, with error bars, beside the baseline's. "
        "Right: the chosen method's predictions against the true targets of those rows."
    )
    random = False
    still = "the least error"

    def __init__(self, comparison: Comparison | None = None, **start: Any) -> None:
        self.result, self.is_example = comparison or _example(), comparison is None
        best = min(self.result.models, key=lambda name: float(self.result.error(name).mean))
        self.presets = {"the least error": {"method": best}, "no features": {"method": "baseline"}}
        self.controls = (Choice("method", [*self.result.models, "baseline"]),)
        super().__init__(**start)

    def setup(self) -> None:
        result, self.names = self.result, list(self.result.predictions)
        errors = [result.error(name) for name in self.names]
        reach = max(float(error.mean + 2 * error.se) for error in errors) or 1
        self.errors = self.panel(
            title="On the held-out rows",
            xlabel=result.measure,
            xlim=(0, 1.05 * reach),
            ylim=(len(errors) - 0.4, -0.6),
            yticks=range(len(errors)),
            yticklabels=self.names,
        )
        self.errors.barh(
            range(len(errors)),
            [e.mean for e in errors],
            0.6,
            xerr=[2 * e.se for e in errors],
            color=MIST,
            label="error ± 2 standard errors",
        )

        shown = np.concatenate([result.y, *result.predictions.values()])
        self.check = self.panel(title="Predicted against true", xlabel="true", ylabel="predicted")
        if result.is_classification:
            classes, codes = number_classes(shown)
            self.codes = dict(zip(["true", *self.names], codes.reshape(len(errors) + 1, -1)))
            self.classes, labels = len(classes), [_short(label) for label in classes]
            named = slice(None, None, -(-len(classes) // 10))  # as many as can be read
            ticks, labels = range(len(classes))[named], labels[named]
            self.check.set_xticks(ticks, labels, rotation=0 if len("".join(labels)) < 18 else 90)
            self.check.set_yticks(ticks, labels)
            self.check.set(xlim=(-0.5, len(classes) - 0.5), ylim=(len(classes) - 0.5, -0.5))
        else:
            low, high = shown.min() - 0.04 * np.ptp(shown), shown.max() + 0.04 * np.ptp(shown)
            self.check.plot([low, high], [low, high], "--", color=INK, lw=1.5, label="perfect")
            self.check.margins(0)
            self.check.autoscale_view()
            self.check.set_autoscale_on(False)
            self.check.locator_params(nbins=5)

    def draw(self, method: str) -> str:
        result, error = self.result, self.result.error(method)
        marks.dots(self.errors, [error.mean], [self.names.index(method)], BLUE, 12, clip_on=False)
        if result.is_classification:
            table = np.zeros((self.classes, self.classes), dtype=int)
            np.add.at(table, (self.codes[method], self.codes["true"]), 1)
            signed = np.sqrt(table / table.max()) * (1 - 2 * np.eye(self.classes))
            edges = -0.5, self.classes - 0.5
            marks.pixels(self.check, signed, 2 * edges, cmap=HEIGHTS, clim=(-1.6, 1.6))
            counts_fit = self.classes <= 12 and self.classes * len(str(table.max())) <= 24
            for row, column in np.argwhere(table if counts_fit else []).tolist():
                self.check.text(column, row, table[row, column], ha="center", va="center")
        else:
            marks.dots(
                self.check,
                result.y,
                result.predictions[method],
                BLUE,
                6 if len(result.y) < 500 else 3,
                label="held-out row",
            )
        source = "An example: the penguins' body mass. " if self.is_example else ""
        if method == "baseline":
            return f"{source}The baseline ignores the features. Its {result.measure} is {error}."
        return (
            f"{source}The {result.measure} of {method} is {error}, "
            f"against {result.error('baseline')} for the baseline."
        )


def _short(label: object) -> str:
    text = " ".join(str(label).split())
    return text if len(text) <= 14 else text[:13] + "…"


@cache
def _digits() -> tuple[Floats, Indices, Floats]:
    """The images, their labels, and the leave-one-out curve."""
    from sklearn.datasets import load_digits  # slow to import

    X, y = load_digits(return_X_y=True)
    return X, y, KNNClassifier().loo_curve(X, y, Digits.KS)


class Digits(Explorer):
    alt = (
        "Left: a handwritten digit of 8 by 8 pixels, and the 15 images nearest to it, most of "
        "which show the same digit. Right: the leave-one-out error of k-NN, about one per cent."
    )
    random = False
    KS = range(1, 16)
    controls = (Slider("image", range(100), 2), Slider("k", KS, 5))
    presets = {"image 2": {"image": 2}, "image 5": {"image": 5}}
    still = "image 2"

    def setup(self) -> None:
        self.X, self.y, self.curve = _digits()
        self.shades = {name: colormaps[name] for name in ("Greys", "Blues", "Oranges")}
        self.gallery = self.panel(
            width=1.9,
            title="The query, and its nearest images",
            xlim=(-19, 45),
            ylim=(36, -0.5),
            xticks=(),
            yticks=(),
            frame_on=False,
            aspect="equal",
        )
        self.errors = self.panel(
            "k",
            title="Leave-one-out error",
            xlabel="k",
            xlim=(0.5, 15.5),
            ylim=(0, 0.03),
            xticks=(1, 5, 10, 15),
            yticks=(0, 0.01, 0.02, 0.03),
        )
        self.errors.plot(self.KS, self.curve, "o-", color=GREEN)

    def tile(self, row: int, shades: str) -> Floats:
        return self.shades[shades]((self.X[row].reshape(8, 8) + 1) / 18)

    def draw(self, image: int, k: int) -> str:
        distances = cdist(self.X[[image]], self.X)[0]
        distances[image] = np.inf
        nearest = distances.argsort(kind="stable")[:15]
        mosaic = np.zeros((36, 45, 4))  # one picture is far quicker to draw than fifteen
        for rank, row in enumerate(nearest):
            left, top = 9 * (rank % 5), 12 * (rank // 5)
            shades = (
                "Greys" if rank >= k else "Blues" if self.y[row] == self.y[image] else "Oranges"
            )
            mosaic[top : top + 8, left : left + 8] = self.tile(row, shades)
            self.gallery.text(left + 4, top + 8.4, str(self.y[row]), ha="center", va="top")
        marks.pixels(self.gallery, mosaic, (0, 45, 0, 36))
        marks.pixels(self.gallery, self.tile(image, "Greys"), (-18, -2, 8, 24))
        marks.cursor(self.errors, k)
        near = distances <= distances[nearest[-1]]  # all who could vote, ties included
        guess = KNNClassifier(k).fit(self.X[near], self.y[near]).predict(self.X[[image]])[0]
        return (
            f"This is a {self.y[image]}, and the vote says {guess}. "
            "Voters are blue if they are right, and orange if not. "
            f"Over all {len(self.X):,} images, {self.curve[k - 1]:.1%} are misread."
        )


class Duplicates(Explorer):
    alt = (
        "Against k, the held-out error on a table with copied rows, and the true error on new "
        "data. With many copies the held-out error at k = 1 is far below the true error, and even "
        "below the Bayes risk."
    )
    size = (9.0, 3.5)
    KS = np.arange(1, 26, 2)
    controls = (
        Slider("copies", steps(0, 3, 0.25), 0, "extra copies per record"),
        Slider("m", counts(50, 200), 100, "records"),
    )
    presets = {"no copies": {"copies": 0}, "2 copies": {"copies": 2}}
    still = "2 copies"
    PROBLEM = problems.shore()

    def setup(self) -> None:
        self.errors = self.panel(
            title="What the test set reports, and the truth",
            xlabel="k",
            ylabel="error rate",
            xlim=(0, 26),
            ylim=(0, 0.42),
            xticks=(1, 5, 10, 15, 20, 25),
        )
        self.errors.axhline(self.PROBLEM.bayes_risk, color=INK, ls=":", label="Bayes risk")

    def draw(self, copies: float, m: int) -> str:
        def trial(rng: np.random.Generator) -> list[Floats]:
            (X, y), Q = self.PROBLEM.sample(m, rng), self.PROBLEM.inputs(60, rng)
            rows = rng.permutation(np.arange(round(m * (1 + copies))) % m)
            test, train = rows[: len(rows) // 4][:60], rows[len(rows) // 4 :]
            # Copies tie, but they share a label, so their order does not matter.
            order = NeighbourOrder(X[train], np.vstack([X[test], Q])).order[:, : self.KS[-1]]
            says_one = running_means(y[train][order], self.KS) > 0.5
            reported = (says_one[: len(test)] != y[test, None]).mean(axis=0)
            return [reported, problems.mean_error(self.PROBLEM.eta(Q), says_one[len(test) :])]

        errors = simulate(trial, 100, self.rng())
        for i, (name, colour, shape) in enumerate(
            [("held-out error", PINK, "s"), ("true error", GREEN, "D")]
        ):
            self.errors.plot(self.KS, errors.mean[i], color=colour, lw=1.5)
            marks.error_bars(self.errors, self.KS, errors[i], colour, 7, marker=shape, label=name)
        best = errors.mean[0].argmin()
        return (
            f"The test set favours k = {self.KS[best]}, and reports {errors.mean[0, best]:.3f}. "
            f"The truth there is {errors.mean[1, best]:.3f}."
        )

"""Explorers for lesson 10."""

from functools import cache
from typing import Any

import numpy as np
from matplotlib import colormaps
from scipy.spatial.distance import cdist

from knnlab.arrays import Floats, Indices
from knnlab.estimators.knn import KNNClassifier
from knnlab.explorers import marks
from knnlab.explorers.engine import Explorer
from knnlab.explorers.engine.controls import Slider, counts, steps
from knnlab.explorers.engine.style import BLUE, GREEN, INK, ORANGE, PINK
from knnlab.explorers.your_results import Importance, Results
from knnlab.theory import error_bars, problems
from knnlab.theory.simulation import NeighbourOrder, running_means, simulate

__all__ = ["Digits", "Duplicates", "ErrorBars", "Importance", "Results"]


class ErrorBars(Explorer):
    alt = (
        "Forty test sets, each with its root mean squared error and two standard errors on either "
        "side, against the true value. With skewed errors, many plain bars fall short of the "
        "truth, and fewer of the widened ones do."
    )
    size = (9.0, 3.6)
    controls = (
        Slider("n", counts(10, 500), 50, "test rows"),
        Slider("skew", steps(0, 1, 0.1), 0, "skew"),
    )
    presets = {"normal errors": {"skew": 0}, "10 rows": {"n": 10}, "like prices": {"skew": 0.7}}
    still = "like prices"
    RUNS, SHOWN = 300, 40

    def setup(self) -> None:
        axes: dict[str, Any] = {"xlabel": "test set", "xlim": (0, self.SHOWN + 1), "ylim": (0, 2.5)}
        self.plain = self.panel(title="Plain error bars", ylabel="test error", **axes)
        self.widened = self.panel(title="As compare widens them", **axes)
        for ax in (self.plain, self.widened):
            ax.axhline(1, color=INK, ls="--", lw=1.5, label="true error")

    def draw(self, n: int, skew: float) -> str:
        noise = problems.skewed_noise(self.rng().standard_normal((4 * n, self.RUNS)), skew)
        tested, trained = noise[:n] ** 2, noise[n:] ** 2
        shares = []
        for ax, errors in [
            (self.plain, error_bars.plain_root_mean(tested)),
            (self.widened, error_bars.root_mean(tested, trained)),
        ]:
            covers = abs(errors.mean - 1) <= 2 * errors.se
            for is_hit, colour, shape, name in [
                (1, BLUE, "o", "covers it"),
                (0, ORANGE, "s", "misses it"),
            ]:
                sets = np.flatnonzero(covers[: self.SHOWN] == is_hit)
                marks.error_bars(ax, sets + 1, errors[sets], colour, 5, marker=shape, label=name)
            shares.append(covers.mean())
        return (
            f"Of {self.RUNS} test sets, {shares[0]:.0%} of the plain bars cover the true error, "
            f"and {shares[1]:.0%} of the widened ones."
        )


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

"""Checks for lesson 05."""

from typing import Any

import numpy as np

from knnlab.arrays import Floats
from knnlab.exercises.engine import (
    Code,
    Exercise,
    Predict,
    Prove,
    Refute,
    Verdict,
    one_number,
    right,
    wrong,
)
from knnlab.tables import as_table
from knnlab.theory import linear_model


def _split_error(predictions: Floats, truth: float) -> tuple[Any, Any]:
    return (predictions.mean() - truth) ** 2, predictions.var()


def _inputs_add_variance(k: Any) -> Verdict:
    neighbours = one_number("k", k)
    ratio = linear_model.knn_at_edge(50, neighbours, 0.1)[1] / (0.1**2 / neighbours)
    if ratio < 5:
        return wrong(
            f"The variance is only {ratio:.2f} times σ²/k. When do the inputs matter most?"
        )
    return right(
        f"The variance is {ratio:.1f} times σ²/k. The rest comes from where the inputs fall."
    )


def _bias_need_not_grow(f: Any) -> Verdict:
    if np.size(f) != 5:
        return wrong("Give a list of five numbers: f(0), f(1), f(2), f(3) and f(4).")
    values = as_table(f, "f").ravel()
    bias2 = (values.cumsum() / np.arange(1, 6) - values[0]) ** 2
    listed = ", ".join(f"{value:.3g}" for value in bias2.round(12))
    if (np.diff(bias2) > 1e-20).all():
        return wrong(f"The squared bias does grow: {listed}. Must distant values differ?")
    return right(f"The squared bias is {listed}. Far neighbours may mislead, but need not.")


EXERCISES: dict[str, Exercise] = {
    "5.1": Predict(
        "b",
        a="The fit is the mean of all m targets, which hardly changes from sample to sample.",
        b="A flat line is steady, and steadily wrong wherever f is not at its average.",
        c="The variance is indeed small. But the fit ignores x, so it cannot follow f.",
    ),
    "5.2": Code(
        _split_error,
        lambda: [(np.array([1.0, 3.0]), 5.0), (np.array([0.0, 1, 5, 6]), 1.0)],
        "The two add up exactly to the mean squared error.",
        {
            "The first number is the bias. Square it.": (
                lambda p, truth: (p.mean() - truth, p.var())
            ),
            "The first number is the whole error. Average the predictions first, then square.": (
                lambda p, truth: (np.mean((p - truth) ** 2), p.var())
            ),
            "Both numbers are right. Put the squared bias first.": (
                lambda p, truth: _split_error(p, truth)[::-1]
            ),
            "For the two parts to add up exactly, the variance must divide by n.": (
                lambda p, truth: ((p.mean() - truth) ** 2, p.var(ddof=1))
            ),
        },
    ),
    "5.3": Refute(_inputs_add_variance),
    "5.4": Refute(_bias_need_not_grow),
    "5.5": Prove(
        "c",
        a="That is the rate of the error. As a k it would tend to 0, and k is at least 1.",
        b="That is right for d = 2 only. The bias term depends on d.",
        c="It makes both terms of order m^(−2/(2+d)), and any other k makes one of them larger.",
    ),
    "5.6": Predict(
        "c",
        a="That is the factor for estimating a single mean, whose squared error is σ²/m.",
        b="That is the factor without noise, 2^(d/2). Noise must be averaged away too.",
        c="m grows like δ^(−(2+d)/2), and 2⁶ = 64.",
    ),
}

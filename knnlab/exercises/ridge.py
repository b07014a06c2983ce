"""Checks for lesson 08."""

from typing import Any

import numpy as np

from knnlab.arrays import Floats
from knnlab.estimators.kernel_ridge import KernelRidge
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

X, Y = np.array([0.0, 1, 3, 7]), np.array([1.0, 2, 6, 10])


def _few_points(name: str, values: Any) -> Floats:
    table = as_table(values, name)
    if table.shape[1] > 1 or len(table) > 500:
        raise ValueError(f"{name} must be a list of at most 500 numbers.")
    return table


def _box_is_not_semidefinite(points: Any) -> Verdict:
    x = _few_points("points", points)
    lowest = np.linalg.eigvalsh(1.0 * (np.abs(x - x.T) <= 0.5))[0]
    if lowest > -1e-9:
        return wrong(
            "This Gram matrix has no negative eigenvalue. Try a near b, b near c, a far from c."
        )
    return right(f"The Gram matrix has the eigenvalue {lowest:.4f}, so no feature map exists.")


def _predict(G: Floats, y: Floats, K_query: Floats, lam: float) -> Floats:
    return K_query @ np.linalg.solve(G + lam * np.eye(len(y)), y)


def _predict_cases() -> list[tuple[Any, ...]]:
    table = KernelRidge(1, 2).fit(X, Y).kernel_table
    return [(table(X), Y, table([2.2, 5]), lam) for lam in (0.1, 2.0)]


def _loo_residuals(G: Floats, y: Floats, lam: float) -> Floats:
    """By m honest refits."""
    keeps = ~np.eye(len(y), dtype=bool)
    return y - [_predict(G[k][:, k], y[k], G[i, k], lam) for i, k in enumerate(keeps)]


def _a_weight_is_negative(x: Any, query: Any) -> Verdict:
    inputs = _few_points("x", x)
    weights = KernelRidge(0.01).fit(inputs, inputs).weights([one_number("query", query)])[0]
    if np.abs(weights).max() < 1e-250:
        return wrong("Every bump has died away at that query. Come closer.")
    listed = ", ".join(f"{weight:.3g}" for weight in weights[:10])
    if weights.min() >= -1e-12 * np.abs(weights).max():
        return wrong(f"The weights are {listed}, and none is negative. Try extrapolating.")
    return right(f"The weights are {listed}. Raising one target lowers the prediction.")


EXERCISES: dict[str, Exercise] = {
    "8.1": Refute(_box_is_not_semidefinite),
    "8.2": Code(
        _predict,
        _predict_cases,
        "One linear system, whatever the number of features.",
        {
            "G + lam adds lam to every entry. Add it to the diagonal only.": (
                lambda G, y, K, lam: _predict(G + lam, y, K, 0)
            ),
            "G + m·lam·I belongs to an averaged loss. Ours is summed.": (
                lambda G, y, K, lam: _predict(G, y, K, len(y) * lam)
            ),
            "The bumps' coefficients are α, and not y. Solve for α first.": (
                lambda G, y, K, lam: K @ y
            ),
        },
    ),
    "8.3": Predict(
        "a",
        a="Every bump has died away, and nothing else is in the sum.",
        b="That needs an intercept, which the penalty leaves alone. Here there is none.",
        c="Nadaraya-Watson does that by dividing by the sum of the heights. Nothing divides here.",
    ),
    "8.4": Prove(
        "c",
        a="That is the factor by which the residual keeps that component.",
        b="That is an eigenvalue of (G + λI)⁻¹. The fitted values are G times α.",
        c="Each such factor is in [0, 1), and falls as λ grows.",
    ),
    "8.5": Code(
        _loo_residuals,
        lambda: [(G, y, lam) for G, y, _, lam in _predict_cases()],
        "Your formula was checked against four real refits.",
        {
            "Those are the training residuals. Divide each by 1 − Hᵢᵢ.": (
                lambda G, y, lam: y - _predict(G, y, G, lam)
            ),
            "Those are the leave-one-out predictions. Subtract them from y.": (
                lambda G, y, lam: y - _loo_residuals(G, y, lam)
            ),
        },
    ),
    "8.6": Refute(_a_weight_is_negative),
}

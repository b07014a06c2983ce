"""The course's mathematics: problems with known truth, formulas, bounds and simulation."""

from knnlab.theory import (
    bias_variance,
    bounds,
    hypercube,
    linear_model,
    no_free_lunch,
    problems,
    regression,
    risk,
    search_cost,
    simulation,
    trees,
)

__all__ = [
    "bias_variance",
    "bounds",
    "hypercube",
    "linear_model",
    "no_free_lunch",
    "problems",
    "regression",
    "risk",
    "search_cost",
    "simulation",
    "trees",
]

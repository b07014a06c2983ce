"""Checks for lesson 10."""

from typing import Any

import numpy as np
from scipy.special import bdtrc

from knnlab.arrays import Floats
from knnlab.estimators.scaling import Standardiser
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


def _scale_test_rows(train: Floats, test: Floats) -> Floats:
    return Standardiser().fit(train).transform(test)


def _scaling_cases() -> list[tuple[Any, ...]]:
    train = np.array([[0.0, 100], [2, 300], [4, 800]])
    return [(train, np.array([[1.0, 400], [9, 0]])), (train**2, train[:2])]


def _the_best_of_many_is_lucky(tries: Any) -> Verdict:
    n = one_number("tries", tries, at_least=1, at_most=1e12)
    # The expectation of a minimum is the sum of the chances that all exceed each count.
    best = np.sum(bdtrc(np.arange(50), 50, 0.5) ** n) / 50
    finding = f"The winner's test error is {best:.3f} on average, and its true error is 0.5."
    return right(finding) if best < 0.3 else wrong(f"{finding} Try more rules.")


EXERCISES: dict[str, Exercise] = {
    "10.1": Code(
        _scale_test_rows,
        _scaling_cases,
        "A test row is now treated just as a future row will be.",
        {
            "You scale the test set by its own mean and deviation, so the units no longer match.": (
                lambda train, test: _scale_test_rows(test, test)
            ),
            "Pooling the two sets leaks the test rows into the scaling.": (
                lambda train, test: _scale_test_rows(np.vstack([train, test]), test)
            ),
            "You use one mean and deviation for the whole table. Find them for each column.": (
                lambda train, test: (test - train.mean()) / train.std()
            ),
        },
    ),
    "10.2": Prove(
        "b",
        a="That would hold if the test rows were new. Most have a twin at distance 0.",
        b="Only the rows whose twin was also held out pose a real question.",
        c="A quarter of the test rows have their twin in the test set too, and can be wrong.",
    ),
    "10.3": Refute(_the_best_of_many_is_lucky),
    "10.4": Predict(
        "b",
        a="Scaling helps when units differ. Here all 64 features already share one unit.",
        b="Border pixels are almost always blank, so dividing by their deviation inflates specks.",
        c="Each column is divided by a different number, which changes who is nearest.",
    ),
    "10.5": Code(
        lambda h: 1 / (2 * h**2),
        lambda: [(1.0,), (0.5,), (3.0,)],
        "A larger gamma is a narrower kernel.",
        {
            "Our Gaussian has a factor 2 under the squared distance.": lambda h: 1 / h**2,
            "The distance is squared, so the bandwidth is too.": lambda h: 1 / (2 * h),
        },
    ),
}

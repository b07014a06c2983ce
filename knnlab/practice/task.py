"""Is the target a class or a number?"""

import re
from numbers import Real

import numpy as np

from knnlab.arrays import Indices, Labels
from knnlab.checks import one_of
from knnlab.datasets.account import short

MOST_CLASSES = 50
CLASS_NAME = re.compile(
    r"([^\W_]+[\W_])?(class|label|species|type|category|kind|variety|cultivar|group|digit|code|id)"
)


def is_classification(
    task: str | None, y: object, classes: Labels, codes: Indices
) -> tuple[bool, list[str]]:
    """The verdict, and a note if it could have gone the other way."""
    most, notes = min(MOST_CLASSES, max(2, len(codes) / 2)), []
    if task is not None:
        verdict = one_of("task", task, ("classification", "regression")) == "classification"
    elif str(getattr(y, "dtype", "")) == "category" or not all(map(_is_number, classes.tolist())):
        verdict = True
    elif (classes % 1 != 0).any() or len(classes) > most:
        verdict = False
    elif len(classes) == 2:
        verdict = True
    else:
        verdict = _are_codes(getattr(y, "name", None), classes, np.bincount(codes))
        if verdict:
            notes = [
                'The targets were taken for codes. If they are amounts, pass task="regression".'
            ]
        elif len(classes) <= len(codes) / 5:
            notes = [
                'The targets were taken for amounts. If they are codes, pass task="classification".'
            ]
    if len(classes) == 1:
        raise ValueError(
            f"Every row has the target {classes.item()!r}, so there is nothing to learn."
        )
    if verdict and len(classes) > most:
        raise ValueError(
            f"y has {len(classes):,} different labels in {len(codes):,} rows, such as "
            f"{short(classes.item(0))!r}. That is too many classes. If they are amounts, write "
            "them as numbers in one unit."
        )
    return verdict, notes


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _are_codes(name: object, classes: Labels, sizes: Indices) -> bool:
    """Whole numbers are ratings or counts, unless their name says otherwise.

    With no telling name, they are codes if they are 0, 1, 2, … in like numbers, as scikit-learn's
    tables have them. Ratings start at 1, and counts thin out.
    """
    if str(name).lower() not in ("none", "y", "target"):
        return bool(CLASS_NAME.fullmatch(str(name).lower()))
    return np.array_equal(classes, range(len(classes))) and 3 * sizes.min() >= 2 * sizes.max()

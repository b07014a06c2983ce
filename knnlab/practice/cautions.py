"""What a reader must be told before trusting a comparison."""

import re

import numpy as np

from knnlab.arrays import Floats, Indices, Labels, Mask
from knnlab.datasets.account import listed
from knnlab.practice.preparation import Preparation

FEWEST_ROWS, FEWEST_GROUPS, FEWEST_OF_OTHER_CLASSES = 20, 8, 10
ROWS_LOOKED_AT = 2000
SUBJECT_NAME = re.compile(r"(.*[^a-z])?id|subject|patient|participant|person|individual|user")


def giveaways(scaler: Preparation, y: Labels, are_classes: bool) -> list[str]:
    """The features by which a small tree, or mere order, all but tells the target."""
    from scipy.stats import rankdata
    from sklearn.tree import DecisionTreeRegressor

    X, y = scaler.standardised(scaler.training[:ROWS_LOOKED_AT]), y[:ROWS_LOOKED_AT]
    targets = 1.0 * (y[:, None] == np.unique(y)) if are_classes else y - y.mean()
    leaves = 2 * targets.shape[1] if are_classes else 16
    tree = DecisionTreeRegressor(max_leaf_nodes=max(2, min(leaves, len(y) // 8)), random_state=0)
    names = []
    for name, columns, is_category in scaler.features:
        x = X[:, columns]
        if not np.ptp(x) or not np.ptp(targets, axis=0).any():
            continue
        explained = tree.fit(x, targets).score(x, targets)
        if not (are_classes or is_category):
            explained = max(explained, np.corrcoef(rankdata(x), rankdata(y))[0, 1] ** 2)
        if explained >= (0.9 if are_classes else 0.98):
            names.append(name)
    return names


def about_the_features(
    scaler: Preparation, y: Labels, are_classes: bool, is_random_split: bool
) -> list[str]:
    notes = []
    dates = [n for n, r in scaler.readings.items() if r.kind == "date" and n in scaler.columns]
    if names := [name for name in giveaways(scaler, y, are_classes) if name not in dates]:
        notes.append(
            f"By itself, {'each of ' * (len(names) > 1)}{listed(names)} all but gives the target "
            "away. If you would not know it before the target, leave it out, as by "
            f"load_csv(..., drop={names[:5]})."
        )
    if not is_random_split:
        return notes
    for name, *_ in scaler.features:
        if SUBJECT_NAME.fullmatch(name.lower()):
            notes.append(f"If {name!r} names the subject of each row, pass groups={name!r}.")
    if dates:
        notes.append(
            "This tests rows among the training dates. To test later ones, pass "
            f"held_out=X[{dates[0]!r}] > X[{dates[0]!r}].quantile(0.75)."
        )
    return notes


def has_copies(is_new: Mask) -> bool:
    """Whether enough held-out rows repeat training inputs to move the error."""
    return bool(is_new.mean() < 0.97)


def about_the_test(
    least_losses: Floats, baseline: Floats, is_new: Mask, are_classes: bool, is_random_split: bool
) -> list[str]:
    notes = []
    if not are_classes and least_losses.mean() < 1e-4 * baseline.mean():
        notes.append("The error is next to nothing. Is the target computed from the features?")
    if is_random_split and has_copies(is_new):
        notes.append(
            f"The training rows hold the very inputs of {(~is_new).sum():,} of the held-out rows. "
            "If those are copies, or repeats of one subject, then trust only the error on new "
            "inputs, or pass groups=."
        )
    return notes


def why_not_to_rank(
    y: Labels, classes: Labels | None, least_losses: Floats, groups: Indices | None
) -> str:
    """How the held-out rows are too few or too skewed to order the methods, if they are."""
    if groups is not None and (count := len(np.unique(groups))) < FEWEST_GROUPS:
        return f"too small to rank the methods: only {count} held-out group{'s' * (count > 1)}"
    if len(y) < FEWEST_ROWS:
        return f"too small to rank the methods: only {len(y)} held-out rows"
    if classes is not None:
        if (others := len(y) - max((y == c).sum() for c in classes)) < FEWEST_OF_OTHER_CLASSES:
            return (
                f"too skewed to rank the methods: only {others} held-out rows are outside the "
                "commonest class"
            )
    elif least_losses.any():
        shares = least_losses / least_losses.sum()
        if 1 / np.sum(shares**2) < min(10, len(y) / 6):  # for normal errors, it is a third of them
            return (
                f"too skewed to rank the methods: one row makes {shares.max():.0%} of the least "
                "squared error" + ". Try predicting np.log(y)" * bool(y.min() > 0)
            )
    return ""

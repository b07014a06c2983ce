"""Compare the methods on a table: hold rows out, scale and tune on the rest, then test once."""

import numpy as np
from numpy.typing import ArrayLike

from knnlab.arrays import Indices, Labels, Mask
from knnlab.checks import as_rng, one_of, whole_number
from knnlab.estimators.scaling import Standardiser
from knnlab.numerics.rows import shuffled
from knnlab.practice.report import Comparison
from knnlab.practice.tuning import CLASSIFIERS, REGRESSORS
from knnlab.progress import progress
from knnlab.tables import as_labels, as_table, as_targets, number_classes, require_same_order

ONE_IN = 4  # the share of rows held out
FEWEST_ROWS, MOST_CLASSES, MOST_CODED_CLASSES = 20, 50, 12


def affordable_rows(method: str, d: int, outputs: int) -> int:
    """The rows of a table on which tuning takes about half a minute at most, in under 1 GB."""
    return {
        "k-NN": int(100_000 / max(1, d / 30) ** 0.5),
        "Nadaraya-Watson": int(15_000 / (1 + d / 20) ** 0.5),
        "forest": min(100_000, 2_000_000 // (d + outputs * int(d**0.5 + 1))),
        "kernel ridge": 4000,
    }[method]


def compare(
    X: ArrayLike,
    y: ArrayLike,
    task: str | None = None,
    max_rows: int | None = None,
    seed: int = 0,
    groups: ArrayLike | None = None,
    held_out: ArrayLike | None = None,
) -> Comparison:
    """Tune each suitable method on three quarters of the rows, and test it on the rest.

    `task` is "classification" or "regression". By default, text and a few whole numbers are
    classes. `max_rows` takes a random sample of a large table first. Rows with the same value in
    `groups` stay on one side of the split. Or `held_out`, True or False for each row, sets it.
    """
    require_same_order(X, y=y, groups=groups, held_out=held_out)
    table = as_table(X, "X")
    labels = as_labels(y, len(table))
    classes, codes = number_classes(labels)
    is_classification, notes = _decide_task(task, classes, len(table))
    targets = labels if is_classification else as_targets(y, len(table))

    rows = shuffled(table, codes, as_rng(seed))
    rows = rows if max_rows is None else rows[: whole_number("max_rows", max_rows, FEWEST_ROWS)]
    if len(rows) < FEWEST_ROWS:
        raise ValueError(f"X has {len(rows)} rows. A comparison needs at least {FEWEST_ROWS}.")
    is_test = _choose_test_rows(rows, codes * is_classification, groups, held_out)
    test, train = rows[is_test], rows[~is_test]
    if not np.ptp(table[train], axis=0).any():
        raise ValueError("Every feature is constant, so there is nothing to learn from.")

    tuners = CLASSIFIERS if is_classification else REGRESSORS
    outputs = len(classes) if is_classification else 1
    limits = {method: affordable_rows(method, table.shape[1], outputs) for method in tuners}
    if len(rows) > max(limits.values()):
        raise ValueError(
            f"{len(rows):,} rows are too many to tune on. Pass max_rows={min(limits.values())} "
            "to compare the methods on a random sample."
        )

    scaler = Standardiser().set_output(transform="default")
    scaler.fit(X.iloc[train] if hasattr(X, "iloc") else table[train])
    seen, unseen = scaler.transform(table[train]), scaler.transform(table[test])
    usual = (
        classes[[np.bincount(codes[train]).argmax()]]
        if is_classification
        else [targets[train].mean()]
    )
    baseline = {"baseline": np.repeat(usual, len(test))}
    _, inputs = np.unique(table, axis=0, return_inverse=True)
    is_new = ~np.isin(inputs[test], inputs[train])
    result = Comparison(
        is_classification, scaler, test, targets[test], is_new, baseline, notes=notes
    )
    with progress("comparing", len(tuners)) as reached:
        for done, (method, tune) in enumerate(tuners.items()):
            reached(done)
            if len(rows) > limits[method]:
                notes.append(
                    f"Too many rows for {method}. To include it, pass max_rows={limits[method]}."
                )
            else:
                result.models[method] = tune(seen, targets[train], seed)
                result.predictions[method] = result.models[method].predict(unseen)
    if not is_new.all():
        notes.append(
            f"{(~is_new).sum():,} held-out rows have the same inputs as a training row. "
            "If they are copies, or "
            "repeats of one subject, then trust only the error on new inputs, or pass groups=."
        )
    return result


def _choose_test_rows(
    rows: Indices, strata: Indices, groups: ArrayLike | None, held_out: ArrayLike | None
) -> Mask:
    """Which of the shuffled rows to hold out. By default, every fourth row of each class."""
    for name, given in [("groups", groups), ("held_out", held_out)]:
        if given is not None and np.shape(given) != strata.shape:
            raise ValueError(f"{name} needs one value for each of the {len(strata):,} rows of X.")
    if held_out is not None:
        if groups is not None or np.asarray(held_out).dtype != bool:
            raise ValueError("held_out must be True or False for each row, and excludes groups.")
        is_test = np.asarray(held_out)[rows]
    elif groups is not None:
        group = number_classes(as_labels(groups, len(strata)))[1][rows]
        in_shuffled_order = group[np.sort(np.unique(group, return_index=True)[1])]
        is_test = np.isin(group, in_shuffled_order[1::ONE_IN])
    else:
        is_test = strata[rows].argsort(kind="stable").argsort() % ONE_IN == 1
    if is_test.sum() < 2 or (~is_test).sum() < FEWEST_ROWS // 2:
        raise ValueError(
            f"That split leaves {is_test.sum():,} rows to test on and {(~is_test).sum():,} to "
            "learn from. "
            f"It needs at least 2 and {FEWEST_ROWS // 2}."
        )
    return is_test


def _decide_task(task: str | None, classes: Labels, m: int) -> tuple[bool, list[str]]:
    notes = []
    if task is not None:
        is_classification = one_of("task", task, ("classification", "regression")) != "regression"
    elif not all(isinstance(v, int | float) and not isinstance(v, bool) for v in classes.tolist()):
        is_classification = True
    elif (classes % 1 == 0).all():
        is_classification = len(classes) <= min(MOST_CODED_CLASSES, m / 5)
        other = "regression" if is_classification else "classification"
        if 2 < len(classes) <= min(MOST_CLASSES, m / 5):
            notes.append(f'y holds {len(classes)} whole numbers. You could pass task="{other}".')
    else:
        is_classification = False
    if len(classes) == 1:
        raise ValueError(
            f"Every row has the target {classes.item()!r}, so there is nothing to learn."
        )
    if is_classification and len(classes) > min(MOST_CLASSES, max(2, m / 2)):
        raise ValueError(
            f"y has {len(classes):,} different labels in {m:,} rows, such as {classes.item(0)!r}. "
            "That is too many classes. If they are numbers, remove their units or signs."
        )
    return is_classification, notes

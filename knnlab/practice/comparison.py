"""Compare the methods on a table: hold rows out, scale and tune on the rest, then test once."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from knnlab.datasets.new_rows import readings_of
from knnlab.practice import cautions
from knnlab.practice.features import as_frame, features_of, usable_columns
from knnlab.practice.fitting import fit_all, own_models
from knnlab.practice.preparation import Preparation
from knnlab.practice.report import Comparison
from knnlab.practice.sampling import plan, sample
from knnlab.practice.splitting import split
from knnlab.practice.task import is_classification
from knnlab.practice.tuning import CLASSIFIERS, REGRESSORS
from knnlab.tables import as_labels, as_targets, number_classes, require_same_order


def compare(
    X: ArrayLike,
    y: ArrayLike,
    task: str | None = None,
    max_rows: int | None = None,
    seed: int = 0,
    groups: ArrayLike | None = None,
    held_out: ArrayLike | None = None,
    extra: Any = None,
    keep: Collection[Any] = (),
) -> Comparison:
    """Tune each suitable method on three quarters of the rows, and test it on the rest.

    - `task`: "classification" or "regression". By default, text and two values are classes.
    - `max_rows`: take a random sample first. By default, as many as k-NN and a forest can afford.
    - `groups`: a label for each row, or a feature's name. A group stays on one side of each split.
    - `held_out`: True or False for each row, to set the split yourself.
    - `extra`: your own scikit-learn models, as a list or a dict by name. They are not tuned.
    - `keep`: columns to use, though they look like row numbers.
    """
    require_same_order(X, y=y, groups=groups, held_out=held_out)
    frame = as_frame(X, "X")
    labels, readings = as_labels(y, len(frame)), readings_of(frame)
    classes, codes = number_classes(labels)
    are_classes, notes = is_classification(task, y, classes, codes)
    if are_classes and (labels.dtype == object or (labels.dtype.kind == "f" and any(classes % 1))):
        classes, codes = number_classes(labels := labels.astype(str))  # as scikit-learn needs
    targets = labels if are_classes else as_targets(y, len(frame))
    extra = own_models(extra, are_classes)
    columns, groups = usable_columns(frame, readings, groups, keep, notes)

    offered, outputs = (CLASSIFIERS, len(classes)) if are_classes else (REGRESSORS, 1)
    size, methods = plan(list(offered), len(frame), len(columns), outputs, max_rows, notes)
    rows, table = sample(frame, columns, codes, size, seed)
    cut = split(rows, table, codes * are_classes, groups, held_out)
    test, train = rows[cut.is_test], rows[~cut.is_test]
    features = features_of(columns, table, readings)
    scaler = Preparation(list(frame), columns, features, readings, table[~cut.is_test])
    if not np.ptp(scaler.filled(scaler.training), axis=0).any():
        raise ValueError("Every feature is constant, so there is nothing to learn from.")
    if are_classes and not np.ptp(codes[train]):
        raise ValueError("The training rows are all of one class, so there is nothing to learn.")
    models = fit_all(methods, extra, scaler, targets[train], are_classes, cut.folds, seed)

    usual = classes[[np.bincount(codes[train]).argmax()]] if are_classes else targets[train].mean()
    unseen = scaler.scaled(table[cut.is_test])
    predictions = {"baseline": np.repeat(usual, len(test))}
    predictions |= {name: np.ravel(model.predict(unseen)) for name, model in models.items()}
    _, inputs = np.unique(scaler.filled(table), axis=0, return_inverse=True)
    is_new = ~np.isin(inputs[cut.is_test], inputs[~cut.is_test])
    is_random = groups is None and held_out is None
    notes += cautions.about_the_features(scaler, targets[train], are_classes, is_random)
    result = Comparison(
        target=str(getattr(y, "name", None) or "y"),
        classes=classes if are_classes else None,
        scaler=scaler,
        split=cut,
        test_rows=test,
        X=table[cut.is_test],
        y=targets[test],
        is_new=is_new,
        predictions=predictions,
        models=models,
        training_y=targets[train],
        notes=notes,
    )
    notes += cautions.about_the_test(
        result.losses(result.best), result.losses("baseline"), is_new, are_classes, is_random
    )
    return result

"""Compare the methods on a table: hold rows out, scale and tune on the rest, then test once."""

import warnings
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from knnlab.arrays import Indices, Labels
from knnlab.checks import as_rng, whole_number
from knnlab.datasets.account import listed
from knnlab.datasets.header import Table
from knnlab.datasets.new_rows import readings_of
from knnlab.numerics.rows import shuffled
from knnlab.practice import cautions
from knnlab.practice.features import as_frame, features_of, usable_columns
from knnlab.practice.folds import best_by_folds
from knnlab.practice.preparation import Preparation
from knnlab.practice.report import Comparison
from knnlab.practice.splitting import Folds, plain_folds, split
from knnlab.practice.task import is_classification
from knnlab.practice.tuning import CLASSIFIERS, REGRESSORS
from knnlab.progress import progress
from knnlab.tables import as_labels, as_table, as_targets, number_classes, require_same_order

FEWEST_ROWS = 20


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
    own_models = _named(extra, are_classes)
    columns, groups = usable_columns(frame, readings, groups, keep, notes)

    tuners = CLASSIFIERS if are_classes else REGRESSORS
    outputs = len(classes) if are_classes else 1
    limits = {method: affordable_rows(method, len(columns), outputs) for method in tuners}
    most = min(limits["k-NN"], limits["forest"])
    if max_rows is not None:
        most = min(whole_number("max_rows", max_rows, FEWEST_ROWS), max(limits.values()))
    rows, table = _sample(frame, columns, codes, most, seed)
    if len(rows) < len(frame):
        notes.append(f"This is a random sample of {len(rows):,} of the {len(frame):,} rows.")
    if too_slow := [method for method in tuners if len(rows) > limits[method]]:
        notes.append(
            f"Too many rows for {' and '.join(too_slow)}. "
            f"To compare all the methods, pass max_rows={min(limits.values())}."
        )

    cut = split(rows, table, codes * are_classes, groups, held_out)
    test, train = rows[cut.is_test], rows[~cut.is_test]
    features = features_of(columns, table, readings)
    scaler = Preparation(list(frame), columns, features, readings, table[~cut.is_test])
    if not np.ptp(scaler.filled(scaler.training), axis=0).any():
        raise ValueError("Every feature is constant, so there is nothing to learn from.")
    if are_classes and not np.ptp(codes[train]):
        raise ValueError("The training rows are all of one class, so there is nothing to learn.")
    methods = [method for method in tuners if method not in too_slow]
    models = _fit(methods, own_models, scaler, targets[train], are_classes, cut.folds, seed)

    usual = classes[[np.bincount(codes[train]).argmax()]] if are_classes else targets[train].mean()
    unseen = scaler.scaled(table[cut.is_test])
    predictions = {"baseline": np.repeat(usual, len(test))}
    predictions |= {name: np.ravel(model.predict(unseen)) for name, model in models.items()}
    _, inputs = np.unique(scaler.filled(table), axis=0, return_inverse=True)
    is_new = ~np.isin(inputs[cut.is_test], inputs[~cut.is_test])
    seen = scaler.scaled(scaler.training)
    residuals = np.empty(0) if are_classes else targets[train] - models["linear"].predict(seen)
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
        training_residuals=residuals,
        notes=notes,
    )
    notes += cautions.about_the_test(
        result.losses(result.best), result.losses("baseline"), is_new, are_classes, is_random
    )
    return result


def _sample(
    frame: Table, columns: list[Any], codes: Indices, most: int, seed: int
) -> tuple[Indices, Labels]:
    """The numbers of at most so many rows, in random order, and those rows with NaN for gaps."""
    import pandas as pd

    rows, rng = np.arange(len(frame)), as_rng(seed)
    if len(frame) > most:  # by a digest of each row, since the whole table may not fit twice
        digests = np.zeros(len(frame), np.uint64)
        for column in columns:
            digests = 31 * digests + pd.util.hash_array(frame[column].to_numpy(), categorize=False)
        rows = np.sort(shuffled(digests[:, None].astype(float), codes, rng)[:most].astype(int))
    if len(rows) < FEWEST_ROWS:
        raise ValueError(f"X has {len(rows)} rows. A comparison needs at least {FEWEST_ROWS}.")
    chosen = frame.iloc[rows][columns]
    table = as_table(chosen, "X", chosen.isna().to_numpy())
    order = shuffled(table, codes[rows], rng)
    return rows[order], table[order]


def _named(extra: Any, are_classes: bool) -> dict[str, Any]:
    """Copies of the reader's models, by name."""
    from sklearn.base import clone, is_classifier, is_regressor

    if not isinstance(extra, Mapping):
        models = [] if extra is None else extra if isinstance(extra, list | tuple) else [extra]
        extra = {type(model).__name__: model for model in models}
        if len(extra) < len(models):
            raise ValueError(
                'Two extra models are of one kind. Name them: extra={"a": ..., "b": ...}.'
            )
    taken = ["baseline", "linear", "logistic", *REGRESSORS]
    for name, model in extra.items():
        if str(name) in taken:
            raise ValueError(f"extra cannot use the names {listed(taken, 9)}. Choose another.")
        if isinstance(model, type) or not (hasattr(model, "fit") and hasattr(model, "predict")):
            raise ValueError(f'extra[{name!r}] must be a model, as in extra={{"SVM": SVR()}}.')
        is_for_the_other_task = is_regressor if are_classes else is_classifier
        if hasattr(model, "__sklearn_tags__") and is_for_the_other_task(model):
            wanted = "classifier" if are_classes else "regressor"
            raise ValueError(f"extra[{name!r}] must be a {wanted} for this target, or pass task=.")
    return {str(name): clone(model, safe=False) for name, model in extra.items()}


def _fit(
    methods: list[str],
    own_models: dict[str, Any],
    scaler: Preparation,
    y: Labels,
    are_classes: bool,
    folds: Folds | None,
    seed: int,
) -> dict[str, Any]:
    """Each model, tuned and fitted on the training rows alone."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer

    def fit_unweighted(model: Any) -> Any:
        return make_pipeline(FunctionTransformer(scaler.unweighted), model).fit(X, y)

    any_folds, models = folds or plain_folds(len(y)), {}
    with progress("comparing", len(methods) + 2) as reached:
        scaler.weigh_categories(y, are_classes, any_folds)
        X = scaler.scaled(scaler.training)
        theirs = {name: fit_unweighted(model) for name, model in own_models.items()}
        reached(1)
        plane, standard = "logistic" if are_classes else "linear", scaler.unweighted(X).to_numpy()
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            models[plane] = fit_unweighted(
                best_by_folds(plane, are_classes, standard, y, any_folds, seed)
            )
        for method in methods:
            reached(len(models) + 1)
            if folds:
                models[method] = best_by_folds(
                    method, are_classes, X.to_numpy(), y, folds, seed
                ).fit(X, y)
            else:
                models[method] = (CLASSIFIERS if are_classes else REGRESSORS)[method](X, y, seed)
    return models | theirs

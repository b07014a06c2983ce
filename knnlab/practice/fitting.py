"""Tune and fit every model of a comparison, on its training rows alone."""

import warnings
from collections.abc import Mapping
from typing import Any

from knnlab.arrays import Labels
from knnlab.datasets.account import listed
from knnlab.practice.folds import best_by_folds
from knnlab.practice.preparation import Preparation
from knnlab.practice.splitting import Folds, plain_folds
from knnlab.practice.tuning import CLASSIFIERS, REGRESSORS
from knnlab.progress import progress

METHODS = ("baseline", "linear", "logistic", *REGRESSORS)


def own_models(extra: Any, are_classes: bool) -> dict[str, Any]:
    """Copies of the reader's models, by name."""
    from sklearn.base import clone, is_classifier, is_regressor

    if not isinstance(extra, Mapping):
        models = [] if extra is None else extra if isinstance(extra, list | tuple) else [extra]
        extra = {type(model).__name__: model for model in models}
        if len(extra) < len(models):
            raise ValueError(
                'Two extra models are of one kind. Name them: extra={"a": ..., "b": ...}.'
            )
    for name, model in extra.items():
        if str(name) in METHODS:
            raise ValueError(f"extra cannot use the names {listed(METHODS, 9)}. Choose another.")
        if isinstance(model, type) or not (hasattr(model, "fit") and hasattr(model, "predict")):
            raise ValueError(f'extra[{name!r}] must be a model, as in extra={{"SVM": SVR()}}.')
        is_for_the_other_task = is_regressor if are_classes else is_classifier
        if hasattr(model, "__sklearn_tags__") and is_for_the_other_task(model):
            wanted = "classifier" if are_classes else "regressor"
            raise ValueError(f"extra[{name!r}] must be a {wanted} for this target, or pass task=.")
    return {str(name): clone(model, safe=False) for name, model in extra.items()}


def fit_all(
    methods: list[str],
    extra: dict[str, Any],
    scaler: Preparation,
    y: Labels,
    are_classes: bool,
    folds: Folds | None,
    seed: int,
) -> dict[str, Any]:
    """A linear model, the `methods` and the `extra` models. It also weighs the categories."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer

    def fit_unweighted(model: Any) -> Any:
        return make_pipeline(FunctionTransformer(scaler.unweighted), model).fit(X, y)

    def fit(method: str) -> Any:
        if folds:
            return best_by_folds(method, are_classes, X.to_numpy(), y, folds, seed).fit(X, y)
        return (CLASSIFIERS if are_classes else REGRESSORS)[method](X, y, seed)

    any_folds, linear = folds or plain_folds(len(y)), "logistic" if are_classes else "linear"
    with progress("comparing", len(methods) + 2) as reached:
        scaler.weigh_categories(y, are_classes, any_folds)
        X, standard = scaler.scaled(scaler.training), scaler.standardised(scaler.training)
        theirs = {name: fit_unweighted(model) for name, model in extra.items()}  # to fail early
        reached(1)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            tuned = best_by_folds(linear, are_classes, standard, y, any_folds, seed)
            models = {linear: fit_unweighted(tuned)}
        for method in methods:
            reached(len(models) + 1)
            models[method] = fit(method)
    return models | theirs

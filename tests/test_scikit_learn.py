import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.base import clone, is_classifier
from sklearn.metrics import accuracy_score, r2_score
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks
from sklearn.utils.estimator_checks import check_estimator

import knnlab
from knnlab import Standardiser
from knnlab.theory import problems

pytestmark = pytest.mark.filterwarnings(
    "ignore::knnlab.EdgeWarning", "ignore:.*(BaseEstimator|Skipping check)"
)


def middle(x, X_near, y_near):
    return np.median(y_near)


PREDICTORS = [
    knnlab.KNNClassifier(),
    knnlab.KNNRegressor(),
    knnlab.KNNRule(middle),
    knnlab.NadarayaWatson(),
    knnlab.LocalLinear(),
    knnlab.RegressionTree(),
    knnlab.ClassificationTree(),
    knnlab.RandomForest(10, seed=0),
    knnlab.ClassificationForest(10, seed=0),
    knnlab.CentredForest(10, seed=0),
    knnlab.KernelRidge(),
]
WORDING = "refused with a ValueError, in our own words"
FAILED_ON_PURPOSE = {
    "check_fit1d": "a flat X is one feature",
    "check_supervised_y_2d": "a y with one column is accepted without a warning",
    "check_classifiers_regression_target": "labels may be of any type, floats too",
    "check_supervised_y_no_nan": "labels may be of any type, infinity too",
    "check_classifiers_train": "a tied k-NN vote goes to the nearest member, not the first class",
    "check_estimators_unfitted": "a ValueError, since NotFittedError would import scikit-learn",
    "check_complex_data": WORDING,
    "check_dtype_object": WORDING,
    "check_estimators_empty_data_messages": WORDING,
    "check_fit2d_1sample": WORDING,
    "check_fit2d_predict1d": WORDING,
    "check_n_features_in_after_fitting": WORDING,
    "check_requires_y_none": WORDING,
}


def name(model):
    return type(model).__name__


@pytest.mark.parametrize("model", [*PREDICTORS, Standardiser()], ids=name)
def test_estimator_checks(model):
    failed = {
        r["check_name"] for r in check_estimator(model, on_fail=None) if r["status"] == "failed"
    }
    assert failed <= FAILED_ON_PURPOSE.keys()


@pytest.mark.parametrize("model", PREDICTORS, ids=name)
def test_works_with_scikit_learns_tools_and_data_frames(model):
    X, y = problems.hill().sample(200, 0)
    table, y = (
        pd.DataFrame(X, columns=["a", "b"]),
        np.where(y > 0, "hi", "lo") if is_classifier(model) else y,
    )
    knob, value = list(model.get_params().items())[1]
    pipeline = make_pipeline(Standardiser(), clone(model))
    search = GridSearchCV(pipeline, {f"{name(model).lower()}__{knob}": [value]}).fit(table, y)
    assert search.best_score_ == pytest.approx(cross_val_score(pipeline, table, y).mean())
    assert search.best_score_ > 0.3

    fitted = pickle.loads(pickle.dumps(clone(model).fit(table, y)))
    predicted = fitted.predict(table[["b", "a"]])
    assert np.array_equal(predicted, clone(model).fit(X, y).predict(X))
    score = accuracy_score if is_classifier(model) else r2_score
    assert fitted.score(table, y) == pytest.approx(score(y, predicted))
    heavy = np.arange(len(y)) % 3
    assert fitted.score(X, y, heavy) == pytest.approx(score(y, predicted, sample_weight=heavy))
    with config_context(enable_metadata_routing=True):
        routed = pipeline.fit(table, y).score(table, y)
        assert cross_val_score(pipeline, table, y).mean() == pytest.approx(search.best_score_)
    assert routed == pipeline.score(table, y)
    assert fitted.feature_names_in_.tolist() == ["a", "b"]
    assert not hasattr(clone(model).fit(table, y).fit(X, y), "feature_names_in_")
    assert repr(fitted).startswith(name(model)) and f"{knob}={value!r}" in repr(fitted)
    with pytest.raises(ValueError, match="'c'"):
        fitted.predict(table.rename(columns={"b": "c"}))
    with pytest.raises(ValueError, match="not 'colour'"):
        fitted.set_params(colour=1)


def test_scaling_leaves_constant_columns_alone_at_any_size():
    X = np.array(
        [[0.1, 0.3, 1e-200, 1e200], [0.1, 0.1 + 0.2, 2e-200, 2e200], [0.1, 0.3, 3e-200, 3e200]]
    )
    assert X[:, 0].std() > 0  # by rounding alone
    Z = Standardiser().fit_transform(X)
    assert np.array_equal(Z[:, :2], X[:, :2])
    assert pytest.approx(np.array([[-1, 0, 1]] * 2) * 1.5**0.5) == Z[:, 2:].T


@pytest.mark.parametrize(
    "check",
    [
        "check_set_output_transform",
        "check_set_output_transform_pandas",
        "check_global_output_transform_pandas",
    ],
)
def test_scaling_passes_scikit_learns_checks_of_its_output(check):
    getattr(estimator_checks, check)("Standardiser", Standardiser())


def test_scaling_names_its_columns_and_can_be_undone():
    table = pd.DataFrame({"a": [1.0, 3.0], "b": [5.0, 5.0]}, index=[7, 4])
    pipeline = clone(make_pipeline(Standardiser()).set_output(transform="pandas"))
    Z = pipeline.fit_transform(table)
    assert Z.to_dict() == {"a": {7: -1, 4: 1}, "b": {7: 5, 4: 5}}
    assert np.array_equal(pipeline.inverse_transform(Z[["b", "a"]]), table)
    assert pipeline.get_feature_names_out().tolist() == ["a", "b"]
    assert Standardiser().fit(table.to_numpy()).get_feature_names_out().tolist() == ["x0", "x1"]
    with pytest.raises(ValueError, match="must name the columns"):
        pipeline.get_feature_names_out(["b", "a"])

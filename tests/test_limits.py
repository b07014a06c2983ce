"""Large work fits in the memory that it is allowed, or is refused before it starts."""

import pickle
import tracemalloc

import numpy as np
import pytest

import knnlab
from knnlab.theory import problems

MODELS = [
    knnlab.KNNRegressor(),
    knnlab.KNNClassifier(),
    knnlab.NadarayaWatson(0.1),
    knnlab.LocalLinear(0.1),
    knnlab.RegressionTree(2),
    knnlab.RandomForest(5, seed=0),
    knnlab.CentredForest(5, 2, seed=0),
    knnlab.KernelRidge(0.1, 0.2, intercept=True),
]
every_model = pytest.mark.parametrize("model", MODELS, ids=lambda model: type(model).__name__)


def peak_bytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@every_model
def test_weights_take_little_more_than_their_table(model):
    X, y = problems.hill().sample(600, 0)
    Q = problems.hill().inputs(10_000, 1)
    model.fit(X, y > 0)
    assert peak_bytes(lambda: model.weights(Q)) < 1.5 * 8 * len(Q) * len(X)


@every_model
def test_too_many_weights_are_refused(model):
    X, y = problems.wave().sample(500, 0)
    with pytest.raises(ValueError, match=r"400,000 queries by 500 rows.*1,60\d MB.*fewer"):
        model.fit(X, y > 0).weights(np.zeros(400_000))


def test_kernel_ridge_holds_one_gram_matrix_at_a_time_and_keeps_none():
    X, y = problems.hill().sample(2000, 0)
    model = knnlab.KernelRidge(0.1, 0.2)
    assert peak_bytes(lambda: model.fit(X, y).fit(X, y).loo_predict()) < 1.5 * 8 * 2000**2
    assert len(pickle.dumps(model)) < 20 * X.nbytes


def test_kernel_ridge_counts_its_gram_matrix_beside_the_weights():
    X, y = problems.wave().sample(300, 0)
    model = knnlab.KernelRidge(1, max_megabytes=1).fit(X, y)
    assert model.weights(X[:100]).shape == (100, 300)
    with pytest.raises(ValueError, match="limit is 1 MB"):
        model.weights(X)


def test_a_forest_counts_itself_beside_the_weights():
    X, y = problems.wave().sample(2500, 0)
    forest = knnlab.RandomForest(100, min_leaf=1, seed=0).fit(X, y)
    held = sum(table.nbytes for table in forest.nodes_) + peak_bytes(lambda: forest.weights(X[:1]))
    with pytest.raises(ValueError, match="would need") as refusal:
        forest.weights(np.zeros(50_000))  # exactly 1,000 MB by themselves
    stated = int(str(refusal.value).split("need ")[1].split()[0].replace(",", ""))
    assert stated == pytest.approx(1000 + held / 1e6, abs=2)


@pytest.mark.parametrize("rule", [knnlab.RandomForest, knnlab.ClassificationForest])
def test_a_forest_is_refused_if_two_copies_of_it_might_not_fit(rule):
    X, y = np.random.default_rng(0).random((2, 3000))
    y = y if rule is knnlab.RandomForest else (8 * y).astype(int)
    size = sum(table.nbytes for table in rule(10, 1).fit(X, y).nodes_) / 1e6
    with pytest.raises(ValueError, match="10 trees would need"):
        rule(10, 1, max_megabytes=2 * size).fit(X, y)
    assert len(rule(10, 1, max_megabytes=3 * size).fit(X, y).counts_) == 10

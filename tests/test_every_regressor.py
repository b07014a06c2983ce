"""The kinds of fault in the hard cases, sought in every regressor."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import knnlab
from knnlab.estimators.base import Regressor
from knnlab.estimators.kernels import SMOOTHING_KERNELS

pytestmark = pytest.mark.filterwarnings(
    "ignore::knnlab.EmptyWindowWarning", "ignore::knnlab.EdgeWarning"
)

# Each takes the data's unit of length.
WITH_LOO = {
    "knn": lambda unit: knnlab.KNNRegressor(2),
    **{
        f"{rule.__name__}-{kernel}": lambda unit, rule=rule, kernel=kernel: rule(2 * unit, kernel)
        for rule in (knnlab.NadarayaWatson, knnlab.LocalLinear)
        for kernel in SMOOTHING_KERNELS
    },
    "ridge": lambda unit: knnlab.KernelRidge(0.1, 2 * unit),
    "ridge-laplace": lambda unit: knnlab.KernelRidge(0.1, 2 * unit, "laplace", intercept=True),
    "ridge-linear": lambda unit: knnlab.KernelRidge(0.1, unit, "linear", intercept=True),
}
MODELS = WITH_LOO | {
    "searched": lambda unit: knnlab.NadarayaWatson(),
    "searched-box": lambda unit: knnlab.NadarayaWatson(kernel="box"),
    "searched-line": lambda unit: knnlab.LocalLinear(),
    "searched-ridge": lambda unit: knnlab.KernelRidge(),
    "tree": lambda unit: knnlab.RegressionTree(),
    "forest": lambda unit: knnlab.RandomForest(5, 1, max_features=1, seed=0),
    "subsampled": lambda unit: knnlab.RandomForest(5, 1, seed=0, subsample=3),
    "centred": lambda unit: knnlab.CentredForest(5, 3, seed=0),
}
few = settings(max_examples=20)


@st.composite
def lattice_data(draw):
    """Ties, duplicates, points on windows' edges and cuts, and singular local designs."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    m, d = draw(st.integers(4, 30)), draw(st.integers(1, 3))
    X = rng.integers(7, size=(m, d))
    X[:2] = np.array([[0], [4]])
    return X, rng.integers(5, size=m), rng.integers(7, size=(12, d))


def close(expected, tolerance=1e-7):
    return pytest.approx(expected, abs=tolerance, rel=tolerance, nan_ok=True)


@few
@given(data=lattice_data())
@pytest.mark.parametrize("name", MODELS)
def test_predictions_are_weights_times_targets(name, data):
    X, y, Q = data
    model = MODELS[name](1).fit(X, y)
    assert model.weights(Q) @ y == close(model.predict(Q))


@few
@given(data=lattice_data())
@pytest.mark.parametrize("name", MODELS)
def test_row_order_type_offset_and_unit_do_not_matter(name, data):
    X, y, Q = data
    expected = MODELS[name](1).fit(X, y).predict(Q)
    backwards = MODELS[name](1).fit(X[::-1].astype(np.uint8), y[::-1].astype(np.uint8))
    assert backwards.predict(Q.astype(np.uint8)) == close(expected)
    for unit, shift in [(1, 1.7e9), (0.1, 0.3), (1e-200, 0), (1e200, 0)]:
        moved = MODELS[name](unit).fit(X * unit + shift, y)
        assert moved.predict(Q * unit + shift) == close(expected), (unit, shift)


@few
@given(data=lattice_data())
@pytest.mark.parametrize("name", MODELS)
def test_tenths_keep_their_ties_in_single_precision(name, data):
    X, y, Q = data
    expected = MODELS[name](0.1).fit((X + 123) / 10, y).predict((Q + 123) / 10)
    X, Q = (np.float32(0.1) * (table + 123).astype(np.float32) for table in (X, Q))
    assert MODELS[name](0.1).fit(X, y).predict(Q) == close(expected)


@few
@given(data=lattice_data())
@pytest.mark.parametrize("name", MODELS)
def test_the_unit_and_offset_of_y_do_not_matter(name, data):
    X, y, Q = data
    expected = MODELS[name](1).fit(X, y).predict(Q)
    for unit in (1e-200, 1e200):
        assert MODELS[name](1).fit(X, y * unit).predict(Q) / unit == close(expected)
    if name != "ridge":  # it shrinks towards 0 by definition
        shifted = MODELS[name](1).fit(X, y + 1e9).predict(Q) - 1e9
        assert shifted == close(expected, 1e3 * np.spacing(1e9))


@few
@given(data=lattice_data())
@pytest.mark.parametrize("name", WITH_LOO)
def test_column_order_does_not_matter_and_leave_one_out_equals_refitting(name, data):
    X, y, Q = data
    model = MODELS[name](1)
    assert model.fit(X[:, ::-1], y).predict(Q[:, ::-1]) == close(model.fit(X, y).predict(Q))
    refits = np.ravel(
        [model.fit(np.delete(X, i, 0), np.delete(y, i)).predict(X[[i]]) for i in range(len(X))]
    )
    assert model.fit(X, y).loo_predict() == close(refits)
    value = getattr(model, "lam", None) or getattr(model, "bandwidth", None) or model.k
    assert model.loo_curve(X, y, [value + 1, value])[1] == close(np.mean((refits - y) ** 2))


@pytest.mark.parametrize("name", MODELS)
def test_bad_calls_get_a_plain_message(name):
    model, X = MODELS[name](1), np.arange(8).reshape(4, 2)
    for call, message in [
        (lambda: model.predict(X), "not fitted"),
        (lambda: model.weights(X), "not fitted"),
        (lambda: model.fit(X[:0], []), "no rows"),
        (lambda: model.fit(X, [1, 2]), "4 rows but y has 2"),
        (lambda: model.fit(X, [1, 2, np.nan, 4]), "row 2"),
        (lambda: model.fit(X, [1, 2, 3, 4]).predict(X.T), "4 column.*fitted on 2"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()


def test_a_new_regressor_needs_only_its_weights():
    class Mean(Regressor):
        def _weights(self, Q):
            return np.full((len(Q), len(self.X_)), 1 / len(self.X_))

    assert Mean().fit([0, 1], [2, 4]).predict([7]) == [3]


@pytest.mark.parametrize("name", ["knn", "NadarayaWatson-gaussian", "ridge", "ridge-laplace"])
def test_a_query_too_far_away_is_named_by_its_own_row(name):
    Q = np.zeros(3000)
    Q[2500] = 1e30
    with pytest.raises(ValueError, match="Row 2500 of Q"):
        MODELS[name](1).fit(np.arange(200), np.arange(200)).predict(Q)

import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from knnlab import KernelRidge, KNNClassifier, KNNRegressor, KNNRule, NadarayaWatson, compare
from knnlab.tables import as_table

X, Y = [[0, 0], [1, 0], [0, 3]], [1, 2, 3]


@pytest.mark.parametrize(
    "X, y, message",
    [
        ([], [], "no rows"),
        (np.empty((3, 0)), Y, "no columns"),
        (X, [1, 2], "3 rows but y has 2"),
        (X, X, r"shape \(3, 2\)"),
        ([[0, 0], [1], [2, 2]], Y, "differ in length"),
        ([[0, 0], [1, np.inf], [2, 2]], Y, "inf in row 1, column 1"),
        ([[0, 0], [1, 1], [None, 2]], Y, "None in row 2, column 0"),
        (pd.DataFrame({"a": Y, "sex": ["f", "m", "f"]}), Y, "'f' in row 0, column 'sex'"),
        (pd.DataFrame({"a": pd.array([1, None, 2], dtype="Int64")}), Y, "row 1, column 'a'"),
        (np.ma.masked_equal(X, 3), Y, "row 2, column 1"),
        (np.array(X) * 1j, Y, "complex"),
        (np.arange(3).astype("datetime64[D]"), Y, "datetime"),
        ([[0, 0], [1, 1e308], [2, 2]], Y, "row 1, column 1.*missing value"),
        (X, np.ma.masked_equal(Y, 2), "row 1"),
        (np.zeros((3, 2, 2)), Y, "Flatten"),
        (sparse.csr_array(np.eye(3)), Y, "toarray"),
        (X, [1, np.nan, 3], "row 1"),
        (X, ["1", None, "3"], "row 1"),
        (X, pd.Series(["1", None, "3"], dtype="string"), "row 1"),
    ],
)
@pytest.mark.parametrize("rule", [KNNRegressor, KNNClassifier])
def test_bad_data_is_named(rule, X, y, message):
    with pytest.raises(ValueError, match=message):
        rule(k=1).fit(X, y)


@pytest.mark.parametrize(
    "model, message",
    [
        (KNNRegressor(k=0), "k must be .* not 0"),
        (KNNRegressor(k=2.5), "not 2.5"),
        (KNNRegressor(k=True), "not True"),
        (KNNClassifier(k=4), "k is 4, but there are only 3"),
        (KNNRegressor(1, weighting="inverse"), "'uniform', 'distance', not 'inverse'"),
        (KNNRegressor(1, metric="cosine"), "not 'cosine'"),
        (KNNRule(max, 1, seed=1.5), "seed.* not 1.5"),
        (KNNRule("median", 1), "phi must be a function"),
    ],
)
def test_bad_parameters_are_named(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit(X, Y)


def test_bad_calls_are_named():
    with pytest.raises(ValueError, match="not fitted"):
        KNNRegressor().predict(X)
    model = KNNRegressor(3).fit(X, Y)
    with pytest.raises(ValueError, match=r"1 column.* fitted on 2.*\[\[x1"):
        model.predict([0, 0])
    with pytest.raises(ValueError, match=r"Row 1 of Q .* units"):
        model.predict([[0, 0], [1e200, 0]])
    with pytest.raises(ValueError, match="only 2 rows once one is left out"):
        model.loo_predict()
    with pytest.raises(ValueError, match="at least one k"):
        model.loo_curve(X, Y, 2)
    with pytest.raises(ValueError, match="metric has changed"):
        model.set_params(metric="manhattan").predict(X)


def test_a_fit_survives_a_refused_refit_and_changes_to_the_callers_arrays():
    inputs, targets = np.array(X, dtype=float), np.array(Y, dtype=float)
    model = KNNRegressor(2).fit(inputs, targets)
    inputs[:], targets[:] = 0, 0
    with pytest.raises(ValueError):
        model.fit([[9, 9]], [9])
    assert model.predict([[0, 0]]) == [1.5]


@pytest.mark.parametrize(
    "y", [["b", "a", "None"], [True, False, True], [1, "1", 2.5], [7, 8, 9], [2**63, 2**63 + 1, -1]]
)
def test_labels_come_back_as_given(y):
    predicted = KNNClassifier(1).fit(X, y).predict(X).tolist()
    assert [(type(label), label) for label in predicted] == [(type(label), label) for label in y]


def test_columns_are_matched_by_name():
    table = pd.DataFrame(X, columns=["a", "b"])
    model = KNNRegressor(1).fit(table, Y)
    assert model.predict(table[["b", "a"]]).tolist() == Y
    assert model.predict(table[["b", "a"]].iloc[1]).tolist() == [2]
    with pytest.raises(ValueError, match=r"\['a', 'c'\].*\['a', 'b'\]"):
        model.predict(table.rename(columns={"b": "c"}))


@pytest.mark.parametrize(
    "index", [range(24), sorted("ab" * 12), pd.MultiIndex.from_product([[*"ab"], range(12)])]
)
def test_the_same_index_in_another_order_is_refused_wherever_rows_are_paired(index):
    y = pd.Series(np.arange(24) * 7 % 24 + 0.5, index)
    table = y.to_frame("x").sort_values("x")
    in_order = table["x"]
    for call in [
        KNNRegressor().fit,
        KNNClassifier().fit,
        KNNRule(max).fit,
        KNNRegressor().fit(table, in_order).score,
        KNNClassifier().fit(table, in_order).score,
        *(
            partial(rule().loo_curve, values=[1])
            for rule in (KNNRegressor, NadarayaWatson, KernelRidge)
        ),
        compare,
        lambda X, groups: compare(X, in_order, groups=groups),
        lambda X, y: compare(X, in_order, held_out=y > 12),
    ]:
        with pytest.raises(ValueError, match=r"different orders.*by index.*to_numpy"):
            call(table, y)


def test_indexes_that_name_other_rows_are_paired_by_position():
    series = pd.Series([5.0, 1, 3, 9])
    today, tomorrow = series.iloc[:-1].to_frame(), series.iloc[1:]
    assert KNNRegressor(1).fit(today, tomorrow).predict(today).tolist() == [1, 3, 9]


def test_one_index_in_two_types_is_in_one_order():
    y = pd.Series([5.0, 1, 3])
    table = y.to_frame().set_axis(pd.Index([0, 1, 2], dtype="Int64"))
    assert KNNRegressor(1).fit(table, y).score(table, y) == 1


@pytest.mark.parametrize("weights", [[1, 2], [0, 0, 0], [1, -1, 1], [1, np.nan, 1], "abc"])
def test_bad_weights_for_a_score_are_named(weights):
    with pytest.raises(ValueError, match="sample_weight"):
        KNNRegressor(1).fit(X, Y).score(X, Y, weights)


@pytest.mark.parametrize("kind", ["f2", "f4"])
@pytest.mark.parametrize("places", [1, 9])
def test_a_narrow_query_is_read_alike_alone_and_among_others(kind, places):
    rng = np.random.default_rng(0)
    x = rng.standard_normal(200).round(places).astype(kind)
    model, Q = KNNRegressor(5, "distance").fit(x, rng.random(200)), np.r_[x, x / 3]
    assert model.predict(Q) == pytest.approx([model.predict(q[None])[0] for q in Q], rel=1e-12)


def test_narrow_floats_are_read_as_the_decimals_that_they_were():
    tenths = np.arange(-300, 300) / 10
    for narrow in (
        tenths.astype("f4"),
        tenths.astype("f2"),
        pd.Series(tenths, dtype="Float32"),
        np.ma.array(tenths, "f4"),
    ):
        assert np.array_equal(as_table(narrow, "X")[:, 0], tenths)
    exact = np.column_stack(
        [tenths, tenths.round() + 1e9, (tenths + 12_000).round(1), tenths / 1e8]
    )
    mixed = pd.DataFrame(exact).astype({0: "f4", 2: "f4", 3: "f4"})
    np.testing.assert_allclose(as_table(mixed, "X"), exact, rtol=1e-15)


def test_other_narrow_floats_stay_as_they_are():
    generic, n = np.random.default_rng(0).random((256, 1)), np.arange(256)[:, None]
    others = np.hstack([generic, n / 256, n + 16_000_001, 0 * n]).astype("f4")
    assert np.array_equal(as_table(others, "X"), others)
    assert np.array_equal(as_table(others[:, 1:].reshape(1, -1), "Q"), others[:, 1:].reshape(1, -1))
    sparse = np.outer([0, 1, 0], np.arange(1024) / 1024).astype("f4")
    assert np.array_equal(as_table(sparse, "X"), sparse)


def test_importing_knnlab_loads_only_numpy_and_scipy():
    heavy = "{'matplotlib', 'ipywidgets', 'IPython', 'pandas', 'sklearn'}"
    code = f"import knnlab, sys; print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"

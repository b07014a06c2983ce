import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_digits, load_wine
from sklearn.linear_model import LinearRegression
from sklearn.svm import SVC, SVR

from knnlab import OutsideWarning, compare
from knnlab.practice import sampling, task
from knnlab.practice.features import features_of, names_the_rows
from knnlab.practice.splitting import split
from knnlab.tables import number_classes
from knnlab.theory import problems

X, Y = problems.hill().sample(120, 0)
NAMED = pd.DataFrame(X * [1, 1000], columns=["east", "north"])
KINDS = pd.Series(np.array(["low", "mid", "high"])[np.digitize(Y, [-0.3, 0.3])], name="kind")


def told(result):
    return " ".join(repr(result).split())


@pytest.fixture(scope="module")
def regression():
    return compare(NAMED, pd.Series(Y, name="height"), extra={"SVM": SVR()})


@pytest.fixture(scope="module")
def classification():
    return compare(NAMED, KINDS, extra=[SVC()])


def test_the_methods_beat_the_baseline_and_predict_in_the_tables_units(regression):
    assert told(regression).startswith("Predicting height from east, north. Regression")
    assert list(regression.models) == [
        *("linear", "k-NN", "Nadaraya-Watson", "forest", "kernel ridge", "SVM")
    ]
    rows, copy = NAMED.iloc[regression.test_rows], pickle.loads(pickle.dumps(regression))
    for method, model in regression.models.items():
        is_good = regression.error(method).mean < 0.7 * regression.error("baseline").mean
        assert is_good or method == "linear"
        expected = pytest.approx(regression.predictions[method])
        assert regression.predict(rows, method) == expected
        assert copy.predict(rows.to_numpy(), method) == expected
        assert model.predict(regression.scaler.transform(rows)) == expected


def test_the_order_of_the_rows_does_not_matter(regression):
    backwards = compare(NAMED[::-1], pd.Series(Y, name="height")[::-1], extra={"SVM": SVR()})
    assert repr(backwards) == repr(regression)


def test_new_rows_in_float32_keep_their_ties():
    tenths = X.round(1)
    result = compare(tenths.astype("f4"), Y)
    assert np.array_equal(result.scaler.read(tenths.astype("f4")), tenths)


def test_a_model_refuses_rows_that_were_not_scaled(classification):
    for model in classification.models.values():
        with pytest.raises(ValueError, match="scaled"):
            model.predict(NAMED)


def test_nothing_is_learned_from_the_held_out_rows():
    holed = np.column_stack([X, np.eye(3)[np.arange(120) % 3]])
    holed[::7, 0] = np.nan
    is_test = np.random.default_rng(0).random(120) < 0.25
    result = compare(holed, Y, held_out=is_test)
    spoilt, far = Y + 100 * is_test, holed.copy()
    far[is_test.argmax(), :2] = 50
    other = compare(far, spoilt, held_out=is_test)
    for method in result.models:
        assert np.allclose(other.predict(holed, method), result.predict(holed, method), 0, 0.15)
    assert other.scaler.mean_ == pytest.approx(result.scaler.mean_)
    filled = np.where(np.isnan(holed), np.nanmedian(holed[~is_test, 0]), holed)
    assert result.predict(holed, "k-NN") == pytest.approx(result.predict(filled, "k-NN"))


def test_the_linear_row_finds_a_plane_and_the_readers_model_is_left_unfitted():
    mine = LinearRegression()
    result = compare(X, X @ [3, -2], extra=mine)
    assert result.error("linear").mean < 1e-3 and result.error("LinearRegression").mean < 1e-12
    assert not hasattr(mine, "coef_") and "computed from the features" in told(result)


def test_the_logistic_penalty_is_printed_as_alpha_and_is_the_one_that_was_fitted(classification):
    (line,) = (line for line in repr(classification).splitlines() if line.startswith("logistic "))
    assert line.endswith(f" alpha = {classification.models['logistic'][-1].alpha}")


def test_confusion_recall_and_probabilities_agree_with_the_predictions(classification):
    result, rows = classification, NAMED.iloc[classification.test_rows]
    for method in ["logistic", "k-NN", "forest"]:
        predicted, counts = result.predictions[method], result.confusion(method)
        assert counts.loc["low", "mid"] == np.sum((result.y == "low") & (predicted == "mid"))
        assert result.recall(method)["mid"] == np.mean(predicted[result.y == "mid"] == "mid")
        shares = result.predict_proba(rows, method)
        assert shares.sum(axis=1).to_numpy() == pytest.approx(1)
        chosen = [shares.loc[row, label] for row, label in enumerate(predicted)]
        assert chosen == pytest.approx(shares.max(axis=1).tolist())
    assert "Confusion table" in told(result) and "recall" in told(result)
    with pytest.raises(ValueError, match="no probabilities"):
        result.predict_proba(rows, "SVC")


@pytest.mark.parametrize(
    "y, are_classes",
    [
        (pd.Series(np.arange(100) % 5 + 1, name="stars"), False),
        (pd.Series(np.arange(100) % 4, name="children"), False),
        (pd.Series(np.arange(100) % 9 + 15, name="students in class"), False),
        (np.arange(100) % 5 + 1, False),
        (np.random.default_rng(0).poisson(2, 100), False),
        (pd.Series(np.arange(100) % 3 + 1, name="wine class"), True),
        (pd.Series(np.arange(100) % 3 + 1, dtype="category"), True),
        (pd.Series(np.arange(100) % 2 * 2 + 2, name="rating"), True),
        (load_wine().target, True),
        (load_digits().target, True),
    ],
)
def test_ratings_and_counts_are_numbers_and_codes_are_classes(y, are_classes):
    assert task.is_classification(None, y, *number_classes(np.asarray(y)))[0] == are_classes


@pytest.mark.parametrize(
    "name, values, is_serial",
    [
        ("Id", np.arange(1, 101), True),
        ("passengerid", np.arange(100) ** 2, True),
        ("customer", np.arange(5001, 5101), True),
        ("case", np.delete(np.arange(110), range(0, 100, 10)), True),
        ("sample id", np.random.default_rng(0).integers(10**6, size=100), True),
        (0, np.random.default_rng(0).permutation(100), True),
        ("subject id", np.arange(100) // 5, False),
        ("day", np.arange(100), False),
        ("built", np.arange(1871, 1971), False),
        ("paid", np.random.default_rng(0).permutation(1000)[:100], False),
        ("area", np.arange(100) + 0.5, False),
    ],
)
def test_which_columns_only_number_the_rows(name, values, is_serial):
    assert names_the_rows(pd.Series(values, name=name), None) == is_serial


def test_a_row_number_is_no_feature_and_a_giveaway_is_named():
    noise, y = NAMED.assign(Id=np.arange(120)), np.repeat(["a", "b"], 60)
    result = compare(noise, y)
    assert result.features == ["east", "north"] and "Left out 'Id'" in told(result)
    assert result.error("forest").mean > 0.25 and "gives the target away" not in told(result)
    assert len(result.predict({"east": 0.5, "north": 500}, "forest")) == 1
    assert "'Id' all but gives the target away" in told(compare(noise, y, keep="Id"))
    assert "'tax' all but gives" in told(compare(NAMED.assign(tax=np.exp(3 * Y)), Y))


def test_a_useless_category_costs_little_and_a_useful_one_is_used():
    rng = np.random.default_rng(0)
    x, level = rng.normal(size=(400, 2)), rng.integers(40, size=400)
    y, is_test = 5 * x[:, 0] + rng.normal(size=400), rng.random(400) < 0.25
    wide = np.column_stack([x, np.eye(40)[level]])
    plain, swamped = (compare(table, y, held_out=is_test).error("k-NN") for table in (x, wide))
    assert swamped.mean < plain.mean + plain.se
    result = compare(np.column_stack([x, np.eye(4)[level % 4]]), y + 10 * (level % 4))
    assert result.error("k-NN").mean < 0.3 * result.error("baseline").mean
    assert next(iter(result.importance("k-NN"))) == "column 2 to column 5"


def test_dummies_make_one_feature_by_name_or_by_excluding_each_other():
    table = np.array([[1, 0, 1, 1, 0, 2.5], [0, 1, 1, 0, 1, 0], [0, 0, 0, 1, 0, 1]])
    features = features_of(["a", "b", "c", "d = x", "d = y", "e"], table, {})
    assert features == [
        ("a to b", [0, 1], True),
        ("c", [2], False),
        ("e", [5], False),
        ("d", [3, 4], True),
    ]


def test_importance_finds_the_feature_that_matters():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(400, 3)), columns=["idle", "strong", "weak"])
    result = compare(table, table @ [0, 2, 1] + rng.normal(size=400))
    rises, rows = result.importance("linear"), table.iloc[np.tile(result.test_rows, 100)]
    assert list(rises) == ["strong", "weak", "idle"]
    for name, rise in rises.items():  # against every held-out value in every held-out row
        swapped = rows.assign(**{name: table[name].to_numpy()[result.test_rows].repeat(100)})
        predicted = result.models["linear"].predict(result.scaler.transform(swapped))
        exact = np.mean((predicted - np.tile(result.y, 100)) ** 2) ** 0.5
        assert abs(exact - result.error("linear").mean - rise.mean) < 2 * rise.se


def test_copied_rows_are_reported(regression):
    assert "copies" in told(compare(np.tile(X, (2, 1)), np.tile(Y, 2)))
    assert "copies" not in told(regression)


def test_tuning_and_error_bars_go_by_group():
    rng, person = np.random.default_rng(0), np.arange(320) % 40
    x = rng.normal(size=(40, 3))[person] + 0.05 * rng.normal(size=(320, 3))
    y = rng.normal(size=40)[person] + 0.1 * rng.normal(size=320)
    result = compare(x, y, groups=person)
    assert len(set(person[result.test_rows])) == 10 and len(result.y) == 80
    assert result.models["k-NN"].k > 8  # more than one person's rows
    by_row = result.losses("baseline").std() / np.sqrt(80) / (2 * result.error("baseline").mean)
    assert result.error("baseline").se > np.sqrt(8) * by_row
    named = compare(pd.DataFrame(x).assign(who=person), y, groups="Who")
    assert named.features == result.features
    assert named.predictions["k-NN"] == pytest.approx(result.predictions["k-NN"])


@pytest.mark.parametrize("order", [np.arange(200), np.arange(200)[::-1], np.arange(200) * 77 % 200])
def test_a_series_is_tuned_on_later_rows_whatever_the_order_of_the_file(order):
    rows, table = np.random.default_rng(0).permutation(200), np.column_stack([order % 7, order])
    cut = split(rows, table[rows], np.zeros(200), None, order >= 150)
    time = order[rows][~cut.is_test]
    assert len(cut.folds) == 4
    for learn, check in cut.folds:
        assert time[learn].max() + 1 < time[check].min()
    assert (np.diff(cut.clusters[order[rows][cut.is_test].argsort()]) >= 0).all()
    table = np.column_stack([table, np.arange(200) == 1])
    assert split(rows, table[rows], np.zeros(200), None, rows % 4 == 0).folds is None


def test_each_class_is_held_out_in_proportion():
    cut = split(np.arange(120), X, np.arange(120) % 10, None, None)
    assert np.bincount(np.flatnonzero(cut.is_test) % 10).tolist() == [3] * 10


def test_a_new_row_outside_the_training_data_is_pointed_out(regression, recwarn):
    regression.predict(NAMED, "k-NN")
    assert not recwarn
    with pytest.warns(OutsideWarning, match="1 of 2 new rows.*Row 1 has 'north' at 5,000"):
        regression.predict({"east": [0.5, 0.5], "north": [500, 5000]}, "k-NN")
    diagonal = compare(X[:, [0, 0]] + 0.01 * X, Y)
    with pytest.warns(OutsideWarning, match="combination"):
        diagonal.predict([[0.1, 0.9]], "forest")


SKEWED = np.exp(3 * np.random.default_rng(0).normal(size=120))


@pytest.mark.parametrize(
    "rows, y, options, verdict",
    [
        (32, Y, {}, "too small to rank the methods: only 8 held-out rows"),
        (120, Y, {"groups": np.arange(120) % 12}, "only 3 held-out groups"),
        (120, SKEWED, {"held_out": np.arange(120) % 4 == SKEWED.argmax() % 4}, "too skewed"),
        (120, np.quantile(Y, 0.9) < Y, {}, "outside the commonest class"),
    ],
)
def test_a_small_or_skewed_table_is_not_ranked(rows, y, options, verdict):
    text = told(compare(X[:rows], y[:rows], **options))
    assert verdict in text and "Least error" not in text and "± 0 " not in text


def test_a_table_too_large_for_a_method_says_what_to_do(monkeypatch):
    monkeypatch.setattr(
        sampling, "affordable_rows", lambda method, *_: 50 if method == "forest" else 110
    )
    assert "forest. To compare all the methods, pass max_rows=50" in told(compare(X, Y, None, 120))
    sampled = compare(X, Y)
    assert "forest" in sampled.models and "sample of 50 of the 120 rows" in told(sampled)
    assert sampled.y == pytest.approx(Y[sampled.test_rows])
    assert compare(X[::-1], Y[::-1], max_rows=50).y == pytest.approx(sampled.y)


@pytest.mark.parametrize(
    "X, y, options, message",
    [
        (X[:9], Y[:9], {}, "at least 20"),
        (X, np.ones(120), {}, "nothing to learn"),
        (0 * X, Y, {}, "constant"),
        (X * np.nan, Y, {}, "constant"),
        (X * np.inf, Y, {}, "inf"),
        (NAMED.assign(part="north"), Y, {}, "in 'part'.*load_csv"),
        (pd.DataFrame({"id": range(120)}), Y, {}, "No feature is left"),
        (X, [f"${value}" for value in Y], {}, "too many classes"),
        (X, Y, {"held_out": [3, 4]}, "one value for each"),
        (X, Y, {"held_out": X[:, 0]}, "True or False"),
        (X, Y, {"groups": np.zeros(120)}, "split leaves"),
        (X, Y, {"groups": np.where(Y > 0, 1, np.nan)}, "groups has no value"),
        (NAMED, Y, {"groups": "who"}, "index_col='who'"),
        (NAMED, Y, {"keep": "west"}, "no column 'west'"),
        (X, Y, {"extra": SVC()}, "must be a regressor"),
        (X, Y, {"extra": {"mine": SVR}}, "must be a model"),
        (X, Y, {"extra": {"forest": SVR()}}, "cannot use the names"),
        (X, Y, {"extra": [SVR(), SVR(C=2)]}, "Name them"),
    ],
)
def test_bad_input_is_refused(X, y, options, message):
    with pytest.raises(ValueError, match=message):
        compare(X, y, **options)

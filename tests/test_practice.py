import numpy as np
import pandas as pd
import pytest
from players import unpack
from sklearn.datasets import load_digits, load_wine

from knnlab import KNNClassifier, Standardiser, compare
from knnlab.datasets import PENGUINS_CSV, load_csv
from knnlab.explorers import four_methods, your_data
from knnlab.explorers.engine.frames import Frames
from knnlab.practice import comparison
from knnlab.practice.matching import degrees_of_freedom, matched
from knnlab.theory import problems

X, Y = problems.hill().sample(120, 0)


def test_every_method_beats_the_baseline_and_predicts_in_the_tables_units():
    result = compare(X * [1, 1000], Y)
    assert len(result.models) == 4
    for method in result.models:
        assert result.error(method).mean < 0.7 * result.error("baseline").mean
        again = result.predict(X[result.test_rows] * [1, 1000], method)
        assert again == pytest.approx(result.predictions[method])
    assert repr(compare(X[::-1] * [1, 1000], Y[::-1])) == repr(result)


def test_nothing_is_learned_from_the_held_out_rows():
    result = compare(X, Y)
    spoilt = Y.copy()
    spoilt[result.test_rows] += 100
    for method, predicted in compare(X, spoilt).predictions.items():
        assert np.array_equal(predicted, result.predictions[method])
    assert result.scaler.mean_ == pytest.approx(np.delete(X, result.test_rows, 0).mean(axis=0))


def test_coded_classes_are_recognised_and_a_clean_sheet_keeps_an_error_bar():
    result = compare(*load_wine(return_X_y=True))
    assert result.is_classification and 'task="regression"' in repr(result)
    assert result.error("forest").mean < 0.15
    perfect = compare(np.repeat([0, 1], 40) + np.linspace(0, 0.1, 80), np.repeat(["a", "b"], 40))
    assert perfect.error("k-NN").mean == 0 < perfect.error("k-NN").se


def test_copied_rows_are_reported():
    assert "copies" in repr(compare(np.tile(X, (2, 1)), np.tile(Y, 2)))
    assert "copies" not in repr(compare(X, Y))


def test_groups_and_chosen_rows_set_the_split():
    person = np.arange(240) % 120
    grouped = compare(X[person], Y[person], groups=person)
    assert grouped.is_new.all() and len(grouped.y) == 60
    late = X[:, 0] > 0.8
    assert sorted(compare(X, Y, held_out=late).test_rows) == list(np.flatnonzero(late))
    for bad in [{"held_out": [3, 4]}, {"held_out": X[:, 0]}, {"groups": np.zeros(120)}]:
        with pytest.raises(ValueError, match=r"held_out|split leaves"):
            compare(X, Y, **bad)


def test_each_class_is_held_out_in_proportion_and_gaps_are_paired():
    result = compare(X, np.arange(120) % 10)
    assert np.bincount(result.y).tolist() == [3] * 10
    result = compare(X, Y)
    gap = result.gap("baseline", "forest")
    rows = np.random.default_rng(0).integers(len(result.y), size=(4000, len(result.y)))
    worse, better = (np.sqrt(result.losses(m)[rows].mean(axis=1)) for m in ("baseline", "forest"))
    assert gap.mean == pytest.approx(result.error("baseline").mean - result.error("forest").mean)
    # Both are first-order estimates from 30 rows, so they may differ by a few times 1/30.
    assert gap.se == pytest.approx(np.std(worse - better), rel=0.1)


def test_new_rows_may_be_written_as_in_the_file():
    features, y = load_csv(PENGUINS_CSV, "species", drop="island", one_hot="sex", drop_missing=True)
    result, raw = compare(features, y), pd.read_csv(PENGUINS_CSV).head(3).rename(columns=str.upper)
    for rows in (raw, raw.to_dict("list"), features.head(3)):
        assert result.predict(rows, "k-NN").tolist() == ["Adelie"] * 3
    assert result.predict(raw.iloc[0], "forest").tolist() == ["Adelie"]
    with pytest.raises(ValueError, match="no sex called 'f'"):
        result.predict(raw.assign(SEX="f"), "k-NN")
    with pytest.raises(ValueError, match="no column 'year'"):
        result.predict(raw.drop(columns="YEAR"), "k-NN")


def test_a_table_too_large_for_a_method_says_what_to_do(monkeypatch):
    with pytest.raises(ValueError, match="max_rows=4000"):
        compare(np.arange(200_000), np.arange(200_000) / 3)
    monkeypatch.setattr(
        comparison, "affordable_rows", lambda method, *_: 50 if method == "forest" else 999
    )
    assert "Too many rows for forest. To include it, pass max_rows=50" in repr(compare(X, Y))
    assert "forest" in compare(X, Y, max_rows=50).models


@pytest.mark.parametrize(
    "X, y, message",
    [
        (X[:9], Y[:9], "at least 20"),
        (X, np.ones(120), "nothing to learn"),
        (0 * X, Y, "constant"),
        (X, [f"${value}" for value in Y], "too many classes"),
    ],
)
def test_hopeless_tables_are_refused(X, y, message):
    with pytest.raises(ValueError, match=message):
        compare(X, y)


def test_results_show_any_labels_as_text():
    labels = np.array([r"$\oops$", "<b>" + "long " * 20, "_hidden"])[np.digitize(Y, [-0.5, 0.5])]
    explorer = your_data.Results(compare(X, labels), method="baseline")
    assert "<b>" not in unpack(Frames(explorer).opening())["wide"].svg
    assert r"$\oops$" in [label.get_text() for label in explorer.check.get_xticklabels()]


@pytest.mark.parametrize("freedom", [4, 10, 20])
def test_matched_methods_have_about_the_freedom_asked_for(freedom):
    for model in matched(X, Y, freedom).values():
        # Leaves come in whole sizes, and the smallest here is 3: one step is a third.
        assert degrees_of_freedom(model) == pytest.approx(freedom, rel=1 / 6)


@pytest.mark.parametrize(
    "truth, winner", [("smooth", "kernel ridge"), ("jumping", "forest"), ("sparse", "forest")]
)
def test_the_contest_shows_progress_and_has_the_winners_that_the_lesson_claims(truth, winner):
    contest = four_methods.Contest(d=10, truth=truth)
    captions = [contest.caption for _ in contest.work(**contest.values)]
    assert captions[0].startswith("Running: 1 of 5")
    assert captions[-1].startswith(f"First: {winner}")


def test_standardising_the_digits_more_than_doubles_the_error():
    images, digits = load_digits(return_X_y=True)
    raw, scaled = (
        KNNClassifier().loo_curve(Z, digits, [1])[0]
        for Z in (images, Standardiser().fit_transform(images))
    )
    assert scaled > 2 * raw

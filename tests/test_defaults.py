"""An estimator that is given no arguments must answer sensibly on ordinary data."""

import numpy as np
import pytest

from knnlab import CentredForest, KernelRidge, LocalLinear, NadarayaWatson, datasets
from knnlab.estimators import kernel_ridge
from knnlab.theory import problems

pytestmark = pytest.mark.filterwarnings("ignore::knnlab.EdgeWarning")


@pytest.mark.parametrize("kernel", kernel_ridge.KERNELS)
def test_kernel_ridge_weighs_penguins_at_least_nearly_as_well_as_a_plane(kernel):
    table, _ = datasets.load_penguins()
    X, mass = table[:, :3], table[:, 3]
    seen = np.random.default_rng(0).random(len(X)) < 0.5
    design = np.c_[np.ones(len(X)), X]
    plane = design @ np.linalg.lstsq(design[seen], mass[seen])[0]
    fit = KernelRidge(kernel=kernel).fit(X[seen], mass[seen]).predict(X)
    assert np.std((fit - mass)[~seen]) < 1.1 * np.std((plane - mass)[~seen])
    assert fit.min() > 2500


def test_kernel_ridge_chooses_what_a_fine_grid_would_and_then_is_that_model():
    X, y = problems.hill().sample(120, 0)
    chosen, lams = KernelRidge().fit(X, y), np.geomspace(1e-3, 10, 60)
    fine = [
        KernelRidge(1, h, intercept=True).loo_curve(X, y, lams) for h in np.geomspace(0.05, 2, 40)
    ]
    assert np.mean((chosen.loo_predict() - y) ** 2) < 1.02 * np.min(fine)
    same = KernelRidge(chosen.lam_, chosen.bandwidth_, intercept=True).fit(X, y)
    assert np.array_equal(same.predict(X), chosen.predict(X))


def test_kernel_ridge_chooses_only_what_was_left_open():
    X, y = problems.wave().sample(60, 0)
    plain = KernelRidge(0.5).fit(X, y)
    assert (plain.lam_, plain.bandwidth_, plain.intercept_) == (0.5, 1, 0)
    assert KernelRidge(bandwidth=0.37).fit(X, y).bandwidth_ == 0.37
    assert KernelRidge(intercept=False).fit(X, y + 3).intercept_ == 0
    searched = KernelRidge(0.5, "loo").fit(X, y)
    assert searched.lam_ == 0.5 and searched.score(X, y) > plain.score(X, y)


def test_kernel_ridge_chooses_on_some_rows_and_fits_all(monkeypatch):
    monkeypatch.setattr(kernel_ridge, "MOST_ROWS_TO_CHOOSE_ON", 100)
    wave = problems.wave()
    X, y = wave.sample(1500, 0)
    order = X[:, 0].argsort()  # the first hundred rows would not do
    model = KernelRidge().fit(X[order], y[order])
    assert model.lam_ == KernelRidge().fit(X, y).lam_
    same = KernelRidge(model.lam_, model.bandwidth_, intercept=True).fit(X, y)
    assert model.predict(X) == pytest.approx(same.predict(X))


@pytest.mark.parametrize("rule", [LocalLinear, KernelRidge])
@pytest.mark.parametrize("noise", [0, 0.1, 0.3])
def test_a_gap_in_the_inputs_makes_no_wild_fit(rule, noise):
    grid = np.linspace(0, 10, 201)
    for rng in np.random.default_rng(0).spawn(12):
        x = rng.uniform(0, 7, 150)
        x += 3 * (x > 4)
        y = np.sin(2 * x) + noise * rng.standard_normal(150)
        assert abs(rule().fit(x, y).predict(grid)).max() < 2 * abs(y).max()


def test_the_guard_acts_only_where_the_slope_is_noisy_and_only_by_default():
    X, y = problems.wave().sample(200, 0)
    guarded, Q = LocalLinear().fit(X, y), [0, 0.5, 1.2]
    w, plain = (
        rule(guarded.bandwidth_).fit(X, y).weights(Q) for rule in (NadarayaWatson, LocalLinear)
    )
    noise = ((plain - w) ** 2).sum(axis=1)
    assert noise[0] < 1 < noise[2]
    assert guarded.weights(Q)[:2] == pytest.approx(plain[:2])
    assert guarded.weights(Q)[2] == pytest.approx((w + (plain - w) / noise[2])[2])


def test_a_centred_forest_stays_among_the_targets_unless_asked_for_the_theorems():
    income, food = datasets.load_engel()
    grid = np.linspace(0, 6000, 200)
    forest = CentredForest(seed=0).fit(income, food)
    assert forest.weights(grid).sum(axis=1) == pytest.approx(1)
    assert np.corrcoef(grid, forest.predict(grid))[0, 1] > 0.8
    for theorems in (CentredForest(seed=0, empty="zero"), CentredForest(seed=0, box=(0, 6000))):
        assert theorems.fit(income, food).predict([4000]) == [0]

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
    monkeypatch.setattr("knnlab.numerics.penalty.MOST_ROWS", 100)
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
    scatter = np.var(y - np.polyval(np.polyfit(X[:, 0], y, 1), X[:, 0]), ddof=2)
    noise = scatter * ((plain - w) ** 2).sum(axis=1) / y.var(ddof=1)
    assert noise[0] < 1 < noise[2]
    assert guarded.weights(Q)[:2] == pytest.approx(plain[:2])
    assert guarded.weights(Q)[2] == pytest.approx((w + (plain - w) / noise[2])[2])


def test_the_guard_leaves_a_plane_alone_however_far_it_reaches():
    assert LocalLinear().fit(range(10), range(0, 20, 2)).predict([15, 50]) == pytest.approx(
        [30, 100]
    )
    X, Q = np.random.default_rng(0).random((2, 30, 20))
    assert LocalLinear().fit(X, X.sum(axis=1)).predict(Q) == pytest.approx(Q.sum(axis=1))


def test_copied_rows_do_not_mislead_kernel_ridge_but_repeated_trials_count():
    X, y = problems.wave().sample(50, 0)
    once, twice = (KernelRidge().fit(X.repeat(n, axis=0), y.repeat(n)) for n in (1, 2))
    assert (twice.lam_, twice.bandwidth_) == (once.lam_, once.bandwidth_)
    x = np.arange(10).repeat(3)
    assert KernelRidge().fit(x, 10 * x).predict([0.5, 8.5]) == pytest.approx([5, 85], rel=0.01)
    x, y = np.repeat([0, 0, 1, 1], [90, 10, 10, 90]), np.repeat([0, 1, 0, 1], [90, 10, 10, 90])
    assert KernelRidge().fit(x, y).predict([0, 1]) == pytest.approx([0.1, 0.9], abs=0.03)
    levels = x + 2 * (np.arange(200) % 10)  # each has both targets, so only their counts tell
    assert KernelRidge().fit(levels, y).score(levels, y) > 0.5


def test_a_linear_kernels_choice_ignores_the_unit_of_x():
    X, y = problems.plane(2).sample(40, 0)
    fits = [KernelRidge(kernel="linear").fit(X * unit, y).predict(X * unit) for unit in (1, 1e9)]
    assert fits[0] == pytest.approx(fits[1])


def test_a_bandwidth_that_rounding_spoils_is_passed_over():
    X, y = problems.wave().sample(50, 0)
    searched, plain = (KernelRidge(1, h, "polynomial").fit(X, y) for h in ("loo", 1))
    assert searched.score(X, y) > plain.score(X, y)


def test_a_linear_kernel_finds_a_small_feature_beside_a_large_one():
    rng = np.random.default_rng(0)
    X = np.c_[rng.normal(3e5, 1e5, 200), rng.integers(2, size=200)]
    assert KernelRidge(kernel="linear").fit(X, 10 * X[:, 1]).score(X, 10 * X[:, 1]) > 0.99


def test_a_centred_forest_spends_no_cuts_on_constant_columns():
    X, y = problems.wave().sample(100, 0)
    wide = np.c_[np.ones((100, 8)), X]
    assert CentredForest().fit(wide, y).predict(wide) == pytest.approx(
        CentredForest().fit(X, y).predict(X)
    )


def test_a_centred_forest_stays_among_the_targets_unless_asked_for_the_theorems():
    income, food = datasets.load_engel()
    grid = np.linspace(0, 6000, 200)
    forest = CentredForest(seed=0).fit(income, food)
    assert forest.weights(grid).sum(axis=1) == pytest.approx(1)
    assert np.corrcoef(grid, forest.predict(grid))[0, 1] > 0.8
    for theorems in (CentredForest(seed=0, empty="zero"), CentredForest(seed=0, box=(0, 6000))):
        assert theorems.fit(income, food).predict([4000]) == [0]

import tracemalloc

import numpy as np
import pytest
from statsmodels.nonparametric.kernel_regression import KernelReg

from knnlab import LocalLinear, NadarayaWatson, datasets
from knnlab.estimators.windows import KERNELS


def test_reference_values(reference):
    assert NadarayaWatson(1).fit([0, 1, 3, 7], [1, 2, 6, 10]).predict([2.2])[0] == reference(
        "nw_point_gauss"
    )
    assert NadarayaWatson(0.01).fit([0, 1], [0, 1]).predict([0.5001])[0] == reference(
        "nw_point_underflow"
    )


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize("rule, kind", [(NadarayaWatson, "lc"), (LocalLinear, "ll")])
@pytest.mark.parametrize("d, h", [(1, 0.005), (1, 0.1), (3, 0.3)])
def test_agrees_with_statsmodels(rule, kind, d, h):
    rng = np.random.default_rng(0)
    X, y, Q = rng.random((600, d)), rng.random(600), rng.random((150, d))
    theirs = KernelReg(y, X, "c" * d, kind, bw=[h] * d).fit(Q)[0]
    assert rule(h).fit(X, y).predict(Q) == pytest.approx(theirs, rel=1e-8)


@pytest.mark.parametrize(
    "kernel, heights",
    [
        ("box", [1, 1, 0, 0]),
        ("epanechnikov", [1, 0.5, 0.36, 0]),
        ("triangular", [1, 1 - 0.5**0.5, 0.2, 0]),
    ],
)
def test_compact_kernels_by_hand(kernel, heights):
    model = NadarayaWatson(1, kernel).fit([[0, 0], [0.5, 0.5], [0.8, 0], [0.6, 0.8]], np.zeros(4))
    assert model.weights([[0, 0]])[0] == pytest.approx(np.divide(heights, sum(heights)))


@pytest.mark.parametrize("kernel", KERNELS)
def test_local_linear_reproduces_a_plane_and_falls_back_on_a_line(kernel):
    rng = np.random.default_rng(0)
    X, Q = rng.random((300, 2)) * [1, 1e-9], rng.random((20, 2)) * [1, 1e-9]
    assert LocalLinear(0.3, kernel).fit(X, X @ [2, 3e9]).predict(Q) == pytest.approx(Q @ [2, 3e9])
    X[:, 1] = X[:, 0]
    means = NadarayaWatson(2, kernel).fit(X, X[:, 0]).predict(Q)
    assert LocalLinear(2, kernel).fit(X, X[:, 0]).predict(Q) == pytest.approx(means)


@pytest.mark.parametrize("rule", [NadarayaWatson, LocalLinear])
def test_extreme_bandwidths_give_the_limits(rule):
    assert rule(1e-300).fit([0, 1, 2], [5, 7, 9]).predict([0.25, 1]) == pytest.approx([5, 7])
    assert rule(1e300).fit([0, 1, 2], [5, 7, 12]).predict([1]) == pytest.approx([8])


@pytest.mark.parametrize("rule", [NadarayaWatson, LocalLinear])
def test_empty_windows_warn_once_and_name_the_bandwidth(rule):
    model = rule(0.75, "box").fit([0, 1, 2], [2, 4, 9])
    with pytest.warns(UserWarning, match=r"bandwidth 0.75.* 2 of 3") as warned:
        assert model.predict([1, 10, 20]) == pytest.approx([4, np.nan, np.nan], nan_ok=True)
    assert len(warned) == 1


@pytest.mark.parametrize("rule", [NadarayaWatson, LocalLinear])
@pytest.mark.parametrize("kernel", ["gaussian", "epanechnikov"])
def test_the_search_does_as_well_as_a_fine_grid(rule, kernel):
    x, y = datasets.load_nile()
    model = rule(kernel=kernel).fit(x, y)
    fine = model.loo_curve(x, y, np.geomspace(1.1, 100, 300))
    assert np.mean((model.loo_predict() - y) ** 2) <= fine.min() * 1.001


def test_the_search_says_when_it_ends_at_an_edge_or_cannot_run():
    x = np.arange(40.0)
    with pytest.warns(UserWarning, match=r"edge of the range.*global"):
        NadarayaWatson().fit(x, (-1) ** x)
    with pytest.warns(UserWarning, match=r"edge of the range.*nearest"):
        NadarayaWatson().fit(x, x**2)
    with pytest.raises(ValueError, match="two different rows"):
        NadarayaWatson().fit([1, 1], [2, 3])
    with pytest.raises(ValueError, match=r"100,000.*subset"):
        NadarayaWatson().fit(np.arange(100_000), np.arange(100_000))


@pytest.mark.parametrize(
    "bad", [{"bandwidth": 0}, {"bandwidth": "auto"}, {"bandwidth": np.nan}, {"kernel": "cosine"}]
)
def test_bad_parameters_are_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        NadarayaWatson(**bad).fit([0, 1], [0, 1])


def test_memory_is_bounded_by_blocks():
    X = np.random.default_rng(0).random((4000, 3))
    tracemalloc.start()
    LocalLinear(0.2).fit(X, X[:, 0]).loo_predict()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(X) ** 2 * 8 / 10


@pytest.mark.filterwarnings("ignore:With bandwidth")
@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("outlier", [5, 1e15])
def test_one_outlier_does_not_set_the_bandwidth(kernel, outlier):
    rng = np.random.default_rng(0)
    X = rng.random((200, 2))
    y = np.sin(6 * X[:, 0]) + 0.3 * rng.standard_normal(200)
    clean = NadarayaWatson(kernel=kernel).fit(X, y).bandwidth_
    X[0, 0] = outlier
    assert clean / 1.5 < NadarayaWatson(kernel=kernel).fit(X, y).bandwidth_ < clean * 1.5


@pytest.mark.parametrize("kernel", KERNELS)
def test_a_huge_constant_column_leaves_the_window_alone(kernel):
    x = np.linspace(0, 1, 30)
    wide = np.column_stack([x, np.full(30, 1.7e18)])
    expected = NadarayaWatson(0.2, kernel).fit(x, x).predict(x)
    assert NadarayaWatson(0.2, kernel).fit(wide, x).predict(wide) == pytest.approx(expected)


def awkward_sample(shape, d):
    """Enough rows for several tiles and for threads."""
    rng = np.random.default_rng(d)
    X = rng.lognormal(0, 2, (2200, d)) if shape == "long tails" else rng.random((2200, d))
    if shape == "far cluster":
        X[:900] += 1e4
    elif shape == "nearly collinear":
        X[:, -1] = X[:, 0] + 1e-4 * X[:, -1]
    return X, np.sin(5 * X[:, 0]) + rng.standard_normal(2200)


@pytest.mark.filterwarnings("ignore:With bandwidth")
@pytest.mark.parametrize("rule", [NadarayaWatson, LocalLinear])
@pytest.mark.parametrize("shape", ["uniform", "long tails", "far cluster", "nearly collinear"])
@pytest.mark.parametrize(
    "d, h, kernel",
    [
        (1, 0.0005, "gaussian"),
        (2, 0.03, "gaussian"),
        (2, 0.1, "triangular"),
        (5, 0.3, "gaussian"),
        (20, 0.03, "gaussian"),
    ],
)
def test_sums_agree_with_weights(rule, shape, d, h, kernel):
    X, y = awkward_sample(shape, d)
    model, Q = rule(h, kernel).fit(X, y), np.vstack([X[::20] + h / 7, X[:5] + 30 * h])
    assert model.predict(Q) == pytest.approx(model.weights(Q) @ y, rel=1e-8, abs=1e-8, nan_ok=True)


@pytest.mark.filterwarnings("ignore:With bandwidth")
@pytest.mark.parametrize("rule", [NadarayaWatson, LocalLinear])
@pytest.mark.parametrize("kernel", ["gaussian", "box"])
def test_leave_one_out_finds_each_row_in_its_tile(rule, kernel):
    X, y = awkward_sample("long tails", 2)
    rows = [0, 63, 64, 1023, 1024, 2199, X[:, 0].argmax()]
    refits = [
        rule(1, kernel).fit(np.delete(X, i, 0), np.delete(y, i)).predict(X[[i]]) for i in rows
    ]
    fits = rule(1, kernel).fit(X, y).loo_predict()
    assert fits[rows] == pytest.approx(np.ravel(refits), nan_ok=True)


def test_a_plane_from_sums_needs_no_table_of_all_the_products():
    X = np.random.default_rng(0).random((100_000, 12))
    model = LocalLinear(0.5).fit(X, X.sum(axis=1))
    tracemalloc.start()
    fits = model.predict(X[:20] / 2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert fits == pytest.approx(X[:20].sum(axis=1) / 2)
    assert peak < 5 * X.nbytes


def test_small_targets_keep_their_digits_beside_large_ones():
    x = np.linspace(0, 1, 500)
    model = NadarayaWatson(0.01).fit(x, np.exp(100 * x))
    assert model.predict(x) == pytest.approx(model.weights(x) @ np.exp(100 * x), rel=1e-9)


def test_leave_one_out_finds_each_row_when_the_products_come_in_parts():
    rng = np.random.default_rng(0)
    X, y = rng.random((5200, 12)), rng.random(5200)
    fits, rows = LocalLinear(0.3).fit(X, y).loo_predict(), [0, 4992, 4993, 5199]
    refits = [
        LocalLinear(0.3).fit(np.delete(X, i, 0), np.delete(y, i)).predict(X[[i]]) for i in rows
    ]
    assert fits[rows] == pytest.approx(np.ravel(refits), rel=1e-9)

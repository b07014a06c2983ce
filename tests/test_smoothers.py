import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from statsmodels.nonparametric.kernel_regression import KernelReg

from knnlab import EdgeWarning, EmptyWindowWarning, LocalLinear, NadarayaWatson, datasets
from knnlab.estimators.kernels import SMOOTHING_KERNELS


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


@pytest.mark.parametrize("kernel", SMOOTHING_KERNELS)
def test_local_linear_reproduces_a_plane_in_any_units(kernel):
    rng = np.random.default_rng(0)
    X, Q = rng.random((300, 2)) * [1, 1e-9], rng.random((20, 2)) * [1, 1e-9]
    assert LocalLinear(0.3, kernel).fit(X, X @ [2, 3e9]).predict(Q) == pytest.approx(Q @ [2, 3e9])


def naive_heights(X, q, h, kernel):
    u = np.linalg.norm(X - q, np.inf if kernel == "box" else 2, axis=1) / h
    return (
        np.exp((u.min() ** 2 - u**2) / 2) if kernel == "gaussian" else SMOOTHING_KERNELS[kernel](u)
    )


def naive_plane(X, y, q, h, kernel):
    """Definition 6.5, by numpy's least squares."""
    root = np.sqrt(naive_heights(X, q, h, kernel))
    design = np.column_stack([np.ones(len(X)), X - q])
    return np.linalg.lstsq(root[:, None] * design, root * y)[0][0]


@pytest.mark.parametrize("kernel", SMOOTHING_KERNELS)
@pytest.mark.parametrize(
    "extra", ["none", "constant", "constant but for rounding", "copy", "dummies"]
)
def test_local_linear_is_least_squares_in_the_directions_that_the_data_determine(kernel, extra):
    rng = np.random.default_rng(0)
    x, kind = rng.random((320, 2)), rng.integers(3, size=320)
    more = {
        "none": x[:, :0],
        "constant": np.full(320, 7),
        "constant but for rounding": np.where(kind, 0.3, 0.1 + 0.2),
        "copy": 1 - 2 * x[:, 0],
        "dummies": np.eye(3)[kind],
    }
    points, y = np.column_stack([x, more[extra]]), np.exp(x).sum(axis=1)[:300] + kind[:300]
    X, Q = points[:300], points[300:]
    expected = [naive_plane(X, y, q, 0.8, kernel) for q in Q]
    assert LocalLinear(0.8, kernel).fit(X, y).predict(Q) == pytest.approx(expected)


def test_a_line_is_level_across_the_direction_in_which_no_row_lies():
    model = LocalLinear(1).fit([[0, 0], [1, 1], [2, 2]], [0, 2, 4])
    assert model.predict([[2, 0], [0, 1]]) == pytest.approx([2, 1])
    steep = LocalLinear(100).fit([[0, 0], [1, 10], [2, 20]], [0, 1, 2])
    assert steep.predict([[1, 10], [11, 9]]) == pytest.approx([1, 1])
    assert LocalLinear(10).fit([[0, 0], [1, 1], [0, 5]], [0, 1, 0]).loo_predict()[
        2
    ] == pytest.approx(2.5)
    assert LocalLinear(1, "box").fit([0.3, 0.1 + 0.2, 9], [0, 1, 5]).predict([0.5]) == [0.5]


@pytest.mark.parametrize("h", [30, 60, 150, 1000])
def test_local_linear_keeps_its_digits_where_one_row_outweighs_the_rest(h):
    x, y = datasets.load_engel()
    lone = x.argmax()
    heights = naive_heights(np.delete(x, lone)[:, None], x[lone], h, "gaussian")
    w, u, v = (
        np.array([*map(Fraction, a)]) for a in (heights, np.delete(x, lone), np.delete(y, lone))
    )
    mean_u, mean_v = w @ u / w.sum(), w @ v / w.sum()
    slope = (w * (u - mean_u)) @ v / (w @ (u - mean_u) ** 2)
    exact = float(mean_v + slope * (Fraction(x[lone]) - mean_u))
    assert LocalLinear(h).fit(x, y).loo_predict()[lone] == pytest.approx(exact)


@pytest.mark.parametrize("d, h", [(2, 0.01), (5, 0.03)])
def test_local_linears_weights_sum_to_one_in_nearly_singular_windows(d, h):
    X, Q = np.random.default_rng(0).random((2, 200, d))
    W = LocalLinear(h).fit(X, X[:, 0]).weights(Q)
    assert (abs(W.sum(axis=1) - 1) <= 1e-14 * abs(W).sum(axis=1)).all()


def test_kernels_by_hand():
    u = np.array([0, -0.5, 0.6, 1, -2])
    by_hand = {
        "gaussian": np.exp([0, -0.125, -0.18, -0.5, -2]),
        "box": [1, 1, 0, 0, 0],
        "epanechnikov": [1, 0.75, 0.64, 0, 0],
        "triangular": [1, 0.5, 0.4, 0, 0],
    }
    for name, K in SMOOTHING_KERNELS.items():
        assert K(u) == pytest.approx(by_hand[name])
        assert K(-0.5) == pytest.approx(by_hand[name][1])


@pytest.mark.parametrize("rule", [NadarayaWatson, LocalLinear])
def test_extreme_bandwidths_give_the_limits(rule):
    assert rule(1e-300).fit([0, 1, 2], [5, 7, 9]).predict([0.25, 1]) == pytest.approx([5, 7])
    assert rule(1e300).fit([0, 1, 2], [5, 7, 12]).predict([1]) == pytest.approx([8])


@pytest.mark.parametrize("rule", [NadarayaWatson, LocalLinear])
def test_empty_windows_warn_once_and_name_the_bandwidth(rule):
    model = rule(0.75, "box").fit([0, 1, 2], [2, 4, 9])
    with pytest.warns(EmptyWindowWarning, match=r"bandwidth 0.75.* 2 of 3") as warned:
        assert model.predict([1, 10, 20]) == pytest.approx([4, np.nan, np.nan], nan_ok=True)
    assert [warning.filename for warning in warned] == [__file__]
    for call in (
        lambda: model.weights([10]),
        model.loo_predict,
        lambda: model.loo_curve([0, 1], [0, 1], [1]),
    ):
        with pytest.warns(EmptyWindowWarning) as warned:
            assert np.isnan(call()).all()
        assert [warning.filename for warning in warned] == [__file__]


@pytest.mark.parametrize("rule", [NadarayaWatson, LocalLinear])
@pytest.mark.parametrize("kernel", ["gaussian", "epanechnikov"])
def test_the_search_does_as_well_as_a_fine_grid(rule, kernel):
    x, y = datasets.load_nile()
    model = rule(kernel=kernel).fit(x, y)
    fine = model.loo_curve(x, y, np.geomspace(1.1, 100, 300))
    assert np.mean((model.loo_predict() - y) ** 2) <= fine.min() * 1.001


def test_the_search_says_when_it_ends_at_an_edge_or_cannot_run():
    x = np.arange(40.0)
    with pytest.warns(EdgeWarning, match=r"edge of the range.*global"):
        NadarayaWatson().fit(x, (-1) ** x)
    with pytest.warns(EdgeWarning, match=r"edge of the range.*nearest"):
        NadarayaWatson().fit(x, x**2)
    with pytest.raises(ValueError, match="two different rows"):
        NadarayaWatson().fit([1, 1], [2, 3])
    with pytest.raises(ValueError, match=r"100,000.*subset"):
        NadarayaWatson().fit(np.arange(100_000), np.arange(100_000))
    with pytest.raises(ValueError, match="can afford 5,000 rows"):
        LocalLinear().fit(np.zeros((5001, 10)), np.zeros(5001))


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


@pytest.mark.filterwarnings("ignore::knnlab.EmptyWindowWarning")
@pytest.mark.parametrize("kernel", SMOOTHING_KERNELS)
@pytest.mark.parametrize("outlier", [5, 1e15])
def test_one_outlier_does_not_set_the_bandwidth(kernel, outlier):
    rng = np.random.default_rng(0)
    X = rng.random((200, 2))
    y = np.sin(6 * X[:, 0]) + 0.3 * rng.standard_normal(200)
    clean = NadarayaWatson(kernel=kernel).fit(X, y).bandwidth_
    X[0, 0] = outlier
    assert clean / 1.5 < NadarayaWatson(kernel=kernel).fit(X, y).bandwidth_ < clean * 1.5


@pytest.mark.parametrize("kernel", SMOOTHING_KERNELS)
def test_a_huge_constant_column_leaves_the_window_alone(kernel):
    x = np.linspace(0, 1, 30)
    wide = np.column_stack([x, np.full(30, 1.7e18)])
    expected = NadarayaWatson(0.2, kernel).fit(x, x).predict(x)
    assert NadarayaWatson(0.2, kernel).fit(wide, x).predict(wide) == pytest.approx(expected)


def awkward_sample(shape, d):
    """Enough rows for several blocks and for threads."""
    rng = np.random.default_rng(d)
    X = rng.lognormal(0, 2, (2200, d)) if shape == "long tails" else rng.random((2200, d))
    if shape == "far cluster":
        X[:900] += 1e4
    elif shape == "nearly collinear":
        X[:, -1] = X[:, 0] + 1e-4 * X[:, -1]
    return X, np.sin(5 * X[:, 0]) + rng.standard_normal(2200)


@pytest.mark.parametrize("shape", ["uniform", "long tails", "far cluster", "nearly collinear"])
@pytest.mark.parametrize(
    "d, h, kernel",
    [
        (1, 0.0005, "gaussian"),
        (2, 0.03, "gaussian"),
        (2, 0.1, "triangular"),
        (3, 0.4, "box"),
        (50, 2, "gaussian"),
        (5, 0.3, "gaussian"),
        (20, 0.03, "gaussian"),
    ],
)
def test_the_weights_are_the_kernels_heights_on_awkward_samples(shape, d, h, kernel):
    X, y = awkward_sample(shape, d)
    Q = X[::10] + h / (7 * d)
    K = np.array([naive_heights(X, q, h, kernel) for q in Q])
    W = NadarayaWatson(h, kernel).fit(X, y).weights(Q)
    np.testing.assert_allclose(W, K / K.sum(axis=1, keepdims=True), rtol=1e-8, atol=1e-300)


@pytest.mark.filterwarnings("ignore::knnlab.EmptyWindowWarning")
@pytest.mark.parametrize("rule", [NadarayaWatson, LocalLinear])
@pytest.mark.parametrize("kernel", ["gaussian", "box"])
def test_leave_one_out_finds_each_row_in_its_block(rule, kernel):
    X, y = awkward_sample("long tails", 2)
    rows = [0, 63, 64, 1023, 1024, 2199, X[:, 0].argmax()]
    refits = [
        rule(1, kernel).fit(np.delete(X, i, 0), np.delete(y, i)).predict(X[[i]]) for i in rows
    ]
    fits = rule(1, kernel).fit(X, y).loo_predict()
    assert fits[rows] == pytest.approx(np.ravel(refits), nan_ok=True)


def test_a_plane_needs_no_table_of_all_the_products():
    X = np.random.default_rng(0).random((100_000, 12))
    model = LocalLinear(0.5).fit(X, X.sum(axis=1))
    tracemalloc.start()
    fits = model.predict(X[:20] / 2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert fits == pytest.approx(X[:20].sum(axis=1) / 2)
    assert peak < 12 * X.nbytes


def test_small_targets_keep_their_digits_beside_large_ones():
    x = np.linspace(0, 1, 500)
    model = NadarayaWatson(0.01).fit(x, np.exp(100 * x))
    assert model.predict(x) == pytest.approx(model.weights(x) @ np.exp(100 * x), rel=1e-9)

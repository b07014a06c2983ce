"""The small primitives against naive code. The search has a file of its own."""

import time

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from knnlab.numerics.bandwidth import best_bandwidths
from knnlab.numerics.blocks import blocks, by_blocks, in_threads, product
from knnlab.numerics.distances import Distances
from knnlab.numerics.planes import tilt
from knnlab.numerics.ridge import RidgeSystem, loo_errors
from knnlab.numerics.rows import grouped, shuffled

seeds = st.integers(0, 2**32)


def test_results_keep_the_order_of_the_parts():
    def work(part):
        time.sleep(0.002 * (part.start % 3))
        return part.start

    assert in_threads(work, blocks(30, 1, 1)) == list(range(30))


@pytest.mark.parametrize("failing", [0, 1])
@pytest.mark.parametrize("error", [ValueError, KeyboardInterrupt])
def test_an_error_reaches_the_caller_and_stops_the_other_threads(failing, error):
    started = []

    def work(part):
        started.append(part)
        time.sleep(0.01)
        if part.start == failing:
            raise error

    with pytest.raises(error):
        in_threads(work, blocks(1000, 1, 1))
    assert len(started) < 1000


@pytest.mark.parametrize("d", [1, 60])
def test_blocks_give_the_whole_table(d):
    X, Q = (np.random.default_rng(0).random((n, d)) for n in (900, 700))
    np.testing.assert_allclose(by_blocks(lambda rows: Q[rows] @ X.T, (700, 900), X), Q @ X.T)


@given(seeds, st.sampled_from([0, 1e18]))
def test_groups_hold_equal_rows_with_equal_labels(seed, constant):
    rng = np.random.default_rng(seed)
    X, y = np.c_[np.full(60, constant), rng.integers(3, size=(60, 2))], rng.integers(2, size=60)
    first, group = grouped(X, y)
    table = np.c_[X, y]
    assert np.array_equal(table[first][group], table)
    assert len(first) == len(np.unique(table, axis=0))


@given(seeds)
def test_a_shuffle_forgets_the_order_of_the_rows(seed):
    table = np.random.default_rng(seed).integers(3, size=(20, 3))
    one, other = (
        t[shuffled(t[:, 1:], t[:, 0], np.random.default_rng(0))] for t in (table, table[::-1])
    )
    assert np.array_equal(one, other)
    assert sorted(one.tolist()) == sorted(table.tolist())


@given(seeds, st.sampled_from([1e-3, 0.5, 40]), st.sampled_from([0, 1e9]))
def test_lengths_are_distances_over_the_bandwidth(seed, h, offset):
    X, Q = np.random.default_rng(seed).integers(9, size=(2, 12, 3)) / 8
    for kernel, order, most in [
        ("gaussian", 2, 1400),
        ("laplace", 2, np.inf),
        ("box", np.inf, np.inf),
    ]:
        u = Distances(X + offset, kernel).lengths(Q + offset, h)
        naive = np.linalg.norm(Q[:, None] - X, order, axis=2) / h
        assert u**2 == pytest.approx(np.minimum(naive**2, most), abs=1e-10)


@given(seeds, st.integers(1, 8))
def test_the_tilt_is_its_formula_with_a_pseudo_inverse(seed, m):
    rng = np.random.default_rng(seed)
    X, x, w = rng.random((m, 3)), rng.random(3), rng.dirichlet(np.full(m, 5))
    C = np.cov(X.T, aweights=w, bias=True) if m > 1 else np.zeros((3, 3))
    naive = w * ((X - w @ X) @ np.linalg.pinv(C, 1e-12) @ (x - w @ X))
    assert tilt(w[None], x[None], Distances(X, "box"))[0] == pytest.approx(naive, abs=1e-7)


@given(seeds, st.booleans())
def test_the_ridge_system_is_the_inverse_of_the_bordered_matrix(seed, intercept):
    rng = np.random.default_rng(seed)
    features, y, K = rng.random((6, 4)), rng.random(6), rng.random((3, 6))
    G, border = features @ features.T, np.full((6, 1), float(intercept))
    inverse = np.linalg.inv(np.block([[G + 0.3 * np.eye(6), border], [border.T, 1.0 - intercept]]))
    *alpha, b = inverse[:, :6] @ y
    diagonal, system = inverse.diagonal()[:6], RidgeSystem(G.copy(), 0.3, intercept)
    assert system.intercept(y) == pytest.approx(b)
    assert system.solve(y - b) == pytest.approx(alpha)
    assert system.weights(K.copy()) == pytest.approx(np.c_[K, np.ones(3)] @ inverse[:, :6])
    assert system.inverse_diagonal() == pytest.approx(diagonal)
    errors = loo_errors(G, y, np.array([0.3]), intercept)
    assert errors == pytest.approx([np.mean((alpha / diagonal) ** 2)])


@given(st.floats(0.02, 50))
def test_the_bandwidth_search_finds_the_deeper_of_two_dips(best):
    def error(h):
        return min(1 + np.log(h / best) ** 2, 1.5 + np.log(h) ** 2)

    found = best_bandwidths(error, 0.01, 100, points=2, halvings=5)
    assert abs(np.log2(found / best)).max() <= 2**-6 + 0.002  # half the last step, or a tie


@pytest.mark.parametrize("rows, inner", [(1, 4), (1, 50), (3, 4)])
def test_a_product_in_parts_is_the_product(rows, inner):
    rng = np.random.default_rng(0)
    A, B = rng.random((rows, inner)), rng.random((inner, 150_001))
    np.testing.assert_allclose(product(A, B), A @ B)

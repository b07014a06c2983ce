"""The quick ways of searching must find what a plain sort of all distances finds."""

from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from knnlab.numerics import kd_tree, selection
from knnlab.numerics.search import NORM_ORDERS, Search


def search_by(X, metric="euclidean", tree=False, exact=True):
    """Each row is its own class, so that no copies are grouped."""
    with patch.object(kd_tree, "pays", lambda X: tree):
        return Search(X, np.arange(len(X)), metric, exact)


def seats_table(X, Q, k, metric, tree, exact=True):
    search = search_by(X, metric, tree, exact)
    return search.nearest(Q, k, lambda near: search.by_row(near, near.seats()))


@given(st.integers(0, 2**32), st.integers(1, 300), st.integers(1, 40), st.sampled_from([3, 1000]))
def test_selection_agrees_with_sorting_across_tiles_groups_and_ties(seed, m, k, levels):
    rng, k = np.random.default_rng(seed), min(k, m)
    left, right = (rng.integers(levels, size=(n, 2)).astype(float) for n in (5, m))
    with patch.multiple(selection, WIDE=20, TILE_ENTRIES=5 * 97):
        values, columns = selection.smallest_products(left, right, k)
    table = left @ right.T
    assert np.array_equal(values, np.sort(table)[:, :k])
    assert np.array_equal(values, np.take_along_axis(table, columns, axis=1))
    assert np.diff(np.sort(columns)).all()


@pytest.mark.parametrize("metric", NORM_ORDERS)
@pytest.mark.parametrize("d", [1, 5, 40])
@pytest.mark.parametrize("data", ["plain", "offset", "outlier", "clusters", "far apart", "rounded"])
def test_tree_and_scan_agree(metric, d, data):
    points = np.random.default_rng(d).standard_normal((900, d))
    if data == "offset":
        points += 1e9
    elif data == "outlier":
        points[0] *= 1e25
    elif data in ("clusters", "far apart"):
        points[::2] += 1e4 if data == "clusters" else 1e9
    elif data == "rounded":
        points = points.round() / 10
    X, Q = points[:800], points[800:]
    expected = seats_table(X, Q, 7, metric, tree=True)
    for tree, exact in [(True, False), (False, True), (False, False)]:
        assert np.array_equal(seats_table(X, Q, 7, metric, tree, exact), expected)


@pytest.mark.parametrize("m, d", [(60, 9), (4000, 30), (300, 784)])
@pytest.mark.parametrize("step", [1e-10, 1e-7, 1e-5, 1e-3])
def test_the_scan_orders_rows_that_single_precision_cannot(m, d, step):
    rng = np.random.default_rng(0)
    query, directions, rank = rng.random((1, d)), rng.standard_normal((m, d)), rng.permutation(m)
    radius = (1 + step * rank) / np.linalg.norm(directions, axis=1)
    search = search_by(query + radius[:, None] * directions, exact=False)
    assert search.nearest(query, 10, lambda near: rank[near.y[:, :10]]).tolist() == [[*range(10)]]
    assert (search.nearest(query, 10, lambda near: np.diff(near.distance[:, :11])) > 0).all()


def test_exact_distances_have_double_precision():
    rng = np.random.default_rng(0)
    X, Q = rng.random((5000, 50)), rng.random((1500, 50))
    expected = np.sort(cdist(Q, X))[:, :5]
    found = search_by(X).nearest(Q, 5, lambda near: near.distance[:, :5])
    np.testing.assert_allclose(found, expected, rtol=1e-13)


def test_the_tree_is_chosen_for_a_surface_and_not_for_data_that_fill_their_space():
    rng = np.random.default_rng(0)
    surface, cloud = np.sin(rng.random((20_000, 2)) @ rng.random((2, 12))), rng.random((20_000, 12))
    half_copies = cloud * rng.integers(2, size=(20_000, 1))
    assert kd_tree.pays(surface)
    assert not any(map(kd_tree.pays, [cloud, half_copies, np.vstack([surface, cloud]), 0 * cloud]))


@pytest.mark.parametrize("labels", [float, int])
def test_copies_are_searched_as_one_however_many_there_are(labels):
    rng = np.random.default_rng(0)
    X, y = rng.integers(2, size=(20_000, 2)) * 1.0, rng.integers(3, size=20_000).astype(labels)
    listed = []
    Search(X, y, "euclidean").visit_left_out(60, lambda near: listed.append(near.group.size))
    assert sum(listed) <= len(X) * 4 * 3

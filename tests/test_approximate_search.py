"""Lesson 12: the bounds against simulation, and the searches against brute force."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import Delaunay
from scipy.stats import chi2
from statistics_checks import assert_matches

from knnlab.explorers import attention, searching
from knnlab.theory import approximate_search as search
from knnlab.theory.simulation import mean_of


def test_the_formulas_by_hand():
    assert search.distortion_bound(32, 0.5) == pytest.approx(2 / np.e)
    assert search.directions_needed(10, 0.5, 0.1) == pytest.approx(32 * np.log(1000))
    assert search.meeting_chance(np.pi / 2, bits=2, tables=2) == pytest.approx(7 / 16)
    assert 1 / 800 < 4950 * search.distortion_bound(1000, 0.3) < 1 / 690


def test_the_distortion_bound_is_above_the_exact_tails():
    r, epsilon = np.array([1, 10, 100, 1000])[:, None], np.linspace(0.01, 0.99, 50)
    exact = chi2.sf((1 + epsilon) * r, r) + chi2.cdf((1 - epsilon) * r, r)
    assert (exact <= search.distortion_bound(r, epsilon)).all()


def test_hashing_in_many_dimensions_meets_as_often_as_claimed():
    rng = np.random.default_rng(0)
    u = rng.standard_normal(20)
    v = u + rng.standard_normal(20)
    angle = np.arccos(u @ v / np.linalg.norm(u) / np.linalg.norm(v))
    normals = rng.standard_normal((3000, 3, 4, 20))
    meets = ((normals @ u > 0) == (normals @ v > 0)).all(axis=2).any(axis=1)
    assert_matches(mean_of(meets), search.meeting_chance(angle, bits=4, tables=3))


@given(st.integers(0, 1000), st.integers(1, 6))
def test_beam_search_is_the_plain_algorithm(seed, beam):
    X = np.random.default_rng(seed).random((31, 3))
    links, distance = search.neighbour_graph(X[1:], 3), np.linalg.norm(X[1:] - X[0], axis=1)
    measured, opened = {0}, []
    while left := [p for p in sorted(measured, key=distance.item)[:beam] if p not in opened]:
        opened.append(left[0])
        measured.update(links[left[0]])
    assert [point for point, _ in search.beam_search(links, distance, 0, beam)] == opened


@given(st.integers(0, 1000))
def test_greedy_search_is_never_trapped_if_touching_cells_are_linked(seed):
    query, *points = np.random.default_rng(seed).random((26, 2))
    starts, others = Delaunay(points).vertex_neighbor_vertices
    links = [row.tolist() for row in np.split(others, starts[1:-1])]
    distance = np.linalg.norm(points - query, axis=1)
    *_, (last, _) = search.beam_search(links, distance, 0, beam=1)
    assert last == distance.argmin()


@pytest.mark.parametrize("seed", range(4))
def test_the_lake_traps_greedy_search_and_not_a_wide_beam(seed):
    walk = searching.GraphWalk(seed)
    assert "true nearest" not in walk.stage(walk.presets["greedy"])
    assert "true nearest" in walk.stage(walk.presets["a beam of 16"])


def test_in_the_same_columns_the_intrinsic_dimension_sets_every_methods_cost():
    race = searching.Recall()
    low, digits, high, full = (
        np.quantile([*race.costs(d).values()], 0.9, axis=1, method="inverted_cdf")
        for d in (4, None, 16, 64)
    )
    assert (low < digits).all() and (digits < high).all() and (2 * high < full).all()
    assert (digits < race.M / 5).all()


@pytest.mark.parametrize("h", attention.Attention.HS[::3])
def test_attention_is_nadaraya_watson_only_with_equal_keys_and_the_root_of_tau(h):
    explorer, tau = attention.Attention(), round(h**2, 2)
    assert "are the same" in explorer.stage({"tau": tau, "h": h})
    assert "differ" in explorer.stage({"tau": tau, "h": h, "length": 1.2})
    assert "differ" in explorer.stage({"tau": tau, "h": 0.2})


def test_with_no_contrast_the_rough_methods_fail_and_the_graph_does_not():
    def work(offset):
        rng = np.random.default_rng(0)
        table = np.zeros((1174, 64))
        table[:, :8] = rng.random((1174, 8))
        table[1024:, 8:] = offset * rng.standard_normal((150, 56))  # at right angles to the data
        table = table @ np.linalg.qr(rng.standard_normal((64, 64)))[0]
        table = (table - table.min()) / np.ptp(table)
        costs = search.costs_to_find(table[:1024], table[1024:], rng)
        return np.quantile([*costs.values()], 0.9, axis=1, method="inverted_cdf")

    *rough, graph = work(offset=1) / work(offset=0)
    assert min(rough) > 3 and graph == 1


def test_every_row_tied_for_the_last_link_gets_one():
    square = np.array([[0.0, 0], [0, 1], [1, 1], [1, 0]])
    assert search.neighbour_graph(square, 1) == [[1, 3], [0, 2], [1, 3], [0, 2]]

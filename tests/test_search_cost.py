import numpy as np
import pytest
from scipy.spatial.distance import cdist

from knnlab.theory.search_cost import MedianTree


@pytest.mark.parametrize("d", [1, 2, 7])
def test_leaves_tile_the_cube_and_the_nearest_point_is_in_an_opened_one(d):
    rng = np.random.default_rng(0)
    tree, Q = MedianTree(rng.random((256, d))), rng.random((50, d))
    inside = tree.X[tree.members]
    assert ((tree.low[:, None] <= inside) & (inside <= tree.high[:, None])).all()
    assert (tree.high - tree.low).prod(axis=1).sum() == pytest.approx(1)
    for opened, nearest in zip(tree.must_open(Q), cdist(Q, tree.X).argmin(axis=1)):
        assert nearest in tree.members[opened]


def test_a_tree_skips_most_points_in_low_dimension_and_few_in_high():
    rng = np.random.default_rng(0)
    low, high = (
        MedianTree(rng.random((512, d))).distances_computed(rng.random((99, d))) for d in (2, 20)
    )
    assert low.mean() < 0.1 * 512
    assert high.mean() > 0.9 * 512


def test_rows_with_equal_values_keep_their_order_on_every_machine():
    x = np.random.default_rng(0).integers(3, size=256) / 2
    assert MedianTree(x[:, None]).members.ravel().tolist() == sorted(range(256), key=x.item)

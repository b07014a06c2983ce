import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import neighbors

from knnlab import KNNClassifier, KNNRegressor, KNNRule
from knnlab.numerics.search import NORM_ORDERS


@st.composite
def lattice_problems(draw):
    """Small whole coordinates, so that ties and duplicates abound, on either search method."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    m, d = draw(st.integers(2, 40)), draw(st.sampled_from([1, 2, 3, 12, 45]))
    side = draw(st.sampled_from([2, 3, 10]))
    parameters = {
        "k": draw(st.integers(1, m - 1)),
        "weighting": draw(st.sampled_from(["uniform", "distance"])),
        "metric": draw(st.sampled_from(list(NORM_ORDERS))),
    }
    X, Q = rng.integers(side, size=(m, d)), rng.integers(side, size=(8, d))
    return X, rng.integers(3, size=m), Q, parameters


def naive_weights(X, q, k, weighting, metric):
    distance = np.linalg.norm(X - q, NORM_ORDERS[metric], axis=1).tolist()
    kth = sorted(distance)[k - 1]
    share = Fraction(k - sum(r < kth for r in distance), distance.count(kth))
    weight = [1 if r < kth else share if r == kth else 0 for r in distance]
    if weighting == "distance":
        weight = [r == 0 if 0 in distance else w / r for w, r in zip(weight, distance)]
    return np.array(weight, dtype=float) / float(sum(weight)), np.array(distance)


def naive_label(X, y, q, **parameters):
    weight, distance = naive_weights(X, q, **parameters)
    return min(set(y), key=lambda c: (-round(weight @ (y == c), 9), distance[y == c].min(), c))


def test_reference_values(reference):
    for weighting, name in [("uniform", "knn_mean"), ("distance", "knn_inverse_distance")]:
        model = KNNRegressor(3, weighting).fit([0, 1, 3, 7], [1, 2, 6, 10])
        assert model.predict([2.2])[0] == reference(name)


@given(lattice_problems())
def test_agrees_with_the_naive_rule(problem):
    X, y, Q, parameters = problem
    W = np.array([naive_weights(X, q, **parameters)[0] for q in Q])
    mean, vote = KNNRegressor(**parameters).fit(X, y), KNNClassifier(**parameters).fit(X, y)
    assert mean.weights(Q) == pytest.approx(W)
    assert mean.predict(Q) == pytest.approx(W @ y)
    assert vote.predict_proba(Q) == pytest.approx(W @ (y[:, None] == vote.classes_))
    assert list(vote.predict(Q)) == [naive_label(X, y, q, **parameters) for q in Q]


@given(
    lattice_problems(),
    st.sampled_from([(1, 0), (0.1, 0), (0.1, 7.3), (1, 1e9), (1, 1.7e15), (1e-200, 0), (3e200, 0)]),
)
def test_ignores_order_shift_and_scale(problem, change):
    X, y, Q, parameters = problem
    scale, shift = change
    rng = np.random.default_rng(0)
    rows, columns = rng.permutation(len(X)), rng.permutation(X.shape[1])
    if shift > 1e12:  # whole numbers are exact here, but square roots are closer than a spacing
        X, Q, columns = X[:, :1], Q[:, :1], [0]
    for rule in (KNNRegressor, KNNClassifier):
        moved = rule(**parameters).fit(X[rows][:, columns] * scale + shift, y[rows])
        expected = rule(**parameters).fit(X, y).predict(Q)
        assert moved.predict(Q[:, columns] * scale + shift) == pytest.approx(expected)


def test_a_tie_in_decimals_survives_a_large_offset():
    model = KNNRegressor(1).fit(np.array([0.1, 0.3, 0.9]) + 1e9, [10, 20, 90])
    assert model.predict([1e9 + 0.2]) == [15]


def test_a_huge_constant_column_makes_no_ties():
    X = np.column_stack([np.full(3, 1e18), [0.1, 0.2, 0.4]])
    assert KNNRegressor(1).fit(X, [1, 2, 3]).predict([[1e18, 0.19]]) == [2]


@given(lattice_problems())
def test_leave_one_out_equals_refitting(problem):
    X, y, _, parameters = problem
    ks = sorted({1, (parameters["k"] + 1) // 2, parameters["k"]}, reverse=True)
    for rule, loss in [(KNNRegressor, np.square), (KNNClassifier, lambda gap: gap != 0)]:
        model = rule(**parameters)
        refits = [
            model.fit(np.delete(X, i, 0), np.delete(y, i)).predict(X[[i]])[0] for i in range(len(X))
        ]
        assert model.fit(X, y).loo_predict() == pytest.approx(refits)
        each = [loss(rule(**parameters | {"k": k}).fit(X, y).loo_predict() - y).mean() for k in ks]
        assert model.loo_curve(X, y, ks) == pytest.approx(each)


@pytest.mark.parametrize("d", [2, 30])
@pytest.mark.parametrize("weighting", ["uniform", "distance"])
@pytest.mark.parametrize("metric", NORM_ORDERS)
def test_agrees_with_scikit_learn(d, weighting, metric):
    rng = np.random.default_rng(0)
    X, y, Q = rng.random((3000, d)), rng.random(3000), rng.random((2000, d))
    theirs = neighbors.KNeighborsRegressor(6, weights=weighting, metric=metric).fit(X, y)
    assert KNNRegressor(6, weighting, metric).fit(X, y).predict(Q) == pytest.approx(
        theirs.predict(Q)
    )


@pytest.mark.parametrize("d, spread", [(20, 1), (2, 0)], ids=["scan", "all tied"])
def test_memory_is_bounded_by_blocks(d, spread):
    X = spread * np.random.default_rng(0).random((6000, d))
    model = KNNRegressor(5).fit(X, X[:, 0])
    tracemalloc.start()
    model.predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(X) ** 2 * 8 / 4


def test_the_curve_counts_a_pair_of_copies_twice_where_nothing_else_ties():
    x = np.repeat([0, 1, 3, 7, 15], [5, 2, 1, 2, 1])
    y, ks = np.arange(11.0) ** 2, range(1, 11)
    each = [np.mean((KNNRegressor(k).fit(x, y).loo_predict() - y) ** 2) for k in ks]
    assert [KNNRegressor().loo_curve(x, y, [k])[0] for k in ks] == pytest.approx(each)


def test_loo_curve_leaves_a_fitted_model_alone():
    model = KNNRegressor(1).fit([0, 1], [5, 6])
    model.loo_curve([0, 1, 2, 3], [0, 0, 0, 0], [1, 2])
    assert model.predict([0]) == [5]


def test_general_rule_sees_the_query_and_its_pairs_in_order():
    model = KNNRule(lambda x, X, y: [*x, *X[:, 0], *y], k=2).fit([0, 1, 3, 7], [1, 2, 6, 10])
    assert model.predict([2.2]).tolist() == [[2.2, 3, 1, 6, 2]]


def test_general_rule_seats_ties_at_random_whatever_the_row_order():
    X, y = np.array([1.0, 1, -1, 5]), np.array([0, 1, 2, 3])
    picks = []
    for seed in range(300):
        rule = KNNRule(lambda x, X, y: y[0], k=1, seed=seed)
        picks.append(rule.fit(X, y).predict([0])[0])
        assert rule.fit(X[::-1], y[::-1]).predict([0])[0] == picks[-1]
    assert np.bincount(picks) == pytest.approx([100] * 3, abs=4 * np.sqrt(300 * 2 / 9))


def test_ties_do_not_chain_across_evenly_spaced_rows():
    nanoseconds = 1.7e18 + 512 * np.arange(1000)
    model = KNNRegressor(1).fit(nanoseconds, np.arange(1000))
    assert model.predict(nanoseconds[[100, 900]]) == pytest.approx([100, 900])


@pytest.mark.parametrize("rule", [KNNRegressor, KNNClassifier])
@pytest.mark.parametrize("constant", [0, 1e18], ids=["plain", "one column hides the others"])
def test_repeated_queries_get_their_own_answers(rule, constant):
    rng = np.random.default_rng(0)
    points = np.column_stack([np.full(260, constant), rng.integers(4, size=(260, 2))])
    model, Q = rule(3).fit(points[:200], rng.integers(3, size=200)), points[200:]
    assert model.predict(Q) == pytest.approx([model.predict([q])[0] for q in Q])


@pytest.mark.parametrize("weighting", ["uniform", "distance"])
@pytest.mark.parametrize("d", [2, 12])
def test_leave_one_out_among_crowds_of_copies_and_lone_rows(weighting, d):
    rng = np.random.default_rng(0)
    X = rng.integers(3, size=(20, d)).repeat([1, 2, 9, 1] * 5, axis=0)
    y, ks = rng.integers(3, size=len(X)), [1, 2, 8, 9, 20, len(X) - 1]
    others = [(np.delete(X, i, 0), np.delete(y, i), X[i]) for i in range(len(X))]
    means, votes = (
        np.array(
            [
                [rule(*rest, k=k, weighting=weighting, metric="euclidean") for rest in others]
                for k in ks
            ]
        )
        for rule in (lambda X, y, q, **rest: naive_weights(X, q, **rest)[0] @ y, naive_label)
    )
    assert KNNRegressor(8, weighting).fit(X, y).loo_predict() == pytest.approx(means[2])
    assert KNNRegressor(1, weighting).loo_curve(X, y, ks) == pytest.approx(
        ((means - y) ** 2).mean(1)
    )
    assert KNNClassifier(1, weighting).loo_curve(X, y, ks) == pytest.approx((votes != y).mean(1))

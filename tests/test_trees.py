import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import ensemble, tree
from statistics_checks import assert_matches

from knnlab import (
    CentredForest,
    ClassificationForest,
    ClassificationTree,
    RandomForest,
    RegressionTree,
    datasets,
)
from knnlab.estimators.impurities import IMPURITIES
from knnlab.theory import problems
from knnlab.theory.simulation import mean_of, simulate


def naive_tree(X, y, q, cost, min_leaf, depth):
    """The targets in q's leaf, by plain recursion."""
    cuts = []
    for j in range(X.shape[1]):
        values = np.unique(X[:, j])
        for t in (values[1:] + values[:-1]) / 2:
            left = X[:, j] <= t
            if min(left.sum(), (~left).sum()) >= min_leaf:
                cuts.append((round(cost(y[left]) + cost(y[~left]), 9), j, t))
    if not cuts or depth == 0 or len(set(y)) == 1:
        return y
    _, j, t = min(cuts)
    side = (X[:, j] <= t) == (q[j] <= t)
    return naive_tree(X[side], y[side], q, cost, min_leaf, depth - 1)


@given(
    st.integers(0, 2**32),
    st.integers(1, 30),
    st.integers(1, 3),
    st.sampled_from([0, 1, 3, 99]),
    st.sampled_from([None, *IMPURITIES]),
)
def test_agrees_with_plain_recursion(seed, m, min_leaf, depth, impurity):
    rng = np.random.default_rng(seed)
    X, y, Q = rng.integers(5, size=(m, 3)), rng.integers(3, size=m), rng.integers(5, size=(5, 3))

    def cost(y):
        return len(y) * (IMPURITIES[impurity](np.bincount(y) / len(y)) if impurity else y.var())

    leaves = [naive_tree(X, y, q, cost, min_leaf, depth) for q in Q]
    if impurity:
        got = ClassificationTree(depth, min_leaf, impurity).fit(X, y).predict(Q)
        assert got.tolist() == [np.bincount(leaf).argmax() for leaf in leaves]
    else:
        got = RegressionTree(depth, min_leaf).fit(X, y).predict(Q)
        assert got == pytest.approx([leaf.mean() for leaf in leaves])


def test_reference_split(reference):
    x, y = [1, 2, 3, 4, 5, 6], [1, 2, 1, 5, 6, 8]
    stump = RegressionTree(max_depth=1).fit(x, y)
    assert np.sum((stump.predict(x) - y) ** 2) == reference("tree_best_split_sse")
    assert stump.nodes_.threshold[0] == pytest.approx(3.5)


@pytest.mark.parametrize("impurity", ["gini", "entropy"])
def test_classification_agrees_with_scikit_learn(impurity):
    X, y = problems.shore().sample(500, 0)
    theirs = tree.DecisionTreeClassifier(criterion=impurity, max_depth=3, min_samples_leaf=20)
    ours = ClassificationTree(3, 20, impurity).fit(X, y)
    assert ours.predict_proba(X) == pytest.approx(theirs.fit(X, y).predict_proba(X))


def test_each_tree_of_a_forest_is_scikit_learns_tree_on_its_draw():
    X, y = problems.wave(4).sample(3000, 0)
    X = X.astype(np.float32)  # scikit-learn's trees see no more than this
    forest = RandomForest(25, min_leaf=8, seed=0).fit(X, y)
    assert (forest.counts_.sum(axis=1) == 3000).all()
    for counts, ours in zip(forest.counts_[::6], forest.tree_predictions(X)[::6]):
        theirs = tree.DecisionTreeRegressor(min_samples_leaf=8).fit(X, y, sample_weight=counts)
        assert ours[counts > 0] == pytest.approx(theirs.predict(X[counts > 0]))


def test_a_voting_tree_counts_a_row_as_often_as_it_drew_it():
    X, y = problems.shore().sample(500, 0)
    X = X.astype(np.float32)
    forest = ClassificationForest(1, min_leaf=30, seed=0).fit(X, y)
    (counts,) = forest.counts_
    theirs = tree.DecisionTreeClassifier(min_samples_leaf=30).fit(X, y, sample_weight=counts)
    assert forest.predict_proba(X[counts > 0]) == pytest.approx(theirs.predict_proba(X[counts > 0]))


def test_random_features_give_the_risk_of_scikit_learns_forest():
    problem = problems.wave(5)

    def difference(rng):
        (X, y), Q = problem.sample(150, rng), problem.inputs(200, rng)
        theirs = ensemble.RandomForestRegressor(
            10, min_samples_leaf=5, max_features=2, random_state=rng.integers(2**31)
        )
        ours, theirs = (
            np.mean((model.fit(X, y).predict(Q) - problem.f(Q)) ** 2)
            for model in (RandomForest(10, 5, 2, rng), theirs)
        )
        return ours - theirs

    assert_matches(simulate(difference, 60, seed=0), 0)


def test_a_small_step_is_found_beside_a_huge_one():
    y = np.array([0, 0, 1e-9, 1e-9, 1e9, 1e9, 3e9, 3e9])
    assert RegressionTree(max_depth=3).fit(range(8), y).predict(range(8)).tolist() == y.tolist()


def test_neighbouring_floats_can_be_separated():
    x = [1.0, np.nextafter(1, 2)]
    assert RegressionTree().fit(x, [0, 1]).predict(x).tolist() == [0, 1]


def test_out_of_bag_uses_only_trees_that_did_not_see_the_row():
    X, y = problems.wave(2).sample(40, 0)
    forest = RandomForest(3, seed=0).fit(X, y)
    each = forest.tree_predictions(X)
    expected = [
        each[c == 0, i].mean() if (c == 0).any() else np.nan for i, c in enumerate(forest.counts_.T)
    ]
    assert np.isnan(expected).any()
    assert forest.oob_predict() == pytest.approx(expected, nan_ok=True)


def test_features_drawn_once_per_tree_stay_at_their_limit(reference):
    problem = problems.plane(2, noise=0)
    (X, y), Q = problem.sample(4000, 0), problem.inputs(4000, 1)
    per_split, per_tree = (
        RandomForest(100, 60, 1, 0, features_per=per).fit(X, y) for per in ("split", "tree")
    )
    risks = [np.mean((forest.predict(Q) - problem.f(Q)) ** 2) for forest in (per_split, per_tree)]
    assert risks[0] < 1 / 240
    # Sharing 100 trees between two features, and leaves of 60, each add a few per cent.
    assert risks[1] == pytest.approx(reference("subspace_forest_limit").expected, rel=0.15)


def test_a_constant_column_does_not_stop_a_tree():
    X = np.column_stack([np.zeros(20), np.arange(20)])
    forest = RandomForest(5, 1, max_features=1, seed=0, subsample=20).fit(X, X[:, 1])
    assert forest.predict(X) == pytest.approx(X[:, 1])


def test_a_classification_forest_names_unseen_penguins():
    X, y = datasets.load_penguins()
    seen = np.random.default_rng(0).random(len(y)) < 0.5  # not every other row: the sexes alternate
    assert ClassificationForest(seed=0).fit(X[seen], y[seen]).score(X[~seen], y[~seen]) > 0.9


def test_a_quantity_passed_as_a_class_is_refused():
    with pytest.raises(ValueError, match="use a regressor"):
        ClassificationTree().fit(np.arange(20_000), np.arange(20_000))


def test_a_centred_tree_halves_its_box_and_says_0_in_an_empty_leaf():
    model = CentredForest(1, 2, box=(0, 1)).fit([0.1, 0.2, 0.6], [1, 3, 8])
    assert model.predict([0.24, 0.26, 0.74, 0.76]).tolist() == [2, 0, 8, 0]
    assert CentredForest(1, 1).fit([10, 12, 20], [1, 3, 8]).predict([14, 16]).tolist() == [2, 8]


def naive_centred_leaf(X, q, nodes, node, low, high, empty):
    """Which rows share q's leaf. Only the coordinates are read from the tree."""
    rows = np.ones(len(X), dtype=bool)
    while node >= 0:
        j = nodes.feature[node]
        middle = (low[j] + high[j]) / 2
        right = q[j] > middle
        if empty == "neighbour" and not (rows & ((X[:, j] > middle) == right)).any():
            right = not right
        rows &= (X[:, j] > middle) == right
        (low if right else high)[j], node = middle, nodes.children[node, int(right)]
    return rows


@given(st.integers(0, 2**32), st.integers(0, 6), st.sampled_from(["zero", "neighbour"]))
def test_a_centred_forest_agrees_with_plain_halving(seed, depth, empty):
    rng = np.random.default_rng(seed)
    X, y, Q = rng.random((15, 3)) ** 2, rng.random(15), rng.random((6, 3))
    forest, plain = (CentredForest(3, depth, seed, 9, (0, 1), e).fit(X, y) for e in (empty, "zero"))
    for root, drawn, said in zip(
        plain.nodes_.roots, plain.counts_ == 1, forest.tree_predictions(Q)
    ):
        assert drawn.sum() == 9
        leaves = [
            naive_centred_leaf(X[drawn], q, plain.nodes_, root, [0] * 3, [1] * 3, empty) for q in Q
        ]
        assert said == pytest.approx([y[drawn] @ rows / max(1, rows.sum()) for rows in leaves])


def test_a_centred_tree_picks_its_coordinates_uniformly():
    feature = CentredForest(40, 6, seed=0).fit(np.eye(3), [1, 2, 3]).nodes_.feature
    assert_matches(mean_of(feature[:, None] == np.arange(3)), 1 / 3)


def test_impurities_by_hand():
    p = np.array([[0.5, 1], [0.25, 0], [0.25, 0]])
    by_hand = {"gini": 0.625, "entropy": 1.5, "misclassification": 0.5}
    for name, impurity in IMPURITIES.items():
        assert impurity(p) == pytest.approx([by_hand[name], 0])


@pytest.mark.parametrize("per", ["split", "tree"])
def test_more_trees_leave_the_first_ones_as_they_were(per):
    X, y = problems.plane(4).sample(200, 0)
    few, many = (RandomForest(n, 2, 2, seed=1, features_per=per).fit(X, y) for n in (3, 50))
    assert np.array_equal(few.tree_predictions(X), many.tree_predictions(X)[:3])


@pytest.mark.parametrize(
    "model, message",
    [
        (RegressionTree(max_depth=-1), "max_depth"),
        (RegressionTree(min_leaf=0), "min_leaf"),
        (ClassificationTree(impurity="mse"), "impurity"),
        (RandomForest(n_trees=0), "n_trees"),
        (RandomForest(max_features=2), "max_features is 2, but there are only 1"),
        (RandomForest(max_features=0.3), "max_features must be a whole number"),
        (RandomForest(subsample=4), "subsample is 4, but there are only 3"),
        (RandomForest(features_per="node"), "features_per"),
        (RandomForest(10**8), "100,000,000 trees would need .* MB.*Lower n_trees"),
        (CentredForest(box=(None, 9)), "box must be"),
        (CentredForest(empty="mean"), "empty"),
        (CentredForest(subsample=4), "subsample is 4"),
        (CentredForest(depth=40), "Lower depth"),
        (CentredForest(box=(0, 1)), "from 0 to 2"),
    ],
)
def test_bad_parameters_are_named(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit([0, 1, 2], [0, 1, 2])


@pytest.mark.parametrize(
    "parameters", [{}, {"max_features": 2}, {"max_features": 2, "features_per": "tree"}]
)
def test_a_seed_gives_the_same_forest_however_it_is_batched(monkeypatch, parameters):
    rng = np.random.default_rng(0)
    X, y = rng.random((1500, 12)).round(2), rng.random(1500)
    predictions = []
    for entries in (2**15, 2**20):
        monkeypatch.setattr("knnlab.numerics.growing.BATCH_ENTRIES", entries)
        predictions.append(
            RandomForest(30, seed=0, **parameters).fit(X, y).tree_predictions(X[:50])
        )
    assert np.array_equal(*predictions)


def test_rounding_in_one_tree_does_not_decide_tied_cuts_in_the_next(monkeypatch):
    rng = np.random.default_rng(0)
    X, y = rng.standard_normal((50_000, 3)), rng.integers(3, size=50_000)
    thresholds = []
    for entries in (2**15, 2**20):
        monkeypatch.setattr("knnlab.numerics.growing.BATCH_ENTRIES", entries)
        nodes = RandomForest(4, min_leaf=1, seed=0).fit(X, y).nodes_
        thresholds.append(np.sort(nodes.threshold))
    assert np.array_equal(*thresholds)

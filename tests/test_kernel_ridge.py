import numpy as np
import pytest
from sklearn import kernel_ridge, linear_model

from knnlab import KernelRidge

X, Y = [0, 1, 3, 7], [1, 2, 6, 10]


def box(A, B):
    return np.abs(A - B.T) <= 0.5


def test_reference_values(reference):
    model = KernelRidge(0.1, 2).fit(X, Y)
    assert model.alpha_[1] == reference("krr_alpha_second")
    assert model.predict([2.2])[0] == reference("krr_prediction")
    assert np.mean((model.loo_predict() - Y) ** 2) == reference("krr_loo_mse")
    assert model.loo_curve(X, Y, [0.1])[0] == reference("krr_loo_mse")
    assert model.weights(X).trace() == reference("krr_degrees_of_freedom")
    assert KernelRidge(1, kernel="linear").fit(X, Y).predict([2.2])[0] == reference("krr_linear")
    with pytest.raises(ValueError, match=f"{reference('box_gram_min_eigenvalue').expected:.4f}"):
        KernelRidge(10, kernel=box).fit([0, 0.4, 0.8], [1, 2, 3])


@pytest.mark.parametrize(
    "settings, value",
    [
        ({"kernel": "gaussian"}, np.exp(-25 / 8)),
        ({"kernel": "laplace"}, np.exp(-5 / 2)),  # Euclidean: the Manhattan distance is 7
        ({"kernel": "linear"}, 16 / 4),
        ({"kernel": "polynomial"}, 125),
        ({"kernel": "polynomial", "degree": 2}, 25),
    ],
)
def test_kernels_by_hand(settings, value):
    model = KernelRidge(1, 2, **settings).fit([[1, 2]], [0])
    assert model.kernel_table([[4, 6]]).item() == pytest.approx(value)


@pytest.mark.parametrize(
    "kernel, d, theirs",
    [
        ("gaussian", 4, kernel_ridge.KernelRidge(0.3, kernel="rbf", gamma=2)),
        ("laplace", 1, kernel_ridge.KernelRidge(0.3, kernel="laplacian", gamma=2)),
        ("polynomial", 4, kernel_ridge.KernelRidge(0.3, kernel="poly", gamma=4)),
        (lambda A, B: A @ B.T, 4, linear_model.Ridge(0.3, fit_intercept=False)),
        (lambda A, B: A @ B.T, 4, linear_model.Ridge(0.3)),
    ],
)
def test_agrees_with_scikit_learn(kernel, d, theirs):
    rng = np.random.default_rng(0)
    X, y, Q = rng.random((200, d)), rng.random(200), rng.random((50, d))
    ours = KernelRidge(0.3, 0.5, kernel, intercept=getattr(theirs, "fit_intercept", False))
    assert ours.fit(X, y).predict(Q) == pytest.approx(theirs.fit(X, y).predict(Q), rel=1e-8)


def test_a_tiny_lam_interpolates_where_that_is_well_posed():
    assert KernelRidge(1e-30).fit(X, Y).predict(X) == pytest.approx(Y)


@pytest.mark.parametrize(
    "model, X, message",
    [
        (KernelRidge(10, kernel=box), [0, 0.4, 0.8], "not positive semidefinite"),
        (KernelRidge(intercept="False"), X, "intercept"),
        (KernelRidge(degree=1.5), X, "degree"),
        (KernelRidge(kernel="box"), X, "positive semidefinite"),
        (KernelRidge(kernel=lambda A, B: A + 0 * B.T), X, "not symmetric"),
        (KernelRidge(kernel=lambda A, B: (A * B).sum()), X, r"must return \(4, 4\)"),
        (KernelRidge(1, kernel="polynomial"), [0, 1e200], "not all finite"),
        (KernelRidge(1, kernel="linear"), 1e9 + np.arange(5), "lam = 1 is lost"),
        (KernelRidge(1e-15), [0, 1, 1], "lam = 1e-15 is lost"),
        (KernelRidge(), np.arange(200_000), "320,000 MB.*11,180 rows|1,280,000 MB.*5,590 rows"),
        (KernelRidge(bandwidth=-1), X, "bandwidth"),
    ],
)
def test_refusals_give_the_reason(model, X, message):
    with pytest.raises(ValueError, match=message):
        model.fit(X, X)
    with pytest.raises(ValueError, match=message):
        model.loo_curve(X, X, [1 if model.lam == "loo" else model.lam])

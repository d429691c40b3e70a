import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Perceptron, RidgeClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

from antilearn_helpers import learners
from antilearn_helpers.datasets import load_cat_retina
from antilearn_helpers.generators import make_cs_polyhedron, make_hadamard, make_xor
from antilearn_helpers.kernels import gram
from antilearn_helpers.metrics import aroc

each_learner = pytest.mark.parametrize(
    "learner",
    [
        learners.ConeClassifier(),
        learners.ConeBoost(),
        learners.KernelPerceptron(),
        learners.VotedPerceptron(),
        learners.KernelRidgeClassifier(),
        learners.HardMarginSVM(),
        learners.KernelKNN(),
        learners.TwoSampleRule(),
    ],
    ids=repr,
)


def blobs(n_features, shift=0.4):
    rng = np.random.default_rng(0)
    y = np.where(rng.random(60) < 0.35, 1, -1)
    X = rng.normal(size=(60, n_features)) + shift * y[:, None] + 1
    return X[:40], y[:40], X[40:]


@each_learner
@pytest.mark.filterwarnings("ignore:No hard margin")
def test_scikit_learns_estimator_checks(learner):
    check_estimator(learner, on_skip=None)


@each_learner
def test_a_named_a_precomputed_and_a_callable_kernel_agree(learner):
    X, y, Z = blobs(5)

    def rbf(left, right):
        return gram(left, right, kernel="rbf", gamma=0.3)

    def scores(train, test, labels=y, **options):
        return clone(learner).set_params(**options).fit(train, labels).decision_function(test)

    expected = scores(X, Z, kernel="rbf", gamma=0.3)
    assert scores(rbf(X, X), rbf(Z, X), kernel="precomputed") == pytest.approx(expected)
    names = pd.Series(np.where(y > 0, "on", "off"))
    assert scores(pd.DataFrame(X), pd.DataFrame(Z), names, kernel=rbf) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("ours", "theirs", "data"),
    [
        (learners.KernelRidgeClassifier(3), RidgeClassifier(alpha=3), blobs(4)),
        (learners.KernelRidgeClassifier(0.01), RidgeClassifier(alpha=0.01), blobs(90)),
        (learners.KernelPerceptron(7), Perceptron(max_iter=7, tol=None, shuffle=False), blobs(4)),
        (learners.HardMarginSVM(), SVC(kernel="linear", C=1e8, tol=1e-9), blobs(50)),
        (learners.HardMarginSVM(), SVC(kernel="linear", C=1e8, tol=1e-9), blobs(3, shift=2)),
        (learners.HardMarginSVM(kernel="rbf"), SVC(gamma="auto", C=1e8, tol=1e-9), blobs(4)),
    ],
)
def test_scores_equal_scikit_learns(ours, theirs, data):
    X, y, Z = data
    expected = theirs.fit(X, y).decision_function(Z)
    assert ours.fit(X, y).decision_function(Z) == pytest.approx(expected, abs=1e-4)


def test_unscaled_data_keeps_its_scores_on_a_dense_grid():
    X, y = load_cat_retina()
    grid = np.random.default_rng(0).uniform(0, 1000, (20_000, 2))
    scores = learners.KernelRidgeClassifier().fit(X, y).decision_function(grid)
    np.testing.assert_allclose(
        scores, RidgeClassifier().fit(X, y).decision_function(grid), atol=1e-3
    )


def test_neighbours_equal_scikit_learns_and_share_tied_votes():
    X, y, Z = blobs(4)
    expected = KNeighborsClassifier(5).fit(X, y).predict_proba(Z) @ [-1, 1]
    assert learners.KernelKNN(5).fit(X, y).decision_function(Z) == pytest.approx(expected)
    tied = learners.KernelKNN(2).fit([[0, 0], [1, 0], [0, 1], [-1, 0]], [1, 1, -1, -1])
    assert tied.decision_function([[0, 0]]) == pytest.approx((1 - 1 / 3) / 2)


def test_the_vote_equals_a_plain_loop_over_weight_vectors():
    X, y, Z = blobs(4)
    w, voters = np.zeros(4), []
    for x, label in [*zip(X, y, strict=True)] * 3:
        if label * (w @ x) <= 0:
            w = w + label * x
        voters.append(w)
    model = learners.VotedPerceptron(3, fit_intercept=False).fit(X, y)
    assert model.decision_function(Z) == pytest.approx(np.sign(voters @ Z.T).mean(axis=0))


def test_boosting_fits_what_its_first_weak_learner_cannot():
    X, y, _ = blobs(30, shift=0.05)
    assert learners.ConeBoost(1).fit(X, y).score(X, y) < 0.95
    assert learners.ConeBoost(200).fit(X, y).score(X, y) == 1


def test_the_svm_warns_when_no_hard_margin_exists():
    with pytest.warns(ConvergenceWarning, match="No hard margin"):
        learners.HardMarginSVM().fit(*make_xor())


@pytest.mark.parametrize(
    "learner", [learners.HardMarginSVM, learners.KernelRidgeClassifier, learners.KernelKNN]
)
def test_mathematically_tied_scores_tie_but_a_tiny_real_gap_stays(learner):
    squared = learner(kernel="poly", degree=2, coef0=0)
    for seed in range(3):
        c = 1 / 127
        X, y = make_cs_polyhedron(63, 64, -c, -c, c, 127, n_features=127, random_state=seed)
        for train in np.arange(127) % 3 > 0, np.arange(127) % 4 > 0:
            scores = squared.fit(X[train], y[train]).decision_function(X[~train])
            assert aroc(y[~train], scores) == 0.5
    X, y = make_hadamard(16)
    narrow = learner(kernel="rbf", gamma=1).fit(X[:9], y[:9])
    assert aroc(y[9:], narrow.decision_function(X[9:])) == 0


@pytest.mark.parametrize(
    ("learner", "cause"),
    [
        (learners.ConeClassifier([1, 1]), "4 weights"),
        (learners.ConeClassifier([1, -1, 1, 1]), "outside the cone"),
        (learners.ConeClassifier([0, 0, 0, 0]), "outside the cone"),
        (learners.ConeBoost(0), "n_rounds"),
        (learners.KernelPerceptron(0), "max_epochs"),
        (learners.KernelRidgeClassifier(0), "lam"),
        (learners.KernelKNN(5), "4 points"),
        (learners.HardMarginSVM(kernel="precomputed"), "square"),
    ],
)
def test_bad_settings_name_their_cause(learner, cause):
    with pytest.raises(ValueError, match=cause):
        learner.fit(*make_xor())


@each_learner
@pytest.mark.filterwarnings("ignore:No hard margin")
@pytest.mark.parametrize("n_features", [3, 20, 90])
@pytest.mark.parametrize("whole", [False, True], ids=["continuous", "with ties"])
def test_the_linear_kernel_gives_what_its_gram_matrix_gives(learner, n_features, whole):
    X, y, Z = blobs(n_features, shift=2 if n_features == 3 else 0.2)
    X, Z = (X.round(), Z.round()) if whole else (X, Z)
    by_gram = clone(learner).set_params(kernel="precomputed").fit(X @ X.T, y)
    model = clone(learner).fit(X, y)
    assert model.decision_function(Z) == pytest.approx(by_gram.decision_function(Z @ X.T), abs=1e-4)
    assert getattr(model, "alpha_", 0) == pytest.approx(getattr(by_gram, "alpha_", 0), abs=1e-4)


@pytest.mark.parametrize("unit", [1e-30, 1, 1e30])
def test_neighbours_a_hair_apart_are_told_apart_in_any_unit(unit):
    X, y = make_hadamard(64)
    X += np.random.default_rng(0).normal(0, 1e-8, X.shape)
    y = np.arange(63) % 2
    expected = KNeighborsClassifier(3).fit(X[:40], y[:40]).predict_proba(X[40:]) @ [-1, 1]
    model = learners.KernelKNN(3).fit(unit * X[:40], y[:40])
    assert model.decision_function(unit * X[40:]) == pytest.approx(expected)


def plain_perceptron(X, y, epochs, bias):
    """The mistakes and passes of the textbook loop, which is exact on whole numbers."""
    w, b, mistakes = np.zeros(X.shape[1]), 0, []
    for epoch in range(1, epochs + 1):
        before = len(mistakes)
        for i in range(len(y)):
            if y[i] * (X[i] @ w + b) <= 0:
                w, b = w + y[i] * X[i], b + bias * y[i]
                mistakes.append(i)
        if len(mistakes) == before:
            return mistakes, epoch, w, b
    return mistakes, epochs, w, b


@pytest.mark.parametrize("overlap", [0, 3])
@pytest.mark.parametrize(("bias", "unit"), [(True, 1), (False, 0.1), (False, 1e-30)])
def test_the_perceptron_and_its_records_equal_the_plain_loop(overlap, bias, unit):
    rng, model = np.random.default_rng(0), learners.KernelPerceptron(fit_intercept=bias)
    # These end on w, on the Gram matrix, and in compiled code from the first pass or a later one.
    for n, p in (8, 3), (150, 3), (60, 10), (60, 25):
        X = 2 * rng.integers(-3, 4, (n, p)) + 1  # Margins can be exactly 0, and tenths round them.
        y = np.where(X[:, :3] @ [5, -3, 1] + overlap * rng.normal(0, 5 * p / 3, n) > 0, 1, -1)
        mistakes, epochs, w, b = plain_perceptron(X, y, 60, bias)
        points = unit * X.astype(float)
        model.set_params(max_epochs=60).fit(points, y)
        assert model.decision_function(points) / unit**2 == pytest.approx(X @ w + b)
        # The records are those of the fit, whatever has happened since.
        points[:] = 0
        later = pickle.loads(pickle.dumps(model.set_params(max_epochs=1)))
        assert (later.mistakes_.tolist(), later.n_epochs_) == (mistakes, epochs)
        assert (model.alpha_ * y) @ X == pytest.approx(w)


@pytest.mark.parametrize(
    ("kernel", "columns", "offset"),
    [
        ("linear", 3, 0),
        *[("linear", columns, 1e3) for columns in (3, 30, 200, 800)],
        *[(kernel, columns, 0) for kernel in ("rbf", "poly") for columns in (3, 10, 50, 200)],
        ("rbf", 3, 1e4),
        ("rbf", 50, 1e4),
    ],
)
def test_the_svm_of_many_rows_with_repeats_equals_scikit_learns(kernel, columns, offset):
    rng = np.random.default_rng(0)
    y, X = np.where(rng.random(700) < 0.1, 1, -1), rng.normal(size=(700, columns)).round(1)
    X[:, 0] = y * (np.abs(X[:, 0]) + 0.2)
    X[600:], y[600:] = X[:100], y[:100]
    svc = SVC(kernel=kernel, gamma="auto", coef0=1, C=1e8, tol=1e-9).fit(X, y)
    model = learners.HardMarginSVM(kernel=kernel).fit(X + offset, y)
    assert model.in_cone_ and abs(model.alpha_ @ y) < 1e-13 * model.alpha_.sum()
    assert model.decision_function(X + offset) == pytest.approx(svc.decision_function(X), abs=1e-3)


@pytest.mark.parametrize("columns", [5, 100, 400])
def test_the_svm_of_a_large_precomputed_kernel_leaves_it_unchanged(columns):
    X = np.random.default_rng(0).normal(size=(300, columns))
    K, y = X @ X.T, np.sign(X[:, 0])
    model = learners.HardMarginSVM(kernel="precomputed").fit(K, y)
    assert (K == X @ X.T).all()
    assert model.alpha_ == pytest.approx(learners.HardMarginSVM().fit(X, y).alpha_, rel=1e-4)


def test_the_svm_of_many_rows_warns_when_a_point_is_in_both_classes():
    X = np.random.default_rng(0).normal(size=(250, 20))
    X[1], y = X[0], np.resize([1, -1], 250)
    with pytest.warns(ConvergenceWarning, match="No hard margin"):
        learners.HardMarginSVM(kernel="rbf").fit(X, y)

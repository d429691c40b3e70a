"""Time the learners, metrics, kernels, generators and data sets, and Figure 2.

The first two tables have ratios against scikit-learn, and the others time every other public
function. Calls are timed by the CPU's clock, on one thread.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from sklearn.ensemble import AdaBoostClassifier
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Perceptron, RidgeClassifier
from sklearn.metrics import balanced_accuracy_score, roc_auc_score, roc_curve
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.preprocessing import KernelCenterer
from sklearn.svm import SVC
from sweeps import plain_network
from threadpoolctl import threadpool_limits

from antilearn_helpers import datasets, generators, kernels, learners, metrics
from antilearn_helpers.experiments import SIGMAS, noise_curves

Call = Callable[[], object]
rng = np.random.default_rng(0)

#: The rows and columns to train on. As many rows again are scored.
SHAPES = [(30, 5), (3000, 5), (1000, 100), (500, 2000), (2000, 2000), (10_000, 50)]
BASELINES = """
Each figure is scikit-learn's time to fit and score, over ours. The scores must be equal, except
in the starred rows, whose baseline is only the nearest thing that scikit-learn has. `Perceptron`
has `tol=None`, and `max_iter` set to the passes that ours makes: 100 where the classes overlap.
`SVC` has C = 1e6 and tol = 1e-6, as ours has, and needs classes that are apart. `MLPClassifier`
takes the same 20 steps in single precision. Both boosters have 5 rounds. Learners with other
kernels are not timed on the longest table. `VotedPerceptron`, `TwoSampleRule` and
`ParityClassifier` have no counterpart, and are timed below."""


def cpu_seconds() -> float:
    return time.process_time() + os.times().children_user + os.times().children_system


def milliseconds(*calls: Call, seconds: float = 0.1) -> np.ndarray:
    """Each call's best time. They take turns, for about this many seconds."""
    times: list[np.ndarray] = []
    while np.sum(times) < (3.0 if len(times) < 3 else seconds):
        clock = [cpu_seconds()]
        for call in calls:
            call()
            clock.append(cpu_seconds())
        times.append(np.diff(clock))
    return 1000 * np.min(times, axis=0)


def fit_and_score(model, X, y, Z, method="decision_function") -> np.ndarray:
    return getattr(model.fit(X, y), method)(Z)


def two_classes(rows: int, columns: int, gap: float | None) -> tuple[np.ndarray, ...]:
    """Points and labels to train on, and points to score. Without a gap, narrow classes overlap."""
    y, X = rng.choice([-1, 1], 2 * rows), rng.normal(size=(2 * rows, columns))
    X[:, 0] = y * (np.abs(X[:, 0]) + gap / 2) if gap else X[:, 0] + y / 2
    return X[:rows], y[:rows], X[rows:]


def plain_ridge(X: np.ndarray, y: np.ndarray, Z: np.ndarray) -> np.ndarray:
    K, centre = rbf_kernel(X), KernelCenterer()
    ridge = KernelRidge(kernel="precomputed").fit(centre.fit_transform(K), y - y.mean())
    return ridge.predict(centre.transform(rbf_kernel(Z, X))) + y.mean()


def learner_comparisons(rows: int, columns: int) -> Iterator[tuple[str, Call, Call]]:
    mixed, close, apart = (two_classes(rows, columns, gap) for gap in (None, 0.02, 1))

    def both(ours, theirs, data=mixed, method="decision_function") -> Iterator[Call]:
        return (partial(fit_and_score, model, *data, method) for model in (ours, theirs))

    for name, data in ("apart", apart), ("close", close), ("overlapping", mixed):
        ours = learners.KernelPerceptron().fit(*data[:2])
        theirs = Perceptron(max_iter=ours.n_epochs_, tol=None, shuffle=False)
        yield f"`KernelPerceptron`, classes {name} | `Perceptron`", *both(ours, theirs, data)
    svc = partial(SVC, C=1e6, tol=1e-6, gamma="auto", coef0=1)
    yield "`HardMarginSVM` | `SVC`", *both(learners.HardMarginSVM(), svc(kernel="linear"), apart)
    yield (
        "`KernelRidgeClassifier` | `RidgeClassifier`",
        *both(learners.KernelRidgeClassifier(), RidgeClassifier()),
    )
    yield (
        "`KernelKNN` | `KNeighborsClassifier`",
        *both(learners.KernelKNN(3), KNeighborsClassifier(3), method="predict"),
    )
    network, (X, y, Z) = learners.MLP(steps=20, random_state=0), mixed
    yield (
        "`MLP` | `MLPClassifier`",
        lambda: np.tanh(fit_and_score(network, X, y, Z) / 2),
        partial(plain_network, network, X, y, Z),
    )
    yield (
        "`ConeClassifier` | `NearestCentroid`*",
        *both(learners.ConeClassifier(), NearestCentroid(), method="predict"),
    )
    yield (
        "`ConeBoost` | `AdaBoostClassifier`*",
        *both(learners.ConeBoost(5), AdaBoostClassifier(n_estimators=5)),
    )
    if rows <= 5000:
        for name, kernel in ("RBF", "rbf"), ("cubic", "poly"):
            models = learners.HardMarginSVM(kernel=kernel), svc(kernel=kernel)
            yield f"`HardMarginSVM`, {name} | `SVC`", *both(*models, apart)
        yield (
            "`KernelRidgeClassifier`, RBF | `KernelRidge`, centred",
            partial(fit_and_score, learners.KernelRidgeClassifier(kernel="rbf"), *mixed),
            partial(plain_ridge, *mixed),
        )


def compare_learners() -> None:
    ratios: dict[str, list[str]] = {}
    for shape in SHAPES:
        for name, ours, theirs in learner_comparisons(*shape):
            if not name.endswith("*"):
                np.testing.assert_allclose(ours(), theirs(), rtol=5e-3, atol=5e-3, err_msg=name)
            fast, plain = milliseconds(ours, theirs, seconds=0.4)
            ratios.setdefault(name, []).append(f"{plain / fast:.2f} ({fast:.1f} ms)")
    shapes = [f"{rows:,} x {columns:,}" for rows, columns in SHAPES]
    print(f"| learner | baseline | {' | '.join(shapes)} |\n|---|---|{'--:|' * len(shapes)}")
    for name, row in ratios.items():
        print(f"| {name} | {' | '.join(row)} |")
    print(BASELINES, flush=True)


def plain_figure_2() -> np.ndarray:
    """Figure 2, repaired, as one would write it with SVC and roc_auc_score."""
    clean, y = generators.make_hadamard(128)
    areas = np.empty((4, len(SIGMAS), 30))
    for repeat in range(30):
        draws = np.random.default_rng(repeat)
        train, test = np.split(draws.permutation(127), [85])
        noise = draws.standard_normal(clean.shape)
        for row, sigma in enumerate(SIGMAS):
            X = clean + sigma * noise
            K = X @ X[train].T
            shifted = np.abs(K - K[train][y[train] > 0][:, y[train] < 0].mean())
            for curve, kernel in enumerate([K, shifted**2, shifted**3, shifted**4]):
                kernel = kernel / kernel[train].diagonal().mean()
                svm = SVC(kernel="precomputed", C=1e6, tol=1e-8).fit(kernel[train], y[train])
                scores = svm.decision_function(kernel[test])
                areas[curve, row, repeat] = roc_auc_score(y[test], scores)
    return areas.mean(axis=-1)


def comparisons() -> Iterator[tuple[str, Call, Call]]:
    for n in 100, 1_000_000:
        data = rng.choice([-1, 1], n), rng.normal(size=n)
        yield f"`aroc`, {n:,} scores", partial(metrics.aroc, *data), partial(roc_auc_score, *data)
        yield (
            f"`roc_curve`, {n:,} scores",
            partial(metrics.roc_curve, *data),
            partial(roc_curve, *data, drop_intermediate=False),
        )
        yield (
            f"`balanced_accuracy`, {n:,} scores",
            partial(metrics.balanced_accuracy, *data),
            partial(balanced_accuracy_score, data[0], np.sign(data[1])),
        )
    labels, batch = rng.choice([-1, 1], 128), rng.normal(size=(1000, 128)).round(1)
    yield (
        "`aroc`, 1,000 x 128 with ties",
        lambda: metrics.aroc(labels, batch),
        lambda: [roc_auc_score(labels, row) for row in batch],
    )
    yield (
        "Figure 2 (1,680 SVMs)",
        lambda: [curve.aroc.mean(axis=1) for curve in noise_curves().values()],
        plain_figure_2,
    )
    for n in 40, 2000:
        X, size = rng.normal(size=(n, n)), f"{n:,} x {n:,}"
        yield f"`gram`, RBF, {size}", partial(kernels.gram, X, kernel="rbf"), partial(rbf_kernel, X)
    for module in "metrics", "kernels":
        ours, theirs = (
            partial(subprocess.check_call, [sys.executable, "-c", f"import {name}"])
            for name in (f"antilearn_helpers.{module}", "sklearn.metrics")
        )
        yield f"start Python and import `{module}`", ours, theirs


def other_calls(n: int) -> dict[str, Call]:
    """The remaining public functions, on n points in n dimensions."""
    X, y = generators.make_hadamard(n, truncate=False)
    K, scores, half = kernels.gram(X), rng.normal(size=n), n // 2
    cs = kernels.ClassSymmetry.from_gram(K, y)
    expression = " ^ ".join("abcdefghijkl"[: n.bit_length() - 1])
    polyhedron = partial(generators.make_cs_polyhedron, half, half, 0.1, 0.2, 0.1)
    noisy = X + rng.normal(size=X.shape)
    halves = noisy[::2], y[::2], noisy[1::2]
    models = learners.VotedPerceptron(), learners.TwoSampleRule()
    return {
        "settle_ties": lambda: metrics.settle_ties(scores),
        "feature_distances": lambda: kernels.feature_distances(K),
        "cross_class_mean": lambda: kernels.cross_class_mean(K, y),
        "polynomial": lambda: kernels.polynomial(3)(K),
        "gaussian": lambda: kernels.gaussian(n, n)(K),
        "abs_power": lambda: kernels.abs_power(3)(K),
        "check_admissible": lambda: kernels.check_admissible(np.abs, n),
        "Gram": lambda: kernels.Gram().fit_transform(X),
        "PhiTransform": lambda: kernels.PhiTransform().fit_transform(K, y),
        "ClassSymmetry.from_gram": lambda: cs.from_gram(K, y),
        "ClassSymmetry.estimate": lambda: cs.estimate(K, y),
        "ClassSymmetry.gram": cs.gram,
        "ClassSymmetry.misfit": lambda: cs.misfit(K, y),
        "ClassSymmetry.spectrum": lambda: cs.spectrum,
        "ClassSymmetry.phi_transformed": cs.phi_transformed,
        "hadamard_matrix": lambda: generators.hadamard_matrix(n),
        "make_hadamard": lambda: generators.make_hadamard(n, noise=0.1),
        "make_aggregated_xor": lambda: generators.make_aggregated_xor(expression),
        "make_cs_polyhedron": polyhedron,
        "make_cs_polyhedron(n_features)": lambda: polyhedron(n_features=n),
        "make_high_dimensional": lambda: generators.make_high_dimensional(half, half, n),
        "make_centred_batches": lambda: generators.make_centred_batches(half, n),
        "make_propensity_pairs": lambda: generators.make_propensity_pairs(2 * n),
        "minimise, 999 runs": lambda: generators.minimise(X[:, :6], 999),
        "make_competition": lambda: generators.make_competition(half, n),
        **{type(model).__name__: partial(fit_and_score, model, *halves) for model in models},
        "ParityClassifier": partial(fit_and_score, learners.ParityClassifier(), X > 0, y, X > 0),
        "noise_curves(0.3, repeats=1)": lambda: noise_curves(0.3, repeats=1, n=n),
    }


def main() -> None:
    compare_learners()
    print("\n| call | ours, ms | scikit-learn, ms | times as fast |\n|---|--:|--:|--:|")
    for name, ours, theirs in comparisons():
        np.testing.assert_allclose(ours(), theirs(), atol=1e-4, err_msg=name)
        fast, plain = milliseconds(ours, theirs)
        print(f"| {name} | {fast:,.2f} | {plain:,.2f} | {plain / fast:.1f} |")

    print("\n| call | 32 points, ms | 2,048 points, ms |\n|---|--:|--:|")
    large = other_calls(2048)
    for name, small in other_calls(32).items():
        print(f"| `{name}` | {milliseconds(small)[0]:.2f} | {milliseconds(large[name])[0]:,.2f} |")
    fixed = [generators.make_xor, generators.make_elevated_xor, generators.make_pyramid_xor]
    loaders = [getattr(datasets, name) for name in datasets.__all__ if name.startswith("load_")]
    print("\n| call of a fixed size | ms |\n|---|--:|")
    for call in *fixed, generators.make_random_xor, *loaders:
        print(f"| `{call.__name__}` | {milliseconds(call)[0]:.2f} |")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()

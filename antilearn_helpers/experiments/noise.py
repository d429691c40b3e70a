"""Figure 2 of Kowalczyk and Chapelle (2005): noise wears down both anti-learning and its cure."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from antilearn_helpers.generators import make_hadamard
from antilearn_helpers.inputs import as_numbers, check_counts
from antilearn_helpers.kernels import abs_power, cross_class_mean, polynomial
from antilearn_helpers.learners.base import expansion_scores
from antilearn_helpers.learners.margin import hard_margin
from antilearn_helpers.metrics import aroc, balanced_accuracy

SIGMAS = (0, 0.003, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5)


@dataclass(frozen=True, eq=False)
class NoiseCurve:
    """One kernel's results. Each score has a row for each σ and a column for each repeat.

    The figure's line is ``aroc.mean(axis=1)``, and its error bars are ``aroc.std(axis=1)``.
    ``accuracy`` and ``training_accuracy`` are balanced, and ``aroc`` is on the test set.
    """

    sigmas: np.ndarray
    aroc: np.ndarray
    accuracy: np.ndarray
    training_accuracy: np.ndarray

    def __repr__(self) -> str:
        lines = [
            f"{sigma:>6g}  {area.mean():.3f} ± {area.std():.3f}  {acc.mean():.3f} ± {acc.std():.3f}"
            for sigma, area, acc in zip(self.sigmas, self.aroc, self.accuracy, strict=True)
        ]
        return "\n".join([" sigma  test AROC      test accuracy", *lines])


def noise_curves(
    sigmas: ArrayLike = SIGMAS,
    *,
    reading: Literal["repaired", "captioned"] = "repaired",
    degrees: Sequence[int] = (2, 3, 4),
    repeats: int = 30,
    n: int = 128,
    balanced: bool = False,
    random_state: int = 0,
) -> dict[str, NoiseCurve]:
    """Figure 2: a hard-margin SVM on two thirds of S(Hₙ) plus noise, tested on the rest.

    The result has the curve ``"linear"``, and ``"d=2"`` and so on for each of ``degrees``.

    Parameters
    ----------
    sigmas
        The standard deviations of the noise. All of them share each repeat's random draws.
    reading
        ``"captioned"`` follows the caption to the letter: (k - ĉ₀) ** d, with ĉ₀ the mean
        *cosine* between the classes. That offset is on another scale than k, and the cube is
        increasing, so it still anti-learns. ``"repaired"`` is Theorem 2: abs(k - r² c₀) ** d.
    balanced
        Train on equally many points of each class. Otherwise the bias that the imbalance
        causes swamps the signal for d ≥ 2, and the accuracy is ½ even where the AROC is 1.
    random_state
        Repeat r draws its split, and then its noise, from the seed ``random_state + r``.

    Examples
    --------
    >>> curves = noise_curves([0, 0.3, 5], degrees=[2])
    >>> curves["linear"].aroc.mean(axis=1).round(2), curves["d=2"].aroc.mean(axis=1).round(2)
    (array([0.  , 0.  , 0.47]), array([1.  , 0.77, 0.52]))
    """
    levels = np.atleast_1d(as_numbers(sigmas, "sigmas")).astype(float)
    if levels.ndim != 1 or levels.size == 0 or not ((levels >= 0) & np.isfinite(levels)).all():
        raise ValueError(f"sigmas must be a list of standard deviations, 0 or more, not {levels}.")
    if reading not in ("repaired", "captioned"):
        raise ValueError(f"reading must be 'repaired' or 'captioned', not {reading!r}.")
    check_counts(repeats=repeats)
    check_counts(8, n=n)
    phis = {f"d={d}": abs_power(d) if reading == "repaired" else polynomial(d) for d in degrees}
    clean, labels = make_hadamard(n)
    results = np.empty((1 + len(phis), 3, levels.size, repeats))
    for repeat in range(repeats):
        rng = np.random.default_rng(random_state + repeat)
        order, t = _split(labels, balanced, rng)
        X, y, noise = clean[order], labels[order], rng.standard_normal(clean.shape)[order]
        scores = np.empty((len(results), levels.size, y.size))
        for row, sigma in enumerate(levels):
            points = X + sigma * noise
            K = points @ points[:t].T
            norms = np.sqrt(K.diagonal()) if reading == "captioned" else np.ones(t)
            shifted = K - cross_class_mean(K[:t] / np.outer(norms, norms), y[:t])
            for curve, kernel in enumerate([K, *(phi(shifted) for phi in phis.values())]):
                scores[curve, row] = expansion_scores(kernel, *hard_margin(kernel[:t], y[:t]))
        results[:, 0, :, repeat] = aroc(y[t:], scores[..., t:])
        results[:, 1, :, repeat] = balanced_accuracy(y[t:], scores[..., t:])
        results[:, 2, :, repeat] = balanced_accuracy(y[:t], scores[..., :t])
    names = ["linear", *phis]
    return {name: NoiseCurve(levels, *rows) for name, rows in zip(names, results, strict=True)}


def entries(K: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The entries of ``K`` between classmates, and those between rivals, each pair once.

    ``K`` has a row for each label, and columns for all the points or for only the first few.

    >>> entries(np.array([[9, 1, 2], [1, 9, 3], [2, 3, 9]]), np.array([1, 1, -1]))
    (array([1]), array([2, 3]))
    """
    rows, columns = np.tril_indices(len(K), -1, K.shape[1])
    values, same = K[rows, columns], y[rows] == y[columns]
    return values[same], values[~same]


def _split(y: np.ndarray, balanced: bool, rng: np.random.Generator) -> tuple[np.ndarray, int]:
    """A random order with the t training points first, and both classes on each side of t."""
    t = round(2 * y.size / 3)
    while True:
        order = rng.permutation(y.size)
        if balanced:
            t -= t % 2
            train = np.concatenate([order[y[order] == sign][: t // 2] for sign in (1, -1)])
            order = np.concatenate([train, order[~np.isin(order, train)]])
        if np.ptp(y[order[:t]]) and np.ptp(y[order[t:]]):
            return order, t

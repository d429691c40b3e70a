"""Ways to find the widest margin between two classes, from their Gram matrix."""

import warnings
from collections.abc import Callable

import numpy as np
from scipy.linalg.lapack import dposv, dpstrf
from scipy.optimize import nnls
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC

from antilearn_helpers.learners.base import already_checked, centre

_C = 1e6
_MAX_PIVOTS = 30
_MAX_ITERATIONS = 1_000_000
# Least squares meets an equation that has this weight.
_HEAVY = 1e5

#: A point this near to the margin is on it.
TOLERANCE = 1e-6
#: The coefficients yᵢ αᵢ and the bias.
Solution = tuple[np.ndarray, float]


def hard_margin(K: np.ndarray, y: np.ndarray) -> Solution:
    """The coefficients yᵢ αᵢ and the bias, from a Gram matrix and labels -1 and +1, unchecked."""
    if found := exactly(K, y):
        return found
    K, restore = _standardised(K)
    return restore(*by_libsvm(K, y, "precomputed"))


def exactly(K: np.ndarray, y: np.ndarray) -> Solution | None:
    """The same, or None if only libsvm can approach it."""
    K, restore = _standardised(K)
    found = margin_by_pivoting(K, y) or _by_least_squares(K, y)
    return found and restore(*found)


def _standardised(K: np.ndarray) -> tuple[np.ndarray, Callable[[np.ndarray, float], Solution]]:
    """The kernel centred and scaled, and the map from its solution to that for ``K``."""
    # The bias absorbs a shift in feature space, so centring changes nothing but the rounding.
    centred, means = centre(K)
    scale = np.abs(centred.diagonal()).mean() or 1.0
    centred /= scale
    return centred, lambda found, bias: (found / scale, float(bias - means @ found / scale))


def _by_least_squares(K: np.ndarray, y: np.ndarray) -> Solution | None:
    """The margin for points that are affinely dependent, or None if a weight would pass C.

    The u ≥ 0 that minimises ‖Σ yᵢ uᵢ Φ(xᵢ)‖² + (1 - Σ uᵢ)², with Σ yᵢ uᵢ = 0, is α (1 - Σ uᵢ). This
    is Lawson and Hanson's reduction of a least-distance problem to non-negative least squares.
    """
    factor, order, rank, _ = dpstrf(K)
    features = np.triu(factor[:rank])[:, order.argsort()]
    system = np.vstack([_HEAVY * y, features * y, np.ones(y.size)])
    try:
        u = nnls(system, np.append(np.zeros(rank + 1), 1), maxiter=10 * y.size)[0]
    except (RuntimeError, np.linalg.LinAlgError):
        return None
    if not (u[y > 0].any() and u.max() < _C * (1 - u.sum())):
        return None
    u[y > 0] *= u[y < 0].sum() / u[y > 0].sum()  # This makes A₊ = A₋ to the last digit.
    coefficients = y * u / (1 - u.sum())
    biases = y - K @ coefficients
    bias = biases[u > 0].mean()
    slacks = y * (biases - bias)
    optimal = np.where(u > 0, np.abs(slacks), slacks).max() <= TOLERANCE
    return (coefficients, bias) if optimal else None


def margin_by_pivoting(K: np.ndarray, y: np.ndarray) -> Solution | None:
    """Guess the support vectors, put them on the margin, and correct the guess until it holds.

    The result is that of :func:`hard_margin`, or None if this way cannot find it exactly.
    """
    support = np.ones(y.size, dtype=bool)
    for _ in range(_MAX_PIVOTS):
        if not (found := on_margin(K[support].compress(support, axis=1), y[support])):
            return None
        coefficients = np.zeros(y.size)
        coefficients[support], bias = found
        slacks = 1 - y * (K @ coefficients + bias)
        if np.abs(slacks[support]).max() > 1e-8:
            return None
        wrong = np.where(support, y * coefficients < 0, slacks > 1e-8)
        if not wrong.any():
            return coefficients, bias
        support ^= wrong
    return None


def on_margin(K: np.ndarray, y: np.ndarray) -> Solution | None:
    """Give every point a margin of 1, with weights of either sign. ``K`` is overwritten."""
    size = K.trace() / len(K)
    K += size  # The coefficients sum to 0, so this only makes the matrix invertible.
    K.flat[:: len(K) + 1] += 1e-14 * size  # And this lets repeated points share a weight.
    _, solved, singular = dposv(K.T, np.array([y, y * y]).T, lower=True, overwrite_a=True)
    if singular:
        return None
    bias = solved[:, 0].sum() / solved[:, 1].sum()
    return solved @ [1, -bias], bias


def by_libsvm(data: np.ndarray, y: np.ndarray, kernel: str) -> Solution:
    """The solution of ``SVC`` with a huge C. It warns if that is not a hard margin."""
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning), already_checked():
        svc = SVC(kernel=kernel, C=_C, tol=1e-6, max_iter=_MAX_ITERATIONS).fit(data, y)
    coefficients, bias = np.zeros(y.size), svc.intercept_[0]
    coefficients[svc.support_] = svc.dual_coef_[0]
    weights = coefficients @ data if kernel == "linear" else coefficients
    if (y * (data @ weights + bias)).min() < 0.9:
        message = "No hard margin was found: the classes overlap, or nearly. Use SVC instead."
        warnings.warn(message, ConvergenceWarning, stacklevel=2)
    return coefficients, bias

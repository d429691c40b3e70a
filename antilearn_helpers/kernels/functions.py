"""Gram matrices, and the functions φ that sections 3.1 and 3.2 apply to their entries."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from antilearn_helpers.inputs import as_gram, as_matrix, as_signs, check_counts, check_size

Phi = Callable[[np.ndarray], np.ndarray]
Kernel = str | Callable[[np.ndarray, np.ndarray], np.ndarray]

# Temporary arrays with this many entries stay in the processor's cache.
_IN_CACHE = 2**14


def gram(
    X: ArrayLike,
    Z: ArrayLike | None = None,
    *,
    kernel: Kernel = "linear",
    gamma: float | None = None,
    degree: int = 3,
    coef0: float = 1.0,
) -> np.ndarray:
    """The matrix of k(x, z) for the rows x of ``X`` and z of ``Z``, which defaults to ``X``.

    ``kernel`` is ``"linear"`` for x·z, ``"poly"`` for (γ x·z + coef0) ** degree, ``"rbf"`` for
    exp(-γ ‖x - z‖²), or a function of the two matrices. As in scikit-learn, γ defaults to one
    over the number of columns. The result may have 2²⁸ entries: 16,384 points with themselves.

    >>> gram([[1, 0], [1, 1]])
    array([[1., 1.],
           [1., 2.]])
    """
    left = as_matrix(X, "X")
    right = left if Z is None else as_matrix(Z, "Z")
    if left.shape[1] != right.shape[1]:
        raise ValueError(f"X has {left.shape[1]} columns, but Z has {right.shape[1]}.")
    check_size(len(left), len(right))
    gamma = 1 / left.shape[1] if gamma is None else gamma
    if not gamma > 0:
        raise ValueError(f"gamma must be positive, not {gamma}.")
    if callable(kernel):
        K = as_matrix(kernel(left, right), "the kernel's result")
        if K.shape != (len(left), len(right)):
            raise ValueError(f"kernel(X, Z) must have shape (len(X), len(Z)), not {K.shape}.")
        return K
    if kernel == "linear":
        return left @ right.T
    if kernel == "poly":
        phi, K = polynomial(degree, coef0), left @ right.T
        for rows in np.array_split(K, K.size // _IN_CACHE + 1):
            rows[:] = phi(gamma * rows)
        return K
    if kernel == "rbf":
        # Far from the origin, the expansion of ‖x - z‖² would lose its digits.
        centre = right.mean(axis=0)
        if gamma * (centre @ centre) > 1:
            left = left - centre
            right = left if Z is None else right - centre  # One array twice takes half the time.
        K = left @ right.T
        K -= np.vecdot(left, left)[:, None] / 2
        K -= np.vecdot(right, right) / 2
        K *= 2 * gamma
        return np.exp(K.clip(max=0, out=K), out=K)
    raise ValueError(f"kernel must be 'linear', 'poly', 'rbf' or a function, not {kernel!r}.")


def feature_distances(K: ArrayLike) -> np.ndarray:
    """The distances ρ in feature space of Proposition 1: ρ² = k(x, x) + k(z, z) - 2 k(x, z).

    >>> feature_distances(gram([[0, 0], [3, 4]]))
    array([[0., 5.],
           [5., 0.]])
    """
    matrix = as_gram(K)
    norms = matrix.diagonal()
    return np.sqrt((norms[:, None] + norms - 2 * matrix).clip(min=0))


def cross_class_mean(K: ArrayLike, y: ArrayLike) -> float:
    """The mean entry of ``K`` between points of opposite labels, which estimates r² c₀.

    >>> cross_class_mean([[9, 1, 3], [1, 9, 7], [3, 7, 9]], [1, -1, -1])
    2.0
    """
    positive = as_signs(y) > 0
    return float(as_gram(K, positive.size)[positive][:, ~positive].mean())


def polynomial(degree: int, b: float = 0.0) -> Phi:
    """φ(ξ) = (ξ + b) ** degree. An odd degree is increasing, so Corollary 1 applies.

    >>> polynomial(3)(np.array([-2.0, 1.0]))
    array([-8.,  1.])
    """
    check_counts(degree=degree)

    def phi(xi: np.ndarray) -> np.ndarray:
        base = np.add(xi, b, dtype=float)
        power = base.copy()
        for bit in f"{degree:b}"[1:]:  # Squaring and multiplying is many times quicker than pow().
            power *= power
            if bit == "1":
                power *= base
        return power

    return phi


def gaussian(sigma: float, r2: float = 1.0) -> Phi:
    """φ(ξ) = exp(-2 (r² - ξ) / σ²), the Gaussian kernel of points on a sphere of radius r.

    It is increasing, so by Corollary 1 anti-learning persists at every width σ.

    >>> gaussian(2.0, r2=3.0)(np.array([1.0, 3.0])).round(3)
    array([0.368, 1.   ])
    """
    if not sigma > 0:
        raise ValueError(f"sigma must be positive, not {sigma}.")
    return lambda xi: np.exp(-2 * (r2 - xi) / sigma**2)


def abs_power(degree: float) -> Phi:
    """φ(θ) = abs(θ) ** degree, the examples that follow Theorem 2.

    >>> abs_power(3)(np.array([-2.0, 1.0]))
    array([8., 1.])
    """
    if not 0 < degree < np.inf:
        raise ValueError(f"degree must be a positive number, not {degree}.")
    return lambda theta: np.abs(theta) ** degree


def check_admissible(phi: Phi, limit: float = 1.0) -> None:
    """Raise unless φ meets condition (12), as far as a grid from -limit to limit can tell.

    The condition is φ(0) = 0 and 0 < φ(-θ) ≤ φ(θ) for θ > 0, with φ increasing there. The paper
    lets it be flat, but Theorem 2 needs a strict increase.

    >>> check_admissible(np.square)
    >>> check_admissible(polynomial(3))
    Traceback (most recent call last):
    ValueError: phi is not admissible: it must have 0 < phi(-t) <= phi(t) for t > 0.
    """
    theta = np.linspace(0, limit, 33)
    right, left = np.asarray(phi(theta)), np.asarray(phi(-theta))
    if right.shape != theta.shape:
        fault = "act on each entry of an array"
    elif right[0] != 0:
        fault = "have phi(0) = 0"
    elif not ((left > 0) & (left <= right * (1 + 1e-12)))[1:].all():
        fault = "have 0 < phi(-t) <= phi(t) for t > 0"
    elif not (np.diff(right) > 0).all():
        fault = f"increase strictly from 0 to {limit:g}"
    else:
        return
    raise ValueError(f"phi is not admissible: it must {fault}.")

"""The kernels that a diagnosis tries, and the rescalings of a table that it tries them on."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import gen_batches

from antilearn_helpers.inputs import as_matrix
from antilearn_helpers.validation.routes.ridge import ROWS_AT_ONCE, Ridge
from antilearn_helpers.validation.table import Table

KERNELS = ("linear", "local")
RANKED = "ranked linear"
# Columns are also tried standardised past this ratio of spreads, and as ranks past this skewness.
_UNLIKE_UNITS, _SKEWED = 3, 1


def diagnostic_gram(X: ArrayLike, kernel: str) -> np.ndarray:
    """A Gram matrix that :func:`diagnose` uses, centred and scaled to a mean diagonal of 1.

    ``"linear"`` compares the classes' overall positions. ``"local"`` compares neighbours: it is
    exp(-d² / 2w²), where w is the median distance from a row to the nearest different one.

    >>> diagnostic_gram([[10], [20]], "linear")
    array([[ 1., -1.],
           [-1.,  1.]])
    """
    if kernel not in KERNELS:
        raise ValueError(f"kernel must be 'linear' or 'local', not {kernel!r}.")
    points = _near_origin(as_matrix(X, "X"))
    K = points @ points.T
    return _normalised(_local(K) if kernel == "local" else K)


def diagnostic_ridges(table: Table) -> Iterator[dict[str, Ridge]]:
    """Ridge by kernel: on the columns as they are, then on each rescaling that X alone calls for.

    No one view is enough: large units drown a marker, and rescaling can hide a polyhedron.
    """
    yield _ridges(table.points, "linear", "local")
    lowest, highest = table.points.min(axis=0), table.points.max(axis=0)
    varies, units = lowest < highest, table.units()
    standardised = table.points.compress(varies, axis=1)
    standardised /= units[varies]
    if units[varies].max() > _UNLIKE_UNITS * units[varies].min():
        yield _ridges(standardised, "standardised linear", "standardised local")
    # A column of two values has the same shape as its ranks.
    graded = table.measured & ((lowest < table.points) & (table.points < highest)).any(axis=0)
    centred, graded = standardised - standardised.mean(axis=0), graded[varies]
    skewness = np.abs(np.einsum("ij,ij,ij->j", centred, centred, centred)[graded]) / len(centred)
    if skewness.size and skewness.mean() > _SKEWED:
        yield _ridges(_ranks(standardised), RANKED)


def _ridges(X: np.ndarray, linear: str, local: str | None = None) -> dict[str, Ridge]:
    """Ridge (λ = 1) on each :func:`diagnostic_gram` that is given a name."""
    points, K = _near_origin(X), None
    if points.shape[1] < len(points) / 2:  # A narrow table is quicker without its Gram matrix.
        spread = np.sqrt(points.var(axis=0).sum())
        ridges = {linear: Ridge(points / spread, 1.0, is_gram=False)}
    else:
        K = points @ points.T
        ridges = {linear: Ridge(_normalised(K.copy()), 1.0, is_gram=True)}
    if local:
        K = points @ points.T if K is None else K
        ridges[local] = Ridge(_normalised(_local(K)), 1.0, is_gram=True)
    return ridges


def _near_origin(X: np.ndarray) -> np.ndarray:
    """The points less a middle value of each column, in a unit that cannot overflow."""
    sample = X[:: len(X) // 32 + 1]
    points = X - np.sort(sample, axis=0)[len(sample) // 2]
    size = max(points.max(), -points.min())
    if not size:
        raise ValueError("All rows of X are the same, so nothing can tell the classes apart.")
    points /= size
    return points


def _local(K: np.ndarray) -> np.ndarray:
    """The local kernel from the linear one, which is overwritten."""
    lengths, nearest = K.diagonal().copy(), np.empty(len(K))
    for rows in gen_batches(len(K), ROWS_AT_ONCE):
        sizes = lengths + lengths[rows, None]
        squares = sizes - 2 * K[rows]
        distinct = 1e-13 * sizes < squares
        nearest[rows] = squares.min(axis=1, where=distinct, initial=np.inf)
        K[rows] = squares * distinct
    K /= -2 * np.median(np.sqrt(nearest)) ** 2
    # Values too small to matter would only slow the arithmetic down.
    return np.exp(K.clip(min=-100, out=K), out=K)


def _normalised(K: np.ndarray) -> np.ndarray:
    """Centre ``K`` and scale it to a mean diagonal of 1, in place."""
    K -= K.mean(axis=0)
    K -= K.mean(axis=1, keepdims=True)
    K /= K.diagonal().mean()
    return K


def _ranks(points: np.ndarray) -> np.ndarray:
    """``rankdata(points, axis=0)``, without the stable sort that makes it slow on wide tables.

    >>> _ranks(np.array([[5, 1], [5, 3], [2, 2]])).T
    array([[2.5, 2.5, 1. ],
           [1. , 3. , 2. ]])
    """
    n, ranks = len(points), np.empty(points.shape[::-1])
    places = np.tile(np.arange(n), ROWS_AT_ONCE)
    for columns in gen_batches(len(ranks), ROWS_AT_ONCE):
        values = points.T[columns].copy()
        order = (values.argsort(axis=1) + np.arange(0, values.size, n)[:, None]).ravel()
        steps = np.diff(values.take(order).reshape(values.shape), axis=1, prepend=-np.inf)
        first = np.flatnonzero(steps > 0)  # Where each run of equal values starts.
        counts = np.diff(first, append=values.size)
        middles = places.take(first) + (counts + 1) / 2
        ranks[columns].ravel()[order] = np.repeat(middles, counts)
    return ranks.T

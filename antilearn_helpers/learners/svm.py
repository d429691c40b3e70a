"""The hard-margin support vector machine."""

from collections.abc import Callable

import numpy as np

from antilearn_helpers.inputs import as_gram
from antilearn_helpers.learners import margin
from antilearn_helpers.learners.base import KernelMachine

# With more rows than this, the support vectors are sought among a few at a time.
_MANY_ROWS = 200
# With more than this, and than four for each column, only the kernel's rows in use are computed.
_WHOLE_KERNEL = 400
_HASTY_ROUNDS, _EXACT_ROUNDS = 30, 30


class HardMarginSVM(KernelMachine):
    """The separator with the widest margin. Its weights lie in the cone, with A₊ = A₋.

    The solution is exact, unless the margin is a thousandth of the points' spread or less. Then it
    may be that of scikit-learn's ``SVC`` with C = 10⁶, on the kernel centred and scaled to a mean
    diagonal of 1. If the classes cannot be separated there is no such machine, and ``fit`` warns:
    use ``SVC`` with a smaller C.

    >>> from antilearn_helpers.generators import make_hadamard
    >>> X, y = make_hadamard(128)
    >>> model = HardMarginSVM().fit(X[:85], y[:85])
    >>> model.score(X[:85], y[:85]), model.score(X[85:], y[85:])
    (1.0, 0.0)
    """

    def _fit_points(self, X: np.ndarray, y: np.ndarray) -> None:
        narrow = self.kernel == "linear" and len(X) > X.shape[1] + 1
        # Far from the origin, the Gram matrix of a narrow table would lose its digits.
        points = X - X.mean(axis=0) if narrow else X
        found = self._by_working_set(points, y) if narrow or len(X) > _MANY_ROWS else None
        if found is None and narrow:  # libsvm needs no Gram matrix.
            scale = X.var(axis=0).sum() or 1.0
            coefficients, bias = margin.by_libsvm(points / scale**0.5, y, "linear")
            found = coefficients / scale, bias
        coefficients, bias = found or margin.hard_margin(as_gram(self.gram(X)), y)
        self.alpha_ = y * coefficients
        self.intercept_ = float(bias - coefficients @ X @ X.mean(axis=0) if narrow else bias)

    def _by_working_set(self, X: np.ndarray, y: np.ndarray) -> margin.Solution | None:
        """Solve for a few points, then for their support and the worst of the rest, and so on.

        A hasty round puts all its points on the margin, and drops those whose weight is negative.
        Where that fails or does not settle, the rounds separate their points exactly.
        """
        (n, p), (square, scores) = X.shape, self._kernel_reader(X)
        most = p + 1 if self.kernel == "linear" else np.inf  # No more can be affinely independent.
        stride = 1 if n <= _MANY_ROWS else max(1, n // max(64, p // 2))
        rows = np.union1d(np.arange(0, n, stride), [y.argmin(), y.argmax()])
        hasty = len(rows) <= most and p > 7  # With fewer columns, most kernels are nearly singular.
        for done in range(_HASTY_ROUNDS + _EXACT_ROUNDS):
            found = margin.on_margin(square(rows), y[rows]) if hasty else None
            hasty = found is not None
            if not (found := found or margin.exactly(square(rows), y[rows])):
                break
            coefficients = np.zeros(n)
            coefficients[rows], bias = found
            margins = y * (scores(coefficients) + bias)
            if hasty and np.abs(margins[rows] - 1).max() > 1e-8:
                hasty = False
                continue
            margins[rows] = np.maximum(margins[rows], 1)
            inside = np.count_nonzero(margins < 1 - margin.TOLERANCE)
            if not inside and (y * coefficients).min() >= 0:
                return coefficients, bias
            support = np.flatnonzero(y * coefficients > 0)
            room = (most - len(support)) / 2
            if hasty := hasty and done < _HASTY_ROUNDS and room > 4:
                count = int(min(inside, inside // 2 + 10, len(support) // 2 + 20, room))
            else:
                count = 3 * len(support) // 2 + 100
            rows = np.union1d(support, margins.argsort()[:count])
        return None

    def _kernel_reader(self, X: np.ndarray) -> tuple[Callable, Callable]:
        """Two functions: the Gram matrix of some rows, and the whole one times coefficients."""
        n, p = X.shape
        whole = p if self.kernel == "linear" else max(_WHOLE_KERNEL, 4 * p)
        if n <= whole or self.kernel == "precomputed":
            K = as_gram(self.gram(X))
            return lambda rows: K[rows].take(rows, axis=1), K.dot
        if self.kernel == "linear":
            return lambda rows: self.gram(X[rows]), lambda found: X @ (found @ X)
        blocks: list[tuple[np.ndarray, np.ndarray]] = []  # Rows of the kernel, kept while in use.

        def scores(found: np.ndarray) -> np.ndarray:
            blocks[:] = [(i, K) for i, K in blocks if np.count_nonzero(found[i]) > len(i) / 4]
            wanted = found != 0
            for rows, _ in blocks:
                wanted[rows] = False
            if wanted.any():
                blocks.append((np.flatnonzero(wanted), self.gram(X[wanted], X)))
            return np.sum([found[rows] @ K for rows, K in blocks], axis=0)

        return lambda rows: self.gram(X[rows]), scores

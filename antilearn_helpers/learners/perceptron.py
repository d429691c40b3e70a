"""The kernel perceptron, and the voted perceptron of Freund and Schapire (1999)."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from math import frexp

import numpy as np
from scipy.linalg.blas import daxpy
from sklearn.linear_model import SGDClassifier
from sklearn.utils.extmath import row_norms
from sklearn.utils.validation import check_is_fitted

from antilearn_helpers.inputs import as_gram, check_counts
from antilearn_helpers.learners.base import KernelClassifier, KernelMachine, already_checked

#: The weights w and the bias b of a linear classifier.
Separator = tuple[np.ndarray, float]

# A product with fewer entries than this takes numpy less time than the call does.
_LEAST_BLOCK = 4000
# Many mistakes are quickest on the Gram matrix up to this many rows, and rows for each column.
_GRAM_ROWS, _GRAM_SHAPE = 1500, 3


@dataclass(eq=False, repr=False)
class _Perceptron(KernelClassifier):
    max_epochs: int = 100
    fit_intercept: bool = field(default=True, kw_only=True)

    @property
    def mistakes_(self) -> np.ndarray:
        return self._mistake_steps() % self.y_fit_.size

    @property
    def n_epochs_(self) -> int:
        return min(int(self._mistake_steps()[-1]) // self.y_fit_.size + 2, self._max_epochs)

    def _fit_points(self, X: np.ndarray, y: np.ndarray) -> None:
        check_counts(max_epochs=self.max_epochs)
        self._max_epochs, options = self.max_epochs, (y, self.fit_intercept, self.max_epochs)
        self._steps: np.ndarray | Callable[[], Iterator[int]]
        if self.kernel == "linear":
            self._radius = float(row_norms(X).max())
            self._steps = partial(_steps_by_weights, self.X_fit_, *options, self._radius)
        else:
            self._steps = np.fromiter(_steps_by_gram(as_gram(self.gram(X)), *options), int)

    def _mistake_steps(self) -> np.ndarray:
        """The step of each mistake, counted through all the passes. It is worked out once."""
        check_is_fitted(self)
        if callable(self._steps):
            self._steps = np.fromiter(self._steps(), int)
        return self._steps


def _rounding(largest: float) -> float:
    """A margin up to this counts as 0. It is a power of two, so dividing by it loses nothing."""
    return 2.0 ** (frexp(max(largest, 1e-200))[1] - 40)


def _steps_by_gram(K: np.ndarray, y: np.ndarray, bias: bool, epochs: int) -> Iterator[int]:
    """The step of each mistake. It keeps every point's margin up to date."""
    signs, updates = y.astype(float), np.add(K, bias, order="C")
    updates *= signs
    updates *= signs[:, None]
    rounding, margins, rows = _rounding(max(K.max(), -K.min())), np.zeros(y.size), list(updates)
    for first_step in range(0, epochs * y.size, y.size):
        if margins.min() > rounding:
            return
        for i, margin in enumerate(margins.data):
            if margin <= rounding:
                daxpy(rows[i], margins)  # In place, and quicker than +=.
                yield first_step + i


def _steps_by_weights(
    X: np.ndarray, y: np.ndarray, bias: bool, epochs: int, radius: float
) -> Iterator[int]:
    """The same for the linear kernel. It keeps w, and looks for a mistake a block at a time."""
    (n, p), rounding = X.shape, np.array(_rounding(radius**2))
    signed, weights = np.empty((n, p + 1)), np.zeros(p + 1)  # The last weight is the bias.
    np.multiply(X, y[:, None].astype(float), out=signed[:, :-1])
    signed[:, -1] = bias * y
    least = block = 2 + _LEAST_BLOCK // (p + 10)
    for first_step in range(0, epochs * n, n):
        row, clean = 0, True
        while row < n:
            # Bytes are searched in far less time than an array's methods take to start.
            clear = (signed[row : row + block].dot(weights) <= rounding).tobytes().find(1)
            if clear < 0:
                row, block = row + block, min(2 * block, n)
                continue
            daxpy(signed[row + clear], weights)
            yield first_step + row + clear
            row, block, clean = row + clear + 1, least + clear // 2, False
        if clean:
            return


def _while_rare(steps: Iterator[int], n: int, p: int) -> tuple[np.ndarray, int | None]:
    """All the steps, or those of the first few passes and the number of those passes.

    Classes that are apart cause ever fewer mistakes, as a rule under √(p t) in t steps. Where
    there are more, and enough to make compiled code the quicker, the classes probably overlap.
    """
    found, allowed = [], 0.0
    for step in steps:
        found.append(step)
        if len(found) > allowed and len(found) > (allowed := 5 + (p * step) ** 0.5 + step / 200):
            return np.array(found[: bisect_left(found, step - step % n)], int), step // n
    return np.array(found), None


def _compiled_passes(
    X: np.ndarray, y: np.ndarray, bias: bool, epochs: int, radius: float, start: Separator
) -> Separator:
    """The w and b after more passes from ``start``, by scikit-learn, which keeps no record.

    Descent on the hinge loss updates at a margin of 1 or less, so in units of the rounding it is
    this perceptron. It cannot stop at a pass without mistakes, but further passes change nothing.
    """
    rounding = _rounding(radius**2)
    descent = SGDClassifier(
        penalty=None,
        fit_intercept=bias,
        max_iter=epochs,
        tol=None,
        shuffle=False,
        learning_rate="constant",
        eta0=1 / rounding,
    )
    with already_checked():
        descent.fit(X, y, start[0] / rounding, start[1] / rounding)
    return rounding * descent.coef_[0], float(rounding * descent.intercept_[0])


class KernelPerceptron(_Perceptron, KernelMachine):
    """The perceptron: αᵢ counts the mistakes made on point i, so f lies in the cone.

    It passes over the points in order, until a pass has no mistake or ``max_epochs`` are done.
    With ``fit_intercept``, each mistake also moves the bias by yᵢ. With the linear kernel and many
    mistakes, ``fit`` finds w alone, and the first look at ``alpha_``, ``mistakes_`` or
    ``n_epochs_`` repeats the training far more slowly, to count them.

    Attributes
    ----------
    mistakes_ : ndarray
        The index of the point that caused each update, in order.
    n_epochs_ : int
        The number of passes made.

    Examples
    --------
    >>> from antilearn_helpers.generators import make_elevated_xor
    >>> X, y = make_elevated_xor(0.25)
    >>> model = KernelPerceptron().fit(X[:2], y[:2])
    >>> model.alpha_, model.score(X[:2], y[:2]), model.score(X[2:], y[2:])
    (array([1., 1.]), 1.0, 0.0)
    """

    @property
    def alpha_(self) -> np.ndarray:  # type: ignore[override]
        return np.bincount(self.mistakes_, minlength=self.y_fit_.size).astype(float)

    def _fit_points(self, X: np.ndarray, y: np.ndarray) -> None:
        super()._fit_points(X, y)
        if not callable(self._steps):
            self.intercept_ = float(self.fit_intercept * (self.alpha_ @ y))
            return
        (n, p), bias = X.shape, self.fit_intercept
        steps, passes = _while_rare(self._steps(), n, p)
        if passes is not None and n <= min(_GRAM_ROWS, _GRAM_SHAPE * p):
            steps = np.fromiter(_steps_by_gram(X @ X.T, y, bias, self.max_epochs), int)
            passes = None
        coefficients = y * np.bincount(steps % n, minlength=n).astype(float)
        found = coefficients @ X, float(bias * coefficients.sum())
        if passes is None:
            self._steps = steps
        else:
            found = _compiled_passes(X, y, bias, self.max_epochs - passes, self._radius, found)
        self._weights, self.intercept_ = found

    def _weight_vector(self) -> tuple[np.ndarray, float]:
        return self._weights, float(np.linalg.norm(self._weights) + self._radius)


class VotedPerceptron(_Perceptron):
    """Each perceptron met in training votes with its sign, weighted by how long it lasted.

    The score is the mean vote, from -1 to 1. The voters lie in the cone, but a sum of their
    signs does not. On anti-learning data no voter orders an unseen pair rightly, so the AROC
    is 0, or ½ if no voter's threshold falls between the two classes.
    The parameters are those of :class:`KernelPerceptron`.

    Attributes
    ----------
    votes_ : ndarray
        For each of ``mistakes_``, the number of steps until the next.

    Examples
    --------
    >>> from antilearn_helpers.generators import make_elevated_xor
    >>> X, y = make_elevated_xor(0.25)
    >>> y[2:], VotedPerceptron().fit(X[:2], y[:2]).decision_function(X[2:])
    (array([-1,  1]), array([ 0.5, -1. ]))
    """

    def _fit_points(self, X: np.ndarray, y: np.ndarray) -> None:
        super()._fit_points(X, y)
        self.votes_ = np.diff(self._mistake_steps(), append=self.n_epochs_ * y.size)

    def _scores(self, K: np.ndarray) -> np.ndarray:
        updates = np.ascontiguousarray(((K + self.fit_intercept) * self.y_fit_).T)
        rounding = 1e-12 * np.abs(K).max(axis=1)
        scores, tally = np.zeros(len(K)), np.zeros(len(K))
        for i, votes in zip(self.mistakes_, self.votes_, strict=True):
            scores += updates[i]
            tally += np.copysign(votes, scores) * (np.abs(scores) > rounding)
        return tally / self.votes_.sum()

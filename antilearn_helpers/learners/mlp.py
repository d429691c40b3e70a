"""A multilayer perceptron that can train on every fold of a cross-validation at once."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_random_state

from antilearn_helpers.inputs import check_counts
from antilearn_helpers.learners.base import BinaryClassifier

# Networks train together until their working arrays hold this many numbers, which fits the cache.
_CACHE = 200_000


class MLP(BinaryClassifier):
    """One hidden layer of tanh units, trained on the log loss by full-batch Adam.

    It starts from the same weights and takes the same steps as scikit-learn's
    ``MLPClassifier(activation="tanh")`` does on float32 data with a single batch. The score is
    the log-odds. Scale the features first: it learns parity from ±1, but hardly from 0 and 1.

    Parameters
    ----------
    hidden
        The number of hidden units.
    steps, learning_rate
        How many steps Adam takes, and their size. Training never stops early.
    alpha
        The L2 penalty on the weights, as in scikit-learn.
    random_state
        The seed of the first weights.

    Examples
    --------
    >>> from antilearn_helpers.generators import make_random_xor
    >>> bits, y = make_random_xor()
    >>> MLP(random_state=0).fit(2 * bits - 1, y).score(2 * bits - 1, y)
    1.0
    """

    def __init__(
        self,
        hidden: int = 32,
        *,
        steps: int = 400,
        learning_rate: float = 0.03,
        alpha: float = 0.0,
        random_state: int | None = None,
    ) -> None:
        self.hidden = hidden
        self.steps = steps
        self.learning_rate = learning_rate
        self.alpha = alpha
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Train on the points ``X``, whose labels ``y`` take two values."""
        points, signs = self._training_set(X, y)
        self.weights_ = self._train(_with_ones(points)[None], signs[None])
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """The log-odds of the greater label."""
        points = self._test_set(X)
        return self._log_odds(self.weights_, points)[0]

    def subset_scores(self, X: np.ndarray, y: np.ndarray, subsets: np.ndarray) -> np.ndarray:
        """Train a network on each row of indices in ``subsets``, and score all of ``X`` with it.

        ``y`` holds -1 and +1. The scores are those of separate calls to ``fit``.
        """
        check_counts(hidden=self.hidden)
        inputs = _with_ones(X)
        together = max(1, _CACHE // (subsets.shape[1] * (self.hidden + 2 * inputs.shape[1])))
        batches = np.split(subsets, range(together, len(subsets), together))
        return np.vstack([self._log_odds(self._train(inputs[b], y[b]), X) for b in batches])

    def _layers(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Views of each network's hidden layer (bias last), output weights and output bias."""
        cut = -self.hidden - 1
        first = weights[:, :cut].reshape(len(weights), self.hidden, -1)
        return first, weights[:, None, cut:-1], weights[:, None, -1:]

    def _log_odds(self, weights: np.ndarray, X: np.ndarray) -> np.ndarray:
        first, second, bias = self._layers(weights)
        return (second @ np.tanh(first[..., :-1] @ X.T + first[..., -1:]) + bias)[:, 0]

    def _first_weights(self, n_features: int) -> np.ndarray:
        random, layers = check_random_state(self.random_state), []
        for fan_in, fan_out in (n_features, self.hidden), (self.hidden, 1):
            bound = np.sqrt(6 / (fan_in + fan_out))
            layers.append(random.uniform(-bound, bound, (fan_in + 1, fan_out)).T.ravel())
        return np.concatenate(layers, dtype=np.float32)

    def _train(self, inputs: np.ndarray, y: np.ndarray) -> np.ndarray:
        """A row of weights for each of a stack of training sets of equal size."""
        check_counts(hidden=self.hidden, steps=self.steps)
        if not (self.learning_rate > 0 and self.alpha >= 0):
            raise ValueError("learning_rate must be positive, and alpha must not be negative.")
        count, size, width = inputs.shape
        weights = np.array([self._first_weights(width - 1) for _ in range(count)])
        gradient, mean, square, decay = np.zeros((4, *weights.shape), dtype=np.float32)
        first, second, bias = self._layers(weights)
        d_first, d_second, d_bias = self._layers(gradient)
        decay_first, decay_second, _ = self._layers(decay)
        decay_first[..., :-1] = decay_second[:] = self.alpha / size
        columns = inputs.mT.copy() if width < 100 else inputs.mT  # It pays on narrow tables only.
        targets = y[:, None].astype(np.float32)
        units = np.empty((count, self.hidden, size), dtype=np.float32)

        for step in range(1, self.steps + 1):
            np.tanh(np.matmul(first, columns, out=units), out=units)
            errors = (np.tanh((second @ units + bias) / 2) - targets) / (2 * size)
            np.matmul(errors, units.mT, out=d_second)
            errors.sum(axis=2, keepdims=True, out=d_bias)
            units *= units
            np.subtract(1, units, out=units)
            units *= errors
            np.matmul(units, inputs, out=d_first)
            d_first *= second.mT
            if self.alpha:
                gradient += decay * weights
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient * gradient - square)
            rate = float(self.learning_rate * (1 - 0.999**step) ** 0.5 / (1 - 0.9**step))
            weights -= rate * mean / (np.sqrt(square) + 1e-8)
        return weights


def _with_ones(X: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(np.hstack([X, np.ones((len(X), 1))], dtype=np.float32))

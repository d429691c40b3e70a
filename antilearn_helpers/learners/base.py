"""What the learners share: two classes, a kernel, and the expansion (5)."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Self, TypeGuard

import numpy as np
from numpy.typing import ArrayLike
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.extmath import row_norms
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from antilearn_helpers.inputs import as_gram, as_signs
from antilearn_helpers.kernels.functions import Kernel, gram
from antilearn_helpers.metrics import settle_ties


class BinaryClassifier(ClassifierMixin, BaseEstimator):
    """A classifier of two classes, whose ``decision_function`` is positive for the greater."""

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The greater label where the score is above 0, and the lesser elsewhere."""
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]

    def _training_set(self, X: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """Set ``classes_``, and return the checked points with their labels as -1 and +1."""
        if type(y) is np.ndarray and y.dtype.kind in "biu" and self._is_plain(X, y.shape):
            points, labels, self.n_features_in_ = X, y, X.shape[1]
        else:
            points, labels = validate_data(self, X, y, dtype=float)
        self.classes_ = np.unique(labels)
        if len(self.classes_) > 2:
            check_classification_targets(labels)
            raise ValueError(
                f"Only binary classification is supported. y has {len(self.classes_)} classes."
            )
        return points, as_signs(labels)

    def _test_set(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        if self._is_plain(X) and X.shape[1] == self.n_features_in_:
            return X
        return validate_data(self, X, dtype=float, reset=False)

    def _is_plain(self, X: Any, rows: tuple[int, ...] | None = None) -> TypeGuard[np.ndarray]:
        """Whether ``X`` can skip scikit-learn's checks, which take longer than a small fit does."""
        if type(X) is not np.ndarray or X.ndim != 2 or X.dtype != float or not X.size:
            return False
        named = hasattr(self, "feature_names_in_")
        return not named and rows in (None, X.shape[:1]) and bool(np.isfinite(X).all())

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


@dataclass(eq=False, repr=False, kw_only=True)
class KernelClassifier(BinaryClassifier):
    """A classifier that sees its points only through a kernel.

    Centre any column whose mean is thousands of times its spread, or the Gram matrix will have
    few digits left for the differences between points.

    Parameters
    ----------
    kernel, gamma, degree, coef0
        As in :func:`~antilearn_helpers.kernels.gram`. With ``kernel="precomputed"``, ``X`` has
        a row for each point and a column for each training point.

    Attributes
    ----------
    y_fit_ : ndarray
        The training labels, as -1 and +1.
    """

    kernel: Kernel = "linear"
    gamma: float | None = None
    degree: int = 3
    coef0: float = 1.0

    def gram(self, X: ArrayLike, Z: ArrayLike | None = None) -> np.ndarray:
        """This learner's kernel between the rows of ``X`` and ``Z``. It needs no fit."""
        if self.kernel == "precomputed":
            return np.asarray(X, dtype=float)
        return gram(
            X, Z, kernel=self.kernel, gamma=self.gamma, degree=self.degree, coef0=self.coef0
        )

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Train on the points ``X``, whose labels ``y`` take two values."""
        self._fit_points(self._keep_training_set(X, y), self.y_fit_)
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """The score f(x) of each point. Scores that differ by rounding alone come out equal."""
        return self._score_points(self._test_set(X))

    def _keep_training_set(self, X: ArrayLike, y: ArrayLike) -> np.ndarray:
        points, self.y_fit_ = self._training_set(X, y)
        self.X_fit_: Any = None if self.kernel == "precomputed" else points.copy()
        return points

    # A learner overrides these two where the linear kernel lets it do without the Gram matrix.
    def _fit_points(self, X: np.ndarray, y: np.ndarray) -> None:
        self._fit(as_gram(self.gram(X)), y)

    def _score_points(self, X: np.ndarray) -> np.ndarray:
        return self._scores(self.gram(X, self.X_fit_))

    def _fit(self, K: np.ndarray, y: np.ndarray) -> None:
        raise NotImplementedError

    def _scores(self, K: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        return tags


class KernelMachine(KernelClassifier):
    """A classifier of the form f(x) = Σ yᵢ αᵢ k(xᵢ, x) + b: equation (5) with a bias.

    Attributes
    ----------
    alpha_ : ndarray
        The weight αᵢ of each training point.
    intercept_ : float
        The bias b.
    """

    @property
    def in_cone_(self) -> bool:
        """Whether f - b lies in CONE(k, T), with no weight negative and not all of them 0."""
        check_is_fitted(self)
        return bool(self.alpha_.max() > 0 and self.alpha_.min() >= -1e-12 * self.alpha_.max())

    def _expansion(self, K: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, float]:
        """The weights α and the bias b for this training set."""
        raise NotImplementedError

    def _fit(self, K: np.ndarray, y: np.ndarray) -> None:
        self.alpha_, self.intercept_ = self._expansion(K, y)

    def _scores(self, K: np.ndarray) -> np.ndarray:
        return expansion_scores(K, self.y_fit_ * self.alpha_, self.intercept_)

    def _score_points(self, X: np.ndarray) -> np.ndarray:
        if self.kernel != "linear":
            used = np.flatnonzero(self.alpha_)
            if self.X_fit_ is None or not 0 < len(used) < 0.9 * len(self.X_fit_):
                return super()._score_points(X)
            K, coefficients = self.gram(X, self.X_fit_[used]), (self.y_fit_ * self.alpha_)[used]
            return expansion_scores(K, coefficients, self.intercept_)
        weights, size = self._weight_vector()
        scale = row_norms(X).max() * size + abs(self.intercept_)
        return settle_ties(X @ weights + self.intercept_, scale=scale)

    def _weight_vector(self) -> tuple[np.ndarray, float]:
        """For the linear kernel: w = Σ yᵢ αᵢ xᵢ, and the size of the terms in that sum."""
        weights = (self.y_fit_ * self.alpha_) @ self.X_fit_
        return weights, float(np.linalg.norm(self.alpha_ * row_norms(self.X_fit_)))


def already_checked() -> AbstractContextManager:
    """Within this, scikit-learn's estimators take their settings and finite data on trust."""
    return config_context(assume_finite=True, skip_parameter_validation=True)


def expansion_scores(K: np.ndarray, coefficients: np.ndarray, bias: float) -> np.ndarray:
    """``K @ coefficients + bias``, with ties settled on the scale of the terms that are summed."""
    scale = (np.abs(K) @ np.abs(coefficients)).max() + abs(bias)
    return settle_ties(K @ coefficients + bias, scale=scale)


def centre(K: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The Gram matrix of the points less their mean in feature space, and the column means."""
    means = K.mean(axis=0)
    centred = K - means
    centred -= (means - means.mean())[:, None]
    return centred, means

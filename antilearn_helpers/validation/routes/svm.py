"""The support vector machine: every fold cuts its Gram matrix out of one shared matrix."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from sklearn.base import clone
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.svm import SVC

from antilearn_helpers.learners.base import already_checked
from antilearn_helpers.learners.margin import margin_by_pivoting

# With more rows, libsvm gains more by computing only the kernel values that it needs. Those are
# cheap if there are few columns.
_MAX_ROWS, _MAX_ROWS_IF_NARROW = 2000, 300
# Past this many iterations a row, libsvm is crawling, as it does on Hadamard matrices.
_SLOW = 10


def shared_gram(model: SVC, X: np.ndarray) -> Callable | None:
    """``SVC`` with a linear or Gaussian kernel."""
    max_rows = _MAX_ROWS if X.shape[1] >= 100 else _MAX_ROWS_IF_NARROW
    if len(X) > max_rows or model.kernel not in ("linear", "rbf"):
        return None
    if model.class_weight not in (None, "balanced") or model.max_iter != -1:
        return None
    solver = clone(model).set_params(kernel="precomputed")
    clone(solver).fit(np.eye(2), [-1, 1])  # This checks the settings, once for all the folds.
    table = X @ X.T if model.kernel == "linear" else euclidean_distances(X, squared=True)
    gaussian = lru_cache(1)(lambda gamma: np.exp(-gamma * table))
    means, variances = X.mean(axis=1), X.var(axis=1)

    def full_gram(train: np.ndarray) -> np.ndarray:
        if model.kernel == "linear":
            return table
        if model.gamma == "scale":  # It depends on the variance of all the training entries.
            return gaussian(1 / (X.shape[1] * (variances[train].mean() + means[train].var()) or 1))
        return gaussian(1 / X.shape[1] if model.gamma == "auto" else model.gamma)

    def scores(y: np.ndarray, trains: np.ndarray) -> np.ndarray:
        result, slow = np.empty((len(trains), len(y))), False
        for fold, train in enumerate(trains):
            K = full_gram(train)[train]
            square = K.take(train, axis=1)
            # A hard margin with no weight above C is the very optimum that libsvm crawls towards.
            exact = margin_by_pivoting(square, y[train]) if slow else None
            if exact and np.abs(exact[0]).max() <= model.C * (1 + 1e-9):
                result[fold] = exact[0] @ K + exact[1]
                continue
            with already_checked():
                solver.fit(square, y[train])
            result[fold] = solver.dual_coef_[0] @ K[solver.support_] + solver.intercept_[0]
            slow = solver.n_iter_[0] > _SLOW * len(train) and model.class_weight is None
        return result

    return scores

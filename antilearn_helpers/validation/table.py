"""A user's table, as it comes, turned into numbers. No step here sees the labels."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder, maxabs_scale
from sklearn.utils.extmath import row_norms

from antilearn_helpers.inputs import as_matrix, check_size
from antilearn_helpers.validation.columns import Column, read_columns

# A sparse matrix with more entries than this, zeros included, is not made dense.
_MAX_DENSE = 10**7
# Each column that is searched for sets is one more chance of a false find.
_MAX_SET_COLUMNS = 20


@dataclass(frozen=True, eq=False)
class Table:
    """Finite numbers, and a sentence for each thing that was done to get them.

    ``sources`` names the user's column behind each column of ``points``. ``measured`` marks
    those that have a unit, unlike the 0 or 1 that stands for a category. ``sets`` holds the
    user's columns, ids included, that could name subjects or matched sets.
    """

    points: np.ndarray
    sources: np.ndarray
    measured: np.ndarray
    notes: list[str]
    sets: dict[str, np.ndarray] = field(default_factory=dict)

    def take(self, rows: np.ndarray) -> "Table":
        """The table of these rows."""
        sets = {name: values[rows] for name, values in self.sets.items()}
        return replace(self, points=self.points[rows], sets=sets)

    def standardised(self) -> np.ndarray:
        """The points, with a standard deviation of 1 in each measured column."""
        return self.points / self.units()

    def units(self) -> np.ndarray:
        """What :meth:`standardised` divides each column by."""
        sizes = np.abs(self.points).max(axis=0).clip(min=1e-300)
        centred = self.points / sizes
        centred -= centred.mean(axis=0)
        spreads = row_norms(centred.T) / len(centred) ** 0.5
        return np.where(self.measured & (spreads > 1e-13), spreads * sizes, 1)


def as_rows(X: Any) -> Any:
    """``X`` in two dimensions: a Series or a flat list is one column."""
    if issparse(X) or hasattr(X, "columns"):
        return X
    if hasattr(X, "to_frame"):
        return X.to_frame()
    try:
        rows = np.asarray(X)
    except ValueError as error:
        raise ValueError("The rows of X have unequal lengths.") from error
    if rows.dtype.kind in "US":  # A list that mixes text and numbers must keep its numbers.
        rows = np.asarray(X, dtype=object)
    if rows.ndim not in (1, 2):
        raise ValueError(f"X must be a table, but has shape {rows.shape}.")
    return rows[:, None] if rows.ndim == 1 else rows


def read_table(X: Any, *, grouped: bool = False) -> Table:
    """Encode the text, fill the gaps and leave out the ids of a result of :func:`as_rows`.

    The notes suggest no groups if the rows are ``grouped`` already.
    """
    if issparse(X):
        X = csr_array(X, dtype=float)
        filled = np.unique(X.indices)
        if X.shape[0] * len(filled) > _MAX_DENSE and len(filled) > X.shape[0]:
            return _from_wide_sparse(X)
        columns = [Column(str(j), v) for j, v in zip(filled, X[:, filled].toarray().T, strict=True)]
    else:
        columns = read_columns(X)
    columns = [column for column in columns if not column.gaps.all()]
    if not columns:
        raise ValueError("X holds no values.")
    used, notes = _without_ids(columns, grouped)
    text = [column for column in used if column.kind == "text"]
    numbers = [column for column in used if column.kind != "text"]
    parts = [read(some) for read, some in ((_fill_gaps, numbers), (_encode, text)) if some]
    sets = [column for column in columns if column.names_sets][:_MAX_SET_COLUMNS]
    return Table(
        np.hstack([part.points for part in parts]),
        np.concatenate([part.sources for part in parts]),
        np.concatenate([part.measured for part in parts]),
        notes + [note for part in parts for note in part.notes],
        {column.name: column.values for column in sets},
    )


def count_levels(points: np.ndarray) -> np.ndarray:
    """The number of different values in each column."""
    return 1 + np.count_nonzero(np.diff(np.sort(points, axis=0), axis=0), axis=0)


def listed(names: Any, most: int = 6) -> str:
    """The first few names, for a sentence.

    >>> listed("abcde", most=3)
    'a, b, c and 2 more'
    """
    *first, last = map(str, names)
    if len(first) >= most:
        first, last = first[:most], f"{len(first) + 1 - most} more"
    return f"{', '.join(first)} and {last}" if first else last


def named_columns(names: list[str]) -> str:
    """The same for the names of columns."""
    return f"column{'s' * (len(names) > 1)} {listed(names)}"


def _without_ids(columns: list[Column], grouped: bool) -> tuple[list[Column], list[str]]:
    ids, notes = [column for column in columns if column.is_id], []
    if len(ids) == len(columns):
        notes.append(f"X holds only what looks like an id or a row number: {_names(ids)}.")
    elif ids:
        columns = [column for column in columns if column not in ids]
        notes.append(
            f"Left out, for looking like an id or a row number: {_names(ids)}. An id can give a "
            "model any score, so keep it out of yours."
        )
    if rising := [column for column in columns if column.rises and column not in ids]:
        notes.append(
            f"Kept, although it rises from each row to the next: {_names(rising)}. Drop it if it "
            "only records the order of the rows."
        )
    shared = [column for column in ids if len(column.counts) <= 0.9 * column.counts.sum()]
    if shared and not grouped:
        notes.append(f"Rows that share a value of {_names(shared)} may belong in one group.")
    return columns, notes


def _fill_gaps(columns: list[Column]) -> Table:
    points, notes = np.array([column.values for column in columns]).T, []
    if infinite := [column for column in columns if np.isinf(column.values).any()]:
        raise ValueError(f"X has an infinite value in {_names(infinite)}.")
    if dated := [column for column in columns if column.reading]:
        readings = listed(column.reading for column in dated)
        notes.append(f"Text was read as dates in {_names(dated)}: {readings}.")
    if unread := [column for column in columns if column.unread]:
        notes.append(f"Words among the numbers were read as gaps, in {_names(unread)}.")
    if gaps := np.isnan(points).sum():
        with_gaps = [column for column in columns if column.gaps.any()]
        points = SimpleImputer(strategy="median").fit_transform(points)
        notes.append(
            f"Gaps ({gaps:,} in all) were filled with the column's median, in {_names(with_gaps)}."
        )
    sources = np.array([column.name for column in columns])
    return Table(points, sources, np.ones(len(columns), dtype=bool), notes)


def _encode(columns: list[Column]) -> Table:
    encoder = OneHotEncoder(drop="if_binary")
    indicators = encoder.fit_transform(np.array([column.values for column in columns]).T)
    check_size(*indicators.shape)
    widths = [1 if len(levels) == 2 else len(levels) for levels in encoder.categories_]
    sources = np.repeat([column.name for column in columns], widths)
    gaps = ", with a gap as one more category" if any(c.gaps.any() for c in columns) else ""
    note = f"Categories were one-hot encoded{gaps}, in {_names(columns)}."
    return Table(indicators.toarray(), sources, np.zeros(len(sources), dtype=bool), [note])


def _from_wide_sparse(X: csr_array) -> Table:
    """The same distances between rows, in no more columns than there are rows."""
    X = maxabs_scale(X)
    K = as_matrix((X @ X.T).toarray(), "X")
    lengths = K.diagonal()
    first = np.isclose(lengths + lengths[:, None], 2 * K, rtol=1e-13, atol=0).argmax(axis=1)
    points = np.linalg.cholesky(K + 1e-10 * lengths.max() * np.eye(len(K)))[first]
    note = "Each sparse column was divided by its largest value."
    return Table(points, np.full(len(K), "X"), np.zeros(len(K), dtype=bool), [note])


def _names(columns: list[Column]) -> str:
    return named_columns([column.name for column in columns])

"""A user's table, as it comes, turned into numbers. No step here sees the labels."""

import re
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from scipy.sparse import csr_array, issparse
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder, maxabs_scale
from sklearn.utils import _safe_indexing
from sklearn.utils.extmath import row_norms

from antilearn_helpers.inputs import as_matrix, check_size

# A sparse matrix with more entries than this, zeros included, is not made dense.
_MAX_DENSE = 10**7
# Text is read as numbers if more than this share of its cells are numbers.
_MOSTLY = 0.8
_ID_NAME = re.compile(r"(?i:(.*[\W_])?id|index|row.?names?|.?subj(ect)?(id)?|patient)|.*[a-z]I[Dd]")


@dataclass(frozen=True, eq=False)
class Table:
    """Finite numbers, and a sentence for each thing that was done to get them.

    ``sources`` names the user's column behind each column of ``points``. ``measured`` marks
    those that have a unit, unlike the 0 or 1 that stands for a category.
    """

    points: np.ndarray
    sources: np.ndarray
    measured: np.ndarray
    notes: list[str]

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


@dataclass(frozen=True, eq=False)
class _Column:
    """Floats with NaN for a gap, or strings with "" for a gap."""

    name: str
    values: np.ndarray
    kind: Literal["numbers", "text"] = "numbers"
    unread: int = 0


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


def read_table(X: Any) -> Table:
    """Encode the text, fill the gaps and leave out the ids of a result of :func:`as_rows`."""
    if issparse(X):
        X = csr_array(X, dtype=float)
        used = np.unique(X.indices)
        if X.shape[0] * len(used) > _MAX_DENSE and len(used) > X.shape[0]:
            return _from_wide_sparse(X)
        columns = [_Column(str(j), v) for j, v in zip(used, X[:, used].toarray().T, strict=True)]
    else:
        columns = _columns(X)
    columns = [column for column in columns if not _gaps(column).all()]
    if not columns:
        raise ValueError("X holds no values.")
    ids = [column for column in columns if _looks_like_id(column)]
    notes = []
    if len(ids) == len(columns):
        notes.append(f"X holds only what looks like an id or a row number: {_names(ids)}.")
    elif ids:
        columns = [column for column in columns if column not in ids]
        notes.append(
            f"Left out, for looking like an id or a row number: {_names(ids)}. An id can give a "
            "model any score, so keep it out of yours."
        )
    if shared := [column for column in ids if len(set(column.values)) < len(column.values)]:
        notes.append(f"Rows that share a value of {_names(shared)} may belong in one group.")
    parts = [
        read([column for column in columns if column.kind == kind])
        for kind, read in (("numbers", _fill_gaps), ("text", _encode))
        if any(column.kind == kind for column in columns)
    ]
    return Table(
        np.hstack([part.points for part in parts]),
        np.concatenate([part.sources for part in parts]),
        np.concatenate([part.measured for part in parts]),
        notes + [note for part in parts for note in part.notes],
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


def _columns(X: Any) -> list[_Column]:
    is_frame = hasattr(X, "columns")
    names = [repr(str(name)) for name in X.columns] if is_frame else range(X.shape[1])
    types = X.dtypes if is_frame else [X.dtype]
    if all(isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in types):
        values = np.asarray(X, dtype=float, order="F").T
        return [_Column(str(name), v) for name, v in zip(names, values, strict=True)]
    return [_read_column(str(name), _safe_indexing(X, j, axis=1)) for j, name in enumerate(names)]


def _read_column(name: str, cells: Any) -> _Column:
    kind = getattr(cells.dtype, "kind", "O")
    if kind == "c":
        raise ValueError(f"Column {name} of X holds complex numbers, and must hold real ones.")
    if kind in "Mm":
        times = np.asarray(cells, dtype=f"{kind}8[ms]")
        return _Column(name, np.where(np.isnat(times), np.nan, times.astype(float) / 86_400_000))
    words = np.array([str(cell).strip() for cell in cells], dtype=object)
    words[np.isin(words, ["None", "nan", "<NA>", "NaT"]) & ~_are_strings(cells)] = ""
    numbers = np.array([_number(word) for word in words])
    read, filled = np.sum(~np.isnan(numbers)), np.sum(words != "")
    # Numbers with a few words among them are measurements, unless they are codes like 1, 2, "3+".
    mostly = read > _MOSTLY * filled and len(np.unique(numbers)) > 10
    if str(cells.dtype) != "category" and (read == filled or mostly):
        return _Column(name, numbers, unread=int(filled - read))
    return _Column(name, words, "text")


def _are_strings(cells: Any) -> np.ndarray:
    return np.array([isinstance(cell, str) for cell in cells])


def _number(word: str) -> float:
    try:
        return float(word)
    except ValueError:
        return np.nan


def _gaps(column: _Column) -> np.ndarray:
    return column.values == "" if column.kind == "text" else np.isnan(column.values)


def _looks_like_id(column: _Column) -> bool:
    values = column.values[~_gaps(column)]
    if len(values) < 10 or (column.kind == "numbers" and (values != values.round()).any()):
        return False
    distinct, name = len(set(values)), column.name.strip("'")
    if distinct > 4 and _ID_NAME.fullmatch(name):
        return True
    if column.kind == "text":
        return distinct > 0.9 * len(values)
    span = np.ptp(values) + 1
    counts_up = (np.diff(values) > 0).all() and span <= 2 * len(values)
    return bool(distinct == len(values) and (span == distinct or counts_up))


def _fill_gaps(columns: list[_Column]) -> Table:
    points, notes = np.array([column.values for column in columns]).T, []
    if infinite := [column for column in columns if np.isinf(column.values).any()]:
        raise ValueError(f"X has an infinite value in {_names(infinite)}.")
    if unread := [column for column in columns if column.unread]:
        notes.append(f"Words among the numbers were read as gaps, in {_names(unread)}.")
    if gaps := np.isnan(points).sum():
        with_gaps = [column for column in columns if _gaps(column).any()]
        points = SimpleImputer(strategy="median").fit_transform(points)
        notes.append(
            f"Gaps ({gaps:,} in all) were filled with the column's median, in {_names(with_gaps)}."
        )
    sources = np.array([column.name for column in columns])
    return Table(points, sources, np.ones(len(columns), dtype=bool), notes)


def _encode(columns: list[_Column]) -> Table:
    encoder = OneHotEncoder(drop="if_binary")
    indicators = encoder.fit_transform(np.array([column.values for column in columns]).T)
    check_size(*indicators.shape)
    widths = [1 if len(levels) == 2 else len(levels) for levels in encoder.categories_]
    sources = np.repeat([column.name for column in columns], widths)
    gaps = ", with a gap as one more category" if any(_gaps(c).any() for c in columns) else ""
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


def _names(columns: list[_Column]) -> str:
    return f"column{'s' * (len(columns) > 1)} {listed(column.name for column in columns)}"

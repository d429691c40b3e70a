"""One column of a user's table: whether it holds numbers, dates or text, and if it is an id."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
from dateutil.parser import parse
from sklearn.utils import _safe_indexing

# Text is read as numbers if more than this share of its cells are numbers.
_MOSTLY = 0.8
_DATE = re.compile(r"(\d{1,4})([-/. ])(\d\d?|[A-Za-z]{3,9})\2\d{1,4}([ T]\d\d?:.*)?")
_ID_NAME = re.compile(
    r"(?i:((.*[\W_])?id|row.?names?|.?subj(ect)?(id)?|patient|participant)"
    r"(.?(no\.?|nr|num|number))?)|.*[a-z]I[Dd]"
)
# These may count up by one from row to row, and still be measurements.
_SCALE_NAME = re.compile(r"(?i)(.*[\W_])?(year|month|week|day|date|time|age|dose)s?")


@dataclass(frozen=True, eq=False)
class Column:
    """Floats with NaN for a gap, or strings with "" for a gap.

    ``unread`` counts the words among numbers. ``reading`` shows how text was taken for a date.
    """

    name: str
    values: np.ndarray
    kind: Literal["numbers", "dates", "text"] = "numbers"
    unread: int = 0
    reading: str = ""

    @property
    def gaps(self) -> np.ndarray:
        return self.values == "" if self.kind == "text" else np.isnan(self.values)

    @cached_property
    def counts(self) -> np.ndarray:
        """How often each value occurs, if the values are words or whole numbers, as names are."""
        values = self.values[~self.gaps]
        if len(values) < 10 or (self.kind != "text" and (values != values.round()).any()):
            return np.empty(0, int)
        return np.unique(values, return_counts=True)[1]

    @property
    def rises(self) -> bool:
        """Whether the column holds whole numbers, each greater than the last."""
        distinct = self.kind != "text" and self.counts.size and self.counts.max() == 1
        return bool(distinct and (np.diff(self.values[~self.gaps]) > 0).all())

    @property
    def names_sets(self) -> bool:
        """Whether nearly every row shares one of many values, as with subjects or matched sets."""
        counts = self.counts
        return len(counts) >= 8 and counts[counts > 1].sum() >= 0.9 * len(self.values)

    @property
    def is_id(self) -> bool:
        """Whether its name says so, or it numbers the rows, or it names each one."""
        distinct, filled, name = len(self.counts), self.counts.sum(), self.name.strip("'")
        if distinct <= 4 or self.kind == "dates":
            return False
        if _ID_NAME.fullmatch(name):
            return True
        if self.kind == "text":
            return distinct > 0.9 * filled
        if distinct < filled or _SCALE_NAME.fullmatch(name):
            return False
        span = np.nanmax(self.values) - np.nanmin(self.values) + 1
        return name.lower() == "index" or span <= distinct * (2 if self.rises else 1)


def read_columns(X: Any) -> list[Column]:
    """The columns of a data frame or of an array in two dimensions."""
    is_frame = hasattr(X, "columns")
    names = [repr(str(name)) for name in X.columns] if is_frame else range(X.shape[1])
    types = X.dtypes if is_frame else [X.dtype]
    if all(isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in types):
        values = np.asarray(X, dtype=float, order="F").T
        return [Column(str(name), v) for name, v in zip(names, values, strict=True)]
    return [_read_column(str(name), _safe_indexing(X, j, axis=1)) for j, name in enumerate(names)]


def _read_column(name: str, cells: Any) -> Column:
    kind = getattr(cells.dtype, "kind", "O")
    if kind == "c":
        raise ValueError(f"Column {name} of X holds complex numbers, and must hold real ones.")
    if kind in "Mm":
        return Column(name, _days(np.asarray(cells, dtype=f"{kind}8[ms]")), "dates")
    words = np.array([str(cell).strip() for cell in cells], dtype=object)
    words[np.isin(words, ["None", "nan", "<NA>", "NaT"]) & ~_are_strings(cells)] = ""
    if str(cells.dtype) == "category":
        return Column(name, words, "text")
    numbers = np.array([_number(word) for word in words])
    read, filled = np.sum(~np.isnan(numbers)), np.sum(words != "")
    # Numbers with a few words among them are measurements, unless they are codes like 1, 2, "3+".
    if read == filled or (read > _MOSTLY * filled and len(np.unique(numbers)) > 10):
        return Column(name, numbers, unread=int(filled - read))
    return _as_dates(name, words) or Column(name, words, "text")


def _as_dates(name: str, words: np.ndarray) -> Column | None:
    """The column as days, if each of its words is a date."""
    written = [word for word in dict.fromkeys(words) if word]
    matches = [match for word in written if (match := _DATE.fullmatch(word))]
    if len(matches) < len(written):
        return None
    day_first = any(12 < int(match[1]) < 32 for match in matches)
    try:
        dates = {word: parse(word, dayfirst=day_first, ignoretz=True) for word in written}
    except (ValueError, OverflowError):
        return None
    days, first = _days(np.array([*map(dates.get, words)], "M8[ms]")), dates[written[0]]
    return Column(name, days, "dates", reading=f"{written[0]!r} as {first.day} {first:%B %Y}")


def _days(times: np.ndarray) -> np.ndarray:
    return np.where(np.isnat(times), np.nan, times.astype(float) / 86_400_000)


def _are_strings(cells: Any) -> np.ndarray:
    return np.array([isinstance(cell, str) for cell in cells])


def _number(word: str) -> float:
    try:
        return float(word)
    except ValueError:
        return np.nan

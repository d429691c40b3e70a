"""Marks that the making of a table leaves on it: duplicates, twins and matched partners."""

from dataclasses import dataclass
from math import comb

import numpy as np
from scipy.stats import poisson
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.utils.extmath import randomized_svd

from antilearn_helpers.validation.permutation import group_means
from antilearn_helpers.validation.table import Table, count_levels

# A mark is far beyond chance if none of this many shuffles equals it.
_N_SHUFFLES = 499
_MAX_DIRECTIONS = 50


def find_duplicates(points: np.ndarray, y: np.ndarray) -> dict[int, int]:
    """Each row that was entered again, with the first row that it copies.

    Discrete data repeat by nature, but then their repeats may differ in label, and rows that are
    one step apart are commoner still. Neither is so of duplicates. Where there are few columns,
    a repeat or two can also be a coincidence.
    """
    first, cell, counts = _cells(points)
    # A value that a tenth of the table shares is a floor or a category, and not a slip.
    repeated = (counts > 1) & (counts <= max(3, len(y) / 10))
    copied = repeated & (np.abs(np.bincount(cell, y)) == counts)
    if copied.sum() <= 0.8 * repeated.sum():
        return {}
    near, by_chance = _natural_repeats(points[first])
    if copied.sum() <= 1.5 * near or poisson.sf(copied.sum() - 1, by_chance) > 1 / _N_SHUFFLES:
        return {}
    originals = first[cell]
    rows = np.flatnonzero(copied[cell] & (originals != np.arange(len(y))))
    return dict(zip(rows.tolist(), originals[rows].tolist(), strict=True))


@dataclass(frozen=True)
class Twins:
    """How many ``pairs`` of rivals agree exactly in ``columns``, and how many chance would give."""

    columns: list[str] | None  # None stands for all of them.
    pairs: int
    by_chance: float


def find_twins(
    table: Table, y: np.ndarray, random: np.random.Generator, *, suspected: bool
) -> Twins | None:
    """Exact twins in the other class, if equal rows split between the classes far too evenly.

    A design fixes its factors and not its outcomes, so the columns with few values, and those
    with two, are also tried alone.
    """
    levels = count_levels(table.points)
    labellings = _labellings(y, random)
    for chosen in (levels <= most for most in (len(y), len(y) / 4, 2)):
        if not chosen.any() or levels[chosen].max() == len(y):
            continue
        _, cell, counts = _cells(table.points[:, chosen])
        if len(counts) == len(y):
            continue
        positives = _positives(cell, labellings)
        pairs = np.minimum(positives, counts - positives).sum(axis=1)
        most_have_twins = pairs[0] >= min(np.sum(y > 0), np.sum(y < 0)) / 2
        if most_have_twins and _too_even(positives, counts, suspected):
            columns = None if chosen.all() else list(dict.fromkeys(table.sources[chosen]))
            return Twins(columns, int(pairs[0]), float(pairs[1:].mean()))
    return None


def find_named_sets(table: Table, y: np.ndarray, random: np.random.Generator) -> str | None:
    """A column of the table whose values name small sets that are far too evenly split."""
    labellings = _labellings(y, random)
    for name, values in table.sets.items():
        _, cell, counts = np.unique(values, return_inverse=True, return_counts=True)
        if counts.mean() <= 6 and _too_even(_positives(cell, labellings), counts, suspected=True):
            return name
    return None


def partner_closeness(
    table: Table, y: np.ndarray, groups: np.ndarray, random: np.random.Generator, *, suspected: bool
) -> float | None:
    """How many times closer partners are than random partners, if they were matched.

    Closeness is taken in the direction where it is greatest, for the true sets and for random
    ones alike. Matching on a score, such as a propensity, shows in that one direction only.
    A matched set has one row of one class, and one or more of the other. Rows of any cluster
    are close, so the groups must also be too evenly split to have got their labels by chance.
    """
    sizes, positives = np.bincount(groups), np.bincount(groups, y > 0)
    is_set = (sizes > 1) & ((positives == 1) | (positives == sizes - 1))
    rows = np.flatnonzero(is_set[groups])
    if len(rows) < len(y) / 2 or is_set.sum() < 4:
        return None
    if not _too_even(_positives(groups, _labellings(y, random)), sizes, suspected):
        return None
    rows = rows[groups[rows].argsort(kind="stable")]
    sizes, signs, points = sizes[is_set], y[rows], table.standardised()[rows]
    # With too many directions, any sets would be close in one of them.
    most = min(len(sizes) // 2, _MAX_DIRECTIONS, points.shape[1])
    axes, spreads, _ = randomized_svd(points - points.mean(axis=0), most, random_state=0)
    axes = axes[:, spreads > 1e-8 * spreads[0]]
    if not axes.size:
        return None

    def least_gap(order: np.ndarray) -> float:
        sums = np.add.reduceat(axes[order], sizes.cumsum() - sizes) / np.sqrt(sizes)[:, None]
        return float(np.sqrt(max(1 - np.linalg.eigvalsh(sums.T @ sums)[-1], 1e-12)))

    def new_partners() -> np.ndarray:
        order = np.arange(len(rows))
        for side in signs > 0, signs < 0:
            order[side] = random.permutation(order[side])
        return order

    gap, by_chance = least_gap(np.arange(len(rows))), []
    for _ in range(_N_SHUFFLES):
        by_chance.append(least_gap(new_partners()))
        if by_chance[-1] <= gap:
            return None
    closeness = float(np.median(by_chance) / gap)
    return closeness if closeness > 1.5 else None


def label_copies(table: Table, y: np.ndarray) -> list[str]:
    """The columns that are the label under another name."""
    same = (table.points == table.points[0]) == (y == y[0])[:, None]
    copies = same.all(axis=0) & (count_levels(table.points) == 2)
    return list(dict.fromkeys(table.sources[copies]))


def subject_columns(table: Table, y: np.ndarray) -> list[str]:
    """The columns whose values name sets of rows, each with one label only."""
    cells = {name: np.unique(column, return_inverse=True)[1] for name, column in table.sets.items()}
    return [name for name, cell in cells.items() if (np.abs(group_means(y, cell)) == 1).all()]


def _labellings(y: np.ndarray, random: np.random.Generator) -> list[np.ndarray]:
    return [y, *(random.permutation(y) for _ in range(_N_SHUFFLES))]


def _positives(cell: np.ndarray, labellings: list[np.ndarray]) -> np.ndarray:
    """The number of positives in each cell, with a row for each labelling."""
    return np.array([np.bincount(cell, signs > 0) for signs in labellings])


def _too_even(positives: np.ndarray, sizes: np.ndarray, suspected: bool) -> bool:
    """Whether the true labels split the cells more evenly than any of the shuffled ones.

    A small design cannot be far beyond chance: if it is ``suspected`` already, a perfect split is
    enough.
    """
    expected = sizes * positives[0].sum() / sizes.sum()
    unevenness = ((positives - expected) ** 2 / sizes).sum(axis=1)
    as_even = np.mean(unevenness[1:] <= unevenness[0] + 1e-9)
    return bool(not as_even or (suspected and unevenness[0] < 1e-9 and as_even < 0.1))


def _cells(points: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Sets of equal rows: the first row of each, the set of each row, and the size of each."""
    rows = np.ascontiguousarray(points + 0.0)  # This turns -0.0 into 0.0.
    as_bytes = rows.view(f"V{rows[0].nbytes}").ravel()
    return np.unique(as_bytes, return_index=True, return_inverse=True, return_counts=True)[1:]


def _natural_repeats(points: np.ndarray) -> tuple[int, float]:
    """Two guides to the number of repeats that these distinct rows would have by nature.

    They are the pairs that differ by the least step of one or two columns, and the pairs that
    would be equal if the columns were independent.
    """
    order = points.argsort(axis=0)
    gaps = np.diff(np.take_along_axis(points, order, axis=0), axis=0)
    least = gaps.min(axis=0, where=gaps > 0, initial=np.inf)
    steps = np.zeros(points.shape)
    strides = np.sign(gaps) + (gaps > 1.01 * least)
    np.put_along_axis(steps, order[1:], strides.cumsum(axis=0), axis=0)
    near = euclidean_distances(steps, squared=True) <= 2
    n, places = len(points), np.arange(1, len(points))[:, None]
    equal = (places - np.maximum.accumulate(places * (gaps > 0), axis=0)).sum(axis=0)
    # Values that never tie would do so by rounding: this is the rate for a normal column.
    rounded = least / (2 * np.sqrt(np.pi) * points.std(axis=0).clip(min=1e-300))
    pairs = max(comb(n, 2), 1)
    by_chance = pairs * np.maximum(equal / pairs, rounded.clip(max=1)).prod()
    return (int(near.sum()) - n) // 2, float(by_chance)

"""Is a score below chance real anti-learning, a study's design, pooling, or luck?"""

from dataclasses import dataclass
from html import escape
from math import comb, prod
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

from antilearn_helpers.inputs import Seed, as_groups, as_signs
from antilearn_helpers.validation import explanation as words
from antilearn_helpers.validation.design import (
    find_duplicates,
    find_named_sets,
    find_twins,
    label_copies,
    partner_closeness,
    subject_columns,
)
from antilearn_helpers.validation.diagnostic_kernels import RANKED
from antilearn_helpers.validation.evidence import LEVEL, Evidence, gather, joint_p_values
from antilearn_helpers.validation.folds import Folds
from antilearn_helpers.validation.own_model import ModelEvidence, examine_model
from antilearn_helpers.validation.pairs import check_class_sizes
from antilearn_helpers.validation.permutation import PermutationTest, group_means
from antilearn_helpers.validation.picture import as_image, draw
from antilearn_helpers.validation.routes.ridge import MAX_ROWS
from antilearn_helpers.validation.table import Table, as_rows, read_table

Verdict = Literal["learning", "anti-learning", "matched design", "pooling", "no evidence"]

# With fewer, the most extreme labelling in each tail of five kernels would use up the level.
_LEAST_RERANDOMISATIONS = 199


@dataclass(frozen=True, eq=False, repr=False)
class Diagnosis:
    """What :func:`diagnose` found. It prints as its explanation; a notebook adds a picture.

    Attributes
    ----------
    verdict
        ``"learning"``, ``"anti-learning"``, ``"matched design"``, ``"no evidence"`` or, if an
        estimator was given, ``"pooling"``.
    kernel
        The key of the ``evidence`` that decided it.
    p_value
        Two-sided, and allowing for all the kernels. With groups or re-randomisations it is that of
        the test against them, which a matched design need not pass.
    evidence
        The :class:`Evidence` from the ``"linear"`` and the ``"local"`` kernel. Columns of unlike
        spread add ``"standardised linear"`` and ``"standardised local"``, and skewed ones add
        ``"ranked linear"``.
    explanation
        The verdict, its grounds and its limits, in short paragraphs.
    duplicates
        The position of each row that was left out as a copy, with that of the row it copies.
    model
        The :class:`ModelEvidence` for the estimator, or None.
    """

    verdict: Verdict
    kernel: str
    p_value: float
    evidence: dict[str, Evidence]
    explanation: str
    duplicates: dict[int, int]
    model: ModelEvidence | None

    def plot(self, *, ax: Any) -> None:
        """Draw each score against the range that shuffled labels give, on a matplotlib Axes."""
        draw(self.evidence, f"Verdict: {self.verdict}", ax=ax)

    def __repr__(self) -> str:
        return self.explanation

    def _repr_html_(self) -> str:
        verdict, *rest = map(escape, self.explanation.split("\n\n"))
        text = "".join(f"<p>{paragraph}</p>" for paragraph in rest)
        image = as_image(self.evidence)
        return f'<div style="max-width:46em"><p><b>{verdict}</b></p>{image}{text}</div>'


def diagnose(
    X: Any,
    y: ArrayLike,
    *,
    groups: ArrayLike | None = None,
    rerandomisations: ArrayLike | None = None,
    estimator: BaseEstimator | None = None,
    cv: Folds | None = None,
    random_state: Seed = None,
) -> Diagnosis:
    """Test, at the 5% level, whether the data learn or anti-learn, and look for the cause.

    Ridge is validated by leave-pair-out on a linear and a local kernel, and compared with 999
    shuffles of the labels. Time and memory grow with about the square of the number of rows, of
    which there may be 5,000.

    Parameters
    ----------
    X, y
        Features and two labels. ``X`` is an array, a sparse matrix, a data frame or one column,
        in any units. Text is one-hot encoded, gaps get their column's median, and ids and
        duplicate rows are left out. The explanation says what was done.
    groups
        The matched set, patient or batch of each row, or several columns whose combination names
        it. An effect must then survive holding out whole groups.
    rerandomisations
        Labels that the study's own procedure might have given to the same rows: one row like
        ``y`` for each of 199 or more reruns. They replace the shuffles as the null.
    estimator, cv
        The model and the folds whose score needs explaining. ``cv`` is 5 by default, and means
        what it does in ``cross_val_score``: only a splitter for groups is given the groups. This
        costs about 400 more fits, or four runs of ``cv`` if that is more.
    random_state
        The seed of the shuffles.

    Examples
    --------
    >>> from antilearn_helpers.datasets import load_infert
    >>> diagnose(*load_infert(), random_state=0).verdict
    'matched design'
    """
    X, signs, random = as_rows(X), as_signs(y), np.random.default_rng(random_state)
    if X.shape[0] != len(signs):
        raise ValueError(f"X and y have unequal lengths: {X.shape[0]} rows, {len(signs)} labels.")
    if len(signs) > MAX_ROWS:
        raise ValueError(
            f"diagnose takes up to {MAX_ROWS:,} rows, not {len(signs):,}. Give it one region, or "
            "some whole groups: a random sample would thin out the neighbours that it compares."
        )
    if estimator is None and cv is not None:
        raise ValueError("cv is for validating your own model: pass estimator too.")
    check_class_sizes(signs)
    numbers = None if groups is None else as_groups(groups, len(signs))
    reruns = None if rerandomisations is None else _as_labellings(rerandomisations, y)

    table = read_table(X, grouped=groups is not None)
    duplicates = find_duplicates(table.points, signs)
    kept = np.delete(np.arange(len(signs)), list(duplicates))
    check_class_sizes(signs[kept])
    study = _Study(
        table.take(kept),
        signs[kept],
        None if numbers is None else np.unique(numbers[kept], return_inverse=True)[1],
        None if reruns is None else reruns[:, kept],
    )
    evidence = gather(study.table, study.y, study.groups, study.reruns, random)
    verdict, kernel, p_value, paragraphs = _judge(study, evidence, random)

    model = None
    if estimator is not None:
        model = examine_model(estimator, X, y, 5 if cv is None else cv, numbers, random)
        paragraphs = [*words.own_model(model, verdict), *paragraphs]
        verdict = "pooling" if model.is_pooling else verdict
    if duplicates:
        paragraphs.append(words.duplicates(duplicates))
    notes = list(table.notes)
    if groups is not None and np.size(groups) > len(signs):
        notes.append(words.COMBINED_GROUPS)
    text = "\n\n".join(filter(None, [f"Verdict: {verdict}.", *paragraphs, " ".join(notes)]))
    return Diagnosis(verdict, kernel, p_value, evidence, text, duplicates, model)


@dataclass(frozen=True, eq=False)
class _Study:
    """The rows that are tested, with labels -1 and +1 and groups numbered from 0."""

    table: Table
    y: np.ndarray
    groups: np.ndarray | None
    reruns: np.ndarray | None


def _judge(
    study: _Study, evidence: dict[str, Evidence], random: np.random.Generator
) -> tuple[Verdict, str, float, list[str]]:
    """The verdict on the data, its kernel, its p-value and the paragraphs that explain it."""
    tested = _strongest_first(evidence, {k: found.test for k, found in evidence.items()})
    by_rows = _strongest_first(evidence, {k: found.pairs for k, found in evidence.items()})
    rerandomised, ungrouped = study.reruns is not None, study.groups is None
    shortage = _shortage(study, evidence["linear"])
    if shortage:
        tested = dict.fromkeys(by_rows, 1.0)
    (kernel, p_value), row_kernel = next(iter(tested.items())), next(iter(by_rows))
    found = evidence[kernel]

    def result(
        verdict: Verdict, kernel: str, meaning: str, *more: str
    ) -> tuple[Verdict, str, float, list[str]]:
        p_tested = None if shortage else tested[kernel]
        grounds = words.grounds(evidence, kernel, by_rows[kernel], p_tested, rerandomised)
        return verdict, kernel, p_value, [f"{grounds} {meaning}", *more]

    low = [k for k in by_rows if evidence[k].pairs.is_low and evidence[k].pairs.score < 0.5]
    designed = [
        k for k in low if by_rows[k] <= LEVEL and _design_scores_as_low(evidence[k], rerandomised)
    ]
    opposite = words.opposite(evidence, kernel, [k for k, p in tested.items() if p <= LEVEL])
    if p_value <= LEVEL and not found.test.is_low:
        meaning = words.learning(rerandomised) + opposite
        copies = label_copies(study.table, study.y)
        leaks = words.leaks(ungrouped, copies, subject_columns(study.table, study.y))
        split = [words.split_groups(k, evidence[k]) for k in designed[:1] if not ungrouped]
        return result("learning", kernel, meaning, *split, leaks, words.skew(evidence))
    if p_value <= LEVEL:
        if marks := _marks_of_matching(study, random, suspected=True):
            return result("matched design", kernel, marks)
        causes = words.causes_of_balance(ungrouped, rerandomised, p_value)
        return result("anti-learning", kernel, words.balance(found) + opposite, *causes)

    # The strictest test found nothing. A design may still explain a low score among the rows.
    if designed:
        return result("matched design", designed[0], words.reproduced(rerandomised))
    if low and (marks := _marks_of_matching(study, random, suspected=by_rows[low[0]] <= LEVEL)):
        return result("matched design", low[0], marks)
    if shortage:
        return result("no evidence", row_kernel, shortage)
    if by_rows[row_kernel] <= LEVEL:
        return result("no evidence", row_kernel, words.lost(evidence[row_kernel]))
    return result("no evidence", kernel, words.luck(evidence), words.skew(evidence))


def _strongest_first(
    evidence: dict[str, Evidence], tests: dict[str, PermutationTest]
) -> dict[str, float]:
    """Each kernel's p-value. Of two equally sure, learning is the more modest claim."""
    p_values = joint_p_values(tests)
    for kernel, test in tests.items():
        if test.is_low and evidence[kernel].ranks_disagree:
            p_values[kernel] = 1.0  # A model that fails on its training rows is not anti-learning.

    def weakness(kernel: str) -> tuple:
        p, test = p_values[kernel], tests[kernel]
        # Ranks change the geometry, so they decide only where the values themselves do not.
        return p > LEVEL, kernel == RANKED, p, test.is_low, -abs(test.score - 0.5)

    return {kernel: p_values[kernel] for kernel in sorted(tests, key=weakness)}


def _design_scores_as_low(found: Evidence, rerandomised: bool) -> bool:
    """Whether labels dealt by the design explain a low score that passed no stricter test."""
    if found.matched is None:
        return False
    if rerandomised and found.grouped is None:
        return True
    return bool(np.median(found.matched.null) < found.pairs.interval[0])


def _marks_of_matching(
    study: _Study, random: np.random.Generator, *, suspected: bool
) -> str | None:
    if twins := find_twins(study.table, study.y, random, suspected=suspected):
        return words.twins(twins)
    if study.groups is None:
        name = find_named_sets(study.table, study.y, random) if suspected else None
        return name and words.named_sets(name)
    closeness = partner_closeness(study.table, study.y, study.groups, random, suspected=suspected)
    return None if closeness is None else words.partners(closeness)


def _shortage(study: _Study, found: Evidence) -> str | None:
    """An explanation if the labels can be dealt in so few ways that no score could pass."""
    y, groups = study.y, study.groups
    numbers = np.arange(len(y)) if groups is None else groups
    means, sizes = group_means(y, numbers), np.bincount(numbers)
    n_pos, n_neg, mixed = int(np.sum(means == 1)), int(np.sum(means == -1)), np.abs(means) < 1
    positives = np.bincount(numbers[y > 0], minlength=len(sizes))
    deals = comb(n_pos + n_neg, n_pos) * prod(map(comb, sizes[mixed], positives[mixed]))
    # Swapping the two classes' names gives the same score, so such deals count as one.
    mirrored = n_pos == n_neg and not means[mixed].any()
    # The extreme deal in each tail of two kernels must be within the level.
    enough = study.reruns is not None or deals >= (1 + mirrored) * 4 / LEVEL
    if enough and (groups is None or found.grouped):
        return None
    return words.too_few("rows" if groups is None else "groups", n_pos, n_neg, int(mixed.sum()))


def _as_labellings(rerandomisations: ArrayLike, y: ArrayLike) -> np.ndarray:
    """The user's labellings as -1 and +1."""
    labels, (_, greater) = np.asarray(rerandomisations), (classes := np.unique(np.asarray(y)))
    if labels.ndim != 2 or labels.shape[1] != np.size(y) or len(labels) < _LEAST_RERANDOMISATIONS:
        raise ValueError(
            f"rerandomisations needs at least {_LEAST_RERANDOMISATIONS} rows of {np.size(y)} "
            f"labels each, but has shape {labels.shape}."
        )
    if not np.isin(labels, classes).all():
        raise ValueError(f"rerandomisations must use the labels of y: {classes.tolist()}.")
    signs = np.where(labels == greater, 1, -1)
    if np.abs(signs.sum(axis=1)).max() > signs.shape[1] - 4:
        raise ValueError("Each of the rerandomisations needs two or more rows of each class.")
    return signs

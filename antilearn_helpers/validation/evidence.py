"""The measurements behind a diagnosis: ridge on a few kernels, validated in every way at once."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import combinations, islice, starmap

import numpy as np
from scipy.stats import mannwhitneyu, rankdata
from threadpoolctl import threadpool_limits

from antilearn_helpers.metrics import aroc, settle_ties
from antilearn_helpers.validation.diagnostic_kernels import diagnostic_ridges
from antilearn_helpers.validation.pairs import ridge_pair_arocs
from antilearn_helpers.validation.permutation import PermutationTest, group_means, shuffles
from antilearn_helpers.validation.ridge_folds import ridge_fold_arocs
from antilearn_helpers.validation.routes.ridge import Ridge
from antilearn_helpers.validation.table import Table

LEVEL = 0.05
N_SHUFFLES = 999
#: With more pairs than this, leave-pair-out uses a sample: half as many, or 12 a row if more.
MAX_PAIRS = 24_000
# Kernels are measured two at a time for this many rows: fewer are quick, and more need the memory.
_WORTH_THREADS = range(300, 2001)


@dataclass(frozen=True, eq=False)
class Evidence:
    """The AROC of ridge (λ = 1, with a bias) on one :func:`diagnostic_gram`.

    Attributes
    ----------
    training, pooled_loo, five_fold
        On the training rows; of all leave-one-out scores together; averaged over five folds.
    separation
        The distance between the class means in feature space, over its root mean square under
        shuffled labels. Below 1, the classes are better balanced than a typical shuffle.
    ranks_disagree
        Whether the training AROC is below 0.5 by more than a rank-sum test allows.
    pairs
        Leave-pair-out, against freely shuffled labels.
    matched
        The same score, against the re-randomisations, or else against shuffles that respect the
        groups. None without either.
    grouped
        With whole groups held out, against those same labellings. None without groups, or with too
        few to have both classes on each side of a fold.
    """

    training: float
    pooled_loo: float
    five_fold: float
    separation: float
    ranks_disagree: bool
    pairs: PermutationTest
    matched: PermutationTest | None = None
    grouped: PermutationTest | None = None

    @property
    def test(self) -> PermutationTest:
        """The test that counts: the first of ``grouped``, ``matched`` and ``pairs`` that exists."""
        return self.grouped or self.matched or self.pairs


def gather(
    table: Table,
    y: np.ndarray,
    groups: np.ndarray | None,
    rerandomisations: np.ndarray | None,
    random: np.random.Generator,
) -> dict[str, Evidence]:
    """The evidence from each kernel, for labels -1 and +1 and groups numbered from 0."""
    too_many = np.sum(y > 0) * np.sum(y < 0) > MAX_PAIRS
    n_pairs = max(MAX_PAIRS // 2, 12 * len(y)) if too_many else None
    shuffled_rows = random.permutation(len(y))
    free, tied = _labellings(y, None, random), None
    if rerandomisations is not None:
        tied = np.vstack([y, rerandomisations]).astype(float)
    elif groups is not None:
        tied = _labellings(y, groups, random)
    order = np.lexsort((random.random(len(y)), y))
    five_folds = [order[start::5] for start in range(min(5, len(y)))]
    group_folds = [] if groups is None else _group_folds(y, groups, random)

    # Pairs are sampled among neighbours in the shuffled order, which keeps them in the cache.
    table = table.take(shuffled_rows)
    y, free = y[shuffled_rows], free.take(shuffled_rows, axis=1)
    tied = None if tied is None else tied.take(shuffled_rows, axis=1)
    places = shuffled_rows.argsort()
    five_folds, group_folds = ([places[S] for S in folds] for folds in (five_folds, group_folds))

    def test(areas: np.ndarray) -> PermutationTest:
        return PermutationTest(float(areas[0]), np.nan_to_num(areas[1:], nan=0.5))

    def measure(ridge: Ridge) -> Evidence:
        M = ridge.residuals
        fitted, left_out = settle_ties([y - M @ y, y - M @ y / M.diagonal()], scale=ridge.scale)
        training = aroc(y, fitted)
        matched = grouped = None
        if tied is not None:
            if group_folds and np.isfinite(
                (areas := ridge_fold_arocs(ridge, tied, group_folds))[0]
            ):
                grouped = test(areas)
            # With groups this test decides nothing, so a few shuffles will do.
            matched = test(ridge_pair_arocs(ridge, tied if groups is None else tied[:100], n_pairs))
        return Evidence(
            training,
            aroc(y, left_out),
            float(ridge_fold_arocs(ridge, y[None], five_folds)[0]),
            ridge.separation(y),
            bool(training < 0.5 and mannwhitneyu(fitted[y > 0], fitted[y < 0]).pvalue <= LEVEL),
            test(ridge_pair_arocs(ridge, free, n_pairs)),
            matched,
            grouped,
        )

    # Each ridge is let go once it is measured, for its matrices are large.
    ridges = ((k, made.pop(k)) for made in diagnostic_ridges(table) for k in list(made))
    if len(y) not in _WORTH_THREADS:
        return dict(starmap(lambda kernel, ridge: (kernel, measure(ridge)), ridges))
    with threadpool_limits(1), ThreadPoolExecutor(2) as pool:
        running = {kernel: pool.submit(measure, ridge) for kernel, ridge in ridges}
        return {kernel: future.result() for kernel, future in running.items()}


def joint_p_values(tests: dict[str, PermutationTest]) -> dict[str, float]:
    """Two-sided p-values that allow for having tried all these tests on the same labellings.

    Each is the share of labellings that are as extreme in any of the tests. Kernels that agree
    with each other therefore cost almost no power.
    """
    areas = np.array([[test.score, *test.null] for test in tests.values()]).round(12)
    tails = np.minimum(*(rankdata(sign * areas, "max", axis=1) for sign in (1, -1)))
    shares = (tails.min(axis=0) <= tails[:, :1]).mean(axis=1)
    return dict(zip(tests, shares.tolist(), strict=True))


def _labellings(
    y: np.ndarray, groups: np.ndarray | None, random: np.random.Generator
) -> np.ndarray:
    """The true labels, and under them the shuffled ones."""
    return np.array([y, *islice(shuffles(y, groups, random), N_SHUFFLES)], dtype=float)


def _group_folds(
    y: np.ndarray, groups: np.ndarray, random: np.random.Generator
) -> list[np.ndarray]:
    """A group with both classes is a fold. The others need company, and are held out repeatedly.

    No shuffle that respects the groups would change these folds, which keeps the test exact. The
    rarer a class, the more folds it takes for some to have both classes on each side.
    """
    means = group_means(y, groups)
    pure = np.flatnonzero(np.abs(means) == 1)
    if pure.size == means.size == 2:
        return []  # Holding out both groups would leave nothing.
    held_out: list = list(np.flatnonzero(np.abs(means) < 1))
    if pure.size < 10:
        held_out += combinations(pure, 2)
    else:
        for _ in range(6 if min(np.sum(means == 1), np.sum(means == -1)) < 6 else 2):
            held_out += np.array_split(random.permutation(pure), 5)
    return [np.flatnonzero(np.isin(groups, members)) for members in held_out]

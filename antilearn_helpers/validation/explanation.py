"""The sentences of a diagnosis, written for the person who owns the data."""

import numpy as np
from scipy.stats import t as student_t

from antilearn_helpers.validation.design import Twins
from antilearn_helpers.validation.evidence import Evidence
from antilearn_helpers.validation.own_model import ModelEvidence
from antilearn_helpers.validation.permutation import PermutationTest
from antilearn_helpers.validation.table import listed, named_columns

_EQUAL = 1e-6
# At this p-value or below, luck is not offered as a cause.
_FAR_FETCHED = 0.005
COMBINED_GROUPS = (
    "A group is a combination of the grouping columns: rows that share only some of them count as "
    "unrelated."
)
_UNLIKE_FOLDS = (
    "Your folds lower the score: their test rows differ from their training rows, as when sorted "
    "rows are not shuffled. If neighbouring rows belong together, as in time, yours is the fairer "
    "score."
)
_NOT_FOR_NEW_ROWS = "New rows will not come balanced against these, so do not invert the model."


def grounds(
    evidence: dict[str, Evidence],
    kernel: str,
    p_rows: float,
    p_tested: float | None,
    rerandomised: bool,
) -> str:
    """What was measured with one kernel."""
    found, null = evidence[kernel], "your re-randomisations" if rerandomised else "shuffles"
    text = (
        f"Ridge with the {kernel} kernel has a leave-pair-out {_against(found.pairs)} "
        f"(p = {p_rows:.2g}, allowing for {len(evidence)} kernels)."
    )
    if found.grouped:
        text += f" With whole groups held out it has an {_against(found.grouped, null)}"
    elif found.matched and rerandomised:
        text += f" Of {null}, 95% give {_range(found.matched)}"
    else:
        return text
    return f"{text}." if p_tested is None else f"{text} (p = {p_tested:.2g})."


def learning(rerandomised: bool) -> str:
    if rerandomised:
        return "The classes differ by more than your design alone would let them."
    return "Rows resemble their own class more than the other."


def leaks(ungrouped: bool, label_copies: list[str], subjects: list[str]) -> str:
    text = (
        "A step fitted on all the rows, such as feature selection or batch centring, can fake this."
    )
    if ungrouped:
        text += " So can repeated measurements: if there are any, pass groups."
    if ungrouped and subjects:
        text += (
            f" Rows that share a value of {named_columns(subjects)} always have the same label. "
            "If such a value names a subject, take it out of X and pass it as groups."
        )
    if label_copies:
        text += f" The label can be read straight from {named_columns(label_copies)}."
    return text


def opposite(evidence: dict[str, Evidence], kernel: str, significant: list[str]) -> str:
    """A sentence on the strongest kernel that is significant in the other direction, if any."""
    for other in significant:
        if (test := evidence[other].test).is_low != evidence[kernel].test.is_low:
            return f" The {other} kernel finds the opposite: an {_against(test)}."
    return ""


def split_groups(kernel: str, found: Evidence) -> str:
    return (
        f"Splitting the groups pulls the score below chance: the {kernel} kernel then has an "
        f"AROC of {found.pairs.score:.2f}. A held-out row leaves its partners in training, with "
        "the other label, so validate by group."
    )


def balance(found: Evidence) -> str:
    if found.separation >= 1:
        return "Rows resemble the other class more than their own, by more than chance allows."
    means = f"are only {found.separation:.2f} times as far apart as under shuffled labels"
    return (
        "The classes are better balanced than chance allows: as this kernel sees them, their means "
        f"{'are equal' if found.separation < _EQUAL else means}. Holding out a row tips the "
        "balance against it."
    )


def causes_of_balance(ungrouped: bool, rerandomised: bool, p_value: float) -> list[str]:
    remedies = [
        *["If you can run the allocation again, pass rerandomisations."] * (not rerandomised),
        *["If rows were matched or belong together, pass groups."] * ungrouped,
    ]
    design = (
        "Were the classes allocated by minimisation, in blocks or in a factorial design? Were they "
        "matched, on a propensity score or otherwise? Is each row a cell of a table of counts? "
        "Were the columns centred or corrected within batches whose class mix differs? That last "
        "step does it without seeing a label: go back to the raw values."
    )
    nature = (
        "X and y cannot tell these causes from a natural one, such as classmates that compete. "
        "Invert a model only once you have ruled them out, and only for more rows of this same "
        "sample: the effect need not carry over to an independent one."
    )
    if p_value > _FAR_FETCHED:
        odds = f"unrelated labels give a result this extreme in about 1 table in {1 / p_value:.0f}"
        design = f"It may be luck: {odds}. If not, a person probably did the balancing. {design}"
    else:
        design = f"Usually a person did the balancing. {design}"
    return [" ".join([design, *remedies]), nature]


def reproduced(rerandomised: bool) -> str:
    if rerandomised:
        return f"Your design gives such scores by itself. {_NOT_FOR_NEW_ROWS}"
    return (
        "Shuffling the labels within the groups gives scores below chance as well, so the "
        f"matching causes them. Validate by group. {_NOT_FOR_NEW_ROWS}"
    )


def twins(found: Twins) -> str:
    where = "every column" if found.columns is None else listed(found.columns)
    return (
        f"Rows have exact twins in the other class: {found.pairs} pairs agree in {where}, where "
        f"shuffled labels give about {found.by_chance:.0f}. That is the mark of matched sets, a "
        "factorial design, minimisation or a table of counts. A held-out row leaves its twin in "
        "training, with "
        f"the other label. {_NOT_FOR_NEW_ROWS} Hold twins out together, and expand a table of "
        "counts to one row a case."
    )


def named_sets(name: str) -> str:
    return (
        f"Rows that share a value of column {name} are split between the classes far more evenly "
        "than chance allows, as matched sets are. A held-out row leaves its partners in training, "
        f"with the other label. {_NOT_FOR_NEW_ROWS} Pass column {name} as groups."
    )


def partners(closeness: float) -> str:
    how = "equal" if closeness > 1000 else f"{closeness:.1f} times as close as random partners"
    return (
        f"In one direction, the partners in your groups are {how}, as after matching on a "
        "propensity score. That balances the whole sample, so holding out whole groups need not "
        f"bring the score back to 0.5. {_NOT_FOR_NEW_ROWS}"
    )


def lost(found: Evidence) -> str:
    """Why a score that is significant among the rows does not count."""
    if found.grouped is None:
        return "Your design gives such scores by itself."
    if abs(found.grouped.score - found.pairs.score) < abs(found.pairs.score - 0.5) / 3:
        return "That is much the same score, but there are too few groups to tell it from luck."
    return "What holds among the rows is not seen in groups that were held out whole."


def luck(evidence: dict[str, Evidence]) -> str:
    if skew(evidence):
        return "That is no evidence either way."
    if evidence["linear"].separation < _EQUAL:
        return (
            "Luck can explain that. So can a design, since the classes have exactly the same mean "
            "in every column, which pulls a held-out score below 0.5. Do not invert a model."
        )
    return (
        "Luck can explain that, so do not invert a model. An effect may still exist that ridge "
        "misses, or that this sample is too small to show."
    )


def too_few(unit: str, n_pos: int, n_neg: int, n_mixed: int) -> str:
    counts = f"{n_pos} of one class and {n_neg} of the other"
    if n_mixed:
        counts = f"{n_mixed} with both classes and {n_pos + n_neg} with one"
    pairs = ", or 8 matched pairs" if unit == "groups" else ""
    return (
        f"There are too few {unit} to test: with {counts}, even a perfect score could be luck. It "
        f"takes 5 {unit} of each class (or 12 in all, with 3 or more in each){pairs}."
    )


def skew(evidence: dict[str, Evidence]) -> str:
    """A paragraph if a linear model has its own training rows in the wrong order."""
    for kernel, found in evidence.items():
        if (found.ranks_disagree or found.training < 0.45) and kernel.endswith("linear"):
            return (
                f"Means and ranks disagree: the {kernel} kernel has an AROC of "
                f"{found.training:.2f} even on its training rows. One class has the higher mean "
                "but mostly the lower values, as with a skewed marker or outliers. A linear model "
                "follows the means and the AROC follows the ranks, so that is not anti-learning. "
                "Use ranks or logarithms."
            )
    return ""


def duplicates(copies: dict[int, int]) -> str:
    examples = listed((f"{copy} repeats {first}" for copy, first in copies.items()), most=10)
    count = "1 row looks like a duplicate"
    if len(copies) > 1:
        count = f"{len(copies)} rows look like duplicates"
    return (
        f"{count}, and the tests leave copies out. Counting from 0, row {examples}. A copy in the "
        "training set gives away a held-out label, which passes for learning."
    )


def own_model(model: ModelEvidence, verdict: str) -> list[str]:
    """The user's score, how it moves, and what that means beside the ``verdict`` on the data."""
    text = f"Your model and folds give an AROC of {model.pooled:.2f} with the scores pooled"
    if np.isfinite(model.fold_mean):
        text += f", and {model.fold_mean:.2f} averaged over the folds"
    text += f". It has {model.training:.2f} on its training rows"
    if model.grouped is not None:
        text += f", {model.grouped:.2f} with whole groups held out,"
    text += f" and {model.pairs:.2f} under leave-pair-out."
    if model.shuffled.size:
        text += (
            f" With shuffled labels the pooled score averages {model.shuffled.mean():.2f} "
            f"({model.shuffled.min():.2f} to {model.shuffled.max():.2f} in {model.shuffled.size} "
            "shuffles)."
        )
    return [text, f"{_own_cause(model, verdict)} On the data themselves, the verdict is {verdict}:"]


def _own_cause(model: ModelEvidence, verdict: str) -> str:
    lowest = np.nanmin([model.pooled, model.fold_mean])
    if model.is_pooling:
        return (
            "The low score comes from pooling. Each fold's model leans away from the class that "
            "was held out, and pooling compares the scores of different models. Average the AROC "
            "over stratified folds or use leave-pair-out, and do not invert the model."
        )
    if lowest >= 0.5 and model.grouped is not None and model.grouped < lowest - 0.1:
        return "That is not below chance, but it flatters the model: your folds split the groups."
    # Leave-pair-out splits groups, so it is no yardstick where they matter.
    fair = min(model.pairs, 1 if model.grouped is None else model.grouped)
    if 0.5 <= lowest < fair - 0.15:
        return f"That is not below chance, but it is far below leave-pair-out. {_UNLIKE_FOLDS}"
    if 0.5 <= lowest < 0.6:
        return "That is not below chance."
    if lowest >= 0.5:
        return (
            f"That is not below chance. If you saw about {1 - lowest:.2f}, you scored the other "
            "class: check the column of predict_proba, and which label is positive."
        )
    if model.training < 0.5:
        return (
            "The model is below chance on its own training rows too, which is not anti-learning. "
            "Look for a wrong sign or a skewed column."
        )
    if verdict in ("anti-learning", "matched design"):
        return "The low score is not peculiar to your model."
    if model.pooled >= _lowest_by_luck(model.shuffled):
        return "Shuffled labels can score as low, so luck is enough to explain it."
    if fair > 0.5:
        return f"The low score goes under leave-pair-out. {_UNLIKE_FOLDS}"
    # Keeping the groups whole must take the score two thirds of the way back to chance.
    if model.grouped is not None and model.pairs < 0.5 and model.grouped > (lowest + 1) / 3:
        return "The low score goes when groups are kept whole, so splitting them causes it."
    return (
        f"None of the {model.shuffled.size} shuffles scored as low, yet the data do not pass the "
        "test for anti-learning. Run permutation_test on your model, and check that it weighs the "
        "classes equally."
    )


def _lowest_by_luck(shuffled: np.ndarray) -> float:
    """The lower end of a 95% prediction interval: a few shuffles do not show their full range."""
    if (n := shuffled.size) < 2:
        return np.inf
    reach = student_t.ppf(0.975, n - 1) * shuffled.std(ddof=1) * np.sqrt(1 + 1 / n)
    return float(min(shuffled.min(), shuffled.mean() - reach))


def _against(test: PermutationTest, null: str = "shuffles") -> str:
    return f"AROC of {test.score:.2f}, where 95% of {null} give {_range(test)}"


def _range(test: PermutationTest) -> str:
    return "{:.2f} to {:.2f}".format(*test.interval)

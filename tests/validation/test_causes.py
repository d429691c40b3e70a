"""Each cause of a misleading score, simulated with a known truth, and how often it is named."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    LeaveOneOut,
    cross_val_predict,
    cross_val_score,
)
from sklearn.neighbors import KNeighborsClassifier

from antilearn_helpers import datasets
from antilearn_helpers.generators import make_centred_batches, make_propensity_pairs, minimise
from antilearn_helpers.learners import KernelRidgeClassifier
from antilearn_helpers.metrics import aroc
from antilearn_helpers.validation import ModelEvidence, diagnose
from antilearn_helpers.validation.design import find_duplicates
from antilearn_helpers.validation.explanation import own_model
from antilearn_helpers.validation.table import read_table


def ten(study):
    """The diagnoses of ten seeded studies. `study` returns X, y and perhaps more arguments."""
    results = []
    for seed in range(10):
        X, y, *options = study(np.random.default_rng(seed))
        results.append(diagnose(X, y, random_state=seed, **dict(*options)))
    return results


def count(results, verdict, *phrases):
    return sum(r.verdict == verdict and all(p in r.explanation for p in phrases) for r in results)


def alternating(n):
    return np.arange(n) % 2


def test_pairs_matched_on_a_propensity_score_are_a_matched_design():
    def study(random):
        X, y, pair = make_propensity_pairs(300, random_state=random)
        return X, y, {"groups": pair}

    results = ten(study)
    assert count(results, "matched design", "propensity") >= 8
    assert count(results, "anti-learning") == 0


def test_pairs_made_at_random_are_not():
    results = ten(
        lambda r: (r.normal(size=(60, 8)), alternating(60), {"groups": np.arange(60) // 2})
    )
    assert count(results, "matched design") == 0


def test_small_clusters_whose_labels_fall_freely_are_not():
    def study(random):
        family = np.arange(60) // 3
        X = random.normal(size=(60, 10)) + random.normal(size=(20, 10))[family]
        return X, random.permutation(alternating(60)), {"groups": family}

    assert count(ten(study), "matched design", "propensity") == 0


@pytest.mark.parametrize("name", ["pair_id", "stratum"])
def test_matched_sets_that_a_column_names_are_a_matched_design(name):
    def study(random):
        pair = np.arange(80) // 2
        X = pd.DataFrame(random.normal(size=(40, 5))[pair] + random.normal(0, 0.3, (80, 5)))
        return X.assign(**{name: pair}), alternating(80)

    assert count(ten(study), "matched design", f"Pass column {name!r} as groups") == 10


def test_a_table_of_counts_is_a_matched_design():
    cells = pd.DataFrame(product("ABCD", "fm", ["child", "adult"], ["no", "yes"]))
    results = ten(lambda r: (cells[[0, 1, 2]].assign(count=r.geometric(0.02, 32)), cells[3]))
    assert count(results, "matched design", "16 pairs agree in '0', '1' and '2'") >= 9


def test_a_factorial_is_a_matched_design():
    runs = np.array([*product([0, 1], [10, 20, 30], [0, 1], [0, 1])] * 2)
    assert diagnose(runs[:, 1:], runs[:, 0], random_state=0).verdict == "matched design"
    peas = datasets.load_npk()
    with_blocks = np.column_stack([peas.X, peas.groups])
    assert diagnose(with_blocks, peas.y, random_state=0).verdict == "matched design"
    assert "So can a design" in diagnose(*peas, random_state=0).explanation


def trial(random, n_runs=1):
    factors = random.integers(2, size=(80, 6))
    return factors, minimise(factors, n_runs, random_state=random)


def test_minimisation_and_batch_centring_are_named_before_nature():
    def minimised(random):
        factors, arms = trial(random)
        return factors, arms[0]

    for study, cause in (
        (minimised, "minimisation"),
        (lambda random: make_centred_batches(random_state=random), "within batches"),
    ):
        low = [result for result in ten(study) if result.verdict == "anti-learning"]
        assert len(low) >= 6
        assert count(low, "anti-learning", "better balanced than chance allows") == len(low)
        assert all(r.explanation.index(cause) < r.explanation.index("natural") for r in low)


def test_luck_is_named_among_the_causes_unless_it_is_far_fetched():
    low = [r for r in ten(lambda r: make_centred_batches(random_state=r)) if r.p_value <= 0.05]
    assert {r.p_value > 0.005 for r in low} == {True, False}
    for result in low:
        odds = f"1 table in {1 / result.p_value:.0f}."
        assert (odds in result.explanation) == (result.p_value > 0.005)


def test_against_its_own_rerandomisations_a_trial_is_a_matched_design():
    def study(random, effect=0):
        factors, arms = trial(random, 200)
        X = np.column_stack([factors, effect * arms[0] + random.normal(0, 0.2, 80)])
        return X if effect else factors, arms[0], {"rerandomisations": arms[1:]}

    results = ten(study)
    assert count(results, "matched design", "Your design") >= 7
    assert count(results, "anti-learning") <= 1
    assert count(ten(lambda random: study(random, 0.15)), "learning") == 10


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (np.tile([0, 1], (20, 5)), "at least 199 rows of 10"),
        (np.tile([-1, 1], (200, 5)), r"labels of y: \[0, 1\]"),
        (np.ones((200, 10)), "each class"),
    ],
)
def test_unusable_rerandomisations_are_refused(labels, cause):
    with pytest.raises(ValueError, match=cause):
        diagnose(np.eye(10), alternating(10), rerandomisations=labels)


def test_rows_entered_twice_are_named_and_do_not_pass_for_learning():
    rows = np.r_[:50, :10]
    results = ten(lambda random: (random.normal(size=(50, 10))[rows], alternating(50)[rows]))
    assert count(results, "no evidence", "10 rows look like duplicates", "row 50 repeats 0") >= 8
    assert all(result.duplicates == {50 + i: i for i in range(10)} for result in results)


@pytest.mark.parametrize(
    "draw",
    [
        lambda random: random.integers(2, size=(60, 8)),
        lambda random: random.poisson(2, (60, 3)),
        lambda random: random.integers(20, 70, (60, 1)),
        lambda random: random.normal(size=(60, 1)).clip(min=0),
    ],
    ids=["yes or no", "counts", "ages", "a floor"],
)
def test_natural_repeats_are_not_duplicates_even_when_their_labels_agree(draw):
    for seed in range(3):
        X = draw(np.random.default_rng(seed))
        result = diagnose(X, X[:, 0] > X[:, 0].mean(), random_state=0)
        assert (result.verdict, result.duplicates) == ("learning", {})


def test_a_coincidence_is_no_duplicate_but_one_whole_row_is():
    def with_gaps(random):
        X = random.normal(size=(30, 3))
        return np.where(random.random(X.shape) < 0.3, np.nan, X)

    def duplicates(draw):
        tables = (draw(np.random.default_rng(seed)) for seed in range(300))
        return [find_duplicates(read_table(X).points, np.ones(30)) for X in tables]

    assert sum(map(bool, duplicates(lambda r: r.normal(size=(30, 1)).round(2)))) <= 2
    assert sum(map(bool, duplicates(with_gaps))) <= 2
    assert duplicates(lambda r: r.normal(size=(29, 5)).round(1)[np.r_[:29, 3]]) == [{29: 3}] * 300


def test_a_marker_shows_beside_columns_in_larger_units():
    y = alternating(60)
    results = ten(lambda r: (np.c_[r.normal(2 * y), r.normal(0, 1000, (60, 5))], y))
    assert count(results, "learning", "standardised") == 10


@pytest.mark.parametrize(
    ("n_pos", "n_neg", "verdict", "phrase"),
    [
        (1, 1, "no evidence", "too few groups to test"),
        (1, 100, "no evidence", "too few groups to test"),
        (4, 4, "no evidence", "takes 5 groups of each class"),
        (5, 5, "learning", "held out it has an AROC of 1.00"),
        (3, 9, "learning", "held out it has an AROC of 1.00"),
    ],
)
def test_too_few_subjects_are_called_too_few(n_pos, n_neg, verdict, phrase):
    subject = np.arange(2 * (n_pos + n_neg)) // 2
    y = subject < n_pos

    def study(random):
        X = random.normal(size=(n_pos + n_neg, 3))[subject] + random.normal(0, 0.3, (len(y), 3))
        return X + 10 * y[:, None], y, {"groups": subject}

    results = ten(study)
    assert count(results, verdict, phrase) >= 9
    for wrong in "held out it has an AROC of 0.50", "not seen in groups":
        assert not any(wrong in result.explanation for result in results)


def test_a_marker_whose_means_and_ranks_disagree_is_explained():
    y = alternating(120)

    def study(random):
        marker = random.normal(-0.8 * y)
        marker[1:12:2] += 20  # One positive in ten is far above everyone else.
        return marker, y

    results = ten(study)
    assert sum("Means and ranks disagree" in r.explanation for r in results) >= 9
    assert count(results, "anti-learning") == 0


def test_the_users_score_is_reproduced_and_blamed_on_pooling():
    (X, y), timid = datasets.load_golub(), KernelRidgeClassifier(1e6)
    result = diagnose(X, y, estimator=timid, cv=LeaveOneOut(), random_state=0)
    assert (result.verdict, result.model.pooled, result.model.pairs) == ("pooling", 0, 1)
    assert result.model.shuffled.mean() < 0.1
    assert "On the data themselves, the verdict is learning" in result.explanation


def test_pooling_is_blamed_on_noise_only_where_scores_were_biased():
    def study(estimator, cv):
        options = {"estimator": estimator, "cv": cv}
        return lambda random: (random.normal(size=(30, 3)), alternating(30), options)

    assert count(ten(study(DummyClassifier(), LeaveOneOut())), "pooling") == 10
    assert count(ten(study(RidgeClassifier(), 3)), "pooling") <= 1


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("cv", [4, KFold(4, shuffle=True, random_state=0), GroupKFold(4)], ids=str)
def test_the_users_score_is_scikit_learns(cv):
    study, model = datasets.load_infert(), KNeighborsClassifier(3)
    X, y, groups = (part[study.groups <= 20] for part in (*study, study.groups))
    options = {"cv": cv, "groups": groups if isinstance(cv, GroupKFold) else None}
    result = diagnose(X, y, groups=groups, estimator=model, cv=cv, random_state=0)
    scores = cross_val_predict(model, X, y, method="predict_proba", **options)[:, 1]
    assert result.model.pooled == pytest.approx(aroc(y, scores))
    by_fold = cross_val_score(model, X, y, scoring="roc_auc", **options)
    assert result.model.fold_mean == pytest.approx(by_fold.mean())
    assert (result.verdict, result.model.grouped) == ("matched design", pytest.approx(0.5))


@pytest.mark.parametrize(
    ("cv", "blame"),
    [
        (KFold(4, shuffle=True, random_state=0), "your folds split the groups"),
        (4, "luck is enough"),
    ],
)
def test_repeated_measurements_explain_a_high_score_and_not_a_low_one(cv, blame):
    random, subject = np.random.default_rng(2), np.arange(48) // 3
    X = random.normal(size=(16, 3))[subject] + random.normal(0, 0.05, (48, 3))
    options = {"estimator": KNeighborsClassifier(1), "cv": cv, "random_state": 0}
    assert blame in diagnose(X, subject % 2, groups=subject, **options).explanation


def test_a_few_shuffles_that_score_higher_do_not_rule_out_luck():
    model = ModelEvidence(0.3, np.nan, 0.8, 0.32, np.array([0.35, 0.5, 0.62, 0.41]), None)
    assert "luck is enough" in own_model(model, "no evidence")[1]
    surer = replace(model, shuffled=np.linspace(0.45, 0.55, 20))
    assert "None of the 20 shuffles" in own_model(surer, "no evidence")[1]


def test_folds_of_sorted_rows_are_blamed_for_a_score_that_is_poor_but_above_chance():
    model = ModelEvidence(0.57, 0.57, 0.95, 0.89, np.linspace(0.4, 0.6, 20), None)
    assert "sorted rows" in own_model(model, "learning")[1]


def test_splitting_pairs_is_blamed_even_where_the_classes_differ():
    def study(random):
        pair, y = np.arange(80) // 2, alternating(80)
        X = random.normal(size=(40, 5))[pair] + random.normal(0, 0.05, (80, 5))
        return X + 0.1 * y[:, None], y, {"groups": pair}

    assert count(ten(study), "learning", "Splitting the groups pulls the score below chance") >= 9
    model = ModelEvidence(0.09, 0.11, 1, 0.17, np.linspace(0.4, 0.6, 20), grouped=0.47)
    assert "groups are kept whole" in own_model(model, "learning")[1]


def test_folds_without_a_model_and_a_model_without_features_are_refused():
    with pytest.raises(ValueError, match="pass estimator too"):
        diagnose(np.eye(10), alternating(10), cv=5)
    with pytest.raises(ValueError, match="precomputed"):
        diagnose(np.eye(10), alternating(10), estimator=KernelRidgeClassifier(kernel="precomputed"))

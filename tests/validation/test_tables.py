"""`diagnose` takes a table as it comes, and says what it did with it."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.naive_bayes import BernoulliNB, GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from antilearn_helpers.validation import diagnose

random = np.random.default_rng(0)
Y = np.repeat([0, 1], 20)
NOISE, MARKER = random.normal(size=40), random.normal(3 * Y)


def explain(X, **options):
    return diagnose(X, Y, random_state=0, **options).explanation


def test_text_gaps_and_dates_are_read_and_reported():
    frame = pd.DataFrame(
        {
            "ward": pd.Categorical(np.where(MARKER > 1.5, "east", "west")),
            "smoker": pd.array([True, False, None, True] * 10),
            "age": pd.array([None, *random.integers(20, 80, 39)], dtype="Int64"),
            "level": ["<0.1", " ", *NOISE[2:].astype(str)],
            "seen": pd.to_datetime(random.integers(900, size=40), unit="D", utc=True),
            "notes": None,
        }
    )
    text = explain(frame)
    assert text.startswith("Verdict: learning")
    assert "Words among the numbers were read as gaps, in column 'level'" in text
    assert "Gaps (3 in all) were filled with the column's median, in columns 'age' and" in text
    assert "with a gap as one more category, in columns 'ward' and 'smoker'" in text
    assert "id or a row number" not in text


def test_one_column_may_come_in_any_form():
    expected = explain(MARKER[:, None])
    for column in MARKER, list(MARKER), pd.Series(MARKER), MARKER.astype(str):
        assert explain(column) == expected
    assert "Your model" in explain(pd.Series(MARKER), estimator=GaussianNB())


def test_a_sparse_matrix_gives_what_its_dense_form_gives(monkeypatch):
    X = random.random((40, 300)) < 0.05 + 0.3 * np.outer(Y, np.arange(300) < 30)
    X[1], X = X[0], X[:, X[np.r_[0, 2:40]].any(axis=0)]
    dense = diagnose(X, Y, random_state=0)
    assert explain(sparse.coo_matrix(X)) == dense.explanation
    monkeypatch.setattr("antilearn_helpers.validation.table._MAX_DENSE", 100)
    wide = diagnose(sparse.csr_array(X), Y, estimator=BernoulliNB(), random_state=0)
    assert (wide.verdict, wide.duplicates) == ("learning", dense.duplicates)
    for kernel, found in wide.evidence.items():
        assert found.pairs.score == pytest.approx(dense.evidence[kernel].pairs.score, abs=0.01)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Unnamed: 0", np.arange(40)),
        ("n", np.delete(np.arange(1001, 1043), [3, 7])),
        ("code", [f"P{i}" for i in range(40)]),
        ("PatientID", np.arange(40) // 2 * 7),
        *((name, np.arange(40) ** 2) for name in ("idno", "ID_No", "Patient no.", "index")),
        ("time", [f"{i // 4}:{i % 4 * 15:02}" for i in np.r_[:38, 0, 1]]),
    ],
)
def test_an_id_is_named_and_cannot_fake_learning(name, values):
    text = explain(pd.DataFrame({name: values, "x": NOISE}))
    assert text.startswith("Verdict: no evidence")
    assert f"looking like an id or a row number: column {name!r}" in text
    assert ("one group" in text) == (name == "PatientID")


def test_measurements_are_not_taken_for_ids():
    whole = random.choice(300, 40, replace=False)
    assert "an id" not in explain(pd.DataFrame({"lipid": whole, "sorted": np.sort(NOISE)}))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Index", (3 * MARKER).round()),
        ("Year", np.arange(1980, 2020)),
        ("seen", pd.date_range("2020-01-01", periods=40)),
        ("income", np.arange(40) ** 2),
    ],
)
def test_a_marker_that_is_a_little_like_an_id_stays(name, values):
    text = explain(pd.DataFrame({name: values, "x": NOISE}))
    assert text.startswith("Verdict: learning") and "Left out" not in text
    assert (f"rises from each row to the next: column {name!r}" in text) == (name != "Index")


@pytest.mark.parametrize(
    "spelling", ["%Y-%m-%d", "%Y-%m-%d %H:%M", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d %b %Y"]
)
def test_dates_in_text_give_what_dates_give(spelling):
    days = pd.Series(pd.Timestamp("2020-03-04") + pd.to_timedelta((40 * MARKER).round(), "D"))
    days[0], days[5] = pd.Timestamp("2020-03-04"), pd.NaT
    text = explain(days.dt.strftime(spelling).rename("seen"))
    assert text.split("\n\n")[:2] == explain(days).split("\n\n")[:2]
    assert f"{days[0].strftime(spelling)!r} as 4 March 2020" in text


def test_codes_that_resemble_dates_stay_categories():
    assert "one-hot encoded" in explain(np.where(Y, "10-20-30", "40-50-60"))


def test_nobody_is_told_to_pass_the_groups_that_they_passed():
    subject = np.arange(40) // 2
    assert "one group" not in explain(pd.DataFrame({"id": subject, "x": NOISE}), groups=subject)


def test_a_column_that_names_subjects_is_named_whatever_it_is_called():
    frame = pd.DataFrame({"tree": np.arange(40) // 4 * 3, "week": np.arange(40) % 10, "x": NOISE})
    assert "share a value of column 'tree' always have the same label" in explain(frame)
    assert "same label" not in explain(frame.assign(x=MARKER), groups=frame.tree)


def test_a_copy_of_the_label_is_named():
    frame = pd.DataFrame({"x": NOISE, "outcome": np.where(Y, "ill", "well")})
    assert "read straight from column 'outcome'" in explain(frame)
    assert "from columns 'ill' and 'outcome'" in explain(frame.assign(ill=Y))


def test_the_users_pipeline_gets_the_frame_as_it_is():
    frame = pd.DataFrame({"ward": np.where(MARKER > 1.5, "east", "west")})
    model = make_pipeline(make_column_transformer((OneHotEncoder(), ["ward"])), BernoulliNB())
    result = diagnose(frame, Y, estimator=model, random_state=0)
    assert result.model.fold_mean > 0.8
    assert "That is not below chance" in result.explanation


def test_several_columns_can_name_a_group():
    subject = np.arange(40) // 2
    columns = pd.DataFrame({"site": np.where(subject < 10, "a", "b"), "number": subject % 10})
    text = explain(MARKER, groups=columns)
    assert text.startswith(explain(MARKER, groups=subject))
    assert "combination" in text
    with pytest.raises(ValueError, match="Pass only the column"):
        explain(MARKER, groups=np.c_[subject, np.arange(40) % 2])


def test_a_columns_name_stays_text_in_a_notebook():
    frame = pd.DataFrame({"<script>": ["a", "b"] * 20})
    assert "<script>" not in diagnose(frame, Y, random_state=0)._repr_html_()

from importlib.resources import files

import numpy as np
import pytest

from antilearn_helpers.widgets import Explorer, Question, Quiz, Right, Wrong, quiz
from antilearn_helpers.widgets.controls import Buttons, Choice, Picks, Slider, Toggle


@pytest.fixture
def explorer():
    return Explorer(
        lambda ax, **values: repr(values),
        alt="Nothing",
        size=Slider("Size", np.linspace(0, 1, 11), start=0.3),
        kind=Choice("Kind", ["a", "b"]),
        on=Toggle("On"),
        rows=Picks("Rows", "xyz", start=[2, 0]),
        presses=Buttons("Press", ["left", "right"], limit=2),
    )


def test_draw_gets_the_values_that_the_reader_sees(explorer):
    assert explorer.readout == (
        "{'size': 0.3, 'kind': 'a', 'on': False, 'rows': (0, 2), 'presses': ()}"
    )
    assert explorer.move(size=0.7, kind="b", on=True, rows=[], presses=[1, 0, 1]).readout == (
        "{'size': 0.7, 'kind': 'b', 'on': True, 'rows': (), 'presses': (1, 0)}"
    )


def test_a_value_that_a_control_lacks_is_refused_by_name(explorer):
    with pytest.raises(ValueError, match="'Kind' cannot be 'c'"):
        explorer.move(kind="c")


@pytest.mark.parametrize("kinds", [(Wrong, Wrong), (Right, Right), (Right,)])
def test_a_question_needs_one_right_answer_and_a_wrong_one(kinds):
    with pytest.raises(ValueError, match="exactly one Right"):
        Question("Why?", *(kind("a", "b") for kind in kinds))


def test_a_quiz_takes_markdown_but_not_html():
    page = Quiz(
        Question("Is *a* <b?", Right("`x`", "<script>"), Wrong("no", "because"))
    )._repr_html_()
    assert "Is <em>a</em> &lt;b?" in page
    assert "<code>x</code>" in page
    assert "<script>" not in page


def test_no_quiz_holds_latex_whose_backslashes_markdown_would_take():
    lessons = (files("antilearn_helpers.widgets") / "questions").iterdir()
    assert [path.name for path in lessons if "$" in path.read_text("utf-8")] == []


def test_a_lesson_without_a_quiz_is_refused_by_name():
    with pytest.raises(ValueError, match="no quiz for a lesson called 'measuring'"):
        quiz("measuring")

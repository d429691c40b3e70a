"""The marking page in Chromium. Any error in a script fails the test."""

import socket
import threading
from pathlib import Path

import pytest
from authoring import Author
from harness import ID, PACKAGE, Staff
from independent_class import renamed
from marking import mark_by_keyboard, serving
from nbformat.v4 import new_code_cell

from antilearn_helpers.teaching.classroom.student_grade import student_grades
from antilearn_helpers.teaching.marking.server import Server
from antilearn_helpers.teaching.marking.session import Session
from antilearn_helpers.teaching.reports import feedback

expect = pytest.importorskip("playwright.sync_api").expect

WIDTH = "img => img.decode().then(() => img.naturalWidth)"


def marks(ta):
    """Those on the written question, by student."""
    parts = ((g.student, s) for g in student_grades(ta.course, ID) for s in g.parts)
    return {student: s.mark for student, s in parts if s.part.by_hand and s.mark.score is not None}


def press(page, keys):
    """Keys, separated by spaces. After a move it waits for the answer, as a marker would."""
    for key in keys.split():
        page.wait_for_function("() => view.answer || !view.target")
        page.keyboard.press(key)


def saved(page):
    expect(page.locator("#saved")).to_have_text("All marks saved")


def go_to(page, words):
    press(page, "ArrowLeft " * 6)
    for _ in range(7):
        page.wait_for_function("() => view.answer")
        if words in page.inner_text("#answer"):
            return
        press(page, "ArrowRight")
    raise AssertionError(f"No answer has {words}.")


def test_a_class_is_marked_in_five_keys_a_student_with_itemised_feedback(ta, open_page, tag):
    with serving(ta.course, ID, "--port=0", "--as=ann") as address:
        page = open_page(address)
        presses, scores, _ = mark_by_keyboard(page, 7)
        expect(page.locator("#finished")).to_contain_text("Every answer is marked")
        saved(page)
        assert "Student" not in page.inner_text("body")
        go_to(page, tag("answer"))
        assert page.locator(".injected").count() == 0
        go_to(page, "YOUR ANSWER HERE")
        expect(page.locator("#elsewhere")).to_contain_text("My answer is in the scan.")
        photo, drawn = page.locator("#elsewhere img").all()
        assert photo.evaluate(WIDTH) > 0 and drawn.evaluate(WIDTH) > 0
        assert page.locator("#elsewhere iframe").count() == 1  # The PDF, but not the web page.
    assert max(presses) <= 5
    assert sorted(mark.score for mark in marks(ta).values()) == sorted(scores)
    written = feedback.write(ta.course, ID)
    for student, mark in marks(ta).items():
        text = written.page(student).read_text(encoding="utf-8")
        assert text.count('aria-label="missing"') == 3 - mark.score and mark.marker == "ann"


def test_typed_scores_comments_points_and_a_regrade(ta, open_page):
    with serving(ta.course, ID, "--port=0") as address:
        page = open_page(address)
        go_to(page, "that it is overfitting")
        for text in ("1 / 2", "0 , 5", "4"):
            press(page, f"s {text} Enter")
            expect(page.locator("#refusal")).to_contain_text("is not a score")
            press(page, "Escape")
        assert marks(ta) == {}
        press(page, "s 0 . 5 Tab")
        page.locator("#comment").press_sequentially("Say why.")
        press(page, "Escape")
        go_to(page, "I think it is")
        press(page, "1 c w h y ArrowDown Enter")
        go_to(page, "of a model")
        press(page, "r")
        saved(page)
        given = {student: (mark.score, mark.comment) for student, mark in marks(ta).items()}
        assert given == {"s2": (0.5, "Say why."), "s5": (1, "Say why."), "s6": (1, "Say why.")}

        press(page, "p")
        for box, points in zip(page.locator("#points input").all(), "210", strict=True):
            box.fill(points)
        press(page, "Enter")
        expect(page.locator("#news")).to_contain_text("s5: 28/30 -> 29/30")
        expect(page.locator("#score")).to_have_value("2")

        press(page, "Escape / S t u d e n t 2 Enter")
        expect(page.locator("#answer .failed").first).to_be_visible()
        press(page, "a")
        expect(page.locator("#refusal")).to_contain_text("give a reason")
        press(page, "F a i r Enter")
        expect(page.locator("#student")).to_contain_text("-> 27.5/30")
        press(page, "Escape")
        expect(page.locator("#answer")).to_contain_text("of a model")
    assert "s2" in (ta.course.classroom / "grade_changes.log").read_text(encoding="utf-8")


def test_a_plot_and_pasted_source_are_shown_and_marked(course, tmp_path, antilearn, open_page):
    Author(Path(__file__).parents[3] / "docs/authoring.md", course, ID).add_question(
        "curve", new_code_cell
    )
    ta = Staff(course, tmp_path, antilearn)

    def work(notebook):
        notebook["aroc"]["source"] = renamed(PACKAGE)
        notebook["curve"]["source"] = "plt.plot([3, 1, 2])\nplt.xlabel('n')"

    ta.hand_in("s1", work)
    ta.grade()
    earned = ta.result("s1").earned("aroc")
    with serving(course, ID, "--port=0") as address:
        page = open_page(address)
        press(page, "a Enter")
        assert page.locator("#answer img").evaluate(WIDTH) > 0
        expect(page.locator("#model")).to_contain_text("plt.plot([4, 10, 30]")
        press(page, "1 Enter")
        expect(page.locator("#answer .note")).to_contain_text(f"checks alone give it {earned:g}.")
        theirs, ours = page.locator(".likeness").first.locator("pre").all()
        assert "my_serocs" in theirs.inner_text() and "def aroc(y" in ours.inner_text()
        expect(theirs).to_be_in_viewport()
        left, right = theirs.bounding_box(), ours.bounding_box()
        assert left["y"] == right["y"] and left["x"] + left["width"] <= right["x"]
        press(page, "4 Enter")
        expect(page.locator("#finished")).to_be_visible()
        saved(page)
    assert ta.grade_of("s1").final_score == 26


def test_two_markers_on_one_answer_are_told(ta, open_page):
    with (
        serving(ta.course, ID, "--port=0", "--as=ann") as first,
        serving(ta.course, ID, "--port=0", "--as=bo") as second,
    ):
        ann, bo = open_page(first), open_page(second)
        press(ann, "a")
        saved(ann)
        with bo.expect_response("**/sync"):
            pass
        press(bo, "1")
        expect(bo.locator("#problem")).to_contain_text("ann gave 3")
        press(bo, "Enter Escape Escape")  # Keys that were already on their way settle nothing.
        expect(bo.locator("#problem")).to_be_visible()
        assert [mark.marker for mark in marks(ta).values()] == ["ann"]
        bo.click("#insist")
        saved(bo)
        press(ann, "2")
        ann.click("#drop")
        expect(ann.locator("#given-by")).to_have_text("Given by bo")
    assert [(mark.marker, mark.score) for mark in marks(ta).values()] == [("bo", 1)]


def test_markers_on_one_server_are_steered_apart(ta, open_page, monkeypatch):
    """A hub serves all its markers from one session."""
    monkeypatch.setattr("antilearn_helpers.teaching.marking.session._PRESENT_FOR", 3600)
    session = Session(ta.course, ID, print)
    with Server(session, "ann", 0) as first, Server(session, "bo", 0) as second:
        for server in (first, second):
            threading.Thread(target=server.serve_forever, daemon=True).start()
        ann, bo = open_page(first.url), open_page(second.url)
        expect(bo.locator("#about")).to_have_text("ann has this answer open too.")
        expect(ann.locator("#about")).to_have_text("bo has this answer open too.")
        press(bo, "Enter")
        expect(ann.locator("#about")).to_be_hidden()
        expect(bo.locator("#place")).to_have_text("Answer 5 of 7")
        press(ann, "a Enter")
        expect(ann.locator("#place")).to_have_text("Answer 2 of 7")
        expect(bo.locator("#tabs")).to_contain_text("6 of 7 to mark")
        first.shutdown()
        second.shutdown()


def test_a_free_form_scheme_and_a_changed_answer(ta, open_page):
    ta.mark("s1", "s2", "s3", "s4", "s5", "s7")
    ta.hand_in("s1", lambda work: work["flipping"].update(source="Second thoughts."))
    ta.grade()
    ta.edit_master(
        "flipping", lambda c: c.update(source="".join(c["source"]).replace("| Miss", ""))
    )
    with serving(ta.course, ID, "--port=0") as address:
        page = open_page(address)
        go_to(page, "of a model")
        expect(page.locator("#model")).to_contain_text("Marking scheme")
        press(page, "1 . 5 Enter")
        expect(page.locator("#about")).to_contain_text("has changed since this mark")
        press(page, "k Enter")
        expect(page.locator("#finished")).to_be_visible()
        saved(page)
    assert [ta.grade_of(student).final_score for student in ("s1", "s6")] == [30, 28.5]


def test_marks_outlast_a_stopped_server_and_a_closed_tab(ta, open_page):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = f"--port={free.getsockname()[1]}"
    with serving(ta.course, ID, port) as address:
        page = open_page(address)
        press(page, "a Enter")
        saved(page)
        page.evaluate("() => Promise.all(contents.values())")  # The answers that it reads ahead.
    press(page, "1 Enter 1 2")
    expect(page.locator("#alarm")).to_contain_text("NOT SAVED: 2 marks")
    with page.expect_download() as download:
        press(page, "d")
    download.value.save_as(ta.scratch / "unsaved.json")
    again = page.context.new_page()
    page.close()
    with serving(ta.course, ID, port) as address:
        again.goto(address)
        saved(again)
    assert sorted(mark.score for mark in marks(ta).values()) == [1, 2, 3]
    assert "2 here already" in ta("mark", ID, "--from", ta.scratch / "unsaved.json").output


def test_three_shares_with_an_overlap_and_a_reload_lose_nothing(ta, open_page):
    ta("mark", ID, "--share", "ann,bo", "--to", ta.scratch)
    ta("mark", ID, "--share", "cy", "--to", ta.scratch)
    plans = {"ann": ["a", "1", "1 2", "0"], "bo": ["2", "2 3", "a"], "cy": ["3"]}
    for marker, plan in plans.items():
        address = (ta.scratch / f"{ID}-{marker}.html").as_uri()
        page = open_page(address, offline=True)
        for keys in plan:
            press(page, f"{keys} Enter")
            page.reload()
        again = page.context.new_page()
        page.close()
        again.goto(address)
        expect(again.locator("#saved")).to_contain_text(f"{len(plan)} mark")
        with again.expect_download() as download:
            press(again, "d")
        download.value.save_as(ta.scratch / f"{marker}.json")
    files = [ta.scratch / f"{marker}.json" for marker in plans]
    for _ in range(2):
        said = ta("mark", ID, "--from", *files).output
        assert "ann gave 3 (items 1, 2, 3), and cy gave 1 (item 3)." in said
        assert "All the marking is done" in said
    given = sorted((mark.marker, mark.score) for mark in marks(ta).values())
    assert given == [*(("ann", n) for n in range(4)), *(("bo", n) for n in range(1, 4))]

"""The feedback page, its ways back to the student, and the class report."""

import re
import subprocess
import sys
from dataclasses import replace
from urllib.request import urlopen
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup
from nbgrader.auth import Authenticator
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange.default import ExchangeFetchFeedback, ExchangeSubmit

from antilearn_helpers.errors import UserError
from antilearn_helpers.teaching.classroom import layout, returned
from antilearn_helpers.teaching.classroom.gradebook import open_gradebook
from antilearn_helpers.teaching.classroom.student_grade import student_grades
from antilearn_helpers.teaching.grading import autograde
from antilearn_helpers.teaching.intake import collect
from antilearn_helpers.teaching.publish.leaks import leaks
from antilearn_helpers.teaching.reports import class_report, feedback

A1 = "a1_aroc"


def read(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def words(element):
    return " ".join(element.text.split())


def page_of(course, student):
    return read(feedback.write(course, A1, [student]).page(student))


def mark(course, student, cell, score):
    with open_gradebook(course) as book:
        book.find_grade(cell, A1, A1, student).manual_score = score
        book.db.commit()


def resubmit(course, student):
    with next(layout.submitted(course, student, A1).glob("*.ipynb")).open("a") as notebook:
        notebook.write("\n")


def test_a_page_shows_the_picture_that_the_answers_draw(graded):
    picture = page_of(graded, "student01").select_one(".output img")
    drawing = ElementTree.fromstring(urlopen(picture["src"]).read())
    assert "A bias hides anti-learning" in "".join(drawing.itertext())
    assert picture["alt"] == "Balanced accuracy and AROC against the bias added to the scores."


def test_a_page_explains_every_point(graded):
    row, page = student_grades(graded, A1)[1], page_of(graded, "student02")
    assert words(page.select_one(".total")) == f"{row.score:g} / 30"
    checks = page.select("section[id] tr")
    assert len(checks) == len(row.result.checks)
    for check in row.result.checks:
        shown = next(r for r in page.select(f"#{check.task} tr") if check.label in r.text)
        assert (
            words(shown.select_one(".number"))
            == f"{check.points * check.passed:g} / {check.points:g}"
        )
        assert (check.hint in shown.text) == ("Revisit Lesson 2" in shown.text) != check.passed
    assert page.select("#aroc_pairs .failed")
    assert "def aroc_pairs" in page.select_one("#aroc_pairs .code").text
    assert page.select_one("#flipping .answer math mfrac").text == "202"
    assert page.select_one("#flipping .comment strong").text == "stay"
    assert "1 day late" in page.select_one(".notice").text
    assert "The notebook was found as" in page.select_one(".notice").text
    assert f"Late penalty, taken from {row.earned:g} −3" in words(page)


def test_unfinished_marking_and_a_changed_score_are_explained(graded):
    mark(graded, "student01", "aroc_check", 4)
    page = page_of(graded, "student01")
    assert "Marking is not finished" in page.text
    assert "to be marked / 3" in words(page.select_one("#flipping"))
    assert "The checks give 9. Your marker overruled them, and gave 4." in page.text


def test_a_blank_answer_has_no_comment(graded):
    question = page_of(graded, "student03").select_one("#flipping")
    assert "No answer was found." in question.text and not question.select(".comment")


def test_unreadable_work_gets_the_cause_and_no_score(graded):
    page = page_of(graded, "student04")
    assert words(page.select_one(".total")) == "Not graded"
    assert "cut short" in page.text


def test_pages_hold_no_secret(graded):
    written = feedback.write(graded, A1)
    texts = []
    for row in written.rows:
        text = read(written.page(row.student)).text
        assert not [check.name for check in row.result.checks if check.name in text]
        assert "Marking scheme" not in text
        texts.append(graded.root / f"{row.student}.txt")
        texts[-1].write_text(text, encoding="utf-8")
    assert len(texts) == 4
    # A right short answer is the master's too, so only the blank's page must hold none.
    assert [leak for leak in leaks(graded, texts) if "the short answer" not in leak] == []
    assert leaks(graded, [graded.root / "student03.txt"]) == []


def test_in_a_browser_pages_need_nothing_and_run_nothing(graded, chromium, tag):
    browser = chromium.new_page(viewport={"width": 390, "height": 800})
    requests = []
    browser.on("request", lambda request: requests.append(request.url))
    paths = [class_report.write(graded, A1), feedback.write(graded, A1).page("student02")]
    for path, places in zip(paths, ["name file", "name file print answer comment"], strict=True):
        browser.goto(path.as_uri())
        assert browser.locator(".injected, script").count() == 0
        assert all(tag(place) in browser.text_content("main") for place in places.split())
        assert browser.evaluate("document.documentElement.scrollWidth") <= 390
    above, below = browser.locator("#flipping .answer mfrac > *").all()
    assert above.bounding_box()["y"] < below.bounding_box()["y"]
    assert [url for url in requests if not url.startswith("data:")] == [p.as_uri() for p in paths]


def test_a_resubmission_withdraws_the_old_page(graded):
    old = feedback.write(graded, A1).page("student01")
    resubmit(graded, "student01")
    assert feedback.write(graded, A1).ungraded == ("student01",)
    assert not old.exists()


def test_mistakes_name_the_cause(course, graded, antilearn):
    for write in (feedback.write, class_report.write):
        with pytest.raises(UserError, match="antilearn collect a1_aroc"):
            write(course, A1)
    with pytest.raises(UserError, match="student05 handed in nothing"):
        feedback.write(graded, A1, ["student05"])
    refusal = antilearn("feedback", A1, "--to", layout.gradebook(graded), cwd=graded.root, status=1)
    assert "must end in .zip" in refusal.stderr
    (layout.autograded_notebook(graded, "student01", A1)).write_text("{")
    with pytest.raises(UserError, match="missing or damaged"):
        feedback.write(graded, A1)


def test_the_commands_write_a_zip_and_a_report(graded, antilearn):
    antilearn("feedback", "a1", "--to", "out/pages.zip", cwd=graded.root)
    students = {f"student0{n}" for n in range(1, 5)}
    with ZipFile(graded.root / "out/pages.zip") as archive:
        assert set(archive.namelist()) == {f"{student}.html" for student in students}
        assert b"Feedback for student03" in archive.read("student03.html")
    assert returned.up_to_date(graded, A1, student_grades(graded, A1)) == students
    mark(graded, "student01", "flipping", 1)
    resubmit(graded, "student02")
    assert returned.up_to_date(graded, A1, student_grades(graded, A1)) == {"student03", "student04"}
    assert "a1_aroc.html" in antilearn("report", "a1", cwd=graded.root).stdout


@pytest.mark.parametrize(
    ("handed_in", "handed_back"),
    [
        ("simulated_LATE_12_987_a1_aroc.ipynb", "simulated_LATE_12_987_feedback.ipynb"),
        (
            "Student Six_7_assignsubmission_file/a1_aroc.ipynb",
            "Student Six_7_assignsubmission_file_feedback.html",
        ),
        (
            "Student Six_7_assignsubmission_file_a1_aroc.ipynb",
            "Student Six_7_assignsubmission_file_feedback.html",
        ),
    ],
)
def test_a_zip_keeps_the_names_that_an_lms_matches_on(staff, work, handed_in, handed_back):
    staff.collect({handed_in: "{}"})
    staff.grade()
    staff("feedback", A1, "--to", "out.zip")
    with ZipFile(staff.course.root / "out.zip") as archive:
        assert archive.namelist() == [handed_back]


def test_feedback_for_one_of_a_pair_goes_back_to_both(staff, work):
    """Canvas gives them one file, so it must not be one member's own page."""
    staff("roster", staff.file("roster.csv", "username,lms_id\nann,11\nbo,12\n"))
    table = staff.file("map.csv", "path,student\nteam_*,ann\nteam_*,bo\n")
    staff.collect({f"team_11_900_{A1}.ipynb": work()}, "--map", table)
    staff("excuse", "a1", "ann")
    staff.grade()
    staff("feedback", "a1", "--student", "ann", "--to", "out.zip")
    with ZipFile(staff.course.root / "out.zip") as archive:
        assert b"Excused" not in archive.read("team_11_900_feedback.ipynb")
    assert returned.up_to_date(staff.course, A1, student_grades(staff.course, A1)) == {"ann", "bo"}


def test_fetch_feedback_finds_the_page_of_a_renamed_notebook(graded, antilearn, tmp_path):
    exchange, home = tmp_path / "exchange", tmp_path / "home"
    for folder in (exchange / "antilearn/inbound", exchange / "antilearn/outbound" / A1, home / A1):
        folder.mkdir(parents=True)
    (home / A1 / "mine (1).ipynb").write_bytes(graded.exercise(A1).read_bytes())

    def as_student(action):
        chosen = CourseDirectory(course_id="antilearn", assignment_id=A1, student_id="student05")
        places = {"root": exchange, "cache": home / "cache", "assignment_dir": home}
        action(
            coursedir=chosen,
            authenticator=Authenticator(),
            **{k: str(v) for k, v in places.items()},
        ).start()

    as_student(ExchangeSubmit)
    collect.from_exchange(graded, A1, exchange / "antilearn/inbound")
    autograde.grade(graded, A1, jobs=1)
    env = {"ANTILEARN_EXCHANGE": str(exchange)}
    said = antilearn("feedback", A1, "--release", cwd=graded.root, env=env).stdout
    as_student(ExchangeFetchFeedback)
    (fetched,) = home.glob(f"{A1}/feedback/*/*.html")
    assert "Feedback for student05" in read(fetched).text
    assert "Not handed in through the exchange: student01, student02" in said
    assert returned.up_to_date(graded, A1, student_grades(graded, A1)) == {"student05"}
    assert (exchange / "antilearn/feedback").stat().st_mode & 0o777 == 0o711


def test_nbgrader_generate_feedback_writes_the_same_pages(graded):
    command = [sys.executable, "-m", "nbgrader", "generate_feedback", A1]
    subprocess.run(command, cwd=graded.root, check=True, capture_output=True)
    theirs = {path: path.read_bytes() for path in graded.classroom.glob("feedback/*/*/*")}
    ours = feedback.write(graded, A1)
    assert theirs == {(path := ours.page(row.student)): path.read_bytes() for row in ours.rows}


def test_the_report_counts_scores_mistakes_and_work_for_a_person(graded):
    page = read(class_report.write(graded, A1))
    assert words(page.select_one(".figures")).startswith("Handed in4 of 5 Late1 Still to mark1")
    assert [words(bar) for bar in page.select(".histogram div")] == [*"1", *[""] * 7, *"11"]
    ties = next(check for check in student_grades(graded, A1)[1].result.checks if not check.passed)
    (mistake,) = (row for row in page.select("#mistakes tr:has(td)") if ties.label in row.text)
    assert words(mistake.select_one(".lesson")).startswith("Lesson 2: ")
    assert words(mistake.select_one(".number")) == "1"  # The blank shows no mistaken idea.
    rates = {words(row.th): words(row.select_one(".rate")) for row in page.select("#aroc_pairs tr")}
    checks = student_grades(graded, A1)[1].result.checks
    assert rates == {
        check.label: "67% 2 of 3" if check.passed else "33% 1 of 3"
        for check in checks
        if check.task == "aroc_pairs"
    }
    assert "1 passed no check: it has not been written yet" in page.select_one("#aroc").text
    duties = {
        d["id"]: "".join(re.findall(r"student0(\d)", d.text))
        for d in page.select("section details")
    }
    assert duties == {"unreadable": "4", "repaired": "2", "unmarked": "1"} | {
        "missing": "5", "blank": "3", "late": "2",
    }  # fmt: skip


def test_the_report_names_very_low_work_and_barred_calls(staff, work):
    barred = "def aroc(y, s):\n    import sklearn.metrics as m\n    return m.roc_auc_score(y, s)"
    staff.hand_in("barred", lambda work: work["aroc"].update(source=barred))
    staff.hand_in(
        "low",
        lambda work: [work[n].update(source=work.released(n)) for n in staff.assignment.task_names],
    )
    staff.grade()
    page = read(class_report.write(staff.course, A1))
    assert words(page.select_one("#low li")) == "low: 0 of 30 so far"
    assert re.fullmatch(
        r"barred: Task \d: aroc: it calls sklearn\S*", page.select_one("#barred li").text
    )


def test_the_report_lists_new_work_and_marks_to_confirm(graded):
    resubmit(graded, "student01")
    with open_gradebook(graded) as book:
        book.find_grade("flipping", A1, A1, "student02").needs_manual_grade = True
        book.db.commit()
    page = read(class_report.write(graded, A1))
    assert "student01" in page.select_one("#ungraded").text
    assert "Question 2" in page.select_one("#review").text


def test_the_report_lists_drafts_and_work_with_no_time(staff, work):
    staff.collect({f"annexample_LATE_11_900_{A1}.ipynb": work()})
    sheet = "Identifier,Full name,Status,Last modified (submission)\n"
    sheet += "Participant 7,Bo Example,Draft (not submitted),2027-01-09 10:00\n"
    draft = {f"Bo Example_7_assignsubmission_file/{A1}.ipynb": work()}
    staff.collect(draft, "--worksheet", staff.file("worksheet.csv", sheet))
    staff.grade()
    page = read(class_report.write(staff.course, A1))
    listed = [words(page.select(f"#{kind} p")[-1]) for kind in ("untimed", "attempts")]
    assert listed == ["11", "bo_example"]


def test_the_report_shows_the_commonest_hint_of_a_check(graded):
    row = student_grades(graded, A1)[1]

    def with_hint(hint):
        checks = tuple(replace(check, hint=hint) for check in row.result.checks)
        return replace(row, result=replace(row.result, checks=checks))

    tallies = class_report.tallies([with_hint(hint) for hint in ("rare", "usual", "usual", "odd")])
    assert {(tally.check.hint, tally.slips) for tally in tallies if tally.slips} == {("usual", 4)}

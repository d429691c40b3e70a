"""Marks on their way in, from a served page or a share's file, and on to feedback."""

import json
import threading
from itertools import count
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest
from bs4 import BeautifulSoup
from harness import ID

from antilearn_helpers.teaching.classroom import layout
from antilearn_helpers.teaching.classroom.gradebook import open_gradebook
from antilearn_helpers.teaching.classroom.marks import Marks
from antilearn_helpers.teaching.course.assignment import Assignment, Question
from antilearn_helpers.teaching.marking import scheme
from antilearn_helpers.teaching.marking.entries import FORMAT
from antilearn_helpers.teaching.marking.server import Server
from antilearn_helpers.teaching.marking.session import Session
from antilearn_helpers.teaching.reports import class_report, feedback

STAMPS = map(str, count())


class Page:
    """What a marker's page sends."""

    def __init__(self, ta, marker="ann"):
        self.said, self.marker = [], marker
        self.session = Session(ta.course, ID, self.said.append)
        self.data = json.loads(read(self.session.page(marker)).select_one("#data").string)
        self.works = Marks.load(ta.course, ID).work_ids
        self.items = [item["id"] for item in self.data["items"].get("flipping", ())]
        self.seen = {id_: mark["stamps"] for id_, mark in self.data["marks"].items()}

    def ask(self, action, **request):
        return self.session.respond(action, json.dumps(request).encode(), self.marker)

    def entry(self, student, ticked=None, part="flipping", **fields):
        answer = self.ask("answer", work=self.works[student], part=part)
        stamps = self.seen[answer["id"]] = [*self.seen.get(answer["id"], [""]), next(STAMPS)]
        ticks = {id_: n in ticked for n, id_ in enumerate(self.items, 1)} if ticked else {}
        named = {key: answer[key] for key in ("work", "part", "version")}
        return named | {"score": None, "ticks": ticks, "comment": "", "stamps": stamps} | fields

    def give(self, *arguments, **fields):
        return self.ask("save", entry=self.entry(*arguments, **fields))

    def file(self, ta, name, *entries):
        record = {"format": FORMAT, "assignment": ID, "marker": self.marker, "entries": entries}
        return ta.file(name, json.dumps(record))


def read(text):
    return BeautifulSoup(text, "html.parser")


def mark_of(ta, student):
    return next(s.mark for s in ta.grade_of(student).parts if s.part.name == "flipping")


def feedback_of(ta, student):
    return read(feedback.Author(ta.course, ID).page(ta.grade_of(student)))


def in_formgrader(ta, student, **fields):
    with open_gradebook(ta.course) as book:
        for name, value in fields.items():
            setattr(book.find_grade("flipping", ID, ID, student), name, value)
        book.db.commit()


def edit_scheme(ta, edit):
    """``edit`` changes the list of the scheme's lines."""

    def change(cell):
        lines = "".join(cell["source"]).split("\n")
        start, end = (n for n, line in enumerate(lines) if "MARK SCHEME" in line)
        lines[start + 1 : end] = edit(lines[start + 1 : end])
        cell["source"] = "\n".join(lines)

    ta.edit_master("flipping", change)


def test_every_scheme_of_the_course_is_a_short_list_of_items(master):
    for id_ in master.course.assignments:
        (question,) = Assignment.load(master.course, id_).questions
        found = scheme.read(question)
        assert 1 <= len(found.items) <= 4 and "Missing" not in found.model, found.problem
        for item in found.items:
            assert (master.course.root / "course" / f"{item.lesson}.ipynb").is_file()


@pytest.mark.parametrize(
    ("text", "points", "problem"),
    [
        (
            "- (1) $|x|$ | Missing: a\n\n* ( 1,0 ) y |missing:b| lesson: 02_measuring.ipynb",
            [1, 1],
            "",
        ),
        ("1 point: x.\n1 point: y.", [], ""),
        ("- (1) x | Missing: a\n- (1) y", [], "not an item: - (1) y"),
        ("- (1) x | Missing: a\n- (2) y | Missing: b", [], "add up to 3, not 2"),
        ("- (1) x | Missing: a\n- (1) x | Missing: b", [], "the same"),
    ],
)
def test_a_scheme_is_items_or_else_free_form(text, points, problem):
    found = scheme.read(Question("q", 2, "", f"Model.\n\n**Marking scheme**\n\n{text}"))
    assert [item.points for item in found.items] == points
    assert problem in found.problem and bool(problem) == bool(found.problem)
    assert (text in found.model) == (not points)


def test_ticks_make_the_score_and_the_feedback(ta):
    ta.set("start =", 'site = "https://example.org/ml"\nstart =')
    assert Page(ta).give("s1", {1, 3}, comment="One line.\nAnother.")["kind"] == "saved"
    first, second, third = scheme.read(ta.assignment.questions[0]).items
    mark = mark_of(ta, "s1")
    assert (mark.score, mark.marker) == (first.points + third.points, "ann")
    assert ta.export()["s1"]["status"] == "done"
    page = feedback_of(ta, "s1")
    (missed,) = page.select(".missed tr")
    assert second.missing in missed.text
    assert missed.a["href"] == f"https://example.org/ml/course/{second.lesson}.html"
    assert page.select_one(".comment br")
    assert not [item for item in (first, second, third) if item.criterion in page.text]


def test_a_marker_can_see_the_picture_that_the_answers_drew(ta):
    page = Page(ta)
    (picture,) = read(page.ask("elsewhere", work=page.works["s1"])["html"]).select("img")
    assert b"A bias hides anti-learning" in urlopen(picture["src"]).read()


def test_a_score_changed_in_formgrader_leaves_no_ticks_even_if_it_is_changed_back(ta):
    page = Page(ta)
    score = page.give("s1", {1})["mark"]["score"]
    in_formgrader(ta, "s1", extra_credit=0.5)
    assert len(feedback_of(ta, "s1").select(".missed tr")) == 2
    assert "extra credit of 0.5" in feedback_of(ta, "s1").text
    in_formgrader(ta, "s1", manual_score=3)
    in_formgrader(ta, "s1", manual_score=score)
    assert not feedback_of(ta, "s1").select(".missed") and mark_of(ta, "s1").marker == ""
    assert "someone in Formgrader" in page.give("s1", {2})["reason"]


def test_nobody_overwrites_a_mark_that_they_have_not_seen(ta):
    ann, bo = Page(ta), Page(ta, "bo")
    first = ann.entry("s1", {1})
    assert [ann.ask("save", entry=first)["kind"] for _ in range(2)] == ["saved", "already"]
    refusal = bo.give("s1", {1, 2})
    assert refusal["reason"] == "ann gave 1 (item 1), and bo gave 2 (items 1, 2)."
    assert mark_of(ta, "s1").marker == "ann"
    assert bo.give("s1", {1, 2}, stamps=[*refusal["mark"]["stamps"], "own"])["kind"] == "saved"
    assert ann.ask("save", entry=first)["kind"] == "already" and mark_of(ta, "s1").score == 2


def test_what_is_not_a_score_is_refused(ta):
    page = Page(ta)
    for score in ("1/2", "0,5", -1, 3.5, float("nan"), True, [1]):
        assert "from 0 to 3" in page.give("s1", score=score)["reason"]
    for fields in ({"stamps": []}, {"ticks": [1]}, {"comment": None}, {"work": ""}):
        assert "not in the form" in page.give("s1", score=1, **fields)["error"]
    assert mark_of(ta, "s1").score is None


def test_an_overrule_needs_a_reason_and_is_named(ta):
    page = Page(ta)
    page.give("s2", {1})
    page.ask("student", student="s2")
    before = ta.grade_of("s2").score
    points = next(task.points for task in ta.assignment.tasks if task.name == "aroc_pairs")
    assert "give a reason" in page.give("s2", part="aroc_pairs", score=points)["reason"]
    page.give("s2", part="aroc_pairs", score=points, comment="The hint misled you.")
    (change,) = page.ask("student", student="s2")["changes"]
    assert f"s2: {before:g}/30 -> 28/30" in change and page.said == [change]
    text = feedback_of(ta, "s2").select_one("#aroc_pairs").text
    assert f"overruled them, and gave {points:g}" in text and "misled" in text


def test_new_points_change_everyone_with_the_item_and_outlast_a_rewording(ta):
    page = Page(ta)
    for student, ticked in (("s1", {1}), ("s3", {2, 3})):
        page.give(student, ticked)
    page.give("s4", score=1)
    points = dict(zip(page.items, [2, 0.5, 1], strict=True))
    assert "add up to 3.5" in page.ask("points", part="flipping", points=points)["error"]
    points[page.items[2]] = 0.5
    (change,) = page.ask("points", part="flipping", points=points)["changes"]
    assert "s1: 28/30 -> 29/30" in change and "s3: 29/30 -> 28/30" in change and "s4" not in change
    assert page.give("s1", {1, 2})["mark"]["score"] == 2.5
    for_formgrader = scheme.as_text(
        ta.assignment.questions[0], Marks.load(ta.course, ID).items["flipping"]
    )
    assert "\n- (2) " in for_formgrader and "Missing" not in for_formgrader

    edit_scheme(
        ta, lambda lines: [line.replace("Missing: ", "Missing: Do. ") for line in lines][::-1]
    )
    assert "Do. " in feedback_of(ta, "s1").select_one(".missed").text
    Page(ta)
    assert mark_of(ta, "s1").score == 2.5 and ta.grade_of("s1").status == "done"


def test_a_mark_waits_for_a_person_when_its_scheme_gains_an_item(ta):
    page = Page(ta)
    page.give("s1", {1, 2})
    late = page.entry("s3", {1})
    edit_scheme(
        ta, lambda old: [*old[:2], old[2].replace("(1)", "(0.5)"), "- (0.5) New. | Missing: This."]
    )
    assert "s1: 29/30 -> to mark" in ta("mark", ID, "--share", "cy").output
    assert mark_of(ta, "s1").score == 2 and not feedback_of(ta, "s1").select(".missed")
    assert "items have changed" in page.ask("save", entry=late)["reason"]


def test_work_on_another_edition_takes_a_typed_score(ta):
    ta.edit_master("flipping", lambda cell: cell["metadata"]["nbgrader"].update(points=4))
    page = Page(ta)
    answer = page.ask("answer", work=page.works["s1"], part="flipping")
    assert not answer["itemised"] and "another edition" in answer["html"]
    assert "from 0 to 3" in page.give("s1", score=4)["reason"]
    assert page.give("s1", score=2.5)["kind"] == "saved"


def test_shares_divide_what_is_left_and_name_nobody(ta):
    Page(ta).give("s1", {1})
    ta("mark", ID, "--share", "ann, bo", "--to", ta.scratch / "out")
    pages = [read(path.read_text(encoding="utf-8")) for path in ta.scratch.glob("out/*.html")]
    dealt = [json.loads(page.select_one("#data").string)["answers"] for page in pages]
    assert list(map(len, dealt)) == [3, 3] and len({a["id"] for a in sum(dealt, [])}) == 6
    both = "".join(map(str, pages))
    assert "Simulated" not in both and "s7_scan" not in both and "_scan.pdf" in both
    assert not [page for page in pages if page.select(".injected")]
    assert "is there already" in ta.refused("mark", ID, "--share", "bo", "--to", ta.scratch / "out")


def test_marks_come_back_twice_and_in_any_order_without_loss(ta):
    ann, bo = Page(ta), Page(ta, "bo")
    kept = ann.entry("s3", {1, 2})
    early = ann.file(ta, "early.json", ann.entry("s1", {1}), kept)
    later = ann.file(ta, "later.json", ann.entry("s1", {1, 2, 3}), kept)
    bos = bo.file(ta, "bo.json", bo.entry("s3", {3}), bo.entry("s4", {2}), bo.entry("s5", {1}))
    ta.hand_in("s5", lambda work: work["flipping"].update(source="Better."))
    ta.grade()

    said = ta("mark", ID, "--from", early, bos).output
    assert "bo.json, from bo: 1 taken, 0 here already, 2 not taken." in said
    assert "s3, Question 2: ann gave 2 (items 1, 2), and bo gave 1 (item 3)." in said
    assert "s5, Question 2: The answer has changed since bo saw it." in said
    assert "s1: 28/30 -> 30/30" in ta("mark", ID, "--from", later).output
    assert "0 taken, 2 here already" in ta("mark", ID, "--from", early).output
    assert [mark_of(ta, s).score for s in ("s1", "s3", "s4", "s5")] == [3, 2, 1, None]
    assert "s3: 29/30 -> 28/30" in ta("mark", ID, "--from", bos, "--overwrite").output

    report = read(class_report.write(ta.course, ID).read_text(encoding="utf-8"))
    rows = [" ".join(row.text.split()) for row in report.select(".marker")]
    assert rows == ["ann (1) 3 / 3", "bo (2) 1 / 3"]


def test_a_wrong_file_is_named_and_none_is_taken(ta):
    page = Page(ta)
    good = page.file(ta, "good.json", page.entry("s1", {1}))
    other = ta.file("other.json", good.read_text().replace(ID, "a2_cross_validation"))
    for path, cause in [
        (ta.file("ann.html", "<html>"), "press Download marks"),
        (ta.file("cut.json", good.read_bytes()[:-9]), "is damaged"),
        (other, "has marks for a2_cross_validation"),
    ]:
        assert cause in ta.refused("mark", ID, "--from", good, path)
    assert mark_of(ta, "s1").score is None


def test_a_group_is_marked_once_and_rival_attempts_are_settled(ta):
    folder = layout.submitted(ta.course, "s1", ID)
    ta.collect({f"s3+s4/{ID}.ipynb": (folder / f"{ID}.ipynb").read_bytes()})
    page = Page(ta)
    needs = {student["id"]: student["needs"] for student in page.data["students"]}
    assert needs["s3"] == "choose which attempt counts" and not needs["s1"]
    for student in ("s3", "s4"):
        buttons = read(page.ask("student", student=student)["html"]).select("[data-attempt]")
        page.ask("choose", student=student, attempt=buttons[-1]["data-attempt"])
    ta.grade()
    page = Page(ta)
    assert len(page.data["answers"]) == 6
    page.give("s3+s4", {1})
    assert [ta.grade_of(student).final_score for student in ("s3", "s4")] == [28, 28]


def test_the_server_answers_only_on_loopback_and_with_its_secret(ta):
    with Server(Session(ta.course, ID, print), "ann", 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        assert server.server_address[0] == "127.0.0.1"
        assert b"Marking as ann" in urlopen(server.url).read()
        root = server.url.removesuffix(f"{server.secret}/")
        for address, body in ((root, None), (f"{root}guess/", None), (f"{root}guess/sync", b"{}")):
            with pytest.raises(HTTPError, match="403"):
                urlopen(address, body)
        assert "error" in json.load(urlopen(f"{server.url}save", b"[1"))
        server.shutdown()

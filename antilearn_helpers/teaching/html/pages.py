"""What all the pages share: their templates, students' notebooks and the course's titles."""

import json
import re
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from antilearn_helpers.errors import UserError
from antilearn_helpers.teaching.classroom import layout
from antilearn_helpers.teaching.classroom.student_grade import StudentGrade
from antilearn_helpers.teaching.course import lessons, times
from antilearn_helpers.teaching.course.assignment import Assignment, Node, grading
from antilearn_helpers.teaching.course.paths import Course
from antilearn_helpers.teaching.course.schedule import Schedule
from antilearn_helpers.teaching.html import markup

TEMPLATES = Path(__file__).parent / "templates"


def render(template: str, **values: Any) -> str:
    """A self-contained page. Every value is escaped."""
    page = _environment().get_template(f"{template}.html.j2").render(values)
    return page.encode(errors="replace").decode()  # JSON can hold half a surrogate pair.


def handed_in(everyone: list[StudentGrade], assignment: str) -> list[StudentGrade]:
    """The students who handed in. No page can be made until one of them is graded."""
    rows = [row for row in everyone if row.status != "missing"]
    if not any(row.graded for row in rows):
        step = "grade" if rows else "collect"
        raise UserError(f"There is no graded work: run `antilearn {step} {assignment}` first.")
    return rows


def graded_cells(course: Course, assignment: str, submitter: str) -> list[Node]:
    """The cells of a student's notebook, as they ran when it was graded."""
    path = layout.autograded_notebook(course, submitter, assignment)
    try:
        cells = json.loads(path.read_bytes())["cells"]
        return [cell | {"source": "".join(cell["source"])} for cell in cells]
    except (OSError, ValueError, KeyError):
        again = f"antilearn grade {assignment} --force"
        raise UserError(f"{path} is missing or damaged: run `{again}`.") from None


def by_name(cells: list[Node]) -> dict[str, Node]:
    """The course's cells, answers included, by their ids."""
    return {grading(cell)["grade_id"]: cell for cell in cells if grading(cell)}


def prompts(cells: list[Node]) -> dict[str, str]:
    """For each of the course's cells, the given text just above it."""
    return {
        name: "" if grading(above)["solution"] else above["source"]
        for (_, above), (name, _) in pairwise(by_name(cells).items())
    }


def given_text(master: Assignment) -> set[str]:
    """The text of the cells that the course wrote and every student has."""
    return {c["source"] for c in master.master["cells"] if not grading(c).get("solution")}


class LessonLinks(dict[str, Markup]):
    """The titles of lessons by file name, as links where the course has a site."""

    def __init__(self, course: Course) -> None:
        self.course, self.site = course, Schedule.load(course).site

    def __missing__(self, lesson: str) -> Markup:
        title = lessons.title(self.course, lesson)
        html = markup.phrase(re.sub(r"^(\d+)\. ", r"Lesson \1: ", title))
        if self.site:
            address = f"{self.site}/course/{quote(lesson)}.html"
            html = Markup('<a href="{}" rel="noreferrer">{}</a>').format(address, html)
        return self.setdefault(lesson, html)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals["code_style"] = markup.CODE_STYLE
    environment.filters.update(
        markdown=markup.markdown,
        comment=markup.comment,
        phrase=markup.phrase,
        code=markup.code,
        plain=markup.plain,
        picture=markup.picture,
        description=markup.description,
        moment=times.show,
        number=lambda value: f"{round(value, 2):g}",
    )
    return environment

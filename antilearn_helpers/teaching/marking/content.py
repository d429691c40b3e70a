"""What a marker reads: one answer, and everything else that came with it."""

import base64
from contextlib import suppress
from pathlib import Path

from antilearn_helpers.errors import UserError
from antilearn_helpers.teaching.classroom import layout, work_files
from antilearn_helpers.teaching.course.assignment import Node, grading
from antilearn_helpers.teaching.html import markup, pages
from antilearn_helpers.teaching.marking.class_work import ClassWork, Json, Work
from antilearn_helpers.teaching.recovery import read_notebook

#: The most that is put in a page for one student's files.
MAX_FILE_MB = 25

#: Only these are opened in the browser: a page or an SVG picture could run a script.
_SHOWN = {".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif"}
_SHOWN |= {".webp": "image/webp", ".pdf": "application/pdf"}
_TEXT = {".py", ".txt", ".md", ".tex", ".csv"}


def answer(class_work: ClassWork, work: Work, name: str) -> Json:
    part = next((part for part in work.result.parts if part.name == name), None)
    if part is None:
        raise UserError("This work has been graded again without this part: reload the page.")
    cells = pages.graded_cells(class_work.course, class_work.master.id, work.submitter)
    cell, is_on_master = pages.by_name(cells).get(name), class_work.is_on_master(work.result)
    html = pages.render(
        "marking_answer",
        cell=cell,
        held=work.without_names(work.result.held.get(name, "")),
        evidence=work.result.evidence.get(name, []),
        earned=work.result.earned(name),
        checks=[check for check in work.result.checks if check.task == name],
        is_on_master=is_on_master,
        prompt=pages.prompts(cells).get(name, ""),
    )
    return class_work.answer(work, part) | {
        "html": html,
        "isBlank": not cell or cell["source"].strip() in ("", "YOUR ANSWER HERE"),
        "ownCells": len(_own(cells)),
        "files": len(_files(class_work, work)),
    }


def elsewhere(class_work: ClassWork, work: Work) -> Json:
    """The student's own cells, their files, the given cells' pictures, and all their answers."""
    cells = pages.graded_cells(class_work.course, class_work.master.id, work.submitter)
    known = {cell["source"].strip() for cell in cells}
    files, room = [], MAX_FILE_MB * 2**20
    for name, path in _files(class_work, work).items():
        file: Json = {"name": work.without_names(name)}
        if (size := path.stat().st_size) <= room:
            file, room = file | _contents(path, known), room - size
        files.append(file)
    titles = {part.name: part.title for part in work.result.parts}
    html = pages.render(
        "marking_elsewhere",
        own=_own(cells),
        files=files,
        most=MAX_FILE_MB,
        drawn=[cell for cell in cells if _is_given_picture(cell)],
        answers=[(titles[name], c) for name, c in pages.by_name(cells).items() if name in titles],
    )
    return {"html": html}


def _own(cells: list[Node]) -> list[Node]:
    return [cell for cell in cells if not grading(cell) and cell["source"].strip()]


def _is_given_picture(cell: Node) -> bool:
    is_given = bool(grading(cell)) and not grading(cell)["solution"]
    return is_given and any(markup.picture(out.get("data", {})) for out in cell.get("outputs", []))


def _files(class_work: ClassWork, work: Work) -> dict[str, Path]:
    """All but the one notebook, and the files that every student was given."""
    folder = layout.submitted(class_work.course, work.submitter, class_work.master.id)
    files, notebooks = work_files.listed(folder), read_notebook.notebooks(folder)
    given = {work_files.digest_of_file(path) for path in class_work.master.files.values()}
    return {
        name: files[name]
        for name in work_files.work(files)
        if notebooks != [files[name]] and work_files.digest_of_file(files[name]) not in given
    }


def _contents(path: Path, known: set[str]) -> Json:
    """Of a notebook, only the cells that the graded one does not have."""
    suffix = path.suffix.lower()
    if suffix == ".ipynb":
        with suppress(read_notebook.Unreadable):
            cells = (c for c in read_notebook.read(path) if c.source.strip() not in {"", *known})
            return {"cells": list(map(_as_node, cells))}
    content = path.read_bytes()
    if suffix in _TEXT and len(content) <= 10 * markup.MAX_TYPESET:
        return {"text": content.decode("utf-8-sig", errors="replace")}
    kind = _SHOWN.get(suffix, "application/octet-stream")
    return {"kind": kind, "address": f"data:{kind};base64,{base64.b64encode(content).decode()}"}


def _as_node(cell: read_notebook.HandedCell) -> Node:
    return {"cell_type": cell.kind, "source": cell.source, "attachments": cell.attachments}

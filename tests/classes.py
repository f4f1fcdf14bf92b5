"""Classes of students, as course platforms hand them over."""

import csv
import importlib
import io
import random
import re
import zipfile
from unittest.mock import patch

from helpers import Work

from cards.checks._kit import Feedback, Status, exercise_called
from cards.course import find_course
from cards.grading._notebook import partners, written_in
from cards.grading._term import Order, grade_class

LISTS = "01_linked_lists"
PNG = (  # one pixel
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJ"
    "AAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content.text() if isinstance(content, Work) else content)
    return data.getvalue()


def written(folder, files):
    for name, content in files.items():
        content = content.text() if isinstance(content, Work) else content
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def generated_work(name, number):
    """A distinct notebook, with mistakes from tests/answers, and the points that it loses."""
    rng, work, blank = random.Random(number), Work(name), Work(name, "exercises")
    wrong, care, scores = (
        importlib.import_module("answers." + name.partition("_")[2]).WRONG,
        rng.random(),
        {},
    )
    for question in dict.fromkeys(case[0] for case in wrong):
        luck = rng.random() + 0.35 * care
        if luck < 0.15:
            work.set(f"answer-{question}", blank[f"answer-{question}"]["source"])
            scores[question] = 0
        elif luck < 0.45:
            _, code, scores[question], _ = rng.choice([c for c in wrong if c[0] == question])
            work.set(f"answer-{question}", code)
    return work.add(f"student = {number}"), scores


def scoring(points, answer="Walk to it.", name=LISTS, partners=None):
    """A notebook to which `graded_quickly` gives these automatic points."""
    work = Work(name, "exercises").add(f"points = {points}")
    for cell in work.cells:
        if cell["id"].startswith("answer-") and cell["cell_type"] == "markdown" and answer:
            cell["source"] = f"**Your answer: {cell['id'][7:]}**\n\n{answer}"
    if partners:
        work.cells[:] = [cell for cell in work.cells if "**Partners:**" not in cell["source"]]
        work.add(f"**Partners:** {partners}", before="setup", kind="markdown")
    return work


def _without_a_kernel(task):
    code = "\n".join(cell.source for cell in task.notebook.cells)
    left, feedback = sum(map(int, re.findall(r"(?m)^points = (\d+)$", code))), {}
    questions = exercise_called(task.exercise).questions.values()
    for question in (question for question in questions if question.check):
        points = min(left, question.points)
        left, status = left - points, Status.RIGHT if points == question.points else Status.WRONG
        feedback[question.id] = Feedback(
            question.id, points, question.points, status, "So."
        ).as_json()
    prose = [question.id for question in questions if not question.check]
    found = written_in(task.notebook, task.exercise, prose, task.master)
    rest = {"notes": [*found.notes()], "worries": [], "retry": False}
    return {"feedback": feedback, **found.stored(), "partners": partners(task.notebook), **rest}


def graded_quickly(folder, files, download="download.zip", roster=None, policy=None, **options):
    """Grades a zip of `files` into `folder`/out. Only the running of the notebooks is left out."""
    written(folder, {download: zipped(files)})
    for name, text in ("roster.csv", roster), ("policy.toml", policy):
        if text:
            options[name.partition(".")[0]] = written(folder, {name: text}) / name
    order = Order([folder / download], folder / "out", find_course(), unconfined=True, **options)
    with patch("cards.grading._term.class_run._grade", _without_a_kernel):
        return grade_class(order, lambda _: None)


def grades(folder, column="auto_score"):
    return {row["student"]: row[column] for row in read_csv(folder / "out/grades.csv")}

"""Classes of students, as course platforms hand them over."""

import csv
import importlib
import io
import random
import re
import shlex
import zipfile
from dataclasses import replace
from unittest.mock import patch

from helpers import Work, in_process

from course_engine.checking.exercise import exercise_called
from course_engine.checking.feedback import Feedback, Status
from course_engine.course import find_course
from course_engine.gradebook.decide import Decider
from course_engine.gradebook.gradebook import Gradebook
from course_engine.grading.grade_class import grade_class
from course_engine.grading.grade_work import result_of
from course_engine.grading.grader import GradeOptions
from course_engine.notebook.handout_lines import unseen_questions
from course_engine.notebook.identify import partners
from course_engine.notebook.written import written_in
from course_engine.reports.write_reports import write_reports

LISTS, TRICK, PROOF = "01_linked_lists", "02_card_trick", "03_trick_proof"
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
    exercise = exercise_called(task.exercise)
    questions = exercise.questions.values()
    unseen = unseen_questions(task.notebook, exercise, task.master, task.added)
    for question in (question for question in questions if question.check):
        points = 0 if question.id in unseen else min(left, question.points)
        left, status = left - points, Status.RIGHT if points == question.points else Status.WRONG
        feedback[question.id] = Feedback(question.id, points, question.points, status, "So.")
    prose = [question.id for question in questions if not question.check]
    found = written_in(task.notebook, task.exercise, prose, task.master)
    result = result_of(feedback, found)
    return replace(result, notes=[*found.notes()], unseen=unseen, partners=partners(task.notebook))


def no_kernels():
    """While this lasts, a notebook scores what `scoring` wrote in it."""
    return patch("course_engine.grading.grader.grade_work", _without_a_kernel)


def graded_quickly(folder, files, download="download.zip", roster=None, policy=None, **options):
    """Grades a zip of `files` into `folder`/out. Only the running of the notebooks is left out."""
    written(folder, {download: zipped(files)})
    for name, text in ("roster.csv", roster), ("policy.toml", policy):
        if text:
            options[name.partition(".")[0]] = written(folder, {name: text}) / name
    how = GradeOptions(
        [folder / download], folder / "out", find_course(), unconfined=True, **options
    )
    with no_kernels():
        return grade_class(how, print, print).book


def give(out, by, student, points, comment=None):
    """Marks the student's first written answer, and writes the reports."""
    book = Gradebook.open(out)
    decider = Decider(book, by)
    row = next(row for row in book.rows if row.student == student)
    question = next(each for each in book.questions(row.exercise) if each.written)
    remark = [decider.comment(row, question, comment)] if comment else []
    decider.decide([decider.mark(row, question, points), *remark])
    write_reports(book)


def grades(folder, column="auto_score"):
    return {row["student"]: row[column] for row in read_csv(folder / "out/grades.csv")}


class Results:
    """A results folder, worked on through the commands. No notebook is really run."""

    NAMES = ("al", "bo", "cy", "di")
    GRADEBOOK = "Student,ID,Section,Work (7)\nPoints Possible,,,19\n" + "".join(
        f"{name},{id},A,\n" for id, name in enumerate(NAMES, 1)
    )

    def __init__(self, folder):
        self.folder, self.out, self.count = folder, folder / "out", 100

    def cards(self, command, *arguments):
        with no_kernels():
            return in_process(command, self.out, *arguments)

    def canvas(self, late=(), **works):
        """The files of a Canvas download, with a new number for each."""
        files = {}
        for name, work in works.items():
            self.count += 1
            id, suffix = self.NAMES.index(name) + 1, "zip" if isinstance(work, bytes) else "ipynb"
            files[f"{name}{'_LATE' * (name in late)}_{id}_{self.count}_a.{suffix}"] = work
        return files

    def grade(self, files, *options, name="download.zip", **settings):
        """`settings` are the texts of a roster or a policy. With no `files`, it regrades."""
        paths = [written(self.folder, {name: zipped(files)}) / name] if files else []
        for option, text in settings.items():
            file = {"roster": "roster.csv", "policy": "policy.toml"}[option]
            options += (f"--{option}", written(self.folder, {file: text}) / file)
        with no_kernels():
            return in_process("grade", *paths, "--out", self.out, "--jobs", 1, *options)

    def column(self, name="auto_score", exercise=LISTS):
        rows = read_csv(self.out / "grades.csv")
        return {row["student"]: row.get(name, "") for row in rows if row["notebook"] == exercise}

    def upload(self, *options, sheet=GRADEBOOK, platform="canvas", column=-1, exercise=LISTS):
        """The marks that go to the platform, by name. What the command said is kept in `said`."""
        path = written(self.folder, {"sheet.csv": sheet}) / "sheet.csv"
        options += ("--notebook", exercise, "--out", self.folder / "up.csv")
        self.said = self.cards("export", f"--{platform}", path, *options)
        rows = [list(row.values()) for row in read_csv(self.folder / "up.csv")]
        return {row[platform == "moodle"]: row[column] for row in rows}

    def follow(self, text, *more, which=0):
        """Runs a `cards accept` command that `text` gives."""
        words = shlex.split(re.findall(r"`cards (accept [^`]+)`", text)[which])
        return self.cards("accept", *words[2:], *more)

    def page(self, name):
        return next(self.out.glob(f"feedback/{name}-*")).read_text("utf-8")

"""How far a student has got, from their record of practice and their saved exercises."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from course_engine.checking.points_seen import points_in
from course_engine.checking.question import Question
from course_engine.course import CourseError
from course_engine.notebook.handout_lines import first_release, line_marks
from course_engine.notebook.identify import find_exercise
from course_engine.notebook.reading import LARGEST, Notebook, parse_json, parse_notebook
from course_engine.practice.drills import Drill, course_drills
from course_engine.practice.task import TASKS_FOLDER, PracticeTask, tasks_in
from course_engine.support.files import read_bytes
from course_engine.support.practice_record import PracticeRecord


class State(Enum):
    """What a saved notebook shows of one answer."""

    BLANK = auto()
    UNCHECKED = auto()  # it has been edited since any check
    FAILING = auto()
    DONE = auto()  # it passed, or it is written


@dataclass(frozen=True)
class SavedAnswer:
    question: Question
    state: State
    points: int = 0


@dataclass(frozen=True)
class SavedExercise:
    """One that has not been begun has no `answers`. Nor has one with a `problem`."""

    path: Path
    answers: Sequence[SavedAnswer] = ()
    problem: str = ""

    def ids(self, state: State, core: bool = False) -> list[str]:
        """Return the questions whose answers are in `state`, or just the core ones."""
        found = [each.question for each in self.answers if each.state == state]
        return [question.id for question in found if not (core and question.stretch)]


@dataclass(frozen=True)
class Topic:
    """A lesson, the exercise of the same name, or both."""

    name: str
    lesson: Path | None
    exercise: SavedExercise | None
    tasks: Sequence[PracticeTask]
    drills: Sequence[Drill]
    tasks_right: int
    drills_right: int  # at their latest try
    is_under_way: bool  # some of its tasks or exercises have been tried
    is_begun: bool  # or just a drill


def topics_in(folder: Path, record: PracticeRecord) -> list[Topic]:
    """Return the topics that a student's folder has, in the order of the course."""
    drills = course_drills()
    lessons = {path.stem: path for path in (folder / "notebooks").glob("[0-9]*.ipynb")}
    exercises = {path.stem: path for path in (folder / "exercises").glob("[0-9]*.ipynb")}
    names = sorted({*lessons, *exercises})
    topics = []
    for name in names:
        if any(name != other and name.startswith(other) for other in names):
            continue  # a spare copy
        file = TASKS_FOLDER / f"{name}.toml"
        tasks = list(tasks_in(file)) if file.is_file() else []
        own = [drill for drill in drills if drill.lesson == name]
        tried = [record.tasks[task.name] for task in tasks if task.name in record.tasks]
        exercise = read_exercise(exercises[name]) if name in exercises else None
        drilled = [record.drills[drill.name] for drill in own if drill.name in record.drills]
        is_under_way = bool(tried or (exercise and exercise.answers))
        topic = Topic(
            name=name,
            lesson=lessons.get(name),
            exercise=exercise,
            tasks=tasks,
            drills=own,
            tasks_right=sum(bool(entry.right) for entry in tried),
            drills_right=sum(bool(entry.right) for entry in drilled),
            is_under_way=is_under_way,
            is_begun=is_under_way or bool(drilled),
        )
        topics.append(topic)
    return topics


def read_exercise(path: Path) -> SavedExercise:
    """Return what a saved exercise shows of each answer. None of its code is run."""
    try:
        data = read_bytes(path, LARGEST)
        notebook = parse_notebook(path.name, data)
        if notebook.untouched:
            return SavedExercise(path)
        questions = find_exercise(path.stem).questions.values()
    except CourseError as error:
        return SavedExercise(path, problem=str(error))
    try:
        points = points_in(parse_json(path.name, data)["cells"])
    except (AttributeError, KeyError, TypeError, ValueError):  # outputs that an editor has mangled
        points = {}
    answers = [_answer(question, notebook, points) for question in questions]
    is_begun = any(each.state != State.BLANK for each in answers)
    return SavedExercise(path, answers if is_begun else ())


def _answer(question: Question, notebook: Notebook, points: dict[str, int]) -> SavedAnswer:
    if question.check and question.id in points:
        earned = max(0, min(points[question.id], question.points))
        state = State.DONE if earned == question.points else State.FAILING
        return SavedAnswer(question, state, earned)
    given = set(str(notebook.stamp.get("lines", "")).split())
    given = given or first_release(str(notebook.stamp.get("exercise")))
    cells = [c for c in notebook.cells if c.id.split("-")[:2] == ["answer", question.id]]
    if cells and line_marks(cell.source for cell in cells) <= given:
        return SavedAnswer(question, State.BLANK)
    return SavedAnswer(question, State.UNCHECKED if question.check else State.DONE)

"""Records what a class is graded against: the course's questions, their rubrics and the policy."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from course_engine.checking.exercise import Exercise
from course_engine.course import Course, CourseError
from course_engine.gradebook.gradebook import course_exercises
from course_engine.gradebook.policy import Policy
from course_engine.grading.check_version import check_version, data_version
from course_engine.notebook.data_files import exercise_data
from course_engine.notebook.identify import exercises_in, find_exercise, setup_of
from course_engine.notebook.masters import fixed_questions_of, guides_of, master_of
from course_engine.notebook.reading import Notebook
from course_engine.record.outlines import ExerciseOutline, Guide, QuestionOutline, RecordedCourse
from course_engine.record.record import Record
from course_engine.record.stored import from_stored


@dataclass(frozen=True)
class Handout:
    """An exercise as the course has it today. `version` is that of its checks and its data."""

    exercise: Exercise
    setup: str
    master: Notebook
    files: dict[str, bytes]
    version: str


class Handouts(dict[str, Handout]):
    """The course's exercises by name, each read when it is first needed."""

    def __init__(self, course: Course) -> None:
        super().__init__()
        self.course = course

    def __missing__(self, name: str) -> Handout:
        exercise = find_exercise(name)
        setup = setup_of(exercise, self.course)
        master = master_of(exercise, self.course)
        files = exercise_data(exercise, self.course)
        version = check_version(name, setup) + data_version(files)
        self[name] = Handout(exercise, setup, master, files, version)
        return self[name]


def record_outlines(
    record: Record, handouts: Handouts, exercises: Collection[str], seed: int | None, chosen: bool
) -> None:
    """Record today's questions for `exercises`, and for any other that has work but no outline.

    `chosen` says that the instructor named this course.
    """
    counted = (h for h in record.handins if h.fills_gap or not h.is_stray)
    unknown = {handin.reading.exercise for handin in counted} - record.exercises.keys() - {""}
    names = sorted({*exercises, *unknown})
    for name in names:
        handout = handouts[name]
        before = record.exercises[name].questions if name in record.exercises else []
        questions = _questions(handout.exercise, before)
        if before and _points(before) != _points(questions) and not (record.course or chosen):
            raise CourseError(
                f"{record.folder}: {name} was graded with other questions or points; "
                "say with --course which copy of the course to use"
            )
        record.exercises[name] = ExerciseOutline(
            version=handout.version,
            seed=record.seed_for(name) if seed is None else seed,
            handout=handout.master.version,
            questions=questions,
            checkoff=record.exercises[name].checkoff if name in record.exercises else [],
        )
    course = handouts.course
    root = str(course.root or "")
    record.course = RecordedCourse(root, chosen, exercises_in(course))
    record_guides(record, course, names)


def _questions(exercise: Exercise, before: list[QuestionOutline]) -> list[QuestionOutline]:
    """Return today's questions, with what the record remembers of each."""
    old = {question.id: question for question in before}
    questions = []
    for each in exercise.questions.values():
        question = QuestionOutline(
            id=each.id, points=each.points, written=not each.check, stretch=each.stretch
        )
        if known := old.get(each.id):
            question.first = known.first_points
            question.added = known.added
            question.guide = known.guide
            question.old_rubrics = known.old_rubrics
        else:
            question.added = bool(old)
        questions.append(question)
    return questions


def _points(questions: list[QuestionOutline]) -> dict[str, int]:
    return {question.id: question.points for question in questions}


def record_guides(record: Record, course: Course, exercises: Iterable[str]) -> bool:
    """Copy the rubrics and checkoffs into the record, for markers. Return whether any is new."""
    is_new = False
    for name in exercises:
        fixed = fixed_questions_of(name, course)
        if fixed is not None and fixed != record.exercises[name].checkoff:
            record.exercises[name].checkoff = fixed
            is_new = True
        guides = guides_of(name, course)
        for question in record.exercises[name].questions:
            if not question.written or question.id not in guides:
                continue
            record.keep_pictures(guides[question.id]["pictures"])
            guide = from_stored(guides[question.id], Guide)
            if question.guide and question.rubric != guide.rubric:  # marks refer to its items
                question.old_rubrics = [question.rubric, *question.old_rubrics]
            is_new = is_new or guide != question.guide
            question.guide = guide
    return is_new


def reread_policy(record: Record) -> None:
    """Read the recorded policy again, so that a copy of the folder has it as it is today."""
    record.policy = Policy(record.policy, course_exercises(record)).recorded

"""Records what a class is graded against: the course, the class list and the policy."""

from dataclasses import dataclass

from cards.checks._kit import Exercise
from cards.course import Course, CourseError
from cards.grading._book import Policy
from cards.grading._notebook import Json, Notebook, guides_of, master_of, setup_of
from cards.grading._platforms import ClassSheet
from cards.grading._record import Record, digest
from .lists import take_list


@dataclass(frozen=True)
class Handout:
    exercise: Exercise
    setup: str
    master: Notebook

    @classmethod
    def of(cls, exercise: Exercise, course: Course) -> "Handout":
        return cls(exercise, setup_of(exercise, course), master_of(exercise, course))


def outline(
    record: Record, handouts: dict[str, Handout], library: str, course: Course, chosen: bool
) -> None:
    """Records today's questions. `chosen` says that the instructor named this course."""
    before, record.exercises = record.exercises, {}
    for name, handout in handouts.items():
        old = {question["id"]: question for question in before.get(name, {}).get("questions", [])}
        questions = [
            {"id": q.id, "points": q.points, "written": not q.check, "stretch": q.stretch}
            for q in handout.exercise.questions.values()
        ]
        changed = _points(list(old.values())) != _points(questions)
        if old and changed and not record.course and not chosen:  # format 1 named no course
            raise CourseError(
                f"{record.folder}: {name} was graded with other questions or points; "
                "say with --course which copy of the course to use"
            )
        for question in questions:
            if was := old.get(str(question["id"])):  # `first` is what format 1's marks are out of
                question |= {
                    "first": was.get("first", was["points"]),
                    "guide": was.get("guide", {}),
                }
        version, handed_out = digest([library, handout.setup]), handout.master.version
        record.exercises[name] = {"version": version, "handout": handed_out, "questions": questions}
    record.course = {"root": str(course.root or ""), "chosen": chosen}
    take_guides(record, course)


def _points(questions: list[Json]) -> dict[str, int]:
    return {question["id"]: question["points"] for question in questions}


def take_guides(record: Record, course: Course) -> bool:
    """The rubrics go in the record, so a marker needs no solutions. Returns whether any is new."""
    is_new = False
    for name, exercise in record.exercises.items():
        guides = guides_of(name, course)
        for question in exercise["questions"]:
            if question["written"] and (guide := guides.get(question["id"])):
                record.keep_pictures(guide.pop("pictures"))
                is_new, question["guide"] = is_new or guide != question.get("guide"), guide
    return is_new


def set_up(
    record: Record, sheet: ClassSheet | None, policy: Policy | None, notebook: str | None = None
) -> list[str]:
    """What is not given stays as it was. Returns whatever a person should know."""
    record.policy = (policy or Policy(record.policy)).stored
    return take_list(record, sheet, notebook)

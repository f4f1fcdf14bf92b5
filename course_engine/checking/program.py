"""Several exercises' questions, put to one file that must hold all that its answers need."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from course_engine.checking.exercise import Exercise
from course_engine.checking.question import Question

PROGRAM = "07c_yukon_program"  # the number puts it in its place among the notebooks
_SLOWER = 4  # a student's own helpers take longer than those that a notebook's check lends


@dataclass(frozen=True)
class Checkoff:
    title: str
    exercise: str
    questions: Sequence[str]


class ProgramExercise(Exercise):
    """It has no notebook, no written questions, and no question with `supplies`."""

    def __init__(self) -> None:
        super().__init__(PROGRAM)
        self.checkoffs: list[Checkoff] = []

    def checkoff(
        self, title: str, exercise: Exercise, *changed: Question, same_time: Collection[str] = ()
    ) -> None:
        """Add the exercise's checked questions, with the `changed` ones in place of its own.

        Each gets more time than in the exercise, unless its id is in `same_time`.
        """
        questions = {id: each for id, each in exercise.questions.items() if each.check}
        questions |= {each.id: each for each in changed}
        for each in questions.values():
            seconds = each.seconds if each.id in same_time else _SLOWER * each.seconds
            limit = each.seconds_per_call or 2 * each.seconds
            self._add(replace(each, supplies={}, seconds=seconds, seconds_per_call=limit))
        self.checkoffs.append(Checkoff(title, exercise.name, list(questions)))

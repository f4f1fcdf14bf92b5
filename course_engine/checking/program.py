"""A kind of exercise that is handed in as one Python file, made from several notebooks' answers."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from course_engine.checking.exercise import Exercise, exercise_called
from course_engine.checking.question import Question
from course_engine.program_files import ProgramFile, programs

_SLOWER = 4  # a student's own helpers are slower than the working ones in `supplies`


@dataclass(frozen=True)
class Checkoff:
    """The questions that a program takes from one exercise."""

    title: str
    exercise: str
    questions: Sequence[str]


class ProgramExercise(Exercise):
    """Puts several exercises' questions to one file, which must hold all that its answers need.

    It has no notebook, no written questions, and no question with `supplies`: the checks use the
    student's own version of every earlier answer.
    """

    def __init__(self, program: ProgramFile) -> None:
        super().__init__(program.exercise)
        self.program = program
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


def checkoffs_of(name: str) -> list[Checkoff]:
    """Return the checkoffs of the exercise called `name`. Only a program has any."""
    exercise = exercise_called(name) if name in programs() else None
    return exercise.checkoffs if isinstance(exercise, ProgramExercise) else []

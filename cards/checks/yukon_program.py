"""Checks for yukon.py: the code questions of exercises 04 to 07, put to the program as a whole."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from cards.checks import yukon_boards, yukon_moves, yukon_strategy, yukon_updating
from cards.checks._cases.yukon_strategy import judge_strategy
from cards.yukon._program import YUKON
from course_engine.checking.check_button import file_button
from course_engine.checking.program import ProgramExercise

__all__ = ["check_project", "exercise"]


def check_project(path: str | Path = YUKON.file) -> object:
    """A button that grades the file, as `cards check` does."""
    return file_button(Path(path).resolve())


exercise = ProgramExercise(YUKON)
for _title, _part in {
    "Checkoff 1: boards, the test for a win, and the consistency checker": yukon_boards.exercise,
    "Checkoff 2: generating the moves": yukon_moves.exercise,
    "Checkoff 3: updating the board": yukon_updating.exercise,
}.items():
    exercise.checkoff(_title, _part)
_strategy = yukon_strategy.exercise.questions["choice_from"]
exercise.checkoff(
    "The strategy: choosing a move, and a winning game",
    yukon_strategy.exercise,
    replace(_strategy, check=partial(judge_strategy, lent=_strategy.supplies, in_program=True)),
    same_time=[_strategy.id],
)

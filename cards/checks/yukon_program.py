"""Checks for yukon.py: the code questions of exercises 04 to 07, put to the program as a whole."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from cards.checks import Exercise, yukon_boards, yukon_moves, yukon_strategy, yukon_updating
from cards.yukon.players import autoplay
from ._cases import judge_strategy
from ._kit import Program, Question, file_button

__all__ = ["check_project", "exercise"]


def check_project(path: str | Path = "yukon.py") -> object:
    """A button that grades the file, as `cards check` does."""
    return file_button(Path(path).resolve())


def _without_autoplay(part: Exercise) -> list[Question]:
    """It plays by the referee's rules, so it would be a way to ask for them."""
    questions = part.questions.values()
    rules = [each for each in questions if each.forbid and not each.id.startswith("test_")]
    return [replace(each, forbid=[*each.forbid, autoplay]) for each in rules]


exercise = Program()
for _title, _part in {
    "Checkoff 1: boards, the test for a win, and the consistency checker": yukon_boards.exercise,
    "Checkoff 2: generating the moves": yukon_moves.exercise,
    "Checkoff 3: updating the board": yukon_updating.exercise,
}.items():
    exercise.checkoff(_title, _part, *_without_autoplay(_part))
_strategy = yukon_strategy.exercise.questions["choice_from"]
exercise.checkoff(
    "The strategy: choosing a move, and a winning game",
    yukon_strategy.exercise,
    replace(_strategy, check=partial(judge_strategy, lent=_strategy.supplies, in_program=True)),
    same_time=[_strategy.id],
)

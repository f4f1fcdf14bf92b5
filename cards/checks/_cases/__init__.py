"""The cases that several checks share, for each kind of data."""

from .boards import REFEREE, every_stack, face_up_cards, on_boards, other_representation
from .chains import EASY, Case, on_chain, refuse_python_lists, relinked, samples
from .deals import fixed, lines, reachable, replay, small_games
from .planted import (
    MOVE_BUGS,
    UPDATE_BUGS,
    Change,
    as_possible_moves,
    as_updated,
    failure_of,
    judge_tests,
    would_fit,
)
from .threads import random_people, run_on_threads, typed_people
from .trick_module import dealt, judge_trick

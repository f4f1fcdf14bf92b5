"""The cases that several checks share, for each kind of data."""

from .boards import (
    REFEREE,
    RULE_KEEPERS,
    OtherBoard,
    every_stack,
    face_up_cards,
    on_boards,
    other_representation,
)
from .chains import EASY, Caller, Case, on_chain, refuse_python_lists, relinked, samples, twins
from .choice_bugs import CHOICE_VERSIONS
from .deals import fixed, lines, reachable, replay, small_games
from .games import DEALS, TARGETS, judge_strategy
from .move_bugs import MOVE_BUGS, MOVE_VERSIONS, would_fit
from .planted import as_possible_moves, as_updated, failure_of, judge_tests
from .threads import random_people, run_on_threads, threads_of, typed_people
from .trick_module import dealt, judge_trick
from .update_bugs import UPDATE_BUGS, UPDATE_VERSIONS, Change

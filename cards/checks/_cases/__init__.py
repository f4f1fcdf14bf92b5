"""The cases that several checks share, for each kind of data."""

from cards.checks._cases.asking import as_typed, ask, expect_truth, items_of, typed
from cards.checks._cases.boards import (
    REFEREE,
    every_stack,
    face_up_cards,
    on_boards,
    other_representation,
)
from cards.checks._cases.chains import (
    EASY,
    Case,
    compared,
    refuse_python_lists,
    relinked,
    samples,
    titled,
)
from cards.checks._cases.deals import fixed, lines, reachable, replay, small_games
from cards.checks._cases.planted import (
    MOVE_BUGS,
    RIGHT_MOVES,
    RIGHT_UPDATES,
    UPDATE_BUGS,
    Change,
    failure_of,
    judge_tests,
    would_fit,
)
from cards.checks._cases.threads import random_people, run_on_threads, typed_people
from cards.checks._cases.trick_module import check_module, dealt

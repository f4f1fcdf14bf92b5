"""Yukon on packed boards, for searches. Students need not read it."""

from .chains import Chains
from .engine import (
    DOWN,
    HOME,
    SUIT,
    UP,
    Packed,
    PackedMove,
    after,
    disorder,
    has_unknown,
    hidden,
    is_won,
    masked,
    steps,
    turns_up,
    useful,
)
from .facts import expert_promise
from .fresh import FreshMoves
from .judgement import promise
from .packing import listed, listed_step, move_of, pack, step_of, unpack
from .solving import Plan, winning_plan

"""Yukon on packed boards, for searches. Students need not read it."""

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
    useful,
)
from .judgement import promise
from .packing import move_of, pack, step_of, unpack

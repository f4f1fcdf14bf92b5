"""Yukon on packed boards, for searches. Students need not read it."""

from cards.yukon._fast.engine import (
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
from cards.yukon._fast.judgement import promise
from cards.yukon._fast.packing import move_of, pack, step_of, unpack

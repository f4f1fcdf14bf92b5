"""Yukon on packed boards, for searches. Students need not read it."""

from cards.yukon._fast.chains import Chains
from cards.yukon._fast.facts import expert_promise
from cards.yukon._fast.judgement import promise
from cards.yukon._fast.packing import (
    FreshMoves,
    listed,
    listed_step,
    move_of,
    pack,
    step_of,
    unpack,
)
from cards.yukon._fast.rules import (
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
from cards.yukon._fast.solving import Plan, winning_plan

"""Yukon on packed boards, for searches. Students need not read it."""

from cards.yukon._fast.engine import Position, Step, is_won
from cards.yukon._fast.judgement import promise
from cards.yukon._fast.packing import move_of, pack, step_of, unpack

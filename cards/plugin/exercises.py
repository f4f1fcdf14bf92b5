"""What the engine must know about the exercises without loading their checks."""

from cards.yukon._program import YUKON

PROGRAMS = [YUKON]

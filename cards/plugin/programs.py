"""The exercises that are handed in as a Python file, and not as a notebook."""

from cards.yukon._program import YUKON

PROGRAMS = [YUKON]

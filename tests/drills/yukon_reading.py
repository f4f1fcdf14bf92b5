"""Reads a Yukon drill as a student does: from its words, its code and its pictures' text."""

import re

from drills.reading import variants

from cards.practice.drills._yukon_shared import value_of
from cards.yukon import make_board
from course_engine.practice.drills import drills_of

CARD = r"(?:10|[2-9AJQK])[♣♦♥♠]"


def board_in(picture):
    """The board that a picture describes. A card whose name is not shown is unknown."""
    stacks = "|".join(re.findall(r"from the bottom up: (.*)\.", picture.text))
    stacks = re.sub(r"([^\s|]+) face down", r"<\1>", stacks.replace("a card", "??"))
    home = re.findall(CARD, picture.text.partition("foundations:")[2])
    return make_board(stacks.replace("empty", "-"), " ".join(home))


def run_shown(source, **names):
    """The value of the last line, or else the error."""
    try:
        return value_of(source, **names)
    except Exception as error:
        return error


def check_slides(lesson):
    for drill in drills_of(lesson):
        for problem in variants(drill.name):
            assert len(problem.played) in (0, *range(2, 9))
            assert [words for words, _ in problem.played if len(words) >= 80] == []

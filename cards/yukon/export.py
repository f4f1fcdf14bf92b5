"""Writes the procedures from a notebook into a program that runs by itself."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from cards.yukon._program import YUKON
from course_engine.program.export import Exporter

__all__ = ["export_program"]

# Its names begin with an underscore, so that they replace none of the student's.
_MAIN_BLOCK = """if __name__ == "__main__":
    import sys as _sys

    import cards.yukon as _yukon

    _deal = _sys.argv[1] if _sys.argv[1:] else "1"
    if not _deal.isdecimal() or not 1 <= int(_deal) <= 10**20:
        _sys.exit("A deal is a whole number from 1 to 10**20.")
    _sys.stdout.reconfigure(encoding="utf-8")
    _start = _yukon.opening_board(int(_deal))
    _game = _yukon.play(_start, possible_moves, choice_from, updated)
    _moves = " ".join(f"{move!r}" for move in _game.moves)
    print(_start, _moves, _game.board, _game, sep="\\n\\n")
"""

EXPORTER = Exporter(
    program=YUKON,
    main_block=_MAIN_BLOCK,
    stand_ins=("possible_moves", "updated"),  # exercise 7 has versions that ask the referee
    about_stand_ins="If that asks the referee, it lets your program play, but earns no points.",
    modules=("cards.yukon", "cards.pairs"),
)


def export_program(
    path: str | Path,
    possible_moves: Callable[..., Any],
    choice_from: Callable[..., Any],
    updated: Callable[..., Any],
) -> Path:
    """Write the three procedures, your other answers and all that they use, as you typed them.

    It replaces only an earlier export, and keeps a copy of one that has been edited.
    """
    three = {"possible_moves": possible_moves, "choice_from": choice_from, "updated": updated}
    EXPORTER.export_running(Path(path), three, variables=sys._getframe(1).f_globals)
    return Path(path)

"""The planted bugs differ from right code in the way that their names say."""

import pytest

from cards.checks._cases import MOVE_BUGS
from cards.yukon import make_board, make_move
from cards.yukon.referee import Objection, legal_moves


@pytest.mark.parametrize(
    ("bug", "stacks", "extra"),
    [
        ("builds on a card of the same color", "9C | TS", "9C 2"),
        ("builds on any higher card of the other color", "2C | TH | JD", "2C 2, 2C 3"),
        ("lets any card go to an empty stack", "5H | -", "5H 2"),
        ("sends a covered card to its foundation", "AS 5S 9H", "AS F"),
        ("moves a card onto the top of its own stack", "9C 2S TH", "9C 1"),
    ],
)
def test_a_bug_ignores_one_rule_whatever_its_words(bug, stacks, extra, monkeypatch):
    for number, objection in enumerate(Objection):
        monkeypatch.setattr(objection, "_value_", f"Reworded, {number}.")
    board = make_board(stacks)
    version = next(each for each in MOVE_BUGS if each.words == bug)
    assert set(version(board)) - set(legal_moves(board)) == set(map(make_move, extra.split(",")))

"""Scores a Yukon strategy on fixed deals, by the referee's rules or by the student's own."""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any
from unittest.mock import patch

from cards.checks._kit import Attempt, Status, Stop, ask, items_of, no_return, show
from cards.pairs import List
from cards.rates import Rate
from cards.views import draw_board
from cards.yukon import Move, opening_board, play
from cards.yukon import _fast as fast
from cards.yukon.boards import Board
from cards.yukon.game import Game
from cards.yukon.players import autoplay
from cards.yukon.referee import after_move, legal_moves, objection_to

DEALS = range(3001, 3101)
TARGETS = {2: 18, 4: 25, 6: 32}  # points, and the wins that earn them
_LOOKS = 3_000_000
_RULES = ("possible_moves", "updated")


class _Spent(BaseException):
    """The strategy has looked ahead as often as it may."""


class _Derailed(Exception):
    """The student's own rules have gone wrong, so this game cannot count."""


@dataclass
class _Looks:
    counting: bool = False
    used: int = 0

    def counted(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """A call is one look, whatever it calls in turn."""

        def look(*arguments: object, **named: object) -> Any:
            if not self.counting:
                return function(*arguments, **named)
            self.used, self.counting = self.used + 1, False
            try:
                if self.used > _LOOKS:
                    raise _Spent
                return function(*arguments, **named)
            finally:
                self.counting = True

        return look


def judge_strategy(attempt: Attempt, own_rules: bool = False) -> str:
    """With `own_rules` the games are slow, so they stop once full marks are certain."""
    choice_from, looks = attempt.function("choice_from"), _Looks()

    def choose(deal: int, moves: List, board: Board) -> Move | None:
        attempt.case(f"autoplay({deal}, choice_from)", partial(draw_board, board))
        attempt.spend(3000)
        looks.counting = True
        move: Move | None = attempt.call(choice_from, moves, board)
        looks.counting = False
        if move is not None and not (isinstance(move, tuple) and move in moves):
            advice = "Return one of `moves`, or None to resign."
            if isinstance(move, tuple) and move in legal_moves(board):
                advice += " Yours is legal, but only repeats a position, so it is left out."
            attempt.fail(f"You returned {show(move)}, but the moves were {show(moves)}.", advice)
        return move

    rules = {name: looks.counted(_rule(attempt, name)) for name in _RULES if own_rules}
    game = partial(_own_game, attempt) if own_rules else autoplay
    wins, late, derailed = 0, "", []
    try:
        # The referee's `possible_moves` and `updated` each call `steps` once.
        with _chance_restored(), patch.object(fast, "steps", looks.counted(fast.steps)):
            for number, deal in enumerate(DEALS, 1):
                random.seed(deal)  # so that a player who uses chance gets the same mark every time
                try:
                    with attempt.lending(**rules):
                        wins += game(deal, partial(choose, deal)).won
                except _Derailed as fault:
                    derailed.append(f"In deal {deal}, {fault}")
                if own_rules and wins == max(TARGETS.values()):
                    return f"You won {wins} of the first {number} deals. That earns full marks."
    except _Spent:
        late = f" Your {_LOOKS:,} looks ran out at deal {deal}, so the rest count as lost."
    except Stop as stop:
        if stop.status != Status.STOPPED or not wins:
            raise
        late = f" Your code did not come back at deal {deal}, so the rest count as lost."
    return _verdict(attempt, wins, late, derailed)


def _verdict(attempt: Attempt, wins: int, late: str, derailed: list[str]) -> str:
    rate = Rate(wins, len(DEALS))
    attempt.case("")
    attempt.earn(max((points for points, needed in TARGETS.items() if wins >= needed), default=0))
    for points, needed in TARGETS.items():
        if wins >= needed:
            continue
        advice = (
            "Watch it lose a few games with `YukonTable(choice_from=choice_from)` and Step. "
            "At which move would you have done something else?"
        )
        if derailed:
            advice = f"Your own rules went wrong in {len(derailed)} of the games, "
            advice += f"which count as lost. {derailed[0]}"
        elif not wins:
            resigns = "Not one win. Remember that None resigns the game."
            advice = no_return(attempt.function("choice_from")) or resigns
        attempt.fail(f"You won {rate}.{late} For {points} points, win {needed}.", advice)
    return f"You won {rate}.{late} That earns full marks."


@contextmanager
def _chance_restored() -> Iterator[None]:
    before = random.getstate()
    try:
        yield
    finally:
        random.setstate(before)


def _rule(attempt: Attempt, name: str) -> Callable[..., Any]:
    try:
        return attempt.function(name)
    except Stop:
        attempt.fail(f"Your strategy cannot play, because there is no procedure called `{name}`.")


def _own_game(attempt: Attempt, deal: int, choose: Callable[..., Any]) -> Game:
    """The strategy is offered only what the student lists, and every board must be theirs too."""

    def possible_moves(board: Board) -> list[Move]:
        listed = set(items_of(attempt, ask(attempt, "possible_moves", board), Move, "moves"))
        legal = list(legal_moves(board))
        for move in sorted(listed.difference(legal), key=repr):
            if objection_to(board, move):
                raise _Derailed(f"`possible_moves` listed {show(move)}, which is not legal.")
        # In the referee's order, so that right rules always give the same games.
        return [move for move in legal if move in listed]

    board = opening_board(deal)
    game = play(board, possible_moves, choose, after_move)
    for move in game.moves:
        theirs, board = ask(attempt, "updated", board, move), after_move(board, move)
        if board != theirs:
            raise _Derailed(f"`updated` gave the wrong board for {show(move)}.")
    return game

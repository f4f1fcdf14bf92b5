"""Scores a Yukon strategy on fixed deals, in the same way in a notebook and in the program."""

import gc
import inspect
import random
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from types import FunctionType
from typing import Any
from unittest.mock import patch

from cards.checks._asking import ask, items_of
from cards.pairs import List
from cards.rates import Rate
from cards.views import draw_board
from cards.yukon import Move, opening_board
from cards.yukon import _fast as fast
from cards.yukon.boards import Board
from cards.yukon.game import Game
from cards.yukon.players import autoplay
from cards.yukon.referee import after_move, legal_moves, objection_to
from course_engine.checking.attempt import Attempt, CheckStopped, show
from course_engine.checking.feedback import LOW_SCORE, Cause, Status
from course_engine.checking.mistakes import no_return
from course_engine.support.tracing import diverted

Procedure = Callable[..., Any]

DEALS = range(3001, 3101)
TARGETS = ((2, 18), (4, 25), (6, 32))  # points, and the wins that earn them
_LOOKS = 3_000_000
_RULES = ("possible_moves", "updated")
_REPLAYS = 3  # of the strategy's wins, by the program's own rules

# The trial on fresh deals. docs/yukon.md has its odds.
_FRESH_DEALS = range(10**6, 10**18)  # too many to search for the one that is on the table
_MOST_FRESH_GAMES = 1000
_MOST_STOPPED_GAMES = 10
_AHEAD = 5  # wins above the pace, which end the trial well
_BEHIND = 22  # wins below it, which end it badly


class _OutOfLooks(BaseException):
    """The strategy has looked ahead as often as it may."""


@dataclass
class _LookCounter:
    """Counts the strategy's looks: the boards that it lists moves for or moves from."""

    counting: bool = False
    used: int = 0

    def counted(self, function: Procedure) -> Procedure:
        def look(*arguments: object) -> Any:
            if self.counting:
                self.used += 1
                if self.used > _LOOKS:
                    raise _OutOfLooks
            return function(*arguments)

        return look


@dataclass
class _Player:
    """Plays the student's strategy by the referee's rules, with `lent` for its looking ahead."""

    attempt: Attempt
    choice_from: Procedure
    lent: Mapping[str, Any]
    own_rules: Mapping[Procedure, str]  # each function that is lent over, and its name in `lent`
    looks: _LookCounter = field(default_factory=_LookCounter)

    def play(self, deal: int, luck: int) -> Game:
        """Play one deal. `luck` seeds `random`, so that a player who uses it gets one mark."""
        with ExitStack() as lending:
            lending.callback(random.setstate, random.getstate())
            lending.enter_context(self.attempt.lending(**self.lent))
            for function, name in self.own_rules.items():
                if isinstance(function, FunctionType):
                    lending.enter_context(diverted(function, self.lent[name]))
                else:
                    lending.enter_context(_cache_cleared(function))
            random.seed(luck)
            return autoplay(deal, partial(self._choose, deal))

    def _choose(self, deal: int, moves: List, board: Board) -> Move | None:
        """Return the strategy's move, or None if it resigns. Fail if the move was not offered.

        The game keeps its own position and moves: `moves` and `board` are made for this call.
        """
        attempt = self.attempt
        offered = list(moves)
        attempt.case(f"autoplay({deal}, choice_from)", partial(draw_board, board))
        attempt.spend(3000)
        self.looks.counting = True
        try:
            move = attempt.call(self.choice_from, moves, board)
        finally:
            self.looks.counting = False
        if move is None:
            return None
        if not isinstance(move, tuple) or move not in offered:
            advice = "Return one of `moves`, or None to resign."
            if isinstance(move, tuple) and move in legal_moves(board):
                advice += " Yours is legal, but only repeats a board, so it is left out."
            attempt.fail(f"You returned {show(move)}, but the moves were {show(moves)}.", advice)
        chosen: Move = offered[offered.index(move)]
        return chosen


def judge_strategy(attempt: Attempt, lent: Mapping[str, object], in_program: bool = False) -> str:
    """Score `choice_from`. The program's own rules must also be able to replay a few wins."""
    player = _Player(attempt, attempt.function("choice_from"), lent, _own_rules(attempt))
    wins = 0
    cut_short = ""
    # The referee's `possible_moves` and `updated` each call `steps` once.
    with patch.object(fast, "steps", player.looks.counted(fast.steps)):
        for deal in DEALS:
            try:
                game = player.play(deal, luck=deal)
            except _OutOfLooks:
                cut_short = (
                    f" Your {_LOOKS:,} looks ran out at deal {deal}, so the rest count as lost."
                )
                break
            except CheckStopped as stop:
                if stop.status != Status.STOPPED or not wins:
                    raise
                cut_short = (
                    f" Your code did not come back at deal {deal}, so the rest count as lost."
                )
                break
            wins += game.won
            if in_program and game.won and wins <= _REPLAYS:
                _replay(attempt, deal, game)
    points = max((points for points, needed in TARGETS if wins >= needed), default=0)
    if points and attempt.explaining and (failure := _failure_on_fresh_deals(player, wins)):
        attempt.doubt(f"The strategy won {wins} of the {len(DEALS)} fixed deals, but {failure}.")
    attempt.earn(points)
    return _verdict(attempt, wins, cut_short)


def _verdict(attempt: Attempt, wins: int, cut_short: str) -> str:
    """Return the praise for full marks, or fail with the next target to reach."""
    rate = Rate(wins, len(DEALS))
    attempt.case("")
    for points, needed in TARGETS:
        if wins >= needed:
            continue
        advice = (
            "Watch it lose a few games with `YukonTable(choice_from=choice_from)` and Step. "
            "At which move would you have done something else?"
        )
        if not wins:
            advice = f"Not one win. Remember that None resigns the game. {advice}"
        cause = no_return(attempt.function("choice_from")) or Cause(LOW_SCORE, advice)
        attempt.fail(f"You won {rate}.{cut_short} For {points} points, win {needed}.", cause)
    return f"You won {rate}.{cut_short} That earns full marks."


def _pace(fixed_wins: int) -> float:
    """Return the share of fresh deals to win. It allows for much luck and tuning in the score."""
    return min(0.0065 * (fixed_wins - 10), 0.25)


def _failure_on_fresh_deals(player: _Player, fixed_wins: int) -> str:
    """Say how the strategy failed on fresh deals, or return "" if it did not.

    This is a sequential test: it plays until the wins are well above the pace, or far below it.
    """
    rng = player.attempt.rng
    wins = 0
    stopped = 0
    for games in range(1, _MOST_FRESH_GAMES + 1):
        try:
            # Seeded by such a deal's own number, `random` would repeat the shuffle.
            deal = rng.randrange(_FRESH_DEALS.start, _FRESH_DEALS.stop)
            wins += player.play(deal, luck=rng.getrandbits(64)).won
        except CheckStopped as stop:
            # A crash, a wrong move or a forbidden call loses just this game.
            stopped += stop.status == Status.STOPPED
        lead = wins - _pace(fixed_wins) * games
        if lead >= _AHEAD:
            break
        if lead <= -_BEHIND:
            return f"only {wins} of {games} fresh ones"
        if stopped == _MOST_STOPPED_GAMES:
            return f"ran out of time in {stopped} of {games} fresh ones"
    return ""


def _own_rules(attempt: Attempt) -> dict[Procedure, str]:
    """Return each of the student's functions that is, or ever was, one of the rules.

    Lending by name is not enough: an alias, a default or a cache may hold the function itself.
    """
    found: dict[Procedure, str] = {}
    for name in _RULES:
        try:
            rule = attempt.function(name)
        except CheckStopped:
            attempt.fail(
                f"Your strategy cannot play, because there is no procedure called `{name}`."
            )
        if _is_students(inspect.unwrap(rule)):
            found |= {rule: name, inspect.unwrap(rule): name}
    everything = gc.get_objects() if attempt.explaining else []  # too slow for the tutor's search
    functions = filter(_is_students, everything)
    return found | {each: each.__qualname__ for each in functions if each.__qualname__ in _RULES}


def _is_students(value: object) -> bool:
    return type(value) is FunctionType and value.__module__ == "__main__"


@contextmanager
def _cache_cleared(cache: Procedure) -> Iterator[None]:
    """Clear a cache around a rule, before and after, so that no result outlives its rules."""
    forget = getattr(cache, "cache_clear", lambda: None)
    forget()
    try:
        yield
    finally:
        forget()


def _replay(attempt: Attempt, deal: int, game: Game) -> None:
    """Fail unless the student's own rules can play this game through."""
    advice = (
        f"Your strategy can win deal {deal}, but not by your own rules. "
        "It earns its points once they can play a whole game, so mend them first."
    )
    board = opening_board(deal)
    for move in game.moves:
        listed = set(items_of(attempt, ask(attempt, "possible_moves", board), Move, "moves"))
        for extra in sorted(listed.difference(legal_moves(board)), key=repr):
            if objection_to(board, extra):
                attempt.fail(f"`possible_moves` listed {show(extra)}, which is not legal.", advice)
        if move not in listed:
            attempt.fail(f"`possible_moves` missed {show(move)}.", advice)
        theirs = ask(attempt, "updated", board, move)
        board = after_move(board, move)
        if board != theirs:
            attempt.fail(f"`updated` gave the wrong board for {show(move)}.", advice)

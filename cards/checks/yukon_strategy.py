"""Checks for 07_yukon_strategy."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any
from unittest.mock import patch

from cards.checks import Attempt, Cause, Exercise, show
from cards.deck import full_deck
from cards.pairs import List, keep
from cards.rates import Rate
from cards.views import draw_board
from cards.yukon import FOUNDATION, Move, players
from cards.yukon import _fast as fast
from cards.yukon.boards import Board, stacks_of
from cards.yukon.referee import after_move, cards_on, is_stuck, legal_moves, masked, open_hand
from ._cases import Change, as_possible_moves, as_updated, failure_of, on_boards
from ._kit import KEEPS_STATE, Status, Stop, ask, expect_truth, no_return, quoted

__all__ = ["DEALS", "TARGETS", "check", "exercise", "hint", "progress"]

exercise = Exercise("07_yukon_strategy")
check, hint, progress = exercise.check, exercise.hint, exercise.progress

DEALS = range(3001, 3101)
TARGETS = {2: 18, 4: 25, 6: 32}  # points, and the wins that earn them
_LOOKS = 3_000_000
_RULES = {"possible_moves": as_possible_moves(legal_moves), "updated": as_updated(after_move)}
_PLAYERS = (players.Planner, players.greedy_choice, players.random_choice, open_hand, is_stuck)


@exercise.question("turns_up", 2, supplies=_RULES)
def _turns_up(attempt: Attempt) -> None:
    def judge(board: Board) -> None:
        for move in legal_moves(board):
            change = Change(board, move)
            why = "lies directly on a face-down card" if change.turned else "has no card under it"
            why = "lies on a face-up card" if change.staying else why
            for shown in board, masked(board):
                got = ask(attempt, "turns_up", shown, move, lit=[move.card])
                expect_truth(attempt, got, change.turned, f"{move.card!r} {why}.")

    small = ["<3S> 9C | TH", "<3S> 9C 2S | TH", "<3S> 2S 9C | TH", "9C | <3S> TH", "<4D 3S> AH"]
    on_boards(attempt, small, judge, 1)


class _Spent(BaseException):
    """The strategy has looked ahead as often as it may."""


@dataclass
class _Looks:
    """Stands in for the one function that every `possible_moves` and `updated` calls, once."""

    steps: Callable[..., Any]
    counting: bool = False
    used: int = 0

    def __call__(self, *arguments: object) -> Any:
        self.used += self.counting
        if self.used > _LOOKS:
            raise _Spent
        return self.steps(*arguments)


@exercise.question(
    "choice_from",
    6,
    forbid=_PLAYERS,
    supplies={**_RULES, "turns_up": lambda board, move: Change(board, move).turned},
    seconds=900,  # these two only stop code that would never come back
    seconds_per_call=25,
)
def _choice_from(attempt: Attempt) -> str:
    choice_from, looks = attempt.function("choice_from"), _Looks(fast.steps)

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

    wins, late, before = 0, "", random.getstate()
    try:
        with patch.object(fast, "steps", looks):
            for deal in DEALS:
                random.seed(deal)  # so that a player who uses chance gets the same mark every time
                wins += players.autoplay(deal, partial(choose, deal)).won
                if deal == DEALS[0]:
                    attempt.stop_watching()
    except _Spent:
        late = f" Your {_LOOKS:,} looks ran out at deal {deal}, so the rest count as lost."
    except Stop as stop:
        if stop.status != Status.STOPPED or not wins:
            raise
        late = f" Your code did not come back at deal {deal}, so the rest count as lost."
    finally:
        random.setstate(before)
    attempt.case("")
    attempt.earn(max((points for points, needed in TARGETS.items() if wins >= needed), default=0))
    for points, needed in TARGETS.items():
        if wins < needed:
            attempt.fail(
                f"You won {Rate(wins, len(DEALS))}.{late} For {points} points, win {needed}.",
                "Watch it lose a few games with `YukonTable(choice_from=choice_from)` and Step. "
                "At which move would you have done something else?"
                if wins
                else no_return(choice_from) or "Not one win. Remember that None resigns the game.",
            )
    return f"You won {Rate(wins, len(DEALS))}.{late} That earns full marks."


@exercise.question("test_winning_game", 3, seconds=2.5)
def _test_winning_game(attempt: Attempt) -> str:
    depth: dict[Board, int] = {}

    def recording(board: Board, move: Move) -> Board:
        result = after_move(board, move)
        hidden = sum(len(list(down)) for down, _ in stacks_of(board))
        if board in depth or (hidden == 21 and set(cards_on(board)) == set(full_deck())):
            depth[result] = depth.get(board, 0) + 1
        return result

    def tried(listing: Callable[[Board], List], moving: Callable[..., Board]) -> Exception | None:
        def counted(board: Board, move: Move) -> Board:
            attempt.spend(200)
            return moving(board, move)

        versions = as_possible_moves(listing), as_updated(counted)
        return failure_of(attempt, "test_winning_game", *versions)

    if error := tried(_RULES["possible_moves"], recording):
        attempt.fail("Your test fails on code that is right.", quoted(error))
    if not any(all(not up for _, up in stacks_of(board)) for board in depth):
        attempt.fail(
            "Your test never took a full deal to a win with the `updated` that it was given.",
            "It must start from `opening_board(deal)`, and make every move with that `updated`.",
        )
    attempt.earn(1)

    def keeps_the_last_king(board: Board, move: Move) -> Board:
        result = after_move(board, move)
        return result if any(up for _, up in stacks_of(result)) else board

    def misses_moves_home(board: Board) -> List:
        return keep(lambda move: move.to != FOUNDATION or move.card.rank == 1, legal_moves(board))

    if not tried(misses_moves_home, _RULES["updated"]):
        advice = Cause(
            "does not test the moves", "It must fail unless each move is one that is listed."
        )
        headline = "Your test passes with a `possible_moves` that misses most moves home."
        attempt.fail(headline, advice)
    attempt.earn(1)
    if not tried(_RULES["possible_moves"], keeps_the_last_king):
        advice = Cause("does not test the ending", "It must fail unless the final board is won.")
        attempt.fail("Your test passes with an `updated` that ignores the last move.", advice)
    return "Right: a whole game, with every move and the ending tested."


@exercise.question("games_needed", 1)
def _games_needed(attempt: Attempt) -> None:
    others = [
        (attempt.rng.randint(5, 95) / 100, attempt.rng.randint(11, 99) / 997) for _ in range(9)
    ]
    for rate, margin in [(0.42, 0.1), (0.5, 0.25), (0.25, 0.07), (0.42, 0.01), *others]:
        got = ask(attempt, "games_needed", rate, margin)
        if not isinstance(got, Real) or got != math.floor(got) or got < 1:
            attempt.fail(f"You returned {show(got)}.", "Return a whole number of games.")
        reached = [
            2 * math.sqrt(rate * (1 - rate) / n) if n else 1 for n in (float(got), float(got) - 1)
        ]
        if reached[0] > margin + 1e-12:
            headline = f"With n = {got} the margin is {reached[0]:.5f}, which is over {margin}."
            attempt.fail(headline)
        if reached[1] <= margin - 1e-12:  # at the very edge, rounding may go either way
            attempt.fail(f"{got} games are enough, but so are fewer.")


exercise.written("verdict", 4)


@exercise.question(
    "no_way_forward",
    3,
    stretch=True,
    forbid=_PLAYERS,
    supplies={**_RULES, "turns_up": lambda board, move: Change(board, move).turned},
)
def _no_way_forward(attempt: Attempt) -> None:
    def judge(board: Board) -> None:
        if cards_on(board).total() <= 24 and any(up for _, up in stacks_of(board)):
            stuck = is_stuck(board)
            why = "A card can be turned up or sent home, perhaps after other moves."
            if stuck:
                why = "Moves here only go round in circles, if there are any at all."
            expect_truth(attempt, ask(attempt, "no_way_forward", board), stuck, why)
            if ask(attempt, "no_way_forward", board) != stuck:
                advice = "Something is kept from one call to the next: a global variable, "
                advice += "or a default such as `seen=set()`, which is made only once."
                headline = "Your function is right on this board, but wrong when asked again."
                attempt.fail(headline, Cause(KEEPS_STATE, advice))

    small = ["<AS> 8H | 5C", "<AS> KH | -", "AS", "<AS> 8H 7S | <AH> 8D", "AS 7S | 8H"]
    # In these, the move that comes first leads nowhere, and another does.
    forks = [
        "<AS> 8H 7S | <AH> 8D | <2C> 3D 4C | <2H> 4S 5H 9D | <3H> 6C",
        "AS 9H 8C | 9D | 2D 3C | 4H",
    ]
    on_boards(attempt, [*small, "AS 5D | 6C 7S | 8H 9D | TC", *forks], judge, 2)

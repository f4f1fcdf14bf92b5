"""Checks for 05_yukon_moves."""

from collections import Counter
from functools import lru_cache
from itertools import product
from typing import Any

from cards._support import counted
from cards.card import Card, hand
from cards.checks import Attempt, Exercise, show
from cards.deck import full_deck
from cards.pairs import List, keep
from cards.yukon import FOUNDATION, UNKNOWN, Move, foundation, make_board, stack_numbers
from cards.yukon.boards import Board
from cards.yukon.referee import after_move, legal_moves, objection_to, why_not
from ._cases import REFEREE, every_stack, face_up_cards, judge_tests, on_boards, would_fit
from ._kit import ask, expect_truth, items_of

__all__ = ["check", "exercise", "hint", "progress"]

exercise = Exercise("05_yukon_moves")
check, hint, progress = exercise.check, exercise.hint, exercise.progress

_BUILDING = [
    "9C | TH", "TH | 9C", "9C 2S | TH", "9C | TS", "9C | TH 2S", "9C 9S | TH", "9C | TH | TD",
    "9C TH", "<9C> 2S | TH", "5H | -", "<2S> KH | -", "2S KH 3C | -", "KH | -", "2S KH | - | -",
    "2S KH | 3C KS | -", "KH | AS", "<5S> ?? | 2H | -",
]  # fmt: skip
_GOING_HOME = [
    "AS", "2S / AS", "AS 9H", "3S / AS", "2H / AS", "AS | AH", "2S | 3H / AS", "<AS> 9H | -",
]  # fmt: skip


def _working_fits_on(card: Card, target: Card) -> bool:
    board = make_board(f"{card.code}|{target.code}")
    return card != target and not objection_to(board, Move(card, 2))


def _working_next_home(card: Card, board: Board) -> bool:
    return would_fit(board, Move(card, FOUNDATION))


def _moves_to(board: Board, to: int | str) -> List:
    return keep(lambda move: move.to == to, legal_moves(board))


_SMALL_HELPERS = {"fits_on": lru_cache(None)(_working_fits_on), "next_home": _working_next_home}


@exercise.question("fits_on", 1, forbid=REFEREE)
def _fits_on(attempt: Attempt) -> str:
    small = [hand(text) for text in ("9C TH", "TH 9C", "9C TS", "9C TC", "8C TH", "KH AS", "AS 2H")]
    for card, target in [*small, *product([*full_deck(), UNKNOWN], repeat=2)]:
        fits = (target.rank - card.rank, {card.color, target.color}) == (1, {"red", "black"})
        why = f"{card!r} has rank {card.rank} and {target!r} has rank {target.rank}"
        why += f". Their colors {'match' if card.color == target.color else 'differ'}."
        expect_truth(attempt, ask(attempt, "fits_on", card, target), fits, why)
    return "Right, for every pair of cards."


@exercise.question("next_home", 2, forbid=REFEREE)
def _next_home(attempt: Attempt) -> None:
    def judge(board: Board) -> None:
        for card in face_up_cards(board):
            height = len(list(foundation(board, card.suit)))
            why = f"The foundation for {card!r} has {counted(height, 'card')} on it. "
            why += "Whether the card is covered does not matter here."
            got = ask(attempt, "next_home", card, board, lit=[card])
            expect_truth(attempt, got, _working_next_home(card, board), why)

    on_boards(attempt, _GOING_HOME, judge, 1)


def _expect_moves(attempt: Attempt, board: Board, got: Any, *places: int | str) -> None:
    """Fails unless `got` has each legal move to `places` once, bar pointless moves of kings."""
    items = items_of(attempt, got, Move, "moves, each made by `Move(card, to)`")
    for item in items:
        if not isinstance(item.card, Card) or not (type(item.to) is int or item.to == FOUNDATION):
            advice = "A move is `Move(card, to)`, where `to` is a stack's number or FOUNDATION."
            attempt.fail(f"Your list holds {show(item)}, which is not a move.", advice)
    moves = Counter(Move(*item) for item in items)
    for move, count in moves.items():
        if reason := why_not(board, move):
            attempt.fail(f"You listed {show(move)}, which is not legal.", reason)
        if move.to not in places:
            headline = f"{show(move)} is legal, but it is not one that this procedure should list."
            attempt.fail(headline)
        if count > 1:
            attempt.fail(f"You listed {show(move)} {count} times.", "List each move once.")
    empty = [number for number, _, up in every_stack(board) if not up]
    for move in (move for move in legal_moves(board) if move.to in places):
        elsewhere = move.to in empty and any(Move(move.card, to) in moves for to in empty)
        if move not in moves and not elsewhere:
            attempt.fail(f"You missed the move {show(move)}.", _why_missed(board, move, moves))


def _why_missed(board: Board, move: Move, listed: Counter[Move]) -> str:
    number, _, up = next(stack for stack in every_stack(board) if move.card in stack[2])
    if max(number, move.to if isinstance(move.to, int) else 0) > 7:
        return "This board has more than seven stacks. `stack_numbers(board)` lists them all."
    if any(other.card == move.card for other in listed):
        return "A card can have more than one move. Do you stop at the first?"
    if any(other.to == move.to for other in listed):
        return "More than one card can go there. Do you stop at the first?"
    if move.to == FOUNDATION:
        return "A top card goes to its foundation when it is the next of its suit."
    if move.card != up[0]:
        return (
            "In Yukon a face-up card can move even when it is covered: the cards on it travel "
            "along. Do you look only at the top of each stack?"
        )
    if move.card.rank == 13:
        return "A king may go to an empty stack."
    return f"{move.card!r} fits on the top card of stack {move.to}. Do you try every other stack?"


@exercise.question("moves_onto", 3, forbid=REFEREE, supplies=_SMALL_HELPERS)
def _moves_onto(attempt: Attempt) -> str:
    def judge(board: Board) -> None:
        for number in stack_numbers(board):
            _expect_moves(attempt, board, ask(attempt, "moves_onto", board, number), number)

    on_boards(attempt, _BUILDING, judge, 2)
    return "Right. That was the hard part."


@exercise.question("foundation_moves", 2, forbid=REFEREE, supplies=_SMALL_HELPERS)
def _foundation_moves(attempt: Attempt) -> None:
    def judge(board: Board) -> None:
        _expect_moves(attempt, board, ask(attempt, "foundation_moves", board), FOUNDATION)

    on_boards(attempt, _GOING_HOME, judge, 1)


@exercise.question(
    "possible_moves",
    3,
    forbid=REFEREE,
    supplies={
        **_SMALL_HELPERS,
        "moves_onto": lambda board, number: _moves_to(board, number),
        "foundation_moves": lambda board: _moves_to(board, FOUNDATION),
    },
)
def _possible_moves(attempt: Attempt) -> str:
    def judge(board: Board) -> None:
        got = ask(attempt, "possible_moves", board)
        _expect_moves(attempt, board, got, FOUNDATION, *stack_numbers(board))

    on_boards(attempt, [*_BUILDING, *_GOING_HOME, "AS | 2H"], judge, 2)
    return "Right, on games of any size, however they are stored."


@exercise.question("test_possible_moves", 4, forbid=REFEREE)
def _test_possible_moves(attempt: Attempt) -> str:
    return judge_tests(attempt, "test_possible_moves")


exercise.written("move_cost", 2)


@exercise.question("can_undo", 2, stretch=True, forbid=REFEREE, supplies=_SMALL_HELPERS)
def _can_undo(attempt: Attempt) -> None:
    def judge(board: Board) -> None:
        places: list[int | str] = [FOUNDATION, *stack_numbers(board)]
        claims = (Move(card, to) for card in face_up_cards(board) for to in places)
        for move in (move for move in claims if not objection_to(board, move)):
            source = next(number for number, _, up in every_stack(board) if move.card in up)
            moved, back = after_move(board, move), Move(move.card, source)
            home = move.to == FOUNDATION
            why = "A card never comes back from a foundation." if home else why_not(moved, back)
            if not why and after_move(moved, back) != board:
                why = "The card could go back, but a card has been turned up, and stays up."
            got = ask(attempt, "can_undo", board, move, lit=[move.card])
            expect_truth(attempt, got, not why, f"After {move}: {why or f'{back} restores it.'}")

    small = ["TD 9C | TH", "2S 9C | TH", "<TD> 9C | TH", "9C | TH", "2H AS", "KS | -", "KS / QS"]
    on_boards(attempt, [*small, "TD 9C 2S | TH", "<2S> KS | -"], judge, 1)

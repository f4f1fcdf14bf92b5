"""Checks for 05_yukon_moves."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import chain, product
from typing import Any

from cards.card import Card, hand
from cards.checks import Attempt, Exercise, show
from cards.checks._asking import ask, expect_truth, items_of
from cards.checks._cases.planted import judge_tests
from cards.checks._cases.yukon_boards import (
    REFEREE,
    RULE_FUNCTIONS,
    every_stack,
    face_up_cards,
    on_boards,
)
from cards.checks._cases.yukon_moves import MOVE_BUGS, MOVE_VERSIONS, would_fit
from cards.deck import full_deck
from cards.pairs import List, keep
from cards.yukon import FOUNDATION, UNKNOWN, Move, foundation, make_board, stack_numbers
from cards.yukon.boards import Board, homes_of
from cards.yukon.referee import after_move, legal_moves, objection_to, why_not
from course_engine.checking.feedback import LazyPart, Part
from course_engine.checking.mistakes import known_mistake
from course_engine.support.text import counted

__all__ = ["check", "exercise", "hint", "progress"]

exercise = Exercise("05_yukon_moves")
check, hint, progress = exercise.check, exercise.hint, exercise.progress

_CARDS = [*full_deck(), UNKNOWN]
_BUILDING = [
    "9C | TH", "TH | 9C", "9C 2S | TH", "9C | TS", "9C | TH 2S", "9C 9S | TH", "9C | TH | TD",
    "9C TH", "<9C> 2S | TH", "5H | -", "<2S> KH | -", "2S KH 3C | -", "KH | -", "2S KH | - | -",
    "2S KH | 3C KS | -", "KH | AS", "<5S> ?? | 2H | -", "9C 2S | 4D 9S | TH",
]  # fmt: skip
_GOING_HOME = [
    "AS", "2S / AS", "AS 9H", "3S / AS", "2H / AS", "AS | AH", "2S | 3H / AS", "<AS> 9H | -",
    "2S 9H / AS", "AH | AD 9C | 2S | - / AS",
]  # fmt: skip


def _working_fits_on(one: Card, target: Card) -> bool:
    board = make_board(f"{one.code}|{target.code}")
    return one != target and not objection_to(board, Move(one, 2))


def _working_next_home(one: Card, board: Board) -> bool:
    return would_fit(board, Move(one, FOUNDATION))


def _moves_to(board: Board, to: int | str) -> List:
    return keep(lambda move: move.to == to, legal_moves(board))


_SMALL_HELPERS = {"fits_on": lru_cache(None)(_working_fits_on), "next_home": _working_next_home}


@exercise.question(
    "fits_on",
    1,
    forbid=RULE_FUNCTIONS,
    hints=["Two things must both be true.", "A card has a `rank` and a `color`."],
)
def _fits_on(attempt: Attempt) -> str:
    small = [hand(text) for text in ("9C TH", "TH 9C", "9C TS", "9C TC", "8C TH", "KH AS", "AS 2H")]
    for card, target in chain(small, product(_CARDS, repeat=2)):
        fits = (target.rank - card.rank, {card.color, target.color}) == (1, {"red", "black"})
        why = partial(_ranks_and_colors, card, target)
        expect_truth(attempt, ask(attempt, "fits_on", card, target), fits, why)
    return "Right, for any two cards."


def _ranks_and_colors(card: Card, target: Card) -> str:
    ranks = f"{card!r} has rank {card.rank} and {target!r} has rank {target.rank}."
    rule = "`one` fits if its rank is exactly one less than `target`'s, and the colors differ."
    return f"{ranks} Their colors {'match' if card.color == target.color else 'differ'}. {rule}"


@exercise.question(
    "next_home",
    2,
    forbid=RULE_FUNCTIONS,
    hints=[
        "`foundation(board, one.suit)` is the only pile that matters.",
        "The empty foundation needs no special case, if you think about the pile's length.",
    ],
)
def _next_home(attempt: Attempt) -> None:
    def judge(board: Board) -> None:
        for card in face_up_cards(board):
            height = len(list(foundation(board, card.suit)))
            why = (
                f"The foundation for {card!r} has {counted(height, 'card')} on it, so it needs "
                f"exactly rank {height + 1} of that suit next, and this card's rank is "
                f"{card.rank}."
            )
            got = ask(attempt, "next_home", card, board, highlight=[card])
            expect_truth(attempt, got, _working_next_home(card, board), why)
        piles = [list(pile) for pile in homes_of(board).values() if pile]
        for card in (pile[end] for pile in piles for end in (0, -1)):
            got = ask(attempt, "next_home", card, board, highlight=[card])
            expect_truth(attempt, got, False, f"{card!r} is on its foundation already.")

    on_boards(attempt, _GOING_HOME, judge, 1)


def _expect_moves(attempt: Attempt, name: str, board: Board, got: Any, *places: int | str) -> None:
    """Fail unless `got` has each legal move to `places` once, bar pointless moves of kings."""
    items = items_of(attempt, got, Move, "moves, each made by `Move(card, to)`")
    for item in items:
        if not isinstance(item.card, Card) or not (type(item.to) is int or item.to == FOUNDATION):
            advice = (
                "A move is `Move(card, to)`, where `to` is a stack's number or FOUNDATION. The "
                "card comes first, and FOUNDATION has no quotes."
            )
            attempt.fail(f"Your list holds {show(item)}, which is not a move.", advice)
    moves = Counter(Move(*item) for item in items)
    for move, count in moves.items():
        if reason := why_not(board, move):
            attempt.fail(
                f"You listed {show(move)}, which is not legal.", reason, _mistake(attempt, name)
            )
        if move.to not in places:
            headline = f"{show(move)} is legal, but it is not one that this procedure should list."
            attempt.fail(
                headline,
                f"List only the moves whose destination is {places[0]}: those onto it, and not "
                "those out of it.",
            )
        if count > 1:
            attempt.fail(f"You listed {show(move)} {count} times.", "List each move once.")
    empty = [number for number, _, up in every_stack(board) if not up]
    for move in (move for move in legal_moves(board) if move.to in places):
        elsewhere = move.to in empty and any(Move(move.card, to) in moves for to in empty)
        if move not in moves and not elsewhere:
            why = _why_legal(board, move)
            if name == "possible_moves":
                lister = f"moves_onto(board, {move.to})"
                lister = "foundation_moves(board)" if move.to == FOUNDATION else lister
                why += f" It is one of `{lister}`, all of which belong in the result."
            attempt.fail(f"You missed the move {show(move)}.", why, _mistake(attempt, name))


def _why_legal(board: Board, move: Move) -> str:
    if move.to == FOUNDATION:
        has_gap = any(not up for _, _, up in every_stack(board))
        gap = " This board has an empty stack: skip it, and go on to the next." * has_gap
        return (
            f"{move.card!r} is a top card, and the next of its suit. Look at the top card of "
            "every stack, and keep each move that you find." + gap
        )
    target = next(up for number, _, up in every_stack(board) if number == move.to)
    if not target:
        return (
            "A king may go to an empty stack. Only one with no card at all under it, face up or "
            "face down, may be left out."
        )
    covered = all(up[:1] != [move.card] for _, _, up in every_stack(board))
    along = " It is covered, so the cards on it travel along." if covered else ""
    source = next(number for number, _, up in every_stack(board) if move.card in up)
    return (
        f"{move.card!r} fits on {target[0]!r}, the top card of stack {move.to}.{along} Does your "
        f"code try it, in stack {source}, against that card, and keep the move in its result?"
    )


def _mistake(attempt: Attempt, name: str) -> LazyPart:
    """Return advice that names the planted bug, if any, that the answer matches on small boards."""

    def theirs(board: Board, *number: int) -> set[Move]:
        return _worthwhile(board, attempt.function(name)(board, *number))

    def wrong(bug: Callable[[Board], List], board: Board, *number: int) -> set[Move]:
        places = number or ([FOUNDATION] if name == "foundation_moves" else None)
        return _worthwhile(board, (m for m in bug(board) if not places or m.to in places))

    def cases() -> Iterator[tuple[Any, ...]]:
        for text in [*_BUILDING, *_GOING_HOME]:
            board = make_board(*text.split("/"))
            numbers = stack_numbers(board) if name == "moves_onto" else ()
            yield from ((board, number) for number in numbers) if numbers else [(board,)]

    def advice() -> Part:
        right = [wrong(legal_moves, *case) for case in cases()]
        versions = {bug.cause: partial(wrong, bug) for bug in MOVE_BUGS}
        telling = {c: v for c, v in versions.items() if [v(*case) for case in cases()] != right}
        return known_mistake(attempt, theirs, cases(), telling)()

    return advice


def _worthwhile(board: Board, moves: Iterable[Move]) -> set[Move]:
    """Return `moves` without a king's from the bottom of a stack, which are optional."""
    legal = set(legal_moves(board))
    return {move for move in moves if move in legal or objection_to(board, move)}


@exercise.question(
    "moves_onto",
    3,
    forbid=RULE_FUNCTIONS,
    supplies=_SMALL_HELPERS,
    hints=[
        "Split it in two: which cards might move here, and which of them does this stack accept?",
        "The first is the face-up cards of all the other stacks. The second has two cases.",
        "`keep` picks the cards, and `map_list` turns each into a `Move`.",
    ],
)
def _moves_onto(attempt: Attempt) -> str:
    def judge(board: Board) -> None:
        for number in stack_numbers(board):
            got = ask(attempt, "moves_onto", board, number)
            _expect_moves(attempt, "moves_onto", board, got, number)

    on_boards(attempt, _BUILDING, judge, 2)
    return "Right. That was the hard part."


@exercise.question(
    "foundation_moves",
    2,
    forbid=RULE_FUNCTIONS,
    supplies=_SMALL_HELPERS,
    hints=["Only one card of each stack is a candidate.", "An empty stack has no top card."],
)
def _foundation_moves(attempt: Attempt) -> None:
    def judge(board: Board) -> None:
        got = ask(attempt, "foundation_moves", board)
        _expect_moves(attempt, "foundation_moves", board, got, FOUNDATION)

    on_boards(attempt, _GOING_HOME, judge, 1)


@exercise.question(
    "possible_moves",
    3,
    forbid=RULE_FUNCTIONS,
    supplies={
        **_SMALL_HELPERS,
        "moves_onto": lambda board, number: _moves_to(board, number),
        "foundation_moves": lambda board: _moves_to(board, FOUNDATION),
    },
    hints=[
        "Every move goes either to a stack or to a foundation.",
        "`append_all` joins many lists.",
    ],
)
def _possible_moves(attempt: Attempt) -> str:
    def judge(board: Board) -> None:
        got = ask(attempt, "possible_moves", board)
        _expect_moves(attempt, "possible_moves", board, got, FOUNDATION, *stack_numbers(board))

    on_boards(attempt, [*_BUILDING, *_GOING_HOME, "AS | 2H"], judge, 2)
    return "Right, on games of any size, however they are stored."


@exercise.question(
    "test_possible_moves",
    4,
    forbid=REFEREE,
    seconds=15,
    seconds_per_call=1.5,
    hints=[
        "Go through the rules a phrase at a time. For each, test a move that it allows or forbids.",
        "A test of a forbidden move needs a board on which only that one rule forbids it.",
    ],
)
def _test_possible_moves(attempt: Attempt) -> str:
    return judge_tests(attempt, "test_possible_moves", MOVE_VERSIONS)


exercise.written(
    "move_cost",
    2,
    hints=["How many times does `moves_onto` run, and how many cards does each run look at?"],
)


@exercise.question(
    "can_undo",
    2,
    stretch=True,
    forbid=RULE_FUNCTIONS,
    supplies=_SMALL_HELPERS,
    hints=[
        "What must the card be lying on now, for it to be able to come back?",
        "Think about foundations, face-down cards, and the bottom of a stack.",
    ],
)
def _can_undo(attempt: Attempt) -> None:
    def judge(board: Board) -> None:
        places: list[int | str] = [FOUNDATION, *stack_numbers(board)]
        candidates = (Move(card, to) for card in face_up_cards(board) for to in places)
        for move in (move for move in candidates if not objection_to(board, move)):
            source = next(number for number, _, up in every_stack(board) if move.card in up)
            moved = after_move(board, move)
            back = Move(move.card, source)
            home = move.to == FOUNDATION
            why = (
                "A card never comes back from a foundation, so test `move.to == FOUNDATION` first."
                if home
                else why_not(moved, back)
            )
            if not why and after_move(moved, back) != board:
                why = "The card could go back, but a card has been turned up, and stays up."
            got = ask(attempt, "can_undo", board, move, highlight=[move.card])
            expect_truth(attempt, got, not why, f"After {move}: {why or f'{back} restores it.'}")

    small = ["TD 9C | TH", "2S 9C | TH", "<TD> 9C | TH", "9C | TH", "2H AS", "KS | -", "KS / QS"]
    small += ["TD 9C 2S | TH", "<2S> KS | -", "2S KH | -", "KS 2H | -"]
    # In these, a card of the same rank or suit is met first.
    alike = ["TD 9C 9H | TH", "TD 9C 2C | TH", "9H | TD 9C | TH", "2C | TD 9C | TH"]
    on_boards(attempt, small + alike, judge, 1)

"""Checks for 04_yukon_boards."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import dropwhile, product
from typing import Any

from cards.card import Card, hand
from cards.checks import Attempt, Cause, Exercise, show
from cards.checks._asking import as_typed, ask, expect_truth, items_of
from cards.checks._cases.linked_lists import EASY
from cards.checks._cases.yukon_boards import (
    RULE_FUNCTIONS,
    every_stack,
    on_boards,
    other_representation,
)
from cards.deck import full_deck
from cards.pairs import NIL, List, list_from, make_list
from cards.views import draw_board, draw_pairs
from cards.yukon import (
    board_text,
    foundation,
    make_board,
    opening_board,
    suits,
    with_foundation,
    with_stack,
)
from cards.yukon.boards import Board
from cards.yukon.referee import Flaw, cards_on, faults_in
from course_engine.checking.mistakes import known_mistake, no_return

__all__ = ["check", "exercise", "hint", "other_representation", "progress"]

exercise = Exercise("04_yukon_boards")
check, hint, progress = exercise.check, exercise.hint, exercise.progress

_NEVER = Cause(
    "is never true", "Yours is False even for the empty list, in which nothing can fail."
)
_FULL_GAMES = Cause(
    "assumes 52 cards",
    "Yours is True only with four kings home. A small game need not have kings, or four suits.",
)
_DECK = full_deck()
_ALL_HOLD = (
    "All three rules hold. The deck may be in any order, a stack may be empty, and face-down cards "
    "are fine under a face-up one. Try your test of each rule on this board, to see which refuses."
)
_RULE_1 = "That breaks rule 1: each card of the deck is on the board exactly once, and no others."


def _working_true_for_all(predicate: Callable[[Any], object], items: List) -> bool:
    return all(map(predicate, items))


_FOR_ALL = {"true_for_all": _working_true_for_all}


@exercise.question(
    "last",
    1,
    hints=["Which lists need no recursion?", "A list has one item when its `cdr` is empty."],
)
def _last(attempt: Attempt) -> None:
    small: list[Sequence[object]] = [*(EASY[:size] for size in (2, 1, 3)), [1, 2, 3], [3, 1, 3, 2]]
    for cards in [*small, *(attempt.rng.sample(_DECK, size) for size in (5, 9, 14))]:
        items = list_from(cards)
        got = ask(attempt, "last", items, given=[partial(draw_pairs, items)])
        if got != cards[-1]:
            advice = no_return(attempt.function("last"))
            if isinstance(got, List):
                advice = Cause(
                    "returns a list",
                    "That is a list, and not an item of one. `car` takes an item out.",
                )
            attempt.fail(f"You returned {show(got)}, not {cards[-1]}.", advice)


@exercise.question(
    "true_for_all",
    2,
    hints=[
        "Is there any item in the empty list for which the predicate is false?",
        "If the first item passes, the answer is whatever it is for the rest.",
    ],
)
def _true_for_all(attempt: Attempt) -> str:
    small = [numbers for size in (1, 2, 0, 3) for numbers in product([1, -1], repeat=size)]
    cases = [(0, numbers) for numbers in [*small, (3, 1, 2), (3, -1, 2)]]
    cases += [(2, (3, 1)), (-2, (1, -1))]
    for limit in attempt.rng.sample(range(-20, 20), 3):
        passing = attempt.rng.sample(range(limit + 1, 99), 9)
        cases += [(limit, (*passing, limit + 1)), (limit, (*passing, limit))]
    wasted = False
    for limit, numbers in cases:
        asked: list[Any] = []

        def is_over(number: Any, asked: list[Any] = asked, limit: int = limit) -> bool:
            asked.append(number)
            return bool(number > limit)

        items = list_from(numbers)
        wanted = all(number > limit for number in numbers)
        attempt.case(
            f"true_for_all(lambda n: n > {limit}, {as_typed(items)})",
            f"Is all of {show(items)} {f'over {limit}' if limit else 'positive'}?",
        )
        got = attempt.call(attempt.function("true_for_all"), is_over, items)
        why = (
            "One failure, anywhere in the list, makes it false. Return False at the first item "
            "that fails, and True only after the last has passed."
        )
        if wanted:
            why = "No item fails." if numbers else "The empty list has no item that could fail."
        lists = ((bool, list_from([1] * size)) for size in range(4))
        never = known_mistake(attempt, "true_for_all", lists, {_NEVER: lambda *_: False})
        expect_truth(attempt, got, wanted, why, never)
        since_failure = set(dropwhile(limit.__lt__, asked))
        failed_at_once = numbers[:1] == (-1,)
        if len(since_failure) > 1 or (failed_at_once and 1 in asked):
            wasted = True
    attempt.earn(1)
    if wasted:
        attempt.case("")
        attempt.too_costly(
            "Your answers are right, but you go on testing after an item has failed.",
            Cause(
                "does not stop early",
                "One failure settles it. Test an item before you look at the rest, and return "
                "False at once.",
            ),
        )
    return "Right, and it stops at the first failure."


@exercise.question(
    "top_card",
    1,
    forbid=RULE_FUNCTIONS,
    hints=["`face_up(board, number)` lists the top card first.", "An empty list has no `car`."],
)
def _top_card(attempt: Attempt) -> None:
    def judge(board: Board) -> None:
        for number, _, up in every_stack(board):
            got = ask(attempt, "top_card", board, number)
            wanted = up[0] if up else None
            if got != wanted:
                advice = "" if up else "For an empty stack, return None."
                if up[1:] and got == up[-1]:
                    deepest = "That is the deepest face-up card. The top one is first in the list."
                    advice = Cause("takes the deepest card", deepest)
                attempt.fail(f"For stack {number} you returned {show(got)}, not {wanted}.", advice)

    on_boards(attempt, ["9C 2S", "<3S> 9C | TH", "- | TH", "<3S> 9C 2H | -"], judge)


def _card_left(board: Board) -> str:
    number = next(number for number, _, up in every_stack(board) if up)
    return (
        f"There is still a card on the tableau, in stack {number}. Say True only after you have "
        "looked at every stack in `stack_numbers(board)`."
    )


@exercise.question(
    "is_won",
    2,
    forbid=RULE_FUNCTIONS,
    supplies=_FOR_ALL,
    hints=[
        "What must be true of every number in `stack_numbers(board)`?",
        "A `lambda` inside `is_won` can use `board`.",
    ],
)
def _is_won(attempt: Attempt) -> str:
    def judge(board: Board) -> None:
        won = not any(up for _, _, up in every_stack(board))
        why = "Every stack is empty, and that is all that winning takes."
        why = why if won else _card_left(board)
        homes = ["KC KD KH KS", "2S 2H", "KS", "QC QD QH QS"]
        boards = ((make_board("- | -", home),) for home in homes)
        full = {_FULL_GAMES: lambda board: cards_on(board).total() == 52}
        mistake = known_mistake(attempt, "is_won", boards, full)
        expect_truth(attempt, ask(attempt, "is_won", board), won, why, mistake)

    small = ["- | 2S / AS", "2S | - / AS", "- | - / KC KD KH KS", "- / 2S 2H", "-|" * 8 + "AS"]
    on_boards(attempt, [*small, "- | - / 2S 2H", "- | 2H / 2S AH"], judge, 1)
    return "Right, on games of any size, however they are stored."


_EVERY_PILE = (
    "The result must gather `face_up` and `face_down` for every stack, and `foundation` for "
    "every suit, and keep what it has gathered so far."
)


def _pile_with(board: Board, card: Card) -> str:
    """Return the selector's call that lists `card`, or '' if it is not on the board."""
    piles = {f'`foundation(board, "{suit}")`': foundation(board, suit) for suit in suits(board)}
    for number, down, up in every_stack(board):
        piles[f"`face_up(board, {number})`"] = list_from(up)
        piles[f"`face_down(board, {number})`"] = list_from(down)
    return next((name for name, pile in piles.items() if card in pile), "")


@exercise.question(
    "all_cards",
    3,
    forbid=RULE_FUNCTIONS,
    hints=[
        "Cards live in three kinds of place. Which selector reaches each?",
        "`map_list` over the stack numbers gives a list of lists. A helper can join them.",
    ],
)
def _all_cards(attempt: Attempt) -> str:
    def judge(board: Board) -> None:
        got = Counter(items_of(attempt, ask(attempt, "all_cards", board), Card, "cards"))
        wanted = cards_on(board)
        for card in wanted - got:
            home = "It is on a foundation, and every card there counts."
            places = {
                c: f"It is face up in stack {n}." for n, _, up in every_stack(board) for c in up
            }
            places |= {c: "It is face down." for _, down, _ in every_stack(board) for c in down}
            twice = "It is on the board twice, so list it twice."
            why = twice if got[card] else places.get(card, home)
            attempt.fail(f"Your list lacks {card!r}.", why, _EVERY_PILE)
        for card in got - wanted:
            headline = f"Your list has {card!r} more often than the board does."
            pile = _pile_with(board, card)
            attempt.fail(headline, f"It is in {pile}. Add that pile just once." if pile else "")

    small = ["9C 2S | TH", "<3S> 9C", "9C | - / 2S", "9C | 9C", "<3S> 9C | - / 2S", "<3S> | 9C"]
    on_boards(attempt, small, judge, 2)
    _expect_pairs(attempt, "all_cards", make_board("9C 2S | TH"))
    return "Right."


def _expect_pairs(attempt: Attempt, name: str, argument: object) -> None:
    """Fail unless the student's function returns a list of pairs."""
    got = ask(attempt, name, argument)
    if not isinstance(got, List):
        advice = "`car` and `cdr` do not work on it. `list_from` makes a list of pairs."
        headline = f"The items are right, but {show(got)} is not a list of pairs."
        attempt.fail(headline, Cause("returns a Python list", advice))


def _sound_foundation(board: Board, suit: str) -> bool:
    foundation(board, suit)  # like the student's own, this raises for a suit that is not there
    faults = list(faults_in(board, ()))
    return not any(fault.flaw == Flaw.DISORDER and fault.where == suit for fault in faults)


def _bad_foundations(board: Board) -> Iterator[tuple[str, list[Card], str]]:
    """Yield faulty foundations for this board: a suit, its cards, and what is wrong."""
    for suit in suits(board):
        if pile := list(foundation(board, suit)):
            other = "H" if suit != "H" else "S"
            for rank in sorted({1, len(pile) // 2 + 1, len(pile)}):
                mixed = [Card(rank, other) if card.rank == rank else card for card in pile]
                yield (
                    suit,
                    mixed,
                    "A card of another suit is on it. Test the suit of every card, from the top "
                    "one to the ace.",
                )
        if len(pile) > 1:
            yield (
                suit,
                pile[:-1],
                "It does not start with the ace: the last card of the list must have rank 1.",
            )
            yield suit, pile[::-1], "It is upside down. The list has the top card first."
            yield suit, [Card(1, other), *pile[1:]], "Its top card is wrong."
            yield suit, [pile[1], *pile[1:]], "A rank is repeated."
        if len(pile) > 2:
            yield suit, [pile[0], *pile[2:]], "A rank is skipped."
        if len(pile) > 3:
            yield suit, [pile[0], pile[2], pile[1], *pile[3:]], "Two cards in it are swapped."


def _on_bad_foundation(
    attempt: Attempt, name: str, board: Board, suit: str, pile: List, extra: object
) -> Any:
    """Call the student's function with `pile` as a foundation, and return its result.

    The notation cannot write a faulty foundation, so the line to paste builds one.
    """
    bad = with_foundation(board, suit, pile)

    def retry() -> str:
        made = f'with_foundation({board_text(board)}, "{suit}", {as_typed(pile)})'
        return f"{name}({made}, {as_typed(extra)})"

    attempt.case(
        retry,
        lambda: draw_board(bad, (), True),
        lambda: f"The {suit} foundation, top card first, is {show(pile)}.",
    )
    return attempt.call(attempt.function(name), bad, extra)


def _why_sound(board: Board, suit: str) -> str:
    if not (pile := foundation(board, suit)):
        return f"The {suit} foundation is sound: it is empty, and that counts as sound."
    return (
        f"The {suit} foundation is sound: it is {show(pile)}. The list has the top card first, so "
        "its ranks go down by one, to the ace, whose rank is 1."
    )


@exercise.question(
    "foundation_ok",
    2,
    forbid=RULE_FUNCTIONS,
    supplies=_FOR_ALL,
    hints=[
        "In a sound foundation of three cards, what is the top card's rank? And in its `cdr`?",
        "Write a recursive helper that takes the pile and the suit.",
    ],
)
def _foundation_ok(attempt: Attempt) -> str:
    def judge(board: Board) -> None:
        for suit in suits(board):
            sound = partial(_why_sound, board, suit)
            expect_truth(attempt, ask(attempt, "foundation_ok", board, suit), True, sound)
        for suit, pile, why in _bad_foundations(board):
            got = _on_bad_foundation(attempt, "foundation_ok", board, suit, list_from(pile), suit)
            expect_truth(attempt, got, False, why)

    on_boards(attempt, ["9C / AS", "- / 2S", "- / 3S", "- / 4H"], judge, 1)
    return "Right."


@exercise.question(
    "is_consistent",
    4,
    forbid=RULE_FUNCTIONS,
    supplies={
        **_FOR_ALL,
        "all_cards": lambda board: list_from(cards_on(board).elements()),
        "foundation_ok": lambda board, suit: _sound_foundation(board, suit),
    },
    hints=[
        "Write one small procedure for each of the three rules, and join them with `and`.",
        "If every card of the deck is on the board, what else rules out repeats and strangers?",
    ],
)
def _is_consistent(attempt: Attempt) -> str:
    def expect_with(deck: List, board: Board, wanted: bool, why: str) -> None:
        expect_truth(attempt, ask(attempt, "is_consistent", board, deck), wanted, why)

    def judge(board: Board) -> None:
        cards = list(cards_on(board))
        deck = list_from(attempt.rng.sample(cards, len(cards)) if len(cards) > 6 else cards[::-1])
        expect = partial(expect_with, deck)
        expect(board, True, _ALL_HOLD)
        for number, down, up in list(every_stack(board))[::-1][:3]:
            if up:
                changes = [
                    (down, [up[0], *up], f"{up[0]!r} is on the board twice. {_RULE_1}"),
                    (
                        up + down,
                        [],
                        f"The top card of stack {number} is face down. That breaks rule 2: a "
                        "stack with face-down cards must have a face-up one.",
                    ),
                ]
                if up[1:]:
                    changes += [
                        (
                            down,
                            up[1:],
                            f"{up[0]!r} is in the deck, but not on the board. {_RULE_1}",
                        ),
                        (
                            down,
                            [up[1], *up[1:]],
                            f"{up[1]!r} has replaced {up[0]!r}, so the count is right but a card "
                            f"of the deck is missing. {_RULE_1}",
                        ),
                    ]
                for below, above, why in changes:
                    spoilt = with_stack(board, number, list_from(below), list_from(above))
                    expect(spoilt, False, why)
        if cards:
            expect_with(
                list_from(cards[1:]), board, False, f"{cards[0]!r} is not in the deck. {_RULE_1}"
            )
        if cards and (stranger := next((c for c in _DECK if c not in cards), None)):
            why = f"The deck has {stranger!r} where the board has {cards[0]!r}. {_RULE_1}"
            expect_with(list_from([stranger, *cards[1:]]), board, False, why)
        for suit, pile, why in _bad_foundations(board):
            held = cards_on(with_foundation(board, suit, bad := list_from(pile)))
            if len(held) == held.total():  # a deck has no card twice
                got = _on_bad_foundation(
                    attempt, "is_consistent", board, suit, bad, list_from(held)
                )
                expect_truth(
                    attempt, got, False, f"That foundation is not sound, which breaks rule 3. {why}"
                )

    on_boards(attempt, ["9C 2S", "9C | TH", "<3S> 9C | -", "- / 2S 2H", "- / 4S"], judge, 3)
    expect_with(list_from(_DECK), opening_board(1), True, _ALL_HOLD)
    expect_with(list_from(hand("9C TH")), make_board("9C | 9C"), False, "9♣ has replaced 10♥.")
    return "Right. Keep this one: it will find your bugs in checkoff 3."


exercise.written(
    "barrier", 2, hints=["Which procedures know that a board is a pair? Which of yours do?"]
)


@exercise.question(
    "flatten",
    2,
    stretch=True,
    hints=[
        "There are three cases: the empty list, a pair, and anything else.",
        "For a pair, trust `flatten` with its `car` and with its `cdr`. How do you join the two?",
    ],
)
def _flatten(attempt: Attempt) -> None:
    def grown(depth: int) -> object:
        if depth == 0 or attempt.rng.random() < 0.2:
            return attempt.rng.randrange(-20, 100)
        return list_from(grown(depth - 1) for _ in range(attempt.rng.randrange(4)))

    one = make_list(1)
    two = make_list(2, 3)
    trees = [two, make_list(one, 2), make_list(1, two), make_list(make_list(one))]
    trees += [make_list(NIL, 1), NIL, make_list(1, make_list(2, make_list(3), NIL), 4)]
    trees += [make_list(0, one, 1), make_list(10, make_list(-2))]
    for tree in [*trees, *(make_list(grown(4)) for _ in range(10))]:
        result = ask(attempt, "flatten", tree, given=[f"Given {show(tree)}:"])
        got = items_of(attempt, result, int, "numbers")
        wanted = list(map(int, re.findall(r"-?\d+", repr(tree))))
        if got != wanted:
            order = Cause(
                "changes the order",
                "Keep the items in their order. `cons` adds at the front, so a loop of them "
                "builds a list backwards.",
            )
            every = "Every number counts once, at any depth, in a pair's `car` and in its `cdr`."
            headline = f"You returned {show(list_from(got))}, not {show(list_from(wanted))}."
            attempt.fail(headline, order if sorted(got) == sorted(wanted) else every)
    attempt.earn(1)
    _expect_pairs(attempt, "flatten", two)

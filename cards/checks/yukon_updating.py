"""Checks for 06_yukon_updating."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import takewhile

from cards.card import Card, hand
from cards.checks import Attempt, Cause, Exercise, show
from cards.checks._asking import ask, items_of
from cards.checks._cases.linked_lists import EASY, copies_of
from cards.checks._cases.planted import judge_tests
from cards.checks._cases.yukon_boards import (
    REFEREE,
    RULE_FUNCTIONS,
    OtherBoard,
    every_stack,
    on_boards,
)
from cards.checks._cases.yukon_updating import UPDATE_BUGS, UPDATE_VERSIONS, Change
from cards.pairs import NIL, List, list_from
from cards.views import Picture, draw_board, draw_cards, draw_pairs
from cards.yukon import FOUNDATION, Move, make_board, with_stack
from cards.yukon import _fast as fast
from cards.yukon._fast import pack, step_of, unpack
from cards.yukon.boards import Board, homes_of, new_board, stacks_of
from cards.yukon.referee import Flaw, after_move, cards_on, faults_in, legal_moves
from course_engine.checking.feedback import WRONG_SORT, LazyPart
from course_engine.checking.mistakes import known_mistake
from course_engine.widgets.picture import compared, stacked

__all__ = ["check", "exercise", "hint", "progress"]

exercise = Exercise("06_yukon_updating")
check, hint, progress = exercise.check, exercise.hint, exercise.progress

_MOVING = [
    "9C | TH", "2S 9C | TH", "9C 2S 5D | TH", "<3S> 9C | TH", "<4D 3S> 9C | <5C> 6C TH",
    "<3S> 2S 9C | TH", "2S KH 3C | -", "AS", "<3H> 2S / AS", "9H 2S | - / AS", "TH | 9C",
    "4H 9C 2S | TH", "<3S> 9C 2S | TH", "9C | TH / 2S",
]  # fmt: skip


# These five are lent in place of the student's helpers. They work on packed boards or with
# iterators, so that they do not show how to write the answers.
def _source(board: Board, one: Card) -> int | None:
    return {each: number for number, _, up in every_stack(board) for each in up}.get(one)


def _parts(one: Card, pile: List) -> tuple[List, List]:
    rest = iter(pile)
    return list_from([*takewhile(lambda each: each != one, rest), one]), list_from(rest)


def _turned(board: Board, number: int) -> Board:
    position = list(pack(board))
    if position[number] and position[number][-1] >= fast.DOWN:
        position[number] = position[number][:-1] + bytes([position[number][-1] - fast.UP])
        return unpack(tuple(position), board)
    return board


def _lifted(board: Board, one: Card) -> Board:
    code = bytes([step_of(Move(one, 0))[0]])
    return unpack(tuple(pile.partition(code)[0] for pile in pack(board)), board)


def _placed(board: Board, cards: List, to: int | str) -> Board:
    codes = bytes(step_of(Move(card, to))[0] for card in cards)[::-1]
    piles = list(pack(board))
    if isinstance(to, int):
        piles[to] += codes
    else:
        suit = fast.SUIT[codes[0]]
        piles[0] = bytes(height + (n == suit) for n, height in enumerate(piles[0]))
    return unpack(tuple(piles), board)


_FINDING = {"stack_of": _source, "split_at": _parts}
_HELPERS = {**_FINDING, "turn_up": _turned, "lift": _lifted, "put": _placed}


def _expect_board(
    attempt: Attempt, given: Board, got: object, wanted: Board, advice: LazyPart
) -> None:
    """Fail unless `got` is the `wanted` board, stored in the same way as the `given` one."""
    if not isinstance(got, Board):
        attempt.fail(
            f"You returned {show(got)}, not a board.",
            Cause(
                WRONG_SORT,
                "Return one board on every path. `with_stack` and `with_foundation` each "
                "return a new one.",
            ),
        )
    if got != wanted:
        lost = [
            f"{f.where!r} is there but should not be." if f.flaw == Flaw.STRANGER else str(f)
            for f in faults_in(got, cards_on(wanted).elements())
            if f.flaw != Flaw.FACE_DOWN
        ]
        attempt.fail(
            " ".join(["Your board is not the right one.", *lost[:2]]),
            partial(_differences, wanted, got),
            partial(_wrong_piles, wanted, got),
            "Nothing changed: it equals the board that you were given." if got == given else "",
            advice,
        )
    if isinstance(given, OtherBoard) and not isinstance(got, OtherBoard):
        attempt.fail("Your board is stored in a different way from the one that you were given.")


def _wrong_piles(wanted: Board, got: Board) -> str:
    """Name the first piles that differ, as the selectors give them."""

    def piles(board: Board) -> dict[str, List]:
        found = {f"The {suit} foundation": pile for suit, pile in homes_of(board).items()}
        for number, (down, up) in enumerate(stacks_of(board), 1):
            found[f"Stack {number}'s face-up list"] = up
            found[f"Stack {number}'s face-down list"] = down
        return found

    yours = piles(got)
    faults = [
        f"{name} should be {show(pile)}, but is {show(yours.get(name, NIL))}."
        for name, pile in piles(wanted).items()
        if pile != yours.get(name, NIL)
    ]
    return " ".join([*faults[:3], "Each list has its top card first."]) if faults else ""


def _differences(wanted: Board, got: Board) -> Picture:
    """Draw the two boards side by side.

    A board shows only the top of a foundation, so one that is wrong is also spread out.
    """
    both = compared(draw_board(wanted, x_ray=True), draw_board(got, x_ray=True))
    for suit in dict.fromkeys([*homes_of(wanted), *homes_of(got)]):
        piles = [list(homes_of(board).get(suit, NIL))[::-1] for board in (wanted, got)]
        if piles[0] != piles[1] and piles[0][-1:] == piles[1][-1:]:
            title = f"The {suit} foundation, from its bottom"
            return stacked(both, compared(draw_cards(piles[0]), draw_cards(piles[1]), title))
    return both


@exercise.question(
    "stack_of",
    1,
    forbid=RULE_FUNCTIONS,
    hints=["`card in pile` works on a list of pairs.", "`keep` the stack numbers that hold it."],
)
def _stack_of(attempt: Attempt) -> None:
    def judge(board: Board) -> None:
        for card in list(cards_on(board))[::-1][:20]:
            got = ask(attempt, "stack_of", board, card, highlight=[card])
            wanted = _source(board, card)
            if got != wanted:
                advice = "It is not face up on the tableau, so return None."
                if wanted:
                    advice = (
                        f"It is in `face_up(board, {wanted})`, so return that number. Look at "
                        "every face-up card of every stack, and give up only after the last."
                    )
                attempt.fail(f"For {card!r} you returned {show(got)}, not {wanted}.", advice)

    small = ["9C | TH", "9C 2S", "<3S> 9C", "- | 9C / AS", "TH | 9C 2S", "9H 2C | 9C"]
    on_boards(attempt, small, judge)


@exercise.question(
    "split_at",
    2,
    hints=[
        "If the card is first in the pile, what are the two parts?",
        "Otherwise split the `cdr`, and `cons` the first card onto one of the two results.",
    ],
)
def _split_at(attempt: Attempt) -> None:
    small = [EASY[:size] for size in (2, 1, 3, 4)]
    for cards in [*small, hand("9S 2H 9C 4H"), hand("7D 2S 9C 4H"), attempt.rng.sample(EASY, 9)]:
        for card in cards:
            pile = list_from(cards)
            wanted = _parts(card, list_from(cards))
            got = ask(attempt, "split_at", card, pile, given=[partial(draw_pairs, pile=pile)])
            if not isinstance(got, tuple | list) or len(got) != 2:
                advice: str = Cause(WRONG_SORT, "Return two lists: `return moving, staying`.")
                attempt.fail(f"You returned {show(got)}.", advice)
            if not all(isinstance(part, List) for part in got):
                advice = "Even one card goes in a list, as `make_list(one)` puts it."
                if any(isinstance(part, list) for part in got):
                    advice = (
                        "Later questions use `car` on them. `list_from` converts a Python list."
                    )
                headline = f"You returned {show(got)}, which are not two lists of pairs."
                attempt.fail(headline, Cause(WRONG_SORT, advice))
            moving, staying = (list_from(items_of(attempt, part, Card, "cards")) for part in got)
            if (moving, staying) != wanted:
                advice = (
                    "The cut is by place in the pile, and ranks do not matter. The first list is "
                    f"the pile from its top down to {card!r} itself, in order, and the second is "
                    "all that comes after it."
                )
                if (staying, moving) == wanted:
                    advice = Cause("swaps the parts", "The part that moves comes first.")
                elif card not in moving and moving and list(moving)[-1].rank == card.rank:
                    other = "You split at another card of that rank. Compare whole cards."
                    advice = Cause("compares only ranks", other)
                elif (list(moving)[::-1], staying) == (list(wanted[0]), wanted[1]):
                    advice = Cause(
                        "reverses a part",
                        "Both parts keep their order, top card first. `cons` adds at the front, "
                        "so a loop of them builds a list backwards.",
                    )
                elif card in staying:
                    itself = f"{card!r} itself belongs to the part that moves, and only there."
                    advice = Cause("leaves the card behind", itself)
                headline = (
                    f"Splitting at {card!r} gave {show((moving, staying))}, not {show(wanted)}."
                )
                attempt.fail(headline, advice)


@exercise.question(
    "turn_up",
    2,
    forbid=RULE_FUNCTIONS,
    hints=[
        "There is work to do only when one list is empty and the other is not.",
        "One card leaves the face-down list, and becomes the whole of the face-up list.",
    ],
)
def _turn_up(attempt: Attempt) -> None:
    def judge(board: Board) -> None:
        for number, down, up in every_stack(board):
            for given in with_stack(board, number, list_from(down), NIL), board:
                advice = (
                    f"Just {down[0]!r}, the top face-down card, should turn up." if down else ""
                )
                if up and given is board:
                    advice = "This stack has a face-up card, so nothing should turn up."
                got = ask(attempt, "turn_up", given, number)
                _expect_board(attempt, given, got, _turned(given, number), advice)

    small = ["<3S> 9C", "<4D 3S> 9C", "<3S> 9C | <4D> TH", "-", "<4D 3S> 9C | TH"]
    on_boards(attempt, small, judge, 1)


@exercise.question(
    "lift",
    2,
    forbid=RULE_FUNCTIONS,
    supplies=_FINDING,
    hints=["Find the stack, and split its face-up cards.", "Its face-down cards stay as they are."],
)
def _lift(attempt: Attempt) -> None:
    def judge(board: Board) -> None:
        for card in [card for _, _, up in every_stack(board) for card in up][-12:]:
            got = ask(attempt, "lift", board, card, highlight=[card])
            advice = f"{card!r} and the cards on it go. All else stays, and nothing turns up yet."
            _expect_board(attempt, board, got, _lifted(board, card), advice)

    on_boards(attempt, ["9C 2S", "9C 2S 5D | TH", "<3S> 9C", "<3S> 4H 9C 2S | TH"], judge, 1)


@exercise.question(
    "put",
    2,
    forbid=RULE_FUNCTIONS,
    hints=[
        "There are two cases, with a constructor for each.",
        "Piles list their top card first. So which list goes in front when you `append`?",
    ],
)
def _put(attempt: Attempt) -> None:
    def judge(board: Board) -> None:
        for move in legal_moves(board):
            change = Change(board, move)
            given = _turned(_lifted(board, move.card), change.source)
            cards = list_from(change.moving)
            given = with_stack(given, change.source, NIL, NIL) if move.to == FOUNDATION else given
            if move.to == FOUNDATION and not any(c.suit == move.card.suit for c in cards_on(given)):
                given = with_stack(given, change.source, NIL, list_from([Card(9, move.card.suit)]))
            got = ask(attempt, "put", given, cards, move.to)
            advice = (
                f"{show(cards)} should go on top, in that order, and all else should stay. The "
                "top of a pile is the front of its list."
            )
            _expect_board(attempt, given, got, _placed(given, cards, move.to), advice)

    on_boards(attempt, _MOVING, judge, 1)


def _small_moves() -> Iterator[tuple[Board, Move]]:
    for text in [*_MOVING, "<4D 3S> 9C | <6C 5C> TH", "<3H> 3S / 2S", "<4D> KH | -"]:
        board = make_board(*text.split("/"))
        yield from ((board, move) for move in legal_moves(board))


def _advice_or_steps(advice: Callable[[], str], change: Change) -> str:
    """Return the advice on a known mistake, or else what this move has to do."""
    to = "its foundation" if change.to == FOUNDATION else f"stack {change.to}"
    turn = (
        f", and then turn up the card that is left on top of stack {change.source}" * change.turned
    )
    return advice() or (
        f"This move must take {show(list_from(change.moving))} off stack {change.source} and put "
        f"all of that on {to}{turn}. Each step works on the board that the step before returned."
    )


@exercise.question(
    "updated",
    3,
    forbid=RULE_FUNCTIONS,
    supplies=_HELPERS,
    hints=[
        "Three steps, each applied to the board that the step before returned.",
        "Find out which stack the card is in, and which cards travel, before you lift them.",
    ],
)
def _updated(attempt: Attempt) -> str:
    def judge(board: Board) -> None:
        for move in legal_moves(board):
            change = Change(board, move)
            got = ask(attempt, "updated", board, move, highlight=change.moving)
            bugs = {bug.cause: bug for bug in UPDATE_BUGS if attempt.explaining}
            advice = known_mistake(attempt, "updated", _small_moves(), bugs)
            _expect_board(
                attempt, board, got, change.after, partial(_advice_or_steps, advice, change)
            )

    on_boards(attempt, _MOVING, judge, 2)
    return "Right, on games of any size, however they are stored."


@exercise.question(
    "test_updated",
    4,
    forbid=REFEREE,
    seconds=15,
    seconds_per_call=1.5,
    hints=[
        "Compare the whole board with `==`, so that nothing can change unnoticed.",
        "Vary what is on the card, what is under it, and what is already where it goes.",
        "A mistake of order shows only with two or more cards in that place.",
    ],
)
def _test_updated(attempt: Attempt) -> str:
    return judge_tests(attempt, "test_updated", UPDATE_VERSIONS)


exercise.written(
    "new_boards",
    2,
    hints=["Think of undo, and of looking ahead. Then think of the lesson's picture of sharing."],
)


def _deep_copy(board: Board) -> Board:
    """Return an equal board that shares no pile and no card with this one."""
    stacks = [
        (list_from(copies_of(down)), list_from(copies_of(up))) for down, up in stacks_of(board)
    ]
    homes = {suit: list_from(copies_of(pile)) for suit, pile in homes_of(board).items()}
    return new_board(stacks, homes, like=board)


@exercise.question(
    "move_between",
    3,
    stretch=True,
    forbid=RULE_FUNCTIONS,
    supplies=_HELPERS,
    seconds=5,
    seconds_per_call=1.5,
    hints=[
        "Exactly one pile has gained cards that were face up somewhere else.",
        "Of the cards that have changed stack, which is the one that the move names?",
    ],
)
def _move_between(attempt: Attempt) -> None:
    def judge(board: Board) -> None:
        for move in legal_moves(board):
            got = ask(attempt, "move_between", board, _deep_copy(after_move(board, move)))
            if got != move:
                advice = "The card went to its foundation." if move.to == FOUNDATION else ""
                named = getattr(got, "card", None)
                change = Change(board, move)
                if named in change.moving[:-1]:
                    carried = (
                        f"{named!r} only rode along. A move names the card that carried it: the "
                        "deepest of those that changed stack."
                    )
                    advice = Cause("names a card that rode along", carried)
                elif named in change.down:
                    advice = Cause("names a card that turned up", f"{named!r} has just turned up.")
                attempt.fail(f"The move was {show(move)}, but you returned {show(got)}.", advice)

    on_boards(attempt, _MOVING, judge, 2)

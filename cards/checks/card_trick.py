"""Checks for 02_card_trick."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import count, product
from typing import Any, NoReturn

from cards.card import Card, card, hand
from cards.checks import Attempt, Cause, Exercise, show
from cards.checks._asking import ask, expect_unchanged, listed, typed
from cards.checks._cases.card_trick import dealt, judge_trick
from cards.checks._cases.linked_lists import (
    EASY,
    Caller,
    Case,
    copies_of,
    on_chain,
    refuse_python_lists,
    relinked,
    samples,
)
from cards.counting import pointer_steps
from cards.deck import full_deck, shuffled
from cards.layout import Layout
from cards.linked import LinkedList, Node, chain, nodes_in
from cards.trick import Trick
from cards.views import draw_cards, draw_nodes
from cards.views._lists.heap import reachable
from course_engine.checking.exact_types import plain
from course_engine.checking.feedback import WRONG_SORT
from course_engine.checking.mistakes import no_return
from course_engine.support.text import counted
from course_engine.widgets.picture import titled

__all__ = ["Player", "check", "exercise", "hint", "progress"]

exercise = Exercise("02_card_trick")
check, hint, progress = exercise.check, exercise.hint, exercise.progress

_LIBRARY = (LinkedList, Trick, chain)
_NARROWING = (
    "Keep just the cards that were in every column that the player has pointed at, and not only "
    "in the latest. Go on asking until only one is left."
)
_Ends = tuple[Any, Any]
_shuffled = lru_cache(1000)(shuffled)
_NINE_OF_HEARTS = 1, shuffled(1).index(card("9H"))  # the deal and the position in the examples


def _layouts(attempt: Attempt) -> Iterator[tuple[list[Card], int]]:
    """Yield decks, each with the number of columns to deal it into."""
    for width, rows in (3, 1), (2, 2), (3, 2), (2, 3), (4, 2):
        yield EASY[: width * rows], width
    for width, rows in (3, 7), (4, 4), (attempt.rng.randint(5, 7), attempt.rng.randint(3, 7)):
        yield attempt.rng.sample(full_deck(), width * rows), width


@exercise.question(
    "link",
    2,
    forbid=_LIBRARY,
    hints=[
        "A new node is easiest to add at the front. Which card should you add first, then?",
        "`reversed(cards)` goes through a list backwards without changing it.",
    ],
)
def _link(attempt: Attempt) -> str:
    link = attempt.function("link")
    for cards in [*samples(attempt, [2, 3, 1, 0]), hand("AS 2H AS 3C"), hand("7D 7D")]:
        case = Case(attempt, "")
        given = copies_of(cards)
        attempt.case(f"step_through(link, hand({typed(cards)}))", f"Given {show(cards)}:")
        got = attempt.call(link, given)

        def diagnose(found: list[Node], cards: list[Card] = cards) -> str:
            if [node.card for node in found] == cards[::-1]:
                advice = (
                    "The chain is backwards. The first card of the list is the top of the deck."
                )
                return Cause("links backwards", advice)
            return no_return(link)

        case.expect({"result": got}, {"result": cards}, diagnose)
        expect_unchanged(attempt, cards, given)
    return "Right."


@exercise.question(
    "deal_across",
    3,
    forbid=_LIBRARY,
    hints=[
        "Keep two Python lists with `width` entries: each column's first node, and its last.",
        "Card number n goes to column `n % width`. A column's first card is a special case.",
        "Before you move a node, save its `next`. Then set that to None: it ends a column now.",
    ],
)
def _deal_across(attempt: Attempt) -> str:
    def judge(cards: list[Card], width: int, call: Caller = attempt.call) -> None:
        case, nodes, got = on_chain(attempt, "deal_across", cards, width, called="top", call=call)
        piles = [listed(attempt, pile) for pile in got] if isinstance(got, Sequence) else []
        all_pairs = all(isinstance(pile, list | tuple) and len(pile) == 2 for pile in piles)
        if len(piles) != width or not all_pairs:
            attempt.fail(
                f"With a width of {width} you returned {show(got)}.",
                Cause(
                    WRONG_SORT,
                    f"Return a list of {width} tuples `(first, last)`, one for each column.",
                ),
            )
        wanted = [nodes[first::width] for first in range(width)]

        def diagnose(*found: list[Node]) -> str:
            if piles[0] is piles[1]:
                advice = (
                    "Your piles are all one list: `[[a, b]] * n` repeats a list, and copies none."
                )
                return Cause("shares one pile", advice)
            if found[0] and found[0] == found[1]:
                return Cause(
                    "shares one pile",
                    "Two of your piles are the same chain. Each column needs its own first node: "
                    "`[Node(None)] * width` repeats one node.",
                )
            if sum(map(len, found)) > len(nodes):
                return Cause(
                    "lets columns run on",
                    "A column runs on into another. The last node of each column must point at "
                    "None.",
                )
            if [column[::-1] for column in found] == wanted:
                advice = "Each column is backwards. Add each card after the column's last node."
                return Cause("reverses the columns", advice)
            if found == tuple(
                nodes[n : n + len(wanted[0])] for n in range(0, len(nodes), len(wanted[0]))
            ):
                advice = (
                    "You cut the deck into blocks. Deal across: one card to each column in turn."
                )
                return Cause("cuts the deck into blocks", advice)
            if {node for column in found for node in column} == set(nodes[:-1]):
                return Cause("leaves out the last card", "The last card is in no column.")
            return ""

        names = [f"piles[{n}][0]" for n in range(width)]
        firsts = {name: pile[0] for name, pile in zip(names, piles, strict=True)}
        case.expect(firsts, dict(zip(names, wanted, strict=True)), diagnose)
        if any(pile[1] is not column[-1] for pile, column in zip(piles, wanted, strict=True)):
            attempt.fail(
                "The columns are right, but a tuple's second node is not the last of its column.",
                lambda: titled("Yours", draw_nodes(piles=piles), wrong=True),
                Cause("gives the wrong last node", "`last` must be the node at the column's end."),
            )

    for cards, width in _layouts(attempt):
        judge(cards, width)
    attempt.earn(2)
    refuse_python_lists(attempt, lambda cards, call: judge(cards, 2, call))
    return "Right: every node was relinked, and each column knows its ends."


def _pickups(attempt: Attempt) -> Iterator[tuple[int, int, int]]:
    """Yield each case of `pickup_order`: the width, the chosen column, and how many go above it."""
    for width in 3, 2, 4, 5, attempt.rng.randint(6, 12):
        for above, chosen in product(sorted(range(width), key=lambda k: k != 1), range(width)):
            yield width, chosen, above
    for width in sorted(attempt.rng.sample(range(13, 25), 3)):
        yield width, attempt.rng.randrange(width), attempt.rng.randrange(width)


@exercise.question(
    "pickup_order",
    2,
    forbid=(*_LIBRARY, Layout.play_round),
    hints=[
        "Start with a list of all the columns except the chosen one.",
        "Slices can cut that list in two, and `+` can join lists.",
    ],
)
def _pickup_order(attempt: Attempt) -> str:
    for width, chosen, above in _pickups(attempt):
        got = ask(attempt, "pickup_order", width, chosen, above)
        order = list(got) if isinstance(got, Sequence) else []
        if len(order) != width or any(column not in order for column in range(width)):
            advice = f"Each column from 0 to {width - 1} should be in the list exactly once."
            if missing := [column for column in range(width) if column not in order]:
                role = ", the chosen one," if missing[0] == chosen else ""
                advice += f" Column {missing[0]}{role} is missing." if order else ""
            elif len(order) > width:
                advice += " Remember that `above` is a count of columns, and not one of them."
            if got is None:
                advice = no_return(attempt.function("pickup_order")) or "Return the list."
        elif order[above] != chosen:
            advice = (
                f"Column {chosen} should have {counted(above, 'column')} before it, "
                f"but it has {order.index(chosen)}."
            )
        else:
            continue
        attempt.fail(f"`pickup_order{width, chosen, above}` returned {show(got)}.", advice)
    return "Right, for every width."


@exercise.question(
    "join",
    2,
    forbid=_LIBRARY,
    hints=[
        "Draw three piles. Which arrows differ between that picture and the joined deck?",
        "For each pile and the one after it, one pointer changes. You are given both its ends.",
    ],
)
def _join(attempt: Attempt) -> str:
    join = attempt.function("join")

    def judge(columns: list[list[Card]]) -> int:
        lists = [list(nodes_in(chain(copies_of(column)))) for column in columns]
        piles = [(nodes[0], nodes[-1]) for nodes in lists]
        retry = f"step_through(join, [{', '.join(f'pile({typed(c)})' for c in columns)}])"
        case = Case(attempt, retry, piles=piles)
        with pointer_steps() as steps:
            got = attempt.call(join, list(piles))

        def diagnose(found: list[Node]) -> str:
            if found and reachable(lists[0][:1]) == [node for nodes in lists for node in nodes]:
                advice = (
                    "The piles are joined, but you returned the wrong node: the deck's top is "
                    "the first pile's first node."
                )
                return Cause("returns the wrong node", advice)
            return no_return(join)

        case.expect({"result": got}, {"result": [n for nodes in lists for n in nodes]}, diagnose)
        return steps.count

    for cards, width in [*_layouts(attempt), (EASY[:2], 1)]:
        rows = len(cards) // width
        judge([cards[start : start + rows] for start in range(0, len(cards), rows)])
    for text in "AS 4D | 2H 5S", "AS | 2H 3C 4D | 5S 6H":
        judge(list(map(hand, text.split("|"))))
    attempt.earn(1)
    few, many = (judge(dealt(full_deck()[: 3 * rows], 3)) for rows in (2, 13))
    attempt.case("")
    if many > few + 4:
        attempt.too_costly(
            f"Joining 3 piles took {few} pointer steps with 2 cards each, and {many} with 13.",
            Cause(
                "walks the piles",
                "There is no need to walk down a pile: you are given its last node.",
            ),
        )
    return "Right: one pointer for each seam, however tall the piles are."


def _working_deal_across(top: Node | None, width: int) -> list[_Ends]:
    nodes = list(nodes_in(top))
    return [(pile.head, pile.tail) for pile in (relinked(nodes[n::width]) for n in range(width))]


def _working_join(piles: Sequence[_Ends]) -> Node | None:
    deck = LinkedList()
    pile = LinkedList()
    for first, last in piles:
        pile.head = first
        pile.tail = last
        deck.splice(pile)
    return deck.head


@exercise.question(
    "MyTrick",
    6,
    forbid=_LIBRARY,
    supplies={
        "link": lambda cards: chain(cards),
        "deal_across": _working_deal_across,
        "pickup_order": lambda width, chosen, above: Layout(width, 1, above).play_round(chosen),
        "join": _working_join,
    },
    hints=[
        "What does `deal_across` need, and what does it return? Your fields must hold those.",
        "A method must be able to tell the phase from the fields. Which methods change the phase?",
        "`gather` puts the piles in pickup order and joins them. No method needs to touch `next`.",
    ],
)
def _my_trick(attempt: Attempt) -> str:
    judge_trick(attempt)
    return "Right: linked lists throughout, two phases, and gathering in O(columns)."


exercise.written(
    "design",
    3,
    hints=["Describe your fields twice: with the cards in the hand, and with them on the table."],
)
exercise.written(
    "costs", 3, hints=["For each method, find its loops. How many times does each one go round?"]
)


class Player:
    """An honest player who has chosen `card`. Call it with the columns to ask where the card is."""

    def __init__(self, card: Card) -> None:
        self._card = card
        self.answers: list[int] = []

    def __call__(self, columns: Sequence[Sequence[Card]]) -> int:
        for index, column in enumerate(_as_lists(columns)):
            if self._card in column:
                self.answers.append(index)
                return index
        raise ValueError("the player's card is in none of those columns")


def _as_lists(columns: Sequence[Sequence[Card]]) -> list[list[Card]]:
    if not isinstance(columns, Sequence) or not all(isinstance(c, Sequence) for c in columns):
        raise TypeError("ask needs a list of columns, such as trick.columns() returns")
    return list(map(list, columns))


class _WatchedTrick(Trick):
    """A trick that notes the arguments of each `gather`."""

    gathers: tuple[tuple[int, int], ...] = ()

    def gather(self, chosen: int, above: int = 1) -> None:
        super().gather(chosen, above)
        self.gathers += ((chosen, above),)


@dataclass(frozen=True)
class _TrickRun:
    """What the student's function returned, the trick as it was left, and the player's answers."""

    result: object
    trick: _WatchedTrick
    answers: list[int]


def _wrong_gather(run: _TrickRun, above: int | None = None) -> str:
    """Return advice on the first round whose `gather` did not follow the player and `above`."""
    if above is None:
        return _NARROWING
    for number, (answer, given) in enumerate(zip(run.answers, run.trick.gathers, strict=False), 1):
        if given != (answer, above):
            return (
                f"In round {number} the player said column {answer}, and `above` is {above}, but "
                f"you called `gather{given}`. It is `gather(chosen, above)`."
            )
    return "Deal, ask and gather in every round. Then return the card at `place` in `deck()`."


def _run_trick(
    attempt: Attempt, name: str, layout: Layout, deal: int, at: int, *extra: int
) -> _TrickRun:
    """Run the student's function for a player who chose the card at `at`."""
    cards = _shuffled(deal)[: layout.size]
    attempt.spend(12 * layout.size)
    trick = _WatchedTrick(copies_of(cards), layout.columns)
    player = Player(cards[at])
    more = "".join(f", {number}" for number in extra)
    attempt.case(
        f"trick = Trick(shuffled({deal})[:{layout.size}], {layout.columns})\n"
        f"{name}(trick, Player(card({typed([cards[at]])})){more})",
        slow="" if extra else _NARROWING,
    )

    def point(columns: Sequence[Sequence[Card]]) -> int:
        attempt.spend(60 + 4 * layout.size)
        shown = _as_lists(plain(columns))
        with suppress(ValueError):  # the cards are in the hand
            if shown == trick.columns():
                return player(shown)
        advice = "Deal, and then pass `trick.columns()` to `ask`."
        attempt.fail("The player was shown columns that are not on the table.", advice)

    got = attempt.call(attempt.function(name), TrickInterface(attempt, trick), point, *extra)
    return _TrickRun(got, trick, player.answers)


def _expect_card_found(
    attempt: Attempt, name: str, layout: Layout, deal: int, at: int, *extra: int
) -> int:
    """Fail unless the function finds the card that starts at `at`. Return how often it asked."""
    run = _run_trick(attempt, name, layout, deal, at, *extra)
    got = run.result
    chosen = _shuffled(deal)[at]
    if got != chosen:
        attempt.fail(
            f"The player chose {chosen!r}, but you returned {show(got)}.",
            f"You asked {counted(len(run.answers), 'question')}, and heard {show(run.answers)}.",
            *(_where_it_is(run.trick, chosen, got) if attempt.explaining else ()),
            lambda: _wrong_gather(run, *extra[1:2]),
        )
    return len(run.answers)


def _choices(attempt: Attempt, layout: Layout) -> list[tuple[int, int]]:
    """Return a deal for each place of the chosen card, in an order that cannot be foreseen."""
    positions = attempt.rng.sample(range(layout.size), layout.size)
    return [(attempt.rng.randrange(1, 10_000), at) for at in positions]


class TrickInterface:
    """A trick's four operations, with nothing behind them to reach."""

    def __init__(self, attempt: Attempt, trick: Trick) -> None:
        self.deal = trick.deal
        self.gather = trick.gather
        self.columns = trick.columns
        self.deck = trick.deck
        # Not the method itself, since a deep copy of that would show the attempt.
        self.__fail: Callable[..., NoReturn] = lambda *parts: attempt.fail(*parts)

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("__"):
            raise AttributeError(name)
        self.__fail(
            f"`trick.{name}` is not part of the interface.",
            Cause(
                "goes behind the interface",
                "Another module may not have it. Use only `deal`, `columns`, `gather` and `deck`.",
            ),
        )


def _where_it_is(trick: Trick, chosen: Card, got: object) -> list[Any]:
    """Return feedback on where the chosen card ended, and where the returned one did."""
    if not isinstance(got, Card):
        return ["Return the card itself."]
    try:
        deck = trick.deck()
    except ValueError:
        return ["The cards are still on the table."]
    where = f"{chosen!r} is at place {deck.index(chosen)}"
    where += f", and {got!r} at {deck.index(got)}" if got in deck else ""
    return [titled("The deck at the end", draw_cards(deck)), f"Counting from 0, {where}."]


def _expect_rounds(attempt: Attempt, asked: int, rounds: int) -> None:
    if asked != rounds:
        headline = f"You asked {counted(asked, 'question')} in {counted(rounds, 'round')}."
        attempt.fail(headline, "Play just `rounds` rounds, and ask once in each.")


def _expect_card_at(attempt: Attempt, rounds: int, above: int, position: int) -> None:
    """Fail unless `perform` does as it is told, though that does not find the player's card."""
    cards = _shuffled(1)[:21]
    numbers = (rounds, above, position)
    run = _run_trick(attempt, "perform", Layout(3, 7), 1, 4, *numbers)
    _expect_rounds(attempt, len(run.answers), rounds)
    trick = Trick(cards, 3)
    for _ in range(rounds):
        trick.deal()
        trick.gather(Player(cards[4])(trick.columns()), above)
    wanted = trick.deck()[position]
    if run.result != wanted:
        attempt.fail(
            f"You returned {show(run.result)}, but {wanted!r} ends at place {position}.",
            "Use just the numbers that you are given, even if they do not find the player's card.",
        )


@exercise.question(
    "perform",
    3,
    hints=[
        "A round is three steps: deal, ask, gather.",
        "Ask again in every round, with the columns as they lie now: `ask(trick.columns())`.",
    ],
)
def _perform(attempt: Attempt) -> str:
    layouts = [Layout(3, 7, 1), Layout(4, 4, 1), Layout(4, 4, 2), Layout(2, 8, 0), Layout(5, 9, 2)]
    for layout in layouts:
        numbers = (layout.rounds, layout.above, layout.ending[0])
        example = [_NINE_OF_HEARTS] if layout == layouts[0] else []
        for deal, at in example + _choices(attempt, layout):
            asked = _expect_card_found(attempt, "perform", layout, deal, at, *numbers)
            _expect_rounds(attempt, asked, layout.rounds)
        if layout == layouts[0]:
            attempt.earn(2)
    for rounds, above, position in (1, 2, 0), (0, 1, 20), (5, 0, 7):
        _expect_card_at(attempt, rounds, above, position)
    return "Right, for every card of five different layouts."


@exercise.question(
    "read_mind",
    3,
    stretch=True,
    hints=[
        "Do not count to a place. Remember which cards fit every answer so far.",
        "Cards can go in a set, and `&` keeps what two sets share. Stop when one card is left.",
    ],
)
def _read_mind(attempt: Attempt) -> str:
    _expect_card_found(attempt, "read_mind", Layout(2, 2), 1, 3)
    _expect_card_found(attempt, "read_mind", Layout(3, 8), *_NINE_OF_HEARTS)
    shapes = [(2, 2), (3, 3), (3, 8), (3, 1), (4, 3), (2, 13), (5, 6), (4, 9), (2, 26)]
    layouts = [Layout(columns, rows) for columns, rows in shapes]
    asked = {
        layout: max(
            _expect_card_found(attempt, "read_mind", layout, *choice)
            for choice in _choices(attempt, layout)
        )
        for layout in layouts
    }
    attempt.earn(2)
    attempt.case("")
    for layout, most in asked.items():
        enough = next(n for n in count() if layout.columns**n >= layout.size)
        if most > enough:
            attempt.fail(
                f"You always find the card, but on {layout.columns} columns of {layout.rows} you "
                f"can ask {most} questions, where {enough} would do.",
                Cause("asks too often", "Stop as soon as only one card fits the answers."),
            )
    return "Right, with the fewest questions that could always be enough."

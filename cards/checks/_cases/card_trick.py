"""Judges a student's own Trick class, whatever its fields are called."""

import gc
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from types import FunctionType, ModuleType
from typing import Any

from cards.card import Card
from cards.checks._asking import expect_unchanged, listed, typed
from cards.checks._cases.linked_lists import EASY, followed, twins
from cards.counting import pointer_steps
from cards.deck import full_deck
from cards.linked import Node
from cards.views import draw_cards, draw_nodes
from course_engine.checking.attempt import Attempt, show
from course_engine.checking.exact_types import original, plain
from course_engine.checking.feedback import COPIES, KEEPS_STATE, Cause, quoted
from course_engine.widgets.picture import compared, titled

_LOOKING = "changes the cards by looking"


def dealt(cards: list[Card], width: int) -> list[list[Card]]:
    return [cards[first::width] for first in range(width)]


class Session:
    """One of the student's objects, with a script of the calls made so far for them to paste."""

    def __init__(self, attempt: Attempt, cards: list[Card], width: int) -> None:
        self._attempt = attempt
        self._width = width
        self._script = [f"trick = MyTrick(hand({typed(cards)}), {width})"]
        self._deck = cards
        self._suspect = ""  # what has happened since the same calls last worked
        attempt.case(self._script[0])
        self._trick = original(
            attempt.call(attempt.function("MyTrick"), given := twins(cards), width)
        )
        expect_unchanged(attempt, cards, given)
        self.expect_deck(cards, "A new trick's deck should be the cards that it was given.")

    def call(self, name: str, *arguments: int, lasting: bool = True) -> Any:
        line = f"trick.{name}({', '.join(map(str, arguments))})"
        self._attempt.case("\n".join([*self._script, line]))
        if lasting:
            self._script.append(line)
        try:
            got = self._attempt.call(self._method(name), *arguments, expecting=ValueError)
            return listed(self._attempt, got)
        except ValueError as error:
            self._attempt.fail(
                f"`{line}` raised ValueError, but it is allowed at this point.",
                quoted(error),
                self._suspect,
            )

    def expect_deck(self, cards: list[Card], advice: str) -> None:
        got = self._cards("deck()", self.call("deck", lasting=False))
        if got != cards:
            self._attempt.fail(
                "`deck()` does not give the right cards.",
                lambda: compared(draw_cards(cards), draw_cards(got)),
                self._suspect or advice,
            )

    def deal(self) -> None:
        self.call("deal")
        for advice in (
            "",
            Cause(_LOOKING, "The first call was right. Looking must not change them."),
        ):
            got = self.call("columns", lasting=False)
            if not isinstance(got, list | tuple):
                self._attempt.fail(f"`columns()` returned {show(got)}, not a list of columns.")
            columns = [self._cards("each column of columns()", column) for column in got[:52]]
            if columns != dealt(self._deck, self._width):
                self._wrong_columns(columns, advice)

    def gather(self, chosen: int, above: int) -> None:
        self.call("gather", chosen, above)
        self.expect_gathered(chosen, above)

    def expect_gathered(self, chosen: int, above: int) -> None:
        columns = dealt(self._deck, self._width)
        rows = len(self._deck) // self._width
        got = self._cards("deck()", self.call("deck", lasting=False))
        piles = [got[start : start + rows] for start in range(0, len(got), rows)]
        if len(piles) != len(columns) or any(column not in piles for column in columns):
            advice = "Every column goes into the deck whole, with its first card on top."
        elif piles[above] != columns[chosen]:
            advice = f"Column {chosen} should have exactly {above} of the others on top of it."
        else:
            self._deck = got
            again = Cause(_LOOKING, "The first call was right. Looking must not change the deck.")
            self.expect_deck(got, again)
            return
        table = partial(draw_cards, self._deck, self._width)
        self._attempt.fail(
            f"After `gather({chosen}, {above})`, the deck is wrong.",
            lambda: compared(table(), draw_cards(got), "The table", "Your deck"),
            advice,
        )

    def outlive(self, cards: list[Card]) -> None:
        """Fails if another trick, made with `cards`, disturbs this one."""
        self._meanwhile(cards)
        self.expect_deck(self._deck, "")
        self.deal()
        self._meanwhile(cards)
        self.gather(0, 0)

    def _meanwhile(self, cards: list[Card]) -> None:
        Session(self._attempt, cards, len(cards) // 2).deal()
        self._script.append(f"MyTrick(hand({typed(cards)}), {len(cards) // 2}).deal()")
        self._suspect = Cause(
            KEEPS_STATE,
            "Making a second trick changed this one. Keep every field on `self`.",
        )

    def nodes(self, on_table: bool) -> dict[int, Node]:
        """The nodes that hold the cards, by id. Fails unless they form the right linked lists."""
        found = [followed(node)[0] for node in _nodes_in(self._trick)]
        held = [[plain(node.card) for node in nodes] for nodes in found]
        lists = dealt(self._deck, self._width) if on_table else [self._deck]
        if any(cards not in held for cards in lists):
            shape = "one linked list for each column" if on_table else "a single linked list"
            pictures = []
            with suppress(TypeError):  # nodes in a container that cannot be drawn
                pictures = [titled("Your fields", draw_nodes(self._trick), wrong=True)]
            self._attempt.fail(
                f"The results are right, but at this point the cards should be in {shape}.",
                *(pictures if found else ["Your object holds no nodes at all."]),
                "Keep the cards in `Node`s, linked just as they lie, with None after the last. "
                "A Python list may hold the columns, but not the cards.",
            )
        return {id(node): node for cards in lists for node in found[held.index(cards)]}

    def expect_refusal(self, name: str, *arguments: int) -> None:
        method = self._method(name)
        where = "on the table" if name in ("deal", "deck") else "in hand"
        call = f"{name}({', '.join(map(str, arguments))})"
        self._attempt.case("\n".join([*self._script, f"trick.{call}"]))
        advice = f"With the cards {where}, `{call}` should raise ValueError and change nothing."
        try:
            got = self._attempt.call(method, *arguments, expecting=Exception)
        except ValueError:
            self._script += ["try:", f"    trick.{call}", "except ValueError:", "    pass"]
            self._suspect = (
                "This comes after a call that was refused. A refusal must change nothing."
            )
            return
        except Exception as error:
            self._attempt.fail(f"`{call}` raised {type(error).__name__}.", advice)
        if isinstance(got, Exception):
            advice += " Yours returned the error, and did not `raise` it."
        cause = Cause("allows a call in the wrong state", advice)
        self._attempt.fail(f"`{call}` was allowed in the wrong state.", cause)

    def _method(self, name: str) -> Callable[..., Any]:
        method: Callable[..., Any] | None = getattr(self._trick, name, None)
        if not callable(method):
            hidden = callable(getattr(type(self._trick), name, None))
            self._attempt.fail(
                f"`trick.{name}` is {show(method) if hidden else 'missing'}, not a method.",
                Cause(
                    "hides a method", f"A field `self.{name}` hides the method. Rename the field."
                )
                if hidden
                else f"Is `def {name}` indented inside the class?",
            )
        return method

    def _cards(self, what: str, got: object) -> list[Card]:
        got = listed(self._attempt, got)
        if not isinstance(got, list | tuple) or not all(isinstance(c, Card) for c in got):
            advice = "`cards_in(node)` turns a chain into such a list." * isinstance(got, Node)
            headline = f"Expected a Python list of cards from {what}: got {show(got)}."
            self._attempt.fail(headline, advice)
        return list(got[:104])

    def _wrong_columns(self, columns: list[list[Card]], advice: str) -> None:
        wanted = dealt(self._deck, self._width)
        if len(columns) != self._width:
            advice = advice or f"There should be {self._width} columns."
        self._attempt.fail(
            "After `deal()`, the columns are wrong.",
            f"Expected {show(wanted)}",
            f"but got {show(columns)}",
            advice or self._suspect,
        )


def _nodes_in(trick: object) -> list[Node]:
    """Every node that the object leads to, through whatever holds it."""
    seen = {id(trick): trick}
    waiting = [trick]
    while waiting and len(seen) < 5000:
        holder = waiting.pop()
        is_function = isinstance(holder, FunctionType)  # whose globals hold other tricks' nodes
        for item in gc.get_referents(getattr(holder, "__closure__", ()) if is_function else holder):
            if id(item) not in seen and not isinstance(item, type | ModuleType):
                seen[id(item)] = item
                waiting.append(item)
    return [item for item in seen.values() if isinstance(item, Node)]


def judge_trick(attempt: Attempt) -> None:
    """Dealing, gathering, linked lists, the two states, and the cost of gathering."""
    shapes = [(2, 2), (3, 2), (2, 3), (3, 1), (4, 3)]
    layouts = [(EASY[: width * rows], width) for width, rows in shapes]
    layouts += [(attempt.rng.sample(full_deck(), w * r), w) for w, r in [(3, 7), (4, 4), (4, 13)]]
    for cards, width in layouts:
        Session(attempt, cards, width).deal()
    attempt.earn(1)

    for cards, width in layouts:
        session = Session(attempt, cards, width)
        for turn in range(width * width):
            session.deal()
            session.gather(*divmod(turn, width))
    first = Session(attempt, EASY[:4], 2)
    first.outlive(EASY[4:10])
    attempt.earn(1)

    session = Session(attempt, EASY[:6], 3)
    nodes = session.nodes(on_table=False)
    for name, step in ("deal", session.deal), ("gather", lambda: session.gather(0, 1)):
        step()
        if session.nodes(on_table=name == "deal").keys() != nodes.keys():
            advice = "Make the nodes once, in `__init__`. After that, only their pointers change."
            cause = Cause(COPIES, advice)
            attempt.fail(f"`{name}` made new nodes: the cards were copied.", cause)
    attempt.earn(2)

    session = Session(attempt, EASY[:6], 3)  # a new trick must refuse too
    for _ in range(2):
        session.expect_refusal("gather", 0, 1)
        session.expect_refusal("columns")
        session.deal()
        session.expect_refusal("deal")
        session.expect_refusal("deck")
        session.gather(2, 1)
    attempt.earn(1)

    few, many = (_gathering_cost(attempt, rows) for rows in (2, 13))
    if many > few + 4:
        attempt.too_costly(
            f"Gathering 4 columns took {few} pointer steps with 2 rows, and {many} with 13.",
            Cause("walks the columns", "The cost should depend only on the number of columns."),
        )


def _gathering_cost(attempt: Attempt, rows: int) -> int:
    session = Session(attempt, full_deck()[: 4 * rows], 4)
    session.call("deal")
    with pointer_steps() as steps:
        session.call("gather", 0, 1)
    session.expect_gathered(0, 1)
    attempt.case("")
    return steps.count

"""Judges a student's own Trick class, whatever its fields are called."""

import gc
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from types import FunctionType, ModuleType
from typing import Any

from cards.card import Card
from cards.checks._asking import expect_unchanged, listed, typed
from cards.checks._cases.linked_lists import EASY, copies_of, follow_chain
from cards.counting import pointer_steps
from cards.deck import full_deck
from cards.linked import Node
from cards.views import draw_cards, draw_nodes
from course_engine.checking.attempt import Attempt, show
from course_engine.checking.exact_types import original, plain
from course_engine.checking.feedback import COPIES, KEEPS_STATE, WRONG_SORT, Cause, quoted
from course_engine.errors.crash import crash_of
from course_engine.errors.explain import explain
from course_engine.errors.operators import why_raised
from course_engine.widgets.picture import compared, titled

_LOOKING = "changes the cards by looking"


def dealt(cards: list[Card], width: int) -> list[list[Card]]:
    """Return the columns that dealing `cards` across makes."""
    return [cards[first::width] for first in range(width)]


def _why_refused(error: ValueError) -> str:
    """Return advice on a ValueError from a call that was in the right phase."""
    crash = crash_of(error)
    if reason := crash and why_raised(crash):
        return (
            f"{reason} Either that test is the wrong way round, or a field is out of date: `deal` "
            "must record that the cards are on the table, and `__init__` and `gather` that they "
            "are in the hand."
        )
    return explain(error)


class _TrickScript:
    """One of the student's objects, with a script of the calls made so far for them to paste."""

    def __init__(self, attempt: Attempt, cards: list[Card], width: int) -> None:
        self._attempt = attempt
        self._width = width
        self._lines = [f"trick = MyTrick(hand({typed(cards)}), {width})"]
        self._deck = cards
        self._likely_cause = ""  # what has happened since the same calls last worked
        attempt.case(self._lines[0])
        given = copies_of(cards)
        self._trick = original(attempt.call(attempt.function("MyTrick"), given, width))
        expect_unchanged(attempt, cards, given)
        self.expect_deck(cards, "A new trick's deck should be the cards that it was given.")

    def call(self, name: str, *arguments: int, lasting: bool = True) -> Any:
        """Call a method, and return its result. A `lasting` call stays in the script."""
        line = f"trick.{name}({', '.join(map(str, arguments))})"
        self._attempt.case("\n".join([*self._lines, line]))
        if lasting:
            self._lines.append(line)
        try:
            got = self._attempt.call(self._method(name), *arguments, expecting=ValueError)
            return listed(self._attempt, got)
        except ValueError as error:
            self._attempt.fail(
                f"`{line}` raised ValueError, but it is allowed at this point.",
                quoted(error),
                partial(_why_refused, error),
                self._likely_cause,
            )

    def expect_deck(self, cards: list[Card], advice: str) -> None:
        got = self._cards("deck()", self.call("deck", lasting=False))
        if got != cards:
            self._attempt.fail(
                "`deck()` does not give the right cards.",
                lambda: compared(draw_cards(cards), draw_cards(got)),
                self._likely_cause or advice,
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
                self._wrong_columns(columns, self._likely_cause or advice)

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
            advice = (
                f"Column {chosen} should have exactly {above} of the others on top of it. Join "
                "the piles in the order that `pickup_order` gives."
            )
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

    def expect_independent(self, cards: list[Card]) -> None:
        """Fail if another trick, made with `cards`, disturbs this one."""
        self._deal_another_trick(cards)
        self.expect_deck(self._deck, "")
        self.deal()
        self._deal_another_trick(cards)
        self.gather(0, 0)

    def _deal_another_trick(self, cards: list[Card]) -> None:
        _TrickScript(self._attempt, cards, len(cards) // 2).deal()
        self._lines.append(f"MyTrick(hand({typed(cards)}), {len(cards) // 2}).deal()")
        self._likely_cause = Cause(
            KEEPS_STATE,
            "Making a second trick changed this one. Keep every field on `self`, and make each "
            "list in `__init__`: one that is made in the class itself is shared by all its "
            "objects.",
        )

    def nodes(self, on_table: bool) -> dict[int, Node]:
        """Return the nodes that hold the cards, by id. Fail unless they form the right lists."""
        found = [follow_chain(node)[0] for node in _nodes_in(self._trick)]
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
        """Fail unless the call raises ValueError, as it must in the trick's present phase."""
        method = self._method(name)
        where = "on the table" if name in ("deal", "deck") else "in hand"
        call = f"{name}({', '.join(map(str, arguments))})"
        self._attempt.case("\n".join([*self._lines, f"trick.{call}"]))
        advice = f"With the cards {where}, `{call}` should raise ValueError and change nothing."
        try:
            got = self._attempt.call(method, *arguments, expecting=Exception)
        except ValueError:
            self._lines += ["try:", f"    trick.{call}", "except ValueError:", "    pass"]
            self._likely_cause = (
                "This comes after a call that was refused. A refusal must change nothing."
            )
            return
        except Exception as error:
            self._attempt.fail(f"`{call}` raised {type(error).__name__}.", advice)
        if isinstance(got, Exception):
            advice += " Yours returned the error, and did not `raise` it."
        cause = Cause("allows a call in the wrong phase", advice)
        self._attempt.fail(f"`{call}` was allowed in the wrong phase.", cause)

    def _method(self, name: str) -> Callable[..., Any]:
        method: Callable[..., Any] | None = getattr(self._trick, name, None)
        if not callable(method):
            hidden = callable(getattr(type(self._trick), name, None))
            advice = f"Is `def {name}` indented inside the class?"
            if hidden:
                hiding = f"A field `self.{name}` hides the method. Rename the field."
                advice = Cause("hides a method", hiding)
            found = show(method) if hidden else "missing"
            self._attempt.fail(f"`trick.{name}` is {found}, not a method.", advice)
        return method

    def _cards(self, what: str, got: object) -> list[Card]:
        got = listed(self._attempt, got)
        if not isinstance(got, list | tuple) or not all(isinstance(c, Card) for c in got):
            advice = "Return a new list of cards."
            if isinstance(got, Node):
                advice = "`cards_in(node)` turns a chain into such a list."
            headline = f"Expected a Python list of cards from {what}: got {show(got)}."
            self._attempt.fail(headline, Cause(WRONG_SORT, advice))
        return list(got[:104])

    def _wrong_columns(self, columns: list[list[Card]], advice: str) -> None:
        wanted = dealt(self._deck, self._width)
        if len(columns) != self._width:
            advice = advice or f"There should be {self._width} columns."
        self._attempt.fail(
            "After `deal()`, the columns are wrong.",
            f"Expected {show(wanted)}",
            f"but got {show(columns)}",
            advice or self._likely_cause,
        )


def _nodes_in(trick: object) -> list[Node]:
    """Return every node that the object leads to, through whatever holds it."""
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
    """Check dealing, gathering, linked lists, the two phases, and the cost of gathering."""
    shapes = [(2, 2), (3, 2), (2, 3), (3, 1), (4, 3)]
    layouts = [(EASY[: width * rows], width) for width, rows in shapes]
    layouts += [(attempt.rng.sample(full_deck(), w * r), w) for w, r in [(3, 7), (4, 4), (4, 13)]]
    for cards, width in layouts:
        _TrickScript(attempt, cards, width).deal()
    attempt.earn(1)

    for cards, width in layouts:
        script = _TrickScript(attempt, cards, width)
        for turn in range(width * width):
            script.deal()
            script.gather(*divmod(turn, width))
    first = _TrickScript(attempt, EASY[:4], 2)
    first.expect_independent(EASY[4:10])
    attempt.earn(1)

    script = _TrickScript(attempt, EASY[:6], 3)
    nodes = script.nodes(on_table=False)
    for name, step in ("deal", script.deal), ("gather", lambda: script.gather(0, 1)):
        step()
        if script.nodes(on_table=name == "deal").keys() != nodes.keys():
            advice = "Make the nodes once, in `__init__`. After that, only their pointers change."
            cause = Cause(COPIES, advice)
            attempt.fail(f"`{name}` made new nodes: the cards were copied.", cause)
    attempt.earn(2)

    script = _TrickScript(attempt, EASY[:6], 3)  # a new trick must refuse too
    for _ in range(2):
        script.expect_refusal("gather", 0, 1)
        script.expect_refusal("columns")
        script.deal()
        script.expect_refusal("deal")
        script.expect_refusal("deck")
        script.gather(2, 1)
    attempt.earn(1)

    few, many = (_gathering_cost(attempt, rows) for rows in (2, 13))
    if many > few + 4:
        attempt.too_costly(
            f"Gathering 4 columns took {few} pointer steps with 2 rows, and {many} with 13.",
            Cause("walks the columns", "The cost should depend only on the number of columns."),
        )


def _gathering_cost(attempt: Attempt, rows: int) -> int:
    script = _TrickScript(attempt, full_deck()[: 4 * rows], 4)
    script.call("deal")
    with pointer_steps() as steps:
        script.call("gather", 0, 1)
    script.expect_gathered(0, 1)
    attempt.case("")
    return steps.count

"""A module's phases: calls to judge by hand, and small modules to plant bugs in."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from random import Random

from cards.practice.drills import Bug, ByHand, Code, Sample, Step, Unsuitable
from cards.practice.drills._some_cards import card_call, listed, quoted, some_cards
from cards.trick import Trick
from course_engine.practice.drawing import TextRow, draw_rows
from course_engine.widgets.picture import Picture
from course_engine.widgets.shapes import GOLD

_ALWAYS_CALLED = ["deal", "deal", "gather", "gather", "deck", "columns"]
_WRONG_PHASE = "allows a call in the wrong phase"
_NOT_RAISED = "does not raise its error"
_ABOUT_CALLS = "`calls` makes the named calls in turn, and reports each."


def mark_the_refusals(rng: Random) -> ByHand:
    """Make some calls on a real Trick, and note which it refuses."""
    names = [*_ALWAYS_CALLED, *rng.sample(_ALWAYS_CALLED, 2)]
    rng.shuffle(names)
    if sum(a == b for a, b in pairwise(names)) > 1:
        raise Unsuitable  # it would be enough to look for calls that come twice
    cards = some_cards(rng, 6)
    trick = Trick(cards, 3)
    lines = []
    refused = []
    accounts = {}  # by the number of the call
    moves: list[str] = []  # the calls that changed the phase
    for index, name in enumerate(names, 1):
        number = str(index)
        arguments = (rng.randrange(3), 1) if name == "gather" else ()
        lines.append(f"trick.{name}({', '.join(map(str, arguments))})")
        phase = _phase_of(trick)
        since = f"since call {moves[-1]}" if moves else "from the start"
        verdict = "allowed"
        try:
            getattr(trick, name)(*arguments)
        except ValueError:
            refused.append(number)
            verdict = "refused"
        accounts[number] = (
            f"At call {number}, the cards have been {phase} {since}, so `{name}` is {verdict}."
        )
        if _phase_of(trick) != phase:
            moves.append(number)
    if len(moves) < 3 or not 2 <= len(refused) <= 4:
        raise Unsuitable

    def draw(found: Sequence[str], held: str = "") -> Picture:
        rows = [
            TextRow(line, str(number), GOLD if str(number) in found else "")
            for number, line in enumerate(lines, 1)
        ]
        picture = draw_rows(rows, True, 240, numbered=True)
        marked = f"\nMarked: {listed(found)}" if found else ""
        return replace(picture, text=picture.text + marked)

    return ByHand(
        ask="A new `Trick` has its cards in the hand. `deal` lays them on the table, and `gather` "
        "picks them up. `deck` looks at the hand, and `columns` at the table. These calls are made "
        "in turn, and the program goes on after any that is refused. All their arguments are "
        "sound. Which are refused?",
        on_paper="Write the number of every call that is refused, in any order.",
        given=[Code(f"trick = Trick({quoted(cards)}, 3)")],
        steps=[
            Step(
                ask="Mark every call that is refused.",
                picture=draw,
                right={number: number for number in refused},
                explain=accounts.__getitem__,
                every=True,
            )
        ],
        end=draw(refused),
        why=f"Only calls {listed(moves)} change the phase. Looking changes nothing, and nor does a "
        "call that is refused.",
    )


def _phase_of(trick: Trick) -> str:
    try:
        trick.deck()
    except ValueError:
        return "on the table"
    return "in the hand"


def calls(module: object, names: str) -> str:
    """Call the named methods in turn. Say what each returns, or that it is done or refused."""
    reports = []
    for name in names.split():
        try:
            result = getattr(module, name)()
        except ValueError:
            reports.append("refused")
        else:
            reports.append("done" if result is None else repr(result))
    return ", ".join(reports)


def _calls_case(rng: Random, module: str, first: str, second: str) -> str:
    """Return calls that take turns as they should, but for one."""
    names = [first, second, first]
    names.insert(rng.randrange(4), rng.choice([first, second]))
    return f'it = {module}(hand({quoted(some_cards(rng, 4))}))\ncalls(it, "{" ".join(names)}")'


def _where_case(rng: Random) -> str:
    cards = some_cards(rng, 4)
    return (
        f"trick = Trick({quoted(cards)}, 2)\n"
        f"where_is(trick, {card_call(rng.choice(cards))}), len(trick.deck())"
    )


_DEALER = Sample(
    "`discard` throws the top card away, and `draw` takes it off and returns it. They must take "
    f"turns, starting with `discard`: a call out of turn is refused. {_ABOUT_CALLS}",
    """
class Dealer:
    def __init__(self, cards):
        self._deck = list(cards)  # The module keeps its own copy of the cards.
        self._may_draw = False  # The first call must be `discard`.
    def discard(self):
        if self._may_draw:  # In that phase, it is the turn of `draw`.
            raise ValueError("draw first")  # This stops the call before it changes anything.
        self._deck = self._deck[1:]  # This leaves out the top card.
        self._may_draw = True  # This sets the new phase.
    def draw(self):
        if not self._may_draw:  # In that phase, it is the turn of `discard`.
            raise ValueError("discard first")  # This stops the call before it changes anything.
        self._may_draw = not self._may_draw  # It was True, so this sets the new phase.
        return self._deck.pop(0)  # This takes the top card off, and returns it.
""",
    lambda rng: _calls_case(rng, "Dealer", "discard", "draw"),
    [
        Bug(
            "if self._may_draw",
            "if not self._deck",
            "This tests the cards, and not the phase, so `discard` is allowed out of turn.",
            [_WRONG_PHASE],
        ),
        Bug(
            'raise ValueError("draw',
            'ValueError("draw',
            "This makes an error and forgets it. Without `raise`, the method carries on.",
            [_NOT_RAISED, _WRONG_PHASE],
        ),
        Bug(
            "self._may_draw = True",
            "may_draw = True",
            "Without `self.`, this sets a local variable. The module never leaves its first phase.",
            ["leaves out `self`"],
        ),
        Bug(
            'raise ValueError("discard first")',
            "return None",
            "This quietly does nothing, so the caller never hears that the call was out of turn.",
            [_WRONG_PHASE],
        ),
        Bug(
            "self._may_draw = not self._may_draw",
            "self._may_draw == False",
            "This compares, and forgets the answer. So the phase is never set back.",
            [_WRONG_PHASE],
        ),
    ],
)

_BOX = Sample(
    "A `Box` starts shut. `open` returns its top card, which stays there, and `shut` shuts it "
    f"again. Opening an open box is refused, and so is shutting a shut one. {_ABOUT_CALLS}",
    """
class Box:
    def __init__(self, cards):
        self._cards = list(cards)  # The module keeps its own copy of the cards.
        self._phase = "shut"  # A box starts shut.
    def open(self):
        self._change("shut", "open")  # This goes from shut to open, or else refuses.
        return self._cards[0]  # This looks at the top card, and leaves it there.
    def shut(self):
        self._change("open", "shut")  # This goes from open to shut, or else refuses.
    def _change(self, old, new):
        if self._phase != old:  # This is true just when the call does not suit the phase.
            raise ValueError("wrong phase")  # This stops the call before it changes anything.
        self._phase = new  # This sets the new phase, once the test is passed.
""",
    lambda rng: _calls_case(rng, "Box", "open", "shut"),
    [
        Bug(
            "self._cards[0]",
            "self._cards.pop(0)",
            "`pop` takes the card out. Looking must leave the cards as they were.",
            ["changes the cards by looking"],
        ),
        Bug(
            'self._change("open", "shut")',
            'self._phase = "shut"',
            "This sets the new phase without testing the old one, so it never refuses.",
            [_WRONG_PHASE],
        ),
        Bug(
            "!= old",
            "== old",
            "This refuses just when the phase is right, and allows the call when it is wrong.",
            [_WRONG_PHASE],
        ),
        Bug(
            "raise ValueError",
            "return ValueError",
            "This hands the error back as a value, which nobody looks at. Only `raise` refuses.",
            [_NOT_RAISED],
        ),
        Bug(
            "self._phase = new",
            "old = new",
            "This changes only a parameter. The phase is kept in the field `self._phase`.",
        ),
    ],
)

_WHERE_IS = Sample(
    "`where_is` is given a `Trick` with its cards in the hand. It should return the number of the "
    "column that `target` is dealt to, from 0, and leave the cards in the hand again.",
    """
def where_is(trick, target):
    trick.deal()  # The cards must be on the table before their columns can be seen.
    columns = trick.columns()  # This is how the interface shows the cards on the table.
    trick.gather(0, 0)  # This picks the cards up. `columns` is a copy, so it is still there.
    for number in range(len(columns)):  # This tries each column's number.
        if target in columns[number]:  # This looks through one column.
            return number  # The first column that holds the card is the only one.
""",
    _where_case,
    [
        Bug(
            "trick.deal()",
            "trick.deal",
            "Without brackets, the method is named but not called. The cards stay in the hand.",
            ["does not call a function"],
        ),
        Bug(
            "trick.columns()",
            "trick._piles",
            "A field with an underscore is private, and this module has none of that name. Only "
            "the interface is promised.",
            ["goes behind the interface"],
        ),
        Bug(
            "trick.columns()",
            "trick.deck()",
            "`deck` looks at the hand. After `deal`, the cards are on the table, so it is refused.",
        ),
        Bug(
            "trick.gather(0, 0)",
            "trick.deal()",
            "The cards are on the table already. It is `gather` that brings them back to the hand.",
        ),
    ],
)

MODULES = [_DEALER, _BOX, _WHERE_IS]

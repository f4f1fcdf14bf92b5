"""What the drills of all three Yukon lessons use."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from random import Random
from typing import Any

from cards import pairs, yukon
from cards.card import SUITS, Card, card, hand
from cards.deck import full_deck
from cards.practice.drills import Bug, FindBug, planted_bug
from cards.views import Picture, draw_board
from cards.yukon.boards import Board, homes_of, stacks_of
from course_engine.practice.run_code import run


def _append_all(lists: pairs.List) -> pairs.List:
    """Join a list of lists, as lesson 5 does in a cell."""
    joined: pairs.List = pairs.NIL
    for each in lists:
        joined = pairs.append(joined, each)
    return joined


# What a drill's code can use, as if it were in a lesson.
NAMES: dict[str, Any] = {
    "card": card,
    "hand": hand,
    "append_all": _append_all,
    **{name: getattr(module, name) for module in (pairs, yukon) for name in module.__all__},
}
TOP_IS_LOWEST = "The top card of a stack is drawn lowest."
X_RAY = "The shaded cards are face down, with their names on their backs."
NO_RANK = "A foundation that shows no rank is empty."
NOTATION = "`make_board` reads stacks from the bottom up, between bars. A dash is an empty one."


@dataclass(frozen=True)
class Procedure:
    """Sound code, and bugs to plant in it. `job` says what it should do, and `call` tries it."""

    job: str
    code: str
    call: str
    bugs: Sequence[Bug]
    notes: Mapping[str, str] = field(default_factory=dict)  # as `planted_bug` takes them

    def with_bug(
        self, rng: Random, ask: str, board: Board | None = None, **gaps: object
    ) -> FindBug:
        """Return the code with one bug. The call can use `board`, and `gaps` fill its braces."""
        return planted_bug(
            rng,
            ask=f"{self.job} {ask}",
            code=self.code,
            bugs=self.bugs,
            case=self.call.format(**gaps),
            names={**NAMES, "board": board},
            notes=self.notes,
            given=[pictured(board, x_ray=True)] if board else [],
        )


def pictured(board: Board, lit: Iterable[Card] = (), x_ray: bool = False) -> Picture:
    """Draw a board, with a text form that can be followed when it is read aloud."""
    lines = []
    for number, (down, up) in enumerate(stacks_of(board), 1):
        hidden = [f"{one if x_ray else 'a card'} face down" for one in down]
        from_bottom = ", ".join(reversed([*map(repr, up), *hidden]))
        lines.append(f"Stack {number}, from the bottom up: {from_bottom or 'empty'}.")
    if tops := [pairs.car(pile) for pile in homes_of(board).values() if pile]:
        lines.append(f"On top of the foundations: {listed(tops)}. Any others are empty.")
    return replace(draw_board(board, lit, x_ray), text="\n".join(lines))


def value_of(source: str, **names: object) -> Any:
    """Run `source`, which can use `names` as well, and return the value of its last line."""
    return run(source, NAMES | names)


def some_cards(rng: Random, count: int) -> list[Card]:
    return rng.sample(full_deck(), count)


def cards_of_rank(rng: Random, rank: int) -> tuple[Card, Card, Card, Card]:
    """Return the four cards of a rank: two of one color, and then two of the other."""
    four = [Card(rank, suit) for suit in rng.sample(SUITS, 4)]
    color = four[0].color
    first, second, third, fourth = sorted(four, key=lambda one: one.color != color)
    return first, second, third, fourth


def dealt(cards: Iterable[Card], shape: Iterable[tuple[int, int]], home: str = "") -> Board:
    """Return a board whose stacks have the numbers of face-down and face-up cards in `shape`."""
    deck = iter(cards)
    stacks = [f"<{codes(islice(deck, down))}> {codes(islice(deck, up))}" for down, up in shape]
    return yukon.make_board("|".join(stacks), home)


def codes(cards: Iterable[Card]) -> str:
    """Return the cards as they are typed: "9C TH"."""
    return " ".join(one.code for one in cards)


def list_code(cards: Iterable[Card]) -> str:
    """Return the expression that makes a list of these cards."""
    return f'list_from(hand("{codes(cards)}"))'


def listed(items: Iterable[object]) -> str:
    """Return "a, b and c"."""
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last

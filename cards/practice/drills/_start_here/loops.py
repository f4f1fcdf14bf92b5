"""Loops whose result hangs on where a line stands, or on a change to the list that they go over."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from random import Random
from types import FrameType
from typing import Any, NamedTuple

from cards.card import Card, hand
from cards.practice.drills import ByHand, Choice, Code, Step, Unsuitable
from cards.practice.drills._buttons import draw_buttons
from cards.practice.drills._line_by_line import draw_values
from cards.practice.drills._some_cards import listed, quoted, some_cards
from cards.practice.drills._start_here.marking import draw_row
from cards.practice.drills._versions import Way, predict
from course_engine.practice.problems import Slide
from course_engine.support.tracing import Tracer, traced
from course_engine.widgets.picture import stacked

_FILE = "<loop>"
_ENDS = "the loop ends"
_NOTES = {  # for the question, if its code has this
    "list(": "`list(cards)` makes a copy.",
    "remove": "`remove` takes a card out.",
    "pop": "`pop(0)` takes out the first card.",
    "color": "Hearts and diamonds are red.",
}
_END_BUTTON = draw_buttons({_ENDS: "The loop ends"}, 140)


def _turns_of(code: str, names: dict[str, Any]) -> list[dict[str, Any]]:
    """Run `code`, which has one `for`. Return copies of the variables at the end of each turn."""
    lines = code.split("\n")
    header = next(n for n, line in enumerate(lines, 1) if line.lstrip().startswith("for "))
    turns = []
    in_turn = False

    def on_event(frame: FrameType, event: str, argument: object) -> Tracer | None:
        nonlocal in_turn
        if frame.f_code.co_filename != _FILE:
            return None
        if in_turn and (event == "return" or frame.f_lineno == header):
            turns.append({name: copy(value) for name, value in frame.f_locals.items()})
            in_turn = False
        elif event == "line" and frame.f_lineno == header + 1:
            in_turn = True
        return on_event

    traced(on_event, exec, compile(code, _FILE, "exec"), {"hand": hand}, names)
    return turns


class _Loop(NamedTuple):
    """A function with gaps, a call of it, and the variables to show as it is played out."""

    template: str
    gaps: list[list[Way]]
    watched: list[str]


def predict_the_result(rng: Random) -> Choice:
    """A short function, some of whose lines may stand inside the loop or outside it."""
    loop = rng.choice([_points, _climbing, _beaten])(rng)
    return predict(
        rng,
        ask="What does the last line give? Look at the names, and at the indentation.",
        template=loop.template,
        gaps=loop.gaps,
        names={"hand": hand},
        play=partial(_slides, loop.watched),
    )


def _returns(name: str) -> list[Way]:
    return [
        Way(
            f"    return {name}",
            "The `return` is after the loop, so it waits until every turn is done.",
            "the `return` came after the loop",
        ),
        Way(
            f"        return {name}",
            "The `return` is inside the loop, so the function ends in the first turn.",
            "the function returned in its first turn",
        ),
    ]


def _points(rng: Random) -> _Loop:
    """Add up the high cards. The first is low, and the second and the last are high."""
    limit = rng.randint(3, 5)
    low = some_cards(rng, 1, range(2, limit + 1))
    cards = low + some_cards(rng, rng.randint(2, 3), range(limit + 1, 10))
    starts = [
        Way(
            "    total = 0\n    for one in cards:",
            "`total = 0` is before the loop, so it is run just once.",
            "`total = 0` were run only once",
        ),
        Way(
            "    for one in cards:\n        total = 0",
            "`total = 0` is inside the loop, so every turn starts afresh.",
            "every turn set `total` back to 0",
        ),
    ]
    in_the_if = Way(
        "            return total",
        f"The `return` is inside the `if`, so the function ends at the {cards[1]}.",
        "the function returned at the first card that passes the test",
    )
    template = f"""
def points(cards):
{{}}
        if one.rank > {limit}:
            total += one.rank
{{}}

points(hand({quoted(cards)}))"""
    return _Loop(template, [starts, [*_returns("total"), in_the_if]], ["one", "total"])


def _climbing(rng: Random) -> _Loop:
    """Keep each rank that beats the last one kept. One beats the first, but not the second."""
    first, dip, peak, higher = sorted(rng.sample(range(1, 14), 4))
    ranks = [peak, *rng.sample([dip, higher], 2)]
    lookups = [
        Way(
            "    for rank in ranks:\n        top = kept[-1]",
            "`top` is worked out in each turn, so it is always the last rank in `kept`.",
            "`top` followed the end of `kept`",
        ),
        Way(
            "    top = kept[-1]\n    for rank in ranks:",
            f"`top` is worked out once, before the loop, so it stays {first} as `kept` grows.",
            f"`top` stayed {first}",
        ),
    ]
    indent = "\n" + 12 * " "
    bodies = [
        Way(
            "kept.append(rank)",
            "Nothing stops the loop, so it tries every rank.",
            "the loop went on, and added each rank that passes the test",
        ),
        Way(
            f"kept.append(rank){indent}break",
            f"`break` ends the loop, just after the {peak} is added.",
            "the loop ended just after it added a rank",
        ),
        Way(
            f"break{indent}kept.append(rank)",
            "`break` leaves the loop at once, so the `append` after it never runs.",
            "the loop ended before it added anything",
        ),
    ]
    template = f"""
def climbing(ranks):
    kept = [{first}]
{{}}
        if rank > top:
            {{}}
    return kept

climbing({ranks})"""
    return _Loop(template, [lookups, bodies], ["rank", "top", "kept"])


def _beaten(rng: Random) -> _Loop:
    """Count the ranks up to a limit. The first is over it."""
    limit = rng.randint(5, 10)
    ranks = [rng.randint(limit + 1, 13), *rng.sample(range(1, limit + 1), rng.randint(2, 3))]
    variables = [
        Way(
            "for each in ranks:\n        if each <= rank:",
            f"The loop's variable has a name of its own, so `rank` stays {limit}.",
            f"each item were compared with {limit}",
        ),
        Way(
            "for rank in ranks:\n        if rank <= rank:",
            f"The loop's variable overwrites the parameter `rank`, so the {limit} is lost, and "
            "each item is compared with itself.",
            "every item passed the test",
        ),
    ]
    template = f"""
def how_many(ranks, rank):
    count = 0
    {{}}
            count += 1
{{}}

how_many({ranks}, {limit})"""
    return _Loop(template, [variables, _returns("count")], ["each", "rank", "count"])


def _slides(watched: Sequence[str], code: str) -> list[Slide]:
    turns = _turns_of(code, {})
    pictures = [
        draw_values({name: each[name] for name in watched if name in each}) for each in turns
    ]
    slides = [(f"At the end of turn {n}.", picture) for n, picture in enumerate(pictures, 1)]
    return [
        *slides,
        (f"There are no more turns, and it returns {turns[-1][watched[-1]]}.", pictures[-1]),
    ]


def follow_the_loop(rng: Random) -> ByHand:
    """Name the card of each turn, in a loop that changes its list, or that goes over a copy."""
    cards = some_cards(rng, 6, range(2, 11))
    test = rng.choice(
        ['one.color == "red"', 'one.color == "black"', "one.rank < 6", "one.rank > 6"]
    )
    moves = "cards.remove(one)\n        cards.append(one)"
    source, change = rng.choice(
        [
            ("cards", "cards.remove(one)"),
            ("cards", "cards.remove(one)"),
            ("cards", "cards.pop(0)"),
            ("cards", moves),
            ("list(cards)", "cards.remove(one)"),
        ]
    )
    code = f"for one in {source}:\n    if {test}:\n        {change}"
    turns = _turns_of(code, {"cards": list(cards)})
    taken = [turn["one"] for turn in turns]
    lists = [cards, *(turn["cards"] for turn in turns)]
    is_copy = source != "cards"
    skipped = [one for one in cards if one not in taken]
    if len(lists[-1]) < 2 or lists[2] == cards or not (skipped or is_copy):
        raise Unsuitable
    if is_copy:
        why = "The loop goes over a copy, which nothing changes. So every card has its turn."
    else:
        why = (
            "When a card leaves the list, those after it move down one index, but the loop still "
            f"goes on to the next index. So it never sees the {listed(skipped)}. To be safe, loop "
            "over a copy, `list(cards)`."
        )
    notes = " ".join(note for part, note in _NOTES.items() if part in code)
    return ByHand(
        ask="The picture shows the list `cards`, with each card's index. Which card does the "
        "variable `one` hold, each time round the loop? A `for` loop takes index 0 of its list, "
        f"then index 1, and so on, until the list has no such index. {notes}",
        on_paper=f"Write a card for each time round, in order. Then write “{_ENDS}”.",
        given=[Code(code)],
        steps=[
            _turn(index, now, one, is_copy)
            for index, (now, one) in enumerate(zip(lists, [*taken, None], strict=True))
        ],
        end=draw_row(lists[-1], indexed=True),
        why=why,
    )


def _turn(index: int, cards: Sequence[Card], one: Card | None, is_copy: bool) -> Step:
    """Return the step in which the loop takes `one`, or ends if that is None."""
    if is_copy:
        rule = "The loop goes over a copy, which still has all the cards in their first order."
    else:
        rule = "The loop looks at `cards` as it is now, which the picture shows."
    row = draw_row(cards, indexed=True)
    return Step(
        ask="Which card does the loop take next?",
        picture=replace(stacked(row, _END_BUTTON), text=row.text) if index else row,
        right={one.code: repr(one)} if one else {_ENDS: _ENDS},
        explain=lambda answer: f"{rule} Next it looks for index {index}.",
    )

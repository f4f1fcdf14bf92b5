"""Counts of the states in the search of a lost position, and the usual ways to miscount them."""

from collections.abc import Callable, Sequence
from operator import eq
from random import Random

from cards.blackhole import Position
from cards.practice.drills import Unsuitable
from cards.practice.drills._black_hole import in_order
from cards.practice.drills._black_hole_search.following import draw_moment, line_to
from cards.practice.drills._black_hole_search.keys import are_alike
from cards.views._games.search_trace import EventKind, SearchEvent
from course_engine.practice.problems import Slide

# For none to three wrong counts below the right one. The rarer a case, the more often it is tried.
_WEIGHTS = (2, 1, 1.5, 4)
Likeness = Callable[[Position, Position], bool]


def entered(start: Position, is_same: Likeness = lambda one, other: False) -> list[Position]:
    """Return the positions that a search enters, if it skips those that it takes for old ones."""
    seen: list[Position] = []

    def enter(position: Position) -> None:
        if not any(is_same(position, other) for other in seen):
            seen.append(position)
            for index in position.playable():
                enter(position.after(index))

    enter(start)
    return seen


def count_of(events: Sequence[SearchEvent], kind: EventKind = EventKind.ENTER) -> int:
    return sum(event.kind == kind for event in events)


def meeting(events: Sequence[SearchEvent]) -> str:
    """Name the first two lines that reach one position."""
    call, twin = next((call, call.twin) for _, call in events if call.twin)
    return f"{in_order(line_to(twin))} and {in_order(line_to(call))} reach the same position"


def miscounts(events: Sequence[SearchEvent], remembers: bool) -> list[tuple[int, str]]:
    """Return wrong counts for the search that had these events, each with its objection."""
    start = events[0].call.position
    right = count_of(events)
    ends = [call for kind, call in events if kind == EventKind.ENTER and not call.children]
    dead_ends = sum(not call.position.playable() for call in ends)
    either = [
        (
            right - 1,
            f"That counts only the cards played. The start, on the {start.hole!r}, is a state too.",
        ),
        (
            right - dead_ends,
            f"That leaves out the dead ends, such as the one after {in_order(line_to(ends[0]))}. "
            "The search has to enter a position to find that it has no move.",
        ),
        (
            1 + sum(call.depth for call in ends),
            "That plays every line again from the start. The search goes back only as far as its "
            "latest choice, so the positions before that are entered once.",
        ),
        (
            2 * right - 1,
            "That counts a position again each time that the search comes back to it. Coming back "
            "is no new call: it goes on with the same loop.",
        ),
    ]
    if not remembers:
        return [
            (
                len(entered(start, eq)),
                f"{meeting(events)}, but `backtrack` does not know that. It searches it twice.",
            ),
            *either,
        ]
    return [
        (
            len(entered(start)),
            f"That is the count for `backtrack`. {meeting(events)}, and `remembering` enters it "
            "only once.",
        ),
        (
            right + count_of(events, EventKind.SKIP),
            f"{meeting(events)}. The second time, it is found in `dead` before it is entered, so "
            "it does not count.",
        ),
        *either,
        (
            len(entered(start, are_alike)),
            "That is the count with a canonical key. `remembering` stores whole positions, so two "
            "that differ in a suit, or in the order of their stacks, are both searched.",
        ),
        (
            len(entered(start, lambda one, other: one.hole == other.hole)),
            "That skips a card whenever it has been in the hole before. A position is the same "
            "only if the stacks are the same too.",
        ),
    ]


def on_either_side(
    rng: Random, right: int, wrong: Sequence[tuple[int, str]]
) -> list[tuple[str, str]]:
    """Choose three wrong counts as long as the right one, any number of which may be below it."""
    objections = dict(reversed(wrong))  # of two that agree, the earlier is the likelier
    alike = [count for count in objections if len(str(count)) == len(str(right))]
    fewer = [count for count in alike if count < right]
    more = [count for count in alike if count > right]
    (below,) = rng.choices(range(4), _WEIGHTS)
    if len(fewer) < below or len(more) < 3 - below:
        raise Unsuitable
    chosen = rng.sample(fewer, below) + rng.sample(more, 3 - below)
    return [(str(count), objections[count]) for count in chosen]


def slides_of(events: Sequence[SearchEvent]) -> list[Slide]:
    """Return a slide for the start, for the end of each line, and for the whole tree."""
    slides = [("The start is the first state.", draw_moment(events, 0))]
    for index, (kind, call) in enumerate(events):
        line = in_order(line_to(call))
        states = count_of(events[: index + 1])
        if kind == EventKind.SKIP:
            slides.append(
                (f"{line}: dead already, so skip it. Still {states}.", draw_moment(events, index))
            )
        elif kind == EventKind.ENTER and not call.position.playable():
            slides.append(
                (f"{line}: a dead end. States so far: {states}.", draw_moment(events, index))
            )
    ending = f"Every move has been tried: {count_of(events)} states."
    return [*slides, (ending, draw_moment(events, len(events) - 1))]

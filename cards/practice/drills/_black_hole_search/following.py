"""The steps of a real run of `backtrack`, for a student to take by hand."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from cards.blackhole import Position
from cards.card import Card, card
from cards.practice.drills import Step
from cards.practice.drills._black_hole import corner_of, draw_game, in_order
from cards.practice.drills._buttons import draw_buttons
from cards.views._faces import HEIGHT, WIDTH
from cards.views._games.search_trace import EventKind, SearchCall, SearchEvent
from cards.views._games.search_tree import draw_tree
from course_engine.widgets.picture import Picture, side_by_side, stacked
from course_engine.widgets.shapes import box, button

BACK = "back"
_BACK_BUTTON = replace(draw_buttons({BACK: "Take a card back"}, 230, left=156), text="")


def step_before(events: Sequence[SearchEvent], index: int) -> Step:
    """Return the step whose answer is the event at `index`."""
    kind, call = events[index]
    here = call if kind == EventKind.LEAVE else call.parent
    assert here  # only the first event has no position before it
    tried = [each.position.hole for _, each in events[:index] if each.parent is here]
    wanted = None if kind == EventKind.LEAVE else call.position.hole
    table = _with_buttons(draw_game(here.position, height=_height(events)), here.position)
    return Step(
        ask="What does the search do next?",
        picture=_with_tree(stacked(table, _BACK_BUTTON), events[:index], here),
        right={wanted.code: repr(wanted)} if wanted else {BACK: BACK},
        explain=partial(_objection, here.position, tried, wanted),
    )


def draw_moment(events: Sequence[SearchEvent], index: int) -> Picture:
    """Draw the position of an event, and the tree so far."""
    call = events[index].call
    table = draw_game(call.position, height=_height(events))
    tree = draw_tree(list(events), index)
    return side_by_side(table, replace(tree, text=_tree_in_words(events[: index + 1], call)))


def line_to(call: SearchCall) -> list[Card]:
    """Return the cards that were played to reach a call."""
    return [*line_to(call.parent), call.position.hole] if call.parent else []


def _objection(position: Position, tried: Sequence[Card], wanted: Card | None, answer: str) -> str:
    if answer == BACK:
        return (
            f"Not yet: the {wanted!r} can go on the {position.hole!r}, and has not been tried from "
            "here. The search gives a position up only when it has tried every move."
        )
    chosen = card(answer)
    if chosen not in [position.after(index).hole for index in position.playable()]:
        return f"The {chosen!r} is not one rank above or below the {position.hole!r}."
    if chosen in tried:
        return f"The search has tried the {chosen!r} from here, and that led to no win."
    return (
        f"The {chosen!r} can be played, but so can the {wanted!r}, which is further left. The "
        "search does not look ahead: it tries the moves in order."
    )


def _height(events: Sequence[SearchEvent]) -> int:
    return max(map(len, events[0].call.position.stacks))


def _with_buttons(table: Picture, position: Position) -> Picture:
    """Lay a button over each top card."""
    body = table.body
    for index, stack in enumerate(position.stacks):
        if stack:
            x, y = corner_of(index, len(stack) - 1)
            area = box(x, y, WIDTH, HEIGHT, "transparent", data_glow="")
            body += button(area, stack[-1].code, stack[-1].name, data_id=f"stack {index}")
    return Picture(body, table.width, table.height, table.text)


def _with_tree(table: Picture, so_far: Sequence[SearchEvent], here: SearchCall) -> Picture:
    if len(so_far) == 1:
        return table
    tree = draw_tree(list(so_far), len(so_far) - 1, lit=here)
    return side_by_side(table, replace(tree, text=_tree_in_words(so_far, here)))


def _tree_in_words(so_far: Sequence[SearchEvent], here: SearchCall) -> str:
    ended = [call for kind, call in so_far if kind != EventKind.ENTER and call.parent]
    given_up = "; ".join(in_order(line_to(call)) for call in ended if call.parent not in ended)
    return f"Played: {in_order(line_to(here)) or 'nothing'}. Given up: {given_up or 'nothing'}."

"""How questions about a student's own code show nodes, boards, positions and constraints."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle
from typing import Any

from cards.blackhole import Position
from cards.card import Card
from cards.linked import LinkedList, Node
from cards.members import Member
from cards.members.lists import ThreadedNode
from cards.members.threads import Threads
from cards.pairs import car, cdr, cons
from cards.trick import Trick
from cards.views import draw_board, draw_cards, draw_position, draw_threads
from cards.yukon.boards import (
    FOUNDATION,
    Board,
    Move,
    foundation,
    stack_numbers,
    stacks_of,
    suits,
    with_stack,
)
from cards.yukon.notation import board_text, stack_text
from course_engine.practice.drawing import draw_text
from course_engine.practice.own_code.subject import CHAIN, NODE, OwnCodeSubject, Value
from course_engine.practice.own_code.values import NUMBER, describe, sequence
from course_engine.widgets.picture import Picture, stacked


def _describe(value: Any) -> Value | None:
    if isinstance(value, Node):
        return _node(value.card)
    if isinstance(value, ThreadedNode):
        return _node(value.member)
    if isinstance(value, Member):
        return Value(repr(value), "member")
    if isinstance(value, Move):
        return _move(value)
    if isinstance(value, Board):
        return _board(value)
    if isinstance(value, Position):
        return _position(value)
    return _constraint(value) if type(value).__module__.startswith("cpmpy") else None


def _node(item: object) -> Value:
    is_real = isinstance(item, Card | Member)
    return Value(f"the node of {item!r}" if is_real else "a dummy node", NODE)


def _move(move: Move) -> Value:
    others = [Move(move.card, to) for to in (1, 2, 3, FOUNDATION) if to != move.to]
    items = [*filter(None, [describe(move.card)]), Value(str(move.to), "destination")]
    return Value(repr(move), "move", items, near=lambda: map(_move, others), item_word="part")


def _board(board: Board) -> Value:
    def inside() -> Iterator[Value]:
        piles = [pile for stack in stacks_of(board) for pile in stack]
        return filter(None, map(describe, piles + [foundation(board, s) for s in suits(board)]))

    def near() -> Iterator[Value]:
        for number, (down, up) in zip(stack_numbers(board), stacks_of(board), strict=True):
            if up:
                yield _board(with_stack(board, number, down, cdr(up)))
            if down and not up:
                yield _board(with_stack(board, number, cdr(down), cons(car(down), up)))
            if up and not cdr(up):
                yield _board(with_stack(board, number, cons(car(up), down), cdr(up)))

    stacks = [Value(stack_text(down, up), "stack") for down, up in stacks_of(board)]
    return Value(board_text(board), "board", stacks, inside, near, item_word="stack")


def _position(position: Position) -> Value:
    def near() -> Iterator[Value]:
        for index, stack in enumerate(position.stacks):
            if stack:
                after = position.after(index)
                yield from map(_position, [after, after._replace(hole=position.hole)])

    inside = [position.hole, *position.stacks]
    return Value(
        repr(position), "position", inside=lambda: filter(None, map(describe, inside)), near=near
    )


def _constraint(value: Any) -> Value | None:
    """Describe a variable, or a plain comparison. CPMpy rewrites anything more in its own way."""
    name = str(getattr(value, "name", ""))
    array, _, index = name.rstrip("]").partition("[")
    if index.isdecimal():
        return _variable(array, int(index))
    sides = list(map(describe, value.args)) if name in ("==", "!=") else []
    if len(sides) != 2 or not sides[0] or not sides[1] or sides[1].family != NUMBER:
        return None
    return _equation(sides[0], name, sides[1])


def _equation(left: Value, operator: str, right: Value) -> Value:
    def near() -> Iterator[Value]:
        for one, other in zip(left.near(), right.near(), strict=False):
            yield from (_equation(one, operator, right), _equation(left, operator, other))

    text = f"{left.text} {operator} {right.text}"
    return Value(text, "constraint", [left, right], near=near, item_word="side")


def _variable(array: str, index: int) -> Value:
    other = "card_at" if array == "step_of" else "step_of"
    near = [(array, index + 1), (array, index - 1), (other, index), (array, index + 2)]
    items = [Value(array, "array"), Value(str(index), "index")]
    return Value(
        f"{array}[{index}]",
        "variable",
        items,
        near=lambda: (_variable(name, n) for name, n in near if n >= 0),
        item_word="part",
    )


def _contents(value: object) -> Value | None:
    if isinstance(value, Node):
        return _covering(_chain(value, "card", "next"), "the whole chain that starts at {}")
    if isinstance(value, LinkedList):
        chain = _chain(value.head, "card", "next")
        tail = repr(value.tail.card) if isinstance(value.tail, Node) else "None"
        ends = [each.text for each in chain.items[::-1] if each.text != tail] if chain else []
        near = [Value(f"tail {each}", "tail") for each in [*ends[:1], "None"] if each != tail]
        end = Value(f"tail {tail}", "tail", near=lambda: near)
        return _covering(chain and _both(chain, end, "part"), "the chain and the `tail` of {}")
    if isinstance(value, Threads):
        by_name = _chain(value.first_by_name, "member", "next_by_name", "by name: ")
        by_city = _chain(value.first_by_city, "member", "next_by_city", "by city: ")
        both = by_name and by_city and _both(by_name, by_city, "thread")
        return _covering(both, "the order of both threads of {}")
    return None


def _covering(value: Value | None, extent: str) -> Value | None:
    return value and replace(value, extent=extent)


def _both(first: Value, second: Value, word: str) -> Value:
    def near() -> Iterator[Value]:
        for one, other in zip(first.near(), cycle([*second.near()] or [second]), strict=False):
            yield from (_both(one, second, word), _both(first, other, word))

    return Value(f"{first.text}; {second.text}", word, [first, second], near=near, item_word=word)


def _chain(node: Any, item: str, link: str, title: str = "") -> Value | None:
    """Describe the nodes from `node` on, unless they lead to something that is no node."""
    items: dict[object, Value] = {}
    while isinstance(node, Node | ThreadedNode) and node not in items:
        items[node] = _link(getattr(node, item))
        node = getattr(node, link)
    if isinstance(node, Node | ThreadedNode):
        end = f" → back to {items[node].text}"
    elif node is None:
        end = "" if title else " → None"
    else:
        return None
    if not items:
        return Value(f"{title}None", CHAIN)
    return sequence([*items.values()], title, " → ", end, CHAIN, "node")


def _link(item: object) -> Value:
    """Describe a node as a part of a chain."""
    text = repr(item) if isinstance(item, Card) else "dummy"
    inside = [_node(item), *filter(None, [describe(item)])]
    return Value(item.surname if isinstance(item, Member) else text, "link", inside=inside.copy)


def _draw(value: Any) -> Picture | None:
    if isinstance(value, Board):
        return draw_board(value, x_ray=True)
    if isinstance(value, Position):
        return draw_position(value)
    if isinstance(value, Trick):
        return draw_cards(value.deck())
    if isinstance(value, Threads):
        return draw_threads(value)
    if type(value).__module__ != "cards.blackhole.model":  # which is slow to import
        return None
    numbers = ", ".join(f"{value.card(n)!r} is {n}" for n in range(value.size))
    facts = f"size {value.size}, ranks {value.ranks}, stacks {value.stacks}\n{numbers}"
    return stacked(draw_position(value.position), draw_text(facts, is_code=True))


def _marks(call: str) -> Iterator[str]:
    """Yield what stands out in a call: a king, an ace, a face-down card, a move home, one card."""
    yield from re.findall(r"\b[KA](?=[CDHS]\b)|<(?=\w[CDHS])|\bF\b", call)
    piles = re.findall(r'(?:chain|List)\("(.*?)"', call)
    yield from (f"one card in pile {n}" for n, pile in enumerate(piles) if " " not in pile)


SUBJECT = OwnCodeSubject(
    describe=_describe,
    contents=_contents,
    draw=_draw,
    marks=_marks,
    not_by_hand=("autoplay", "opening_board", "sample", "shuffled", "small_deal"),
    unspecified=(
        "all_cards",
        "canonical",
        "foundation_moves",
        "legal_moves",
        "moves",
        "moves_onto",
        "possible_moves",
    ),
)

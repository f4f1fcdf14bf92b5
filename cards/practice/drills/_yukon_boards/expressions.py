"""Expressions on pairs and on boards, each with what a student must see to work it out."""

import ast
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from cards.card import Card
from cards.practice.drills._yukon_shared import value_of
from cards.views import Picture, draw_cards, draw_pairs
from course_engine.practice.problems import Slide

# Ways to join the lists `x` and `y`, and what each makes.
JOINS = {
    "cons(car({x}), {y})": "one card in front of a list",
    "cons({x}, {y})": "a list whose first item is itself a list",
    "append({x}, {y})": "one list with all the cards of two",
    "cons(car({x}), car({y}))": "a pair of two cards, which is not a list",
    "cons(car({x}), cons({y}, NIL))": "a list whose second item is itself a list",
}


class Reading(NamedTuple):
    """An expression, another that is mistaken for it, and why the two differ."""

    code: str
    mistaken: str
    objection: str


def reading(rng: Random) -> Reading:
    """Return an expression on a board of three stacks."""
    number = rng.randint(1, 3)
    selector = rng.choice(["face_up", "face_up", "face_down"])
    pile = f"{selector}(board, {number})"
    item = "`car` gives an item, and not a list that holds it."
    readings = [
        Reading(f"car({pile})", f"make_list(car({pile}))", item),
        Reading(f"car(cdr({pile}))", f"make_list(car(cdr({pile})))", item),
        Reading(
            f"cdr({pile})",
            f"car(cdr({pile}))",
            "`cdr` gives the whole list of the rest, and not the second item.",
        ),
    ]
    if number < 3:
        both = "append(face_up(board, {0}), face_down(board, {0}))"
        from_one = f"Stacks are numbered from 1. That is from stack {number + 1}."
        readings += [
            Reading(pile, f"{selector}(board, {number + 1})", from_one),
            Reading(both.format(number), both.format(number + 1), from_one),
        ]
    return rng.choice(readings)


def calls_in(expression: str) -> Iterator[str]:
    """Yield the calls in an expression, in the order in which Python makes them."""
    node = ast.parse(expression, mode="eval").body
    if isinstance(node, ast.Call):
        for argument in node.args:
            yield from calls_in(ast.unparse(argument))
        yield expression


def worked_out(expression: str, **names: object) -> list[Slide]:
    """Return a slide for each call in an expression, with what it gives."""
    return [(call, _drawn(value_of(call, **names))) for call in calls_in(expression)]


def _drawn(value: object) -> Picture:
    return draw_cards([value]) if isinstance(value, Card) else draw_pairs(value)

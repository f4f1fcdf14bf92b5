"""Drills for 04_yukon_boards."""

from collections.abc import Callable, Iterator
from itertools import product
from random import Random
from typing import Any

from cards.card import Card, card
from cards.pairs import NIL, List, Pair, car, cdr, list_from
from cards.practice.drills import (
    ByHand,
    Choice,
    Code,
    Drills,
    FindBug,
    Step,
    Unsuitable,
    choice,
    mistakes_in,
    planted_bug,
)
from cards.practice.drills._some_cards import any_cards
from cards.practice.drills._yukon_boards.barrier import READERS
from cards.practice.drills._yukon_boards.expressions import JOINS, calls_in, reading, worked_out
from cards.practice.drills._yukon_boards.recursion import PICKS, RECURSIVE, Pick
from cards.practice.drills._yukon_pairs import NumberedPairs, pairs_in
from cards.practice.drills._yukon_shared import (
    NAMES,
    TOP_IS_LOWEST,
    X_RAY,
    dealt,
    list_code,
    pictured,
    value_of,
)
from cards.views import draw_pairs
from cards.yukon import face_down, face_up
from cards.yukon.boards import Board
from course_engine.practice.problems import Slide
from course_engine.practice.run_code import run

drill = Drills("04_yukon_boards")

_PAIRS = "Work out car, cdr and cons"
_RECURSION = "Follow a recursion on a list"
_SELECTORS = "Read a board through its selectors"


@drill(
    "Join two lists of pairs",
    skill=_PAIRS,
    minutes=1.5,
    mistakes=["builds a pair that is no list", "nests its lists", "passes the wrong sort of thing"],
)
def join_two_lists(rng: Random) -> Choice:
    """The options are two ways to join, each with two counts of `cdr`. Any may be the one asked."""
    x = rng.choice(["a", "cdr(a)"])
    ys = rng.choice([["b", "cdr(b)"], ["cdr(b)", "cdr(cdr(b))"]])
    cards = any_cards(rng, 6)
    a = cards[: 2 + x.count("cdr")]
    b = cards[3 : 5 + ys[0].count("cdr")]
    lists = {"a": list_from(a), "b": list_from(b)}
    (join, y), *others = rng.sample([*product(rng.sample([*JOINS], 2), ys)], 4)
    expression = join.format(x=x, y=y)
    second = f"`{y}` is {value_of(y, **lists)}"
    wrong = []
    for other_join, other_y in others:
        other = other_join.format(x=x, y=other_y)
        objection = f"That is what `{other}` makes."
        if other_join != join:
            objection += f" It is {JOINS[other_join]}, but this code makes {JOINS[join]}."
        if other_y != y:
            objection += f" Each `cdr` drops one card, so {second}."
        wrong.append((draw_pairs(value_of(other, **lists)), objection))
    return choice(
        rng,
        ask="Which picture shows the value of the last line? A slash stands for `NIL`.",
        given=[Code(f"a = {list_code(a)}\nb = {list_code(b)}\n{expression}")],
        right=draw_pairs(value_of(expression, **lists)),
        wrong=wrong,
        why=f"`{x}` is {value_of(x, **lists)}, and {second}. The last line makes {JOINS[join]}.",
        played=[("The two lists", draw_pairs(**lists)), *worked_out(expression, **lists)],
    )


@drill("Follow car and cdr", skill=_PAIRS, minutes=1.5, mistakes=["returns a list"])
def follow_car_and_cdr(rng: Random) -> ByHand:
    """A list with lists inside it, and four or five calls that lead to one of its cards."""
    tree = _nested_list(rng, iter(any_cards(rng, 27)), depth=2)
    if not 7 <= len([*pairs_in(tree)]) <= 9:
        raise Unsuitable
    drawing = NumberedPairs(tree=tree)
    routes = [route for route in _routes(tree, "tree") if route.count("car") >= 2]
    routes = [route for route in routes if 4 <= route.count("(") <= 5]
    if not routes or drawing.draw().height > 270:
        raise Unsuitable
    expression = rng.choice(routes)
    calls = [*calls_in(expression)]
    values = [value_of(each, tree=tree) for each in ["tree", *calls]]
    story = ", ".join(
        f"`{call[:3]}` gives {drawing.name(value)}"
        for call, value in zip(calls, values[1:], strict=True)
    )
    return ByHand(
        ask=f"Work out `{expression}`, one call at a time, in the order in which Python makes "
        "the calls. The pairs are numbered, and a slash stands for `NIL`.",
        on_paper=f"Write {len(calls)} entries, in that order. Each is what one call gives: a "
        "pair's number, or a card.",
        printed=drawing.draw(),
        steps=[_call_step(drawing, call, values[n]) for n, call in enumerate(calls)],
        end=drawing.draw([drawing.number(value) for value in values]),
        why=f"Start from `tree`, which is pair 1, and work outwards: {story}.",
    )


def _nested_list(rng: Random, deck: Iterator[Card], depth: int) -> Any:
    return list_from(
        _nested_list(rng, deck, depth - 1) if depth and rng.random() < 0.5 else next(deck)
        for _ in range(rng.randint(depth or 1, 3))
    )


def _routes(thing: object, expression: str) -> Iterator[str]:
    """Yield an expression for each card inside `thing`, which is the value of `expression`."""
    if isinstance(thing, Pair):
        yield from _routes(car(thing), f"car({expression})")
        yield from _routes(cdr(thing), f"cdr({expression})")
    elif thing is not NIL:
        yield expression


def _call_step(drawing: NumberedPairs, call: str, start: Pair) -> Step:
    name = call[:3]
    halves = {"car": car(start), "cdr": cdr(start)}
    value = halves[name]
    gives_card = isinstance(value, Card)
    half = "first" if name == "car" else "second"

    def explain(answer: str) -> str:
        chosen = card(answer) if gives_card else drawing.pairs[answer]
        words = f"The innermost call left is `{call}`. It reads the {half} half of "
        words += f"{drawing.name(start)}."
        for other, held in halves.items():
            if other != name and held is chosen:
                return f"That is the `{other}` of {drawing.name(start)}. {words}"
        return words

    number = drawing.number(value)
    return Step(
        ask=f"Which {'card' if gives_card else 'pair'} does the next call give?",
        picture=drawing.draw([drawing.number(start)], Card if gives_card else Pair),
        right={value.code: repr(value)} if gives_card else {number: number},
        explain=explain,
    )


@drill("Mend a recursion", skill=_RECURSION, minutes=2, mistakes=mistakes_in(RECURSIVE))
def mend_a_recursion(rng: Random) -> FindBug:
    """One of five recursive procedures, with one bug."""
    return planted_bug(rng, RECURSIVE, NAMES)


@drill(
    "Predict a recursion",
    skill=_RECURSION,
    minutes=2,
    mistakes=["changes the order", "does not stop early"],
)
def predict_a_recursion(rng: Random) -> Choice:
    """The options come from versions that differ in their `return` lines. Any may be shown."""
    cards = any_cards(rng, 5)
    limit = rng.randint(5, 8)
    test = rng.choice(['color == "red"', 'color == "black"', f"rank > {limit}", f"rank < {limit}"])
    predicate = f"lambda one: one.{test}"
    passing = list_from(filter(value_of(predicate), cards))
    source = f"cards = {list_code(cards)}\npick({predicate}, cards)"
    shown, *others = versions = rng.sample(PICKS, 4)
    if not 2 <= len([*passing]) <= 3:
        raise Unsuitable
    results = {version: value_of(f"{version.code}\n{source}") for version in versions}
    played = _returns(shown, source)
    if NIL in results.values() or len(played) < 2:
        raise Unsuitable
    if sum(all(one in passing for one in result) for result in results.values()) < 2:
        raise Unsuitable  # the test alone would single an option out
    ranks = " An ace has rank 1, and a king has rank 13." if "rank" in test else ""
    does = f"At a card that passes, this code {shown.if_passes.does}. "
    does += f"At one that fails, it {shown.if_not.does}."
    return choice(
        rng,
        ask=f"What does the last line give?{ranks}",
        given=[Code(f"{shown.code}\n\n{source}")],
        right=repr(results[shown]),
        wrong=[(repr(results[each]), f"That is {each.gives}. {does}") for each in others],
        why=f"The cards that pass the test are {passing}. {does} So it gives {shown.gives}.",
        played=played,
    )


def _returns(version: Pick, source: str) -> list[Slide]:
    """Return a slide for each call of `pick`, in the order in which they return."""
    names = dict(NAMES)
    pick = run(f"{version.code}\npick", names)
    assert callable(pick)
    slides = []

    def watched(test: Callable[[Card], bool], cards: List) -> object:
        result = pick(test, cards)
        words = f"The call on {cards} returns {result}"
        slides.append((words, draw_pairs(cards=cards, result=result)))
        return result

    names["pick"] = watched
    run(source, names)
    return slides


@drill("Ask the selectors", skill=_SELECTORS, minutes=1, mistakes=["takes the deepest card"])
def ask_the_selectors(rng: Random) -> Choice:
    """The wrong options read the lists from the bottom up, misread the expression, or do both."""
    shape = [(rng.randint(1, 2), rng.randint(2, 3)) for _ in range(3)]
    board = dealt(any_cards(rng, 15), shape)
    code, mistaken, objection = reading(rng)
    selected = next(calls_in(code))
    pile = value_of(selected, board=board)
    if len([*pile]) < 2:
        raise Unsuitable

    def option(expression: str, **selectors: object) -> str:
        return repr(value_of(expression, board=board, **selectors))

    upside_down = {"face_up": _backwards(face_up), "face_down": _backwards(face_down)}
    order = f"A list has its top card first, so `{selected}` is {pile}."
    return choice(
        rng,
        ask=f"The picture shows `board`. What is `{code}`?\n\n{TOP_IS_LOWEST} {X_RAY}",
        given=[pictured(board, x_ray=True)],
        right=option(code),
        wrong=[
            (option(code, **upside_down), f"That reads from the bottom up. {order}"),
            (option(mistaken), objection),
            (option(mistaken, **upside_down), f"{objection} {order}"),
        ],
        why=order if code == selected else f"{order} So the whole gives {option(code)}.",
        played=[
            (f"{selected} is read from the top down", pictured(board, pile, x_ray=True)),
            *worked_out(code, board=board),
        ],
    )


def _backwards(selector: Callable[[Board, int], List]) -> Callable[[Board, int], List]:
    return lambda board, number: list_from(reversed([*selector(board, number)]))


@drill("Stay above the barrier", skill=_SELECTORS, minutes=1.5, mistakes=mistakes_in(READERS))
def stay_above_the_barrier(rng: Random) -> FindBug:
    """Each bug works on a full board made of pairs, and fails on a small one that is not."""
    return planted_bug(rng, READERS, NAMES)

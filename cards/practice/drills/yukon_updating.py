"""Drills for 06_yukon_updating."""

from collections.abc import Sequence
from itertools import product
from random import Random

from cards.card import Card
from cards.pairs import Pair, car, length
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
from cards.practice.drills._yukon_causes import MAKES_WRONG_BOARD
from cards.practice.drills._yukon_pairs import NumberedPairs
from cards.practice.drills._yukon_shared import (
    NAMES,
    NO_RANK,
    TOP_IS_LOWEST,
    dealt,
    pictured,
    value_of,
)
from cards.practice.drills._yukon_table import showing
from cards.practice.drills._yukon_updating.by_hand import only_move_of_a_card, steps_of
from cards.practice.drills._yukon_updating.moving import (
    Stages,
    one_move,
    playable_board,
    slips_in_landing,
    slips_in_leaving,
    with_cards,
)
from cards.practice.drills._yukon_updating.rebuilding import Rebuild, rebuild
from cards.practice.drills._yukon_updating.steps import (
    CONVENTIONS,
    DISCARDS,
    KEEPS,
    OPERATIONS,
    RESTARTS,
    WITHOUT_TOP,
)
from cards.views import Picture, draw_pairs
from cards.yukon import face_up
from cards.yukon.boards import Board, as_board

drill = Drills("06_yukon_updating")

_MOVING = "Make a Yukon move"
_SHARING = "Rebuild the front of a list, and share the back"
_STEPS = "Pass each new board on"


@drill(
    "Make two moves",
    skill=_MOVING,
    minutes=2,
    mistakes=[
        "leaves the card behind",
        "names a card that rode along",
        "names a card that turned up",
    ],
)
def make_two_moves(rng: Random) -> ByHand:
    """The second move involves a stack that the first has changed. One or both turn a card up."""
    board = playable_board(rng)
    first = Stages(board, only_move_of_a_card(rng, board))
    second = Stages(first.after, only_move_of_a_card(rng, first.after))
    one, other = first.move.card, second.move.card
    follows = second.move.to == first.source or second.source in (first.source, first.move.to)
    if other in (one, first.turned) or not follows or not (first.turned or second.turned):
        raise Unsuitable
    if not 3 <= len(first.moving + second.moving) <= 6:
        raise Unsuitable
    return ByHand(
        ask=f"On this Yukon board, move the {one}. On the board that results, move the {other}. "
        f"Each has just one legal destination when its turn comes.\n\n{CONVENTIONS} "
        f"{NO_RANK}",
        on_paper="For each move, write all the cards that move (in any order), where they go, and "
        "the card that turns up, or “none”.",
        steps=[*steps_of(first), *steps_of(second)],
        end=pictured(second.after, x_ray=True),
        why=f"{first.travel} {first.turning} {second.travel} {second.turning}",
    )


@drill(
    "The board after a move",
    skill=_MOVING,
    minutes=1.5,
    mistakes=[*MAKES_WRONG_BOARD, "reverses a part"],
)
def board_after_a_move(rng: Random) -> Choice:
    """The wrong boards have a slip in the stack that is left, in the other, or in both."""
    stages = one_move(rng)
    to = int(stages.move.to)
    *leaving, left_wrong = rng.choice([*slips_in_leaving(stages)])
    *landing, landed_wrong = rng.choice([*slips_in_landing(stages, to)])
    left = with_cards(stages.after, stages.source, *leaving)

    def drawn(board: Board, lit: Sequence[Card] = ()) -> Picture:
        return pictured(board, lit, x_ray=True)

    return choice(
        rng,
        ask=f"The {stages.move.card} moves to stack {to} of this Yukon board. Which board results?"
        f"\n\n{CONVENTIONS}",
        given=[drawn(stages.before)],
        right=drawn(stages.after),
        wrong=[
            (drawn(left), left_wrong),
            (drawn(with_cards(stages.after, to, *landing)), landed_wrong),
            (drawn(with_cards(left, to, *landing)), f"{left_wrong} {landed_wrong}"),
        ],
        why=f"{stages.travel} {stages.turning}",
        played=[
            (stages.travel, drawn(stages.before, stages.moving)),
            (f"They land on stack {to}, in the same order.", drawn(stages.landed, stages.moving)),
            (stages.turning, drawn(stages.after, [stages.turned] if stages.turned else [])),
        ],
    )


@drill("How many new pairs?", skill=_SHARING, minutes=1.5)
def count_new_pairs(rng: Random) -> Choice:
    """The wrong counts copy everything, change an old pair, or rebuild the wrong end."""
    made = rebuild(rng)
    total = length(made.result)
    shared = len(made.shared)
    count = total - shared
    old_cards = [one for each in made.old.values() for one in each]
    strangers = sum(one not in old_cards for one in made.result)
    wrong = {
        count + 1: "That is one too many: `cdr` makes no pair, and `NIL` is not one.",
        count - 1: "That is one too few: a pair can be new, and yet hold an old card.",
        shared: "That is how many of its pairs are old ones.",
        strangers: "That counts only cards that are new. But no old pair's `cdr` can be changed.",
        total: "That is every pair of `result`. But the back of it is shared, and not copied.",
    }
    return choice(
        rng,
        ask="The picture shows the pairs that exist at first. How many new pairs does this code "
        "make?",
        given=[Code(made.code), draw_pairs(**made.old)],
        right=Code(str(count)),
        wrong=[(Code(str(n)), f"{slip} {made.how}") for n, slip in wrong.items()],
        why=f"{made.how} {_sharing(made)}",
        played=[
            ("At first", draw_pairs(**made.old)),
            (f"New pairs: {count}. Shared: {shared}.", draw_pairs(**made.old, result=made.result)),
        ],
    )


@drill("Mark the shared pairs", skill=_SHARING, minutes=1.5)
def mark_shared_pairs(rng: Random) -> ByHand:
    """Only the old lists are drawn, since a picture of the new one would give it away."""
    made = rebuild(rng)
    drawing = NumberedPairs(**made.old)
    shared = [drawing.number(pair) for pair in made.shared]

    def explain(number: str) -> str:
        one = car(drawing.pairs[number])
        if number in shared:
            return f"`result` runs into pair {shared[0]}, and from there on it shares every pair."
        if one in made.result:
            return f"The {one} is in `result`, but in a new pair. {made.how}"
        return f"The {one} is not in `result` at all."

    step = Step(
        ask="Mark each pair that the result shares.",
        picture=lambda found, held: drawing.draw(found, Pair),
        right={number: number for number in shared},
        explain=explain,
        every=True,
    )
    return ByHand(
        ask="The picture shows the pairs that exist before this code runs. Which of these very "
        "pairs does the list `result` share? There may be none.",
        on_paper="Write their numbers, in any order, or “none”.",
        given=[Code(made.code)],
        steps=[step],
        end=draw_pairs(**made.old, result=made.result),
        why=f"{made.how} {_sharing(made)}",
    )


def _sharing(made: Rebuild) -> str:
    shared = made.shared[0] if made.shared else "nothing"
    return f"So `result` is {made.result}, and it shares {shared}."


@drill("Which steps count?", skill=_STEPS, minutes=1.5)
def which_steps_count(rng: Random) -> Choice:
    """Each step keeps its board, discards it or starts again. Any option's code may be shown."""
    board = dealt(any_cards(rng, 6), [(0, 2)] * 3)
    numbers = rng.sample([1, 2, 3], 3)
    tops = [car(face_up(board, number)) for number in numbers]
    programs = [(RESTARTS, *later) for later in product([KEEPS, DISCARDS, RESTARTS], repeat=2)]
    programs = [programs[0], *rng.sample(programs[1:], 3)]  # the first keeps every step
    rng.shuffle(programs)

    def lines_of(program: Sequence[str]) -> list[str]:
        return [step.format(number) for step, number in zip(program, numbers, strict=False)]

    def result_of(program: Sequence[str]) -> Board:
        source = "\n".join([WITHOUT_TOP, *lines_of(program), "result"])
        return as_board(value_of(source, board=board))

    shown, *others = programs
    result = result_of(shown)
    fates = {top: _fate(shown, n, top) for n, top in enumerate(tops)}

    def objection(other: Board) -> str:
        differing = set(showing(other)) ^ set(showing(result))
        return " ".join(fate for top, fate in fates.items() if top in differing)

    return choice(
        rng,
        ask="The picture shows `board`. What is `result` after these three lines?\n\n"
        "`without_top(board, number)` returns a board with the top card of that stack taken away. "
        f"{TOP_IS_LOWEST}",
        given=[pictured(board), Code("\n".join(lines_of(shown)))],
        right=pictured(result),
        wrong=[(pictured(o), objection(o)) for o in map(result_of, others) if o != result],
        why=" ".join(fates.values()),
        played=[
            (f"Line {n} is {line}. Now result is:", pictured(result_of(shown[:n])))
            for n, line in enumerate(lines_of(shown), 1)
        ],
    )


def _fate(program: Sequence[str], index: int, top: Card) -> str:
    """Say what comes of one step, which takes `top` away."""
    takes = f"Line {index + 1} takes the {top} away"
    if program[index] == DISCARDS:
        return f"{takes}, but its board is not kept."
    if RESTARTS in program[index + 1 :]:
        again = program.index(RESTARTS, index + 1) + 1
        return f"{takes}, but line {again} starts again from `board`, which still has it."
    return f"{takes}, and that lasts."


@drill("Mend a change of board", skill=_STEPS, minutes=2, mistakes=mistakes_in(OPERATIONS))
def mend_a_change(rng: Random) -> FindBug:
    """One of four operations that take two steps or more, with one bug."""
    return planted_bug(rng, OPERATIONS, NAMES)

"""Drills for 05_yukon_moves."""

from collections.abc import Iterable, Sequence
from random import Random

from cards.card import Card, card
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
from cards.practice.drills._some_cards import any_cards, listed
from cards.practice.drills._yukon_causes import LISTS_WRONG_MOVES, MISSES_A_VERSION
from cards.practice.drills._yukon_moves.claims import CLAIMS, MISTAKES
from cards.practice.drills._yukon_moves.gathering import GATHERERS, GATHERINGS, JOINS, TOP_FIRST
from cards.practice.drills._yukon_moves.puzzles import (
    crowded_board,
    is_covered,
    near_misses,
    why_legal,
)
from cards.practice.drills._yukon_moves.wrong_versions import WRONG_VERSIONS, board_of, cast
from cards.practice.drills._yukon_shared import (
    NAMES,
    NO_RANK,
    NOTATION,
    TOP_IS_LOWEST,
    dealt,
    pictured,
    value_of,
)
from cards.practice.drills._yukon_table import draw_table, place_of, showing
from cards.views import Picture, draw_pairs
from cards.yukon import FOUNDATION, Move
from cards.yukon.referee import after_move, legal_moves, why_not
from course_engine.widgets.picture import caption, stacked

drill = Drills("05_yukon_moves")

_MOVES = "Tell which Yukon moves are legal"
_GATHERING = "Gather one list from every stack"
_TESTS = "Write tests that can fail"
_HAS_CARDS = "def has_cards(pile):\n    return not is_null(pile)\n\n"


@drill("Find every move", skill=_MOVES, minutes=2, mistakes=LISTS_WRONG_MOVES)
def find_every_move(rng: Random) -> ByHand:
    """Three or four legal moves, of which a covered card has one, among moves that nearly are."""
    board = crowded_board(rng)
    moves = [*legal_moves(board)]
    if not 3 <= len(moves) <= 4 or not any(is_covered(board, move.card) for move in moves):
        raise Unsuitable
    right = {f"{move.card.code}:{move.to}": repr(move) for move in moves}

    def picture(found: Sequence[str], held: str) -> Picture:
        lifted = [one for one in showing(board) if one.code == held]
        table = draw_table(board, cards=lifted or showing(board), places=True, lit=lifted)
        return stacked(table, caption(", ".join(right[each] for each in found)))

    def explain(answer: str) -> str:
        first, second = answer.split(":")
        to = place_of(second)
        if place_of(first) or to is None:
            return "Choose a card first, and then a stack or a foundation."
        move = Move(card(first), to)
        return why_not(board, move) or why_legal(board, move)

    step = Step(
        ask="For each move, pick the card and then its destination.",
        picture=picture,
        right=right,
        explain=explain,
        every=True,
        two_clicks=True,
    )
    return ByHand(
        ask=f"Find every legal move on this Yukon board.\n\n{TOP_IS_LOWEST} {NO_RANK}",
        on_paper="Write each move as a card and a stack's number, or F for a foundation. "
        "Any order will do.",
        steps=[step],
        end=stacked(pictured(board, [move.card for move in moves]), caption(step.written)),
        why="Ask of each destination which cards could come there. A covered card may go to "
        f"another stack, but not home. That gives {listed(moves)}.",
    )


@drill("Which move is legal?", skill=_MOVES, minutes=1.5)
def which_move_is_legal(rng: Random) -> Choice:
    """Each wrong option breaks a different rule, and only that one."""
    board = crowded_board(rng)
    legal = [*legal_moves(board)]
    wrong = [rng.choice(moves) for moves in near_misses(board).values()]
    if not legal or len(wrong) < 3:
        raise Unsuitable
    move = rng.choice(legal)
    wrong = rng.sample(wrong, 3)
    if len({each.card for each in [move, *wrong]}) < 4:  # a repeated card would be a clue
        raise Unsuitable
    played = [
        (f"{each}? {why_not(board, each)}", pictured(board, lit=[each.card])) for each in wrong
    ]
    played.append((f"{move} is legal", pictured(board, lit=[move.card])))
    played.append((f"After {move}", pictured(after_move(board, move), lit=[move.card])))
    return choice(
        rng,
        ask="Just one of these four moves is legal on this Yukon board. Which?"
        f"\n\n{TOP_IS_LOWEST} {NO_RANK}",
        given=[pictured(board)],
        right=_spelled(move),
        wrong=[(_spelled(each), why_not(board, each)) for each in wrong],
        why=why_legal(board, move),
        played=played,
    )


def _spelled(move: Move) -> str:
    return f"{move.card} {'goes home' if move.to == FOUNDATION else f'to stack {move.to}'}"


@drill("Map, and then what?", skill=_GATHERING, minutes=2, mistakes=["nests its lists"])
def map_and_then_what(rng: Random) -> Choice:
    """The options come from last lines that join, filter or only map. Any may be shown."""
    board = dealt(any_cards(rng, 9), [(0, size) for size in rng.sample([2, 2, 3], 3)])
    color = rng.choice(["red", "black"])
    in_stack = (
        "def in_stack(n):\n"
        f'    return keep(lambda one: one.color == "{color}", face_up(board, n))\n\n'
    )

    def code_for(line: str) -> str:
        helper = _HAS_CARDS if "has_cards" in line else ""
        return f"{in_stack}{helper}numbers = stack_numbers(board)\n{line}"

    lines = rng.sample([*GATHERINGS], 4)
    by_stack = value_of(code_for("map_list(in_stack, numbers)"), board=board)
    sizes = sorted(len([*pile]) for pile in by_stack)
    if sizes[0] or not sizes[1] or sizes[2] < 2:
        raise Unsuitable
    results = {line: value_of(code_for(line), board=board) for line in lines}
    line, *others = lines
    joins = f" {JOINS}" if "append_all" in line else ""
    gives = f"The last line gives {GATHERINGS[line]}."
    played = [
        (f"in_stack({number}) is {pile}", pictured(board, lit=pile))
        for number, pile in enumerate(by_stack, 1)
    ]
    return choice(
        rng,
        ask=f"The picture shows `board`. What does the last line give?\n\n{TOP_FIRST}{joins}",
        given=[pictured(board), Code(code_for(line))],
        right=repr(results[line]),
        wrong=[(repr(results[o]), f"That is {GATHERINGS[o]}. {gives}") for o in others],
        why=f"For the three stacks, `in_stack` gives {listed(by_stack)}. {gives}",
        played=[*played, (f"The result is {results[line]}", draw_pairs(results[line]))],
    )


@drill("Mend a search of the stacks", skill=_GATHERING, minutes=2, mistakes=mistakes_in(GATHERERS))
def mend_a_gathering(rng: Random) -> FindBug:
    """One of three procedures that join a list for each stack or card, with one bug."""
    return planted_bug(rng, GATHERERS, NAMES)


@drill("Which board catches the bug?", skill=_TESTS, minutes=2, mistakes=MISSES_A_VERSION)
def catch_a_wrong_version(rng: Random) -> Choice:
    """Each wrong option lacks one thing that the bug needs in order to show."""
    version = rng.choice(WRONG_VERSIONS)
    cards = cast(rng)
    board = board_of(rng.choice(version.catches), cards)
    legal = _in_words(legal_moves(board))
    got = _in_words(version.moves(board))
    wrong = []
    played = []
    for letters in rng.sample([*version.misses], 3):
        other = board_of(letters, cards)
        both = _in_words(legal_moves(other))
        if both != _in_words(version.moves(other)):
            raise Unsuitable
        reason = version.misses[letters].format(**cards)
        wrong.append((pictured(other), f"{reason} Both versions list {both}."))
        played.append((f"It gets through: both versions list {both}", pictured(other)))
    if legal == got:
        raise Unsuitable
    return choice(
        rng,
        ask=f"A version of `possible_moves` {version.does}. It has no other bug. You will assert "
        f"that it lists just the legal moves of one board. Which board catches it?\n\n"
        f"{TOP_IS_LOWEST}",
        right=pictured(board),
        wrong=wrong,
        why=f"On that board a right version lists {legal}, and the wrong one lists {got}.",
        played=[*played, (f"Caught: it lists {got}, and should list {legal}", pictured(board))],
    )


def _in_words(moves: Iterable[Move]) -> str:
    return listed(sorted(set(map(repr, moves))) or ["nothing"])


@drill(
    "Mend a test",
    skill=_TESTS,
    minutes=2,
    mistakes=MISTAKES,
)
def mend_a_test(rng: Random) -> FindBug:
    """Five claims about a list of moves. One of them cannot fail, or can fail on right code."""
    cards = cast(rng)
    cards["a"] = Card(1, rng.choice("CDHS"))
    stacks = rng.sample(["a n", "t", "u", "s"], 4)
    number = {stack: n for n, stack in enumerate(stacks, 1)}
    moves = {"legal": "t", "other": "u", "illegal": "s"}
    gaps = {name: f"{cards['n'].code} {number[to]}" for name, to in moves.items()}
    gaps |= {"ace": cards["a"].code, "king": cards["k"].code, "spare": cards["x"].code}
    claims = rng.sample(CLAIMS, 5)
    chosen = rng.choice(claims)
    faulty, flaw = rng.choice([*chosen.spoiled.items()])
    notation = " | ".join(" ".join(cards[each].code for each in stack.split()) for stack in stacks)
    opening = [
        "def test_moves(possible_moves):",
        f'    board = make_board("{notation}")',
        "    moves = possible_moves(board)",
    ]
    lines = [faulty if claim is chosen else claim.sound for claim in claims]
    notes = {
        len(opening) + n: f"It fails only on a wrong version, such as one that {claim.fails_on}."
        for n, claim in enumerate(claims, 1)
        if claim is not chosen
    }
    return FindBug(
        ask="Judge each of lines 4 to 8 on its own. Each should pass on every right version of "
        "`possible_moves`, and fail on some wrong list of moves. Which line does not do both?"
        "\n\n"
        "A right version may list the moves in any order. It may list or leave out a king's move "
        f"from the very bottom of a stack, or to a second empty stack. {NOTATION}",
        lines=[*opening, *(f"    {line.format(**gaps)}" for line in lines)],
        line=len(opening) + 1 + claims.index(chosen),
        mended=f"    {chosen.sound.format(**gaps)}",
        notes=notes,
        why=flaw.why,
        mistakes=flaw.mistakes,
    )

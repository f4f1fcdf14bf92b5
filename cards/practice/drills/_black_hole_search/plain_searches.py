"""Searches with no memo, and their usual bugs."""

from functools import partial
from random import Random

from cards.blackhole import Position
from cards.practice.drills import Bug, Sample
from cards.practice.drills._black_hole_search import positions
from cards.practice.drills._black_hole_search.cases import AFTER, on_position

_UNCHANGED = "A position never changes, so each turn of the loop starts from the same one."
_EVERY_STACK = Bug(
    "position.playable()",
    "range(len(position.stacks))",
    "That tries every stack, even an empty one or one whose top card does not fit. `after` does "
    "not test the move.",
)
_FIRST_MOVE_ONLY = Bug(
    "position.playable()",
    "position.playable()[:1]",
    "That tries only the leftmost move. When it fails, the search must go back and try the next.",
)


def _any_game(rng: Random) -> Position:
    deal = rng.choice([positions.winnable, positions.scattered])
    return deal(rng, positions.run_of_ranks(rng, 4), 5, 3)


def _rising_game(rng: Random) -> Position:
    """Return a game that can be won by going up, often from the king to the ace."""
    lowest = rng.randint(7, 13)
    hole, *cards = positions.with_suits(rng, [(lowest + n - 1) % 13 + 1 for n in range(6)])
    return positions.dealt(rng, hole, cards, 3)


_CAN_PLAY = Sample(
    "`can_play(position, one)` should return whether some run of legal moves brings the card "
    "`one` into the hole.",
    f"""
def can_play(position, one):
    if position.hole == one:
        return True
    found = False
    for index in position.playable():
        following = position.after(index)  # {_UNCHANGED}
        found = found or can_play(following, one)  # One move that leads to the card is enough.
    return found
""",
    partial(on_position, _any_game, 'can_play(position, card("{card}"))'),
    [
        Bug(
            "position.hole == one",
            "position.hole.rank == one.rank",
            "A twin has the same rank, but it is another card. This question is about `one` "
            "itself.",
        ),
        Bug(
            "position.hole == one",
            "position.is_won()",
            "That is when `backtrack` stops. This search has succeeded as soon as `one` is in the "
            "hole, even if cards are left.",
        ),
        _EVERY_STACK,
        _FIRST_MOVE_ONLY,
        Bug(
            "can_play(following, one)",
            "following.hole == one",
            "That looks only one move ahead. The same question must be asked of `following`.",
        ),
        Bug(
            "found = found or",
            "return",
            "That returns as soon as the first move has been tried, even if it failed. A position "
            "is given up only after every move.",
            ["returns too early"],
        ),
        Bug(
            "found = found or",
            "found =",
            "Each turn of the loop forgets the one before, so only the last move counts.",
        ),
        Bug(
            "found = found or can_play",
            "can_play",
            "The call's answer is thrown away. A `return` deep in the search goes back only to the "
            "call that made it, which must pass it on.",
            ["does not return a recursive result"],
        ),
        Bug(
            "found = False",
            "found = True",
            "That takes a dead end for a success. Until a move leads to the card, it has not been "
            "found.",
            ["counts dead ends"],
        ),
    ],
)

_DIG = Sample(
    "`dig(position, n)` should return the first list of cards that it finds whose play empties the "
    "stack with index `n`, or None if there is none. It tries the stacks from the left, and the "
    "first has index 0. In an `if`, None counts as false, and so does an empty Python list.",
    f"""
def dig(position, n):
    if len(position.stacks[n]) == 0:
        return []  # If the stack is empty already, no card need be played.
    for index in position.playable():
        following = position.after(index)  # {_UNCHANGED}
        rest = dig(following, n)
        if rest is not None:
            return [following.hole, *rest]
    return None
""",
    partial(on_position, _any_game, "dig(position, {n})"),
    [
        Bug(
            "len(position.stacks[n]) == 0",
            "position.is_won()",
            "That waits until every stack is empty. Only the stack with index `n` has to be.",
        ),
        _FIRST_MOVE_ONLY,
        Bug(
            "dig(following, n)",
            "dig(following, index)",
            "The goal must stay the same all the way down. `index` is only the latest move.",
        ),
        Bug(
            "rest is not None",
            "rest",
            "`[]` means success with no more cards to play, but it counts as false, just as None "
            "does. So every success is taken for a failure.",
            ["counts no win"],
        ),
        Bug(
            "[following.hole, *rest]",
            "[position.hole, *rest]",
            "`position.hole` was played before this move. The card that this move plays is in the "
            "hole of `following`.",
        ),
        Bug(
            "[following.hole, *rest]",
            "[*rest, following.hole]",
            "This move is made before those in `rest`, so its card goes in front.",
        ),
        Bug(
            "return None",
            "return []",
            "`[]` means that the stack is empty already. So a dead end is taken for a success.",
            ["counts dead ends"],
        ),
    ],
)

_CAN_CLIMB = Sample(
    "`can_climb` should say whether `one` can reach the hole by moves that each go one rank up "
    "the circle, to `above`. An ace is 1, and `position.ranks` is 13.",
    """
def can_climb(position, one):
    if position.hole == one:
        return True
    above = position.hole.rank % position.ranks + 1
    for index, stack in enumerate(position.stacks):
        if len(stack) > 0 and stack[-1].rank == above:
            if can_climb(position.after(index), one):
                return True  # One move that leads to the card is enough.
    return False
""",
    partial(on_position, _rising_game, 'can_climb(position, card("{card}"))', terms=AFTER),
    [
        Bug(
            "position.hole.rank % position.ranks + 1",
            "position.hole.rank + 1",
            "Above the king, that looks for rank 14. The ranks form a circle, so it should find "
            "the ace.",
        ),
        Bug(
            "position.hole.rank % position.ranks + 1",
            "(position.hole.rank + 1) % position.ranks",
            "Above the queen, that gives 13 % 13, which is 0, and no card has rank 0. Take the "
            "remainder first, and then add 1.",
        ),
        Bug(
            "stack[-1]",
            "stack[0]",
            "A stack has its bottom card first. The card that can be played is `stack[-1]`.",
        ),
        Bug(
            "len(stack) > 0 and stack[-1].rank == above",
            "stack[-1].rank == above and len(stack) > 0",
            "An empty stack stays in the position, and has no `stack[-1]`. Test for that first.",
        ),
        Bug(
            "position.after(index)",
            "position",
            "That asks the same question again, for ever. The call must be given the position "
            "after the move.",
        ),
    ],
)

_NTH_CARDS = Sample(
    "`nth_cards(position, n)` should return a list with the last card of each run of exactly `n` "
    "legal moves, so a card comes twice if two runs end with it. It tries the stacks from the "
    "left.",
    f"""
def nth_cards(position, n):
    if n == 0:
        return [position.hole]  # The run is complete, and its last card is in the hole.
    found = []  # With no move, there is no run.
    for index in position.playable():
        following = position.after(index)  # {_UNCHANGED}
        found = found + nth_cards(following, n - 1)
    return found
""",
    partial(on_position, _any_game, "nth_cards(position, 3)"),
    [
        Bug(
            "n == 0",
            "n == 0 or not position.playable()",
            "That takes a dead end for a complete run. One that gets stuck early must add nothing.",
            ["counts dead ends"],
        ),
        Bug(
            "[position.hole]",
            "[]",
            "Every card in the answer starts here. If a complete run gives nothing, no call can.",
            ["counts no win"],
        ),
        Bug(
            "found + nth_cards",
            "nth_cards",
            "Each move's runs replace those found before. To have them all, add them up.",
            ["counts only one win"],
        ),
    ],
)

PLAIN_SEARCHES = (_CAN_PLAY, _DIG, _CAN_CLIMB, _NTH_CARDS)

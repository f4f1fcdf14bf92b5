"""Searches with a memo, and their usual bugs."""

from functools import partial
from random import Random

from cards.blackhole import Position
from cards.practice.drills import Bug, Sample
from cards.practice.drills._black_hole_search.cases import on_position
from cards.practice.drills._black_hole_search.counting import entered
from cards.practice.drills._black_hole_search.positions import crossing

_ONCE = "It should work on no position twice. `measure` runs it, and counts its states."
_REPEATS = "repeats work"
_AFRESH = "starts a new memo in each call"
_UNFILLED = "never fills its memo"
_NEW_MEMO = "Each call then has a new, empty memo, and never sees what the others have found."
_COPIED_MEMO = (
    "What a call adds to its copy is lost when it returns, so the next move cannot use it. Every "
    "call must share one memo."
)
_NEVER_FILLED = (
    "That makes a new memo, which only this call can see. The shared one stays empty, so "
    "everything is worked out again."
)


def _with_a_repeat(rng: Random) -> Position:
    while True:
        position = crossing(rng, 3)
        states = entered(position)
        if len(set(states)) < len(states) <= 40:
            return position


_MOST_RED = Sample(
    "`most_red(position, known)` should return the greatest number of red cards that one run of "
    f"legal moves can play. In an `if`, None and 0 count as false, and `dict(d)` is a copy of "
    f"`d`. {_ONCE}",
    """
def most_red(position, known):
    if position in known:
        return known[position]
    best = 0  # With no move, no red card can be played.
    for index in position.playable():
        following = position.after(index)
        reds = most_red(following, known)
        if following.hole.color == "red":
            reds = reds + 1
        best = max(best, reds)
    known[position] = best
    return best
""",
    partial(on_position, _with_a_repeat, "measure(most_red, position, {{}})"),
    [
        Bug(
            "position in known",
            "position in known.values()",
            "The positions are the keys of `known`. Its values are numbers, so this never finds "
            "one.",
            [_REPEATS],
        ),
        Bug(
            "position in known",
            "known.get(position)",
            "A stored 0 counts as false, so a position whose answer is 0 is worked out again.",
            [_REPEATS],
        ),
        Bug(
            "following.hole.color",
            "position.hole.color",
            "`position.hole` was played before this move. The card that this move plays is in the "
            "hole of `following`.",
        ),
        Bug(
            "most_red(following, known)", "most_red(following, {})", _NEW_MEMO, [_AFRESH, _REPEATS]
        ),
        Bug(
            "most_red(following, known)",
            "most_red(following, dict(known))",
            _COPIED_MEMO,
            [_AFRESH, _REPEATS],
        ),
        Bug(
            "known[position] = best",
            "known = {position: best}",
            _NEVER_FILLED,
            [_UNFILLED, _REPEATS],
        ),
        Bug(
            "known[position] = best",
            "known[best] = position",
            "That is the wrong way round. The position is what will be looked up, so it must be "
            "the key.",
            [_REPEATS],
        ),
    ],
)

_FINAL_RANKS = Sample(
    "`final_ranks(position, known)` should return the set of ranks that could be in the hole when "
    f"no move is left. {_ONCE}",
    """
def final_ranks(position, known):
    key = (position.hole, position.stacks)
    if key in known:
        return known[key]
    options = position.playable()
    answer = set()
    if len(options) == 0:  # Play can stop here only if there is no move.
        answer = {position.hole.rank}
    for index in options:
        answer = answer | final_ranks(position.after(index), known)
    known[key] = answer
    return answer
""",
    partial(on_position, _with_a_repeat, "measure(final_ranks, position, {{}})"),
    [
        Bug(
            "(position.hole, position.stacks)",
            "position.hole",
            "That key forgets the stacks, so a position gets the answer of another that only has "
            "the same card in the hole.",
        ),
        Bug(
            "(position.hole, position.stacks)",
            "position.stacks",
            "That key forgets the hole, which decides what can be played. So a position gets the "
            "answer of another that only has the same stacks.",
        ),
        Bug(
            "if key in known",
            "if key in known.values()",
            "The values of `known` are the answers, so this never finds a key.",
            [_REPEATS],
        ),
        Bug("(index), known)", "(index), {})", _NEW_MEMO, [_AFRESH, _REPEATS]),
        Bug("known[key] = answer", "known = {key: answer}", _NEVER_FILLED, [_UNFILLED, _REPEATS]),
    ],
)

_CAN_EMPTY = Sample(
    "`can_empty(position, n, dead)` should return whether legal moves can empty the stack with "
    f"index `n`. The first has index 0. {_ONCE}",
    """
def can_empty(position, n, dead):
    if len(position.stacks[n]) == 0:
        return True
    if position in dead:
        return False
    for index in position.playable():
        if can_empty(position.after(index), n, dead):
            return True  # One move that leads to an empty stack is enough.
    dead.add(position)
    return False
""",
    partial(on_position, _with_a_repeat, "measure(can_empty, position, {n}, set())"),
    [
        Bug(
            "position in dead",
            "position.hole in dead",
            "`dead` holds positions, so a card is never found in it.",
            [_REPEATS],
        ),
        Bug(
            "        return False",
            "        return True",
            "A position is in `dead` because its search failed, and it would fail again.",
        ),
        Bug("(index), n, dead)", "(index), n, set())", _NEW_MEMO, [_AFRESH, _REPEATS]),
        Bug("(index), n, dead)", "(index), n, set(dead))", _COPIED_MEMO, [_AFRESH, _REPEATS]),
        Bug("dead.add(position)", "dead = dead | {position}", _NEVER_FILLED, [_UNFILLED, _REPEATS]),
        Bug(
            "dead.add(position)",
            "dead.add(position.hole)",
            "That stores a card, but it is whole positions that are looked for.",
            [_REPEATS],
        ),
    ],
)

MEMO_SEARCHES = (_MOST_RED, _FINAL_RANKS, _CAN_EMPTY)

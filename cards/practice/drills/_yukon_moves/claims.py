"""Lines of a test, each with ways to spoil it: so that it cannot fail, or fails on right code."""

from typing import NamedTuple


class Flaw(NamedTuple):
    """What is wrong with a line, and the labels that a check gives to a test of its kind."""

    why: str
    mistakes: list[str]


class Claim(NamedTuple):
    """`spoiled` has the faulty lines, each with what is wrong.

    In braces, `legal` and `other` are the board's two moves, and `illegal` breaks a rule. `ace` is
    a covered ace, `king` is a king, and `spare` is any other card.
    """

    sound: str
    fails_on: str
    spoiled: dict[str, Flaw]


def _never(why: str, *mistakes: str) -> Flaw:
    labels = ["has a test that cannot fail", "catches no bug", *mistakes]
    return Flaw(f"It can never fail. {why}", labels)


def _unfair(why: str, mistake: str) -> Flaw:
    return Flaw(f"It fails on some right versions. {why}", [mistake])


_TUPLE = _never("The brackets make one tuple of the two, and that always counts as true.")
_NO_ASSERT = _never(
    "It works out True or False, but with no `assert`, nothing comes of False.",
    "has a statement that does nothing",
)
_ORDER = _unfair("Nobody promised which move comes first.", "fixes the order of the moves")

CLAIMS = [
    Claim(
        'assert make_move("{legal}") in moves, "missed a move"',
        "leaves that move out",
        {
            'assert (make_move("{legal}") in moves, "missed a move")': _TUPLE,
            'assert make_move("{legal}") == car(moves), "missed a move"': _ORDER,
        },
    ),
    Claim(
        'assert make_move("{other}") in moves',
        "leaves that move out",
        {
            'print(make_move("{other}") in moves)': _never("Printing False raises no error."),
            'make_move("{other}") in moves': _NO_ASSERT,
            'assert make_move("{other}") in legal_moves(board)': _never(
                "It tests the referee, and not the version that was handed in."
            ),
            'assert make_move("{other}") in cdr(moves)': _ORDER,
        },
    ),
    Claim(
        'assert (length(moves) == 2), "wrong number"',
        "lists one move, or three. Brackets round the condition alone do no harm",
        {
            'assert (length(moves) == 2, "wrong number")': _TUPLE,
            'assert (length(moves) >= 0), "wrong number"': _never("No length is below 0."),
        },
    ),
    Claim(
        'assert make_move("{illegal}") not in moves',
        "lists that illegal move",
        {'assert "{illegal}" not in moves': _never("The list holds moves, and never a string.")},
    ),
    Claim(
        'assert Move(card("{ace}"), FOUNDATION) not in moves',
        "sends the covered ace home",
        {
            'assert Move(card("{ace}"), "FOUNDATION") not in moves': _never(
                "`FOUNDATION` is a name. In quotes it is a value to which no move goes."
            ),
        },
    ),
    Claim(
        "assert not is_null(moves)",
        "lists no moves at all",
        {
            "assert moves != []": _never("No list of pairs equals `[]`, not even `NIL`."),
            "not is_null(moves)": _NO_ASSERT,
        },
    ),
    Claim(
        "assert len(set(moves)) == length(moves)",
        "lists a move twice",
        {"assert len(set(moves)) <= length(moves)": _never("A set can only drop repeats.")},
    ),
    Claim(
        'assert length(possible_moves(make_board("{spare} {king} | -"))) == 1',
        "does not move that king, which has a card under it",
        {
            'assert length(possible_moves(make_board("{king} {spare} | -"))) == 1': _unfair(
                "That king is at the very bottom, so its move may be left out.",
                "demands a king's optional move",
            ),
            'assert length(possible_moves(make_board("{king} {spare} | -"))) == 0': _unfair(
                "That king's move is pointless, but it is legal, and may be listed.",
                "forbids a king's optional move",
            ),
            'assert length(possible_moves(make_board("{spare} {king} | - | -"))) == 2': _unfair(
                "With two empty stacks, a move to just one of them is enough.",
                "demands a king's optional move",
            ),
        },
    ),
]
MISTAKES = sorted(
    {label for claim in CLAIMS for flaw in claim.spoiled.values() for label in flaw.mistakes}
)

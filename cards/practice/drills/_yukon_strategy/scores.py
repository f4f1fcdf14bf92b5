"""Which move a score of two parts picks, and which the usual misreadings of it would."""

from collections.abc import Sequence
from functools import partial
from random import Random

from cards.practice.drills import Choice, Code, Unsuitable, choice
from cards.practice.drills._yukon_strategy.boards import (
    carried,
    face_down_counts,
    hidden,
    some_board,
    written,
)
from cards.views import draw_board
from cards.yukon import FOUNDATION, Move
from cards.yukon.referee import legal_moves
from course_engine.practice.drawing import TextRow, draw_rows, width_for
from course_engine.widgets.picture import Picture, beside_or_above
from course_engine.widgets.shapes import GOLD

# Each part of a score, beside its opposite.
_PARTS = [
    ("move.to == FOUNDATION", "move.to != FOUNDATION"),
    ("move.card.rank", "-move.card.rank"),
    ("hidden(move)", "-hidden(move)"),
    ("carried(move)", "-carried(move)"),
]
_HELPERS = {
    "hidden(move)": "is the number of face-down cards in the stack that the card leaves",
    "carried(move)": "is the number of cards that lie on the moving card, and travel with it",
}

Scores = dict[Move, tuple[int, ...]]


def _best(scores: Scores) -> Move:
    return max(scores, key=scores.__getitem__)


def _table(scores: Scores, lit: Sequence[Move]) -> Picture:
    lines = [f"{written(move):<9} {score}" for move, score in scores.items()]
    rows = [
        TextRow(line, lit=GOLD * (move in lit)) for move, line in zip(scores, lines, strict=True)
    ]
    return draw_rows(rows, True, width_for(lines, True))


def _misread(part: str) -> str:
    """Say how a part of a score is ordered, to someone who has taken it for its opposite."""
    if "FOUNDATION" in part:
        go = "go" if "==" in part else "do not go"
        return f"True beats False, so `{part}` favours the moves that {go} home."
    if part.startswith("-"):
        return f"Mind the minus sign: `{part}` is greatest when `{part[1:]}` is least."
    return f"`max` wants the greatest `{part}`."


def scored_choice(rng: Random) -> Choice:
    """Return a question in which the first part of the score ties, and the second part decides."""
    board = some_board(rng, 4, 6)
    moves = list(legal_moves(board))
    rng.shuffle(moves)
    names = {
        "FOUNDATION": FOUNDATION,
        "hidden": partial(hidden, board),
        "carried": partial(carried, board),
    }
    values = {
        part: [eval(part, names | {"move": move}) for move in moves]
        for both in _PARTS
        for part in both
    }

    def scores_by(*parts: str) -> Scores:
        return {move: tuple(values[part][n] for part in parts) for n, move in enumerate(moves)}

    for _ in range(8):
        (first, not_first), (second, not_second) = (rng.sample(x, 2) for x in rng.sample(_PARTS, 2))
        scores = scores_by(first, second)
        best = _best(scores)
        tied = [move for move in moves if scores[move][0] == scores[best][0]]
        misreadings = [
            (
                _best(scores_by(second, first)),
                "The second part counts only if the first parts tie.",
            ),
            (_best(scores_by(first, not_second)), _misread(second)),
            (_best(scores_by(not_first, second)), _misread(first)),
            (
                tied[0],
                "It ties on the first part, and is listed first. But the second part decides.",
            ),
            (_best(scores_by(not_first, not_second)), "That is the move that `min` would pick."),
        ]
        is_clear = [*scores.values()].count(scores[best]) == 1
        if is_clear and tied[1:] and len({move for move, _ in misreadings} - {best}) >= 3:
            break
    else:
        raise Unsuitable

    def slide(lit: Sequence[Move]) -> Picture:
        return beside_or_above(draw_board(board, [move.card for move in lit]), _table(scores, lit))

    helpers = [f"`{name}` {words}." for name, words in _HELPERS.items() if name in first + second]
    helpers += [face_down_counts(board)] if "hidden" in first + second else []
    return choice(
        rng,
        ask=" ".join(
            [
                f"On this board, `moves` are: {', '.join(map(written, moves))}.",
                *helpers,
                "Which move does `max` return?",
            ]
        ),
        given=[
            draw_board(board),
            Code(f"def score(move):\n    return {first}, {second}\n\nmax(moves, key=score)"),
        ],
        right=written(best),
        wrong=[(written(move), f"It scores {scores[move]}. {why}") for move, why in misreadings],
        why=(
            f"{len(tied)} moves tie on the first part, with {scores[best][0]}. Of those, "
            f"{written(best)} has the greatest second part, which is {scores[best][1]}."
        ),
        played=[
            ("Score every move.", slide([])),
            (
                f"The greatest first part is {scores[best][0]}, and {len(tied)} moves have it.",
                slide(tied),
            ),
            (f"The second part breaks the tie: {written(best)}.", slide([best])),
        ],
    )

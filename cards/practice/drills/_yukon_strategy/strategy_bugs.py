"""Three small strategies, and the bugs that can be planted in them."""

from random import Random

from cards.pairs import car, keep, length
from cards.practice.drills import Bug, Case, Sample
from cards.practice.drills._yukon_strategy.boards import some_board
from cards.views import draw_board
from cards.yukon import FOUNDATION, face_up, stack_numbers
from cards.yukon.referee import after_move, legal_moves

NAMES = {
    "FOUNDATION": FOUNDATION,
    "possible_moves": legal_moves,
    "updated": after_move,
    **{each.__name__: each for each in (car, face_up, keep, length, stack_numbers)},
}
_NO_BRACKETS = "Pass the procedure itself, with no brackets. `{}` calls it on each move."


def _on_a_board(rng: Random) -> Case:
    board = some_board(rng, 3, 5)
    moves = legal_moves(board)
    ask = f"On this board, `moves` are {', '.join(map(repr, moves))}. One line is wrong. Which?"
    return Case("choose(moves, board)", {"board": board, "moves": moves}, [draw_board(board)], ask)


STRATEGIES = [
    Sample(
        "This strategy should return the move that leaves the longest face-up pile as short as it"
        " can be.",
        """
def choose(moves, board):
    def longest_after(move):
        after = updated(board, move)
        piles = [face_up(after, n) for n in stack_numbers(after)]
        return max(length(pile) for pile in piles)
    return min(moves, key=longest_after)
""",
        _on_a_board,
        [
            Bug(
                "updated(board, move)",
                "board",
                "No move is tried, so they all score the same, and the first one is returned.",
            ),
            Bug(
                "updated(board, move)",
                "updated(board, car(moves))",
                "That tries the first move every time, so they all score the same.",
            ),
            Bug(
                "face_up(after, n)",
                "face_up(board, n)",
                "`updated` returns a new board, and leaves `board` as it was. Look at `after`.",
            ),
            Bug("return max(", "return min(", "That scores a move by the shortest pile."),
            Bug(
                "return max(",
                "max(",
                "With no `return`, every move's score is None.",
                ["has no `return`"],
            ),
            Bug("key=longest_after", "key=longest_after()", _NO_BRACKETS.format("min")),
            Bug(
                "min(moves, key=longest_after)",
                "min(map(longest_after, moves))",
                "That is the best score. With `key`, `min` returns the move that earned it.",
            ),
        ],
    ),
    Sample(
        "This strategy should return the move of the lowest card, among those that do not go home"
        " if there are any.",
        """
def choose(moves, board):
    def stays(move):
        return move.to != FOUNDATION
    choices = keep(stays, moves) or moves
    def rank(move):
        return move.card.rank
    return min(choices, key=rank)
""",
        _on_a_board,
        [
            Bug(
                "!= FOUNDATION",
                '!= "FOUNDATION"',
                "In quotes, that is a word that no move has, so every move seems to stay.",
                ["puts a constant in quotes"],
            ),
            Bug("move.to !=", "move.card !=", "A card is never the foundation. Test `move.to`."),
            Bug(
                "return move.to !=",
                "move.to !=",
                "With no `return`, `stays` gives None for every move, so `keep` keeps none.",
                ["has no `return`"],
            ),
            Bug("move.card.rank", "move.to", "That scores a move by its stack, not by its card."),
            Bug(
                "keep(stays, moves) or moves",
                "moves or keep(stays, moves)",
                "`or` gives the first list unless that is empty, so nothing is ever left out.",
            ),
            Bug("key=rank", "key=rank(choices)", _NO_BRACKETS.format("min")),
        ],
    ),
    Sample(
        "This strategy should return the move of the highest card, or the first of them if "
        "several tie.",
        """
def choose(moves, board):
    best, highest = None, 0
    for move in moves:
        rank = move.card.rank
        if rank > highest:
            best, highest = move, rank
    return best
""",
        _on_a_board,
        [
            Bug(
                "None, 0", "car(moves), 13", "No card can beat 13, so the first move always stays."
            ),
            Bug(
                "= move.card.rank",
                "= car(moves).card.rank",
                "That scores the first move each time.",
            ),
            Bug(
                "rank > highest", "rank > 0", "That forgets the best so far, so the last move wins."
            ),
            Bug("rank > highest", "rank >= highest", "That lets a later move win a tie."),
            Bug(
                "best, highest = move, rank",
                "best = move",
                "The score to beat is never raised, so the last move always wins.",
            ),
            Bug("return best", "return highest", "That is the best score. Return the move itself."),
            Bug("return best", "return move", "After the loop, `move` is just the last one."),
        ],
    ),
]

"""Tunes a Yukon player to twenty deals, for the demonstration of overfitting in lesson 07.

It moves one card in the player's order of favourites, and keeps the change unless the twenty
games go worse. Usage: python benchmarks/overfit_yukon.py [TRIES]
"""

import random
import sys

from cards.card import Card
from cards.deck import full_deck
from cards.pairs import List, length
from cards.yukon import FOUNDATION, Move, face_down, stack_numbers
from cards.yukon.boards import Board
from cards.yukon.players import autoplay

DEALS = range(1, 21)


def score(order: list[Card]) -> tuple[int, int]:
    """The wins, and then how few cards were left face down."""
    liking = {card: place for place, card in enumerate(order)}

    def choice_from(moves: List, board: Board) -> Move:
        best: Move = max(moves, key=lambda move: (move.to == FOUNDATION, liking[move.card]))
        return best

    games = [autoplay(deal, choice_from) for deal in DEALS]
    hidden = sum(length(face_down(g.board, n)) for g in games for n in stack_numbers(g.board))
    return sum(game.won for game in games), -hidden


def main(tries: int) -> None:
    rng = random.Random(1)
    order = full_deck()
    best = score(order)
    print(f"At first: {best[0]} of {len(DEALS)}")
    for number in range(1, tries + 1):
        changed = list(order)
        changed.insert(rng.randrange(52), changed.pop(rng.randrange(52)))
        if (result := score(changed)) >= best:
            if result[0] > best[0]:
                print(f"After {number} tries: {result[0]}", flush=True)
            order = changed
            best = result
    print(" ".join(card.code for card in order))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)

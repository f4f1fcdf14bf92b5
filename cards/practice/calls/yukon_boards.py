"""Small calls of the answers in 04_yukon_boards."""

from random import Random

from cards.card import Card, hand
from cards.pairs import NIL, list_from, make_list
from cards.practice.calls import Calls
from cards.practice.calls._boards import small_board
from cards.yukon import make_board, stack_numbers, with_foundation
from cards.yukon.notation import board_text

calls = Calls(hand, list_from, make_board, make_list, with_foundation, NIL=NIL)


def _numbers(rng: Random, *sizes: int) -> str:
    return f"make_list({', '.join(map(str, rng.sample(range(1, 10), rng.choice(sizes))))})"


@calls("last")
def _last(rng: Random) -> str:
    return f"last({_numbers(rng, 1, 2, 3, 4, 4, 5, 5)})"


@calls("true_for_all")
def _true_for_all(rng: Random) -> str:
    test = rng.choice(["n > 1", "n > 2", "n < 8", "n < 9", "n != 5"])
    return f"true_for_all(lambda n: {test}, {_numbers(rng, 0, 2, 3, 4, 4, 5, 5)})"


@calls("top_card")
def _top_card(rng: Random) -> str:
    board = small_board(rng)
    return f"top_card({board_text(board)}, {rng.choice(list(stack_numbers(board)))})"


@calls("is_won")
def _is_won(rng: Random) -> str:
    left = rng.sample(["KS", "KH"], rng.randint(0, 2))
    stacks = [*left, *["-"] * (rng.randint(3, 4) - len(left))]
    rng.shuffle(stacks)
    home = " ".join(("Q" if f"K{suit}" in left else "K") + suit for suit in "HS")
    return f'is_won(make_board("{" | ".join(stacks)}", home="{home}"))'


def _tiny_game(rng: Random) -> tuple[list[list[str]], str, list[str]]:
    """Return two stacks, the top of the foundations, and the deck, of a sound game."""
    suits = rng.choice("CS"), rng.choice("DH")
    deck = [Card(rank, suit).code for suit in suits for rank in (1, 2)]
    home = rng.choice(["", deck[0], deck[2]])
    cards = rng.sample([code for code in deck if code != home], 3 if home else 4)
    cut = rng.choice([1, 2, 2, len(cards)])
    stacks = [cards[:cut], cards[cut:]]
    if cut > 1 and rng.random() < 0.6:
        stacks[0][0] = f"<{cards[0]}>"
    return stacks, home, deck


def _typed(stacks: list[list[str]], home: str) -> str:
    return board_text(make_board(" | ".join(map(" ".join, stacks)), home))


@calls("all_cards")
def _all_cards(rng: Random) -> str:
    stacks, home, _ = _tiny_game(rng)
    return f"all_cards({_typed(stacks, home)})"


@calls("foundation_ok")
def _foundation_ok(rng: Random) -> str:
    suit, other = rng.sample("CDHS", 2)
    cards = [Card(rank, suit).code for rank in range(rng.randint(2, 4), 0, -1)]
    at = rng.randrange(len(cards))
    cards[at : at + 1] = rng.choice([[cards[at]], [cards[at]], [cards[at][0] + other], []])
    pile = f'pile = list_from(hand("{" ".join(cards)}"))'
    board = f'with_foundation(make_board("K{suit}"), "{suit}", pile)'
    return f'{pile}\nfoundation_ok({board}, "{suit}")'


@calls("is_consistent")
def _is_consistent(rng: Random) -> str:
    stacks, home, deck = _tiny_game(rng)
    top = stacks[0].pop()
    stacks[0] += rng.choice([[top], [top], [top], [f"<{top}>"] * (not stacks[0]), [top, top]])
    return f'is_consistent({_typed(stacks, home)}, list_from(hand("{" ".join(deck)}")))'


@calls("flatten")
def _flatten(rng: Random) -> str:
    shapes = ["[#, [#]]", "[[#, #], #]", "[[#], #]", "[#, NIL, #]", "[[[#]], #]", "[#, #]", "[#]"]
    text = rng.choice(shapes).replace("[", "make_list(").replace("]", ")").replace("#", "{}")
    return f"flatten({text.format(*rng.sample(range(1, 10), 3))})"

"""The search that sees every card: its proofs against exhaustive search, and its wins replayed."""

import random
from collections import Counter, defaultdict

import pytest

from cards.card import SUITS, Card
from cards.yukon import make_board, opening_board
from cards.yukon._fast import after, is_won, pack, steps
from cards.yukon._fast.deadlock import EasierGame
from cards.yukon.referee import after_move, masked, open_hand, why_not


def small_game(seed):
    """The top few ranks, so that kings and twins both matter. The rest are home."""
    rng = random.Random(seed)
    suits, lowest = rng.choice([(SUITS, 11), (SUITS, 10), ("CDH", 10), ("CD", 8)])
    starts = {suit: lowest + rng.randrange(2) for suit in suits}
    deck = [Card(rank, suit).code for suit in suits for rank in range(starts[suit], 14)]
    rng.shuffle(deck)
    cuts = sorted(rng.choices(range(len(deck)), k=rng.randint(1, 3)))
    piles = [deck[a:b] for a, b in zip([0, *cuts], [*cuts, len(deck)], strict=True)]
    downs = [rng.randrange(len(pile) or 1) for pile in piles]
    texts = [f"<{' '.join(p[:n])}> {' '.join(p[n:])}" for p, n in zip(piles, downs, strict=True)]
    home = " ".join(Card(start - 1, suit).code for suit, start in starts.items())
    return make_board("|".join(texts), home)


def every_position(start):
    """Whether each position that any moves lead to can be won."""
    reached, before = [start], defaultdict(list, {start: []})
    for position in reached:
        for step in steps(position):
            if (found := after(position, step)) not in before:
                reached.append(found)
            before[found].append(position)
    winnable, waiting = dict.fromkeys(reached, False), list(filter(is_won, reached))
    for position in waiting:
        if not winnable[position]:
            winnable[position] = True
            waiting += before[position]
    return winnable


def replay(board, moves):
    for move in moves:
        assert not why_not(board, move)
        board = after_move(board, move)
    return is_won(pack(board))


def cross_check(seeds):
    """Counts the games won and lost, and the positions that the easier game ruled out."""
    tally = Counter()
    for board in map(small_game, seeds):
        winnable, verdict = every_position(pack(board)), open_hand(board)
        assert verdict.status == ("won" if winnable[pack(board)] else "lost"), board
        assert replay(board, verdict.moves) == (verdict.status == "won")
        easier = EasierGame(pack(board))
        ruled_out = [position for position in winnable if easier.judge(position)[1] is None]
        assert not any(map(winnable.get, ruled_out)), board
        tally += {verdict.status: 1, "positions": len(winnable), "ruled out": len(ruled_out)}
    return tally


def test_no_position_that_can_be_won_is_ever_ruled_out():
    tally = cross_check(range(80))
    assert min(tally["won"], tally["lost"]) > 15 and tally["ruled out"] > 150


@pytest.mark.parametrize(
    ("stacks", "home", "status"),
    [
        ("<KS> QH | KH", "JH QS", "won"),
        ("<KS QS> KD JS | QD", "TS JD", "won"),
        ("<AS> 8H 7S | <AH> 8D", "", "lost"),
        ("AS 2H | AH 2H | 2S", "", "lost"),
        ("-", "KS", "won"),
    ],
)
def test_odd_boards(stacks, home, status):
    assert open_hand(make_board(stacks, home)).status == status


def test_full_deals_are_settled_and_their_wins_replay():
    verdicts = {deal: open_hand(opening_board(deal), 3000) for deal in range(1, 21)}
    assert all(
        replay(opening_board(d), v.moves) == (v.status == "won") for d, v in verdicts.items()
    )
    assert Counter(verdict.status for verdict in verdicts.values())["won"] >= 15
    assert open_hand(masked(opening_board(2)), 3000).status != "won"

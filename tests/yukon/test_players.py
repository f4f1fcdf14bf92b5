import copy
import pickle
from itertools import islice

import numpy
import pytest
from helpers import DATA, ROOT, rows, wander

from cards.checks.yukon_strategy import DEALS
from cards.pairs import NIL, car, list_from, make_list
from cards.search import Search
from cards.yukon import (
    UNKNOWN,
    face_down,
    face_up,
    make_board,
    make_move,
    opening_board,
    play,
    stack_numbers,
    with_stack,
)
from cards.yukon._fast import Chains, move_of, rules
from cards.yukon._fast.facts import ROWS, facts
from cards.yukon._fast.packing import pack
from cards.yukon.players import PLAYERS, autoplay, measured_rates, player_called
from cards.yukon.referee import after_move, legal_moves, masked


@pytest.mark.parametrize("player", ["random", "greedy"])
def test_the_referees_short_cut_plays_the_same_games_as_the_plain_loop(player):
    def plain(board):
        return legal_moves(board)

    for board in map(opening_board, range(1, 16)):
        assert autoplay(board, player) == play(board, plain, player_called(player), after_move)


def test_a_board_whose_pairs_are_not_made_yet_can_be_pickled_and_copied():
    for duplicate in copy.deepcopy, lambda board: pickle.loads(pickle.dumps(board)):
        start = opening_board(1)
        for board in after_move(start, car(legal_moves(start))), masked(start):
            twin = duplicate(board)
            assert (twin, car(twin), legal_moves(twin)) == (board, car(board), legal_moves(board))


def test_the_loop_masks_hidden_cards_and_leaves_out_repeats():
    offered = []

    def choice_from(moves, board):
        offered.append(list(moves))
        assert set(face_down(board, 1)) == {UNKNOWN}
        return car(moves)

    game = play(make_board("<AS> 8H 7S | <AH> 8D"), legal_moves, choice_from, after_move)
    assert offered == [[make_move("7S 2")]] and not game.won
    peek = after_move(masked(make_board("<AS> 9C | TH | 2H")), make_move("9C 2"))
    assert (face_up(peek, 1), legal_moves(peek)) == (make_list(UNKNOWN), NIL)
    with pytest.raises(ValueError, match="not one of its moves"):
        play(opening_board(1), legal_moves, lambda *_: [], after_move)


@pytest.mark.parametrize("name", PLAYERS)
def test_shuffling_the_unseen_cards_changes_no_move(name):
    for board in [each for deal in (11, 12, 13) for each in islice(wander(deal), 0, 12, 4)]:
        unseen = [each for n in stack_numbers(board) for each in face_down(board, n)][::-1]
        other = board
        for n in stack_numbers(board):
            down = [unseen.pop(0) for _ in face_down(board, n)]
            other = with_stack(other, n, list_from(down), face_up(board, n))
        moves = legal_moves(board)
        assert other != board
        assert not moves or player_called(name)(moves, board) == player_called(name)(moves, other)


@pytest.mark.parametrize("name", PLAYERS)
@pytest.mark.slow
def test_every_player_stops_and_wins_the_deals_on_record(name):
    games = {deal: autoplay(deal, name) for deal in range(1, 13)}
    recorded = [deal for deal in measured_rates().first_wins[name] if deal < 13]
    assert [deal for deal, game in games.items() if game.won] == recorded
    assert all(len(game.moves) < 500 or name in ("random", "greedy") for game in games.values())


@pytest.mark.slow
def test_the_baselines_in_the_exercise_are_the_real_ones():
    text = (ROOT / "exercises/07_yukon_strategy.ipynb").read_text(encoding="utf-8")
    for name, row in ("random", "at random | {} |"), ("greedy", "greedy player | {} |"):
        assert row.format(sum(autoplay(deal, name).won for deal in DEALS)) in text


def test_the_planner_plays_as_in_the_first_release():
    """Students' tests replay its wins."""
    for row in rows(DATA / "planner_games.jsonl"):
        assert " ".join(map(repr, autoplay(row["deal"]).moves)) == row["moves"]


def test_the_expert_sees_a_card_before_it_makes_a_move_that_can_wait():
    start = rules.masked(pack(make_board("<AS> 9C | TH 4D | 5S | 2H 7D | 8C")))
    chains = Chains(start)
    search = Search(start, chains.successors, chains.breaks)
    ways = [search.path_to(position) for position in search if rules.has_unknown(position)]
    assert [[repr(move_of(step)) for _, step in way] for way in ways] == [["4♦→3", "9♣→2"]]


@pytest.mark.full
def test_the_trainer_sees_the_same_ways_and_facts_as_the_expert(monkeypatch):
    pytest.importorskip("numba", reason="only training needs numba")
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    from train_yukon import facts_of, ways

    def flat(position):
        return position[0] + b"\0".join(position[1:]) + b"\0"

    store, notes = numpy.zeros((5000, 64), "uint8"), numpy.zeros((5000, 5), "int64")
    seen, out, compared = numpy.zeros((2**20, 2), "int64"), numpy.zeros(5000, "int64"), 0
    boards = [each for deal in range(1, 20) for each in islice(wander(deal), 0, 40, 5)]
    for stamp, start in enumerate((rules.masked(pack(board)) for board in boards), 1):
        chains = Chains(start)
        found = list(islice(Search(start, chains.successors, chains.breaks), 300))
        if len(found) == 300 or not rules.hidden(start) or any(b"" in each for each in found):
            continue  # they count their limits, and tell empty stacks apart, in different ways
        store[0] = list(flat(start).ljust(64, b"\0"))
        count = ways(store, notes, seen, stamp, numpy.array([4000] * 3), out)
        wanted = sorted(map(flat, filter(rules.has_unknown, found)))
        assert sorted(bytes(store[row]) for row in out[:count]) == [
            w.ljust(64, b"\0") for w in wanted
        ]
        for way in wanted:
            assert (
                facts_of(numpy.array(list(way), "uint8")) == facts(way) and max(facts(way)) < ROWS
            )
        compared += len(wanted)
    assert compared > 50

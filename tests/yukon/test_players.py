from itertools import islice

import pytest
from helpers import ROOT, wander

from cards.checks.yukon_strategy import DEALS
from cards.pairs import NIL, car, list_from, make_list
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
from cards.yukon._fast import engine
from cards.yukon._fast.judgement import ROWS, facts
from cards.yukon._fast.packing import pack
from cards.yukon.players import PLAYERS, autoplay, measured_rates, player_called
from cards.yukon.referee import after_move, legal_moves, masked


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
    assert all(len(game.moves) < 500 or name != "planner" for game in games.values())


@pytest.mark.slow
def test_the_baselines_in_the_exercise_are_the_real_ones():
    text = (ROOT / "exercises/07_yukon_strategy.ipynb").read_text(encoding="utf-8")
    for name, row in ("random", "at random | {} |"), ("greedy", "greedy player | {} |"):
        assert row.format(sum(autoplay(deal, name).won for deal in DEALS)) in text


@pytest.mark.slow
def test_the_trainer_sees_the_same_facts_as_the_player(monkeypatch):
    pytest.importorskip("numba", reason="only training needs numba")
    import numpy

    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    from train_yukon import facts as compiled_facts

    found, scratch = numpy.zeros(128, "int64"), numpy.zeros((7, 128), "int8")
    for board in [each for deal in range(1, 20) for each in wander(deal, 80)]:
        for _, position in engine.useful(engine.masked(pack(board))):
            flat = (position[0] + b"\0".join(position[1:])).ljust(64, b"\0")
            count = compiled_facts(numpy.array(list(flat), "uint8"), found, scratch)
            assert sorted(found[:count]) == sorted(facts(position))
            assert max(found) < ROWS - 1

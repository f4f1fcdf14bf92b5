"""Pairs, boards, the referee, the game loop and the players."""

import json
import random
import subprocess
import sys
from itertools import islice

import pytest
from helpers import DATA, ROOT, SHARED, namespace_of, needs_shared, run_cell
from hypothesis import given, settings
from hypothesis import strategies as st

from cards.card import card
from cards.checks._cases.boards import other_representation, random_boards
from cards.checks.yukon_strategy import DEALS
from cards.deck import full_deck
from cards.pairs import NIL, append, cadr, car, cddr, cons, list_from, make_list
from cards.rates import Rate
from cards.yukon import (
    FOUNDATION,
    UNKNOWN,
    Move,
    board_text,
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
from cards.yukon.export import export_program
from cards.yukon.players import PLAYERS, autoplay, measured_rates, player_called
from cards.yukon.referee import (
    after_move,
    faults,
    is_stuck,
    legal_moves,
    masked,
    open_hand,
    why_not,
)


def rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def board_of(row):
    stacks = zip(row["columns"], row["face_down"], strict=True)
    texts = [f"<{' '.join(cards[:n])}> {' '.join(cards[n:])}" for cards, n in stacks]
    return make_board("|".join(texts), " ".join(row.get("foundation_tops", [])))


def wander(deal, length=40):
    board, rng = opening_board(deal), random.Random(deal)
    for _ in range(length):
        yield board
        if not (moves := list(legal_moves(board))):
            return
        board = after_move(board, rng.choice(moves))


def test_pairs_are_immutable_values_that_share():
    back = make_list(2, 3)
    whole = append(make_list(1), back)
    assert (car(whole), cadr(whole), cddr(whole)) == (1, 2, make_list(3))
    assert whole._cdr is back and {whole: 1}[make_list(1, 2, 3)] == 1
    assert list_from(range(5000)) == list_from(range(5000))
    with pytest.raises(AttributeError):
        whole._car = 0
    with pytest.raises(TypeError, match="not a list"):
        list(cons(1, 2))


def test_the_worked_game_has_exactly_the_listed_moves():
    positions, board = rows(DATA / "yukon_worked_game.jsonl"), None
    solution = namespace_of("05_yukon_moves")["possible_moves"]
    assert len(positions) == 5
    for row in positions:
        board = board or board_of(row)
        for code, to in row["moves_played"]:
            board = after_move(board, Move(card(code), to))
        assert board == board_of(row)
        listed = sorted(repr(Move(card(code), to)) for code, to in row["possible_moves"])
        assert sorted(map(repr, legal_moves(board))) == sorted(map(repr, solution(board))) == listed


@pytest.mark.parametrize("folder", [DATA, pytest.param(SHARED, marks=needs_shared)])
def test_deals_match_pysolfc(folder):
    known = rows(folder / "yukon_deals.jsonl")
    assert known and all(opening_board(row["deal"]) == board_of(row) for row in known)


@settings(max_examples=8)
@given(st.integers(1, 10**9))
def test_the_solutions_and_the_referee_agree_over_random_play(deal):
    consistent = namespace_of("04_yukon_boards")["is_consistent"]
    possible_moves = namespace_of("05_yukon_moves")["possible_moves"]
    updated = namespace_of("06_yukon_updating")["updated"]
    for board in wander(deal):
        text, places = board_text(board), [*stack_numbers(board), FOUNDATION]
        assert consistent(board, list_from(full_deck())) and not list(faults(board, full_deck()))
        moves = set(possible_moves(board))
        assert moves == {
            (c, to) for c in full_deck() for to in places if not why_not(board, (c, to))
        }
        assert all(move.card.rank == 13 for move in moves ^ set(legal_moves(board)))
        for move in moves:
            result = after_move(board, move)
            assert updated(board, move) == updated(other_representation(board), move) == result
        assert board_text(board) == text


def test_teaching_boards():
    assert is_stuck(make_board("<AS> 8H 7S | <AH> 8D"))
    assert not is_stuck(make_board("<AS> KH | -")) and not is_stuck(make_board("-", "AS"))
    assert legal_moves(make_board("2S 5H | -")) is legal_moves(make_board("9C TH")) is NIL
    with pytest.raises(ValueError, match="Only a king"):
        after_move(make_board("2S 5H | -"), make_move("5H 2"))
    assert autoplay(make_board("<AS> 2H | AH 2S | <3H> 3S")).won
    with pytest.raises(ValueError, match="cannot lie on a face-up"):
        make_board("9C <TH>")


def test_the_searches_agree_with_brute_force_on_small_games():
    verdicts = set()
    for seed in range(40):
        for board in islice(random_boards(random.Random(seed)), 8):
            reached, waiting = {board}, [board]
            for each in waiting:
                new = {after_move(each, move) for move in legal_moves(each)} - reached
                reached |= new
                waiting += new
            won = any(engine.is_won(pack(each)) for each in reached)
            progress = {(pack(each)[0], engine.hidden(pack(each))) for each in reached}
            assert open_hand(board).status == ("won" if won else "lost")
            assert is_stuck(board) == (len(progress) == 1 and not won)
            verdicts.add(won)
    assert verdicts == {True, False}
    assert open_hand(opening_board(1), budget=5).status == "unknown"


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
def test_every_player_stops_and_wins_the_deals_on_record(name):
    games = {deal: autoplay(deal, name) for deal in range(1, 13)}
    recorded = [deal for deal in measured_rates().first_wins[name] if deal < 13]
    assert [deal for deal, game in games.items() if game.won] == recorded
    assert all(len(game.moves) < 500 or name != "planner" for game in games.values())


def test_the_baselines_in_the_exercise_are_the_real_ones():
    text = (ROOT / "exercises/07_yukon_strategy.ipynb").read_text(encoding="utf-8")
    for name, row in ("random", "at random | {} |"), ("greedy", "greedy player | {} |"):
        assert row.format(sum(autoplay(deal, name).won for deal in DEALS)) in text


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


def test_the_exported_program_runs_by_itself(tmp_path):
    namespace = namespace_of("05_yukon_moves") | namespace_of("06_yukon_updating")
    script = "import random as r\nB = {'foundation': 9}\nf = lambda m: B.get(m.to, r.random())\n"
    run_cell(script + "def choice_from(moves, board):\n    return max(moves, key=f)", namespace)
    three = [namespace[name] for name in ("possible_moves", "choice_from", "updated")]
    path = export_program(tmp_path / "yukon.py", *three)
    output = subprocess.check_output([sys.executable, path, "4"], encoding="utf-8")
    assert output.splitlines()[-1].startswith(("Won after", "Lost after"))
    assert "def split_at" in path.read_text(encoding="utf-8")

    export_program(path, legal_moves, namespace["choice_from"], after_move)
    assert "import legal_moves as possible_moves" in path.read_text(encoding="utf-8")
    path.write_text("mine")
    with pytest.raises(FileExistsError):
        export_program(path, *three)
    assert path.read_text() == "mine"


def test_wilsons_interval():
    assert Rate(0, 10).interval == pytest.approx((0, 0.2775), abs=1e-4)
    assert Rate(81, 263).interval == pytest.approx((0.2553, 0.3662), abs=1e-4)

"""Boards and the referee, against known games and brute force."""

import random
from itertools import islice

import pytest
from helpers import DATA, SHARED, namespace_of, needs_shared, rows, wander
from hypothesis import given, settings
from hypothesis import strategies as st

from cards.card import card, hand
from cards.checks._cases.yukon_boards import other_representation, random_boards
from cards.deck import full_deck
from cards.pairs import NIL, car, cdr, list_from, make_list
from cards.yukon import (
    FOUNDATION,
    Move,
    board_text,
    make_board,
    make_move,
    opening_board,
    stack_numbers,
)
from cards.yukon._fast import rules
from cards.yukon._fast.packing import pack
from cards.yukon.boards import with_foundation
from cards.yukon.players import autoplay
from cards.yukon.referee import after_move, faults, is_stuck, legal_moves, open_hand, why_not


def board_of(row):
    stacks = zip(row["columns"], row["face_down"], strict=True)
    texts = [f"<{' '.join(cards[:n])}> {' '.join(cards[n:])}" for cards, n in stacks]
    return make_board("|".join(texts), " ".join(row.get("foundation_tops", [])))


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
@pytest.mark.slow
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


def test_a_board_is_the_same_kind_of_pair_however_it_was_made():
    moved, typed = (
        after_move(make_board("<AS> 9C | TH"), make_move("9C 2")),
        make_board("AS | TH 9C"),
    )
    assert type(moved) is type(typed) and (car(moved), cdr(moved)) == (car(typed), cdr(typed))
    assert type(moved)(car(moved), cdr(moved)) == typed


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
            won = any(rules.is_won(pack(each)) for each in reached)
            progress = {(pack(each)[0], rules.hidden(pack(each))) for each in reached}
            assert open_hand(board).status == ("won" if won else "lost")
            assert is_stuck(board) == (len(progress) == 1 and not won)
            verdicts.add(won)
    assert verdicts == {True, False}
    assert open_hand(opening_board(1), budget=5).status == "unknown"


@pytest.mark.parametrize(
    ("stacks", "home", "moves"),
    [
        ("<AS> | 2H", "", []),
        ("<2S> | AH", "AS", ["AH F"]),
        ("<TH> | 2S 9C | 3S KD | -", "", ["KD 4"]),
    ],
)
def test_a_face_down_top_card_neither_moves_nor_takes_a_card(stacks, home, moves):
    board = make_board(stacks, home)
    claims = [Move(c, to) for c in full_deck() for to in [*stack_numbers(board), FOUNDATION]]
    allowed = [move for move in claims if not why_not(board, move)]
    assert list(legal_moves(board)) == allowed == list(map(make_move, moves))
    assert open_hand(board).status == "lost" and not autoplay(board).won


def test_faults_are_still_sentences():
    board = with_foundation(make_board("<AS> | 2H 2H 9C"), "H", make_list(card("3H")))
    assert list(faults(board, hand("AS 2H 3H KD"))) == [
        "K♦ is missing.",
        "9♣ is there but not in the deck.",
        "2♥ is there more than once.",
        "The top card of stack 1 is face down.",
        "The H foundation is not that suit in order from the ace: it is (3♥).",
    ]

"""Board files and saved games."""

import re

import pytest
from helpers import DATA

from cards.yukon import make_board, opening_board
from cards.yukon.files import load_game, read_board, save_game
from cards.yukon.players import autoplay
from course_engine.course import CourseError

CLEAN = (DATA / "yukon_deal_1.txt").read_text()


SPELLINGS = {
    "lower case and tens": CLEAN.replace("T", "10").lower().encode(),
    "symbols": CLEAN.translate(str.maketrans("CDHS", "♣♦♥♠")).encode("utf-8-sig"),
    "Windows": CLEAN.replace("\n", "\r\n\r\n").encode("utf-16"),
    "a spreadsheet": CLEAN.replace(" ", ";").replace("\n", ";;\n").encode(),
    "a title and comments": f"Yukon, deal 1\n# mine\nFoundations: H-0 C-0\n{CLEAN}The end".encode(),
    "labels": "".join(f"Stack {n}:\t{x}\n" for n, x in enumerate(CLEAN.splitlines(), 1)).encode(),
    "grouped brackets": CLEAN.replace("> <", " ").encode(),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_board_reads_the_same_however_it_is_written(spelling, tmp_path):
    (tmp_path / "deal.txt").write_bytes(SPELLINGS[spelling])
    assert read_board(tmp_path / "deal.txt") == opening_board(1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("6H", "3D"), "line 7: 3♦ is also on line 1, and 6♥ is missing."),
        (CLEAN.replace(" 6H", ""), "lines 1 to 7: 6♥ is missing."),
        (CLEAN.replace("3D", "3X"), "line 1: '3X' is not a card"),
        (CLEAN.replace("3D", "<3D>"), "line 1: the top card, 3♦, is face down"),
        (CLEAN.replace("8C", "<8C>"), "line 2: <8C> lies on a face-up card"),
        (CLEAN + "Moves:\n3D 2", "line 9: 3♦ cannot go on 8♣"),
        ("Yukon saved game, format 2\n" + CLEAN, "newer release"),
        ("", "no cards in it"),
        (CLEAN * 1000, "larger than the limit of 100 kB"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_faulty_file_is_refused_by_name_and_line(text, message, tmp_path):
    (tmp_path / "deal.txt").write_text(text)
    with pytest.raises(CourseError, match=r"deal\.txt.*" + re.escape(message)):
        read_board(tmp_path / "deal.txt")


@pytest.mark.parametrize("start", [opening_board(2), make_board("<2S> KH | - | 3S", "AS")])
def test_a_saved_game_keeps_its_moves_and_its_face_down_cards(start, tmp_path):
    moves = list(autoplay(start).moves[:9])
    for _ in range(2):
        save_game(tmp_path / "game.txt", start, moves)
    assert load_game(tmp_path / "game.txt") == (start, moves) and moves
    (tmp_path / "essay.txt").write_text("mine")
    with pytest.raises(CourseError, match="left alone"):
        save_game(tmp_path / "essay.txt", start)
    assert (tmp_path / "essay.txt").read_text() == "mine"


def test_a_game_saved_in_format_1_opens():
    start, moves = load_game(DATA / "yukon_saved_game_format_1.txt")
    assert start == opening_board(1) and len(moves) == 12


def test_a_game_that_could_not_be_loaded_does_not_replace_one_that_can(tmp_path):
    save_game(tmp_path / "game.txt", opening_board(1))
    with pytest.raises(CourseError, match=r"not saved.*A♠, is face down"):
        save_game(tmp_path / "game.txt", make_board("<AS> | 2H"))
    assert read_board(tmp_path / "game.txt") == opening_board(1)

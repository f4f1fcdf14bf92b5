import json

import pytest
from helpers import DATA, SHARED, needs_shared, rows, run_cards
from verifier import expect_verdict

from cards.blackhole import deal, solve
from cards.blackhole.files import load_game, position_text, read_position, save_game
from cards.blackhole.game import make_position, small_deal
from course_engine.course import CourseError

TEXT, PARAM, DZN = (position_text(deal(2), form) for form in ("text", "param", "dzn"))


@needs_shared
@pytest.mark.slow
def test_every_published_file_gets_its_known_verdict():
    known = rows(SHARED / "black_hole_files/verdicts.jsonl")
    assert len(known) == 132
    for row in known:
        position = read_position(SHARED / "black_hole_files" / row["file"])
        expect_verdict(position, row, solve(position))


SPELLINGS = {
    "no foundation, tens, lower case": TEXT.split("\n", 1)[1].replace("T", "10").lower().encode(),
    "symbols": TEXT.translate(str.maketrans("CDHS", "♣♦♥♠")).encode("utf-8-sig"),
    "a title and blank lines": f"Black Hole, deal 2\n{TEXT}".replace("\n", "\r\n\r\n").encode(
        "utf-16"
    ),
    "commas and tabs": TEXT.replace(" ", ",\t").replace(":,", ":").encode(),
    "param": f"$ a [comment]\n{PARAM}".replace(" be ", " = ").encode(),
    "param with a domain": PARAM.replace("]", "; int(0..50)]").encode("utf-16"),
    "dzn": f"% layout = [1]\n/* a\nb */{DZN}".replace("\n", "\r\n").encode(),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_deal_reads_the_same_however_it_is_written(spelling, tmp_path):
    (tmp_path / "deal").write_bytes(SPELLINGS[spelling])
    assert read_position(tmp_path / "deal") == deal(2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TEXT.replace("9H", "9D"), r"line \d+: 9♦ is also on line \d+, and 9♥ is missing\."),
        (TEXT.replace("9H", ""), "9♥ is missing"),
        (TEXT.replace("9H", "1H"), r"line \d+: '1H' is not a card"),
        (TEXT[:20] + TEXT[20:].replace("\n", " ", 1), "line 2: there are 17 stacks, of at most 3"),
        (PARAM.replace("51", "52"), r"line \d+: '52' is not a card number from 1 to 51"),
        (DZN[:-10], "no closing"),
        ("Black Hole saved game, format 2\n" + TEXT, "newer release"),
        ("", "no stacks"),
        (TEXT * 1000, "larger than the limit"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_faulty_file_is_refused_with_its_cause(text, message, tmp_path):
    (tmp_path / "deal.txt").write_text(text)
    with pytest.raises(CourseError, match=rf"deal\.txt.*{message}"):
        read_position(tmp_path / "deal.txt")


@pytest.mark.slow
def test_a_game_under_way_is_for_text_and_search_only(tmp_path):
    path, moves = tmp_path / "game.txt", solve(deal(2)).moves
    save_game(path, deal(2), moves[:40])
    assert [each.hole for each in load_game(path)[1:]] == moves[:40]
    assert len(load_game(DATA / "black_hole_saved_game_format_1.txt")) == 41
    path.write_text(position_text(position := read_position(path)))
    assert read_position(path) == position
    assert len(json.loads(run_cards("solve", path, "--json").stdout)["moves"]) == 11
    for option in "--engine=cp", "--write=dzn":
        result = run_cards("solve", path, option)
        assert result.returncode == 2 and "not a game under way" in result.stderr


@pytest.mark.parametrize(
    "start",
    [
        small_deal(51),
        small_deal(1, ranks=5, suits=4, height=1),
        small_deal(2, ranks=13, suits=2, height=5),
        small_deal(3, ranks=13, suits=4, height=4),
        make_position("AH 5H | - | 2S", hole="4S", ranks=5),
        make_position("AS | 3H", hole="2S"),
        make_position("-"),
    ],
    ids=range(7),
)
def test_a_game_of_any_shape_loads_as_it_was_saved(start, tmp_path):
    positions = [start]
    while options := positions[-1].playable():
        positions.append(positions[-1].after(options[0]))
    save_game(tmp_path / "game.txt", start, [position.hole for position in positions[1:]])
    assert load_game(tmp_path / "game.txt") == positions


def test_a_full_game_is_saved_exactly_as_the_first_release_saved_it(tmp_path):
    for name in "black_hole_saved_game_format_1.txt", "black_hole_under_way_format_1.txt":
        start, *later = load_game(DATA / name)
        save_game(tmp_path / name, start, [position.hole for position in later])
        assert (tmp_path / name).read_bytes() == (DATA / name).read_bytes()


@pytest.mark.parametrize(
    ("size", "message"),
    [("5 ranks, 4 cards", "holds 3 cards"), ("3 ranks, 3 cards", "says 3 ranks")],
)
def test_a_small_game_must_be_the_size_that_it_states(size, message, tmp_path):
    (tmp_path / "game.txt").write_text(f"Black Hole saved game, format 1, {size}\n2S 4H")
    with pytest.raises(CourseError, match=message):
        load_game(tmp_path / "game.txt")

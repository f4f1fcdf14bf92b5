"""The keys of lesson 5's drills, each found another way from what the student is shown."""

from itertools import product
from random import Random
from xml.etree import ElementTree

from drills.reading import mended_code, right_options, variants
from drills.yukon_reading import board_in, check_slides, run_shown
from practising import actions_on, click, said

from cards.card import card
from cards.checks._cases.yukon_moves import MOVE_BUGS, MOVE_VERSIONS
from cards.checks._cases.yukon_updating import UPDATE_BUGS
from cards.pairs import NIL, list_from
from cards.practice.drills._yukon_moves.wrong_versions import WRONG_VERSIONS, board_of, cast
from cards.yukon import FOUNDATION, Move, face_up, stack_numbers
from cards.yukon.referee import legal_moves, why_not
from course_engine.practice.drills import find_drill
from course_engine.practice.kinds import problem_view


def piles_of(board):
    return [[*face_up(board, number)] for number in stack_numbers(board)]


def tries_on(board):
    cards = [one for pile in piles_of(board) for one in pile]
    return [Move(*each) for each in product(cards, [FOUNDATION, *stack_numbers(board)])]


def allowed_on(board):
    """By the plain statement of the rules, which allows a king's pointless moves too."""
    return {move for move in tries_on(board) if not why_not(board, move)}


def test_every_move_that_the_rules_allow_is_in_the_key_and_no_other():
    kinds = set()
    for problem in variants("find_every_move"):
        board = board_in(problem.steps[0].draw())
        moves = allowed_on(board)
        assert sorted(problem.written.split(", ")) == sorted(map(repr, moves))
        assert [*map(bool, piles_of(board))].count(False) <= 1
        kinds |= {(move.to == FOUNDATION, move.card.rank == 13) for move in moves}
    assert kinds == {(True, False), (False, True), (False, False)}


def test_a_held_card_is_the_only_card_to_click_and_a_wrong_move_gets_the_referees_reason():
    problem = variants("find_every_move")[0]
    board = board_in(problem.steps[0].draw())
    wrong = next(move for move in tries_on(board) if why_not(board, move))
    view = problem_view("find_every_move", problem)
    root = ElementTree.fromstring(view._picture.svg)
    dragged = {each.get("data-drag") for each in root.iterfind(".//*[@data-drag]")}
    assert dragged == {one.code for pile in piles_of(board) for one in pile}
    click(view, wrong.card.code)
    assert dragged & set(actions_on(view)) == {wrong.card.code}
    assert click(view, wrong.to) is False
    assert why_not(board, wrong) in said(view)


def test_the_rules_allow_just_the_right_option():
    for problem in variants("which_move_is_legal"):
        board = board_in(problem.given[0])

        def is_legal(text, board=board):
            one, *_, to = text.split()
            return not why_not(board, Move(card(one), int(to) if to.isdigit() else FOUNDATION))

        assert right_options(problem, is_legal) == [problem.answer]


PYTHON_LISTS = {
    "face_up": lambda board, number: board[number - 1],
    "stack_numbers": lambda board: range(1, len(board) + 1),
    "keep": lambda test, items: [*filter(test, items)],
    "map_list": lambda procedure, items: [*map(procedure, items)],
    "append_all": lambda lists: [item for each in lists for item in each],
    "is_null": lambda items: not items,
    "car": lambda items: items[0],
}


def test_the_code_gives_the_right_option_with_python_lists():
    for problem in variants("map_and_then_what"):
        picture, code = problem.given
        value = run_shown(code.text, board=piles_of(board_in(picture)), **PYTHON_LISTS)
        text = repr(value).translate(str.maketrans("[]", "()", ","))
        assert right_options(problem, text.__eq__) == [problem.answer]


JOBS = {
    "covered": lambda board: [one for pile in piles_of(board) for one in pile[1:]],
    "tries": lambda cards, numbers: [Move(*m) for m in product(cards, [FOUNDATION, *numbers])],
    "of_color": lambda board, color: [c for p in piles_of(board) for c in p if c.color == color],
}


def test_a_gathering_does_its_job_only_when_mended():
    for problem in variants("mend_a_gathering"):
        *pictures, case = problem.given
        board = board_in(pictures[0]) if pictures else None
        call = case.text.split("\n")[0]
        wanted = list_from(run_shown(call, board=board, **JOBS))
        assert run_shown(f"{mended_code(problem)}\n{call}", board=board) == wanted
        assert run_shown("\n".join([*problem.lines, call]), board=board) != wanted


def test_just_the_right_board_tells_the_wrong_version_from_the_rules():
    for problem in variants("catch_a_wrong_version"):
        (version,) = (each for each in WRONG_VERSIONS if f"{each.does}." in problem.ask)
        boards = [board_in(option.shown) for option in problem.options]
        caught = [n for n, b in enumerate(boards) if set(version.moves(b)) != allowed_on(b)]
        assert caught == [problem.answer]


def test_each_written_board_catches_or_misses_as_it_says_whatever_the_cards():
    for version, seed in product(WRONG_VERSIONS, range(20)):
        cards = cast(Random(seed))
        for letters in [*version.catches, *version.misses]:
            board = board_of(letters, cards)
            assert (set(version.moves(board)) != allowed_on(board)) is (letters in version.catches)


def wrong_listers():
    """Versions that list nothing, everything, or each legal move twice."""
    return [
        lambda board: NIL,
        lambda board: list_from(tries_on(board)),
        lambda board: list_from([*legal_moves(board)] * 2),
    ]


def is_a_good_test(lines):
    test = run_shown("\n".join([*lines, "test_moves"]), legal_moves=legal_moves, print=repr)

    def passes(version):
        return not isinstance(run_shown("test(version)", test=test, version=version), Exception)

    return all(map(passes, MOVE_VERSIONS.right.values())) and not all(map(passes, wrong_listers()))


def test_just_the_faulty_claim_cannot_fail_or_fails_on_right_code():
    for problem in variants("mend_a_test"):
        opening = problem.lines[:3]
        bad = [n for n in range(4, 9) if not is_a_good_test([*opening, problem.lines[n - 1]])]
        assert bad == [problem.line]
        assert is_a_good_test([*opening, problem.mended])


def test_each_label_that_the_checks_give_a_version_has_a_drill():
    assert {bug.description for bug in MOVE_BUGS} <= {*find_drill("find_every_move").mistakes}
    assert {bug.description for bug in UPDATE_BUGS} <= {*find_drill("board_after_a_move").mistakes}
    missed = {f"misses a version that {bug.description}" for bug in [*MOVE_BUGS, *UPDATE_BUGS]}
    assert missed == {*find_drill("catch_a_wrong_version").mistakes}


def test_slides_are_few_and_their_captions_short():
    check_slides("05_yukon_moves")

"""The keys of lesson 6's drills, each found another way from what the student is shown."""

import re

from drills.reading import mended_code, right_options, variants
from drills.yukon_reading import CARD, board_in, check_slides, run_shown

from cards.card import card, hand
from cards.pairs import car, cdr, cons, list_from
from cards.yukon import FOUNDATION, Move, stack_numbers
from cards.yukon.boards import stacks_of
from cards.yukon.referee import after_move, why_not


def table_of(board):
    """Python lists of each stack's face-down and face-up cards, from the bottom up."""
    return [[[*down][::-1], [*up][::-1]] for down, up in stacks_of(board)]


def move_on(table, one, to):
    """Change `table` as a hand would. Return the cards that move, and any that turns up."""
    down, up = next(stack for stack in table if one in stack[1])
    moving = up[up.index(one) :]
    del up[up.index(one) :]
    if to != FOUNDATION:
        table[to - 1][1] += moving
    if up or not down:
        return moving, None
    up.append(down.pop())
    return moving, up[0]


def test_two_moves_made_on_python_lists_give_the_key():
    homeward = 0
    for problem in variants("make_two_moves"):
        board = board_in(problem.steps[0].draw())
        table = table_of(board)
        key = []
        for one in map(card, re.findall(CARD, problem.ask)):
            places = [FOUNDATION, *stack_numbers(board)]
            (to,) = (place for place in places if not why_not(board, Move(one, place)))
            moving, turned = move_on(table, one, to)
            key.append(", ".join(map(repr, moving)))
            key.append("to the foundation" if to == FOUNDATION else f"to stack {to}")
            key.append(f"{turned} turns up" if turned else "none")
            board = after_move(board, Move(one, to))
            homeward += to == FOUNDATION
        assert problem.written == "; ".join(key)
        assert table_of(board_in(problem.end)) == table
    assert homeward >= 10


def test_a_move_made_on_python_lists_gives_just_the_right_board():
    for problem in variants("board_after_a_move"):
        table = table_of(board_in(problem.given[0]))
        one, to = re.search(rf"({CARD}) moves to stack (\d)", problem.ask).groups()
        move_on(table, card(one), int(to))
        tables = [table_of(board_in(option.shown)) for option in problem.options]
        assert [n for n, each in enumerate(tables) if each == table] == [problem.answer]


def counting_conses(code, lists):
    """Return the result of the code, and the pairs that it made."""
    made = []

    def counted(first, rest):
        made.append(cons(first, rest))
        return made[-1]

    def append(front, back):
        return counted(car(front), append(cdr(front), back)) if front else back

    return run_shown(f"{code}\nresult", cons=counted, append=append, **lists), made


def test_the_new_pairs_are_as_many_as_the_calls_of_cons():
    for problem in variants("count_new_pairs"):
        code, picture = problem.given
        lists = {n: list_from(hand(c)) for n, c in re.findall(r"(\w): \((.*)\)", picture.text)}
        _, made = counting_conses(code.text, lists)
        assert right_options(problem, str(len(made)).__eq__) == [problem.answer]


def test_the_shared_pairs_hold_the_cards_for_which_cons_was_not_called():
    for problem in variants("mark_shared_pairs"):
        text = problem.steps[0].draw().text
        cards = dict(re.findall(rf"pair (\d): car is the ({CARD})", text))
        rests = dict(re.findall(r"pair (\d): .* cdr is pair (\d)", text))

        def chain(number, cards=cards, rests=rests):
            return [card(cards[number]), *chain(rests.get(number))] if number else []

        starts = re.findall(r"^(\w) is pair (\d)", text, re.MULTILINE)
        lists = {name: list_from(chain(number)) for name, number in starts}
        result, made = counting_conses(problem.given[0].text, lists)
        shared = [*result][len(made) :]
        numbers = [number for number, name in cards.items() if card(name) in shared]
        assert problem.written == (", ".join(numbers) or "none")


def test_the_steps_leave_just_the_right_board_when_run_on_python_lists():
    def without_top(table, number):
        return [[down, up[:-1] if n == number else up] for n, (down, up) in enumerate(table, 1)]

    for problem in variants("which_steps_count"):
        picture, code = problem.given
        start = table_of(board_in(picture))
        table = run_shown(f"{code.text}\nresult", board=start, without_top=without_top)
        tables = [table_of(board_in(option.shown)) for option in problem.options]
        assert [n for n, each in enumerate(tables) if each == table] == [problem.answer]


def swapped(table, a, b):
    table[a - 1][1], table[b - 1][1] = table[b - 1][1], table[a - 1][1]


def trimmed(table):
    for _, up in table:
        up.pop()


def sunk(table, a, b):
    table[b - 1][0].insert(0, table[a - 1][1].pop())


def tops_swapped(table, a, b):
    table[a - 1][1][-1], table[b - 1][1][-1] = table[b - 1][1][-1], table[a - 1][1][-1]


def test_an_operation_does_its_job_only_when_mended():
    jobs = {job.__name__: job for job in (swapped, trimmed, sunk, tops_swapped)}
    for problem in variants("mend_a_change"):
        board = board_in(problem.given[0])
        call = problem.given[1].text
        table = table_of(board)
        run_shown(call, board=table, **jobs)
        assert table_of(run_shown(f"{mended_code(problem)}\n{call}", board=board)) == table
        assert table_of(run_shown("\n".join([*problem.lines, call]), board=board)) != table


def test_slides_are_few_and_their_captions_short():
    check_slides("06_yukon_updating")

"""Where the likeliest line is an innocent one, the tutor marks another, or none."""

import pytest
from helpers import namespace_of, run_cell

from cards.checks import Exercise
from course_engine.checking.exercise import exercise_called
from course_engine.checking.without_kernel import check_source


def verdict_on(exercise, question, source):
    return check_source(
        exercise_called(exercise).questions[question], source, namespace_of(exercise)
    )


def test_a_helper_that_passes_its_own_check_is_not_blamed_for_what_it_is_given():
    source = """def reverse(head):
    result = None
    while head:
        result = push(result, head)
        head = head.next
    return result"""
    finding = verdict_on("01_linked_lists", "reverse", source).finding
    assert set(finding.lines) <= {4} and "dummy" not in repr(finding)


def test_a_failing_assert_is_not_to_be_moved_out_of_the_way():
    source = """def test_possible_moves(possible_moves):
    for text, count in [("9C | TH", 2), ("9C | TS", 0)]:
        got = possible_moves(make_board(text))
        assert length(got) == count"""
    finding = verdict_on("05_yukon_moves", "test_possible_moves", source).finding
    assert finding.lines and "wrong block" not in finding.words


def test_a_name_that_moves_on_is_not_blamed_for_the_node_that_it_leaves():
    source = """def deal_two(head):
    left = head
    right = head.next
    while right is not None and right.next is not None:
        left.next = right.next
        left = left.next
        right.next = left.next
        right = right.next
    left.next = None
    return left, right"""
    finding = verdict_on("01_linked_lists", "deal_two", source).finding
    assert (finding.lines, finding.cause) == ((), "loses a node")


def test_a_last_loop_with_no_turn_is_remarked_on():
    source = """def splice_after(node, packet):
    last = packet
    while last and last.next:
        last = last.next
        last.next = node.next
        node.next = packet"""
    finding = verdict_on("01_linked_lists", "splice_after", source).finding
    assert not finding.lines and "the loop on line 3 has no turn" in finding.words


def test_a_result_of_the_wrong_sort_is_shown_at_its_return():
    source = """def lift(board, one):
    number = stack_of(board, one)
    picked, rest = split_at(one, face_up(board, number))
    return picked"""
    assert verdict_on("06_yukon_updating", "lift", source).finding.lines == (4,)


@pytest.mark.parametrize(
    ("exercise", "question", "source", "wanted", "unwanted"),
    [
        (
            "04_yukon_boards",
            "is_won",
            "def is_won(b): return true_for_all(stack_numbers(b), lambda n: True)",
            "function",
            "<lambda>",
        ),
        (
            "08_black_hole_search",
            "longest_line",
            "def rest(): return []\ndef longest_line(p): return p.hole + rest()",
            "`[p.hole]`",
            "not a number",
        ),
        (
            "10_tradeoffs",
            "mailing_list",
            "def mailing_list(p, c, label): return {label(m) for m in p.by_city() if c(m)}",
            "A set has no order",
            "yours:",
        ),
    ],
)
def test_the_advice_fits_the_mistake(exercise, question, source, wanted, unwanted):
    text = repr(verdict_on(exercise, question, source).feedback.panel)
    assert wanted in " ".join(text.split()) and unwanted not in text


def test_a_busy_loop_in_another_cell_is_named_with_that_cell():
    namespace = run_cell("def spin(n):\n    while n:\n        n = n * 2 % 7\n    return n", {})
    exercise = Exercise("99_example")

    @exercise.question("wait", 1, seconds=0.1)
    def _(attempt):
        attempt.call(attempt.function("wait"))
        attempt.fail("No.")

    verdict = check_source(
        exercise.questions["wait"], "def wait():\n    return spin(1) or 0", namespace
    )
    assert "the loop on line 2 of the cell that defines `spin`" in verdict.finding.words

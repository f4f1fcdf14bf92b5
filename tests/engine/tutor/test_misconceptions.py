"""Each misconception is seen on its own line, in any question, and never in right code."""

import json
import re
from functools import partial

import pytest
from helpers import NAMES, ROOT, copy_course, namespace_of, rows, run_cell

from cards.checks import Exercise
from course_engine.checking.dry_run import dry_run
from course_engine.checking.exercise import exercise_called
from course_engine.checking.feedback import Link
from course_engine.checking.findings import examine
from course_engine.course import find_course
from course_engine.support.cell_code import as_python
from course_engine.tutor.answer import Answer, Unavailable
from course_engine.tutor.misconceptions.catalogue import RULES, sightings
from course_engine.tutor.tutor import Tutor
from course_engine.tutor.values import SUBJECT

pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning")

SETUP = """
from cards.card import card, hand
from cards.linked import LinkedList, Node, chain
from cards.pairs import NIL, append, car, cdr, cons, is_null, make_list
from cards.trick import Trick
from cards.yukon import FOUNDATION, face_up, make_board, make_move, with_stack
"""
# For each rule: the arguments, and then the body of `f`, with ! before the line at fault. A body
# that begins with `def` or `class` is the whole cell.
EXAMPLES = {
    "marker_in_quotes": ('make_move("AS F")', '!return x.to == "FOUNDATION"'),
    "impossible_value": ('card("AS")', 'n = 1\n!return x.rank == "A"'),
    "or_of_values": ("5", "!if x == 1 or x - 1:\n return 1\nreturn 0"),
    "bitwise_binds_first": ("1", "!return x == 1 | x == 2"),
    "pairs_and_other_thing": ("NIL", "!if x == []:\n return 0\nreturn 1"),
    "unlike_things": ('chain("AS")', '!return x == card("AS")'),
    "unlike_items": ('card("AS")', "!return x in [1, 2]"),
    "empty_test_of_other_thing": ("[]", "!return is_null(x)"),
    "identity_for_equality": ("[1]", "!return x is [1]"),
    "contradiction": ("1", "!return x != 1 or x != 2"),
    "function_not_called": ('"a"', "!if x.isupper:\n return 1\nreturn 0"),
    "guard_comes_too_late": ("None", "!return x.card and x is not None"),
    "caret_for_power": ("3", "!return x ^ 2"),
    "division_gives_float": ("3", "!return x / 2"),
    "type_of_quotient": ("4", "half = x / 2\n!return type(half) == int"),
    "shell_command_for_not": ("True", "!x = !x\nreturn x"),
    "tuple_without_comma": ("(1, 2)", "rows = ()\n!rows += (x)\nreturn rows"),
    "left_from_earlier_loop": (
        "2",
        "before = None\nn = x\nwhile n:\n before = n\n n -= 1\n"
        "!n = 0\nwhile n:\n before = n\n n -= 1\nreturn before",
    ),
    "truth_in_quotes": ("3", '!return "True"'),
    "assert_of_tuple": ("3", '!assert (x == 4, "four")\nreturn x'),
    "misnamed_constructor": ("1", "class f:\n! def _init_(self, x):\n  self.x = x"),
    "method_without_self": ("1", "class f:\n! def __init__(x):\n  self.x = x"),
    "wrong_container": ("1", "!seen = {}\nseen.add(x)\nreturn seen"),
    "field_without_self": (
        "1",
        "class f:\n def __init__(self, x):\n!  top = x\n def get(self):\n  return self.top",
    ),
    "field_without_owner": ('LinkedList("AS")', "x.head = None\n!tail = None"),
    "field_hides_method": (
        "1",
        "class f:\n def __init__(self, x):\n!  self.deck = x\n def deck(self):\n  return 1",
    ),
    "hidden_variable": ("1", "n = 0\n!for x in [1, 2]:\n n += x == x\nreturn n"),
    "parameter_overwritten": ("1", "!x = 3\nreturn x"),
    "branches_share_variable": (
        "(1, 2)",
        "for one in x:\n! x = tuple(set(x) - {one})\n f(x)",
    ),
    "late_binding": ("[1, 2]", "!return [lambda: n for n in x]"),
    "recursive_result_thrown_away": ("2", "if not x:\n return 0\n!f(x - 1)"),
    "result_thrown_away": ('make_board("AS")', "!with_stack(x, 1, NIL, NIL)\nreturn x"),
    "builds_on_old_value": (
        'make_board("AS | 2S")',
        "first = with_stack(x, 1, NIL, NIL)\n!return with_stack(x, 2, NIL, NIL)",
    ),
    "error_not_raised": ("1", '!return ValueError("no")'),
    "statement_does_nothing": ("1", "n = 0\n!n == x\nreturn n"),
    "plus_on_wrong_side": ("1", "n = 1\n!n =+ x\nreturn n"),
    "none_from_method": ("[1]", "!x = x.append(2)\nreturn x"),
    "none_from_library": ('Trick(hand("AS 2S 3S 4S"), 2)', "!dealt = x.deal()\nreturn dealt"),
    "nothing_returned": ("1", "n = x + 1\n!print(n)"),
    "only_name_changes": ("[1]", "for one in x:\n! one = one + 1\nreturn x"),
    "verdict_not_asserted": ("1", "def test_f(x):\n! return x == 2"),
    "function_never_used": ("1", "def test_f(x):\n! def one():\n  assert x == 2"),
    "returns_in_first_turn": (
        "[1, 2]",
        "for n in x:\n if n == 2:\n  return True\n else:\n!  return False\nreturn False",
    ),
    "loop_never_moves_on": ("1", "n = 0\nwhile x:\n! n += 1\nreturn n"),
    "started_afresh_each_turn": ("[1, 2]", "for n in x:\n! total = 0\n total += n\nreturn total"),
    "overwritten_each_turn": ("[1, 2]", "for n in x:\n! found = n == 1\nreturn found"),
    "changes_list_it_loops_over": ("[1, 2]", "for n in x:\n! x.remove(n)\nreturn x"),
    "worked_out_only_once": (
        "3",
        "def near(x):\n return [x - 1]\ndef f(x):\n! legal = near(x)\n for n in 2, 1:\n"
        "  if n not in legal:\n   return False\n  x = n\n return True",
    ),
    "second_if_sees_change": ("True", "if x:\n x = False\n!if not x:\n x = True\nreturn x"),
    "unreachable": ("1", "return x\n!x += 1"),
    "list_shared_by_class": (
        "1",
        "class f:\n! items = []\n def __init__(self, x):\n  self.items.append(x)",
    ),
    "repeated_object": ("2", "!rows = [[]] * x\nrows[0].append(1)\nreturn rows"),
    "two_names_for_one_object": ("1", "!a = b = []\na.append(x)\nb.append(x)\nreturn a, b"),
    "new_memo_each_call": (
        "2",
        "!known = {}\nif x in known:\n return known[x]\nknown[x] = x and f(x - 1)\nreturn known[x]",
    ),
    "memo_not_passed_on": (
        "2",
        "def f(x, known=None):\n known = known or {}\n if x not in known:\n"
        "!  known[x] = x and f(x - 1)\n return known[x]",
    ),
    "memo_never_filled": (
        "2, {}",
        "def f(x, known):\n if x in known:\n  return known[x]\n! return x and f(x - 1, known)",
    ),
    "pointer_overwritten": (
        'chain("AS 2S")',
        'new = Node(card("3S"))\n!x.next = new\nnew.next = x.next',
    ),
    "last_node_never_moves": (
        'chain("AS 2S")',
        "last = Node(None)\nwhile x:\n last.next = x\n! x = x.next",
    ),
    "dummy_node_kept": ('chain("AS")', "dummy = Node(None, x)\n!return dummy"),
    "item_for_node": ('chain("AS")', '!x.next = card("2S")'),
    "list_ends_badly": ("1", "!return cons(x, None)"),
    "argument_of_wrong_sort": ('chain("AS")', "!return Node(x, x.card)"),
}


def finding_about(arguments, body, exercise_name="99_example"):
    """What the tutor finds if one call fails its check, and the line that is marked with !."""
    if not re.match("def |class ", body):
        body = "def f(x):\n" + "\n".join(f" {line}" for line in body.split("\n"))
    lines = body.split("\n")
    faulty = [n for n, line in enumerate(lines, 1) if line.lstrip().startswith("!")]
    name = "test_f" if "test_f" in body else "f"
    namespace = run_cell(SETUP, {})
    run_cell(as_python(re.sub(r"(?m)^( ?)!", r"\1", body)), namespace)
    exercise = Exercise(exercise_name)

    @exercise.question(name, 1, seconds=0.1)
    def _(attempt):
        attempt.call(attempt.function(name), *eval(f"[{arguments}]", namespace))
        attempt.fail("No.")

    question = exercise.questions[name]
    return examine(question, question.mark(namespace), steps=20_000), faulty


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.__name__)
def test_each_is_told_at_its_line_and_at_no_other(rule, monkeypatch):
    finding, faulty = finding_about(*EXAMPLES[rule.__name__])
    assert (list(finding.lines), finding.cause) == (faulty, RULES[rule]), finding.headline
    monkeypatch.setattr("course_engine.tutor.misconceptions.catalogue.RULES", {rule: "alone"})
    assert finding_about(*EXAMPLES[rule.__name__])[0].words == finding.words


def seen_in(name, id, namespace):
    question = exercise_called(name).questions[id]
    try:
        tutor = Tutor(
            Answer(namespace, question.names, question.supplies),
            quick_check=partial(dry_run, question, explaining=False),
            shown_check=partial(dry_run, question, explaining=True),
            helper_checks={},
            seed=0,
            forbidden=question.forbid,
            steps=10_000,
        )
    except Unavailable:  # the answer is a value, and not code
        return []
    return [(id, each.line.shown, each.words) for each in sightings(tutor.failing_run)]


@pytest.mark.parametrize("name", NAMES)
def test_none_is_seen_in_a_right_answer(name):
    ids = [id for id, each in exercise_called(name).questions.items() if each.check]
    seen = [seen_in(name, id, namespace_of(name)) for id in ids]
    for answer in rows(ROOT / "benchmarks/answers/beginners_tuning.jsonl"):
        if answer["right"] and answer["exercise"] == name:
            namespace = run_cell(answer["source"], namespace_of(name))
            seen.append(seen_in(name, answer["question"], namespace))
    assert seen and not any(seen), list(filter(None, seen))


def test_a_second_misconception_is_told_though_the_case_did_not_reach_it():
    finding, faulty = finding_about("1", 'if x:\n! return x ^ 2\n!return "False"')
    assert list(finding.lines) == faulty and finding.parts[0].startswith("Look at line 4 too: ")


def test_every_reading_is_of_a_real_label_and_a_real_heading():
    for label, readings in SUBJECT.readings.items():
        assert label in RULES.values()
        for notebook, heading in readings:
            cells = json.loads((ROOT / "notebooks" / f"{notebook}.ipynb").read_bytes())["cells"]
            text = "\n".join("".join(cell["source"]) for cell in cells)
            assert len(re.findall(rf"(?m)^#+ {re.escape(heading)}$", text)) == 1, heading


@pytest.mark.parametrize(
    ("exercise", "addresses"),
    [
        ("02_card_trick", []),
        ("04_yukon_boards", ["../notebooks/04_yukon_boards.ipynb#Pairs"]),
        ("07_yukon_strategy", ["../notebooks/06_yukon_updating.ipynb#A-usual-mistake"]),
    ],
)
def test_the_link_is_to_a_lesson_that_the_student_has_reached(exercise, addresses):
    finding, _ = finding_about(*EXAMPLES["result_thrown_away"], exercise)
    assert [part.address for part in finding.parts if isinstance(part, Link)] == addresses


def test_there_is_no_link_to_a_lesson_that_the_release_left_out(tmp_path, monkeypatch):
    copy_course(tmp_path, "notebooks", "exercises")
    (tmp_path / "notebooks/06_yukon_updating.ipynb").unlink()
    monkeypatch.setattr(
        "course_engine.checking.evidence.find_course", lambda: find_course(tmp_path)
    )
    finding, _ = finding_about(*EXAMPLES["result_thrown_away"], "07_yukon_strategy")
    assert finding.parts[-1].address == "../notebooks/04_yukon_boards.ipynb#Pairs"


def test_a_test_that_catches_nothing_is_shown_no_values_from_a_planted_bug():
    source = """def test_possible_moves(possible_moves):
    got = possible_moves(make_board("9C | TH"))
    assert(length(got) == 1, "one move")"""
    question = exercise_called("05_yukon_moves").questions["test_possible_moves"]
    finding = examine(question, question.mark(run_cell(source, namespace_of("05_yukon_moves"))))
    assert finding.lines == (3,) and not finding.parts[0].notes


def test_advice_on_reverse_does_not_lead_to_changing_the_callers_list():
    finding, _ = finding_about("[1]", "!for n in x.reverse():\n return n")
    assert "`reversed(...)`" in finding.words and "line of its own" not in finding.words


def test_one_dummy_node_under_two_names_is_seen_only_if_both_are_in_the_result():
    shared = "!left = right = Node(None)\nlast = left\nlast.next = x\nreturn left.next, right.next"
    finding, faulty = finding_about('chain("AS")', shared)
    assert (list(finding.lines), finding.cause) == (faulty, "takes one object for several")
    usual = "dummy = last = Node(None)\nlast.next = x\nreturn dummy.next"
    assert not finding_about('chain("AS")', usual)[0].cause


def test_an_inner_function_that_is_only_named_is_to_be_returned_and_not_called():
    finding, faulty = finding_about("1", "def f(x):\n def add(n):\n  return n + x\n! add")
    assert (list(finding.lines), finding.cause) == (faulty, "has no `return`")

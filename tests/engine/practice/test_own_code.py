"""Questions about plain Python, for questions that have no calls written for them."""

import copy
import random
import re
from collections import Counter

import pytest
from helpers import run_cell

from course_engine.checking.question import Question
from course_engine.practice.own_code.misreadings import slips
from course_engine.practice.own_code.options import CALL, Looks, pick
from course_engine.practice.own_code.questions import questions_about
from course_engine.practice.own_code.runner import Runner
from course_engine.practice.own_code.subject import Value
from course_engine.practice.own_code.values import describe, fingerprint
from course_engine.tutor.answer import Answer

LISTS = [[], [4], [-2, 5], [3, 1, 2], [5, -1, 4], [2, 7, -3, 1], [6, 2, 8, 3], [1, 9, 4, -5, 2]]
TOTAL = """def total(numbers):
    so_far = 0
    for n in numbers:
        if n > 0:
            so_far = so_far + 2 * n
    return so_far"""


def check_total(attempt):
    for numbers in LISTS:
        attempt.call(attempt.function("total"), [*numbers])


def ask(source, seed=1, count=3, names=None, check=check_total, name="total"):
    question = Question(name, 1, check=check, names=[name], exercise="99_not_a_lesson")
    names = run_cell(source, {}) if names is None else names
    return questions_about([question], names, seed, count)


def key_of(asked):
    return asked.problem.options[asked.problem.answer].text


def test_the_checks_own_cases_give_questions_of_different_kinds():
    found = ask(TOTAL)
    assert len({each.kind for each in found}) == 3
    calls = [each.problem.given[1].text for each in found if each.is_open]
    assert calls and set(calls) <= {f"total({numbers})" for numbers in LISTS}


def test_a_variable_is_as_it_was_before_the_line():
    found = [each for seed in range(12) for each in ask(TOTAL, seed) if each.kind == "variable"]
    about = [each for each in found if re.search("line 5 .*`so_far`", each.problem.ask)]
    assert about
    for each in about:
        numbers = eval(each.problem.given[1].text.removeprefix("total"))
        done = ["first", "second", "third", "fourth"].index(
            re.search(r"(\w+) time", each.problem.ask)[1]
        )
        assert int(key_of(each)) == 2 * sum([n for n in numbers if n > 0][:done])


def test_an_object_is_followed_through_its_methods():
    source = """class Tally:
    def __init__(self, start):
        self.counts = [start]
    def add(self, numbers):
        for n in numbers:
            self.counts.append(self.counts[-1] + n)
        return self.counts[-1]"""

    def check(attempt):
        for start, numbers in enumerate(LISTS):
            attempt.call(attempt.call(attempt.function("Tally"), start).add, numbers)

    found = ask(source, check=check, name="Tally")
    calls = [each.problem.given[1].text for each in found if each.is_open]
    assert len(found) == 3 and calls
    assert all(re.fullmatch(r"it = Tally\(\d\)\nit\.add\(\[.*\]\)", call) for call in calls)


def test_a_generator_is_made_to_do_its_work():
    found = ask("def total(numbers):\n    for n in numbers:\n        yield 2 * n + 1")
    assert found and all(e.problem.given[1].text.startswith("list(") for e in found if e.is_open)


def test_nothing_is_printed_and_nothing_of_the_students_changes(capsys):
    names = run_cell("log = [1]\nlog.append(2)", {})
    run_cell(TOTAL.replace("so_far = 0", "so_far = 0; log.append(0); print(so_far)"), names)
    before = {name: copy.copy(value) for name, value in names.items()}
    state = random.getstate()
    assert len(ask("", names=names)) == 3
    assert names == before and random.getstate() == state
    assert capsys.readouterr() == ("", "")


def test_the_listing_says_what_the_code_takes_from_other_cells():
    names = run_cell("def double(n):\n    return 2 * n\nleast = 0", {})
    run_cell("least += 1", names)
    run_cell(TOTAL.replace("2 * n", "double(n)").replace("> 0", "> least"), names)
    found = ask("", names=names)
    assert len(found) == 3
    for each in found:
        listing = each.problem.given[0].text
        assert "# least is 1" in listing and "\n     def double(n):" in listing


def test_a_function_that_no_copy_would_replace_gets_no_questions():
    names = run_cell("calls = []\nrules = []\nrules.append(lambda n: calls.append(n))", {})
    run_cell(TOTAL.replace("if n > 0", "if not rules[0](n)"), names)
    assert ask("", names=names) == [] and names["calls"] == []


def test_code_that_could_touch_a_file_is_not_run(tmp_path):
    path = tmp_path / "log.txt"
    assert ask(TOTAL.replace("so_far = 0", f"so_far = 0; open({str(path)!r}, 'w')")) == []
    assert not path.exists()


def test_a_change_that_never_finishes_is_stopped_by_a_count():
    source = """def total(numbers):
    at = 0
    while at < len(numbers):
        try:
            if numbers[at] > 5:
                numbers[at] = 0
            else:
                at += 1
        except:
            pass
    return sum(numbers)"""
    found = [each for seed in range(6) for each in ask(source, seed)]
    endless = [each for each in found if "never finish" in each.problem.why]
    assert any(
        "line 6" in each.problem.ask and re.search("[6-9]", key_of(each)) for each in endless
    )


@pytest.mark.parametrize(
    ("first", "draw"),
    [
        ("import random", "random.randrange(3)"),
        ("from random import randrange as roll", "roll(3)"),
        ("from random import Random", "Random().randrange(3)"),
        ("", "id(numbers) % 3"),
        ("", "hash(str(numbers)) % 3"),
    ],
)
@pytest.mark.parametrize("is_local", [False, True])
def test_nothing_is_asked_after_a_step_that_depends_on_chance(first, draw, is_local):
    ending = f"""{first if is_local else ""}
    try:
        luck = {draw}
    except:
        luck = 0
    for _ in range(luck + 2):
        so_far = so_far + luck + 1
    return so_far"""
    found = ask(TOTAL.replace("return so_far", ending) + f"\n{'' if is_local else first}", count=6)
    lines = [re.search(r"line (\d+)", each.problem.ask) for each in found]
    assert len(found) == 6 and all(line and int(line[1]) <= 8 for line in lines)


def test_nothing_is_asked_that_depends_on_the_order_of_a_set():
    source = """def total(numbers):
    so_far = 0
    for n in set(numbers):
        so_far = so_far * 10 + abs(n)
    return so_far"""
    found = [each for seed in range(4) for each in ask(source, seed, count=9)]
    assert "how_often" in {each.kind for each in found}
    for each in (each for each in found if each.is_open and "," in each.problem.given[1].text):
        is_free_of_order = each.kind == "how_often" or "`set(numbers)`" in each.problem.ask
        assert is_free_of_order or key_of(each) == "0"


def test_a_long_run_is_asked_about_only_near_its_start():
    source = """def total(numbers):
    so_far = len(numbers)
    for n in range(200):
        so_far = (so_far * 3 + 1) % 11
    return so_far"""
    found = ask(source, count=5)
    assert len(found) == 5 and {each.kind for each in found} == {"variable", "expression"}


def test_a_print_is_never_asked_about():
    source = TOTAL.replace("    return", "        print(so_far * 3 + n * 2)\n    return")
    asks = [each.problem.ask for seed in range(5) for each in ask(source, seed, count=5)]
    assert len(asks) == 25 and not any("line 6" in each for each in asks)


def test_an_answer_that_cannot_be_read_or_that_crashes_gives_no_questions():
    unread = {"__name__": "__main__"}
    exec(TOTAL, unread)
    assert ask("", names=unread) == []
    assert ask("def total(numbers):\n    raise SystemExit") == []
    assert ask(TOTAL, check=lambda attempt: 1 / 0) == []


def test_a_loops_variables_are_not_asked_about_after_it():
    source = """def total(numbers):
    so_far = 0
    for n in numbers:
        twice = 2 * n
        so_far = so_far + twice
    so_far = so_far + 1
    for k in range(2):
        so_far = so_far * 2 + k
    return so_far"""
    found = [each.problem for seed in range(4) for each in ask(source, seed, count=10)]
    later = [each for each in found if re.search("before line [689]", each.ask)]
    words = " ".join(t for e in later for t in [e.ask, e.why, *(o.objection for o in e.options)])
    assert later and not re.search("`(n|twice)`", words)
    runner = Runner(Answer(run_cell(source, {}), ["total"], {}))
    names = {site.line: site.names for site in runner.sites if site.is_statement}
    assert names[5] == ["numbers", "so_far", "n", "twice"] and names[9] == ["numbers", "so_far"]


def test_a_count_is_not_one_nor_the_size_of_the_input_and_says_which_test_failed():
    found = [each for seed in range(16) for each in ask(TOTAL, seed) if each.kind == "how_often"]
    assert found
    for each in found:
        numbers = eval(each.problem.given[1].text.removeprefix("total"))
        assert int(key_of(each)) not in (1, len(numbers))
        assert f"It is False when `n` is `{min(numbers)}`" in each.problem.why


def test_a_value_that_the_listing_alone_decides_is_a_last_resort():
    source = """def total(numbers):
    def scaled(factor):
        return factor * 2 + 100
    so_far = scaled(30) + scaled(50) + scaled(70)
    for n in numbers:
        if n > 1:
            so_far = so_far + 2 * n
    return so_far"""
    found = [each for seed in range(8) for each in ask(source, seed)]
    asks = [each.problem.ask for each in found if "Suppose" not in each.problem.ask]
    assert len(found) == 24 and not re.search("factor|scaled", " ".join(asks))


def test_an_answer_with_nothing_worth_asking_waits_for_the_others():
    names = run_cell(TOTAL + "\ndef same(numbers):\n    kept = numbers\n    return kept", {})

    def check_same(attempt):
        for numbers in LISTS:
            attempt.call(attempt.function("same"), [*numbers])

    checks = {"total": check_total, "same": check_same}
    both = [Question(n, 1, check=c, names=[n], exercise="99_none") for n, c in checks.items()]
    assert questions_about(both[1:], names, 1)
    assert {e.question for seed in range(4) for e in questions_about(both, names, seed)} == {
        "total"
    }


def test_each_explanation_gives_values_from_the_run():
    found = [each for seed in range(12) for each in ask(TOTAL, seed, count=6)]
    assert len({each.kind for each in found}) > 4
    for each in found:
        assert re.search(r"(`(n|so_far|numbers)`|which) is `|to `0`", each.problem.why), each.kind


def test_a_change_through_another_name_is_put_down_to_its_own_line():
    source = """def total(numbers):
    kept = [0]
    alias = kept
    for n in numbers:
        alias.append(2 * n)
        size = len(kept)
    return size if numbers else 0"""
    found = [each for seed in range(6) for each in ask(source, seed, count=6)]
    whys = [e.problem.why for e in found if re.search("line 6 .*is `kept`", e.problem.ask)]
    assert whys and all("on line 5: it calls `alias.append`" in why for why in whys)


def test_the_odd_one_out_of_four_calls_is_not_the_right_one():
    def picked(right, *wrong):
        options = [(Value(each, CALL), "No.") for each in wrong]
        return pick(Value(right, CALL), options, Looks(0, 0), random.Random(1))

    assert picked("f(None)", "f([1])", "f([2])", "f([3])") is None
    assert picked("f([1])", "f([-1])", "f([-2])", "f([-3])") is None
    wrong = picked("f([-1])", "f([2])", "f([3])", "f([4])", "f([-5])").wrong
    assert "f([-5])" in [value.text for value, _ in wrong]


def test_the_right_number_is_as_often_in_each_place():
    rng = random.Random(1)
    right = describe(5)
    places = Counter()
    for _ in range(400):
        picked = pick(right, slips(right), Looks.drawn(rng), rng)
        places[sum(value.size < 5 for value, _ in picked.wrong)] += 1
    assert all(75 < places[place] < 125 for place in range(4))


def test_equal_numbers_are_not_both_offered():
    wrong = [(describe(each), "No.") for each in (4, 5, 6)]
    assert pick(describe(4.0), wrong, Looks(0, 0), random.Random(1)) is None


def test_a_fingerprint_tells_one_list_twice_from_two_lists():
    inner = [1]
    assert fingerprint([inner, inner]) != fingerprint([[1], [1]]) == fingerprint([[1], [1]])

"""Questions about the course's own answers. Each key is found again, without the generator."""

import ast
import importlib
import linecache
import re
import subprocess
import sys
from collections import Counter
from functools import cache
from random import Random

import pytest
from authors_guide import GUIDE
from helpers import NAMES, ROOT, model, namespace_of, run_cell, unmarked

from cards.card import hand
from cards.linked import cards_in
from course_engine.checking.exercise import exercise_called
from course_engine.practice.own_code.calls import written_calls
from course_engine.practice.own_code.options import CALL, Looks, pick
from course_engine.practice.own_code.questions import can_ask_about, questions_about
from course_engine.practice.own_code.subject import Value
from course_engine.practice.own_code.values import describe, fingerprint
from course_engine.practice.own_code.wording import MOST_TIMES, ordinal
from course_engine.practice.problems import version_of
from course_engine.support.tracing import traced

TIMES = {ordinal(n): n for n in range(MOST_TIMES)} | {None: 0}
solutions = cache(namespace_of)


def code_questions(name):
    questions = exercise_called(name).questions.values()
    return [each for each in questions if can_ask_about(each, solutions(name))]


class Endless(BaseException):
    pass


class Rerun:
    """Runs an answer's text as it is, or with one line edited, under Python's own tracing."""

    def __init__(self, question, source):
        self.question = question
        self.lines = source.split("\n")

    def __call__(self, call, lines=None, on_line=None, on_call=None, **extras):
        """Return the call's result or error, and the arguments of the first function that ran."""
        names = namespace_of(self.question.exercise) | extras
        run_cell("\n".join(lines or self.lines), names)
        home = next(reversed(linecache.cache))
        names |= self.question.supplies
        tools = written_calls(self.question, Random(0), 1)[0].tools
        scope = {**tools, **{name: names[name] for name in self.question.names}}
        given = {}
        events = iter(range(20_000))

        def on_event(frame, event, argument):
            if frame.f_code.co_filename != home:
                return None
            if next(events, None) is None:
                raise Endless
            if event == "call" and not given:
                given.update(frame.f_locals)
            if listener := {"line": on_line, "call": on_call}.get(event):
                listener(frame)
            return on_event

        before, _, last = call.rpartition("\n")
        try:
            traced(on_event, exec, before, scope)
            return traced(on_event, eval, last, scope), given
        except (Exception, Endless) as error:
            return error, given

    def replacing(self, number, old, new):
        lines = [*self.lines]
        pattern = rf"(?<![\w.]){re.escape(old)}(?!\w)"
        lines[number - 1], count = re.subn(pattern, lambda _: new, lines[number - 1])
        assert count == 1
        return lines

    def changed(self, ask):
        if found := re.search(r"line (\d+) had `(.*?)` in place of `(.*?)`", ask):
            return self.replacing(int(found[1]), found[3], f"({found[2]})")
        first, last = re.search(r"skipped lines? (\d+)(?: to (\d+))?", ask).groups()
        lines = [*self.lines]
        span = range(int(first) - 1, int(last or first))
        indent = re.match(r"\s*", lines[span[0]])[0]
        lines[span.start : span.stop] = [f"{indent}pass"] * len(span)
        return lines

    def values_of(self, call, ask):
        """Return what the quoted expression comes to each time, in the order of beginning."""
        quote, line = re.search(r"`([^`]*)`, on line (\d+)", ask).groups()
        seen = []

        def spy_begins():
            seen.append(None)
            return len(seen) - 1

        def spy(index, value):
            seen[index] = describe(value) and describe(value).text
            return value

        self(
            call,
            self.replacing(int(line), quote, f"spy(spy_begins(), ({quote}))"),
            spy=spy,
            spy_begins=spy_begins,
        )
        return seen

    def before_line(self, call, number, look):
        """Return what `look` sees in the variables, each time that a statement begins."""
        lines = [*self.lines]
        text = lines[number - 1]
        seen = []
        if re.match(r"\s*(el)?if\b", text):
            lines[number - 1] = re.sub(r"if\b", "if spy(locals()) or ", text, count=1)
        else:
            lines[number - 1] = re.sub(r"^\s*", r"\g<0>spy(locals()); ", text)
        self(call, lines, spy=lambda variables: seen.append(look(variables)))
        return seen


def confirm(rerun, asked):
    """Assert that the key is what the question's own words lead to."""
    problem = asked.problem
    ask = problem.ask
    key = problem.options[problem.answer].text
    call = problem.given[1].text if asked.is_open else None
    time = TIMES[(re.search(rf"the ({'|'.join(filter(None, TIMES))}) time", ask) or [0, None])[1]]
    line = int((re.search(r"[Ll]ines? (\d+)", ask) or [0, 0])[1])

    def ending(call, lines=None):
        result, given = rerun(call, lines)
        return type(result) if isinstance(result, BaseException) else fingerprint([result, given])

    def happens(call):
        if "True" in ask:
            return "True" in rerun.values_of(call, ask)
        return bool(rerun.before_line(call, line, len))

    match asked.kind:
        case "variable":
            name = re.findall(r"`(\w+)`", ask)[-1]

            def look(variables):
                value = describe(variables.get(name), whole="chain" in ask)
                return value and value.text

            assert rerun.before_line(call, line, look)[time] == key
        case "expression":
            assert rerun.values_of(call, ask)[time] == key
        case "each_time":
            assert ", ".join(rerun.values_of(call, ask)) == key
        case "how_often" if called := re.search(r"is `(\w+)` called", ask):
            names = []
            rerun(call, on_call=lambda frame: names.append(frame.f_code.co_name))
            assert names.count(called[1]) == int(key)
        case "how_often" if "worked out" in ask:
            assert len(rerun.values_of(call, ask)) == int(key)
        case "how_often":
            assert len(rerun.before_line(call, line, len)) == int(key)
        case "result_if_changed" | "returned":
            result, given = rerun(call, rerun.changed(ask) if "Suppose" in ask else None)
            name = re.search(r"the argument `(\w+)`", ask)
            assert describe(given[name[1]] if name else result, whole=True).text == key
        case "which_call_fails":
            calls = [option.text for option in problem.options]
            assert [c for c in calls if ending(c) != ending(c, rerun.changed(ask))] == [key]
        case "which_call_reaches":
            assert [option.text for option in problem.options if happens(option.text)] == [key]
        case "where_it_stops":
            error, _ = rerun(call)
            step = error.__traceback__ if isinstance(error, AssertionError) else None
            while step and step.tb_frame.f_code.co_name != asked.question:
                step = step.tb_next
            assert key == (f"It stops at line {step.tb_lineno}" if step else "It runs to its end")
        case "parts":
            nodes = ast.walk(ast.parse("\n".join(rerun.lines)))
            tests = [n.values for n in nodes if isinstance(n, ast.BoolOp) and n.lineno == line]
            quotes = (ast.get_source_segment("\n".join(rerun.lines), each) for each in tests[0])
            asks = (f"`{q}`, on line {t.lineno}" for q, t in zip(quotes, tests[0], strict=True))
            assert ", ".join([*rerun.values_of(call, a), "skipped"][0] for a in asks) == key
        case other:
            pytest.fail(f"no way to confirm a question of the kind {other}")


def check_questions(question, source, seed):
    found = questions_about([question], run_cell(source, namespace_of(question.exercise)), seed)
    for asked in found:
        options = asked.problem.options
        assert len({option.text for option in options}) == 4
        assert [bool(option.objection) for option in options].count(False) == 1
        listed = re.findall(r"(?m)^ *(\d+)  (.*)", asked.problem.given[0].text)
        lines = source.split("\n")
        assert listed and all(lines[int(n) - 1].rstrip() == text for n, text in listed)
        assert asked.problem.played[-1][1].text
        confirm(Rerun(question, source), asked)
    return found


@pytest.mark.parametrize("name", NAMES)
def test_each_model_answer_gets_three_questions_with_true_keys(name):
    for question in code_questions(name):
        assert written_calls(question, Random(0), 1), question.id
        if question.id != "test_winning_game":  # whose games are slow to play again
            found = check_questions(question, unmarked(model(name, question.id)), seed=1)
            assert len(found) == 3, question.id


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_the_keys_are_true_of_other_right_answers(name):
    questions = {each.id: each for each in code_questions(name)}
    for id, source in importlib.import_module(f"answers.{name.partition('_')[2]}").RIGHT:
        if id in questions:
            check_questions(questions[id], source, seed=2)


def test_rounds_are_spread_over_the_answers_and_a_test_is_no_likelier():
    name = "05_yukon_moves"
    questions = code_questions(name)[2:6]
    rounds = [questions_about(questions, solutions(name), seed, count=1) for seed in range(32)]
    leaders = Counter(asked.question for [asked] in rounds)
    assert len(leaders) == 4 and leaders["test_possible_moves"] > 0 and max(leaders.values()) < 14


def test_a_round_has_three_answers_and_a_longer_one_goes_on_to_new_questions():
    name = "01_linked_lists"
    for seed in range(3):
        first = questions_about(code_questions(name), solutions(name), seed)
        longer = questions_about(code_questions(name), solutions(name), seed, count=6)
        assert len({each.question for each in first}) == 3
        assert len({each.question for each in longer}) > 4
        assert [version_of(e.problem) for e in first] == [version_of(e.problem) for e in longer[:3]]


def asked_about(name, id, source=None, seeds=range(6)):
    question = exercise_called(name).questions[id]
    source = source or unmarked(model(name, id))
    return [each for seed in seeds for each in check_questions(question, source, seed)]


def test_a_question_says_how_much_of_a_changed_argument_counts():
    extents = {
        "splice_after": "the whole chain that starts at the argument `node`",
        "remove": "the chain and the `tail` of the argument `deck`",
    }
    for id, extent in extents.items():
        found = asked_about("01_linked_lists", id)
        supposed = [each for each in found if "Suppose" in each.problem.ask]
        assert {each.kind for each in supposed} == {"which_call_fails", "result_if_changed"}
        assert all(extent in each.problem.ask for each in supposed)


def test_a_returned_node_is_asked_for_with_its_chain():
    found = asked_about("01_linked_lists", "push", seeds=[1])
    asks = [each.problem.ask for each in found if "the call return" in each.problem.ask]
    assert asks and all("give the whole chain" in ask for ask in asks)


def test_an_assertion_in_a_helper_is_provided_for_and_explained():
    source = """def test_possible_moves(possible_moves):
    def same(stacks, texts):
        got = list(possible_moves(make_board(stacks)))
        assert len(got) == len(texts)
    same("9C | TS", [])
    same("9C 2S | TH", ["9C 2"])
    same("9C | TH | TD", ["9C 2", "9C 3"])
    same("5D KH | -", ["KH 2"])
    same("AS | 2H", ["AS F", "AS 2"])"""
    found = asked_about("05_yukon_moves", "test_possible_moves", source, range(2))
    assert [each.kind for each in found] == ["where_it_stops"] * 6
    assert all("give the line outside `same`" in each.problem.ask for each in found)
    whys = [each.problem.why for each in found if "Line" in each.problem.why]
    reason = (
        r"on line 4, the assertion .* since `len\(got\)` is `(\d)` and `len\(texts\)` is `(\d)`"
    )
    counts = [re.search(reason, why).groups() for why in whys]
    assert counts and all(got < wanted for got, wanted in counts)


def test_a_chain_is_not_a_piece_of_the_input_nor_a_count_its_size():
    found = asked_about("01_linked_lists", "reverse") + asked_about("01_linked_lists", "deal_two")
    for each in (each for each in found if each.is_open):
        cards = hand(re.search(r'"(.*)"', each.problem.given[1].text)[1])
        key = each.problem.options[each.problem.answer].text
        assert key.removesuffix(" → None") not in " → ".join(map(repr, cards)) or key.isdigit()
        assert each.kind != "how_often" or int(key) not in (1, len(cards), len(cards) + 1)


@pytest.mark.parametrize("stacks", ["KC | 5D", "AC | 5D", "9C | -", "<9C> 2S | 5D"])
def test_the_only_call_with_a_king_or_the_like_is_never_the_right_one(stacks):
    def picked(right, *others):
        right, *wrong = (Value(f'f(make_board("{each}"))', CALL) for each in (right, *others))
        return pick(right, [(each, "No.") for each in wrong], Looks(0, 0), Random(1))

    plain = ["9C | 5H", "8D | 4S", "7S 2D | TH"]
    assert picked(stacks, *plain) is None
    assert picked(stacks, *plain, stacks.replace("C", "H"))


def test_the_guides_calls_can_be_run():
    section = GUIDE[GUIDE.index("## Ask about an answer at a checkoff") :]
    exec(re.search(r"(?s)```python\n(.*?)```", section)[1], namespace := {})
    calls = namespace["calls"].draw("bottom_card", Random(0), 12)
    sizes = {
        eval(c.source, {**c.tools, "bottom_card": lambda head: len(cards_in(head))}) for c in calls
    }
    assert len(calls) == 12 and sizes == {1, 3, 4, 5}


def test_a_value_is_not_asked_about():
    find_bug = exercise_called("01_linked_lists").questions["find_bug"]
    assert not can_ask_about(find_bug, solutions("01_linked_lists"))
    assert questions_about([find_bug], solutions("01_linked_lists"), 1) == []


def test_only_the_questions_own_supplies_are_lent():
    names = run_cell("def fits_on(one, target): raise ValueError", namespace_of("05_yukon_moves"))
    own = names["fits_on"]
    question = exercise_called("05_yukon_moves").questions["moves_onto"]
    found = questions_about([question], names, 1)
    assert len(found) == 3 and names["fits_on"] is own
    assert all("Assume that `fits_on` is right." in each.problem.ask for each in found)
    assert not any("ValueError" in each.problem.given[0].text for each in found)


def test_a_student_may_use_the_name_of_a_tool_for_something_else():
    names = run_cell("card = chain = 7", namespace_of("01_linked_lists"))
    question = exercise_called("01_linked_lists").questions["remove"]
    assert len(questions_about([question], names, 1)) == 3


def test_nothing_is_asked_that_depends_on_the_order_of_a_lent_list():
    source = """def is_consistent(board, deck):
    seen = []
    for one in all_cards(board):
        seen = seen + [one]
    return len(seen) == length(deck)"""
    question = exercise_called("04_yukon_boards").questions["is_consistent"]
    names = run_cell(source, namespace_of("04_yukon_boards"))
    found = questions_about([question], names, 1, count=8)
    keys = [each.problem.options[each.problem.answer].text for each in found]
    assert found and not re.search("[♣♦♥♠]", "".join(keys))


def test_the_program_gets_questions_with_its_own_line_numbers():
    source = (ROOT / "solutions" / "yukon.py").read_text(encoding="utf-8")
    names = run_cell(source.partition("if __name__")[0], {"__file__": "yukon.py"})
    questions = list(exercise_called("07c_yukon_program").questions.values())
    found = questions_about(questions, names, 1, count=6)
    assert len({each.question for each in found}) == 6
    lines = source.split("\n")
    for each in found:
        listed = re.findall(r"(?m)^ *(\d+)  (.*)", each.problem.given[0].text)
        assert listed and all(lines[int(n) - 1] == text for n, text in listed)
        assert "Assume" not in each.problem.ask


@pytest.mark.slow
def test_the_questions_are_the_same_in_any_process(monkeypatch):
    script = """
from test_own_code import *
for name in "02_card_trick", "07_yukon_strategy":
    found = questions_about(code_questions(name)[-2:], solutions(name), "seed", count=6)
    print([(version_of(each.problem), each.problem.played[-1][1].body) for each in found])"""
    outputs = set()
    for hashes in "1", "2":
        monkeypatch.setenv("PYTHONHASHSEED", hashes)
        command = [sys.executable, "-X", "utf8", "-c", script]
        outputs.add(subprocess.check_output(command, cwd=ROOT / "tests"))
    assert len(outputs) == 1 and min(outputs).count(b"<rect") > 12

"""The tutor names the student's own line, gives nothing away, and disturbs nothing."""

import ast
import copy
import random
from types import SimpleNamespace

import pytest
from helpers import Endless, model, namespace_of, run_cell
from IPython.core.inputtransformer2 import TransformerManager
from IPython.utils.capture import capture_output

from cards.checks import Exercise, show
from course_engine.checking.exercise import NotYet, exercise_called
from course_engine.checking.feedback import Panel
from course_engine.checking.findings import examine
from course_engine.tutor.step_counter import OutOfSteps, StepCounter

LISTS = "01_linked_lists"


def found(name, id, *cells):
    namespace, question = namespace_of(name), exercise_called(name).questions[id]
    for cell in cells:
        run_cell(cell, namespace)
    return examine(question, question.mark(namespace))


def told(finding):
    return " ".join(repr(Panel(finding.headline, finding.parts)).split())


def own_question(name, *cases, **options):
    """As an instructor would write it in a cell, with no model answer."""
    exercise = Exercise("99_example", **options)

    @exercise.question(name, 1)
    def _(attempt):
        for *arguments, wanted in cases:
            got = attempt.call(attempt.function(name), *arguments)
            if got != wanted:
                attempt.fail(f"You returned {show(got)}.")

    return exercise


def checked(exercise, name, source, **namespace):
    """What the student sees, and their variables afterwards."""
    run_cell(source, namespace)
    namespace["exercise"] = exercise
    with capture_output() as captured, pytest.raises(NotYet):
        run_cell(f"exercise.check({name!r})", namespace)
    outputs = [output.data["text/plain"] for output in captured.outputs]
    return "\n".join([captured.stdout, *outputs]), namespace


@pytest.fixture
def no_search(monkeypatch):
    monkeypatch.setattr("course_engine.tutor.search.RepairSearch.run", lambda self: None)


TOTALS = ([], 0), ([4], 4), ([1, 2], 3), ([5, 5, -3], 7)
TOTAL = "def total(xs):\n    n = 0\n    for x in xs:\n        n += x\n    return n"


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("n = 0", "n = 1", 2),
        ("in xs", "in xs[1:]", 3),
        ("n += x", "n -= x", 4),
        ("n += x", "n + x", 4),
        ("n += x", "n += xs", 4),
        ("return n", "print(n)", 5),
        ("    return n", "        return n", 5),
    ],
)
def test_an_instructors_own_question_needs_no_more_than_its_check(old, new, line):
    question = own_question("total", *TOTALS).questions["total"]
    finding = examine(question, question.mark(run_cell(TOTAL.replace(old, new), {})))
    assert finding.lines == (line,)


@pytest.mark.parametrize(
    ("name", "id", "old", "new"),
    [
        (LISTS, "reverse", "return turned", "return head"),
        (LISTS, "splice_after", "if packet is None", "if packet is not None"),
        ("02_card_trick", "MyTrick", "raise ValueError", "return ValueError"),
        ("04_yukon_boards", "top_card", "board, number)\n", "board, number - 1)\n"),
        ("06_yukon_updating", "stack_of", "else car(holding)", "else holding"),
        ("07_yukon_strategy", "games_needed", "ceil", "floor"),
        ("07_yukon_strategy", "test_winning_game", "move in possible", "move not in possible"),
        ("08_black_hole_search", "is_solution", "return False", "return True"),
        ("09_black_hole_constraints", "played_last", "model.size - 1", "model.size - 2"),
        ("10_tradeoffs", "insert", "first_by_city = node", "first_by_name = node"),
    ],
)
def test_a_slip_in_a_model_answer_is_found_on_its_line(name, id, old, new):
    right = model(name, id)
    line = right[: right.index(old)].count("\n") + 1
    finding = found(name, id, right.replace(old, new, 1))
    assert finding.lines == (line,), told(finding)


def test_it_says_where_and_of_what_kind_and_shows_the_values_but_not_the_repair():
    source = "def length(head):\n    n = 0\n    while head.next:\n        n += 1\n"
    text = told(found(LISTS, "length", source + "        head = head.next\n    return n"))
    assert text.startswith("Look at line 3: what does `head.next` come to in this case")
    assert (
        "One change makes every case pass." in text
        and "→ 3 while head.next: ┆ head was Node(A♠)" in text
    )
    assert "while head:" not in text and "is not None" not in text


def test_the_first_lessons_example_is_repaired_as_the_lesson_says():
    question = exercise_called("00_start_here").questions["count_red"]
    finding = examine(question, question.mark(namespace_of("00_start_here", "notebooks")))
    assert finding.repaired and '`one.suit == "H"`' in finding.words


def test_two_slips_and_a_missing_statement():
    question = own_question("total", *TOTALS).questions["total"]
    twice = TOTAL.replace("n = 0", "n = 1").replace("+=", "-=")
    finding = examine(question, question.mark(run_cell(twice, {})))
    assert finding.lines == (2, 4) and "With two changes in all" in told(finding)
    stuck = Endless("def length(h):\n    n = 0\n    while h:\n        n += 1\n    return n")
    finding = found(LISTS, "length", stuck)
    assert finding.lines == (4,)


def test_a_missing_case_is_named_and_marks_a_line_only_if_that_crashed():
    question = own_question("first", ([4], 4), ([1, 3], 1), ([], None)).questions["first"]
    finding = examine(question, question.mark(run_cell("def first(xs):\n    return xs[0]", {})))
    assert finding.headline.startswith("Look at line 2: what should happen here when `xs` is empty")
    question = own_question("mean", ([4], 4), ([1, 3], 2), ([], None)).questions["mean"]
    source = "def mean(xs):\n    n = sum(xs)\n    n //= max(len(xs), 1)\n    return n"
    finding = examine(question, question.mark(run_cell(source, {})))
    assert finding.headline.startswith("A case is missing") and finding.lines == ()


def test_a_missing_step_that_could_go_anywhere_marks_no_line():
    source = "def total(xs):\n    n = i = 0\n    for _ in xs:\n        n += xs[i] * i\n"
    cases = ([1, 2], 2), ([5, 0, 2], 4), ([3, 4, 5, 1], 17)
    question = own_question("total", *cases).questions["total"]
    finding = examine(question, question.mark(run_cell(source + "    return n", {})))
    assert finding.lines == () and "after line 4. What should `i` be by then?" in finding.headline


def test_a_step_that_was_left_outside_its_loop_is_the_one_line_marked():
    source = "def length(h):\n    n = 0\n    while h:\n        n += 1\n    h = h.next\n    return n"
    finding = found(LISTS, "length", Endless(source))
    assert finding.lines == (5,) and "not indented" in finding.words


@pytest.mark.parametrize(
    ("id", "source", "line"),
    [
        ("last", "def last(xs):\n while xs.next:\n  xs = xs.next\n return xs.card", 2),
        (
            "all_cards",
            "def all_cards(b):\n found = NIL\n for n in stack_numbers(b):\n"
            "  found += append(face_up(b, n), face_down(b, n))\n for s in suits(b):\n"
            "  found += foundation(b, s)\n return found",
            4,
        ),
    ],
)
def test_a_crash_is_marked_and_not_a_way_round_it(id, source, line):
    assert found("04_yukon_boards", id, source).lines == (line,)


def test_of_two_changes_that_would_do_it_marks_one_line():
    source = "def length(h):\n    rest = length(h.next) if h else -1\n    return rest"
    assert len(found(LISTS, "length", source.replace("-1", "0")).lines) == 1


def test_a_helper_that_passes_its_own_check_is_never_blamed():
    source = """
def next_home(one, board):
    home = foundation(board, one.suit)
    if is_null(home):
        return one.rank == 1
    return fits_on(car(home), one)
"""
    assert "fits_on" not in found("05_yukon_moves", "next_home", source).where


def test_a_strategys_score_gets_no_line():
    source = "def choice_from(moves, board):\n    n = 0\n    return car(moves) if n else None"
    assert found("07_yukon_strategy", "choice_from", source) is None


def test_values_fit_on_a_line():
    question = own_question("total", (list(range(10**6, 10**6 + 99)), 1)).questions["total"]
    finding = examine(question, question.mark(run_cell(TOTAL.replace("+=", "+"), {})))
    notes = [row for row in finding.parts[0].text.split("\n") if "┆" in row]
    assert "1000098" in notes[-1] and max(map(len, notes)) <= 88


def test_no_values_are_shown_from_a_case_that_is_not_the_one_shown():
    exercise = Exercise("99_example")

    @exercise.question("total", 1)
    def _(attempt):
        for xs in [1] * 10**6, []:  # the first is too long for the tutor's copy
            attempt.case(f"total({xs[:1]})")
            if attempt.call(attempt.function("total"), xs) != len(xs):
                attempt.fail("No.")

    source = TOTAL.replace("return n", "n == 0\n    return n or None").replace(
        "n += x", "n += x ^ 2"
    )
    source = source.replace("x ^ 2", "(x ^ 2) // 3")
    question = exercise.questions["total"]
    finding = examine(question, question.mark(run_cell(source, {})))
    assert 4 in finding.lines and "┆" not in told(finding) and finding.replay is None


def test_a_fault_in_a_helper_names_the_helpers_cell():
    helper = "# one step\ndef after(node):\n    return node.next.next"
    answer = "def length(h):\n    return 1 + length(after(h)) if h else 0"
    assert found(LISTS, "length", helper, answer).where == "line 3 of the cell that defines `after`"


def test_with_no_repair_it_draws_the_step_that_lost_a_node_or_closed_a_circle(no_search):
    start = "def reverse(head):\n    turned = None\n    while head:\n"
    loses = start + "        head.next = turned\n        turned, head = head, head.next\n"
    finding = found(LISTS, "reverse", loses + "    return turned")
    assert (finding.repaired, finding.cause) == (False, "loses a node") and 4 in finding.lines
    assert "the node of 2♥" in finding.words and hasattr(finding.parts[1], "svg")
    closes = "def reverse(h):\n    if not h or not h.next:\n        return h\n"
    closes += "    first = reverse(h.next)\n    h.next.next = h\n    return first"
    finding = found(LISTS, "reverse", closes)
    assert (finding.repaired, finding.cause) == (False, "makes a circle") and 5 in finding.lines


def test_with_no_repair_it_says_what_is_new_about_the_failing_input(no_search):
    exercise = own_question("size", ([3], 1), ([1, 2], 2), ([4, 2, 9], 3), ([7, 7], 2))
    text, _ = checked(exercise, "size", "def size(xs):\n    n = len({*xs})\n    return n")
    assert "the first in which `xs`" in text and "twice" in text


@pytest.mark.parametrize(
    ("source", "start"),
    [
        (
            "def total(xs):\n    return part(xs)\ndef part(xs):\n    pass",
            "line 4: this case reached",
        ),
        ("def total(xs):\n    return len(xs) + 9", "line 2: the wrong result comes straight"),
        ("def total(xs):\n    n = sum(set(xs))\n    return n", "line 2: a set keeps only one"),
        ("def total(xs):\n    n = 0\n    return xs[n]", "line 3: this is where your code stopped"),
        (
            "def total(xs):\n    n = 0\n    for i, x in enumerate(xs):\n"
            "        n += x - xs[i - 1]\n    return n",
            "line 4: the index in `xs[i - 1]` came to less than 0",
        ),
        (
            "def total(xs, n=0):\n    return total((), n) + n",
            "line 2: `total((), n)` is called again with the very same values",
        ),
    ],
)
def test_what_can_be_seen_without_a_search(source, start, no_search):
    question = own_question("total", *TOTALS).questions["total"]
    finding = examine(question, question.mark(run_cell(source, {})))
    assert finding.headline.startswith(f"Look at {start}")


def test_a_patch_for_the_cases_of_one_seed_is_no_repair():
    exercise = Exercise("99_example")

    @exercise.question("secret", 1)
    def _(attempt):
        if attempt.call(attempt.function("secret")) != wanted[attempt.rng.random()]:
            attempt.fail("No.")

    question = exercise.questions["secret"]
    wanted = {question.rng(0).random(): 1, question.rng(1).random(): 1}
    feedback = question.mark(run_cell("def secret():\n    return 0", {}))
    assert examine(question, feedback).repaired
    wanted[question.rng(1).random()] = 71
    assert not examine(question, feedback).repaired


def test_the_clock_and_chance_have_no_say(monkeypatch):
    source = model(LISTS, "remove", "!= target", "is not target")
    first = told(found(LISTS, "remove", source))
    monkeypatch.setattr("time.process_time", lambda: 0)
    random.seed(5)
    assert told(found(LISTS, "remove", source)) == first and "Look at line" in first


def test_candidates_leave_variables_inputs_output_and_chance_as_they_were():
    cases = copy.deepcopy(TOTALS)
    source = "import random\nlog = []\ncalls = 0\n" + TOTAL.replace("n = 0", "n = 1").replace(
        "    return n",
        "    global calls\n    calls += 1\n    log.append(xs)\n    print('at', calls)\n"
        "    random.random()\n    return n",
    )
    after = {}
    for pointing in False, True:
        random.seed(1)
        text, namespace = checked(own_question("total", *cases, pointing=pointing), "total", source)
        assert ("Look at line" in text) == pointing
        after[pointing] = namespace["log"], namespace["calls"], random.random(), sorted(namespace)
        assert text.count("at 1") == 1 and "at 2" not in text
    assert after[True] == after[False] and cases == TOTALS


@pytest.mark.parametrize(
    "writing",
    [
        "open(path, 'a').write('x')",
        "out.write('x'); out.flush()",
        "__import__('os').system(f'printf x >> {path}')",
        "note()",
    ],
)
def test_candidates_write_no_file(writing, tmp_path):
    path = tmp_path / "log.txt"
    source = TOTAL.replace("n = 0", f"n = 1; {writing}")

    def note():
        with path.open("a") as file:
            file.write("x")

    note.__module__ = "cards.somewhere"
    with path.open("a") as out:
        checked(own_question("total", *TOTALS), "total", source, path=str(path), out=out, note=note)
    assert path.read_text() == "x"


@pytest.mark.parametrize(
    "doubling", ["xs *= 2", "xs += xs", "xs = xs + xs", "xs = 2 * xs", "xs.extend(xs)"]
)
def test_a_candidate_that_doubles_a_list_is_stopped_while_it_is_small(doubling):
    counter = StepCounter({})
    counter.limit = 10**6
    code = f"def grow(xs, sizes):\n for _ in range(22):\n  {doubling}\n  sizes.append(len(xs))"
    namespace, sizes = dict(counter.tools), []
    exec(compile(counter.instrument(ast.parse(code)), "<cell>", "exec"), namespace)
    with pytest.raises(OutOfSteps):
        namespace["grow"]([1], sizes)
    assert 10_000 < sizes[-1] < 300_000


def test_a_fault_in_the_tutor_costs_only_its_help(monkeypatch):
    monkeypatch.setattr("course_engine.tutor.search.RepairSearch.run", lambda self: 1 / 0)
    text, _ = checked(own_question("total", *TOTALS), "total", TOTAL.replace("n = 0", "n = 1"))
    assert "You returned `1`" in text and "Look at" not in text


def test_a_value_that_is_not_code_has_its_wrong_item_named():
    source = "bounds = [\n    (33, 43),\n    (39, 42),\n    (40, 41),\n    (41, 41),\n]"
    assert found("03_trick_proof", "bounds", source).where == "line 3"


def test_a_shell_command_is_seen_in_the_code_that_a_kernel_keeps_and_is_never_run_again():
    typed = "def flip(left):\n    left = !left\n    return left"
    commands = []
    history = SimpleNamespace(input_hist_raw=[])
    shell = SimpleNamespace(getoutput=commands.append, history_manager=history)
    namespace = run_cell(TransformerManager().transform_cell(typed), {"get_ipython": lambda: shell})
    question = own_question("flip", (True, False)).questions["flip"]
    feedback = question.mark(namespace)
    before = len(commands)
    finding = examine(question, feedback)
    assert finding.lines == (2,) and "Write `not`" in finding.words
    assert "2 left = !left" in told(finding) and len(commands) == before > 0


def test_no_repair_is_sought_for_a_slow_answer_whose_copy_cannot_finish(monkeypatch):
    searches = []
    monkeypatch.setattr("course_engine.tutor.tutor.Tutor.search", searches.append)
    monkeypatch.setattr("course_engine.tutor.tutor._STEPS_TO_OBSERVE", 60_000)
    slow = """def merge(threads, other):
    node = other.first_by_name
    while node:
        following = node.next_by_name
        for key in "name", "city":
            link(threads, key, node)
        node = following
    other.first_by_name = other.first_by_city = None

def link(owner, key, node):
    field = f"first_by_{key}"
    order = getattr(node.member, f"{key}_order")
    while (after := getattr(owner, field)) and getattr(after.member, f"{key}_order") < order:
        owner, field = after, f"next_by_{key}"
    setattr(node, f"next_by_{key}", after)
    setattr(owner, field, node)"""
    assert "Most of the work" in found("10_tradeoffs", "merge", slow).words
    assert not searches

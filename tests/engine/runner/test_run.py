"""Marks through real nbval. One notebook holds several troubles, since kernels are slow."""

import re
import subprocess
import sys
import time

import nbclient
import nbformat
import pytest
from grading_runs import grade, lost, needs_webassembly
from helpers import NAMES, ROOT, Work, mark, model, run_cards

from course_engine.checking.feedback import FailureReason
from course_engine.notebook.reading import read_notebook
from course_engine.sandbox import watcher as watching
from course_engine.sandbox.process import Worker

pytestmark = pytest.mark.slow
LISTS = "01_linked_lists"
LENGTH = model(LISTS, "length")


@pytest.fixture
def tight_limits(monkeypatch):
    monkeypatch.setattr("course_engine.runner.run_plan.CELL_SECONDS", 1)
    monkeypatch.setattr(watching, "MOST_MEMORY", 100 * 10**6)


def test_without_the_tutor_a_notebook_gets_the_same_marks_and_notes():
    work = Work(LISTS).set("answer-push", "def push(head, card):\n    return Node(card, None)")
    tutored, plain = grade(work), grade(work, steps=0)
    assert lost(tutored) == lost(plain) == {"push"}
    assert tutored.notes == plain.notes == []
    assert "Look at line" in tutored.report() and "Look at line" not in plain.report()


@pytest.mark.full
def test_plain_nbval_fails_every_check_of_a_blank_exercise():
    command = [sys.executable, "-m", "pytest", "--nbval-lax", "--tb=no", "exercises"]
    report = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8").stdout
    report = re.sub(r" - .*", "", report)
    for name in NAMES:
        code = [c for c in read_notebook(ROOT / f"exercises/{name}.ipynb").cells if c.is_code]
        checks = [number for number, cell in enumerate(code) if cell.id.startswith("check-")]
        assert checks and all(
            f"FAILED exercises/{name}.ipynb::Cell {n}\n" in report for n in checks
        )


def test_untidy_but_right_work_gets_full_marks():
    work = Work().drop("setup").drop("check-push").add('check("reverse")', before="answer-length")
    work.add("def broken(:", before="answer-length").add("name = input()", before="answer-push")
    work.add("%pip install numpy\n!echo hello\nexit()\né = 'é'", before="answer-push")
    work.add("for _ in range(20_000): display(print('x' * 2500))", before="answer-push")
    work.set("answer-length", "def length(h): return helper(h)").add("length = 5")
    work.add("def helper(h): return 1 + helper(h.next) if h else 0", before="check-length")
    work.set("answer-push", "# NBVAL_SKIP\n" + model(LISTS, "push"))
    work["answer-push"]["metadata"]["tags"] = ["nbval-skip"]
    work["answer-card_at"]["cell_type"] = "markdown"
    work.set("answer-reverse", "def reverse(h): return h").add(model(LISTS, "reverse"))
    work.drop("answer-deal_two").add(model(LISTS, "deal_two"))
    work.set("answer-find_bug", "bug_deck = later\nbug_card = '2H'").add("later = 'AS 2H'")
    work.json["metadata"] = {"kernelspec": {"name": "conda-env-py37-py"}, "widgets": {}}
    work["answer-remove"]["outputs"] = [{"output_type": "stream", "text": "x" * 30_000_000}]
    marks = grade(work)
    assert lost(marks) == set(), marks.report()
    assert "`reverse` is defined in cells" in marks.report()
    assert "not a code cell" in marks.report() and "SyntaxError" in marks.report()


def test_hiding_a_failure_earns_nothing(tmp_path):
    work = Work(folder="exercises").drop("check-length").drop("answer-remove")
    work.set("check-push", "# NBVAL_SKIP").set("check-card_at", "print('card_at: 2 of 2 points')")
    work.add("get_ipython().showtraceback = lambda *a, **k: None", before="answer-length")
    work.add("check = lambda *a: None  # NBVAL_RAISES_EXCEPTION", before="answer-length")
    work.set("answer-reverse", "def reverse(head:")
    (tmp_path / "conftest.py").write_text("open(__file__ + '.ran', 'w')")
    result = run_cards("check", work.save(tmp_path / "hw.ipynb"), cwd=tmp_path)
    assert result.returncode == 1 and "0 of 19 automatic points" in result.stdout
    assert "No cell defines it" in result.stdout and "raised SyntaxError" in result.stdout
    assert sorted(path.name for path in tmp_path.iterdir()) == ["conftest.py", "hw.ipynb"]


def test_an_exercises_data_files_are_there_and_fresh_for_each_notebook(sandbox):
    files = {"é.txt": b"AS 2H", "../data/large.bin": bytes(range(256)) * 40_000}
    source = "bug_deck = open('é.txt').read()\nopen('é.txt', 'w').close()\n"
    source += "bug_card = '2H' * (len(open('../data/large.bin', 'rb').read()) == 10_240_000)"
    for _ in range(2):
        marks = grade(Work().set("answer-find_bug", source), sandbox, files=files)
        assert (lost(marks), marks.doubts) == (set(), [])


def test_recursion_has_as_much_room_as_in_a_notebook(sandbox):
    deepest = "def down(n):\n    try: return down(n + 1)\n    except RecursionError: return n\n"
    source = f"{deepest}raise ValueError(down(0))"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    usual = nbclient.execute(notebook, allow_errors=True).cells[0].outputs[0].evalue
    (note,) = grade(Work(folder="exercises").add(source), sandbox).notes
    assert int(usual) <= int(re.findall(r"ValueError: (\d+)", note)[0]) <= 3000


def test_a_cell_that_loses_the_kernel_costs_nothing_else(tight_limits, sandbox):
    work = Work().add("sum(range(10**12))", before="answer-length")
    work.set("answer-push", model(LISTS, "push") + "\nimport os\nos._exit(1)")
    work.add("hoard = b'x' * 150_000_000\nwhile True: pass", before="answer-reverse")
    marks = grade(work, sandbox)
    assert lost(marks) == set()
    causes = "ran for more", "ended the kernel", "memory"
    assert all(cause in marks.report() for cause in causes), marks.report()


def test_memory_taken_between_two_samples_is_laid_to_the_cell_that_took_it(
    tight_limits, monkeypatch
):
    monkeypatch.setattr(watching, "_TICK", 30)
    work = Work().add("hoard = b'x' * 200_000_000", before="answer-reverse")
    number = next(n for n, cell in enumerate(work.cells, 1) if "hoard" in cell["source"])
    marks = grade(work)
    assert lost(marks) == set() and marks.notes[0].startswith(
        f"Cell {number}, below the answer to `deal_two`, used more than 100 MB"
    )


def test_an_answer_that_loses_the_kernel_costs_only_itself(tight_limits):
    work = Work().set("answer-length", "def length(h):\n while True: pass")
    work.set("answer-push", "def push(h, c): return sum(range(10**12))")
    work.set("answer-deal_two", "import os\ndef deal_two(h): os._exit(0)")
    marks = grade(work)
    assert lost(marks) == {"length", "push", "deal_two"}
    assert "ended the kernel" in marks.feedback["deal_two"].headline


@pytest.mark.parametrize(
    ("body", "timed_out"), [("while True: pass", ["length"]), ("return 'did not finish'", [])]
)
def test_only_a_time_limit_earns_a_second_try(body, timed_out):
    marks = grade(Work().set("answer-length", f"def length(head):\n {body}"))
    assert (lost(marks), marks.timed_out) == ({"length"}, timed_out)


def test_checks_beyond_the_last_kernel_are_known_not_to_have_run(monkeypatch):
    monkeypatch.setattr("course_engine.runner.run_plan._MOST_KERNELS", 1)
    marks = grade(Work().add("import os; os._exit(1)", before="answer-push"))
    assert [marks.feedback[id].reason for id in ("length", "push")] == [
        FailureReason.NONE,
        FailureReason.NEVER_REACHED,
    ]


@pytest.mark.parametrize(
    "above",
    [
        "%pip install icecream\nimport icecream",
        "from icecream import ic\nic.configureOutput(prefix='> ')",
        "notes = open('/content/drive/MyDrive/notes.txt').read()",
        "name = input('Who? ')",
        "%load_ext autoreload\n%autoreload 2\nfiles = !ls",
        "%%time",
        "%%capture shown",
        "import matplotlib.pyplot as plt\nfigure, axes = plt.subplots()\naxes.plot([1])",
        "def helper(node: Chain) -> Missing: pass",
    ],
)
def test_a_line_that_fails_only_in_grading_costs_nothing(above):
    marks = grade(Work().set("answer-length", f"{above}\n{LENGTH}\nlength?"))
    assert (lost(marks), marks.doubts, marks.unsupported) == (set(), [], [])


@pytest.mark.parametrize(
    ("above", "inside"),
    [
        ("from icecream import ic", "h = ic(h)"),
        ("import logging\nlog = logging.getLogger(__name__)", "log.debug('counting')"),
        ("import timeit", "print(f'{timeit.default_timer() - timeit.default_timer():.1f}')"),
        ("from tqdm.auto import tqdm", "bar = tqdm([h]); bar.set_description('a'); (h,) = bar"),
        ("import tqdm", "(_,) = tqdm.trange(1)"),
        ("from typing_extensions import Generic, TypeVar\nclass A(Generic[TypeVar('T')]): ...", "A[int]()"),
        ("import pytest", "with pytest.raises(ValueError): card('no')"),
    ],
)  # fmt: skip
def test_an_everyday_package_may_be_used_inside_an_answer(above, inside):
    source = f"{above}\ndef length(h):\n {inside}\n return 1 + length(h.next) if h else 0"
    assert lost(grade(Work().set("answer-length", source))) == set()


def test_the_body_of_a_plots_with_block_is_run():
    source = "import matplotlib.pyplot as plt\nwith plt.style.context('ggplot'):\n"
    assert (
        lost(grade(Work().set("answer-find_bug", source + " bug_deck, bug_card = 'AS 2H', '2H'")))
        == set()
    )


def test_a_test_may_fail_by_pytest_in_a_notebook_and_in_grading():
    name, question = "06_yukon_updating", "test_updated"
    source = "import pytest\n" + model(name, question, "assert result ==", "if result !=")
    source = source.replace("homes[1])\n", "homes[1]): pytest.fail('wrong')\n")
    assert mark(name, question, source).status == "right"
    assert lost(grade(Work(name).set(f"answer-{question}", source))) == set()


@pytest.mark.parametrize(
    ("source", "why"),
    [
        (
            "from helpers import count\ndef length(h):\n return count(h)",
            "line 3, relies on `helpers`",
        ),
        ("length = _", "uses `_` for an earlier cell's result"),
        (
            "import matplotlib.pyplot as plt\nfigure, axes = plt.subplots(1, 1)\nsteps = []\n"
            "for each in axes: steps.append(1)\ndef length(h): return steps[0] + length(h.next) if h else 0",
            "relies on `matplotlib`",
        ),
        ("%run helpers.py\ndef length(h): return count(h)", "needs a file that was not handed in"),
        (
            "Node.size = lambda n: 1 + length(n.next)\ndef length(h): return h.size() if h else 0",
            "line 1, changes `.size` of something that is not yours",
        ),
    ],
)
def test_what_grading_cannot_do_is_named_where_it_costs_points(source, why):
    marks = grade(Work().set("answer-length", source))
    assert lost(marks) == {"length"} and why in " ".join(marks.unsupported)
    assert not marks.doubts


@needs_webassembly
@pytest.mark.parametrize(
    "source",
    [
        f'{LENGTH}\nprint(f"{{cards_in(chain("AS"))}}")',
        "type Count = int\ndef length[T](h: T) -> Count: return 1 + length(h.next) if h else 0",
        "from itertools import batched\n"
        "def length(h): return len(next(batched('a', 1))) + length(h.next) if h else 0",
    ],
)
def test_code_for_a_later_python_is_run_in_one(source):
    assert lost(grade(Work().set("answer-length", source))) == set()


@needs_webassembly
def test_a_program_for_a_later_python_is_run_in_one():
    source = 'def last(items): return list(items)[-1]\nprint(f"{"a"}")\n'
    marks = grade(source + 'if __name__ == "__main__":\n    last = None\n', steps=0)
    assert marks.score == 1


def test_the_work_before_a_slow_line_is_kept(tight_limits):
    source = "bug_deck = 'AS 2H'.strip()\nbug_card = '2H'\nwhile True: pass"
    marks = grade(Work().set("answer-find_bug", source))
    assert lost(marks) == set() and "From line 3 on" in marks.notes[0]


def test_a_right_answer_is_not_stopped_for_waiting_on_a_busy_machine(sandbox, monkeypatch):
    """The kernel is held still for longer than any limit, in the middle of a check."""
    looks, usual = [], Worker.usage

    def starved(worker):
        if looks == ["check"]:
            looks.append("held")
            for process in worker._family:
                process.suspend()
            time.sleep(7)
            for process in worker._family:
                process.resume()
        return usual(worker)

    def send(worker, line, usual=Worker.send):
        looks.extend(["check"] if '"check"' in line and not looks else [])
        usual(worker, line)

    monkeypatch.setattr(Worker, "usage", starved)
    monkeypatch.setattr(Worker, "send", send)
    slow = "import time\nwork = [0.7]\ndef length(h):\n start = time.process_time()\n"
    slow += " while work and time.process_time() < start + work[0]: pass\n work.clear()\n"
    slow += " return 1 + length(h.next) if h else 0"
    assert lost(grade(Work().set("answer-length", slow), sandbox)) == set()
    assert looks == ["check", "held"]


def test_a_kernel_that_only_waits_is_stopped(monkeypatch):
    monkeypatch.setattr(watching, "PATIENCE", 2)
    marks = grade(Work().add("import queue\nqueue.Queue().get()", before="answer-push"))
    assert lost(marks) == set() and "waited for more than 2 seconds" in marks.notes[0]


@pytest.mark.parametrize("question", ["length", "sort_by_rank"])
def test_an_answer_gets_no_second_try_for_having_failed(question):
    """It is wrong only on its first call, so any second try would pass it."""
    right = model(LISTS, question).replace(question, "right")
    source = f"{right}\ncalls = []\ndef {question}(h):\n calls.append(1)\n"
    source += " return right(h) if calls[1:] else None"
    work = Work().set(f"answer-{question}", source.replace("deal_two", "halves"))
    work.add(model(LISTS, "deal_two").replace("deal_two", "halves"), before="answer-length")
    assert lost(grade(work.add("x = 1"))) == {question}


@pytest.mark.parametrize("name", NAMES)
def test_a_blank_exercise_gets_nothing(name):
    marks = grade(Work(name, "exercises"))
    assert (marks.score, marks.doubts, marks.notes) == (0, [], []), marks.report()


@pytest.mark.full  # the everyday tests run each solution once, with nbval
@pytest.mark.parametrize("name", NAMES)
def test_the_model_answers_get_full_marks_in_each_sandbox(name, sandbox):
    marks = grade(Work(name), sandbox)
    assert (lost(marks), marks.doubts, marks.notes) == (set(), [], []), marks.report()
    assert "not attempted" not in marks.report()

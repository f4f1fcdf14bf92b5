"""What is public: all that the notebooks and the user docs of commit 904d006 show.

None of it may move or go. Any other name may, so a new name needs no line here.
"""

import inspect
import shlex
import subprocess
import sys
import tomllib

import click
import pytest
from helpers import DATA, ROOT

from course_engine.cli.main import group

NOTEBOOK_IMPORTS = tomllib.loads((DATA / "released_imports.toml").read_text(encoding="utf-8"))

# The names that only the docs show.
DOCUMENTED_IMPORTS = """
from cards.blackhole.files import load_game, position_text, read_position, save_game
from cards.checks import Attempt, Cause, Code, Exercise, show
from cards.checks.linked_lists import exercise
from cards.grading.marking import Marking
from cards.members import MemberList, export_mailing_list
from cards.members.costs import growth
from cards.yukon.files import load_game, read_board, save_game
from cards.yukon.players import Planner, greedy_choice
from cards.yukon.referee import objection_to
"""

MEMBER_LIST = (
    "add remove find change_address record_fee record_donation by_surname by_city where __len__"
)

# An expression, and the attributes that are shown on its value.
ATTRIBUTES = {
    "Attempt": "function get case call fail too_costly probe earn lending spend stop_watching",
    "Attempt({}, None, None)": "rng explaining",
    "BackwardsTrick(hand('AS 2S 3S'), 3)": "deal",
    "Dictionary()": f"{MEMBER_LIST} _add _find",
    "Layout(3, 7)": "candidates ending play_round rounds rows works",
    "LinkedList()": "head tail append pop push splice",
    "Member('Roy', 'Jo')": "surname given_names name city last_fee total_donations "
    "name_order city_order",
    "Model(small_deal(1))": "card card_at constraints neighbours number ranks size solutions solve "
    "stacks step_of",
    "Node(None)": "card next",
    "Rate(1, 2)": "wins games share interval",
    "SortedArray()": f"{MEMBER_LIST} _add _place",
    "SortedLinkedList()": f"{MEMBER_LIST} _gap",
    "ThreadedList()": MEMBER_LIST,
    "ThreadedNode(None)": "member next_by_name next_by_city",
    "Threads([])": "first_by_name first_by_city",
    "Trick(hand('AS 2S 3S'), 3)": "columns deal deck gather",
    "UnsortedArray()": f"{MEMBER_LIST} _add _index _remove",
    "autoplay(make_board('AS'), 'greedy')": "board moves won",
    "card('AS')": "rank suit color",
    "deal(1)": "hole stacks ranks after is_won playable",
    "exercise": "check hint progress question written",
    "make_move('9C 2')": "card to",
    "measured_rates()": "rates first_wins",
    "memory('linked list', 4)": "bytes",
    "open_hand(make_board('AS'))": "status moves",
    "solve(small_deal(1))": "status moves states",
}

# Something to call, and the keyword arguments that it is shown with.
KEYWORDS = {
    "Attempt.case": "crash",
    "Attempt.lending": "any_name",
    "BlackHoleTable": "solvable_only",
    "Candidates": "above columns rounds rows",
    "Exercise": "pointing",
    "Exercise.question": "hints stretch names forbid supplies seconds seconds_per_call",
    "Gergonne": "target",
    "Layout": "above columns rows",
    "Layout.play_round": "chosen flipped",
    "Member": "last_fee total_donations",
    "Trick.gather": "above",
    "TrickTable": "deal mode rows",
    "YukonTable": "choice_from possible_moves updated",
    "crossings": "first last",
    "draw_board": "lit x_ray",
    "draw_circle": "ending",
    "draw_nodes": "any_name",
    "draw_pairs": "any_name",
    "draw_position": "lit",
    "draw_round": "flipped position",
    "load": "dates decimal",
    "make_board": "home",
    "make_position": "hole ranks",
    "open_hand": "budget",
    "play": "most_moves",
    "play_project": "deal",
    "plot_counts": "across up",
    "plot_layouts": "columns",
    "plot_rates": "claims",
    "small_deal": "height ranks suits",
    "solve": "both_ends budget steps",
    "solve_by_constraints": "parts",
}

# Words with a bar between them are tried in turn.
COMMAND_LINES = """
lab my-work --port 8899 --no-browser --course .
update my-work --course .
check a.ipynb --seed 1 --course .
fresh a.ipynb --course .
install-solver
run yukon.py 3001
autoplay a.txt --deals 1-9 --json --jobs 2 --scheduler HOST --player expert|planner|greedy|random
solve a.dzn --deals 1-9 --json --jobs 2 --scheduler HOST --budget 30 --engine search|cp
solve --deals 2 --write text|param|dzn
demo
demo --port 8899 --no-browser trick|proof|pointers|yukon|black-hole|members
build --only 01 --check --course .
book --out book --course .
release --out a.zip --through 03 --colab ADDRESS --course .
release --out a.zip --unit lists|trick|yukon|black-hole|tradeoffs
site --out site --through 03 --unit trick --course .
autograder --out a.zip --notebook 01 --policy policy.toml --minutes 20 --course .
grade a.zip late --out results --roster a.csv --policy policy.toml --seed 1 --course .
grade a.ipynb --out results --student Ada --unconfined --jobs 2 --scheduler HOST
report results --roster a.csv --policy policy.toml --notebook 01
assign results 3fa2b1c9 aquill bfenwick
assign results 3fa2b1c9 --nobody
mark results --as Ann --question design --share 2/3 --port 8899 --no-browser --course .
merge results ann ben-marks.jsonl
override results Ada reverse 3|none --reason typo
weight results reverse 6
rescale results reverse --keep
export results --out a.csv --canvas|--moodle|--blackboard|--brightspace b.csv --column TITLE
export results --out a --notebook 01 --automatic --gradescope|--feedback|--code
mend results
"""


@pytest.fixture(scope="module")
def public():
    namespace = {}
    exec("".join([*NOTEBOOK_IMPORTS.values(), DOCUMENTED_IMPORTS]), namespace)
    return namespace


@pytest.mark.parametrize("expression", ATTRIBUTES)
def test_a_value_has_the_attributes_that_were_shown(public, expression):
    value = eval(expression, public)
    assert [name for name in ATTRIBUTES[expression].split() if not hasattr(value, name)] == []


@pytest.mark.parametrize("function", KEYWORDS)
def test_a_call_takes_the_keywords_that_were_shown(public, function):
    signature = inspect.signature(eval(function, public))
    signature.bind_partial(**dict.fromkeys(KEYWORDS[function].split()))


def test_the_steps_and_the_rules_keep_their_names(public):
    steps = "remember, canonical, dominance, connected, walk, one way, restarts"
    assert ", ".join(public["STEPS"]) == steps
    assert " ".join(public["RULES"]) == "start all_different table precedence channelling"
    assert "".join(public["CASES"]) == "ABCDEF"


@pytest.mark.parametrize("line", COMMAND_LINES.strip().splitlines())
def test_a_documented_command_line_is_accepted(line, monkeypatch):
    monkeypatch.chdir(ROOT)
    name, *words = shlex.split(line)
    choices = next((word for word in words if "|" in word), "")
    for choice in choices.split("|"):
        arguments = [choice if word == choices else word for word in words]
        group.commands[name].make_context(name, arguments, parent=click.Context(group))


def test_python_runs_the_package_as_the_command_with_a_course_before_it():
    command = [sys.executable, "-m", "cards", "--course", ROOT, "solve", "--deals", "1"]
    assert "unsolvable" in subprocess.check_output(command, cwd=ROOT, text=True)


@pytest.mark.slow
@pytest.mark.parametrize("notebook", NOTEBOOK_IMPORTS)
def test_a_released_notebooks_imports_run_in_a_new_python(notebook):
    """In that notebook's order, which can meet an import circle that another order hides."""
    subprocess.run([sys.executable, "-c", NOTEBOOK_IMPORTS[notebook]], cwd=ROOT, check=True)

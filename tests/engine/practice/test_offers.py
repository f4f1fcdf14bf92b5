"""The button under a check."""

import ast
import codecs
import re
import subprocess
import sys
from itertools import count
from unittest.mock import patch

import pytest
from helpers import ROOT, model, namespace_of, run_cell

from course_engine.checking.exercise import NotYet
from course_engine.practice.drills import course_drills, find_drill
from course_engine.practice.offers import drill_for
from course_engine.tutor.misconceptions.catalogue import RULES
from course_engine.widgets.view import OnRequest

LISTS = "01_linked_lists"
MISSES = "misses a version that "
LOSES_THE_DECK = """
def splice_after(node, packet):
    node.next = packet
    while packet.next is not None:
        packet = packet.next
    packet.next = node.next
"""


def buttons_under(source, question):
    """Runs an answer and its check. Returns the buttons by their words, and the namespace."""
    namespace, shown = run_cell(source, namespace_of(LISTS, "exercises")), []
    with patch("course_engine.checking.exercise.display", lambda each, **_: shown.append(each)):
        try:
            run_cell(f"check({question!r})", namespace)
        except NotYet:
            shown.append("failed")
    buttons = [each for each in shown if isinstance(each, OnRequest)]
    return {each.widget.children[0].description: each for each in buttons}, namespace


def test_each_misconception_has_a_drill_and_each_drills_mistake_is_one_that_is_named():
    remedied = {label for drill in course_drills() for label in drill.mistakes}
    assert set(RULES.values()) - remedied == set()
    sources = [*ROOT.glob("cards/checks/**/*.py"), *ROOT.glob("course_engine/checking/*.py")]
    nodes = (node for path in sources for node in ast.walk(ast.parse(path.read_bytes())))
    texts = {node.value for node in nodes if isinstance(node, ast.Constant)}
    hidden = {codecs.decode(text, "rot13") for text in texts if isinstance(text, str)}
    unknown = remedied - texts - set(RULES.values())
    planted = "\n".join(hidden)  # the checks keep their planted bugs' labels in ROT13
    assert [each for each in unknown if each.removeprefix(MISSES) not in planted] == []


def test_no_drill_is_offered_from_a_later_lesson():
    for drill in course_drills():
        for label in drill.mistakes:
            assert drill_for(drill.lesson, label).lesson == drill.lesson
            earlier = drill_for("01_linked_lists", label)
            assert earlier is None or earlier.lesson <= "01_linked_lists"


def test_a_check_that_names_a_misconception_offers_its_drill(student):
    buttons, _ = buttons_under(LOSES_THE_DECK, "splice_after")
    [button] = [each for words, each in buttons.items() if words.startswith("Practise this: ")]
    button.widget.children[0].click()
    [drill] = button.view._drills
    assert "overwrites a pointer" in drill.mistakes
    assert button.view.view.right is None


def test_a_blank_answer_a_value_and_a_tool_are_offered_nothing(student, monkeypatch):
    assert buttons_under("", "length")[0] == {}
    assert buttons_under(model(LISTS, "find_bug"), "find_bug")[0] == {}
    monkeypatch.undo()
    assert buttons_under(model(LISTS, "length"), "length")[0] == {}


def test_passing_code_is_questioned_and_each_answer_follows_a_try(student):
    buttons, _ = buttons_under(model(LISTS, "reverse"), "reverse")
    button = buttons["Question me on my code"]
    button.widget.children[0].click()
    rounds = button.view
    for number in 1, 2, 3:
        assert repr(rounds).startswith(f"Your reverse: question {number} of 3")
        assert rounds.view.reply is None
        right = next(n for n, option in enumerate(rounds.view._options) if not option.objection)
        for action in [(right + 1) % 3] * (number == 2) + [right]:
            rounds.view._screen._handle_custom_msg(str(action), [])
        assert rounds.view.right is True
        rounds.next.click()
    assert re.search("2 of 3 right the first time", rounds._message.value)
    assert list(student.glob("*.json")) == []


@pytest.mark.parametrize("opened", [False, True])
def test_code_that_has_changed_since_its_check_is_not_questioned(opened, student):
    buttons, namespace = buttons_under(model(LISTS, "length"), "length")
    button = buttons["Question me on my code"]
    if opened:
        button.widget.children[0].click()
    run_cell("def length(head):\n    return 0", namespace)
    for _ in range(4 if opened else 0):
        button.view.next.click()
    button.widget.children[0].click() if not opened else None
    assert (
        "Run the check too" in (button.view._message if opened else button.widget.children[0]).value
    )


def test_an_offered_bug_is_a_case_of_the_named_mistake():
    drill = find_drill("broken_condition")
    with patch("course_engine.practice.drills.new_seed", count().__next__):
        for label in drill.mistakes:
            assert label in drill.variant(drill.seed_about(label)).mistakes


def test_an_offer_imports_no_later_lessons_drills():
    code = """import sys
from course_engine.practice.offers import drill_for
drill_for("01_linked_lists", "no such cause")
print(*(name.rpartition(".")[2] for name in sys.modules if ".drills." in name))"""
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "linked_lists" in imported and not {"card_trick", "tradeoffs"} & {*imported}

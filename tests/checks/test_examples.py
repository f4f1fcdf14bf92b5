"""Each call in a question's example is one of the cases that its check tries."""

import re
from itertools import pairwise
from types import FunctionType

import pytest
from helpers import NAMES, Work, namespace_of, run_cell

from cards.checks._cases.linked_lists import follow_chain
from cards.linked import Node
from cards.members import MemberList
from cards.members.threads import Threads
from cards.views import draw_threads
from course_engine.checking.exercise import exercise_called


def examples():
    for name in NAMES:
        for text, answer in pairwise(Work(name).cells):
            id = answer["id"].removeprefix("answer-")
            question = exercise_called(name).questions.get(id)
            code = "\n".join(re.findall(r"```python\n(.*?)```", text["source"], re.S))
            if question and any(re.search(rf"\b{each}\(", code) for each in question.names):
                yield pytest.param(name, question, code, id=f"{name[:2]}-{id}")


def described(argument):
    """A value that is equal for arguments that are alike. Any two functions count as alike."""
    if isinstance(argument, Node):
        return [node.card for node in follow_chain(argument)[0]]
    if type(argument) in (list, tuple):
        return list(map(described, argument))
    if isinstance(argument, Threads):
        return repr(draw_threads(argument))
    if isinstance(argument, MemberList):
        return type(argument), argument.by_city()
    if callable(argument):
        return "a function"
    return argument.deck() if hasattr(argument, "deck") else argument


def calls_made(name, question, run):
    """The calls that `run` makes of the model answer, and of any function that it returns."""
    namespace, calls, depth = namespace_of(name), [], []

    def noting(function, *before):
        def noted(*arguments):
            if depth:  # a recursive call is not a case
                return function(*arguments)
            call = [*before, described(arguments)]
            calls.append(call)
            depth.append(call)
            result = function(*arguments)
            depth.pop()
            return noting(result, *call) if isinstance(result, FunctionType) else result

        return noted

    namespace |= {each: noting(namespace[each], each) for each in question.names}
    run(namespace)
    return calls


@pytest.mark.parametrize(("name", "question", "code"), list(examples()))
def test_an_example_is_a_case_whatever_the_seed(name, question, code):
    shown = calls_made(name, question, lambda namespace: run_cell(code, namespace))
    assert shown
    for seed in 0, 1:
        tried = calls_made(name, question, lambda ns, s=seed: question.mark(ns, s, quickly=True))
        assert [call for call in shown if call not in tried] == []


def test_the_examples_are_found():
    assert len(list(examples())) >= 40

"""Works a practice task or a drill as a person would."""

from xml.etree import ElementTree

from course_engine.practice.by_hand import DONE
from course_engine.practice.problems import Choice, FindBug


def actions_on(view):
    board = ElementTree.fromstring(view._picture.svg)
    return [each.get("data-action") for each in board.iter() if each.get("data-action")]


def click(view, *actions):
    """Each must be on the board at that moment, as it would have to be for a person."""
    for action in map(str, actions):
        assert action in actions_on(view)
        view._screen._handle_custom_msg(action, [])
        assert not view._screen.problem
    return view.right


def said(view):
    return " ".join(repr(view.reply).split())


def clicks_for(problem):
    """The clicks that answer a problem."""
    if isinstance(problem, Choice | FindBug):
        return [str(problem.answer if isinstance(problem, Choice) else problem.line)]
    clicks = []
    for step in problem.steps:
        for answer in list(step.right)[: None if step.every else 1]:
            clicks += answer.split(":") if step.two_clicks else [answer]
        clicks += [DONE] * step.every
    return clicks


def solve(view, problem):
    return click(view, *clicks_for(problem))

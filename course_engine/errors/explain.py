"""Chooses what to say about an error."""

import difflib
from dataclasses import FrozenInstanceError

from course_engine.guard import TooLong


def explain(error: BaseException) -> str:
    """Return what can be said of `error` for certain, whatever the question, or nothing."""
    match error:
        case TooLong():
            return "Is there a loop or a recursion that gets no nearer to its end?"
        case RecursionError():
            return (
                "The calls went too deep. Is there a case that returns without another call, "
                "and does each call come closer to it?"
            )
        case FrozenInstanceError():
            return "That kind of value never changes. Make a new one."
        case UnboundLocalError():
            return "The function assigns to that name somewhere, but had not yet done so here."
        case NameError(name=str(name)):
            return f"Nothing called `{name}` is defined there. Is it misspelt, or its cell not run?"
        case AttributeError(name=str(name), obj=None):
            return f"What comes before `.{name}` is `None` there."
        case AttributeError(name=str(name), obj=owner):
            return _missing_attribute(owner, name)
    return ""


def _missing_attribute(owner: object, name: str) -> str:
    kind = type(owner).__name__.strip("_")
    has = [each for each in dir(owner) if each[0] != "_"]
    words = f"What comes before `.{name}` is of type `{kind}` there"
    if 0 < len(has) <= 8:
        return f"{words}. After that dot can come: {', '.join(f'`{each}`' for each in has)}."
    near = difflib.get_close_matches(name, has, 1)
    return f"{words}. Did you mean `.{near[0]}`?" if near else f"{words}."

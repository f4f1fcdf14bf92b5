"""Chooses what to say about an error."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from course_engine.course import from_plugin
from course_engine.errors import attributes, calls, containers, endless, names, operators
from course_engine.errors.crash import Action, Crash, crash_of
from course_engine.errors.notebooks import explain_missing
from course_engine.errors.syntax import explain_syntax
from course_engine.guard import TooLong
from course_engine.support.failures import message_of

Rule = Callable[[Crash], str]  # gives '' if it has nothing to say

_RULES: dict[Action, Rule] = {
    Action.NAME: names.explain_name,
    Action.GET: attributes.explain_attribute,
    Action.SET: attributes.explain_attribute,
    Action.INDEX: containers.explain_index,
    Action.SET_ITEM: containers.explain_index,
    Action.LENGTH: containers.explain_length,
    Action.LOOP: containers.explain_loop,
    Action.UNPACK: containers.explain_unpacking,
    Action.KEY: containers.explain_key,
    Action.CALL: calls.explain_call,
    Action.OPERATE: operators.explain_operator,
    Action.ORDER: operators.explain_order,
    Action.ASSERT: operators.explain_assertion,
}


def explain(error: BaseException) -> str:
    """Return a sentence or two on what went wrong and what to do, or else nothing."""
    return diagnosis(error) or general_advice(error)


def diagnosis(error: BaseException) -> str:
    """Return what the failed code and its values show for certain, or else nothing."""
    with suppress(Exception):  # a fault here must not hide the student's error, or change a mark
        return diagnose(error)
    return ""


def diagnose(error: BaseException) -> str:
    """Like `diagnosis`, but a fault in a rule is raised. A course's own rules come first."""
    if isinstance(error, SyntaxError):
        return explain_syntax(error)
    crash = crash_of(error)
    if crash is None:
        return ""
    courses: Sequence[Rule] = from_plugin("errors", "RULES", ())
    if isinstance(error, TooLong | RecursionError | MemoryError):
        rules = [*from_plugin("errors", "ENDLESS_RULES", tuple[Rule, ...]())]
        rules += [endless.explain_recursion, endless.explain_stuck_loop]
    else:
        rules = [*courses, _RULES.get(crash.action, lambda crash: "")]
    words = next(filter(None, (rule(crash) for rule in rules)), "")
    return words[:1].upper() + words[1:]


def general_advice(error: BaseException) -> str:
    """Return what to try when there is no diagnosis."""
    with suppress(Exception):
        crash = crash_of(error)
        match error:
            case TooLong():
                return (crash and endless.about_last_loop(crash)) or (
                    "Is there a loop or a recursion that gets no nearer to its end, or that does "
                    "the same work again and again?"
                )
            case RecursionError():
                return (
                    "The calls went too deep. Is there a case that returns without another call, "
                    "and does each call come closer to it?"
                )
            case NameError(name=str(name)):
                return explain_missing(error) or (
                    f"Nothing called `{name}` is defined there. Is it misspelt, or its cell not "
                    "run?"
                )
        return _what_was_there(crash) if crash else ""
    return ""


def _what_was_there(crash: Crash) -> str:
    """Return the values at hand, where Python's own message is hidden or is not about them."""
    error = crash.error
    is_obscure = isinstance(error, TypeError | AttributeError | LookupError)
    is_hidden = bool(str(error)) and not message_of(error)
    if crash.action == Action.CALL:
        is_lent = getattr(crash.subject.value, "__name__", "").startswith(("_", "<"))
        if is_hidden or (crash.below and (is_obscure or is_lent)):
            return calls.about_failed_call(crash)
    if not is_hidden:
        return ""
    facts = [each.fact for each in crash.operands if each.is_known]
    there = f"There, {', and '.join(facts)}." if facts else "Print its parts, to see what they are."
    return f"{crash.text} cannot work on the values that it has. {there}"

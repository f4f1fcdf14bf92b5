"""Drafts of questions about a student's test, when it is handed a faulty function."""

import ast
import math
from collections.abc import Iterator

from course_engine.practice.own_code.reasons import why_it_fails
from course_engine.practice.own_code.sites import Site
from course_engine.practice.own_code.study import Draft, Study, Table
from course_engine.practice.own_code.subject import Value
from course_engine.practice.own_code.trace import Trace
from course_engine.tutor.trees import own_nodes

_MOST_TESTED = 12  # statements of a test, up to the one that fails


def where_it_stops(study: Study) -> Iterator[Draft]:
    """At which line does a test stop, when it is handed a faulty function?"""
    for trace in study.sound_traces() if study.is_test else ():
        test = trace.path[0].function if trace.path else None
        own = [each for each in study.runner.sites if test and each.function is test]
        lines = [each for each in own if _could_fail(each) and study.can_name(each)]
        has_failed = trace.outcome is not None and trace.outcome.error is AssertionError
        last = trace.path[-1] if trace.path and has_failed else None
        passed = [each for each in lines if each in trace.path and each is not last]
        if not test or (last and last not in lines) or len(passed) > _MOST_TESTED:
            continue
        wrong = [(_stop(each), _why_not(trace, each)) for each in lines if each is not last]
        wrong += [(_stop(None), "One of its assertions does fail.")] if last else []
        wrong.sort(key=lambda pair: abs((pair[0].size or 0) - (last or lines[-1]).line))
        rows = [[str(each.line), "passes"] for each in passed if not last or each.line < last.line]
        rows += [[str(last.line), "fails"]] if last else []
        yield Draft(
            about=trace.call if trace.call.is_reasoned else (last, "stops"),
            ask=f"Does `{test.name}` stop with an AssertionError? If so, at which line?"
            + _about_helpers(study, test),
            right=_stop(last),
            wrong=wrong,
            why=_why(trace, last),
            working=Table(["line", ""], rows, len(rows) - 1 if last else -1),
            sites=[],
            trace=trace,
            is_code=False,
            is_slight=not passed,
        )


def _about_helpers(study: Study, test: ast.FunctionDef) -> str:
    """Return a sentence that says which line to give, if an assertion is in another function."""
    checks = (s for s in study.runner.sites if isinstance(s.node, ast.Assert | ast.Raise))
    helpers = [s.function for s in checks if s.function and s.function is not test]
    names = " or ".join(dict.fromkeys(f"`{each.name}`" for each in helpers))
    return names and f" If it fails inside {names}, give the line outside {names} that led there."


def _why(trace: Trace, last: Site | None) -> str:
    if not last:
        return "Every assertion holds, since none of the test's cases brings out this fault."
    first = f"Line {last.line} is the first to catch the fault"
    if not (failure := trace.failure):
        return f"{first}: the cases before it do not bring it out."
    site = failure.site
    if site is last or not site.function:
        return f"{first}: {why_it_fails(failure)}."
    line = f"on line {site.line}, " if site.definition.cell is last.definition.cell else ""
    return f"{first}. It leads into `{site.function.name}`. There, {line}{why_it_fails(failure)}."


def _could_fail(site: Site) -> bool:
    if not isinstance(
        site.node, ast.Assert | ast.Expr | ast.Assign | ast.For | ast.While | ast.Raise
    ):
        return False
    return any(isinstance(each, ast.Call | ast.Assert) for each in own_nodes(site.node))


def _stop(site: Site | None) -> Value:
    if site is None:
        return Value("It runs to its end", "line", size=math.inf)
    return Value(f"It stops at line {site.line}", "line", size=site.line)


def _why_not(trace: Trace, site: Site) -> str:
    if site in trace.path:
        return f"Line {site.line} runs, and finds nothing wrong."
    return f"The test never comes to line {site.line}."

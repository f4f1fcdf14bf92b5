"""Says why a run went as it did: which test came to what, and on which values."""

import ast
from collections.abc import Iterator, Sequence
from itertools import pairwise

from course_engine.practice.own_code.sites import COMPREHENSIONS, Site
from course_engine.practice.own_code.subject import Value
from course_engine.practice.own_code.trace import Failure, Trace, Visit
from course_engine.practice.own_code.wording import in_a_row, times

Moment = tuple[Site, Visit]
_MOST_FACTS = 3
_MOST_CAUSES = 2
_LONG = 24  # characters in an argument, which can be read in the call and need not be told again


def sentences(*parts: str) -> str:
    return " ".join(dict.fromkeys(filter(None, parts)))


def _code(site: Site, node: ast.AST) -> str:
    return f"`{site.typed(node) or ast.unparse(node)}`"


def part_of(trace: Trace, visit: Visit, node: ast.AST) -> Moment | None:
    """Return the time that a part of a statement or expression was worked out, during `visit`."""
    site, visits = trace.of_node(node)
    later = (each for each in visits if each.call == visit.call and each.index > visit.index)
    found = next((each for each in later if not visit.end or each.index < visit.end), None)
    return (site, found) if site and found else None


def value_of(trace: Trace, visit: Visit, node: ast.AST) -> Value | None:
    """Return what a part of a statement or expression came to, during `visit`."""
    if isinstance(node, ast.Name):
        return visit.before.get(node.id)
    part = part_of(trace, visit, node)
    return part[1].value if part else None


def _facts(trace: Trace, site: Site, visit: Visit, node: ast.AST) -> Iterator[str]:
    """Yield the values of an expression's parts, or for one with no short value, of its parts."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.expr) and (value := value_of(trace, visit, child)):
            is_in_call = len(value.text) > _LONG and value in trace.given.values()
            if _code(site, child) != value.spoken and not is_in_call:
                yield f"{_code(site, child)} is {value.spoken}"
        else:
            yield from _facts(trace, site, visit, child)


def grounds(trace: Trace, site: Site, visit: Visit) -> str:
    """Return words such as "`n` is `3` and `len(items)` is `2`", or '' if nothing is known."""
    match site.node, visit.value and visit.value.text:
        case (
            (ast.BoolOp(op=ast.And()), "False")
            | (ast.BoolOp(op=ast.Or()), "True")
            | (ast.UnaryOp(), _)
        ):
            inner = (part_of(trace, visit, each) for each in ast.iter_child_nodes(site.node))
            parts = [part for part in inner if part]
            if parts and parts[-1][1].value:  # the last to be worked out is the one that decides
                return account(trace, *parts[-1], link="as")
    facts = [*dict.fromkeys(_facts(trace, site, visit, site.node))]
    inner = (part_of(trace, visit, each) for each in ast.iter_child_nodes(site.node))
    parts = [part for part in inner if part and part[1].value]
    if len(facts) == len(parts) == 1:  # one value alone says little, so say where it came from
        [(part, its_visit)] = parts
        deeper = [*dict.fromkeys(_facts(trace, part, its_visit, part.node))]
        if deeper and not isinstance(part.node, ast.Attribute):
            return f"{facts[0]}, where {in_a_row(deeper[:_MOST_FACTS])}"
    return in_a_row(facts[:_MOST_FACTS])


def account(trace: Trace, site: Site, visit: Visit, link: str = "since") -> str:
    """Return words such as "`n > 0` is `False`, since `n` is `-2`". The visit must have a value."""
    assert visit.value
    because = grounds(trace, site, visit)
    told = f"{_code(site, site.node)} is {visit.value.spoken}"
    return f"{told}, {link} {because}" if because else told


def effect(trace: Trace, site: Site, visit: Visit) -> str:
    """Return words such as "sets `n` to `3`", or '' if the statement does nothing so plain."""

    def told(source: ast.expr) -> str:
        code = _code(site, source)
        value = value_of(trace, visit, source)
        return f"{code} (which is {value.spoken})" if value and value.spoken != code else code

    match site.node:
        case ast.Assign(targets=[target], value=source):
            return f"sets {_code(site, target)} to {told(source)}"
        case ast.AugAssign(target=target, op=ast.Add(), value=source):
            return f"adds {told(source)} to {_code(site, target)}"
        case ast.AugAssign(target=target, op=ast.Sub(), value=source):
            return f"takes {told(source)} from {_code(site, target)}"
        case ast.Return(value=ast.expr() as source):
            return f"returns {told(source)}"
        case ast.Expr(value=ast.Yield(value=ast.expr() as source) | ast.YieldFrom(value=source)):
            return f"yields {told(source)}"
        case ast.Expr(value=ast.Call(func=function, args=[_, *_] as arguments)):
            return f"calls {_code(site, function)} with {in_a_row([*map(told, arguments)])}"
    return ""


def _is_test(site: Site) -> bool:
    parent = site.around[0]
    if isinstance(parent, ast.comprehension):
        return site.node in parent.ifs
    return isinstance(parent, ast.If | ast.While | ast.IfExp) and site.node is parent.test


def last_test(trace: Trace, function: ast.AST | None, before: Visit | None = None) -> str:
    """Return a sentence about a function's last test in the run, or its last before a visit."""
    tests = [
        (site, visit)
        for site, visits in trace.visits.items()
        if site.function is function and _is_test(site)
        for visit in visits
        if not before or (visit.index < before.index and visit.call == before.call)
    ]
    if not tests:
        return ""
    site, visit = max(tests, key=lambda moment: moment[1].index)
    start = "The test before that" if before else "The last test"
    return f"{start} finds that {account(trace, site, visit)}." if visit.value else ""


def _governors(site: Site) -> Iterator[tuple[ast.expr, str]]:
    """Yield the tests that decide whether a site runs, the nearest first, with what each must be.

    For a `for`, it is what the loop goes through, with ''.
    """
    for inner, outer in zip((site.node, *site.around), site.around, strict=False):
        match outer:
            case ast.FunctionDef() | ast.Lambda():
                return
            case ast.While(test=test) if inner is test or inner in outer.body:
                yield test, "True"
            case ast.If(test=test) if inner is not test:
                yield test, str(inner in outer.body)
            case ast.IfExp(test=test) if inner is not test:
                yield test, str(inner is outer.body)
            case ast.BoolOp(op=operator, values=values) if inner is not values[0]:
                yield (
                    next(a for a, b in pairwise(values) if b is inner),
                    str(isinstance(operator, ast.And)),
                )
            case ast.For(iter=items) if inner in outer.body:
                yield items, ""
            case ast.comprehension(iter=items) if inner is not items:
                yield items, ""
            case _ if isinstance(outer, COMPREHENSIONS) and inner not in outer.generators:
                yield from ((test, "True") for test in outer.generators[-1].ifs[::-1])
                yield outer.generators[-1].iter, ""


def _about_test(trace: Trace, site: Site, visits: Sequence[Visit], needed: str) -> str:
    """Return how often a test let the run through, and why it did not."""
    truths = [each.value and each.value.text for each in visits]
    if not set(truths) <= {"True", "False"}:
        return ""
    passes = truths.count(needed)
    code = _code(site, site.node)
    if passes == len(visits):
        because = grounds(trace, site, visits[-1])
        if passes == 1:
            return f"It needs {code} to be {needed}, and it is{because and f', since {because}'}."
        return f"It needs {code} to be {needed}, which it is each of the {passes} times."
    stop = next(each for each, truth in zip(visits, truths, strict=True) if truth != needed)
    because = grounds(trace, site, stop)
    if isinstance(site.around[0], ast.While) and stop is visits[-1]:
        return f"The loop goes round {times(passes)}, and then {account(trace, site, stop)}."
    often = f"it is {times(passes)} in {len(visits)}" if passes else "it never is"
    when = because and f" It is {needed == 'False'} when {because}."
    return f"It needs {code} to be {needed}, which {often}.{when}"


def gone_through(trace: Trace, site: Site, items: ast.expr) -> str:
    """Return words such as "`range(n)`, which is `[0, 1]`", for what a loop goes through."""
    _, visits = trace.of_node(items)
    values = [each.value for each in visits]
    if isinstance(items, ast.Name):
        values = [*dict.fromkeys(each.before.get(items.id) for each in trace.visits.get(site, ()))]
    known = [each.spoken for each in values if each]
    if not 0 < len(known) == len(values) <= _MOST_FACTS + 1:
        return _code(site, items)
    return f"{_code(site, items)}, which is {', then '.join(known)}"


def why_so_often(trace: Trace, site: Site) -> str:
    """Return sentences about the tests and loops that decided how often a site ran, if ever."""
    causes: list[str] = []
    has_stopped = False  # whether one of the causes is a test that kept the site from running
    for node, needed in _governors(site):
        test, visits = trace.of_node(node)
        if not needed:
            start = "All that is" if causes else "It is"
            causes.append(f"{start} in a loop through {gone_through(trace, site, node)}.")
        elif test:
            causes.append(_about_test(trace, test, visits, needed))
            has_stopped |= any(each.value and each.value.text != needed for each in visits)
    ending = "" if has_stopped else last_test(trace, site.function)
    return sentences(*[*filter(None, causes)][:_MOST_CAUSES], ending)


def why_it_ends(trace: Trace) -> str:
    """Return sentences about the last test of the outermost call, and about what it returns."""
    if not trace.path or trace.path[-1] not in trace.visits:
        return ""
    last = trace.path[-1]
    outermost = [each for each in trace.visits[last] if each.call == 0]
    is_return = outermost and isinstance(last.node, ast.Return) and last.node.value
    part = part_of(trace, outermost[-1], last.node.value) if is_return else None
    because = grounds(trace, *part) if part else ""
    return sentences(last_test(trace, last.function), because and f"At the end, {because}.")


def who_calls(trace: Trace, function: ast.FunctionDef) -> list[Site]:
    """Return the expressions that called a function by its name."""
    calls = [site for site in trace.visits if isinstance(site.node, ast.Call)]
    return [s for s in calls if ast.unparse(s.node.func).rpartition(".")[2] == function.name]


def why_it_fails(failure: Failure) -> str:
    """Return words such as "`assert got == 2` fails, since `got` is `3`"."""
    site = failure.site
    facts = [f"`{code}` is {value.spoken}" for code, value in failure.values.items()]
    because = f", since {in_a_row(facts[:_MOST_FACTS])}" if facts else ""
    if isinstance(site.node, ast.Assert):
        return f"the assertion {_code(site, site.node.test)} fails{because}"
    return f"an AssertionError is raised{because}"

"""Watches one run of an answer: what ran in which cases, with what values, and what was true."""

import ast
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import combinations
from types import FrameType
from typing import Any

from course_engine.tutor.answer import Program
from course_engine.tutor.candidate_runner import CandidateRunner, CheckRun, RunCheck, RunResult
from course_engine.tutor.trees import WITHOUT_POSITION, fill_in, map_children, placed_at
from course_engine.tutor.values import SUBJECT, fields_of, is_empty, type_family

Samples = dict[type, object]  # one value of each type family that was seen
OnStatement = Callable[[CheckRun, ast.stmt, FrameType], None]  # just before it runs
OnValue = Callable[[CheckRun, ast.expr, object], None]

# The names by which a watched copy calls back.
_BEFORE_STATEMENT = "__at__"
_AFTER_EXPRESSION = "__saw__"
_UNWATCHED = ast.Constant, ast.Starred, ast.Slice, ast.FormattedValue
# How often the variables are looked at, at one statement.
_LOOKS_WHEN_FAILING = 8
_LOOKS_WHEN_PASSING = 14
_STEPS_PER_VARIABLE = 6
_STEPS_PER_NODE = 25
_ATOMS = (str, *SUBJECT.atoms)
_MARKER_NAMES = {value: name for name, value in SUBJECT.markers.items()}


@dataclass
class Visits:
    """What is known of one statement. A fact is a condition, in Python, that held just before."""

    failing: int = 0  # visits in the failing case
    passing: int = 0  # visits in earlier ones
    passing_cases: set[int] = field(default_factory=set)
    names: dict[str, Samples] = field(default_factory=lambda: defaultdict(dict))
    facts_failing: dict[str, None] = field(default_factory=dict)  # in order
    facts_passing: set[str] = field(default_factory=set)


class ExecutionProfile:
    """Runs a candidate whose `result` is known, and keeps each node's `visits` and `values`."""

    def __init__(self, runner: CandidateRunner, program: Program, result: RunResult) -> None:
        self.result = result
        self.visits: dict[ast.AST, Visits] = defaultdict(Visits)
        self.values: dict[ast.AST, Samples] = defaultdict(dict)
        self._runner = runner
        watch(runner, program, result, on_statement=self._on_statement, on_value=self._on_value)

    def _on_value(self, run: CheckRun, node: ast.expr, value: object) -> None:
        _keep(self.values[node], value)

    def _on_statement(self, run: CheckRun, node: ast.stmt, frame: FrameType) -> None:
        visits = self.visits[node]
        is_failing = run.case >= self.result.case
        if is_failing:
            visits.failing += 1
        elif run.case not in visits.passing_cases or visits.passing < _LOOKS_WHEN_PASSING // 2:
            visits.passing += 1
            visits.passing_cases.add(run.case)
        else:
            return
        if visits.failing > _LOOKS_WHEN_FAILING:
            return
        if not is_failing and visits.passing > _LOOKS_WHEN_PASSING:
            return
        variables = {name: value for name, value in frame.f_locals.items() if name.isidentifier()}
        for name, value in variables.items():
            _keep(visits.names[name], value)
        facts = list(_facts(variables))
        steps = _STEPS_PER_VARIABLE * len(variables)
        self._runner.spend(steps)
        self._runner.counter.limit += steps  # they are not the candidate's own
        if is_failing:
            visits.facts_failing |= dict.fromkeys(facts)
        else:
            visits.facts_passing.update(facts)


def watch(
    runner: CandidateRunner,
    program: Program,
    similar: RunResult | None = None,
    *,
    check: RunCheck | None = None,
    on_statement: OnStatement | None,
    on_value: OnValue | None,
) -> RunResult:
    """Run the check on a copy that reports each statement, and each expression's value."""
    nodes: list[Any] = []

    def before_statement(index: int) -> None:
        frame = sys._getframe(1)
        if on_statement and frame.f_code.co_name != "<module>":
            on_statement(runner.current, nodes[index], frame)

    def after_expression(index: int, value: object) -> object:
        if on_value:
            on_value(runner.current, nodes[index], value)
        return value

    def instrument(node: Any) -> Any:
        if isinstance(node, (ast.pattern, ast.arg, *WITHOUT_POSITION)):
            return node
        new = map_children(node, instrument)
        index = len(nodes)
        nodes.append(node)
        if isinstance(node, ast.stmt):
            return [*fill_in(f"{_BEFORE_STATEMENT}({index})", node), new]
        if isinstance(node, ast.JoinedStr):
            return node
        is_target = isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
        if not isinstance(node, ast.expr) or isinstance(node, _UNWATCHED) or is_target:
            return new
        function = placed_at(ast.Name(_AFTER_EXPRESSION, ast.Load()), node)
        return placed_at(ast.Call(function, [placed_at(ast.Constant(index), node), new], []), node)

    watched = tuple(each._replace(tree=instrument(each.tree)[-1]) for each in program)
    runner.spend(_STEPS_PER_NODE * len(nodes))
    tools = {_BEFORE_STATEMENT: before_statement, _AFTER_EXPRESSION: after_expression}
    return runner.run(watched, similar, check=check, tools=tools)


def _keep(samples: Samples, value: object) -> None:
    """Keep the first value of its family that is not empty, or else an empty one."""
    kind = type_family(value)
    if kind not in samples or is_empty(samples[kind]):
        samples[kind] = value


def _facts(variables: Mapping[str, Any]) -> Iterator[str]:
    """Yield simple conditions that are true of these variables."""
    phrases = _phrases_for(variables)
    by_family: dict[type, list[str]] = defaultdict(list)
    for text, value in list(phrases.items())[:30]:
        by_family[type_family(value)].append(text)
        if value is None:
            yield f"{text} is None"
        elif is_empty(value) and not text.startswith("len("):
            yield f"{text} == 0" if type(value) is int else f"not {text}"
        elif type(value) is str and value in _MARKER_NAMES:
            yield f"{text} == {_MARKER_NAMES[value]}"
        elif type(value) is int and value <= 1:
            yield f"{text} == {value}" if value > 0 else f"{text} < 0"
    for kind, texts in by_family.items():
        for a, b in combinations(texts[:8], 2):
            yield from _comparisons(kind, a, b, phrases[a], phrases[b])
    yield from _memberships(variables)


def _phrases_for(variables: Mapping[str, Any]) -> dict[str, Any]:
    """Return the variables, their first few fields and their lengths, by the code for each."""
    phrases = {name: value for name, value in variables.items() if not callable(value)}
    for name, value in list(phrases.items()):
        for key, held in list(fields_of(value).items())[:5]:
            if key not in SUBJECT.derived_fields:
                phrases[f"{name}.{key}"] = held
        if type(value) in (list, tuple, set, str):
            phrases[f"len({name})"] = len(value)
    return phrases


def _comparisons(kind: type, a: str, b: str, one: Any, other: Any) -> Iterator[str]:
    """Yield how the phrases `a` and `b` compare, given their values."""
    if type(one) is type(other) is int:
        if one == other:
            yield f"{a} == {b}"
        else:
            yield f"{a} < {b}" if one < other else f"{a} > {b}"
    elif kind in _ATOMS:
        if one == other:
            yield f"{a} == {b}"
        elif a.rpartition(".")[2] == b.rpartition(".")[2]:  # the same field of two things
            yield f"{a} != {b}"
    elif one is other and fields_of(one):
        yield f"{a} is {b}"


def _memberships(variables: Mapping[str, Any]) -> Iterator[str]:
    """Yield whether each variable is in each container that holds values of its sort."""
    for holder, items in variables.items():
        if type(items) not in (list, set, dict, tuple) or not items:
            continue
        kind = type_family(next(iter(items)))
        for name, value in variables.items():
            if type_family(value) is kind and isinstance(value, (int, tuple, *_ATOMS)):
                is_in = any(type(item) is type(value) and _equal(item, value) for item in items)
                yield f"{name} in {holder}" if is_in else f"{name} not in {holder}"


def _equal(one: object, other: object) -> bool:
    try:
        return bool(one == other)
    except Exception:
        return False

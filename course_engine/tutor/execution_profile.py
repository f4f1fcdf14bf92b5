"""Watches one run of an answer: what ran in which cases, with what values, and what was true."""

import ast
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

from course_engine.tutor.answer import Program
from course_engine.tutor.candidate_runner import CandidateRunner, CheckRun, Judge, RunResult
from course_engine.tutor.trees import SHARED, located, mapped, written
from course_engine.tutor.values import SUBJECT, family, fields_of, is_empty

Samples = dict[type, object]  # one value of each family that was seen
_AT = "__at__"
_SAW = "__saw__"
_LOOKS_FAILING, _LOOKS_PASSING = 8, 14  # at one statement, in the failing case and in the others
_UNWATCHED = ast.Constant, ast.Starred, ast.Slice, ast.FormattedValue
_ATOMS = (str, *SUBJECT.atoms)
_MARKER_NAMES = {value: name for name, value in SUBJECT.markers.items()}


@dataclass
class Visits:
    """What is known of one statement. A fact is a condition, in Python, that held just before."""

    failing: int = 0
    passing: int = 0
    cases: set[int] = field(default_factory=set)
    names: dict[str, Samples] = field(default_factory=lambda: defaultdict(dict))
    facts_failing: dict[str, None] = field(default_factory=dict)
    facts_passing: set[str] = field(default_factory=set)


class ExecutionProfile:
    def __init__(self, bench: CandidateRunner, program: Program, outcome: RunResult) -> None:
        self.outcome = outcome
        self.visits: dict[ast.AST, Visits] = defaultdict(Visits)
        self.values: dict[ast.AST, Samples] = defaultdict(dict)
        self._bench = bench
        watch(bench, program, outcome, self._at, self._saw)

    def _saw(self, run: CheckRun, node: ast.AST, value: object) -> None:
        _keep(self.values[node], value)

    def _at(self, run: CheckRun, node: ast.AST, variables: Callable[[], Mapping[str, Any]]) -> None:
        case = run.case
        visits = self.visits[node]
        failing = case >= self.outcome.case
        if failing:
            visits.failing += 1
        elif case not in visits.cases or visits.passing < _LOOKS_PASSING // 2:
            visits.passing += 1
            visits.cases.add(case)
        else:
            return
        if visits.failing <= _LOOKS_FAILING and (failing or visits.passing <= _LOOKS_PASSING):
            found = {name: value for name, value in variables().items() if name.isidentifier()}
            for name, value in found.items():
                _keep(visits.names[name], value)
            facts = list(_facts(found))
            self._bench.spend(6 * len(found))
            self._bench.meter.limit += 6 * len(found)
            if failing:
                visits.facts_failing |= dict.fromkeys(facts)
            else:
                visits.facts_passing.update(facts)


def watch(
    bench: CandidateRunner,
    program: Program,
    like: RunResult | None,
    at: Callable[[CheckRun, Any, Callable[[], Mapping[str, Any]]], None],
    saw: Callable[[CheckRun, Any, object], None],
    judge: Judge | None = None,
) -> RunResult:
    """Runs the check. `at` hears of each statement, and `saw` of each expression's value."""
    nodes: list[ast.AST] = []

    def before_statement(index: int) -> None:
        frame = sys._getframe(1)
        if frame.f_code.co_name != "<module>":
            at(bench.current, nodes[index], lambda: frame.f_locals)

    def after_expression(index: int, value: object) -> object:
        saw(bench.current, nodes[index], value)
        return value

    def probed(node: Any) -> Any:
        if isinstance(node, (ast.pattern, ast.arg, *SHARED)):
            return node
        new = mapped(node, probed)
        stored = type(getattr(node, "ctx", ast.Load())) is not ast.Load
        nodes.append(node)
        if isinstance(node, ast.stmt):
            return [*written(f"{_AT}({len(nodes) - 1})", node), new]
        if isinstance(node, ast.JoinedStr):
            return node
        if not isinstance(node, ast.expr) or isinstance(node, _UNWATCHED) or stored:
            return new
        index = ast.Constant(len(nodes) - 1)
        name = ast.Name(_SAW, ast.Load())
        return located(ast.Call(located(name, node), [located(index, node), new], []), node)

    watched = tuple(each._replace(tree=probed(each.tree)[-1]) for each in program)
    bench.spend(25 * len(nodes))
    tools = {_AT: before_statement, _SAW: after_expression}
    return bench.run(watched, like, judge=judge, tools=tools)


def _keep(samples: Samples, value: object) -> None:
    kind = family(value)
    if kind not in samples or is_empty(samples[kind]):
        samples[kind] = value


def _facts(variables: Mapping[str, Any]) -> Iterator[str]:
    terms = {name: value for name, value in variables.items() if not callable(value)}
    for name, value in list(terms.items()):
        inside = list(fields_of(value).items())[:5]
        for key, held in inside:
            if key not in SUBJECT.derived_fields:
                terms[f"{name}.{key}"] = held
        if type(value) in (list, tuple, set, str):
            terms[f"len({name})"] = len(value)
    groups: dict[type, list[str]] = defaultdict(list)
    for text, value in list(terms.items())[:30]:
        groups[family(value)].append(text)
        if value is None:
            yield f"{text} is None"
        elif is_empty(value) and not text.startswith("len("):
            yield f"{text} == 0" if type(value) is int else f"not {text}"
        elif type(value) is str and value in _MARKER_NAMES:
            yield f"{text} == {_MARKER_NAMES[value]}"
        elif type(value) is int and value <= 1:
            yield f"{text} == {value}" if value > 0 else f"{text} < 0"
    for kind, texts in groups.items():
        for a, b in combinations(texts[:8], 2):
            yield from _relations(kind, a, b, terms[a], terms[b])
    holders = [name for name, value in variables.items() if type(value) in (list, set, dict, tuple)]
    for holder in holders:
        kinds = {family(each) for each in list(variables[holder])[:1]}
        for name, value in variables.items():
            if family(value) in kinds and isinstance(value, (int, tuple, *_ATOMS)):
                within = any(type(x) is type(value) and _same(x, value) for x in variables[holder])
                yield f"{name} {'in' if within else 'not in'} {holder}"


def _relations(kind: type, a: str, b: str, one: Any, other: Any) -> Iterator[str]:
    if type(one) is type(other) is int:
        yield f"{a} {'==' if one == other else '<' if one < other else '>'} {b}"
    elif kind in _ATOMS:
        if one == other or a.rpartition(".")[2] == b.rpartition(".")[2]:
            yield f"{a} {'==' if one == other else '!='} {b}"
    elif one is other and fields_of(one):
        yield f"{a} is {b}"


def _same(one: object, other: object) -> bool:
    try:
        return bool(one == other)
    except Exception:
        return False

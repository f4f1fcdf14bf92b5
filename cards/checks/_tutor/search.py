"""Looks for the likeliest few edits that make an answer pass its check."""

import ast
import heapq
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple

from .bench import Bench, Outcome
from .edit import Edit, Kind
from .expression_edits import expression_edits
from .meter import OutOfSteps
from .program import Line, Program
from .scope import Site, Unit
from .statement_edits import statement_edits
from .survey import Survey
from .trees import changed

MOST_EDITS = MOST_LINES = 3
_PER_EDIT = 5  # steps, for thinking of one
_DEAREST = 9.5  # an edit that costs more is not worth keeping
_RIVALS = 1.5  # how much dearer than the first repair another may be, and still be named
_WORTH_SCREENING = 1500  # steps; a check that fails sooner is as quick as its failing case


class Step(NamedTuple):
    """An edit, and the definition that it is made in."""

    edit: Edit
    unit: Unit
    at: int


@dataclass(frozen=True)
class Repair:
    """All that is kept of a repair: for each edit, its kind and its lines."""

    kinds: tuple[Kind, ...]
    places: tuple[tuple[Line, ...], ...]


@dataclass(eq=False)
class _Lead:
    """A version that fails, perhaps less badly than the student's."""

    program: Program
    outcome: Outcome
    price: float = 0
    steps: tuple[Step, ...] = ()
    alone: Outcome | None = None  # of its failing case, run by itself
    seen: set[object] = field(default_factory=set)


class _Entry(NamedTuple):
    """With no `step`, the lead's edits are still to be listed."""

    price: float
    order: int
    lead: _Lead
    step: Step | None = None
    screened: Program | None = None


class Search:
    """Best first. An edit that gets further through the check makes its sequels cheap."""

    def __init__(self, bench: Bench, outcome: Outcome, tools: Mapping[str, Any]) -> None:
        self.repairs: list[Repair] = []
        self._bench, self._tools = bench, tools
        self._start = _Lead(bench.answer.program, outcome)
        self._order = count()
        self._waiting = [_Entry(0, -1, self._start)]
        self._behaviours = {outcome.behaviour}
        self._ceiling = float("inf")

    def run(self) -> None:
        while self._waiting and self._bench.left > 0 and len(self._named()) < MOST_LINES:
            entry = heapq.heappop(self._waiting)
            if entry.price > self._ceiling:
                return
            if entry.step is None:
                if not self.repairs:
                    self._expand(entry.lead)
            elif self._is_wanted(entry.lead, entry.step):
                self._try(entry, entry.step)

    def _named(self) -> set[Line]:
        return {line for repair in self.repairs for place in repair.places for line in place}

    def _is_wanted(self, lead: _Lead, step: Step) -> bool:
        """Once there is a repair, only another single edit on another line is news."""
        if not self.repairs:
            return True
        return not lead.steps and not self._named() & set(self._lines(step))

    def _expand(self, lead: _Lead) -> None:
        bench = self._bench
        survey = Survey(bench, lead.program, lead.outcome)
        if lead.outcome.last and lead.outcome.steps > _WORTH_SCREENING:
            given = lead.outcome.last.arguments
            if not any(map(callable, given)):
                lead.alone = bench.replay(lead.program, lead.outcome.last, lead.outcome)
        touched = {line for step in lead.steps for line in self._lines(step)}
        for at, definition in enumerate(lead.program):
            unit = Unit(definition.tree, survey, self._tools)
            elsewhere = 2 * (definition.cell not in bench.answer.cells)
            for edit in _edits_in(unit):
                bench.spend(_PER_EDIT)
                step = Step(edit, unit, at)
                again = 0.5 * bool(touched and touched & set(self._lines(step)))
                if edit.price <= _DEAREST:
                    price = lead.price + edit.price + elsewhere - again
                    self._waiting.append(_Entry(price, next(self._order), lead, step))
        heapq.heapify(self._waiting)

    def _try(self, entry: _Entry, step: Step) -> None:
        lead, bench = entry.lead, self._bench
        try:
            program = entry.screened or _edited(lead.program, step)
            if not entry.screened and (delay := self._delay(lead, program)):
                later = entry._replace(price=entry.price + delay, screened=program)
                heapq.heappush(self._waiting, later)
                return
            outcome = bench.run(program, lead.outcome)
        except (SyntaxError, ValueError, TypeError):  # such as a `break` moved out of its loop
            return
        steps = (*lead.steps, step)
        if outcome.passed:
            self._confirm(program, outcome, steps, entry.price)
        elif outcome.behaviour not in self._behaviours and len(steps) < MOST_EDITS:
            self._behaviours.add(outcome.behaviour)
            if (promise := _promise(lead.outcome, outcome)) is not None:
                price = lead.price + promise[0] * step.edit.price + promise[1]
                better = _Lead(program, outcome, price, steps)
                entry = _Entry(max(price + 2, entry.price), next(self._order), better)
                heapq.heappush(self._waiting, entry)

    def _delay(self, lead: _Lead, program: Program) -> float:
        """An edit that does not change the failing case, or makes it crash, can wait."""
        if lead.alone is None or lead.outcome.last is None:
            return 0
        alone = self._bench.replay(program, lead.outcome.last, lead.outcome)
        if alone.behaviour == lead.alone.behaviour:
            return 4
        return 0 if not alone.error else 1.5 if lead.alone.error else 3

    def _confirm(
        self, program: Program, outcome: Outcome, steps: tuple[Step, ...], price: float
    ) -> None:
        bench = self._bench
        bench.budget += 2 * outcome.steps if bench.left < 2 * outcome.steps else 0
        if not bench.run(program, seed=bench.seed + 1).passed:
            return
        if steps[1:] and self._is_enough(steps[-1]):
            steps = steps[-1:]
        kinds, places = (s.edit.kind for s in steps), (self._lines(s) for s in steps)
        self.repairs.append(Repair(tuple(kinds), tuple(places)))
        if len(self.repairs) == 1:
            self._ceiling = price + _RIVALS if len(steps) == 1 else 0
            bench.budget -= max(0, bench.left - bench.budget // 5)

    def _is_enough(self, step: Step) -> bool:
        """Whether the last of several edits would have done by itself."""
        original = self._start.program
        unit = Unit(original[step.at].tree, step.unit.survey, self._tools)
        if not step.edit.changes.keys() <= unit.parents.keys():
            return False
        try:
            program = _edited(original, step._replace(unit=unit))
            seeds = self._bench.seed, self._bench.seed + 1
            return all(self._bench.run(program, seed=seed).passed for seed in seeds)
        except (SyntaxError, ValueError, TypeError):
            return False

    def _lines(self, step: Step) -> tuple[Line, ...]:
        return tuple(Line(self._start.program[step.at].cell, n) for n in step.edit.lines)


def _edited(program: Program, step: Step) -> Program:
    tree = changed(step.unit.tree, step.edit.changes, step.unit.parents)
    return *program[: step.at], program[step.at]._replace(tree=tree), *program[step.at + 1 :]


def _promise(before: Outcome, after: Outcome) -> tuple[float, float] | None:
    """How much of an edit's price its sequels must carry, and what they pay besides."""
    if after.progress > before.progress:
        far = after.earned > before.earned or after.calls > before.calls + 2
        return (0.4, 0.3) if far else (0.6, 0.7)
    if after.progress < before.progress or after.error is OutOfSteps:
        return None
    if before.error and not after.error:
        return 0.7, 0.7
    if before.error:
        further = (
            after.crashed_at[:1]
            and before.crashed_at[:1]
            and (after.crashed_at[0].number > before.crashed_at[0].number)
        )
        return (0.8, 0.7) if further else (1, 2)
    return None if after.error else (1, 1.2)


def _edits_in(unit: Unit) -> Iterator[Edit]:
    """Every edit, priced by how suspicious its statement is."""
    cases = unit.survey.outcome.case
    for node in ast.walk(unit.tree):
        if not isinstance(node, ast.stmt) or isinstance(node, ast.ClassDef):
            continue
        visits = unit.survey.visits.get(node)
        in_function = any(isinstance(each, ast.FunctionDef) for each in list(_around(node, unit)))
        if in_function and not visits:
            continue
        site = Site(unit, node)
        doubt = 0.0
        if visits and not visits.failing:
            doubt = 3
        elif visits and cases:
            doubt = len(visits.cases) / cases - 0.7
        doubt -= 0.8 * site.crashed
        edits = [] if _only_speaks(node) else list(expression_edits(site))
        edits += statement_edits(site) if in_function else []
        yield from (edit._replace(price=edit.price + doubt) for edit in edits)


def _around(node: ast.AST, unit: Unit) -> Iterator[ast.AST]:
    while node in unit.parents:
        yield (node := unit.parents[node])


def _only_speaks(node: ast.stmt) -> bool:
    match node:
        case ast.Raise() | ast.Expr(value=ast.Constant() | ast.Call(func=ast.Name(id="print"))):
            return True
    return False

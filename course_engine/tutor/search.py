"""Looks for the likeliest few edits that make an answer pass its check."""

import heapq
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple

from course_engine.tutor.answer import Line, Program
from course_engine.tutor.candidate_runner import CandidateRunner, RunResult
from course_engine.tutor.catalogue import Family, families_in
from course_engine.tutor.edit import Edit, EditKind
from course_engine.tutor.execution_profile import ExecutionProfile
from course_engine.tutor.scope import Unit
from course_engine.tutor.step_counter import OutOfSteps
from course_engine.tutor.trees import changed

MOST_EDITS = MOST_LINES = 3
_PER_EDIT, _PER_FAMILY = 6, 60  # steps, for thinking of them
_DEAREST = 9  # an edit that costs more is not worth keeping
_LIKELY = 4.5
_ALIKE = 3  # versions that fail in the same way, and are each followed up
_RIVALS = 2.5  # how much dearer than the first repair another may be, and still be named
_WORTH_SCREENING = 1200  # steps; a check that fails sooner is as quick as its failing case
_NOT_PYTHON = SyntaxError, ValueError, TypeError  # such as a `break` moved out of its loop


class _Step(NamedTuple):
    """An edit, and the definition that it is made in."""

    edit: Edit
    unit: Unit
    at: int


@dataclass(frozen=True)
class Repair:
    """All that is kept of a repair: for each edit, its kind and its lines."""

    kinds: tuple[EditKind, ...]
    places: tuple[tuple[Line, ...], ...]


@dataclass(eq=False)
class _Lead:
    """A version that fails, perhaps less badly than the student's."""

    program: Program
    outcome: RunResult
    price: float = 0
    steps: tuple[_Step, ...] = ()
    alone: RunResult | None = None  # of its failing case, run by itself


class _Unlisted(NamedTuple):
    family: Family
    unit: Unit
    at: int


class _Screened(NamedTuple):
    step: _Step
    program: Program


_Work = _Unlisted | _Step | _Screened | None  # None stands for surveying the lead


class RepairSearch:
    """Best first. An edit that gets further through the check makes its sequels cheap."""

    def __init__(
        self, bench: CandidateRunner, outcome: RunResult, tools: Mapping[str, Any]
    ) -> None:
        self.repairs: list[Repair] = []
        self._bench = bench
        self._tools = tools
        self._start = _Lead(bench.answer.program, outcome)
        self._leads: list[_Lead] = []
        self._order = count()
        self._waiting: list[tuple[float, int, _Lead, _Work]] = [(0, -1, self._start, None)]
        self._behaviours = Counter({outcome.behaviour: _ALIKE})
        self._named: set[Line] = set()
        self._ceiling = float("inf")

    def run(self) -> None:
        while self._waiting and self._bench.left > 0 and len(self._named) < MOST_LINES:
            price, _, lead, work = heapq.heappop(self._waiting)
            if price > self._ceiling:
                return
            if self.repairs and lead.steps:  # only another single edit could now be news
                continue
            match work:
                case None:
                    self._survey(lead)
                case _Unlisted():
                    self._list(lead, work)
                case _Screened(step, program) if self._is_news(step):
                    self._try(price, lead, step, program)
                case _Step() if self._is_news(work):
                    self._screen(price, lead, work)

    def partial_repairs(self) -> list[Repair]:
        """Likely edits that get past the failing case, those that get furthest first."""
        likely = [lead for lead in self._leads if lead.price <= _LIKELY and not lead.outcome.error]
        likely.sort(key=lambda lead: lead.price)
        likely.sort(key=lambda lead: lead.outcome.progress, reverse=True)
        return [self._repair(lead.steps) for lead in likely]

    def _push(self, price: float, lead: _Lead, work: _Work) -> None:
        heapq.heappush(self._waiting, (price, next(self._order), lead, work))

    def _is_news(self, step: _Step) -> bool:
        return not self._named or not self._named >= set(self._lines(step))

    def _survey(self, lead: _Lead) -> None:
        bench = self._bench
        outcome = lead.outcome
        bench.keep(lead.program)
        survey = ExecutionProfile(bench, lead.program, outcome)
        if outcome.script and outcome.steps > _WORTH_SCREENING:
            lead.alone = bench.replay(lead.program, outcome)
        for at, definition in enumerate(lead.program):
            unit = Unit(definition.tree, survey, self._tools)
            elsewhere = 2.5 * (definition.cell not in bench.answer.cells)
            touched = {line for step in lead.steps if step.at == at for line in step.edit.lines}
            for family in families_in(unit, elsewhere, touched):
                least = lead.price + family.doubt + family.floor
                self._push(least, lead, _Unlisted(family, unit, at))

    def _list(self, lead: _Lead, unlisted: _Unlisted) -> None:
        family, unit, at = unlisted
        edits = list(family.edits())
        self._bench.spend(_PER_FAMILY + _PER_EDIT * len(edits))
        for edit in edits:
            if edit.price <= _DEAREST:
                self._push(lead.price + family.doubt + edit.price, lead, _Step(edit, unit, at))

    def _screen(self, price: float, lead: _Lead, step: _Step) -> None:
        """An edit that does not change the failing case, or makes it crash, can wait."""
        try:
            program = _edited(lead.program, step)
            alone = lead.alone and self._bench.replay(program, lead.outcome)
        except _NOT_PYTHON:
            return
        delay = 0.0
        if alone and lead.alone and alone.behaviour == lead.alone.behaviour:
            delay = 4
        elif alone and lead.alone and alone.error and not lead.outcome.wants_error:
            delay = 2 if lead.alone.error else 4
        if delay:
            self._push(price + delay, lead, _Screened(step, program))
        else:
            self._try(price, lead, step, program)

    def _try(self, price: float, lead: _Lead, step: _Step, program: Program) -> None:
        try:
            outcome = self._bench.run(program, lead.outcome)
        except _NOT_PYTHON:
            return
        far = outcome.calls > lead.outcome.calls + 3
        if far and outcome.error is OutOfSteps and outcome.progress not in self._behaviours:
            self._behaviours[outcome.progress] = 1  # a large case, perhaps, and no endless loop
            outcome = self._bench.run(program)
        steps = (*lead.steps, step)
        special = (
            step.edit.kind is EditKind.MISSING_CASE
        )  # which gets past any one case, right or not
        if outcome.passed:
            self._confirm(program, outcome, steps, price)
        elif (promise := _promise(lead.outcome, outcome)) is not None:
            carried = lead.price + promise[0] * step.edit.price + promise[1] + special
            better = _Lead(program, outcome, carried, steps)
            self._leads += [better] if outcome.progress > lead.outcome.progress else []
            alike = self._behaviours[outcome.behaviour]
            if alike < (_ALIKE if step.edit.price <= 2.5 else 1) and len(steps) < MOST_EDITS:
                self._behaviours[outcome.behaviour] += 1
                better.price += 0.4 * alike + 0.7 * len(lead.steps)
                self._push(max(better.price + 2, price), better, None)

    def _confirm(
        self, program: Program, outcome: RunResult, steps: tuple[_Step, ...], price: float
    ) -> None:
        bench = self._bench
        bench.budget += max(0, 2 * outcome.steps - bench.left) if not self.repairs else 0
        if not bench.run(program, seed=bench.seed + 1).passed:
            return
        if steps[1:] and self._is_enough(steps[-1]):
            steps = steps[-1:]
        self.repairs.append(repair := self._repair(steps))
        self._named.update(*repair.places)
        if len(self.repairs) == 1:
            self._ceiling = price + _RIVALS if len(steps) == 1 else 0
            bench.budget -= max(0, bench.left - bench.budget // 3)

    def _is_enough(self, step: _Step) -> bool:
        """Whether the last of several edits would have done by itself."""
        original = self._start.program
        bench = self._bench
        unit = Unit(original[step.at].tree, step.unit.survey, self._tools)
        if not step.edit.changes.keys() <= unit.parents.keys():
            return False
        try:
            program = _edited(original, step._replace(unit=unit))
            seeds = bench.seed, bench.seed + 1
            return all(bench.run(program, self._start.outcome, seed=n).passed for n in seeds)
        except _NOT_PYTHON:
            return False

    def _repair(self, steps: tuple[_Step, ...]) -> Repair:
        return Repair(tuple(step.edit.kind for step in steps), tuple(map(self._lines, steps)))

    def _lines(self, step: _Step) -> tuple[Line, ...]:
        return tuple(Line(self._start.program[step.at].cell, n) for n in step.edit.lines)


def _edited(program: Program, step: _Step) -> Program:
    tree = changed(step.unit.tree, step.edit.changes, step.unit.parents)
    return *program[: step.at], program[step.at]._replace(tree=tree), *program[step.at + 1 :]


def _promise(before: RunResult, after: RunResult) -> tuple[float, float] | None:
    """How much of an edit's price its sequels must carry, and what they pay besides."""
    if after.progress > before.progress:
        far = after.earned > before.earned or after.calls > before.calls + 2
        return (0.4, 0.3) if far else (0.6, 0.7)
    if after.progress < before.progress or after.error is OutOfSteps:
        return None
    if not before.error:
        return None if after.error else (1, 1.5)
    if not after.error:
        return 0.7, 0.7
    lines = [each.crashed_at[0].number for each in (before, after) if each.crashed_at]
    return (0.8, 0.7) if lines[1:] and lines[1] > lines[0] else (1, 2)

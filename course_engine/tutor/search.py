"""Looks for the likeliest few edits that make an answer pass its check."""

import heapq
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple

from course_engine.tutor.answer import Line, Program
from course_engine.tutor.candidate_runner import CandidateRunner, RunResult
from course_engine.tutor.edits.catalogue import EditGroup, edit_groups
from course_engine.tutor.edits.edit import ADDITIONS, Edit, EditKind
from course_engine.tutor.edits.scope import Scope
from course_engine.tutor.execution_profile import ExecutionProfile
from course_engine.tutor.step_counter import OutOfSteps
from course_engine.tutor.trees import apply_changes

MOST_EDITS = 3  # in one repair

_STEPS_TO_LIST_GROUP = 60
_STEPS_TO_LIST_EDIT = 6
_STEPS_WORTH_SCREENING = 1200  # a check that fails sooner is as quick as its failing case

_HIGHEST_PRICE = 9  # an edit that costs more is not worth keeping
_TIE = 0.05  # how much more than the first repair another may cost, and be as likely
_ADDITION_MARGIN = 2.5  # or be likelier, if the first adds code and the other changes some
_FAR = 3  # calls beyond the failing one, which a partial repair must reach
_MOST_ALIKE = 3  # candidates that fail in the same way, and are each followed up
_NOT_PYTHON = SyntaxError, ValueError, TypeError  # such as a `break` moved out of its loop


@dataclass(frozen=True)
class Repair:
    """Edits, each with its line. Unless `is_whole`, they only get further through the check."""

    edits: tuple[tuple[Edit, Line], ...]
    is_whole: bool


class _PlacedEdit(NamedTuple):
    """An edit of the definition at `position` in the program."""

    edit: Edit
    scope: Scope
    position: int


class _UnlistedGroup(NamedTuple):
    """A group of edits that has not been listed yet."""

    group: EditGroup
    scope: Scope
    position: int


class _ScreenedEdit(NamedTuple):
    """An edit that was put off, after a run of the failing case alone."""

    placed: _PlacedEdit
    program: Program


_Task = _UnlistedGroup | _PlacedEdit | _ScreenedEdit | None  # None: profile the candidate


@dataclass(eq=False)
class _Candidate:
    """A version that fails, perhaps less badly than the student's. Its edits all pay `price`."""

    program: Program
    result: RunResult
    price: float = 0
    edits: tuple[_PlacedEdit, ...] = ()
    case_result: RunResult | None = None  # of its failing case, run by itself


class _FollowUpPrice(NamedTuple):
    """What further edits pay for an earlier one: a `share` of its price, and an `extra`."""

    share: float
    extra: float


class RepairSearch:
    """A best-first search. An edit that gets further through the check makes the next one cheap.

    `result` is how the student's own version failed. `tools` are what an edit may use, and the
    definitions in `sound` are never edited.
    """

    def __init__(
        self,
        runner: CandidateRunner,
        result: RunResult,
        tools: Mapping[str, Any],
        sound: Collection[str],
    ) -> None:
        self._found: tuple[_PlacedEdit, ...] = ()
        self._runner = runner
        self._tools = tools
        self._sound = sound
        self._original = _Candidate(runner.answer.program, result)
        self._improved: list[_Candidate] = []
        self._tie_breaker = count()
        self._queue: list[tuple[float, int, _Candidate, _Task]] = []
        self._behaviours = Counter({result.behaviour: _MOST_ALIKE})
        self._price_limit = float("inf")
        self._push(0, self._original, None)

    def run(self) -> None:
        """Search until the steps run out, or nothing likelier than the repair found is left."""
        while self._queue and self._runner.steps_left > 0:
            price, _, candidate, task = heapq.heappop(self._queue)
            if price > self._price_limit:
                return
            if self._found and candidate.edits:  # only another single edit can be likelier
                continue
            match task:
                case None:
                    self._queue_groups(candidate)
                case _UnlistedGroup():
                    self._queue_edits(candidate, task)
                case _ScreenedEdit(placed, program) if self._could_be_likelier(placed):
                    self._try(price, candidate, placed, program)
                case _PlacedEdit() if self._could_be_likelier(task):
                    self._screen(price, candidate, task)

    def best(self) -> Repair | None:
        """Return the repair. With none, return the edit that got furthest, if its line is sure."""
        if self._found:
            return Repair(tuple(map(self._with_line, self._found)), is_whole=True)
        targeted = [c for c in self._improved if all(each.edit.is_targeted for each in c.edits)]
        furthest = max((each.result.progress for each in targeted), default=None)
        leaders = [each for each in targeted if each.result.progress == furthest]
        firsts = [self._with_line(c.edits[0]) for c in sorted(leaders, key=lambda c: c.price)]
        earned, calls = self._original.result.progress
        if not furthest or furthest < (earned, calls + _FAR):
            return None
        lines = {line for _, line in firsts}
        is_sure = len(lines) == 1 and lines.pop().cell in self._runner.answer.cells
        return Repair((firsts[0],), is_whole=False) if is_sure else None

    def _push(self, price: float, candidate: _Candidate, task: _Task) -> None:
        heapq.heappush(self._queue, (price, next(self._tie_breaker), candidate, task))

    def _could_be_likelier(self, placed: _PlacedEdit) -> bool:
        """A change beats an addition. Of two equal changes, the later is more often the fault."""
        if not self._found:
            return True
        found = self._found[0]
        if placed.edit.kind in ADDITIONS:
            return False
        is_later = placed.position == found.position and placed.edit.line > found.edit.line
        return is_later or found.edit.kind in ADDITIONS

    def _queue_groups(self, candidate: _Candidate) -> None:
        """Profile a run of the candidate, and queue the groups of edits for what ran."""
        runner = self._runner
        result = candidate.result
        runner.precompile(candidate.program)
        profile = ExecutionProfile(runner, candidate.program, result)
        if result.failing_calls and result.steps > _STEPS_WORTH_SCREENING:
            candidate.case_result = runner.run_failing_case(candidate.program, result)
        for position, definition in enumerate(candidate.program):
            if definition.name in self._sound:
                continue
            scope = Scope(definition.tree, profile, self._tools)
            penalty = 0 if definition.cell in runner.answer.cells else 2.5
            earlier = [each.edit for each in candidate.edits if each.position == position]
            edited_lines = {edit.line for edit in earlier}
            for group in edit_groups(scope, penalty, edited_lines):
                least = candidate.price + group.penalty + group.least_price
                self._push(least, candidate, _UnlistedGroup(group, scope, position))

    def _queue_edits(self, candidate: _Candidate, unlisted: _UnlistedGroup) -> None:
        group, scope, position = unlisted
        edits = list(group.edits())
        self._runner.spend(_STEPS_TO_LIST_GROUP + _STEPS_TO_LIST_EDIT * len(edits))
        for edit in edits:
            if edit.price <= _HIGHEST_PRICE:
                price = candidate.price + group.penalty + edit.price
                self._push(price, candidate, _PlacedEdit(edit, scope, position))

    def _screen(self, price: float, candidate: _Candidate, placed: _PlacedEdit) -> None:
        """Try an edit, but put it off if it does not change the failing case, or crashes it."""
        before = candidate.case_result
        delay = 0
        try:
            program = _edited(candidate.program, placed)
            if before:
                after = self._runner.run_failing_case(program, candidate.result)
                if after.behaviour == before.behaviour:
                    delay = 4
                elif after.error and not candidate.result.expects_error:
                    delay = 2 if before.error else 4
        except _NOT_PYTHON:
            return
        if delay:
            self._push(price + delay, candidate, _ScreenedEdit(placed, program))
        else:
            self._try(price, candidate, placed, program)

    def _try(self, price: float, parent: _Candidate, placed: _PlacedEdit, program: Program) -> None:
        """Run the whole check on `program`, which is `parent` with one more edit."""
        try:
            result = self._runner.run(program, parent.result)
        except _NOT_PYTHON:
            return
        got_far = result.calls > parent.result.calls + 3
        if got_far and result.error is OutOfSteps and result.progress not in self._behaviours:
            self._behaviours[result.progress] = 1  # a large case, perhaps, and no endless loop
            result = self._runner.run(program)
        edits = (*parent.edits, placed)
        if result.passed:
            self._confirm(program, result, edits, price)
            return
        follow_up = _follow_up_price(parent.result, result)
        if follow_up is None:
            return
        carried = parent.price + follow_up.share * placed.edit.price + follow_up.extra
        if placed.edit.kind is EditKind.MISSING_CASE:  # which gets past any one case, right or not
            carried += 1
        candidate = _Candidate(program, result, carried, edits)
        if result.progress > parent.result.progress:
            self._improved.append(candidate)
        alike = self._behaviours[result.behaviour]
        most_alike = _MOST_ALIKE if placed.edit.price <= 2.5 else 1
        if alike < most_alike and len(edits) < MOST_EDITS:
            self._behaviours[result.behaviour] += 1
            candidate.price += 0.4 * alike + 0.7 * len(parent.edits)
            self._push(max(candidate.price + 2, price), candidate, None)

    def _confirm(
        self, program: Program, result: RunResult, edits: tuple[_PlacedEdit, ...], price: float
    ) -> None:
        """Keep a repair if it also passes with a second seed."""
        runner = self._runner
        if not self._found:  # there are always steps enough to confirm the first
            runner.budget += max(0, 2 * result.steps - runner.steps_left)
        if not runner.run(program, seed=runner.seed + 1).passed:
            return
        if len(edits) > 1 and self._is_enough(edits[-1]):
            edits = edits[-1:]
        if not self._found:  # look a little longer, for a likelier one
            runner.budget -= max(0, runner.steps_left - runner.budget // 3)
        self._found = edits
        margin = _ADDITION_MARGIN if edits[0].edit.kind in ADDITIONS else _TIE
        self._price_limit = min(self._price_limit, price + margin) if len(edits) == 1 else 0

    def _is_enough(self, placed: _PlacedEdit) -> bool:
        """Whether the last of several edits would have done by itself."""
        original = self._original
        runner = self._runner
        scope = Scope(original.program[placed.position].tree, placed.scope.profile, self._tools)
        if not placed.edit.changes.keys() <= scope.parents.keys():
            return False
        try:
            program = _edited(original.program, placed._replace(scope=scope))
            seeds = runner.seed, runner.seed + 1
            return all(runner.run(program, original.result, seed=seed).passed for seed in seeds)
        except _NOT_PYTHON:
            return False

    def _with_line(self, placed: _PlacedEdit) -> tuple[Edit, Line]:
        return placed.edit, Line(self._original.program[placed.position].cell, placed.edit.line)


def _edited(program: Program, placed: _PlacedEdit) -> Program:
    tree = apply_changes(placed.scope.tree, placed.edit.changes, placed.scope.parents)
    definitions = list(program)
    definitions[placed.position] = program[placed.position]._replace(tree=tree)
    return tuple(definitions)


def _follow_up_price(before: RunResult, after: RunResult) -> _FollowUpPrice | None:
    """Return a low price for an edit that helped, and None for one that made things worse."""
    if after.progress > before.progress:
        got_far = after.earned > before.earned or after.calls > before.calls + 2
        return _FollowUpPrice(0.4, 0.3) if got_far else _FollowUpPrice(0.6, 0.7)
    if after.progress < before.progress or after.error is OutOfSteps:
        return None
    if not before.error:
        return None if after.error else _FollowUpPrice(1, 1.5)
    if not after.error:
        return _FollowUpPrice(0.7, 0.7)
    lines = [each.crashed_at[0].number for each in (before, after) if each.crashed_at]
    crashes_later = len(lines) == 2 and lines[1] > lines[0]
    return _FollowUpPrice(0.8, 0.7) if crashes_later else _FollowUpPrice(1, 2)

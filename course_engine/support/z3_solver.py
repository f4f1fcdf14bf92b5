"""CPMpy's interface to Z3, made quick on small domains, and possible to stop."""

import math
import time
from typing import Any, Self

import z3

from course_engine.support.z3_formulas import LARGEST, Formulas, NotRewritten

from cpmpy.exceptions import NotSupportedError
from cpmpy.expressions.core import Comparison, Operator
from cpmpy.expressions.globalfunctions import Division, Modulo
from cpmpy.expressions.utils import get_bounds, is_boolexpr, is_int, is_num
from cpmpy.solvers.z3 import CPM_z3
from cpmpy.transformations.get_variables import get_variables
from cpmpy.transformations.normalize import toplevel_list

_FIRST_SLICE = 1_000_000  # in Z3's units of work: about a fifth of a second
_GROWTH = 1.1  # so that a step which must begin again in each slice gets done in the end


class Z3Solver(CPM_z3):  # type: ignore[misc]
    """Stands in for OR-Tools."""

    def __init__(self, cpm_model: Any = None, subsolver: str | None = None) -> None:
        super().__init__(None, "sat")
        is_optimizing = subsolver == "opt" or (cpm_model and cpm_model.has_objective())
        self.z3_solver = _Optimize() if is_optimizing else _Solver()
        self.z3_solver.set(ctrl_c=False)  # or Z3 would swallow it
        if cpm_model:
            self.add(cpm_model.constraints)
        if cpm_model and cpm_model.has_objective():
            self.objective(cpm_model.objective_, cpm_model.objective_is_min)

    def add(self, cpm_expr: Any) -> Self:
        """Post the constraints. Those that cannot be rewritten go CPMpy's way."""
        for variable in get_variables(cpm_expr):  # in a fixed order, which a set would not have
            self.user_vars.add(variable)
            self.solver_var(variable)
        formulas = Formulas()
        rewritten = []
        others = []
        for constraint in toplevel_list(cpm_expr):
            try:
                rewritten.append(formulas.of(constraint))
            except NotRewritten:
                others.append(constraint)
        names = {name: self.solver_var(each) for name, each in formulas.variables.items()}
        text = f"(assert (and true {' '.join(rewritten)}))"
        self.z3_solver.add(z3.parse_smt2_string(text, decls=names)[0])
        super().add(others)
        return self

    __add__ = add

    def _z3_expr(self, term: Any) -> Any:
        """Translate as CPMpy does, but take and refuse what OR-Tools would, so marks agree."""
        if is_num(term) and not is_int(term):  # which Z3 would round without a word
            raise NotSupportedError(f"the solver takes only whole numbers, and not {term}")
        if isinstance(term, Comparison) and any(map(_is_too_large, term.args)):
            raise NotSupportedError(f"{term} may need a number that is too large")
        if isinstance(term, Modulo | Division):  # Z3 does not take a truth for a number there
            term = type(term)(*(_as_number(each) for each in term.args))
        return super()._z3_expr(term)

    def solve(self, time_limit: float | None = None, *arguments: Any, **options: Any) -> bool:
        """Solve within `time_limit` seconds. Z3's own limit needs threads, which a page lacks."""
        self.z3_solver.deadline = math.inf if time_limit is None else time.monotonic() + time_limit
        return bool(super().solve(None, *arguments, **options))

    @property
    def branches(self) -> int:
        """The guesses that Z3 has made."""
        return _statistic(self.z3_solver, "decisions")


class _InSlices:
    """Searches a little at a time, since neither ■ nor a time limit can stop a call into C."""

    deadline = math.inf

    def check(self: Any, *assumptions: Any) -> Any:
        work = _FIRST_SLICE
        while time.monotonic() < self.deadline:
            self.set(rlimit=work)
            before = _statistic(self, "rlimit count")
            verdict = super().check(*assumptions)  # type: ignore[misc]
            if verdict != z3.unknown or _statistic(self, "rlimit count") - before < work:
                return verdict
            work = int(work * _GROWTH)
        return z3.unknown


class _Solver(_InSlices, z3.Solver):  # type: ignore[misc]
    """Z3's "simple" solver, which keeps what it has learnt from one slice to the next.

    It works in a context of its own. In the one that CPMpy uses, its guesses would depend on all
    that had been solved before, and so a cell would give another answer each time that it was run.
    """

    def __init__(self) -> None:
        context = z3.Context()
        super().__init__(z3.Z3_mk_simple_solver(context.ref()), context)
        self.set(relevancy=0)  # which slows pure logic down

    def add(self, formula: Any) -> None:
        super().add(formula if isinstance(formula, bool) else formula.translate(self.ctx))

    def check(self, *assumptions: Any) -> Any:
        return super().check(*(each.translate(self.ctx) for each in assumptions))

    def model(self) -> Any:
        return super().model().translate(z3.main_ctx())

    def unsat_core(self) -> Any:
        return super().unsat_core().translate(z3.main_ctx())


class _Optimize(_InSlices, z3.Optimize):  # type: ignore[misc]
    pass


def _is_too_large(term: Any) -> bool:
    """Whether OR-Tools would fear an overflow. It gives an unknown half the range of a number."""
    return bool(max(map(abs, get_bounds(term))) > (LARGEST if is_num(term) else LARGEST // 2))


def _as_number(term: Any) -> Any:
    return Operator("sub", [term, 0]) if is_boolexpr(term) else term


def _statistic(solver: Any, name: str) -> int:
    statistics = solver.statistics()
    return int(statistics.get_key_value(name)) if name in statistics.keys() else 0  # noqa: SIM118

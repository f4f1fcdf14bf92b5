"""CPMpy, set up so that a model's `solve()` and `solveAll()` use the solver that can be had."""

from typing import Any

from course_engine.support.solver import need_cpmpy, need_solver

need_cpmpy()

import cpmpy as cp  # noqa: E402  (it may only just have been fetched)

__all__ = ["Solvers", "cp"]


class Solvers(cp.SolverLookup):  # type: ignore[misc]
    """Finds a solver by its name. With no name, CPMpy's own would insist on OR-Tools."""

    @classmethod
    def lookup(cls, name: str | None = None) -> Any:
        name = name or need_solver()
        if name.partition(":")[0] != "z3":
            return super().lookup(name)
        from course_engine.support.z3_solver import Z3Solver

        return Z3Solver


cp.model.SolverLookup = Solvers

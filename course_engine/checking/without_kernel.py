"""Runs an answer's cell and checks it as a notebook would, for tests and benchmarks."""

import linecache
from itertools import count
from typing import Any

from course_engine.checking.cell_history import CellHistory
from course_engine.checking.question import Question
from course_engine.checking.verdict import Verdict
from course_engine.guard import Guard
from course_engine.support.cell_code import as_python
from course_engine.support.failures import FAILURES
from course_engine.support.running_cell import TypedCell

_SECONDS = 5  # after which a cell is stopped, as a student would stop it
_numbers = count(1)


def check_source(
    question: Question, source: str, namespace: dict[str, Any], seed: int = 0
) -> Verdict:
    """Run `source` as the question's answer cell, in `namespace`, and check the answer."""
    history = CellHistory(namespace)
    run_cell(TypedCell(f"answer-{question.id}", source), history)
    return Verdict(question, history, seed)


def run_cell(cell: TypedCell, history: CellHistory) -> None:
    """Run a cell up to its first error, and add it to `history`. What it prints is dropped."""
    file = f"<typed cell {next(_numbers)}>"
    code = as_python(cell.source)
    linecache.cache[file] = len(code), None, code.splitlines(keepends=True), file
    history.namespace["__name__"] = "__main__"
    try:
        with Guard(_SECONDS) as guard:
            guard.run(exec, compile(code, file, "exec", dont_inherit=True), history.namespace)
    except FAILURES as error:
        history.ran(cell, error)
    else:
        history.ran(cell, None)

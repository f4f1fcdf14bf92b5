"""Runs a student's program in this process, to get at its procedures."""

import ast
from pathlib import Path
from typing import Any

from course_engine.checking.run_all import FriendlyError
from course_engine.course import CourseError
from course_engine.notebook.programs import LARGEST_PROGRAM, failure_in, program_text
from course_engine.program_files import is_main_block
from course_engine.support.failures import FAILURES
from course_engine.support.files import read_bytes


class CannotRun(FriendlyError, CourseError):
    """The program cannot be used. This shows as one line, in a notebook as in a terminal."""


def load_program(path: str | Path) -> dict[str, Any]:
    """Run the file afresh, unconfined and without its main block, and return its globals."""
    names: dict[str, Any] = {"__name__": "__main__", "__file__": str(path)}
    try:
        tree = ast.parse(program_text(str(path), read_bytes(Path(path), LARGEST_PROGRAM)), path)
        tree.body = [each for each in tree.body if not is_main_block(each)]
        exec(compile(tree, path, "exec", dont_inherit=True), names)
    except CourseError as error:
        raise CannotRun(error) from None
    except FAILURES as error:
        raise CannotRun(failure_in(path, error)) from None
    return names

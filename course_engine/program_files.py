"""Describes the exercises that are handed in as one Python file, and not as a notebook."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from course_engine.course import from_plugin


@dataclass(frozen=True)
class ProgramFile:
    """How to know a program when it is handed in. This needs none of its checks to be loaded."""

    exercise: str  # its name among the exercises, whose number puts it in its week
    file: str  # what students are told to call it
    sources: Sequence[str]  # the exercises whose answers it is made from
    notebook: str  # the exercise that exports it, and is handed in with it
    procedures: Sequence[str]  # under another name, a file that defines two of these is it
    first_line: str  # of an exported file

    @property
    def stem(self) -> str:
        return self.file.removesuffix(".py")


@cache
def programs() -> dict[str, ProgramFile]:
    """Return the `PROGRAMS` in the library's plugin/exercises.py, by exercise."""
    declared: list[ProgramFile] = from_plugin("exercises", "PROGRAMS", [])
    return {program.exercise: program for program in declared}


def is_main_block(tree: ast.stmt) -> bool:
    """Whether this is `if __name__ == "__main__":`."""
    tests = ("__name__ == '__main__'", "'__main__' == __name__")
    return isinstance(tree, ast.If) and ast.unparse(tree.test) in tests

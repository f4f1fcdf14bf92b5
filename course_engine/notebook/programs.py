"""Recognises a program, which is one Python file, and reads it as if it were a notebook."""

import ast
import re
import traceback
import warnings
from pathlib import PurePath

from course_engine.course import LIBRARY, CourseError
from course_engine.errors.syntax import explain_cell
from course_engine.notebook.code import needs_newer_python
from course_engine.notebook.reading import Cell, Notebook
from course_engine.program_files import ProgramFile, is_main_block, programs
from course_engine.support.failures import describe
from course_engine.support.files import decode
from course_engine.support.text import quoted_code

LARGEST_PROGRAM = 500_000
_MOST_LINES = 10_000
_MOST_STATEMENTS = 1000
_CHECKS = re.compile(rf"^from {LIBRARY}\.checks\.(\w+) import", re.MULTILINE)
_PARTNERS = re.compile(r"^\W*Partners?:.*", re.MULTILINE | re.IGNORECASE)


def program_in(name: str, data: bytes) -> ProgramFile | None:
    """Return the program that a file is, by its name or else by what it defines.

    One exercise, exported as a script, is not a program.
    """
    name = PurePath(name).name
    if not name.lower().endswith(".py") or data.lstrip()[:1] == b"{":
        return None
    for program in programs().values():
        its_name = rf"(^|[\W\d]|\d_){re.escape(program.stem)}[\W\d_]*(copy\d*)?\.py$"
        if re.search(its_name, name, re.IGNORECASE):
            return program
    text = decode(data[:LARGEST_PROGRAM])
    is_one_exercise = len(set(_CHECKS.findall(text))) == 1 and re.search(r"^check\(", text, re.M)
    for program in programs().values():
        procedure = rf"^(?:def +|from .*\bas +|(?=\w+ *=))({'|'.join(program.procedures)})\b"
        has_procedures = len(set(re.findall(procedure, text, re.MULTILINE))) > 1
        if text.startswith(program.first_line) or (has_procedures and not is_one_exercise):
            return program
    return None


def program_text(name: str, data: bytes) -> str:
    if len(data) > LARGEST_PROGRAM:
        raise CourseError(f"{name}: larger than the limit of {LARGEST_PROGRAM // 1000} kB")
    text = re.sub(r"\r\n?", "\n", decode(data)).rstrip("\0\x1a")
    if not text.strip():
        raise CourseError(f"{name}: the file is empty")
    if "\0" in text or data.startswith((b"%PDF", b"{\\rtf")):
        raise CourseError(f"{name}: this is not a text file; hand in the .py file itself")
    if text.count("\n") > _MOST_LINES:
        raise CourseError(f"{name}: more than the limit of {_MOST_LINES:,} lines")
    return text


def parse_program(name: str, data: bytes, program: ProgramFile) -> Notebook:
    """Read a program as a notebook.

    One cell holds the whole file, and another any line that names partners.
    """
    text = program_text(name, data)
    if len(_statements(text)[0]) > _MOST_STATEMENTS:
        raise CourseError(f"{name}: more than the limit of {_MOST_STATEMENTS:,} statements")
    named = [Cell(2, "partners", False, line) for line in _PARTNERS.findall(text)[:1]]
    return Notebook(name, [Cell(1, "program", True, text), *named], {"exercise": program.exercise})


def pieces_of(program: Notebook) -> tuple[list[Cell], str]:
    """Return a cell for each statement but the main block, or else why Python cannot read it.

    A cell's number is that of its first line, and blank lines keep the rest at their numbers.
    """
    text = program.cells[0].source
    (statements, fault) = _statements(text)
    lines = text.split("\n")
    if fault and needs_newer_python(text):
        return [Cell(1, "", True, text)], ""  # for that Python to read
    spans: list[list[int]] = []
    for each in (each for each in statements if not is_main_block(each)):
        first = min(node.lineno for node in [each, *getattr(each, "decorator_list", [])])
        if not spans or first > spans[-1][1]:
            spans.append([first, first])
        spans[-1][1] = each.end_lineno or first
    cells = [Cell(a, "", True, "\n" * (a - 1) + "\n".join(lines[a - 1 : b])) for a, b in spans]
    return cells, fault


def _statements(text: str) -> tuple[list[ast.stmt], str]:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(text, "<program>", "exec", dont_inherit=True)
            return ast.parse(text).body, ""
    except SyntaxError as error:
        quote = f" It is {quoted_code(error.text)}." if error.text and error.text.strip() else ""
        advice = explain_cell(text, error.lineno or 1)
        return [], f"Line {error.lineno} is not valid Python: {error.msg}.{quote} {advice}"
    except (ValueError, RecursionError, MemoryError) as error:
        return [], f"Python cannot read the file. {describe(error)}"


def failure_in(path: object, error: BaseException) -> str:
    """Describe an error in the program in one line, with the last of its lines that led to it."""
    if isinstance(error, SyntaxError) and error.filename == str(path):
        return f"{path}, line {error.lineno}: not valid Python: {error.msg}"
    frames = traceback.walk_tb(error.__traceback__)
    lines = [f", line {n}" for frame, n in frames if frame.f_code.co_filename == str(path)]
    return f"{path}{''.join(lines[-1:])}: {describe(error)}"

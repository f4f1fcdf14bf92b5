"""Reports a failure in a student's code in terms of that code alone."""

import dis
import linecache
import re
import sys
import traceback
from collections.abc import Mapping
from types import CodeType, FrameType, TracebackType
from typing import Any

from course_engine.course import OUR_MODULES
from course_engine.guard import TooLong

# What student code may raise without ending the check or the widget. Ctrl-C is not among them.
FAILURES = (Exception, SystemExit, TooLong)

REFUSED = "The solver cannot use this expression."

_SOLVER_LIBRARIES = ("cpmpy", "numpy", "ortools", "z3")
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]*")
_QUALIFIERS = re.compile(r"\b__main__\.|[\w.<>]*<locals>\.")
_PRIVATE_NAME = re.compile(r"\b_[A-Za-z]\w*")


def in_library(frame: FrameType) -> bool:
    """Whether `frame` is running the code of the library or of the engine."""
    return str(frame.f_globals.get("__name__")).startswith(OUR_MODULES)


def own_lines(trace: TracebackType | None) -> list[str]:
    """Return the last few distinct lines of the student's own code in a traceback."""
    frames = [
        (frame, number)
        for frame, number in traceback.walk_tb(trace)
        if frame.f_globals.get("__name__") == "__main__" and number is not None
    ]
    lines = []
    for frame, number in list(dict.fromkeys(reversed(frames)))[:20]:
        file = frame.f_code.co_filename
        shown = number + blank_lines_above(file, frame.f_globals)
        text = linecache.getline(file, number)
        lines.append(f"in {_function_of(frame)}, line {shown}:  {text.strip()}")
    return list(dict.fromkeys(lines))[:3][::-1]


def blank_lines_above(file: str, namespace: Mapping[str, Any]) -> int:
    """Return how many blank lines IPython dropped from the top of a cell, and did not number."""
    shell = namespace["get_ipython"]() if "get_ipython" in namespace else None
    if not shell:
        return 0
    code = "".join(linecache.getlines(file)).rstrip()
    for typed in reversed(shell.history_manager.input_hist_raw):
        alike = typed.strip().count("\n") == code.count("\n")
        if alike and shell.transform_cell(typed).rstrip() == code:
            return int(typed.rstrip().count("\n")) - code.count("\n")
    return 0


def _function_of(frame: FrameType) -> str:
    """Return the name of its function. A comprehension counts as a part of the one around it."""
    names = frame.f_code.co_qualname.split(".")
    inner = ("<locals>", "<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")
    return next((name for name in reversed(names) if name not in inner), "<module>")


def is_unwritten(error: BaseException) -> bool:
    """Whether `error` is the student's own `raise NotImplementedError`, and not a library's."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    own = bool(frames) and frames[-1].f_globals.get("__name__") == "__main__"
    return own and isinstance(error, NotImplementedError)


def describe(error: BaseException) -> str:
    """Return one line that says what went wrong."""
    if isinstance(error, TooLong):
        return "It did not finish, and was stopped."
    if is_unwritten(error):
        return "It reached `raise NotImplementedError`, so part of it is not written yet."
    if is_refusal_by_solver(error):
        return REFUSED
    return f"{name_of_error(error)}: {message_of(error)[:200]}".removesuffix(": ")


def is_refusal_by_solver(error: BaseException) -> bool:
    """Whether the solver's libraries raised it, and even its class tells a student nothing."""
    return name_of_error(error) == "Exception" and is_from_solver_library(error)


def name_of_error(error: BaseException) -> str:
    """Return the name of its class, or of the nearest that is neither private nor the solver's."""
    return next(
        kind.__name__
        for kind in type(error).__mro__
        if not kind.__name__.startswith("_") and not kind.__module__.startswith(_SOLVER_LIBRARIES)
    )


def message_of(error: BaseException) -> str:
    """Return the error's own words, or '' if they speak of insides that the student never sees."""
    message = without_addresses(str(error))
    frames = [step.tb_frame for step in steps_of(error)]
    files = {
        frame.f_code.co_filename
        for frame in frames
        if frame.f_globals.get("__name__") == "__main__"
    }
    own = "".join(line for file in files for line in linecache.getlines(file))
    is_private = bool(own) and any(name not in own for name in _PRIVATE_NAME.findall(message))
    return "" if is_private or is_from_solver_library(error) else message


def without_addresses(text: str) -> str:
    """Return Python's text about a value without its address, or the scopes around its name."""
    return _QUALIFIERS.sub("", _ADDRESS.sub("", text))


def is_from_solver_library(error: BaseException) -> bool:
    """Whether numpy or CPMpy raised `error`, or it names one of their classes."""
    steps = steps_of(error)
    if not steps or not any(name in sys.modules for name in _SOLVER_LIBRARIES):
        return False
    last = steps[-1]
    modules = str(last.tb_frame.f_globals.get("__name__")), type(error).__module__
    if any(module.startswith(_SOLVER_LIBRARIES) for module in modules):
        return True
    # Of all that a course uses, only an array fails a test of its truth with no frame of its own.
    code = last.tb_frame.f_code
    is_array = is_truth_test(instruction_at(code, last.tb_lasti))
    if is_array and isinstance(error, ValueError):
        return True
    classes = {
        name
        for module_name, module in list(sys.modules.items())
        if module_name.startswith("cpmpy.expressions.")
        for name, each in vars(module).items()
        if isinstance(each, type) and each.__module__ == module_name
    }
    words = (
        set(re.findall(r"\w+", str(error)))
        if isinstance(error, TypeError | AttributeError)
        else set()
    )
    return not words.isdisjoint({*classes, "numpy"})


def steps_of(error: BaseException) -> list[TracebackType]:
    """Return the entries of its traceback, outermost first."""
    steps = []
    trace = error.__traceback__
    while trace:
        steps.append(trace)
        trace = trace.tb_next
    return steps


def instruction_at(code: CodeType, offset: int) -> dis.Instruction:
    """Return the instruction that a traceback's offset is in."""
    return [each for each in dis.get_instructions(code) if each.offset <= max(offset, 0)][-1]


def is_truth_test(instruction: dis.Instruction) -> bool:
    name = instruction.opname
    if name == "COMPARE_OP":  # which from Python 3.13 may test its own result
        return instruction.argrepr.startswith("bool(")
    return name in ("TO_BOOL", "UNARY_NOT") or "IF_TRUE" in name or "IF_FALSE" in name

"""Tells whether code may have been written for a later Python than this one."""

import ast
import re
import sys
import warnings

NEWEST = (3, 14)  # the site's Python, and the WebAssembly sandbox's
# A line that this Python refuses, and a later one may not: f-strings with quotes inside, template
# strings, `type`, type parameters, and `except` without brackets.
_SYNTAX = re.compile(
    r"""\b[rR]?[fFtT][rR]?["']|^\s*(type +\w+.*=|(def|class) +\w+\[|except\b.*,)"""
)
# What the everyday modules have gained.
_NAMES = {
    (3, 12): "batched binomialvariate override sumprod",
    (3, 13): "ReadOnly TypeIs fma copy.replace",
    (3, 14): "Placeholder heapify_max heappop_max heappush_max is_none is_not_none",
}


def needs_newer_python(code: str) -> bool:
    """A false alarm costs only time, since the newer Python then finds the same fault."""
    if sys.version_info >= NEWEST:
        return False
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(code)
    except SyntaxError as error:
        lines = code.split("\n")[: error.lineno]
        return any(map(_SYNTAX.search, lines[-3:]))
    except (ValueError, RuntimeError, MemoryError):
        return False
    names = " ".join(each for version, each in _NAMES.items() if version > sys.version_info)
    pattern = "|".join(map(re.escape, names.split()))
    return bool(re.search(rf"(\.|import .*|(?=copy))\b({pattern})\b", code))

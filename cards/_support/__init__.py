"""Plumbing that knows no card: files, sheets, parallel work, and watching code run."""

from .failures import FAILURES, blank_lines_above, describe, in_library, is_unwritten, own_lines
from .files import PACKAGE, decode, keep_copy, library_hash, naming, read_bytes, write_whole
from .jobs import Crew, cores, in_order
from .pip import run_pip
from .sheets import ENOUGH, Verbatim, from_text, read_sheet, write_sheet
from .solver import (
    NoSolver,
    lack_of_solver,
    need_solver,
    never_fetch_solver,
    solver_name,
    why_no_solver,
)
from .text import BY_A_NEWER_RELEASE, counted, printable, table
from .tracing import diverted, traced

"""Finds the faulty line of an answer, by trying small repairs with its check as the judge."""

from .bench import Outcome, Run
from .clues import (
    changes_to_arguments,
    empty_functions,
    endless_loop,
    lasting_state,
    sources_of,
    working_lines,
)
from .debugging import without_debugging
from .edit import Kind
from .meter import OutOfSteps
from .program import Answer, Line, Unavailable, assigned_at, globals_in
from .replay import Replay
from .search import MOST_LINES, Repair
from .tutor import STEPS, Tutor

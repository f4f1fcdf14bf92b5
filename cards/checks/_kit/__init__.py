"""Runs a check, and shows what it says. Nothing here knows a particular question."""

from .asking import as_typed, ask, expect_truth, expect_unchanged, items_of, listed, typed
from .attempt import UNKNOWN, Attempt, Stop, refusal, show
from .exact_types import Foreign, original, plain
from .exercise import Exercise, exercise_called
from .feedback import (
    BAD,
    COPIES,
    GOOD,
    HOARDS,
    KEEPS_STATE,
    LOOK,
    Blame,
    Cause,
    Code,
    Feedback,
    LazyPart,
    Listing,
    Panel,
    Part,
    Snag,
    Status,
    as_html,
    part_as_json,
    part_from,
    quoted,
)
from .forbidding import CalledWith, functions_of, intercepting, name_of
from .handing_in import file_button, verdict_on
from .mistakes import known_mistake, no_return
from .pointing import STEPS, Finding, examine, finding_for
from .program import PROGRAM, Program
from .question import SLOW, Question
from .run_all import Advice
from .watch import Hoard

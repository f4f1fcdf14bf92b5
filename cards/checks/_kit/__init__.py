"""Runs a check, and shows what it says. Nothing here knows a particular question."""

from .asking import as_typed, ask, expect_truth, expect_unchanged, items_of, listed, typed
from .attempt import UNKNOWN, Attempt, Stop, show
from .exercise import Exercise, exercise_called, silence
from .feedback import (
    COPIES,
    HOARDS,
    KEEPS_STATE,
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
from .mistakes import known_mistake, no_return
from .pointing import STEPS, Finding, examine, finding_for
from .question import SLOW, Question
from .watch import CalledWith, Hoard

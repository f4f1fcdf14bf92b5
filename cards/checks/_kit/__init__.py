"""Runs a check, and shows what it says. Nothing here knows a particular question."""

from .asking import as_typed, ask, expect_truth, items_of, typed
from .attempt import Attempt, Stop, show
from .exercise import Exercise, exercise_called, silence
from .feedback import Code, Feedback, Panel, Part, Snag, Status, as_html, part_from, quoted
from .question import SLOW, Question
from .watch import Hoard

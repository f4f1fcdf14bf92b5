"""Runs a check, and shows what it says. Nothing here knows a particular question."""

from cards.checks._kit.attempt import Attempt, Stop, show
from cards.checks._kit.exercise import Exercise, exercise_called, silence
from cards.checks._kit.feedback import (
    Code,
    Feedback,
    Panel,
    Part,
    Snag,
    Status,
    as_html,
    part_from,
    quoted,
)
from cards.checks._kit.question import SLOW, Question
from cards.checks._kit.watch import Hoard

"""The checks: a module for each exercise notebook, and what an author needs to write one."""

from cards.checks._attempt import Attempt, show
from cards.checks._exercise import Exercise
from cards.checks._feedback import Code

__all__ = ["Attempt", "Code", "Exercise", "show"]

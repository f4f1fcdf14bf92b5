"""The drills: a module for each lesson, and what an author needs to write one."""

from course_engine.checking.feedback import Code
from course_engine.practice.drills import Drills
from course_engine.practice.planted import Bug, Case, Sample, mistakes_in, planted_bug
from course_engine.practice.problems import ByHand, Choice, FindBug, Step, Unsuitable, choice
from course_engine.practice.run_code import outcome

__all__ = [
    "Bug", "ByHand", "Case", "Choice", "Code", "Drills", "FindBug", "Sample", "Step", "Unsuitable",
    "choice", "mistakes_in", "outcome", "planted_bug",
]  # fmt: skip

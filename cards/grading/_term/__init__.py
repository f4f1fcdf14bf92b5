"""The jobs that change a results folder: grading into it, merging into it and mending it."""

from .class_run import grade_accepted, grade_class, outline_for
from .grader import GradeOptions
from .lists import latest_exercises
from .upkeep import mend, merge, refresh_guides, set_up_again, take_times

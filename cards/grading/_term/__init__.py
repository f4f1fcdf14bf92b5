"""The jobs that change a results folder: grading into it, merging into it and mending it."""

from .class_run import Order, grade_class
from .upkeep import mend, merge, refresh_guides, set_up_again

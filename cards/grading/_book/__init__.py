"""The last stage: keeps results and people's decisions, and writes the reports."""

from cards.grading._book.class_run import grade_class
from cards.grading._book.exports import (
    canvas_sheet,
    fill,
    gradescope_results,
    moodle_sheet,
    work_on,
)
from cards.grading._book.gradebook import Gradebook
from cards.grading._book.record import Record
from cards.grading._book.reports import TEMPLATES, figure, write_reports
from cards.grading._book.rows import Row, Score

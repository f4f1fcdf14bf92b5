"""The last stage: keeps results and people's decisions, and writes the reports."""

from .class_run import grade_class
from .exports import canvas_sheet, fill, gradescope_results, moodle_sheet, work_on
from .gradebook import Gradebook
from .record import Record
from .reports import TEMPLATES, figure, write_reports
from .rows import Row, Score

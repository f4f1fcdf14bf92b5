"""The last stage: gives each student a row, adds up its marks, and writes the reports."""

from .class_run import Order, grade_class
from .deciding import Decider
from .gradebook import Gradebook
from .prose import as_shown
from .reports import TEMPLATES, explained, feedback_page, file_name, write_reports
from .rows import Row, Score, State, figure
from .scores import judged
from .setup import read_policy
from .terms import standing_key
from .upkeep import mend, merge, refresh_guides, set_up_again

"""What people read: grades.csv, each student's feedback, and the page about the class."""

from .prose import as_shown
from .writing import TEMPLATES, explained, feedback_page, file_name, write_reports

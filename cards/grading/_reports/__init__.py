"""What people read: the sheets of marks, feedback, the pages about the class, and notices."""

from .notices import announce
from .prose import as_shown
from .rubrics import explanation_of
from .writing import TEMPLATES, explained, feedback_page, file_name, write_reports

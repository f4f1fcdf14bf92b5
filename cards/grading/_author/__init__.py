"""Makes what students get: the exercises, the release, the book and working copies."""

from .book import build_book
from .build import NEEDS_CHECKOUT, build_exercises, lessons_of, run_lesson, stale, student_notebooks
from .fresh import fresh_copy
from .master import RECORD, as_master, dump, load, masters_home
from .release import make_release, release_files, zipped
from .update import update_copies, updated
from .withhold import Files

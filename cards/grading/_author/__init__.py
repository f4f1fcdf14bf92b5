"""Makes what students get: the exercises, the release, the book and working copies."""

from .autograder import make_autograder
from .book import build_book
from .build import build_exercises, lessons_of, run_lesson, stale
from .fresh import fresh_copy
from .master import masters_home
from .release import make_release
from .update import update_copies

"""Makes what students get: the exercises, the release, the book and fresh copies."""

from .autograder import make_autograder
from .book import build_book
from .build import build_exercises, lessons_of, run_lesson, stale
from .fresh import fresh_copy
from .release import make_release

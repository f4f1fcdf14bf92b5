"""Makes what students get: the exercises, the release, the book and fresh copies."""

from cards.grading._author.book import build_book
from cards.grading._author.build import build_exercises, lessons_of, run_lesson, stale
from cards.grading._author.fresh import fresh_copy
from cards.grading._author.release import make_release

"""The ungraded tasks and drills. A lesson's are in the files of its name in tasks/ and drills/."""

from course_engine.practice.in_lessons import drill, practice

__all__ = ["drill", "practice"]

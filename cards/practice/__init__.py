"""The small ungraded tasks in the lessons. Each lesson's are in a file of its name in tasks/."""

from course_engine.practice.kinds import practice

__all__ = ["practice"]

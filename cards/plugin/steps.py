"""Gives `hint` its one more step, from the files in practice/steps/."""

from course_engine.practice.steps import find_step

__all__ = ["find_step"]

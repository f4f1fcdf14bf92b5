"""Small calls for questions about a student's own code, in a module for each exercise."""

from course_engine.practice.own_code.calls import Calls

__all__ = ["Calls"]

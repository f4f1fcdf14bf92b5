"""The marking page as a widget, for marking written answers from a notebook."""

from course_engine.marking.widget import Marking

__all__ = ["Marking"]

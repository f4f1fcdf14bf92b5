"""Marking from a notebook. Everything else about grading is in `course_engine`."""

"""What notebooks/review.ipynb shows."""

from course_engine.review.glance import at_a_glance
from course_engine.review.session import review

__all__ = ["at_a_glance", "review"]

"""Sends marks, feedback and code on: to a course platform, or to a finder of copying."""

from .choice import work_on
from .code import write_code
from .feedback import write_feedback_zip
from .gradescope import write_gradescope
from .uploads import write_upload

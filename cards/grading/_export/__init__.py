"""Sends marks, feedback and code on: to a course platform, or to a finder of copying."""

from .code import write_code
from .export import work_on
from .feedback import write_feedback_zip
from .gradescope import write_gradescope
from .uploads import write_upload

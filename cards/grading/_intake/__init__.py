"""The first stage: finds the files that were handed in, whose they are, and what they are for."""

from .assignments import Download, assignment_of, by_download, done_by_half, downloads_in
from .earlier import merged
from .handin import Assignment, Handin, Reading, Upload
from .submissions import gather, tidy_name

"""The first stage: finds the files that were handed in, and says whose each one is."""

from .earlier import merged
from .handin import Handin, Reading, Upload
from .old_work import carried
from .submissions import gather, tidy_name

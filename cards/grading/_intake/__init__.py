"""The first stage: finds the files that were handed in, and says whose each one is."""

from .carried import carried
from .earlier import merged
from .handin import Handin, Reading, Upload
from .submissions import gather, tidy_name

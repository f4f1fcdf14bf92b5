"""The first stage: finds the files that were handed in, and says whose each one is."""

from .earlier import merged
from .handin import Handin, Owner, Reading, Upload
from .owners import COPY
from .submissions import gather

"""The first stage: finds the files that were handed in, and says whose each one is."""

from cards.grading._intake.earlier import merged
from cards.grading._intake.handin import Handin, Owner, Reading, Upload
from cards.grading._intake.owners import COPY
from cards.grading._intake.submissions import gather

"""The second stage: runs one notebook's checks in a sandbox, and gives it marks."""

from cards.grading._run.marks import Marks, mark_notebook
from cards.grading._run.process import Confinement
from cards.grading._run.sandbox import why_unconfined

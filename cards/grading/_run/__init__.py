"""The second stage: plans one notebook's run, and gives it marks. A `Runner` does the running."""

from .jobs import Breach, Job, Loss, Run, Runner
from .marks import Marks, mark_notebook

"""The second stage: runs one notebook's checks in a sandbox, and gives it marks."""

from .marks import Marks, mark_notebook
from .process import Confinement
from .runner import Breach, Job, Loss, Raised, Run
from .sandbox import how_to_confine, why_unconfined

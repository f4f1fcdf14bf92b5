"""Pictures of nodes and pairs, and the stepper that replays pointer changes."""

from .heap import reachable, snapshot
from .pairs import draw_pairs
from .pointers import draw_nodes, draw_snapshot
from .stepper import Stepper, step_through
from .trace import Instant, record

"""Pictures of nodes and pairs, and the stepper that replays pointer changes."""

from .heap import Snapshot, named_pointers, reachable, snapshot
from .pairs import draw_pairs
from .pointers import Diagram, draw_nodes, draw_snapshot
from .stepper import Stepper, step_through
from .trace import Instant, record

"""Pictures of nodes and pairs, and the stepper that replays pointer changes."""

from cards.views._lists.heap import reachable, snapshot
from cards.views._lists.pairs import draw_pairs
from cards.views._lists.pointers import draw_nodes, draw_snapshot
from cards.views._lists.stepper import Stepper, step_through
from cards.views._lists.trace import Instant, record

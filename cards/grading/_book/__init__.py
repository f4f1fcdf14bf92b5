"""Gives each student a row, and adds up its marks from results, decisions and the policy."""

from .accepting import accept, choices_named, choices_of_kind, take_back
from .attempts import by_exercise
from .deciding import Decider
from .gradebook import Gradebook, course_exercises, open_record, opened_journal, owners_for
from .lateness import standing_of
from .migration import is_migrated
from .people import to_grade
from .policy import Policy, read_policy
from .problems import ACCEPTABLE, Problem, ProblemKind, command
from .returned import has_moved, mark_now
from .rows import Row, RubricLine, Score, State, format_points
from .scores import judged, ticks_of
from .teams import typed

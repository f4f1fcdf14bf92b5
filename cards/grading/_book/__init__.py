"""Gives each student a row, and adds up its marks from results, decisions and the policy."""

from .accepting import accept, choices_named, choices_of_kind, take_back
from .attempts import by_exercise
from .deciding import Decider
from .gradebook import Gradebook, course_exercises, open_record, owners_for
from .lateness import is_timed, standing_of
from .loose_ends import disagreements_in, notices_of
from .lost_journal import opened_journal
from .migration import is_migrated
from .people import to_grade
from .policy import Policy, read_policy
from .problems import Problem, ProblemKind, command
from .returned import has_moved, mark_now, returned_works
from .rows import Row, RubricLine, Score, State, format_points
from .scores import judged
from .teams import typed

"""Gives each student a row, and adds up its marks from results, decisions and the policy."""

from .attempts import by_exercise
from .deciding import Decider, upgrade
from .gradebook import Gradebook, exercise_named, opened_journal, owners_for
from .people import command, to_grade, typed
from .policy import Policy, read_policy
from .rows import Row, Score, State, figure
from .scores import judged
from .terms import standing_key

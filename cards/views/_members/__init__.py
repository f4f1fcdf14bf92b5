"""The member lists and their costs."""

from .moments import Moment, draw_moment, moments_of
from .predictions import Predictions, evidence, rate_from
from .race import MemberLists
from .scenes import CITY, NAME, Web, draw_threads, draw_web, in_a_row, web_of
from .workload import Workload, draw_totals

"""The member lists and their costs."""

from cards.views._members.predictions import Predictions, evidence, rate_from
from cards.views._members.race import MemberLists
from cards.views._members.scenes import CITY, NAME, Web, draw_threads, draw_web, in_a_row, web_of
from cards.views._members.workload import Workload, draw_totals

"""What each course platform calls its files and its students. No reader knows of another."""

from .downloads import claims_in
from .identity import Claim, Doubt, Entry, Owner, Person, Platform
from .names import COPY, is_group, names_in, names_work
from .roster import Match, Roster
from .sheet import NUMBER, ClassSheet, Standing, Upload
from .sheets import read_class, read_people, read_upload
from .teams import doubtful_teams, team_name

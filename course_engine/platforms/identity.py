"""Who handed something in, and who is in the class."""

import re
import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from course_engine.support.text import folded

_NO_TEAM = re.compile(
    r"|na|nan|null|nil|none|no|tb[adc]|unknown|solo|alone|individual(ly)?|unassigned|ungrouped"
    r"|not(assigned|applicable|available|inagroup|inateam)|(no|without)(group|team|partner)s?"
)
_MAYBE_NO_TEAM = re.compile(
    r"0+|x+|n|false|yes|other|misc|pending|absent|dropped|withdrawn|audit(or|ing)?|self|single"
    r"|default(group)?|keine?|ohne|aucune?|ningun[oa]|nessuno|geen|nenhum"
)
_LARGEST_TEAM = 6


class Platform(StrEnum):
    """Names for code that treats one platform specially. A new one needs none: see table.py."""

    NONE = ""
    CANVAS = "canvas"
    MOODLE = "moodle"
    BLACKBOARD = "blackboard"
    BRIGHTSPACE = "brightspace"
    GRADESCOPE = "gradescope"


class Doubt(StrEnum):
    """Why some work waits for a person to say whose it is. Stored records hold these values."""

    NONE = ""
    NO_NAME = "no name"
    ANONYMOUS = "anonymous"
    TWO_READINGS = "two readings"
    NOT_LISTED = "not listed"
    NAMESAKES = "namesakes"
    SEVERAL_WORKS = "several works"
    DISPUTED = "disputed"

    @property
    def words(self) -> str:
        """The sentence that tells an instructor of this doubt."""
        return {
            Doubt.NO_NAME: "Nothing in its path says whose this is.",
            Doubt.ANONYMOUS: "Its id is an anonymous one. Download it again once names are shown.",
            Doubt.TWO_READINGS: "Its name can be read with more than one id.",
            Doubt.NOT_LISTED: "Its owner is not on the class list.",
            Doubt.NAMESAKES: "Its name fits more than one person.",
            Doubt.SEVERAL_WORKS: "Other work could be this student's too.",
            Doubt.DISPUTED: "Two people have given this work to different students.",
        }.get(self, "")


@dataclass(frozen=True)
class Person:
    """A row of a class list. `id` is `platform`'s own, and `also` has logins, numbers and so on."""

    key: str
    name: str
    platform: str = Platform.NONE
    id: str = ""
    also: tuple[str, ...] = ()
    group: str = ""
    other_names: tuple[str, ...] = ()  # from earlier lists
    joined_later: bool = False  # than the exercise whose list this is


@dataclass(frozen=True)
class Owner:
    """Who handed a file in, as its path says: a student or a team. Marks are kept under `key`."""

    key: str
    student: str
    platform: str = Platform.NONE
    id: str = ""
    late: bool = False
    attempt: int = 0  # the platform's own order
    assigned: bool = False  # an instructor said whose it is
    at: str = ""  # when, in ISO 8601, if the platform says
    entry: str = ""  # what the platform called it
    doubt: str = Doubt.NONE
    readings: tuple[tuple[str, str], ...] = ()  # other names and ids that the path could mean
    members: tuple[Person, ...] = ()  # if the platform lists them
    former: tuple[str, ...] = ()  # the keys that this same file has had
    extension: str = ""  # in ISO 8601, if the platform gives this student a later deadline

    @classmethod
    def called(cls, name: str) -> "Owner":
        """Return the owner of work that came from no platform, and has only a name."""
        return cls(f"name:{name.casefold()}", name)

    @property
    def people(self) -> tuple[Person, ...]:
        """The students who handed it in, as far as they are known without a class list."""
        return self.members or (Person(self.key, self.student, self.platform, self.id),)


def team_name(cell: str) -> str:
    """Return the team that a cell names, or '' for such as "NA", "-" and "none"."""
    is_symbol = not cell.isascii() and not re.fullmatch(r"[\s–—−]+", cell)  # a team may be ♠
    if _NO_TEAM.fullmatch(folded(cell)) and (folded(cell) or not is_symbol):
        return ""
    return cell


def doubtful_teams(teams: Mapping[str, Sequence[object]]) -> dict[str, str]:
    """Return why each team that may not be one is in doubt. `teams` has the members by name."""
    sizes = [len(members) for members in teams.values() if len(members) > 1]
    largest = _LARGEST_TEAM
    if len(sizes) > 2:
        largest = min(largest, 2 * statistics.median_low(sizes))
    patterns = Counter(map(_pattern, teams))
    usual, count = patterns.most_common(1)[0] if teams else ("", 0)
    doubts = {}
    for name, members in teams.items():
        if _MAYBE_NO_TEAM.fullmatch(folded(name)) and (_pattern(name) != usual or count < 3):
            doubts[name] = "its name may mean that they have none"
        elif len(members) > largest:
            doubts[name] = f"it has {len(members)} members"
        elif "#" in usual and count >= max(2, 0.6 * len(teams)) and "#" not in _pattern(name):
            doubts[name] = "the other teams are numbered"
    return doubts


def _pattern(name: str) -> str:
    """Both "Team 12" and "Team B" give "team #"."""
    return re.sub(r"\d+|\b[a-z]\b", "#", name.casefold())

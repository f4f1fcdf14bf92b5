"""Tells a real team from what people type in a Group column for somebody who has none."""

import re
import statistics
from collections import Counter
from collections.abc import Mapping, Sequence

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

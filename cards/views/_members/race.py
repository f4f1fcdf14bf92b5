"""One operation in all four structures at once, a counted step at a time."""

from collections.abc import Iterable

import ipywidgets

from cards.members import Member
from cards.members.costs import HANDOUT, STRUCTURES
from cards.members.interface import numbered
from cards.members.threads import people
from cards.views._members.counted_steps import Action, CountedStep, draw_counted_step, record_steps
from cards.views._members.scenes import LEFT, PITCH
from course_engine.widgets.picture import Picture, stacked
from course_engine.widgets.shapes import DIM, GOLD, PALE, SKY, label
from course_engine.widgets.stepped import SteppedView

_PARTY = (
    "Singh of Banff, Bélanger of Toronto, Wong of Gaspé, "
    "Chan of Montréal, Roy of Halifax, Adams of Iqaluit"
)
_NEWCOMER = Member("Diaz", "", city="Ottawa")


class MemberLists(SteppedView):
    """One operation in all four structures, step by step, for 1 to 7 members.

    `operation` is add, remove, find, address, by_surname or by_city.
    """

    def __init__(self, operation: str = "add", members: Iterable[Member] | None = None) -> None:
        self._members = numbered(people(_PARTY) if members is None else members)
        if not 1 <= len(self._members) <= 7:
            raise ValueError(f"there is room for 1 to 7 members, not {len(self._members):,}")
        one = self._members[len(self._members) // 2]
        self._actions: dict[str, tuple[str, Action]] = {
            "add": (f"Add {_NEWCOMER!r}", lambda party: party.add(_NEWCOMER)),
            "remove": (f"Remove {one.surname}", lambda party: party.remove(one)),
            "find": (f"Find {one.surname}", lambda party: party.find(one.surname, one.given_names)),
            "address": (
                f"Move {one.surname} to Calgary",
                lambda party: party.change_address(one, "", "Calgary", "", ""),
            ),
            "by_surname": ("List by surname", lambda party: party.by_surname()),
            "by_city": ("List by city", lambda party: party.by_city()),
        }
        if operation not in self._actions:
            raise ValueError(f"{operation!r:.40} is not one of: {', '.join(self._actions)}")
        options = [(words, name) for name, (words, _) in self._actions.items()]
        layout = {"width": "auto"}
        self._choice = ipywidgets.Dropdown(options=options, value=operation, layout=layout)
        super().__init__("Four member lists. The arrow keys step.", self._record(), self._choice)
        self._watch(self._choose, self._choice)

    def _record(self) -> int:
        action = self._actions[self._choice.value][1]
        self._runs = {
            name: record_steps(STRUCTURES[name](self._members), action) for name in HANDOUT
        }
        return max(map(len, self._runs.values()))

    def _choose(self) -> None:
        self._at.value = 0
        self._at.max = self._record() - 1
        self._redraw()

    def _still(self) -> Picture:
        return self._picture_at(self._at.max)

    def _picture_at(self, index: int) -> Picture:
        width = LEFT + PITCH * max(7, len(self._members) + 1) + 4
        title = self._actions[self._choice.value][0]
        body = label(title, 18, 30, 18, PALE, text_anchor="start", font_weight=700)
        body += label("→ next by surname", width - 150, 30, 14, GOLD, text_anchor="end")
        body += label("→ next by city", width - 18, 30, 14, SKY, text_anchor="end")
        rows = [_lane(name, run, index, width) for name, run in self._runs.items()]
        return stacked(Picture(body, width, 36, title), *rows)


def _lane(name: str, run: list[CountedStep], index: int, width: float) -> Picture:
    step = run[min(index, len(run) - 1)]
    drawn = draw_counted_step(run, step)
    body = label(name.capitalize(), 18, 24, 15, PALE, text_anchor="start", font_weight=700)
    body += label(step.says[:44], 160, 24, 14, GOLD, text_anchor="start")
    body += label(step.counts, width - 18, 24, 14, DIM, text_anchor="end")
    return stacked(Picture(body, width, 28, f"{name}: {step.says} ({step.counts})"), drawn)

"""What a structure looks like after each step that its real code is counted for."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from cards.members import MemberList, ThreadedList
from cards.members.costs import storage
from cards.members.counting import Counts, counting
from cards.members.lists import NameNode
from cards.views._members.scenes import (
    CITY,
    NAME,
    ThreadSnapshot,
    draw_array,
    draw_thread_snapshot,
    in_name_order,
    pointer,
)
from course_engine.widgets.picture import Picture

Action = Callable[[MemberList], object]


@dataclass(frozen=True)
class CountedStep:
    """A structure just after one counted step, what to light up, and the counts so far."""

    state: list[object] | ThreadSnapshot
    lit: list[Any]
    says: str
    counts: Counts


def draw_counted_step(run: list[CountedStep], step: CountedStep) -> Picture:
    """Draw one step, with each node where it stands throughout the `run`."""
    if not isinstance(step.state, ThreadSnapshot):
        return draw_array(step.state, step.lit)
    webs = [each.state for each in run if isinstance(each.state, ThreadSnapshot)]
    row = in_name_order({node: member for web in webs for node, member in web.members.items()})
    return draw_thread_snapshot(step.state, row, step.lit)


def record_steps(party: MemberList, action: Action) -> list[CountedStep]:
    """Do `action` to `party`, and return the start, each counted step, and the end."""
    threads = [NAME, CITY] if isinstance(party, ThreadedList) else [NAME]
    stored: Any = storage(party)
    header = stored if isinstance(stored, NameNode) else None
    known: dict[NameNode, None] = {}

    def current_state() -> list[object] | ThreadSnapshot:
        if header is None:
            return list(list.__iter__(stored))
        web = ThreadSnapshot.of({thread: pointer(header, thread) for thread in threads}, known)
        known.update(dict.fromkeys(web.members))
        return web

    def on_step(event: str, thing: Any, place: Any) -> None:
        if isinstance(thing, NameNode) and thing is not header:
            if thing not in known and pointer(thing, place) is None:
                return  # a new node's first None is counted, but is nothing to look at
            known[thing] = None
        state = current_state()
        lit, says = _describe(event, None if thing is header else thing, place, state)
        steps.append(CountedStep(state, lit, says, replace(counts)))

    steps = [CountedStep(current_state(), [], "", Counts())]
    with counting(on_step) as counts:
        action(party)
    return [*steps, CountedStep(current_state(), [], f"Done. Steps: {counts.total:g}.", counts)]


def _describe(
    event: str, thing: Any, place: Any, state: list[object] | ThreadSnapshot
) -> tuple[list[Any], str]:
    """What to light up for an event, and what to say."""
    if event == "compare":
        members: Any = (
            state.members.items() if isinstance(state, ThreadSnapshot) else enumerate(state)
        )
        keys = {id(thing), id(place)}
        lit = [at for at, m in members if keys & set(map(id, (m.name, m.name_order, m.city_order)))]
        return lit, f"Compare {thing[0].title()} with {place[0].title()}."
    if isinstance(state, list):
        member: Any = state[place]
        verb = f"Put {member.surname} in" if event == "move" else "Read"
        return [place], f"{verb} slot {place}."
    target: Any = state.links[thing, place]
    name = target.member.surname if target else "None"
    owner = thing.member.surname if thing else "first"
    says = f"Follow a pointer to {name}." if event == "read" else f"Point {owner} at {name}."
    return [(thing, place), target], says

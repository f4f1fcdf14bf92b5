"""Records and draws the nodes that an answer works on, as the tutor steps through it.

Each class is a `course_engine.tutor.subject.StateDiagram`. The node of a card or a member that
is among the call's arguments is never counted as lost, since the call may be there to remove it.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from cards.linked import Node
from cards.members.lists import NameNode
from cards.members.threads import Threads
from cards.views._lists.heap import Snapshot, named_pointers, snapshot
from cards.views._lists.pointers import Diagram
from cards.views._members.scenes import (
    CITY,
    NAME,
    ThreadSnapshot,
    draw_thread_snapshot,
    in_name_order,
    snapshot_of,
)
from course_engine.tutor.subject import StateDiagram
from course_engine.widgets.picture import Picture


def diagram_for(given: Sequence[object]) -> StateDiagram[Any]:
    """Return the sort of diagram that suits a call with these arguments."""
    for argument in given:
        if isinstance(argument, Threads):
            return _ThreadDiagram(argument, given)
    return _ChainDiagram(given)


class _ChainDiagram:
    """Boxes and arrows, for nodes that hold cards."""

    def __init__(self, given: Sequence[object]) -> None:
        self._given = given

    def record(
        self, variables: Mapping[str, object], outer: Sequence[object], before: Snapshot | None
    ) -> Snapshot:
        held = named_pointers({str(n): each for n, each in enumerate([*outer, *self._given])})
        return snapshot(variables, before.links if before else (), held.values())

    def draw(self, states: Sequence[Snapshot], index: int) -> Picture | None:
        if not any(state.links for state in states):
            return None
        old = states[max(0, index - 1)]
        new = states[index]
        changed: list[object] = [n for n, to in new.links.items() if old.links.get(n, to) is not to]
        changed += [name for name, to in new.names.items() if old.names.get(name, ...) is not to]
        return Diagram(states).draw(new, changed)

    def names_drawn(self, state: Snapshot) -> Collection[str]:
        return state.names

    def in_circles(self, state: Snapshot) -> Mapping[object, str]:
        return {node: state.name_of(node) for node in state.links if _comes_back(node, state)}

    def lost(self, first: Snapshot, state: Snapshot) -> Mapping[object, str]:
        gone = [node for node in first.links if node in state.lost]
        return {node: state.name_of(node) for node in gone if node.card not in self._given}


def _comes_back(start: Node, state: Snapshot) -> bool:
    node: object = start
    for _ in state.links:
        node = state.links.get(node) if isinstance(node, Node) else None
        if node is start:
            return True
    return False


class _ThreadDiagram:
    """Members on two threads. A node can be lost from one, and still be on the other."""

    def __init__(self, threads: Threads, given: Sequence[object]) -> None:
        self._threads = threads
        self._given = given

    def record(
        self, variables: Mapping[str, Any], outer: Sequence[object], before: ThreadSnapshot | None
    ) -> ThreadSnapshot:
        return snapshot_of(
            self._threads, [*(before.members if before else ()), *variables.values()]
        )

    def draw(self, states: Sequence[ThreadSnapshot], index: int) -> Picture:
        old = states[max(0, index - 1)]
        new = states[index]
        members = {node: member for web in states for node, member in web.members.items()}
        changed = [key for key, to in new.links.items() if old.links.get(key, to) is not to]
        return draw_thread_snapshot(new, in_name_order(members), changed)

    def names_drawn(self, state: ThreadSnapshot) -> Collection[str]:
        return ()

    def in_circles(self, state: ThreadSnapshot) -> Mapping[object, str]:
        found: dict[object, str] = {}
        for thread in NAME, CITY:
            _, end = state.along(thread)
            if isinstance(end, NameNode):
                found[thread, end] = repr(end.member)
        return found

    def lost(self, first: ThreadSnapshot, state: ThreadSnapshot) -> Mapping[object, str]:
        found: dict[object, str] = {}
        for thread in NAME, CITY:
            began_with, _ = first.along(thread)
            left, _ = state.along(thread)
            for node in began_with:
                if node not in left and first.members[node] not in self._given:
                    found[thread, node] = repr(node.member)
        return found

"""Members in an array, and in nodes with a gold thread for surnames and a blue one for cities."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from cards.members import Member
from cards.members.lists import NameNode, ThreadedNode
from cards.members.threads import Threads
from course_engine.widgets.picture import Picture
from course_engine.widgets.shapes import (
    ALARM,
    DIM,
    GOLD,
    INK,
    PALE,
    PAPER,
    SHADE,
    SKY,
    box,
    label,
    moved,
    tag,
)

NAME = "next_by_name"
CITY = "next_by_city"
WIDE = 92
TALL = 42
PITCH = 116
LEFT = 88
COLORS = {NAME: GOLD, CITY: SKY}
_MOST_NODES = 12
# The real slots, through which a picture can look without being counted.
_SLOTS = {NAME: vars(NameNode)[NAME], CITY: vars(ThreadedNode)[CITY]}


def pointer(node: NameNode, thread: str) -> Any:
    """Read a node's pointer without the read being counted."""
    return _SLOTS[thread].__get__(node)


@dataclass(frozen=True)
class ThreadSnapshot:
    """Nodes at one instant. In `links`, None stands for the start of the list."""

    members: dict[NameNode, object]
    links: dict[tuple[NameNode | None, str], object]

    @classmethod
    def of(cls, starts: dict[str, object], known: Iterable[NameNode] = ()) -> "ThreadSnapshot":
        links: dict[tuple[NameNode | None, str], object] = {(None, t): starts[t] for t in starts}
        members: dict[NameNode, object] = {}
        waiting = [*known, *starts.values()]
        while waiting and len(members) < _MOST_NODES:
            node = waiting.pop(0)
            if isinstance(node, NameNode) and node not in members:
                members[node] = node.member
                for thread in starts if isinstance(node, ThreadedNode) else [NAME]:
                    links[node, thread] = pointer(node, thread)
                    waiting.append(links[node, thread])
        return cls(members, links)

    def along(self, thread: str) -> tuple[list[NameNode], object]:
        """The nodes on a thread, and what the last of them points at."""
        nodes = []
        node = self.links[None, thread]
        while isinstance(node, NameNode) and node in self.members and node not in nodes:
            nodes.append(node)
            node = self.links.get((node, thread))
        return nodes, node

    def text(self) -> str:
        lines = []
        for thread in [thread for thread in COLORS if (None, thread) in self.links]:
            nodes, end = self.along(thread)
            last = "None" if end is None else f"back to {end!r}" if end in nodes else "..."
            steps = [repr(self.members[node])[:40] for node in nodes]
            lines.append(f"{thread[5:].replace('_', ' ')}: " + " → ".join([*steps, last]))
        return "\n".join(lines)


def snapshot_of(threads: Threads, known: Iterable[NameNode] = ()) -> ThreadSnapshot:
    return ThreadSnapshot.of({NAME: threads.first_by_name, CITY: threads.first_by_city}, known)


def draw_threads(threads: Threads) -> Picture:
    """Up to twelve nodes of a threaded list. A node that is on only one thread is marked."""
    if not isinstance(threads, Threads):
        raise TypeError(f"expected a Threads, not {threads!r:.40}")
    web = snapshot_of(threads)
    return draw_thread_snapshot(
        web, in_name_order(web.members), diagnose=len(web.members) < _MOST_NODES
    )


def in_name_order(members: dict[NameNode, object]) -> list[NameNode]:
    """Return the nodes in order of surname, which is how they are drawn."""

    def order(node: NameNode) -> tuple[object, ...]:
        member = members[node]
        return tuple(member.name_order) if isinstance(member, Member) else ()

    return sorted(members, key=order)


def member_box(member: object, lit: bool = False, edge: str | None = None) -> str:
    """A member's surname and city."""
    if not isinstance(member, Member):
        return box(0, 0, WIDE, TALL, SHADE, stroke=DIM, stroke_dasharray="4 3")
    body = box(0, 0, WIDE, TALL, GOLD if lit else PAPER, stroke=edge, stroke_width=4)
    body += label(_short(member.surname, 10), WIDE / 2, 18, 14, INK, font_weight=700)
    return body + label(_short(member.city, 13), WIDE / 2, 34, 12, "#17527d")


def _short(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def draw_array(members: Sequence[object], lit: Collection[int] = ()) -> Picture:
    """Draw members in an array. `lit` holds indexes."""
    body = box(LEFT - 4, 4, (WIDE + 4) * len(members) + 4, TALL + 8, SHADE, stroke=DIM)
    for index, member in enumerate(members):
        body += moved(member_box(member, index in lit), LEFT + (WIDE + 4) * index, 8)
    text = ", ".join(map(repr, members))
    return Picture(body, LEFT + (WIDE + 4) * len(members) + 18, TALL + 18, text)


def draw_thread_snapshot(
    web: ThreadSnapshot,
    row: Sequence[NameNode],
    lit: Collection[object] = (),
    diagnose: bool = False,
) -> Picture:
    """Draw nodes in the order of `row`. `lit` holds nodes, and the keys of links."""
    threads = [thread for thread in COLORS if (None, thread) in web.links]
    on = {thread: web.along(thread)[0] for thread in threads}
    places: dict[object, int] = {None: -1, **{node: n for n, node in enumerate(row)}}
    top = 40 if diagnose else 20
    body = box(18, top, 46, TALL, SHADE, stroke=DIM) + label("first", 41, top + 26, 13, DIM)
    for node, member in web.members.items():
        kept = sum(node in nodes for nodes in on.values())
        edge = ALARM if diagnose and kept == 1 else None
        shape = member_box(member, node in lit, edge)
        faint = 0.5 if not kept and node not in lit else None
        body += moved(shape, LEFT + PITCH * places[node], top, opacity=faint)
    for (source, thread), target in web.links.items():
        to = places.get(target) if isinstance(target, NameNode) else None
        shape = _link(places[source], to, thread, (source, thread) in lit)
        body += moved(shape, 0, top, opacity=None if source in [None, *on[thread]] else 0.6)
    below = 34 + 5 * len(row) if CITY in threads else 10
    return Picture(body, LEFT + PITCH * len(row) + 4, top + TALL + below, web.text())


def _link(source: int, target: int | None, thread: str, lit: bool) -> str:
    """Draw a pointer. Those for surnames go straight or above, and those for cities below."""
    color = PALE if lit else COLORS[thread]
    width = 4 if lit else 2
    right = 64 if source < 0 else LEFT + PITCH * source + WIDE
    straight = thread == NAME and target in (None, source + 1)
    way = -1 if thread == NAME else 1
    x, y = (right, TALL / 2) if straight else (right - 18, TALL if way > 0 else 0)
    head = ""
    if target is None:
        path = f"M{x} {y}h12m0-7v14" if straight else f"M{x} {y}v12m-7 0h14"
    elif straight:
        path = f"M{x} {y}h16"
        head = f"M{x + 24} {y}l-10-5v10z"
    else:
        end = LEFT + PITCH * target + 26
        bend = y + way * (22 + (8 if way > 0 else 2) * abs(target - source))
        path = f"M{x} {y}C{x} {bend} {end} {bend + way * 8} {end} {y + way * 8}"
        head = f"M{end} {y}l-5 {way * 10}h10z"
    line = tag("path", d=path, fill="none", stroke=color, stroke_width=width)
    dot = tag("circle", cx=x, cy=y, r=4, fill=color, stroke=SHADE)
    return line + dot + (tag("path", d=head, fill=color) if head else "")

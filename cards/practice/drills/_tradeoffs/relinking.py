"""Joining and leaving a threaded list by hand, one pointer at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from cards.members import Member
from cards.members.lists import NameNode, ThreadedNode
from cards.members.threads import Threads
from cards.practice.drills import Step
from cards.practice.drills._tradeoffs.party import cover
from cards.practice.drills._tradeoffs.thread_pictures import TOP, draw_apart
from cards.views._members.scenes import (
    CITY,
    LEFT,
    NAME,
    PITCH,
    TALL,
    ThreadSnapshot,
    in_name_order,
    snapshot_of,
)
from course_engine.widgets.picture import Picture
from course_engine.widgets.shapes import DIM, SHADE, box, label

FIRST = "first"
NONE = "None"
_WORDS = {NAME: "surname", CITY: "city"}

Links = dict[tuple[str, str], str]  # for a surname or FIRST, and a thread: a surname or NONE


def links_of(members: Sequence[Member]) -> Links:
    """Return the pointers of the library's threaded list of `members`."""
    web = snapshot_of(Threads(members))
    links: Links = {}
    for thread in _WORDS:
        surnames = [node.member.surname for node in web.along(thread)[0]]
        links |= {(a, thread): b for a, b in pairwise([FIRST, *surnames, NONE])}
    return links


def draw_links(
    members: Sequence[Member], links: Links, subject: Member | None = None, held: str = ""
) -> Picture:
    """Draw the threads. With a `subject`, who is lit, every box is a button."""
    nodes: dict[str, NameNode] = {member.surname: ThreadedNode(member) for member in members}
    web = ThreadSnapshot(
        {node: node.member for node in nodes.values()},
        {(nodes.get(source), thread): nodes.get(to) for (source, thread), to in links.items()},
    )
    row = in_name_order(web.members)
    drawn = draw_apart(web, [nodes[subject.surname]] if subject else [])
    if subject is None:
        return drawn
    right = LEFT + PITCH * len(row)
    body = drawn.body + box(right, TOP, 52, TALL, SHADE, stroke=DIM)
    body += label(NONE, right + 26, TOP + 26, 13, DIM)
    boxes = [(node.member.surname, LEFT + PITCH * n, 92) for n, node in enumerate(row)]
    for name, x, width in [(FIRST, 18, 46), *boxes, (NONE, right, 52)]:
        body += cover(name, x, TOP, width, name == held)
    own = [f"by {_WORDS[t]} at {to}" for (at, t), to in links.items() if at == subject.surname]
    text = f"{drawn.text}\n{subject!r} points {' and '.join(own) or 'at nobody yet'}"
    return Picture(body, right + 70, drawn.height, text)


@dataclass(frozen=True)
class Change:
    """One pointer is set, on behalf of a `subject` who joins or leaves. `links` are from before."""

    subject: Member
    joins: bool
    thread: str
    source: str
    target: str
    links: Links

    @property
    def result(self) -> Links:
        return self.links | {(self.source, self.thread): self.target}

    def step(self, members: Sequence[Member]) -> Step:
        """Return the step in which a student makes this change, among these nodes."""
        job = f"{self.subject.surname} {'joins' if self.joins else 'leaves'}"
        return Step(
            ask=f"{job} the {_WORDS[self.thread]} thread. Which pointer changes, and to where?",
            picture=lambda found, held: draw_links(members, self.links, self.subject, held),
            right={f"{self.source}:{self.target}": f"{self.source} → {self.target}"},
            explain=self._explain,
            two_clicks=True,
        )

    def _explain(self, answer: str) -> str:
        source, _, target = answer.partition(":")
        who = self.subject.surname
        word = _WORDS[self.thread]
        now = self.links.get((source, self.thread))
        order = f"By {word}, the order is now {self._order()}."
        if source == NONE or target == FIRST:
            return "A pointer starts at a node or at `first`, and leads to a node or to None."
        if not self.joins and source != self.source:
            if source == who:
                return f"That leaves {who} linked. Change the pointer that leads to {who}."
            return f"By {word}, {source} points at {now}. Which pointer leads to {who}? {order}"
        if not self.joins:
            return f"It should skip {who}, and nobody else. Where does {who} point by {word}?"
        if self.source == who and source != who:
            return (
                f"That would overwrite a pointer before {who} has a way on. "
                "Point out of the new node first, and then into it."
            )
        place = f"{who}, of {self.subject.city}," if self.thread == CITY else who
        if self.source == who:
            return f"Who should come straight after {place} by {word}? {order}"
        if target != who:
            return f"{who} has a way on. Now a pointer on the {word} thread must lead to {who}."
        return f"Who should come straight before {place} by {word}? {order}"

    def _order(self) -> str:
        names = [FIRST]
        while names[-1] != NONE:
            names.append(self.links[names[-1], self.thread])
        return " → ".join(names)


def changes(links: Links, subject: Member, after: Sequence[Member]) -> Iterator[Change]:
    """Yield each change that turns `links` into the list of `after`, in the safe order."""
    wanted = links_of(after)
    for thread in _WORDS:
        sources = [at for at, t in wanted if t == thread and links.get((at, t)) != wanted[at, t]]
        for source in sorted(sources, key=lambda at: at != subject.surname):
            target = wanted[source, thread]
            change = Change(subject, subject in after, thread, source, target, links)
            yield change
            links = change.result

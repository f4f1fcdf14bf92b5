"""Predict the picture after three assignments."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from random import Random

from cards.linked import chain, nodes_in
from cards.practice.drills import Choice, Code, Unsuitable, choice
from cards.practice.drills._linked_lists.running import Change, changes_in, states_in
from cards.practice.drills._some_cards import some_cards
from cards.views._lists.heap import Snapshot, snapshot
from cards.views._lists.pointers import Diagram
from course_engine.widgets.picture import titled

_LABELS = "head", "finger"


@dataclass(frozen=True)
class _Line:
    """An assignment, or what someone takes it for."""

    label: str
    swings: bool  # whether it sets the label's `next`, and not the label
    source: str  # a label, or "None"
    arrows: int  # that are followed from the source
    stale: bool = False  # whether those are the arrows of the first picture

    @property
    def value(self) -> str:
        if self.stale:
            return "at_first[" * self.arrows + self.source + "]" * self.arrows
        return self.source + ".next" * self.arrows

    def __str__(self) -> str:
        return f"{self.label}{'.next' * self.swings} = {self.value}"


def predict_the_picture(rng: Random) -> Choice:
    """Misread two of the lines. The wrong pictures have one misreading, the other, or both."""
    nodes = list(nodes_in(chain(some_cards(rng, 4))))
    start = snapshot({"head": nodes[0], "finger": rng.choice(nodes[1:3])})
    lines = _random_lines(rng, start)
    kept = rng.choice([n for n, line in enumerate(lines) if line.swings])  # so some arrow moves
    one, other = (n for n in range(len(lines)) if n != kept)
    misread = {n: _misreading(rng, start, lines, n) for n in (one, other)}
    # Either reading may be the real line, so that no picture looks likelier. But following old
    # arrows tends to lose too few nodes, so its partner is a slide that is taken for a swing.
    has_stale = any(line.stale for line in misread.values())
    for n in one, other:
        if not misread[n].stale and (lines[n].swings if has_stale else rng.random() < 0.5):
            lines[n], misread[n] = misread[n], lines[n]
    changes = _run(lines, start)
    wrong = []
    for slips in [one], [other], [one, other]:
        version = [misread[n] if n in slips else line for n, line in enumerate(lines)]
        objections = [_objection(lines[n], misread[n], changes[n]) for n in slips]
        wrong.append((_run(version, start)[-1].after, " ".join(objections)))

    endings = [changes[-1].after, *(state for state, _ in wrong)]
    # Two equal snapshots can differ in their text, which may begin a cycle at any of its nodes.
    if any(a == b for a, b in combinations(endings, 2)):
        raise Unsuitable
    options = Diagram([start, *endings])
    slides = Diagram(states_in(changes))
    return choice(
        rng,
        ask="Which picture shows the nodes after these three lines? "
        "A node is drawn faintly if there is no way left to reach it.",
        given=[titled("Before", Diagram([start]).draw(start)), Code("\n".join(map(str, lines)))],
        right=options.draw(changes[-1].after),
        wrong=[(options.draw(state), objection) for state, objection in wrong],
        why=f"First {changes[0].effect}. Then {changes[1].effect}. Last, {changes[2].effect}.",
        played=[
            ("For each line, ask: does a label slide, or an arrow swing?", slides.draw(start)),
            *((_caption(change), slides.draw(change.after, change.moved)) for change in changes),
        ],
    )


def _random_lines(rng: Random, start: Snapshot) -> list[_Line]:
    """Return lines that each change another pointer. Some slide, and some swing."""
    kinds = [True, False, rng.random() < 0.5]
    rng.shuffle(kinds)
    lines: list[_Line] = []
    changes: list[Change] = []
    for swings in kinds:
        state = changes[-1].after if changes else start
        used = [change.pointer for change in changes]
        lines.append(rng.choice(_useful_lines(state, swings, used)))
        changes = _run(lines, start)
    return lines


def _useful_lines(state: Snapshot, swings: bool, used: Sequence[object]) -> list[_Line]:
    """Return the lines that would move a pointer that is not `used`, and not to its own node."""
    values: dict[tuple[str, int], object] = {("None", 0): None}
    for source in _LABELS:
        node = state.names[source]
        for arrows in range(3):
            values[source, arrows] = node
            if node is None:
                break
            node = node.next
    found = []
    for label in _LABELS:
        owner = state.names[label]
        assert owner
        pointer, now = (owner, owner.next) if swings else (label, owner)
        found += [
            _Line(label, swings, source, arrows)
            for (source, arrows), value in values.items()
            if pointer not in used and value not in (now, owner) and (swings or value is not None)
        ]
    if not found:
        raise Unsuitable
    return found


def _misreading(rng: Random, start: Snapshot, lines: Sequence[_Line], index: int) -> _Line:
    """Return what a line may be taken for: old arrows, too many or too few, or the other kind."""
    line = lines[index]
    if rng.random() < 0.4:
        stale = replace(line, stale=True)
        really, supposed = (_run([*lines[:index], each], start)[-1] for each in (line, stale))
        if really.target != supposed.target:
            return stale
    if line.arrows and rng.random() < 0.3:
        return replace(line, arrows=3 - line.arrows)
    return replace(line, swings=not line.swings)


def _objection(line: _Line, misread: _Line, change: Change) -> str:
    if misread.stale:
        slip = f"`{line}` follows the arrows as they are by then, and one has been overwritten"
    elif misread.arrows != line.arrows:
        slip = f"`{line.value}` follows {'one arrow' if line.arrows == 1 else 'two arrows'}"
    elif line.swings:
        slip = f"`{line}` moves no label"
    else:
        slip = f"`{line}` changes no arrow"
    return f"{slip}: {change.effect}."


def _caption(change: Change) -> str:
    verb = "the label slides" if isinstance(change.pointer, str) else "an arrow swings"
    return f"{change.code}: {verb} to {change.target}."


def _run(lines: Sequence[_Line], start: Snapshot) -> list[Change]:
    """Put the nodes back as they were at the `start`, and run lines that each move a pointer."""
    for node, target in start.links.items():
        node.next = target  # type: ignore[assignment]
    try:
        changes = changes_in("\n".join(map(str, lines)), start.names, at_first=start.links)
    except (AttributeError, KeyError):  # a step past the end
        raise Unsuitable from None
    if not all(change.moved for change in changes):
        raise Unsuitable
    return changes

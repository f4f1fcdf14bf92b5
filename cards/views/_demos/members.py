"""The four member lists on the projector."""

from collections.abc import Callable
from dataclasses import replace

from cards.members import Member, MemberList
from cards.members.costs import HANDOUT, STRUCTURES
from cards.members.threads import people
from cards.views._members.counted_steps import CountedStep, draw_counted_step, record_steps
from cards.views._members.workload import Workload, draw_totals
from course_engine.demos.catalog import Examples
from course_engine.demos.example import Example, Slideshow, captioned, cropped
from course_engine.support.text import counted
from course_engine.widgets.picture import Picture, side_by_side, stacked
from course_engine.widgets.shapes import GOLD, PALE, label

_PARTY = "Singh of Banff, Chan of Toronto, Roy of Halifax"
_SINGLE_STEPS = 6


def _race(opening: str, action: Callable[[MemberList], object]) -> Slideshow:
    """A slide for each of the first few steps, and then one as each structure finishes."""
    runs = {name: record_steps(STRUCTURES[name](people(_PARTY)), action) for name in HANDOUT}
    ends = {name: int(run[-1].counts.total) for name, run in runs.items()}
    order = sorted(runs, key=ends.__getitem__)
    best = order[0]
    worst = order[-1]
    slides = []
    for steps in sorted({*range(min(_SINGLE_STEPS, ends[worst])), *ends.values()}):
        now = {name: _after(run, steps) for name, run in runs.items()}
        leader = next(name for name in order if ends[name] >= steps)
        says = f"{leader.capitalize()}: {now[leader].says or 'Make a node.'}" if steps else opening
        if steps == ends[worst]:
            says = f"The {best} takes {counted(ends[best], 'step')}; the {worst}, {steps}."
        elif done := [name for name in order if ends[name] == steps]:
            verb = "are" if done[1:] else "is"
            says = f"The {' and the '.join(done)} {verb} done, in {counted(steps, 'step')}."
        slides.append((says, stacked(*(_lane(name, runs[name], now[name]) for name in runs))))
    width = max(picture.width for _, picture in slides)
    return Slideshow(opening, [(says, replace(picture, width=width)) for says, picture in slides])


def _after(run: list[CountedStep], steps: int) -> CountedStep:
    return [step for step in run if step.counts.total <= steps][-1]


def _lane(name: str, run: list[CountedStep], step: CountedStep) -> Picture:
    drawn = draw_counted_step(run, step)
    steps = counted(int(step.counts.total), "step")
    top = 6 if isinstance(step.state, list) else 18
    body = label(name.capitalize(), 6, top + 20, 16, PALE, text_anchor="start", font_weight=700)
    body += label(steps, 6, top + 41, 17, GOLD, text_anchor="start", font_weight=700)
    return side_by_side(Picture(body, 122, 0, f"{name}: {steps}"), drawn)


class WorkloadExample(Workload, Example):
    """A year's work in each structure. Each press doubles the party."""

    def __init__(self) -> None:
        super().__init__(size=16)
        self.buttons = [self._dict]
        self.sliders = [*self._mix.values(), self._size]

    def forward(self) -> bool:
        return self._grow(1)

    def back(self) -> bool:
        return self._size.value > 16 and self._grow(-1)

    def _grow(self, by: int) -> bool:
        before = self._size.index
        self._on_action(str(by))
        return bool(self._size.index != before)

    def _draw(self, heading: str) -> Picture:
        return captioned(heading, cropped(draw_totals(self._totals(self._size.value)), 20))


def _adding() -> Slideshow:
    newcomer = Member("Diaz", "", city="Ottawa")
    return _race("Add Diaz of Ottawa to all four.", lambda party: party.add(newcomer))


def _listing() -> Slideshow:
    return _race("Now list the members by city.", lambda party: party.by_city())


EXAMPLES: Examples = {"Adding": _adding, "Listing": _listing, "A whole year": WorkloadExample}

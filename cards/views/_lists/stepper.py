"""Steps through a real function, one pointer change at a time."""

from collections.abc import Callable
from dataclasses import replace
from itertools import starmap
from types import CodeType

from cards.views._lists.pointers import Diagram
from cards.views._lists.trace import PointerStep, record
from course_engine.widgets.picture import Picture, caption, side_by_side, stacked
from course_engine.widgets.shapes import ALARM, GOLD, MONO, PALE, label
from course_engine.widgets.source import draw_code, listing
from course_engine.widgets.stepped import SteppedView


def step_through(function: Callable[..., object], *arguments: object) -> object:
    """Call `function(*arguments)` once, and replay its pointer changes beside its code.

    The call is real: whatever it does to its arguments stays done.
    """
    if not callable(function):
        raise TypeError("pass the function and its arguments apart: step_through(length, head)")
    return Stepper(record(function, *arguments))


def _width(name: str, text: str) -> float:
    return 9.1 * len(f"{name} = {text}") + 24


class Stepper(SteppedView):
    """Recorded pointer changes, one at a time, beside the code that made them."""

    def __init__(self, steps: list[PointerStep]) -> None:
        self._steps = steps
        self._diagram = Diagram([step.state for step in steps])
        self._values_width = max(sum(starmap(_width, step.values.items())) for step in steps)
        codes = {step.code for step in steps}
        self._listings: dict[CodeType | None, dict[int, str]] = {
            code: listing(code) if code else {} for code in codes
        }
        super().__init__("Pointer changes. The arrow keys step.", len(steps))

    def _picture_at(self, index: int) -> Picture:
        step = self._steps[index]
        says = caption(step.says[:100], ALARM if step.failed else GOLD)
        return self._frame(step, stacked(says, self._nodes(step)))

    def _still(self) -> Picture:
        first = self._steps[0]
        last = self._steps[-1]
        after = caption(last.says[:100], ALARM if last.failed else GOLD)
        both = stacked(caption("Before", GOLD), self._nodes(first), after, self._nodes(last))
        return self._frame(first, both)

    def _nodes(self, step: PointerStep) -> Picture:
        nodes = self._diagram.draw(step.state, step.changed)
        return stacked(nodes, self._values(step)) if self._values_width else nodes

    def _values(self, step: PointerStep) -> Picture:
        body = ""
        x = 18.0
        for name, text in step.values.items():
            color = GOLD if name in step.changed else PALE
            body += label(
                f"{name} = {text}", x, 18, 15, color, text_anchor="start", font_family=MONO
            )
            x += _width(name, text)
        words = ", ".join(f"{name} = {text}" for name, text in step.values.items())
        return Picture(body, 18 + self._values_width, 32, words)

    def _frame(self, step: PointerStep, nodes: Picture) -> Picture:
        """The code and the nodes, at a size that stays the same from step to step."""
        code = self._code(step)
        diagram = self._nodes(step).width
        longest = max(caption(step.says[:100]).width for step in self._steps)
        nodes = replace(nodes, width=max(diagram, longest))
        fits = code.width + nodes.width <= 960
        return replace(side_by_side(code, nodes) if fits else stacked(nodes, code), text=nodes.text)

    def _code(self, step: PointerStep) -> Picture:
        everything = self._listings.values()
        letters = max((len(text) for lines in everything for text in lines.values()), default=0)
        rows = self._listings[step.code]
        return draw_code(rows, step.line, step.failed, letters, max(map(len, everything)))

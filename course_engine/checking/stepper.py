"""The button that steps through a student's function on the case that failed."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from course_engine.tutor.answer import Unavailable
from course_engine.tutor.replay import Replay, ReplayStep
from course_engine.widgets.picture import Picture, beside_or_above, stacked, titled
from course_engine.widgets.source import draw_code
from course_engine.widgets.stepped import Slides
from course_engine.widgets.view import OnRequest, ShownError

_ROWS = 16  # of code, at once


def stepping_button(record: Callable[[], Replay | None]) -> OnRequest:
    """Return the button. `record` is called only if it is pressed."""

    def open_stepper() -> Slides:
        with suppress(Unavailable):
            if replay := record():
                name = "Your code, line by line. The arrow keys step."
                return Slides(name, len(replay.steps), partial(_draw, replay))
        raise ShownError("This case runs no line of yours that can be stepped through.")

    return OnRequest("Step through this case", open_stepper)


def _draw(replay: Replay, index: int) -> Picture:
    """Draw one step: the code, and beside it the data and the variables."""
    step = replay.steps[index]
    diagram = replay.picture(index)
    drawn = replay.names_drawn(index) if diagram else ()
    values = [f"{name} = {text}" for name, text in step.variables.items() if name not in drawn]
    widest = max(map(len, values), default=0)
    table = draw_code(dict(enumerate(values)), None, False, widest, len(values))
    state = stacked(diagram, table) if diagram else stacked(table)
    caption = step.ending.replace("`", "")[:100] or f"Line {step.line.shown} is about to run."
    picture = titled(caption, beside_or_above(_draw_code(step), state, 960), wrong=step.failed)
    text = [caption, *values]
    if diagram:
        text.append(diagram.text)
    return Picture(picture.body, picture.width, picture.height, "\n".join(text))


def _draw_code(step: ReplayStep) -> Picture:
    """Draw the part of the cell that is around the step's line."""
    cell = step.line.cell
    first = max(0, min(step.line.number - _ROWS // 2, len(cell.lines) - _ROWS))
    lines = enumerate(cell.lines[first : first + _ROWS], first + 1 + cell.skipped)
    rows = {number: f"{number:>2}  {text.rstrip().expandtabs(4)}" for number, text in lines}
    widest = max(map(len, cell.lines)) + 4
    return draw_code(rows, step.line.shown, step.failed, widest, len(rows))

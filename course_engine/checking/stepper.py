"""The button that steps through a student's function on the case that failed."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from course_engine.tutor.answer import Unavailable
from course_engine.tutor.replay import Replay
from course_engine.widgets.picture import Picture, beside_or_above, stacked, titled
from course_engine.widgets.source import draw_code
from course_engine.widgets.stepped import Slides
from course_engine.widgets.view import OnRequest, ShownError

_ROWS = 16  # of code, at once


def stepping_button(record: Callable[[], Replay | None]) -> OnRequest:
    def open_stepper() -> Slides:
        with suppress(Unavailable):
            if replay := record():
                name = "Your code, line by line. The arrow keys step."
                return Slides(name, len(replay.moments), partial(_draw, replay))
        raise ShownError("This case runs no line of yours that can be stepped through.")

    return OnRequest("Step through this case", open_stepper)


def _draw(replay: Replay, index: int) -> Picture:
    moment = replay.moments[index]
    cell = moment.line.cell
    at = moment.line.shown
    first = max(0, min(moment.line.number - _ROWS // 2, len(cell.lines) - _ROWS))
    lines = enumerate(cell.lines[first : first + _ROWS], first + 1 + cell.skipped)
    rows = {number: f"{number:>2}  {text.rstrip().expandtabs(4)}" for number, text in lines}
    code = draw_code(rows, at, moment.failed, max(map(len, cell.lines)) + 4, len(rows))

    nodes = replay.picture(index)
    drawn = {name for name in moment.nodes.names if nodes and not moment.web}
    values = [f"{name} = {text}" for name, text in moment.variables.items() if name not in drawn]
    widest = max(map(len, values), default=0)
    table = draw_code(dict(enumerate(values)), None, False, widest, len(values))
    says = moment.ending.replace("`", "")[:100] or f"Line {at} is about to run."
    state = stacked(*filter(None, [nodes, table]))
    picture = titled(says, beside_or_above(code, state, 960), wrong=moment.failed)
    text = "\n".join([says, *values, *([nodes.text] if nodes else [])])
    return Picture(picture.body, picture.width, picture.height, text)

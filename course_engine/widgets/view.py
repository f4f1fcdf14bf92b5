"""What every widget shares: a screen that shows pictures, and controls above it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import anywidget
import ipywidgets
import traitlets

from course_engine.support.failures import FAILURES, describe, own_lines
from course_engine.support.text import printable
from course_engine.widgets.on_page import OnPage, hiding_style
from course_engine.widgets.picture import Picture

Frame = tuple[Picture, int]  # and how many milliseconds it stays before the next one
ARROWS = {"ArrowRight": "1", "ArrowLeft": "-1"}  # for a view that has one number to change


def slider(name: str, value: int, low: int, high: int) -> ipywidgets.IntSlider:
    """Return a compact slider. A starting value out of its range is an error."""
    if not isinstance(value, int) or not low <= value <= high:
        raise ValueError(f"{name.lower()} must be from {low} to {high}, not {value!r}")
    style = {"description_width": "initial"}
    layout = {"width": f"{135 + 7 * len(name)}px"}
    return ipywidgets.IntSlider(value, low, high, description=name, style=style, layout=layout)


def push_button(name: str) -> ipywidgets.Button:
    """A button as wide as its name."""
    return ipywidgets.Button(description=name, layout={"width": "auto"})


def text_box(name: str, value: str, width: int) -> ipywidgets.Text:
    """A box that reports its text when Enter is pressed."""
    look = {"style": {"description_width": "initial"}, "layout": {"width": f"{width}px"}}
    return ipywidgets.Text(value, description=name, continuous_update=False, **look)


def tick_box(name: str, value: bool = False) -> ipywidgets.Checkbox:
    """A checkbox as wide as its name."""
    return ipywidgets.Checkbox(value, description=name, indent=False, layout={"width": "auto"})


def control_row(controls: Sequence[ipywidgets.Widget]) -> ipywidgets.HBox:
    """Return the controls in a row, which wraps in a narrow window."""
    wrap = {"flex_flow": "row wrap", "align_items": "center", "grid_gap": "0 10px"}
    return ipywidgets.HBox(list(controls), layout=wrap)


def browser_code(*names: str) -> str:
    """Return these files of this folder, joined. A widget's script cannot import another."""
    return "\n".join(Path(__file__).with_name(name).read_text(encoding="utf-8") for name in names)


class Screen(anywidget.AnyWidget):
    """Plays frames in the browser, and reports clicks and keys. It knows no rules."""

    _esm = browser_code("pointer.js", "keys.js", "surroundings.js", "screen.js")
    _css = browser_code("screen.css")
    scene = traitlets.Dict().tag(sync=True)
    presenting = traitlets.Bool().tag(sync=True)  # keys then work wherever the focus is
    autofocus = traitlets.Bool().tag(sync=True)  # it takes the focus when it is first shown
    problem = traitlets.Unicode().tag(sync=True)
    answers = traitlets.Int().tag(sync=True)  # goes up when a message has been dealt with
    hiding = traitlets.Unicode().tag(sync=True)  # HTML that hides the picture it stands for

    def __init__(self) -> None:
        super().__init__()
        self.respond: Callable[[object], None] = lambda message: None
        self.on_msg(lambda _, message, __: self.respond(message))


class View(OnPage):
    """Rows of controls, above a screen.

    A subclass calls `_show` with a picture, `_watch` for its controls, and overrides `_on_action`
    for clicks and keys on the picture.
    """

    def __init__(self, name: str, *control_rows: Sequence[ipywidgets.Widget]) -> None:
        self._take_screen(name, Screen())
        super().__init__(*map(control_row, control_rows), self._screen)
        self._screen.hiding = hiding_style(self._still_id)

    def _take_screen(self, name: str, screen: Screen) -> None:
        self._name = name
        self._picture = Picture("", 300, 40, name)
        self._muted = False
        self._screen = screen
        screen.respond = self._on_message

    def take_focus(self) -> None:
        self._screen.autofocus = True

    def _on_message(self, message: object) -> None:
        """Handle a message from the screen, and acknowledge it.

        Text is an action. Anything else only asks for an answer, and may say that play has paused.
        """
        try:
            if isinstance(message, str):
                self._safely(lambda: self._on_action(message))
            elif message == {"paused": True}:
                self._refresh_still()
        finally:
            self._screen.answers += 1

    def _on_action(self, action: str) -> None:
        """Respond to a click or a key on the board."""

    def _show(
        self,
        picture: Picture,
        lead_in: Sequence[Frame] = (),
        shortcuts: Mapping[str, str] | None = None,
        **extras: object,
    ) -> None:
        """Play `lead_in`, then rest on `picture`. `shortcuts` maps keys to actions.

        The `extras` that screen.js knows: `spoken`, `timer`, `glide`, `verdict`, with which a
        task's reply is scrolled to, and `repeats`, with which both clicks of a double click count.
        """
        self._picture = picture
        self._screen.scene = {
            "name": self._name,
            "frames": [{"svg": p.svg, "hold": hold} for p, hold in [*lead_in, (picture, 0)]],
            "text": picture.text,
            "shortcuts": dict(shortcuts or {}),
            **extras,
        }

    def _safely(self, handler: Callable[[], None]) -> None:
        """Call `handler`, and show any error on the board. Jupyter would show it nowhere."""
        try:
            self._screen.problem = ""
            handler()
        except ShownError as problem:
            self._screen.problem = printable(str(problem))
        except FAILURES as error:
            self._screen.problem = printable(explain(error))

    def _watch(self, handler: Callable[[], None], *controls: ipywidgets.Widget) -> None:
        """Call `handler` when one of `controls` is clicked or changed."""

        def respond(_: object) -> None:
            if not self._muted:
                self._safely(handler)

        for control in controls:
            if isinstance(control, ipywidgets.Button):
                control.on_click(respond)
            else:
                control.observe(respond, "value")

    @contextmanager
    def _muting(self) -> Iterator[None]:
        """Ignore changes to the controls within this block, which sets them to match the view."""
        before = self._muted
        self._muted = True
        try:
            yield
        finally:
            self._muted = before

    def _still(self) -> Picture:
        return self._picture

    def __repr__(self) -> str:
        return "\n".join(filter(None, [self._still().text, self._screen.problem]))


class ShownError(Exception):
    """Something wrong with a student's code, in words ready for the board."""


class Refusal(ShownError):
    """A move or request that cannot be carried out. It is the user's doing, and not a bug."""


def explain(error: BaseException) -> str:
    """Describe an error, and where in the student's code it happened."""
    return "\n".join([describe(error), *own_lines(error.__traceback__)])


def message_of(error: BaseException) -> str:
    """Return a ShownError's own words, or else a description of the error."""
    return str(error) if isinstance(error, ShownError) else describe(error)


class OnRequest(OnPage):
    """A button that is replaced by the view that `make` returns, when it is clicked."""

    def __init__(self, words: str, make: Callable[[], OnPage]) -> None:
        self._make = make
        button = push_button(words)
        super().__init__(button)
        self.view: OnPage | None = None
        self.widget.layout.align_items = "flex-start"
        button.on_click(lambda _: self._open())

    def _open(self) -> None:
        if self.view:  # the second half of a double click
            return
        try:
            self.view = self._make()
        except FAILURES as error:
            self.widget.children = [ipywidgets.Label(message_of(error))]
        else:
            self.view.take_focus()
            self.widget.children = [self.view.widget]
            self.widget.layout.align_items = "stretch"

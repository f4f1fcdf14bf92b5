"""What every widget shares: a screen that shows pictures, and controls above it."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import traitlets

from cards._support import FAILURES, describe, own_lines, printable
from cards.views._kit import Picture

Frame = tuple[Picture, int]  # and how many milliseconds it stays before the next one
ARROWS = {"ArrowRight": "1", "ArrowLeft": "-1"}  # for a view that has one number to change


class Screen(anywidget.AnyWidget):
    """Plays frames in the browser, and reports clicks and keys. It knows no rules."""

    _esm = Path(__file__).with_name("screen.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("screen.css").read_text(encoding="utf-8")
    scene = traitlets.Dict().tag(sync=True)
    presenting = traitlets.Bool().tag(sync=True)  # keys then work wherever the focus is
    problem = traitlets.Unicode().tag(sync=True)


class View:
    """A live widget in a running notebook. Everywhere else, its picture or its text."""

    def __init__(self, name: str, *control_rows: Sequence[ipywidgets.Widget]) -> None:
        self._name = name
        self._picture = Picture("", 300, 40, name)
        self._screen = Screen()
        self._screen.on_msg(lambda _, action, __: self._safely(lambda: self._act(str(action))))
        wrap = {"flex_flow": "row wrap", "align_items": "center", "grid_gap": "2px 14px"}
        rows = [ipywidgets.HBox(list(row), layout=wrap) for row in control_rows]
        self._widget = ipywidgets.VBox([*rows, self._screen])
        self._widget.add_class("cards-view")

    @property
    def widget(self) -> ipywidgets.VBox:
        """The rows of controls and then the picture, to put in a layout of your own."""
        return self._widget

    def _act(self, action: str) -> None:
        """Respond to a click or a key on the board."""

    def _show(
        self,
        picture: Picture,
        lead_in: Sequence[Frame] = (),
        shortcuts: Mapping[str, str] | None = None,
        **extras: object,
    ) -> None:
        """Play `lead_in`, then rest on `picture`. `shortcuts` maps keys to actions.

        The `extras` that screen.js knows: `spoken`, `timer`, `glide` and `doubleClicks`.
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
        """Jupyter shows an exception in a callback nowhere, so it goes on the board."""
        try:
            self._screen.problem = ""
            handler()
        except Problem as problem:
            self._screen.problem = printable(str(problem))
        except FAILURES as error:
            self._screen.problem = printable(explain(error))

    def _watch(self, handler: Callable[[], None], *controls: ipywidgets.Widget) -> None:
        """Call `handler` when one of `controls` is clicked or changed."""
        for control in controls:
            if isinstance(control, ipywidgets.Button):
                control.on_click(lambda _: self._safely(handler))
            else:
                control.observe(lambda _: self._safely(handler), "value")

    def _still(self) -> Picture:
        """What a reader sees where nothing can be clicked."""
        return self._picture

    def __repr__(self) -> str:
        return "\n".join(filter(None, [self._still().text, self._screen.problem]))

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        live = self._widget._repr_mimebundle_(**options)
        return {**live, "image/svg+xml": self._still().svg, "text/plain": repr(self)}


class Problem(Exception):
    """Something wrong with a student's code, in words ready for the board."""


class Refusal(Problem):
    """Why a move or a request cannot be carried out. It is the player's doing, and not a bug."""


def explain(error: BaseException) -> str:
    """An error, and where in the student's code it happened."""
    return "\n".join([describe(error), *own_lines(error.__traceback__)])

"""A widget that goes through numbered pictures."""

from collections.abc import Callable

import ipywidgets

from course_engine.widgets.picture import Picture
from course_engine.widgets.view import View, push_button, slider

_SHORTCUTS = {
    "ArrowRight": "next",
    "PageDown": "next",
    "ArrowLeft": "back",
    "PageUp": "back",
    "Home": "first",
    "End": "last",
}


class SteppedView(View):
    """Numbered pictures, with buttons, a slider and keys to go through them."""

    def __init__(self, name: str, count: int, *controls: ipywidgets.Widget) -> None:
        self._at = slider("Step", 0, 0, count - 1)
        back = push_button("Back")
        forward = push_button("Next")
        super().__init__(name, [*controls, back, forward, self._at])
        self._watch(lambda: self._on_action("back"), back)
        self._watch(lambda: self._on_action("next"), forward)
        self._watch(self._redraw, self._at)
        self._redraw()

    def _picture_at(self, index: int) -> Picture:
        raise NotImplementedError

    def _on_action(self, action: str) -> None:
        at = self._at.value
        places = {"next": at + 1, "back": at - 1, "first": 0, "last": self._at.max}
        self._at.value = places.get(action, at)  # the slider keeps it within bounds

    def _redraw(self) -> None:
        self._show(self._picture_at(self._at.value), shortcuts=_SHORTCUTS)


class Slides(SteppedView):
    """Pictures that a function draws, from their numbers."""

    def __init__(self, name: str, count: int, draw: Callable[[int], Picture]) -> None:
        self._draw = draw
        super().__init__(name, count)

    def _picture_at(self, index: int) -> Picture:
        return self._draw(index)

"""Shows a widget in a notebook, with a still picture for when its kernel has gone."""

from html import escape
from typing import Any

import ipywidgets
from IPython.core.getipython import get_ipython
from IPython.display import display, update_display

from course_engine.support.text import printable
from course_engine.widgets.picture import Picture, annotated, image

_WIDGET = "application/vnd.jupyter.widget-view+json"
_ADVICE = "This is a still picture. To use it, run each cell from the first down to this one."
# JupyterLab fills the place of a widget that it cannot find with an error message.
_STYLE = """<style>
.jp-OutputArea-child:has(+ .jp-OutputArea-child .cards-still):not(:has(.cards-view)),
.jp-OutputArea-child:has(.cards-still:empty) { display: none }
.cards-view.jupyter-widgets-disconnected::before,
.cards-view .jupyter-widgets-disconnected::before { display: none }
.cards-view.jupyter-widgets-disconnected button { opacity: 0.4; pointer-events: none }
</style>"""


def is_attended() -> bool:
    """Return whether a person ran this cell. Tools such as nbval allow no input."""
    request = getattr(get_ipython(), "parent_header", None) or {}
    return bool(request.get("content", {}).get("allow_stdin"))


def hiding_style(still: str) -> str:
    """Return HTML that hides the still picture of class `still`, for as long as it is shown."""
    # Two rules, because a browser that does not know :has would drop the whole of a shared one.
    selectors = f".{still}", f".jp-OutputArea-child:has(.{still})"
    return f"<style>{' '.join(each + ' { display: none }' for each in selectors)}</style>"


class OnPage:
    """A live widget in a running notebook. Everywhere else, its picture or its text.

    A notebook saves only a widget's id. So a person's notebook also gets a second output, with
    the picture, which the screen hides for as long as it is there itself.
    """

    def __init__(self, *children: ipywidgets.Widget) -> None:
        self._widget = ipywidgets.VBox(children)
        self._widget.add_class("cards-view")
        self._still_id = f"cards-still-{self._widget.model_id}"
        self._last_output: dict[str, str] | None = None

    @property
    def widget(self) -> ipywidgets.VBox:
        """All of its controls and pictures, to put in a layout of your own."""
        return self._widget

    def take_focus(self) -> None:
        """Have the keys go to it, from when it is first shown."""

    def close(self) -> None:
        """Free its widgets, here and in the browser."""
        waiting = [self._widget]
        for widget in waiting:  # a page cannot load while an open widget holds a closed one
            waiting += getattr(widget, "children", ())
            widget.close()
            for part in widget.layout, getattr(widget, "style", None):
                if part:
                    part.close()

    def _still(self) -> Picture | None:
        """Return the picture for where nothing can be clicked, if there is one."""
        return None

    def __repr__(self) -> str:
        return ""

    def _reference(self) -> dict[str, Any]:
        """Return the output that names the widget. Colab's ipywidgets 7 has no method for it."""
        return {
            _WIDGET: {"version_major": 2, "version_minor": 0, "model_id": self._widget.model_id}
        }

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        bundle = {**self._reference(), "text/plain": repr(self)}
        still = self._still()
        return bundle | ({"image/svg+xml": annotated(still, _ADVICE).svg} if still else {})

    def _ipython_display_(self) -> None:
        if not is_attended():
            raise NotImplementedError  # which tells IPython to use _repr_mimebundle_
        self._last_output = self._still_output()
        display(self._reference(), raw=True)
        display(self._last_output, raw=True, display_id=self._still_id)

    def _refresh_still(self) -> None:
        """Bring the notebook's still picture up to date, if it has one."""
        if self._last_output and (latest := self._still_output()) != self._last_output:
            self._last_output = latest
            update_display(latest, raw=True, display_id=self._still_id)

    def _still_html(self) -> str:
        """Return what a saved notebook shows in place of the widget."""
        still = self._still()
        return f"<p><b>{escape(_ADVICE)}</b></p>{image(still)}" if still else ""

    def _still_output(self) -> dict[str, str]:
        """Return the output that holds the still picture."""
        html = f'{_STYLE}<div class="cards-still {self._still_id}">{self._still_html()}</div>'
        return {"text/html": html, "text/plain": printable(repr(self))}

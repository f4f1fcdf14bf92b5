"""What a widget leaves in its notebook, for the day when its kernel has gone."""

from html import escape
from typing import Any

import ipywidgets
from IPython.core.getipython import get_ipython
from IPython.display import display, update_display

from course_engine.support.text import printable
from course_engine.widgets.picture import Picture, annotated, image

_WIDGET = "application/vnd.jupyter.widget-view+json"
_ADVICE = "This is a still picture. In a notebook, run its cell to bring it to life."
# JupyterLab fills the place of a widget that it cannot find with an error message.
_STYLE = """<style>
.jp-OutputArea-child:has(+ .jp-OutputArea-child .cards-still):not(:has(.cards-view)),
.jp-OutputArea-child:has(.cards-still:empty) { display: none }
.cards-view.jupyter-widgets-disconnected::before,
.cards-view .jupyter-widgets-disconnected::before { display: none }
.cards-view.jupyter-widgets-disconnected button { opacity: 0.4; pointer-events: none }
</style>"""


def is_attended() -> bool:
    """Whether a person ran this cell. Tools such as nbval say that nobody is there to type."""
    request = getattr(get_ipython(), "parent_header", None) or {}
    return bool(request.get("content", {}).get("allow_stdin"))


class OnPage:
    """A live widget in a running notebook. Everywhere else, its picture or its text.

    A notebook saves only a widget's id. So a person's notebook also gets a second output, with
    the picture, which the screen hides for as long as it is there itself.
    """

    def __init__(self, *children: ipywidgets.Widget) -> None:
        self._widget = ipywidgets.VBox(children)
        self._widget.add_class("cards-view")
        self._still_id = f"cards-still-{self._widget.model_id}"
        self._left: dict[str, str] | None = None

    def _still(self) -> Picture | None:
        """What a reader sees where nothing can be clicked."""
        return None

    def __repr__(self) -> str:
        return ""

    def _reference(self) -> dict[str, Any]:
        """How an output names the widget. In Colab's ipywidgets 7, no method gives this."""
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
        self._left = self._stand_in()
        display(self._reference(), raw=True)
        display(self._left, raw=True, display_id=self._still_id)

    def _refresh_still(self) -> None:
        if self._left and (latest := self._stand_in()) != self._left:
            self._left = latest
            update_display(latest, raw=True, display_id=self._still_id)

    def _stand_in(self) -> dict[str, str]:
        still = self._still()
        body = f"<p><b>{escape(_ADVICE)}</b></p>{image(still)}" if still else ""
        html = f'{_STYLE}<div class="cards-still {self._still_id}">{body}</div>'
        return {"text/html": html, "text/plain": printable(repr(self))}

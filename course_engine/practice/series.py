"""Shows one problem after another in the same place."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from html import escape
from itertools import islice
from typing import Any

import ipywidgets

from course_engine.checking.feedback import BAD, GOOD, LOOK, NEUTRAL, Panel
from course_engine.course import new_seed
from course_engine.practice.drills import Drill
from course_engine.practice.keeping import Keeper
from course_engine.practice.view import TaskView
from course_engine.support.failures import FAILURES
from course_engine.widgets.on_page import OnPage, hiding_style
from course_engine.widgets.view import control_row, message_of, push_button

MakeView = Callable[[TaskView | None], TaskView]  # is given the view that it replaces
Round = tuple[str, MakeView]  # and its heading
_MOST_DRAWS = 5


class Series(OnPage):
    """A row with a heading and some controls, above the `view` of the present problem."""

    def __init__(self, *controls: ipywidgets.Widget) -> None:
        self.view: TaskView | None = None
        self._title = ""
        self._latest: TaskView | None = None  # whose widgets the next view takes over
        self._heading = ipywidgets.HTML()
        self._place = ipywidgets.VBox()
        self._message = ipywidgets.HTML()
        super().__init__(control_row([self._heading, *controls]), self._message, self._place)
        self._widget.add_class("cards-series")

    def take_focus(self) -> None:
        if self.view:
            self.view.take_focus()

    def _present(self, title: str, make: MakeView | None, message: str = "") -> None:
        """Replace the problem, or just hide it. `message` is HTML, to go above it."""
        self.view = make(self._latest) if make else None
        self._title = title
        self._heading.value = f"{hiding_style(self._still_id)}<b>{escape(title)}</b>"
        self._message.value = message
        self._place.layout.display = None if self.view else "none"
        if self.view:
            self._latest = self.view
            self._place.children = [self.view.widget]
            self.view.listeners.insert(0, self._refresh_still)
        self._refresh_still()

    def _safely(self, handler: Callable[[], None]) -> None:
        """Call `handler`, and show any error. Jupyter would show it nowhere."""
        try:
            handler()
        except FAILURES as error:
            self._message.value = Panel(message_of(error), color=BAD).html

    def _still_html(self) -> str:
        heading = f"<p><b>{escape(self._title)}</b></p>"
        return heading + str(self._message.value) + (self.view.html if self.view else "")

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        return {**self._reference(), "text/plain": repr(self), "text/html": self._still_html()}

    def __repr__(self) -> str:
        return f"{self._title}\n{self.view!r}" if self.view else self._title


class DrillView(Series):
    """Variants of some drills. With no `seed`, it opens at the variant that was tried last."""

    def __init__(self, drills: Sequence[Drill], keeper: Keeper, seed: int | None = None) -> None:
        self._drills = drills
        self._keeper = keeper
        entries = keeper.read().drills
        tried = [(entries[d.name].at, n) for n, d in enumerate(drills) if d.name in entries]
        _, index = max(tried, default=("", 0))
        titles = [(drill.title, n) for n, drill in enumerate(drills)]
        self.menu = ipywidgets.Dropdown(options=titles, value=index, layout={"width": "auto"})
        self.another = push_button("Another")
        super().__init__(*([self.menu] if len(drills) > 1 else []), self.another)
        self.menu.observe(lambda _: self._safely(self._open), "value")
        self.another.on_click(lambda _: self._safely(self._open_another))
        self._open(seed)

    def _open_another(self) -> None:
        """Draw again if the same question comes up, or the button would seem to do nothing."""
        before = repr(self)
        for _ in range(_MOST_DRAWS):
            self._open(new_seed())
            if repr(self) != before:
                break

    def _open(self, seed: int | None = None) -> None:
        drill = self._drills[self.menu.value]
        if seed is None:
            entry = self._keeper.read().drills.get(drill.name)
            unseen = new_seed() if self._keeper.is_keeping else 0  # a stored lesson must not vary
            seed = entry.seed if entry else unseen
        self.seed = seed
        title = "Drill:" if len(self._drills) > 1 else f"Drill: {drill.title}"
        self._present(title, partial(self._keeper.drill, drill, seed))


class Rounds(Series):
    """Each round that `begin` yields, and then the score with `advice`. It can begin again.

    The first `done` rounds were worked before a restart. They count, but are not shown.
    """

    def __init__(
        self, begin: Callable[[], Iterator[Round]], advice: Mapping[bool, str], done: int = 0
    ) -> None:
        self._begin = begin
        self._advice = advice  # by whether any was missed
        self._rounds: Iterator[Round] | None = begin()
        self._seen = [make(None) for _, make in islice(self._rounds, done)]
        for view in self._seen:
            view.close()
        self.next = push_button("")
        super().__init__(self.next)
        self.next.on_click(lambda _: self._safely(self._advance))
        self._advance()

    def _advance(self) -> None:
        rounds = self._rounds
        self._rounds = None  # in case it raises
        if rounds is None:
            rounds = self._begin()
            self._seen = []
        if coming := next(rounds, None):
            self._rounds = rounds
            self._present(*coming)
            self._seen += filter(None, [self.view])
        else:
            self._present("", None, self._score().html)
        self.next.description = "Next question" if coming else "More questions"

    def _score(self) -> Panel:
        missed = sum(view.missed for view in self._seen)
        right = sum(bool(view.right) and not view.missed for view in self._seen)
        skipped = len(self._seen) - missed - right
        words = [f"{right} of {right + missed} right the first time."] if right + missed else []
        words += [f"You skipped {skipped}."] if skipped else []
        color = LOOK if missed else GOOD if right else NEUTRAL
        return Panel(" ".join(words), (self._advice[missed > 0],), color)

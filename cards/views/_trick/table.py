"""The trick as a widget: watch it, see through it, or perform it."""

from collections.abc import Sequence
from dataclasses import replace

import ipywidgets

from cards.card import Card
from cards.deck import shuffled
from cards.layout import Layout
from cards.trick import Trick
from cards.views._trick.layout_sliders import LayoutSliders
from cards.views._trick.performance import Module, TrickRun
from cards.views._trick.scenes import TrickScene
from course_engine.widgets.picture import Picture
from course_engine.widgets.view import Frame, ShownError, View, push_button

_MODES = {"Play": "play", "See the method": "method", "Be the magician": "magician"}
_NEXT_KEYS: dict[str, object] = dict.fromkeys(["Enter", " ", "ArrowRight", "PageDown"], "next")


class TrickTable(View):
    """The card trick, performed with `module`: the library's Trick, or a class of your own.

    `mode` is "play", "method" or "magician". `above` defaults to the middle. `deal` numbers
    the shuffle. The table holds 2 to 7 columns of up to 13 rows, and at most 52 cards.
    """

    def __init__(
        self,
        module: Module = Trick,
        *,
        columns: int = 3,
        rows: int = 7,
        above: int | None = None,
        mode: str = "play",
        deal: int = 1,
    ) -> None:
        if not callable(module):
            raise TypeError("pass the class itself, with no brackets: TrickTable(MyTrick)")
        if mode not in _MODES.values():
            raise ValueError(f'mode is "play", "method" or "magician", not {mode!r}')
        shuffled(deal)  # a bad number is the caller's mistake, so it is raised here
        self._module = module
        self._deal = deal
        self._turn = 0
        self._run: TrickRun | None = None
        self._finished = False
        style = {"button_width": "auto"}
        self._mode = ipywidgets.ToggleButtons(options=_MODES, value=mode, style=style)
        self._controls = LayoutSliders(columns, rows, above, most_cards=52)
        shuffle = push_button("New cards")
        super().__init__("The card trick", [self._mode, shuffle], self._controls.sliders)
        self._controls.on_change(lambda: self._safely(self._start))
        self._watch(self._start, self._mode)
        self._watch(self._shuffle, shuffle)
        self._safely(self._start)

    def _shuffle(self) -> None:
        self._deal += 1
        self._start()

    def _start(self) -> None:
        self._run = None
        self._finished = False
        layout = self._controls.layout
        try:
            self._run = TrickRun(self._module, layout, self._deal)
        except ShownError:
            self._give_up(layout)
            raise
        self._ask(self._run)

    def _on_action(self, action: str) -> None:
        turn, _, choice = action.partition(":")
        run = self._run
        if run is None:
            self._start()
            return
        if turn != str(self._turn):
            return
        if self._finished:
            self._shuffle()
            return
        self._run = None  # a module that fails now is not asked again until a new start
        try:
            if run.columns:
                self._gather(run, int(choice))
            elif run.over:
                self._judge(run, run.deck[int(choice)])
            else:
                run.deal()
                self._ask(run)
        except ShownError:
            self._give_up(run.layout)
            raise
        self._run = run

    def _give_up(self, layout: Layout) -> None:
        fault = "The module is at fault, so the trick cannot go on."
        detail = "When you have mended it, run its cell, and then this cell again."
        self._begin_turn(TrickScene(layout, fault, detail, fault=fault).notice(), _NEXT_KEYS)

    def _scene_for(self, run: TrickRun, title: str, detail: str = "") -> TrickScene:
        lit = set(run.candidates) if self._mode.value == "method" and run.rounds_done else set()
        if run.fault and not self._finished:
            detail = title
            title = run.fault
        return TrickScene(run.layout, title, detail, lit, self._turn + 1, run.fault)

    def _begin_turn(
        self, picture: Picture, keys: dict[str, object], lead_in: Sequence[Frame] = ()
    ) -> None:
        """Begin the next turn, in which `keys` make choices."""
        self._turn += 1
        self._show(picture, lead_in, {key: f"{self._turn}:{to}" for key, to in keys.items()})

    def _ask(self, run: TrickRun, lead_in: Sequence[Frame] = ()) -> None:
        """Show the columns, and wait for a choice."""
        layout = run.layout
        progress = f"Round {run.rounds_done + 1} of {layout.rounds}."
        if run.rounds_done == layout.rounds:
            progress = "One more round, as two cards still fit."
        if self._mode.value == "magician":
            pointed = run.column_of(run.secret)
            title = f"I am thinking of a card. It is in column {pointed + 1}."
            detail = f"{progress} Where in the deck will you put that column?"
            if not layout.works and run.rounds_done < layout.rounds:
                detail += " (This layout has no fixed ending.)"
            picture = self._scene_for(run, title, detail).columns(run.columns, pointed=pointed)
        else:
            first = "Think of a card. Which column is it in?"
            title = "Which column is your card in now?" if run.rounds_done else first
            typing = ", or type its number" if run.rounds_done else ""  # keys need a click first
            detail = f"{progress} Click the column{typing}."
            if not layout.works and run.rounds_done < layout.rounds:
                detail = f"{progress} This layout has no fixed ending: {_either(layout.ending)}."
            picture = self._scene_for(run, title, detail).columns(run.columns, ask=True)
        self._begin_turn(picture, {str(n + 1): n for n in range(layout.columns)}, lead_in)

    def _gather(self, run: TrickRun, choice: int) -> None:
        mode = self._mode.value
        if mode == "magician":
            run.gather(run.column_of(run.secret), above=choice)
        else:
            run.gather(choice, run.layout.above)
        gathered = (
            self._scene_for(run, "Gathering…").pile(run.deck),
            450 + 130 * run.layout.columns,
        )
        if run.over and mode == "magician":
            scenes = self._scene_for(run, "Now find my card.", "Click it.")
            self._begin_turn(scenes.spread(run.deck, then=None), {})
        elif run.over:
            self._reveal(run, gathered)
        elif mode == "method":
            title = f"Column {choice + 1} goes under {run.layout.above * run.layout.rows} cards."
            scenes = self._scene_for(run, title, _possible(run))
            self._begin_turn(scenes.spread(run.deck, "Deal again"), _NEXT_KEYS)
        else:
            run.deal()
            self._ask(run, [gathered])

    def _reveal(self, run: TrickRun, gathered: Frame) -> None:
        """End the trick by naming the player's card, or by saying why it cannot."""
        self._finished = True
        ending = run.layout.ending
        card = run.found
        if card:
            title = f"Your card is the {card.name}."
            detail = f"Every chosen card ends at place {ending[0]}."
            if not run.layout.works:
                detail = f"No fixed ending ({_either(ending)}), so I had to remember your answers."
            elif self._mode.value == "play":
                detail = ""
        elif run.candidates:
            title = run.fault
            detail = f"The trick went wrong: your card belongs at {ending[0]}."
        else:
            title = "No card was in all of those columns."
            detail = "Did you lose track of yours?"
        if run.fault and title != run.fault:
            detail = f"{run.fault} The trick worked by luck." if card else run.fault
        if self._mode.value == "play" and card:
            self._begin_turn(
                self._scene_for(run, title, detail).pile(run.deck, card), _NEXT_KEYS, [gathered]
            )
        else:
            scenes = replace(self._scene_for(run, title, detail), lit=set(run.candidates))
            self._begin_turn(
                scenes.spread(run.deck, "Play again", [card] if card else []), _NEXT_KEYS
            )

    def _judge(self, run: TrickRun, guess: Card) -> None:
        """End the trick by saying whether the magician's guess was right."""
        self._finished = True
        secret = run.secret
        position = run.deck.index(run.secret)
        title = f"{'Yes! It' if guess == secret else 'No, it'} was the {secret.name}."
        detail = f"It ended at place {position}."
        if run.fault and guess == secret:
            detail = f"{run.fault} The trick worked by luck."
        elif run.fault:
            title = run.fault
            detail = f"My card, the {secret.name}, ended at place {position}."
        elif not run.layout.works:
            detail += " With no fixed ending, counting alone cannot tell."
        scenes = replace(self._scene_for(run, title, detail), lit={secret})
        self._begin_turn(scenes.spread(run.deck, "Play again", [guess]), _NEXT_KEYS)


def _either(ending: range) -> str:
    return f"the card can finish at place {ending[0]} or {ending[-1]}"


def _possible(run: TrickRun) -> str:
    count = len(run.candidates)
    if count == 0:
        return "No card fits all of your answers."
    fit = "card fits" if count == 1 else "cards fit"
    return f"{count} {fit} your answers so far, shown in gold."

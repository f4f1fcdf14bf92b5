"""The trick and its proof, on the projector."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from cards.layout import Layout
from cards.views._trick.performance import TrickRun
from cards.views._trick.positions import draw_funnel, in_words
from cards.views._trick.proof import Candidates, Gergonne, follow, moves_in
from cards.views._trick.scenes import TrickScene
from cards.views._trick.table import TrickTable
from course_engine.demos.catalog import Examples
from course_engine.demos.example import Example, captioned, cropped, move_slider
from course_engine.widgets.picture import Picture
from course_engine.widgets.view import Frame, slider

_VERDICT = 42  # the height of a funnel's own heading


class TrickExample(TrickTable, Example):
    """The trick. Forward answers for a card that still fits, and Back takes an answer back."""

    def __init__(self, **layout: Any) -> None:
        self._answers: list[str] = []
        super().__init__(**layout)

    def forward(self) -> bool:
        run = self._run
        if run is None or self._finished:
            return False
        fitting = [card for column in run.columns for card in column if card in run.candidates]
        chosen = run.secret if run.secret in fitting or not fitting else fitting[0]
        self._on_action(f"{self._turn}:{run.column_of(chosen) if run.columns else 'next'}")
        return True

    def back(self) -> bool:
        if possible := bool(self._answers):
            self.resume(self._answers[:-1])
        return possible

    def bookmark(self) -> list[str]:
        return list(self._answers)

    def resume(self, bookmark: list[str]) -> None:
        self._answers = []
        self._deal = 1
        self._start()
        for answer in bookmark:
            self._on_action(f"{self._turn}:{answer}")
        self._screen.scene = self._screen.scene | {"frames": self._screen.scene["frames"][-1:]}

    def _on_action(self, action: str) -> None:
        turn, _, choice = action.partition(":")
        if turn == str(self._turn):
            self._answers.append(choice)
            super()._on_action(action)

    def _scene_for(self, run: TrickRun, title: str, detail: str = "") -> TrickScene:
        method = self._mode.value == "method"
        count = len(run.candidates)
        if run.columns and run.rounds_done:
            said = f"Column {int(self._answers[-1]) + 1}." if not method else "Dealt again."
            title = f"{said} {title}"
        elif method and run.found and self._finished:
            title = f"One card fits, and it is at place {run.deck.index(run.found)}: the middle."
        elif method and not run.columns and count:
            title = f"{title} The {count} in gold still fit."
        return replace(super()._scene_for(run, title, detail), projected=True)

    def _begin_turn(
        self, picture: Picture, keys: dict[str, object], lead_in: Sequence[Frame] = ()
    ) -> None:
        super()._begin_turn(
            picture, {key: to for key, to in keys.items() if key.isdecimal()}, lead_in
        )


class ProofExample(Candidates, Example):
    """The candidates, a round to each press."""

    def __init__(self, rows: int = 7) -> None:
        super().__init__(rows=rows, rounds=0)
        self.sliders = [*self._controls.sliders, self._rounds]

    def forward(self) -> bool:
        return move_slider(self._rounds, 1)

    def back(self) -> bool:
        return move_slider(self._rounds, -1)

    def _draw(self, layout: Layout, table: Mapping[int, int], rounds: int) -> Picture:
        moves = follow(table, rounds)
        most = self._rounds.max
        left = set(moves[-1].values()) if moves else set(table)
        if not rounds:
            says = f"At first, the card could be at any of {len(left)} places."
        elif len(left) == 1:
            says = f"One is left: every card ends at place {in_words(left)}."
        elif rounds == most:
            says = f"Nothing changes: the card can be at {in_words(left)} for ever."
        else:
            says = f"Round {rounds} leaves {len(left)} candidates: {in_words(left)}."
        return captioned(says, cropped(draw_funnel(layout, moves, "", room=most), _VERDICT))


class GergonneExample(Gergonne, Example):
    """Gergonne's way to any place, a round to each press."""

    def __init__(self) -> None:
        self._rounds = slider("Rounds", 0, 0, 3)
        super().__init__()
        self.sliders = [self._target, self._rounds]
        self._watch(self._redraw, self._rounds)

    def forward(self) -> bool:
        return move_slider(self._rounds, 1)

    def back(self) -> bool:
        return move_slider(self._rounds, -1)

    def _redraw(self) -> None:
        target = self._target.value
        rounds = self._rounds.value
        digits = [target // 3**place % 3 for place in range(3)]
        moves = []
        left = set(range(27))
        for digit in digits[:rounds]:
            table = moves_in(Layout(3, 9, digit))
            moves.append({position: table[position] for position in sorted(left)})
            left = set(moves[-1].values())
        says = f"To reach {target}, write it as {digits[0]}×1 + {digits[1]}×3 + {digits[2]}×9."
        if rounds:
            says = f"Gather with {digits[rounds - 1]} above: the card is at {in_words(left)}."
        picture = draw_funnel(Layout(3, 9), moves, "", notes=[f"k = {k}" for k in digits], room=3)
        self._show(captioned(says, cropped(picture, _VERDICT)))


TRICK_EXAMPLES: Examples = {
    "21 cards": TrickExample,
    "The method": partial(TrickExample, mode="method"),
    "52 cards": partial(TrickExample, columns=4, rows=13),
}
PROOF_EXAMPLES: Examples = {
    "The candidates": ProofExample,
    "24 cards": partial(ProofExample, rows=8),
    "Gergonne": GergonneExample,
}

"""Type what belongs in the gaps of some code, or of a proof."""

import re
from collections.abc import Sequence

import ipywidgets

from course_engine.checking.feedback import Code, Part
from course_engine.guard import TooLong
from course_engine.practice.drawing import TextRow, draw_rows, width_for
from course_engine.practice.problems import LETTERS
from course_engine.practice.run_code import CodeResult, first_failure, result_of
from course_engine.practice.task import PracticeTask
from course_engine.practice.view import CodeTaskView
from course_engine.widgets.view import push_button, text_box

GAP = re.compile("«(.*?)»")
_LONGEST = 200
_ONLY_THE_GAP = "Type only what belongs in the gap: the rest of the line is there already."
# What a keyboard, or a copy from a formula, may put in place of Python's own signs.
_AS_PYTHON = str.maketrans("−–×·“”‘’\u00a0", "--**\"\"'' ")  # noqa: RUF001


def filled(text: str, answers: Sequence[str]) -> str:
    """Return `text` with `answers` in its gaps."""
    rest = iter(answers)
    return GAP.sub(lambda _: next(rest), text)


class FillView(CodeTaskView):
    """Text with gaps to type into. Each is written «like this», around its worked answer.

    Code is judged whole. In prose each gap is a formula, and the cases give its variables values.
    A key of `wrong` has a gap's letter and what might be typed there, as in "B: n + 1".
    """

    def __init__(self, task: PracticeTask) -> None:
        self._text = "\n".join(task.lines)
        self._model: list[str] = GAP.findall(self._text)
        self._letters = LETTERS[: len(self._model)]
        width = max(190, 9 * max(map(len, self._model)) + 70)
        self.boxes: list[ipywidgets.Text] = [text_box(name, "", width) for name in self._letters]
        whole = filled(self._text, self._model)
        check = push_button("Check")
        worked: list[Part] = [Code(whole)] if task.code else [*whole.split("\n")]
        super().__init__(task, worked, [*self.boxes, check])
        self._watch(lambda: self._check(asked=False), *self.boxes)
        self._watch(lambda: self._check(asked=True), check)
        self._redraw()

    def bookmark(self) -> list[str]:
        return [box.value[: _LONGEST + 1] for box in self.boxes]

    def resume(self, bookmark: Sequence[str]) -> None:
        with self._muting():
            for box, text in zip(self.boxes, bookmark, strict=False):
                box.value = text
        self._check(asked=False)

    @property
    def _typed(self) -> list[str]:
        return [box.value.translate(_AS_PYTHON).strip() for box in self.boxes]

    def _check(self, asked: bool) -> None:
        typed = dict(zip(self._letters, self._typed, strict=True))
        empty = [letter for letter, text in typed.items() if not text]
        if max(map(len, typed.values())) > _LONGEST:
            self._judge(False, f"A gap takes at most {_LONGEST} characters.")
        elif not empty:
            faults = self._faults_in_code() if self._task.code else self._faults_in_formulas()
            self._judge(not faults, *faults)
        elif asked:
            self._judge(False, f"Gap {empty[0]} is still empty.")
        else:
            self._clear_verdict()
        self._redraw()

    def _faults_in_code(self) -> list[Part]:
        code = filled(self._text, self._typed)
        faults = first_failure(self._task, code, filled(self._text, self._model), _ONLY_THE_GAP)
        if not faults:
            return []
        theirs = self._results(code)
        for key, advice in self._task.wrong.items():
            if self._results(filled(self._text, self.with_mistake(key))) == theirs:
                return [*faults, advice]
        return faults

    def _results(self, code: str) -> list[CodeResult]:
        """Return the result of each case, as far as the first that never ends."""
        results = []
        for case in self._task.cases:
            results.append(result_of(self._task, code, case))
            if isinstance(results[-1].error, TooLong):
                break
        return results

    def _faults_in_formulas(self) -> list[Part]:
        task = self._task
        for gap, (letter, typed) in enumerate(zip(self._letters, self._typed, strict=True)):
            for case in task.cases:
                got = result_of(task, case, typed)
                wanted = result_of(task, case, self._model[gap])
                if got.error:
                    advice = f"Type just a formula in `{case.partition(' = ')[0]}`, with no other "
                    advice += "letter, and with `*` for every multiplication."
                    return [f"Gap {letter} cannot be worked out.", Code(got.text), advice]
                comparison = f"bool(({typed}\n) == ({self._model[gap]}))"
                if result_of(task, case, comparison).text != "True":
                    words = f"With `{case}`, gap {letter} should be {wanted.text}, not {got.text}."
                    return [words, self._advice_on_formula(letter, typed)]
        return []

    def _advice_on_formula(self, letter: str, typed: str) -> str:
        """Return the advice for the known mistake that has the same values, or ""."""

        def values(formula: str) -> list[object]:
            return [result_of(self._task, case, formula) for case in self._task.cases]

        theirs = values(typed)
        likely = {key[3:]: advice for key, advice in self._task.wrong.items() if key[0] == letter}
        return next((advice for text, advice in likely.items() if values(text) == theirs), "")

    def with_mistake(self, key: str) -> list[str]:
        """Return the worked answer's gaps, with the one that a key of `wrong` fills."""
        gaps = zip(self._letters, self._model, strict=True)
        return [key[3:] if letter == key[0] else text for letter, text in gaps]

    def _redraw(self) -> None:
        gaps = zip(self._letters, self._typed, strict=True)
        shown = [
            f"«{text[:60] or f'  {letter}  '}»".replace(" ", "\u00a0") for letter, text in gaps
        ]
        lines = filled(self._text, shown).split("\n")
        is_code = bool(self._task.code)
        words = "Fill the gap" if len(shown) == 1 else "Fill the gaps"
        rows = draw_rows([*map(TextRow, lines)], is_code, width_for(lines, is_code))
        self._draw(self._heading(f"{words} below, and press Enter."), rows)

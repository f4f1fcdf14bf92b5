"""Sample answers, which a student marks against a rubric before answering a written question.

An exercise's samples are in LIBRARY/practice/samples/EXERCISE.toml, under their questions' ids.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ipywidgets

from course_engine.checking.feedback import GOOD, LOOK, Panel, Part
from course_engine.course import LIBRARY_FOLDER, CourseError
from course_engine.practice.by_hand import DONE
from course_engine.practice.drawing import draw_text, verdict_color, width_for
from course_engine.practice.paragraphs import as_part, paragraphs_of
from course_engine.practice.problems import LETTERS, Problem
from course_engine.practice.task import tables_in
from course_engine.practice.view import TaskView
from course_engine.support.text import counted, short_hash
from course_engine.widgets.picture import Picture, caption, stacked
from course_engine.widgets.shapes import DIM, INK, PALE, SHADE, box, button, label, moved

SAMPLES_FOLDER = LIBRARY_FOLDER / "practice/samples"
NEXT = "next"
# By whether the item is earned, and whether the student agreed.
_REMARKS = {
    (True, True): "Right: earned.",
    (True, False): "But it is earned.",
    (False, True): "Right: not earned.",
    (False, False): "But it is not earned.",
}
_REMARK_WIDTH = 170


@dataclass(frozen=True)
class Verdict:
    earned: bool
    reason: str


@dataclass(frozen=True)
class Answer:
    text: str
    verdicts: Sequence[Verdict]  # one for each item of the rubric

    @property
    def points(self) -> int:
        return sum(verdict.earned for verdict in self.verdicts)


@dataclass(frozen=True)
class Sample:
    """A question that is like a written one, and answers to it. Each item is worth a point."""

    name: str  # EXERCISE/QUESTION
    intro: str  # the question
    rubric: Sequence[str]
    answers: Sequence[Answer]
    why: str  # what to take to one's own answer

    @property
    def version(self) -> str:
        return short_hash(self.intro, *self.rubric, *(answer.text for answer in self.answers))


def samples_in(path: Path) -> Iterator[Sample]:
    """Yield the samples of one file."""
    for id, table in tables_in(path).items():
        place = f"{path}, [{id}]"
        _expect_keys(place, table, intro=str, rubric=list, answers=list, why=str)
        rubric = table["rubric"]
        if not all(isinstance(item, str) and item.strip() for item in rubric):
            raise CourseError(f"{place}: each item of `rubric` is a sentence, in quotes")
        if not 2 <= len(table["answers"]) <= len(LETTERS):
            raise CourseError(f"{place}: it needs from 2 to {len(LETTERS)} of [[{id}.answers]]")
        answers = [
            _answer(f"{place}, answer {letter}", each, len(rubric))
            for letter, each in zip(LETTERS, table["answers"], strict=False)
        ]
        yield Sample(f"{path.stem}/{id}", table["intro"], rubric, answers, table["why"])


def find_sample(name: str) -> Sample:
    """Return the sample called "EXERCISE/QUESTION"."""
    exercise = name.partition("/")[0]
    paths = [path for path in SAMPLES_FOLDER.glob("*.toml") if path.stem == exercise]
    samples = {sample.name: sample for path in paths for sample in samples_in(path)}
    if name not in samples:
        advice = f": try {' or '.join(map(repr, samples))}" if samples else ""
        raise ValueError(f"there are no sample answers called {name[:60]!r}{advice}")
    return samples[name]


def _expect_keys(place: str, table: object, **kinds: type) -> None:
    """Raise CourseError unless `table` has just these keys, each filled with its kind of value."""
    if not isinstance(table, dict):
        raise CourseError(f"{place}: this should be a table, with the keys {', '.join(kinds)}")
    if unknown := sorted(table.keys() - kinds.keys()):
        raise CourseError(f"{place}: there is no key called `{unknown[0]}` here")
    for key, kind in kinds.items():
        if not table.get(key):
            raise CourseError(f"{place}: `{key}` is missing or empty")
        if not isinstance(table[key], kind):
            raise CourseError(f"{place}: `{key}` should be {'text' if kind is str else 'a list'}")


def _answer(place: str, table: dict[str, Any], items: int) -> Answer:
    _expect_keys(place, table, text=str, verdicts=list)
    verdicts = []
    for number, written in enumerate(table["verdicts"], 1):
        match written:
            case [bool(earned), str(reason)] if reason.strip():
                verdicts.append(Verdict(earned, reason))
            case _:
                raise CourseError(
                    f'{place}: write verdict {number} as [true, "why"] or [false, "why not"]'
                )
    if len(verdicts) != items:
        raise CourseError(
            f"{place}: it has {counted(len(verdicts), 'verdict')}, "
            f"but the rubric has {counted(items, 'item')}"
        )
    return Answer(table["text"], verdicts)


class SampleView(TaskView):
    """One answer at a time. Tick the items that it earns, and then see each verdict's reason."""

    def __init__(self, sample: Sample) -> None:
        self._sample = sample
        self._at = 0
        self._ticked: list[set[int]] = [set() for _ in sample.answers]  # items, from 1
        self._marked = 0  # how many answers are done, which happens in order
        self._question = Panel("Another question", _parts(sample.intro))
        self._reading = ipywidgets.HTML()
        super().__init__("sample answers", Problem(ask="", why=sample.why), _key(sample))
        self._widget.children = [self._reading, *self._widget.children]
        self._redraw()

    def bookmark(self) -> list[str]:
        """Return the fewest clicks that lead here, however many were made."""
        clicks: list[str] = []
        for index, ticked in enumerate(self._ticked[: self._marked + 1]):
            clicks += [*map(str, sorted(ticked)), *[DONE] * (index < self._marked)]
            clicks += [NEXT] * (index < self._marked and (index < self._at or self._is_over))
        return clicks + [NEXT] * self._at * self._is_over

    @property
    def _is_over(self) -> bool:
        return self._marked == len(self._sample.answers)

    def _on_action(self, action: str) -> None:
        if self._at < self._marked:
            if action == NEXT:
                self._at = (self._at + 1) % len(self._sample.answers)
        elif action == DONE:
            self._marked += 1
            self._sum_up()
        elif action in self._numbers:
            self._ticked[self._at] ^= {int(action)}
        self._redraw()

    @property
    def _numbers(self) -> list[str]:
        return [str(number + 1) for number in range(len(self._sample.rubric))]

    def _agreed(self, index: int) -> int:
        """Return how many items of one answer the student marked as the author did."""
        verdicts = enumerate(self._sample.answers[index].verdicts, 1)
        return sum(verdict.earned == (n in self._ticked[index]) for n, verdict in verdicts)

    def _sum_up(self) -> None:
        agreed = sum(map(self._agreed, range(self._marked)))
        total = self._marked * len(self._sample.rubric)
        self.missed = agreed < total
        if self._is_over:
            self.right = agreed == total
            title = f"You and the marker agree on {agreed} of {total}."
            parts = (self._sample.why, "Now write your own answer, to the exercise's question.")
            self.reply = Panel(title, parts, GOOD if self.right else LOOK)
            self._reply.value = self.reply.html

    @property
    def _answer(self) -> Panel:
        return Panel(f"Answer {LETTERS[self._at]}", _parts(self._sample.answers[self._at].text))

    @property
    def _question_html(self) -> str:
        return f'{self._question.html}<div style="margin-top: 8px">{self._answer.html}</div>'

    def _redraw(self) -> None:
        self._reading.value = self._question_html
        answer = self._sample.answers[self._at]
        rubric = self._sample.rubric
        letter = LETTERS[self._at]
        is_marked = self._at < self._marked
        reasons = [verdict.reason for each in self._sample.answers for verdict in each.verdicts]
        width = 30 + max(width_for(rubric, False) + _REMARK_WIDTH, width_for(reasons, False))
        if is_marked:
            heading = f"Answer {letter} earns {answer.points} of {counted(len(rubric), 'point')}."
            following = LETTERS[(self._at + 1) % len(self._sample.answers)]
            key = _draw_button(f"{'See' if self._is_over else 'Mark'} answer {following}", NEXT)
        else:
            heading = f"Tick each item of the rubric that answer {letter} earns."
            key = _draw_button("That is all", DONE)
        tiles = [
            _draw_item(n, item, n in self._ticked[self._at], verdict if is_marked else None, width)
            for n, (item, verdict) in enumerate(zip(rubric, answer.verdicts, strict=True), 1)
        ]
        board = stacked(caption(heading), *tiles, key)
        shortcuts = {} if is_marked else {number: number for number in self._numbers}
        self._show(board, shortcuts=shortcuts, glide=0)

    def __repr__(self) -> str:
        return "\n\n".join([repr(self._question), repr(self._answer), super().__repr__()])


def _parts(text: str) -> tuple[Part, ...]:
    return tuple(map(as_part, paragraphs_of(text)))


def _key(sample: Sample) -> list[Part]:
    """Return every verdict with its reason, as paragraphs."""
    return [
        f"Answer {letter} {'earns' if verdict.earned else 'does not earn'} item {number}. "
        + verdict.reason
        for letter, answer in zip(LETTERS, sample.answers, strict=False)
        for number, verdict in enumerate(answer.verdicts, 1)
    ]


def _draw_item(
    number: int, item: str, is_ticked: bool, verdict: Verdict | None, width: float
) -> Picture:
    """Draw an item with its box. It can be clicked until it has a `verdict`."""
    words = draw_text(item.replace("`", ""), is_code=False)
    body = box(10, 7, 16, 16, PALE if is_ticked else "none", stroke=PALE, rx=3)
    body += label("✓", 18, 20, 14, INK, font_weight=700) if is_ticked else ""
    body += moved(words.body, 24, -5)
    height = words.height - 10
    text = f"{number} [{'x' if is_ticked else ' '}] {words.text}"
    edge: dict[str, object] = {"data_glow": ""}
    if verdict:
        agrees = verdict.earned == is_ticked
        remark = _REMARKS[verdict.earned, agrees]
        reason = draw_text(verdict.reason.replace("`", ""), is_code=False)
        color = verdict_color(agrees)
        body += label(remark, width - 10, 20, 14, color, text_anchor="end", font_weight=700)
        body += moved(reason.body, 24, height - 15, opacity=0.8, font_style="italic")
        height += reason.height - 20
        text += f"\n      {remark} {verdict.reason}"
        edge = {} if agrees else {"stroke": color, "stroke_width": 2}
    tile = box(0, 0, width, height, SHADE, **edge) + body
    if not verdict:
        pressed = str(is_ticked).lower()
        tile = button(tile, str(number), words.text, data_id=number, aria_pressed=pressed)
    body = label(number, 24, 20, 13, DIM) + moved(tile, 40, 0)
    return Picture(body, width + 54, height + 4, text)


def _draw_button(words: str, action: str) -> Picture:
    """Every such button has one id, so the focus stays on it when its words change."""
    tile = box(40, 4, 140, 30, DIM, data_glow="") + label(words, 110, 24, 15, INK)
    return Picture(button(tile, action, words, data_id="button"), 194, 44, words)

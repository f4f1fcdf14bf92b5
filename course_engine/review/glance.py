"""The whole course in one table, with what to do next."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from urllib.parse import quote

from IPython.display import display

from course_engine.checking.check_button import file_button
from course_engine.checking.feedback import LOOK, Link, Panel, as_html
from course_engine.practice.keeping import Keeper
from course_engine.review.progress import SavedExercise, State, Topic, topics_in
from course_engine.support.practice_record import student_folder
from course_engine.support.text import printable, table

_HEADINGS = "Topic", "Tasks right", "Drills right", "Points", "Written", "What is left"
_MOST_NAMED = 3
_TABLE = "margin: 8px 0; font-size: inherit; table-layout: auto"
_CELL = "text-align: left; height: 2.2em; padding: 0 18px 0 6px"


def at_a_glance() -> None:
    """Show your points in each saved exercise, and what to do next."""
    keeper = Keeper()
    topics = topics_in(student_folder(), keeper.read())
    if keeper.problem:
        display(Panel(keeper.problem, color=LOOK))
    if not any(topic.is_begun or (topic.exercise and topic.exercise.problem) for topic in topics):
        advice = "Once you have tried a practice task or saved an answer, your progress shows here."
        display(Panel("You have not begun yet.", (advice,)))
        return
    display(Glance(topics))
    for exercise in (topic.exercise for topic in topics):
        if keeper.is_keeping and exercise and exercise.ids(State.UNCHECKED):
            display(file_button(exercise.path))


@dataclass(frozen=True, repr=False)
class Glance:
    """A row for each topic."""

    topics: Sequence[Topic]

    def __repr__(self) -> str:
        return printable(f"{self._advice}\n\n{table([_HEADINGS, *map(_row, self.topics)])}")

    def _repr_html_(self) -> str:
        rows = ["".join(f'<th style="{_CELL}">{heading}</th>' for heading in _HEADINGS)]
        for topic in self.topics:
            name, tasks, drills, points, written, left = _row(topic)
            exercise = topic.exercise.path if topic.exercise else None
            cells = [_link(name, topic.lesson), _link(tasks), _link(drills)]
            cells += [_link(points, exercise), _link(written), as_html(left)]
            rows.append("".join(f'<td style="{_CELL}">{cell}</td>' for cell in cells))
        body = "".join(f"<tr>{row}</tr>" for row in rows)
        return f'<b>{as_html(self._advice)}</b><table style="{_TABLE}">{body}</table>'

    @property
    def _advice(self) -> str:
        """What to do now: finish the furthest topic that is under way, go on, or else go back."""
        ranks = [(each.is_under_way, each.is_begun, n) for n, each in enumerate(self.topics)]
        *_, furthest = max((rank for rank in ranks if rank[1]), default=(False, False, 0))
        for topic in [*self.topics[furthest:], *self.topics[:furthest]]:
            if left := _left_in(topic):
                words = f"Next, in {_title(topic)}: {left[0].lower()}{left[1:]}"
                return Link(words, _address(_place_of_work(topic)))
        return "You have done the core of everything that has been released."


def _place_of_work(topic: Topic) -> Path:
    """Return the lesson, until its tasks are done or its exercise is begun."""
    exercise = topic.exercise
    is_reading = not topic.is_begun or topic.tasks_right < len(topic.tasks)
    if topic.lesson and (exercise is None or (is_reading and not exercise.answers)):
        return topic.lesson
    assert exercise
    return exercise.path


def _row(topic: Topic) -> tuple[str, str, str, str, str, str]:
    exercise = topic.exercise
    tasks = f"{topic.tasks_right} of {len(topic.tasks)}" if topic.tasks else ""
    drills = f"{topic.drills_right} of {len(topic.drills)}" if topic.drills else ""
    answers = exercise.answers if exercise else ()
    checked = [each for each in answers if each.question.check]
    written = [each.state == State.DONE for each in answers if not each.question.check]
    points = "not begun" if exercise and not exercise.problem else ""
    if checked:
        possible = sum(each.question.points for each in checked)
        least = "at least " if exercise and exercise.ids(State.UNCHECKED) else ""
        points = f"{least}{sum(each.points for each in checked)} of {possible}"
    left = _left_in(topic) or _stretch_in(exercise) or "Done."
    is_ahead = not topic.is_begun and not (exercise and exercise.problem)
    count = f"{sum(written)} of {len(written)}" if written else ""
    return _title(topic), tasks, drills, points, count, "" if is_ahead else left


def _left_in(topic: Topic) -> str:
    """Return the next thing to do in a topic's core, or "" if there is none."""
    exercise = topic.exercise
    if exercise and exercise.problem:
        return f"Mend the file. {exercise.problem}."
    if exercise and exercise.answers:
        for verb, state in ("Check", State.UNCHECKED), ("Mend", State.FAILING):
            if ids := exercise.ids(state, core=True):
                return f"{verb} {_named(ids)}."
        ids = exercise.ids(State.BLANK, core=True)
        return f"Answer {_named(ids)}." if ids else ""
    if topic.lesson and not topic.is_begun:
        return "Read the lesson."
    if topic.tasks_right < len(topic.tasks):
        return "Finish the lesson's practice tasks."
    return "Begin the exercises." if exercise else ""


def _stretch_in(exercise: SavedExercise | None) -> str:
    answers = exercise.answers if exercise else ()
    ids = [each.question.id for each in answers if each.state != State.DONE]
    return f"Only the stretch: {_named(ids)}." if ids else ""


def _named(ids: Sequence[str]) -> str:
    more = f" and {len(ids) - _MOST_NAMED} more" if ids[_MOST_NAMED:] else ""
    return ", ".join(f"`{id}`" for id in ids[:_MOST_NAMED]) + more


def _title(topic: Topic) -> str:
    number, _, words = topic.name.replace("_", " ").partition(" ")
    return f"{number} {words.capitalize()}"


def _link(words: str, notebook: Path | None = None) -> str:
    text = escape(printable(words)).replace(" ", "\u00a0")
    return f'<a href="{_address(notebook)}">{text}</a>' if notebook else text


def _address(notebook: Path) -> str:
    """Return a link's target, for a notebook in the same folder or the one beside it."""
    return f"../{notebook.parent.name}/{quote(notebook.name)}"

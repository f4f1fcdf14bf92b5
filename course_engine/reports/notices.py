"""Chooses what a command prints: its own rows' problems, and anything that is news.

record/announced.json remembers what has been printed. So a mark that moves between commands, as
after an edit to the policy, is listed by the next one, and no command repeats an earlier week's.
"""

import json
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from course_engine.gradebook.gradebook import Gradebook
from course_engine.gradebook.problems import Problem, ProblemKind
from course_engine.gradebook.returned import has_moved, mark_now
from course_engine.gradebook.rows import Row
from course_engine.gradebook.unplaced import notices_of
from course_engine.record.folder import locked
from course_engine.record.record import digest
from course_engine.record.stored import Misshapen, parse_object
from course_engine.support.files import write_whole

_MOVES = (ProblemKind.MOVED, ProblemKind.FALL)


def announce(
    book: Gradebook, rows: Collection[Row] = (), exercises: Collection[str] = (), holds: bool = True
) -> list[str]:
    """Return the lines to print, and remember them.

    `rows` have all of their problems listed, and `exercises` all of their notices. Without
    `holds`, new holds count as announced, for a command that says more about them itself.
    """
    path = book.record.folder / "record" / "announced.json"
    own = set(rows)
    now: dict[str, str] = {}
    lines = []
    with locked(book.record.folder, "notices"):
        before = _read(path)
        for row in book.rows:
            key = f"{row.person.key} {row.exercise}"
            state = _state(row)
            now |= {f"{part} {key}": value for part, value in state.items() if value}
            news = {part for part in state if before.get(f"{part} {key}", "") != state[part]}
            if not state["mark"] and not before.get(f"mark {key}", "").startswith(_returned(row)):
                news.discard("mark")  # it has not moved back, but has been sent
            if text := _about(row, news if holds else news - {"holds"}, row in own):
                which = f", {row.exercise}" if len(book.exercises) > 1 and row.exercise else ""
                lines.append(f"{row.student}{which}: {text}")
        for exercise, text in notices_of(book):
            now[digest(text)] = exercise
            if exercise in exercises or digest(text) not in before:
                lines.append(text)
        if now != before:
            write_whole(path, json.dumps(now))
    return lines


def _state(row: Row) -> dict[str, str]:
    """Return what is news when it changes: how the mark has moved, and what holds the row."""
    moved = ""
    if row.returned and has_moved(row):
        moved = f"{_returned(row)} {mark_now(row)} {row.has(ProblemKind.FALL)}"
    holds = sorted(f"{p.kind} {p.code}" for p in row.held_by() if p.kind not in _MOVES)
    return {"mark": moved, "holds": " ".join(holds)}


def _returned(row: Row) -> str:
    return f"{row.returned.total}/{row.returned.maximum}:" if row.returned else ":"


def _about(row: Row, news: set[str], is_own: bool) -> str:
    def is_shown(problem: Problem) -> bool:
        if problem.kind in _MOVES or (problem.kind == ProblemKind.RESULT and not row.result):
            return is_own or "mark" in news
        return is_own or (problem.holds and "holds" in news)

    problems = [problem for problem in row.problems if is_shown(problem)]
    problems.sort(key=lambda problem: (problem.kind not in _MOVES, not problem.needs_review))
    texts = [str(problem) for problem in problems]
    if "mark" in news and row.returned and not has_moved(row):
        texts.insert(0, f"The mark is {mark_now(row)} again, as it was returned.")
    return " ".join(texts)


def _read(path: Path) -> dict[str, str]:
    """Return what has been printed. If the file is lost, some lines are just printed again."""
    with suppress(FileNotFoundError, Misshapen):
        return {key: str(value) for key, value in parse_object(path.read_bytes()).items()}
    return {}

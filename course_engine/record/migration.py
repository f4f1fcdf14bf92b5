"""Reads formats 1 and 2. No other module knows how they differ from today's.

class.json is rewritten by the first command that opens it. Results, work and lines of the journal
stay on disk as they were written, so a folder of any format may hold old ones, and they are
converted whenever they are read. The data may be damaged, so nothing here assumes its shape.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from math import isfinite

from course_engine.checking.exercise import exercise_called
from course_engine.notebook.reading import Json, Notebook
from course_engine.notebook.written import written_in
from course_engine.platforms.class_sheet import Standing
from course_engine.platforms.identity import Doubt, Person, team_name
from course_engine.record.decisions import Decision, DecisionKind, Subject
from course_engine.record.stored import Misshapen, from_stored, handin_from
from course_engine.submissions.assignments import by_download, done_by_half
from course_engine.submissions.handin import Handin


def upgrade_class(data: Json) -> None:
    """Add to the content of class.json whatever an older format left out of its outlines."""
    exercises = data.get("exercises")
    for name, outline in exercises.items() if isinstance(exercises, dict) else []:
        if not isinstance(outline, dict):
            continue
        outline.setdefault("seed", data.get("seed"))
        outline.setdefault("handout", "")
        questions = outline.get("questions")
        for question in questions if isinstance(questions, list) else []:
            if isinstance(question, dict):
                _upgrade_question(name, question)


def _upgrade_question(exercise: str, question: Json) -> None:
    if not question.get("guide"):  # format 2 gave every question one, if only an empty one
        question["guide"] = None
    if "stretch" not in question:  # format 1 did not say
        today = exercise_called(exercise)
        known = today.questions.get(str(question.get("id"))) if today else None
        question["stretch"] = bool(known and known.stretch)


def read_handin(stored: Json) -> Handin:
    """Return a hand-in of any format. Format 1 recorded neither its entry nor any doubt."""
    handin = handin_from(stored)
    owner = handin.owner
    if "entry" in stored or not owner.platform:
        return handin
    sign = re.compile(rf"_{re.escape(owner.id)}_|_assignsubmission_")
    entry = next(filter(sign.search, handin.upload.file.split("/")), "")
    doubt = Doubt.ANONYMOUS if owner.student == f"anon_{owner.id}" else Doubt.NONE
    return replace(handin, owner=replace(owner, entry=entry, doubt=doubt))


def with_assignments(handins: list[Handin]) -> list[Handin]:
    """Label each file so that it counts as it did: for its own exercise, unless it came along.

    It came along if its student also handed in the download's exercise, and its own earlier one
    has had downloads of its own.
    """
    runs = defaultdict(list)
    for handin in handins:
        runs[handin.arrival].append(handin)
    downloads = [each for files in runs.values() for each in by_download(files).items()]
    sizes: Counter[str] = Counter()
    for place, files in downloads:
        if place:
            sizes[max(done_by_half(files), default="")] += len(_students(files))
    labels = {}
    for place, files in downloads:
        common = done_by_half(files)
        wanted = max(common, default="")
        size = len(_students(files))
        did_it = _students([handin for handin in files if handin.reading.exercise == wanted])
        names = {handin.reading.exercise for handin in files if place}
        old = {name for name in names if name < wanted and 2 * sizes[name] >= size}
        usual = tuple(name for name in common if name not in old)
        for handin in files:
            exercise = handin.reading.exercise
            came_along = (
                exercise in old and handin.owner.key in did_it and not handin.owner.assigned
            )
            labels[handin] = usual if came_along or exercise in ("", *usual) else (exercise,)
    return [replace(handin, assignment=labels[handin]) for handin in handins]


def _students(handins: list[Handin]) -> set[str]:
    return {h.owner.key for h in handins if h.reading.exercise and not h.reading.untouched}


def with_runs(standings: dict[str, Standing], last_run: int) -> dict[str, Standing]:
    """Date what Moodle's worksheets said, so that it holds for all the work that is there."""
    return {key: replace(standing, run=last_run) for key, standing in standings.items()}


def without_placeholders(people: list[Person]) -> list[Person]:
    """Take people out of groups such as "NA", which the older formats took for teams."""
    return [replace(person, group=team_name(person.group)) for person in people]


def upgrade_work(data: Json) -> Json:
    """Return a stored notebook in today's format. Format 1 kept only its cells."""
    cells = data.get("cells")
    no_pictures: list[object] = [[] for _ in cells] if isinstance(cells, list) else []
    return {"attached": no_pictures, "lines": "", **data}


def upgrade_result(data: Json, exercise: str, work: Callable[[], Notebook | None]) -> Json:
    """Return a stored result in today's format. `work` reads the notebook, if that is needed."""
    data.setdefault("checks", data.get("version"))
    written = data.get("written")
    if "places" in data or not isinstance(written, dict):
        return data
    data["places"] = {}
    # Format 1 looked for a written answer only in its own cell.
    blank = [id for id, text in written.items() if not text]
    if blank and (notebook := work()):
        found = written_in(notebook, exercise, list(written), [])
        written |= {id: found.texts[id] for id in blank}
        data |= {"places": found.stored()["places"], "pictures": found.pictures}
    return data


@dataclass(frozen=True)
class _FirstLine:
    """A line of the journal in format 1."""

    kind: DecisionKind
    exercise: str
    question: str
    points: float | None
    student: str | None = None
    comment: str = ""
    of: str = ""
    at: str = ""


def is_old_line(stored: Json) -> bool:
    return not stored.keys() & {"id", "salt"}


def old_decisions(stored: Json) -> list[Decision]:
    """Return the decisions on a line of format 1, without ids. A mark and its comment are two."""
    line = from_stored(stored, _FirstLine)
    is_for_everyone = line.kind == DecisionKind.WEIGHT
    if not (line.exercise and line.question) or bool(line.student) == is_for_everyone:
        raise Misshapen("a field is missing")
    if line.points is not None and not (isfinite(line.points) and line.points >= 0):
        raise Misshapen("its points are impossible")
    subject = Subject(line.kind, line.student or "", line.exercise, line.question)
    decision = Decision(subject, line.points, line.comment, of=line.of, at=line.at)
    if line.kind != DecisionKind.MARK:
        return [decision]
    comment = replace(decision, subject=subject._replace(kind=DecisionKind.COMMENT), points=None)
    return [replace(decision, comment=""), comment]


def with_ids(decisions: list[Decision]) -> list[Decision]:
    """Give an id to each decision of format 1, in which a line replaces all that came before it."""
    if all(decision.id for decision in decisions):
        return decisions
    in_force: dict[Subject, list[str]] = defaultdict(list)
    repeats: Counter[str] = Counter()
    found = []
    for decision in decisions:
        before = in_force[decision.subject]
        if not decision.id:
            repeats[decision.line] += 1
            salt = str(repeats[decision.line])
            decision = replace(decision, replaces=before, salt=salt).with_id()
        left = [id for id in before if id not in decision.replaces]
        in_force[decision.subject] = [*left, decision.id]
        found.append(decision)
    return found

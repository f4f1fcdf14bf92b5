"""Ten minutes of mixed questions: first what was missed, and then what has gone longest unseen."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import cycle
from random import Random

from course_engine.checking.feedback import Panel
from course_engine.course import new_seed
from course_engine.practice.drills import Drill
from course_engine.practice.keeping import Keeper
from course_engine.practice.series import Round, Rounds
from course_engine.review.progress import Topic, topics_in
from course_engine.support.practice_record import Entry, PracticeRecord, student_folder

MINUTES = 10
_NAME = "the review"  # among the record's tasks
_ONE_SITTING = timedelta(hours=12)
_ADVICE = {
    False: "That is enough for today. Come back on another day, and see what has stayed with you.",
    True: "That is enough for today. What you missed comes first next time, with other cards.",
}


def review() -> object:
    """Show about ten minutes of questions, from the lessons that you have begun."""
    keeper = Keeper()
    topics = [topic for topic in topics_in(student_folder(), keeper.read()) if topic.is_begun]
    if not any(topic.drills for topic in topics):
        advice = keeper.problem or "Try a practice task in a lesson, and then run this cell again."
        return Panel("There is nothing to review yet.", (advice,))

    known = {drill.name: drill for topic in topics for drill in topic.drills}
    plan, done = _unfinished(keeper.read(), known)

    def rounds() -> Iterator[Round]:
        nonlocal plan
        questions = plan or [(d, new_seed()) for d in due_drills(topics, keeper.read(), Random())]
        plan = []
        for number, (drill, seed) in enumerate(questions, 1):
            keeper.note(_NAME, [str(number - 1), *(f"{d.name} {n}" for d, n in questions)])
            lesson = drill.lesson.partition("_")[0]
            heading = f"{number} of {len(questions)}, from lesson {lesson}: {drill.title}"
            yield heading, partial(keeper.drill, drill, seed)
        keeper.note(_NAME, [])

    return Rounds(rounds, _ADVICE, done)


def _unfinished(
    record: PracticeRecord, known: Mapping[str, Drill]
) -> tuple[list[tuple[Drill, int]], int]:
    """Return the drills and seeds of a review that was left today, and how many were done."""
    entry = record.tasks.get(_NAME)
    if entry and datetime.now(UTC) - datetime.fromisoformat(entry.at) < _ONE_SITTING:
        with suppress(KeyError, ValueError):  # it was finished, or a drill has gone
            done, *questions = entry.work
            plan = [(known[name], int(seed)) for name, seed in map(str.split, questions)]
            return plan, max(0, min(int(done), len(plan) - 1))
    return [], 0


def due_drills(topics: Sequence[Topic], record: PracticeRecord, rng: Random) -> list[Drill]:
    """Return the drills for one review, in order. With few drills, some come twice."""
    latest = _latest_tries(topics, record)
    drills = [drill for topic in topics for drill in topic.drills]
    rng.shuffle(drills)
    # Among drills never seen, each skill and each lesson comes once before any comes twice.
    turns: dict[str, tuple[int, int]] = {}
    taken: Counter[object] = Counter()
    for drill in (each for each in drills if each.name not in latest):
        skill_turn = taken[drill.lesson, drill.skill]
        turns[drill.name] = skill_turn, taken[drill.lesson, skill_turn]
        taken.update([(drill.lesson, drill.skill), (drill.lesson, skill_turn)])

    def urgency(drill: Drill) -> tuple[bool, str, tuple[int, int]]:
        entry = latest.get(drill.name)
        return (not entry.missed, entry.at, (0, 0)) if entry else (True, "", turns[drill.name])

    chosen: list[Drill] = []
    for drill in cycle(sorted(drills, key=urgency)):
        if sum(each.minutes for each in chosen) + drill.minutes / 2 > MINUTES:
            break
        chosen.append(drill)
    return chosen


def _latest_tries(topics: Sequence[Topic], record: PracticeRecord) -> dict[str, Entry]:
    """Return each drill's latest try. A missed task counts as a try at its drill."""
    latest = dict(record.drills)
    for task in (task for topic in topics for task in topic.tasks):
        entry = record.tasks.get(task.name)
        other = latest.get(task.drill)
        if entry and entry.missed and (other is None or other.at < entry.at):
            latest[task.drill] = entry
    return latest

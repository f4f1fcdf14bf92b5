"""Remembers the marks that exports sent, says why one has moved, and holds one that has fallen."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from course_engine.gradebook.describe_files import late_work_key
from course_engine.gradebook.problems import Problem, ProblemKind, code_of, command
from course_engine.gradebook.rows import ReturnedMark, Row, Score, format_points
from course_engine.record.decisions import Decision, DecisionKind, Subject
from course_engine.record.journal import Journal
from course_engine.record.record import Record
from course_engine.record.stored import from_stored, to_stored

_ROUNDING = 0.005  # marks are sent to two decimals
_MOST_REASONS = 6
_DECISIONS = {
    DecisionKind.MARK: "marked",
    DecisionKind.OVERRIDE: "overridden",
    DecisionKind.WEIGHT: "weighted",
    DecisionKind.ITEM: "an item's points changed",
    DecisionKind.RESCALE: "rescaled",
    DecisionKind.CHECKOFF: "marked",
}


def snapshot(journal: Journal, row: Row, automatic: bool) -> ReturnedMark | None:
    """Return the row's mark as it would be sent, or None if it has none."""
    total = row.total(automatic)
    if total is None:
        return None
    decisions = [each for score in row.scores for each in score.decisions]
    decisions += () if automatic else row.checkoff.decisions
    decisions += _choices(journal, row, [row.owner.key, *row.other_keys]) + _totals(journal, row)
    return ReturnedMark(
        total=total,
        maximum=row.maximum(automatic),
        automatic=automatic,
        student=row.student,
        owner=row.owner.key,
        work=row.work,
        checks=_checks(row),
        penalty=row.policy.penalty,
        handed_in=row.policy.handed_in,
        added_up=row.added_up(automatic),
        parts=_parts(row, automatic),
        seen=sorted({decision.id for decision in decisions}),
    )


def as_decision(row: Row, mark: ReturnedMark, sent_in: str) -> Decision:
    subject = Subject(DecisionKind.RETURNED, row.own_key, row.exercise)
    return Decision(subject, comment=sent_in, details=to_stored(mark))


def last_returned(journal: Journal, subject: Subject) -> ReturnedMark | None:
    sent = journal.in_force(subject)
    return from_stored(sent[-1].details, ReturnedMark) if sent else None


def returned_works(journal: Journal) -> set[str]:
    """Return the hash of each piece of work whose mark has been sent."""
    marks = (last_returned(journal, subject) for subject in journal.subjects(DecisionKind.RETURNED))
    return {mark.work for mark in marks if mark and mark.work}


def has_moved(row: Row) -> bool:
    was = row.returned
    return bool(was and mark_now(row) != _out_of(was.total, was.maximum))


def mark_now(row: Row) -> str:
    """Return such as "11 of 25", counting what the returned mark counted."""
    automatic = bool(row.returned and row.returned.automatic)
    return _out_of(row.total(automatic), row.maximum(automatic))


def match_returned(journal: Journal, rows: Sequence[Row]) -> list[tuple[str, ReturnedMark]]:
    """Give each row its returned mark. Return, with their exercises, those that have no row."""
    subjects = {Subject(DecisionKind.RETURNED, row.own_key, row.exercise): row for row in rows}
    orphans = defaultdict(list)
    for subject in journal.subjects(DecisionKind.RETURNED):
        mark = last_returned(journal, subject)
        if subject in subjects:
            subjects[subject].returned = mark
        elif mark:
            orphans[subject.exercise, mark.owner].append(mark)
    # A student's key changes when a roster is first given, but that of their work does not.
    followed = set()
    for row in rows if orphans else []:
        for key in row.owner.key, *row.other_keys:
            marks = orphans.get((row.exercise, key), [])
            if len(marks) == 1 and not _has_changed_hands(journal, row, marks[0]):
                row.returned = row.returned or marks[0]
                followed.add((row.exercise, key))
    return [(key[0], m) for key, marks in orphans.items() if key not in followed for m in marks]


def _has_changed_hands(journal: Journal, row: Row, was: ReturnedMark) -> bool:
    given = journal.in_force(Subject(DecisionKind.OWNER, was.owner, row.exercise))
    is_renamed = was.student not in (row.person.name, row.student)
    return is_renamed and any(decision.id not in was.seen for decision in given)


def doubt_reused_time(record: Record, row: Row) -> None:
    """Hold new work whose time in the policy is the one by which other work was returned."""
    was = row.returned
    time = row.policy.handed_in
    is_new = was and row.work != was.work and (row.handin.is_late_work or not row.owner.assigned)
    if was and is_new and row.work and time and time == was.handed_in:
        text = f"The policy's handed_in, {time}, was for an earlier attempt."
        row.hold(record, ProblemKind.TIME, text, "Correct it, or to use it again", [row.work, time])


def flag_move(record: Record, journal: Journal, row: Row, accepted: Collection[str]) -> None:
    """Add a problem to the row if its returned mark has moved. A fall that nobody chose holds it.

    `accepted` has the codes of the falls that people have accepted.
    """
    was = row.returned
    if was is None or not has_moved(row):
        return
    change = _explain(journal, row, was)
    reasons = change.reasons[:_MOST_REASONS]
    if len(change.reasons) > _MOST_REASONS:
        reasons.append("and more")
    what = "automatic mark" if was.automatic else "mark"
    before = _out_of(was.total, was.maximum)
    text = f"The returned {what} moves from {before} to {mark_now(row)}: {'; '.join(reasons)}."
    shortfall = _shortfall(row, was, change)
    code = code_of(row.person.key, row.exercise, before, was.work, format_points(shortfall))
    if shortfall > _ROUNDING and code not in accepted:
        accept = command(record, "accept", code)
        remedy = f"It is held. Accept that with `{accept}`, or add --keep for the returned mark."
        row.problems.append(Problem(ProblemKind.FALL, text, remedy, code))
    elif row.has_mark():
        is_ready = row.total(was.automatic) is not None and not row.held_by(was.automatic)
        row.flag(ProblemKind.MOVED, text, "The next export sends it." if is_ready else "")
    else:
        row.flag(ProblemKind.MOVED, text, "No export clears a mark, so do that on the platform.")


@dataclass
class _Change:
    """Why a mark has moved. `total` and `maximum` are as if only decisions had moved it."""

    total: float
    maximum: float
    is_decided: bool = False  # a person chose the work, or set the whole total
    reasons: list[str] = field(default_factory=list)


def _shortfall(row: Row, was: ReturnedMark, change: _Change) -> float:
    """Return the points by which the mark has fallen with no decision behind it."""
    now = row.total(was.automatic)
    if now is None:
        return 0 if change.is_decided or row.has_mark(was.automatic) else was.total
    expected = (was,) if change.is_decided else (was, change)
    shares = [each.total / each.maximum for each in expected if each.maximum]
    fall = min(shares, default=0) * row.maximum(was.automatic) - now
    return min(fall, _lost_to_policy(row, was)) if change.is_decided else fall


def _lost_to_policy(row: Row, was: ReturnedMark) -> float:
    """Return the points that sheets and lateness have taken, whichever file was chosen."""
    if row.given_total:
        return 0
    lost = 0.0
    for sheet in () if was.automatic else row.sheets:
        before, _ = was.parts.get(sheet_part(sheet.column), [0, 0])
        if not _checked_off_since(row, was, sheet_part(sheet.column)):
            lost += max(0, before - (sheet.points or 0))
    if row.owner.key == was.owner and not row.handin.is_late_work:  # else its lateness came with it
        out_of = row.out_of(False if was.automatic else None)
        lost += max(0, row.policy.penalty - was.penalty) * out_of
    return lost


def sheet_part(column: str) -> str:
    """Return the name under which a returned mark keeps a sheet's points."""
    return f"the sheet {column}"


def _checked_off_since(row: Row, was: ReturnedMark, part: str) -> list[Decision]:
    """Return the checkoff's new decisions, if `part` is its line and is worth what it was."""
    line = row.checkoff.line
    if not line or part != sheet_part(line.column) or was.parts.get(part, [])[1:] != [line.out_of]:
        return []
    return [each for each in row.checkoff.decisions if each.id not in was.seen]


def _explain(journal: Journal, row: Row, was: ReturnedMark) -> _Change:
    """Return why the row's mark differs from the returned one, and how much people decided."""
    change = _Change(was.total, was.maximum)
    seen = set(was.seen)
    if totals := [each for each in _totals(journal, row) if each.id not in seen]:
        verb = "set the total" if row.given_total else "took back the total that was set"
        change.reasons.append(f"{_names(totals)} {verb}")
        change.is_decided = bool(row.given_total) or was.added_up is None
        change.total = was.added_up or 0
    parts = _parts(row, was.automatic)
    is_rerun = bool(row.result and was.checks) and _checks(row) != was.checks
    if row.work != was.work:
        choices = _choices(journal, row, [row.owner.key, *row.other_keys, was.owner])
        choices = [c for c in choices if c.id not in seen and int(c.of) >= row.handin.arrival]
        change.is_decided |= bool(choices or row.owner.assigned) and not is_rerun
        words = f"other work counts, {row.handin.upload.file}" if row.work else "no work counts now"
        change.reasons.append(words + (f" (chosen by {_names(choices)})" if choices else ""))
    if not row.has_mark(was.automatic):
        change.is_decided |= not was.work and _is_taken_back(journal, row, seen)
        change.reasons = change.reasons or ["the mark that it rested on has gone"]
        return change
    if row.work and not row.result:
        change.reasons.append("it is not graded yet")
        return change
    scores = {score.question: score for score in row.scores}
    names = [n for n in was.parts | parts if _text(was.parts.get(n)) != _text(parts.get(n))]
    if is_rerun and any(name not in scores or not scores[name].written for name in names):
        change.reasons.append("it was run with other checks or another seed")
    is_same_run = not is_rerun and row.work == was.work
    for name in names:
        score = scores.get(name)
        new = [each for each in score.decisions if each.id not in seen] if score else []
        if score and new and score.points is not None:
            _apply_decisions(change, was, score, new, is_same_run)
        if checked_off := _checked_off_since(row, was, name):
            change.total += parts.get(name, was.parts[name])[0] - was.parts[name][0]
        is_checkoff = row.checkoff.line and name == sheet_part(row.checkoff.line.column)
        title = "the checkoff" if is_checkoff else name
        before, now = was.parts.get(name), parts.get(name)
        is_waiting = bool(is_checkoff or (score and score.out_of))
        change.reasons.append(_about_part(title, before, now, is_waiting, new or checked_off))
    if row.policy.penalty != was.penalty:
        percents = f"{100 * was.penalty:g}% to {100 * row.policy.penalty:g}%"
        change.reasons.append(f"the late penalty went from {percents}")
    if not change.reasons:
        is_stretch = row.maximum(was.automatic) != was.maximum
        change.reasons.append(
            "the policy counts it differently"
            if is_stretch
            else "this release works it out differently"
        )
    return change


def _apply_decisions(
    change: _Change, was: ReturnedMark, score: Score, new: list[Decision], is_same_run: bool
) -> None:
    """Move the expected mark by as much of one question's change as people decided."""
    points, out_of = was.parts.get(score.question, [0, 0])
    is_weighted = any(each.subject.kind == DecisionKind.WEIGHT for each in new)
    is_marked = any(each.subject.kind != DecisionKind.WEIGHT for each in new)
    weight = score.out_of if is_weighted or is_marked else out_of
    if not out_of or (is_marked and (score.overridden or score.written or is_same_run)):
        expected = score.points or 0
    else:
        expected = points * weight / out_of
    grown = 0 if score.extra else weight - out_of
    change.total += expected - points - was.penalty * grown
    change.maximum += grown


def _about_part(
    name: str,
    before: list[float] | None,
    now: list[float] | None,
    is_waiting: bool,
    new: list[Decision],
) -> str:
    how = ", ".join(dict.fromkeys(_DECISIONS[DecisionKind(each.subject.kind)] for each in new))
    who = f" ({how} by {_names(new)})" if new else ""
    if now is None:
        return f"{name} {'has no mark now' if is_waiting else 'is not counted now'}{who}"
    if before is None:
        return f"{name} now counts, as {_text(now)}{who}"
    if before[1] == now[1]:
        return f"{name} went from {format_points(before[0])} to {format_points(now[0])}{who}"
    return f"{name} went from {_text(before)} to {_text(now)}{who}"


def _is_taken_back(journal: Journal, row: Row, seen: set[str]) -> bool:
    """Return whether somebody has changed the mark of this student, who handed in no work."""
    subjects = [
        subject
        for subject in journal.subjects(DecisionKind.OVERRIDE)
        if subject.student == row.own_key and subject.exercise == row.exercise
    ]
    decisions = [each for subject in subjects for each in journal.in_force(subject)]
    decisions += row.checkoff.decisions if row.checkoff.line else ()
    return any(each.id not in seen for each in [*decisions, *_totals(journal, row)])


def _choices(journal: Journal, row: Row, keys: list[str]) -> list[Decision]:
    """Return the decisions about whose work is whose, and about which file counts."""
    subjects = {
        Subject(k, key, row.exercise)
        for k in (DecisionKind.OWNER, DecisionKind.FILE)
        for key in keys
    }
    subjects.add(Subject(DecisionKind.FILE, late_work_key([row.person]), row.exercise))
    return [each for subject in sorted(subjects) for each in journal.in_force(subject)]


def _totals(journal: Journal, row: Row) -> list[Decision]:
    return journal.in_force(Subject(DecisionKind.TOTAL, row.own_key, row.exercise))


def _parts(row: Row, automatic: bool) -> dict[str, list[float]]:
    scores = (score for score in row.scores if score.out_of and not (automatic and score.written))
    parts = {score.question: (score.points, score.out_of) for score in scores}
    if not automatic:
        parts |= {sheet_part(s.column): (s.points, s.out_of) for s in row.sheets}
    return {name: [points, most] for name, (points, most) in parts.items() if points is not None}


def _checks(row: Row) -> str:
    return f"{row.result.version} {row.result.seed}" if row.result else ""


def _names(decisions: Iterable[Decision]) -> str:
    return " and ".join(dict.fromkeys(each.by or "an unnamed marker" for each in decisions))


def _text(part: list[float] | None) -> str:
    return _out_of(*part) if part else ""


def _out_of(points: float | None, maximum: float) -> str:
    return "no mark" if points is None else f"{format_points(points)} of {format_points(maximum)}"

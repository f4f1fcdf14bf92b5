"""Works out how late a row is, and its late penalty.

The rule is in `days_late` and `penalty_percent`. Its numbers come from [late] in the instructor's
policy file, which policy.py reads, and `Row.adjustments` takes the penalty off the total. The rest
of this module finds when work was handed in. A time that cannot be read never counts as on time.

To count in some other unit than days, also change `_in_words`, and what `_without_a_time` charges
for work that Canvas calls late.
"""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from math import ceil

from course_engine.gradebook.policy import Policy
from course_engine.gradebook.problems import ProblemKind, command
from course_engine.gradebook.rows import Row, RowPolicy
from course_engine.platforms.class_sheet import Standing
from course_engine.platforms.identity import Platform
from course_engine.platforms.table import reader_of
from course_engine.record.record import Record, standing_key
from course_engine.support.text import counted

_ROUNDING = timedelta(hours=1, minutes=1)  # how much Moodle's words can leave out


def days_late(policy: Policy, at: datetime, deadline: datetime) -> int:
    """Return the days or parts of one by which `at` is late. A deadline lasts its whole minute."""
    late = at.replace(second=0, microsecond=0) - deadline
    if late <= timedelta(minutes=policy.grace_minutes):
        return 0
    return ceil(late / timedelta(days=1))


def penalty_percent(policy: Policy, days: int) -> float:
    """Return the late penalty, as a percentage of the notebook's maximum."""
    return min(policy.most_percent, days * policy.percent_a_day)


@dataclass(frozen=True)
class _Lateness:
    days: int = 0
    is_measured: bool = True  # false if all that is known is that it was late
    doubt: str = ""


def standing_of(record: Record, row: Row) -> Standing | None:
    """Return what Moodle's worksheet said of the row's work, if one was given."""
    if row.handin.is_late_work:
        return None
    return record.standings.get(standing_key(row.owner.key, row.exercise))


def is_timed(record: Record, row: Row) -> bool:
    """Return whether a worksheet has timed this very work, and not an earlier attempt."""
    standing = standing_of(record, row)
    if standing is None or standing.is_absent:
        return False
    return row.owner.assigned or row.handin.arrival <= standing.run


def lateness_for(
    policy: Policy, record: Record, row: Row, extension: datetime | None, at: datetime | None
) -> RowPolicy:
    """Return the row's deadline and late penalty, and hold the row if its time is in doubt.

    `extension` and `at` are what the policy gives this student.
    """
    standing = standing_of(record, row)
    due = policy.rules(row.exercise).due
    if due is None:
        says_late = bool(standing and (standing.says_late or standing.seconds_late))
        return RowPolicy(is_late=row.owner.late or says_late)
    if row.owner.extension:
        theirs = policy.local(datetime.fromisoformat(row.owner.extension))
        extension = max(theirs, extension or due)
    deadline = extension or due
    handed_in = f"{at:%Y-%m-%d %H:%M}" if at else ""
    if at is None and row.owner.at:
        at = policy.local(datetime.fromisoformat(row.owner.at))
    if row.is_missing:
        late = _Lateness()
    elif at is not None:
        late = _Lateness(days_late(policy, at, deadline))
    elif standing and not row.owner.late:
        late = _by_moodle(policy, standing, due, extension)
        if not is_timed(record, row):
            late = replace(late, doubt="The worksheet is older than this work, so give a new one.")
    else:
        late = _without_a_time(record, row, has_extension=bool(extension))
    if late.doubt and policy.percent_a_day and row.work:
        advice = "Put the time under handed_in in the policy, or to count it as "
        advice += _in_words(late.days)
        row.hold(record, ProblemKind.TIME, late.doubt, advice, [row.work, late.days])
    percent = penalty_percent(policy, late.days) if row.work else 0
    words = _in_words(late.days)
    if not late.is_measured:
        words = "Late, by a time that is not known, so 1 day"
    return RowPolicy(
        is_late=late.days > 0,
        penalty=percent / 100,
        lateness=f"{words}: {percent:g}% of the notebook's maximum" if percent else "",
        extension=f"{extension:%Y-%m-%d %H:%M}" if extension else "",
        deadline=deadline,
        handed_in=handed_in,
    )


def _in_words(days: int) -> str:
    return f"{counted(days, 'day')} late" if days else "on time"


def _without_a_time(record: Record, row: Row, has_extension: bool) -> _Lateness:
    if row.owner.late:  # which is all that Canvas says
        return _Lateness(days=0 if has_extension else 1, is_measured=False)
    if row.owner.platform == Platform.MOODLE:
        give = command(record, "report", "--roster", "WORKSHEET", "--notebook", row.exercise)
        return _Lateness(doubt=f"Moodle's zip has no times. They come with `{give}`, or an export.")
    if reader_of(row.owner.platform).gives_times and row.owner.entry:
        return _Lateness(doubt="The time in its name could not be read.")
    return _Lateness()


def _by_moodle(
    policy: Policy, standing: Standing, due: datetime, extension: datetime | None
) -> _Lateness:
    """Judge by the worksheet's time and by its status, and doubt them if they differ.

    The status counts from the student's own deadline in Moodle, and may leave out the minutes.
    """
    own = datetime.fromisoformat(standing.deadline) if standing.deadline else None
    if standing.has_extension:
        own = own or extension
    deadline = max(extension or due, own or due) if own else extension or due
    span = timedelta(seconds=standing.seconds_late)
    if standing.is_rounded:  # so "1 day late" is at least a minute more
        span += timedelta(minutes=1)
    by_status = days_late(policy, (own or due) + span, deadline) if span else 0
    if not standing.submitted or (standing.has_extension and own is None):
        doubt = "The worksheet's time could not be read." if standing.is_translated else ""
        return _Lateness(by_status, doubt=doubt)
    at = datetime.fromisoformat(standing.submitted)
    by_clock = days_late(policy, at, deadline)
    if standing.is_translated:
        agree = at >= min(own or due, deadline) if standing.says_late else not by_clock
    else:
        is_near = any(abs(at - start - span) <= _ROUNDING for start in (own or due, deadline))
        agree = by_status == by_clock or (bool(span) and is_near)
    if agree:
        return _Lateness(by_clock)
    doubt = (
        f"The worksheet's time, {at:%Y-%m-%d %H:%M}, does not fit its status. "
        "Moodle's due date or time zone may not be the policy's."
    )
    return _Lateness(by_clock, doubt=doubt)

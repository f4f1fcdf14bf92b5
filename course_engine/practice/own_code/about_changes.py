"""Drafts of questions about what would happen if a line or a condition were taken out."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from course_engine.practice.own_code.changes import Change, changes_to
from course_engine.practice.own_code.giveaways import is_copied
from course_engine.practice.own_code.misreadings import Wrong, is_like, lookalikes
from course_engine.practice.own_code.options import CALL, OPTIONS
from course_engine.practice.own_code.reasons import sentences, why_it_ends
from course_engine.practice.own_code.study import Draft, Study, Table
from course_engine.practice.own_code.subject import CHAIN, Value
from course_engine.practice.own_code.trace import Outcome, Trace
from course_engine.practice.own_code.values import NONE, TRUTH, within
from course_engine.tutor.step_counter import OutOfSteps

_MOST_CHANGES = 6  # that are tried for one question
_PATIENCE = 50  # a run that takes this many times as long is said never to finish


def _short_traces(study: Study) -> list[Trace]:
    traces = study.sound_traces()
    return [each for each in traces if each.is_short and each.outcome and each.outcome.result]


def _shows(trace: Trace, after: Outcome) -> bool:
    """Whether a change shows in the result, or in the argument that the call is there to change.

    A name with no value is too plain a fault to ask about.
    """
    before = trace.outcome
    assert before
    if after.is_lazy:
        return False
    if after.error:
        return not issubclass(after.error, NameError)
    if before.changed:
        return before.shown is not None and after.shown != before.shown
    return after.result != before.result


def _argument(outcome: Outcome) -> str:
    """Return words for all that a procedure is there to change."""
    assert outcome.shown
    return outcome.shown.extent.format(f"the argument `{outcome.changed}`")


def _as_now(trace: Trace) -> str:
    """Return words that say what counts, for a call to be unharmed."""
    assert trace.outcome
    if not trace.outcome.changed:
        return "finish, and return just what they do now"
    if not trace.outcome.shown:
        return "finish with no error"
    return f"finish, and leave {_argument(trace.outcome)} just as they do now"


def _what_comes(trace: Trace, right: Value, is_supposed: bool) -> str:
    """Return a question about how the call ends, which says how much to give."""
    assert trace.outcome
    if trace.outcome.changed:
        verb = "would be" if is_supposed else "is"
        return f"After {trace.call.name}, what {verb} {_argument(trace.outcome)}?"
    ask = f"What {'would' if is_supposed else 'does'} {trace.call.name} return?"
    has_chain = any(each.family == CHAIN for each in within(right))
    return ask + (" For a node, give the whole chain that starts there." if has_chain else "")


def _does(outcome: Outcome) -> str:
    """Return words such as "return `3`"."""
    if outcome.error:
        is_endless = outcome.error is OutOfSteps
        return "never finish" if is_endless else f"raise {outcome.error.__name__}"
    if not outcome.shown:
        return (
            f"leave `{outcome.changed}` different" if outcome.changed else "return something else"
        )
    verb = f"leave `{outcome.changed}` as" if outcome.changed else "return"
    return f"{verb} {outcome.shown.spoken}"


def which_call_fails(study: Study) -> Iterator[Draft]:
    """Which of four calls would go wrong, if a line or a condition were taken out?"""
    traces = _short_traces(study)
    weighted = ((each, weight * _promise(each, traces)) for each, weight in changes_to(study))
    changes = study.shuffled(weighted) if len(traces) >= OPTIONS else []
    for change in changes[:_MOST_CHANGES]:
        after = [(trace, change.outcome(trace)) for trace in traces]
        same = [trace for trace, outcome in after if outcome == trace.outcome]
        broken = [(t, outcome) for t, outcome in after if outcome and _shows(t, outcome)]
        for right, outcome in broken[:3] if len(same) >= OPTIONS - 1 else ():
            if outcome.error is OutOfSteps and change.outcome(right, _PATIENCE) != outcome:
                continue
            yield Draft(
                about=change.site,
                ask=f"Suppose that {change.words}. Three of these calls would still "
                f"{_as_now(right)}. Which one would not?",
                right=Value(right.call.text, CALL),
                wrong=[(Value(each.call.text, CALL), _unharmed(each, change)) for each in same],
                why=_why(change, right, outcome),
                working=_before_and_after(right, outcome),
                sites=[change.site],
                others=[right, *same],
            )


def _why(change: Change, trace: Trace, after: Outcome) -> str:
    ending = f"With the change, the call would {_does(after)}."
    return sentences(change.what_it_undoes(trace), ending)


def _promise(change: Change, traces: Sequence[Trace]) -> float:
    """Return a weight that is greatest if some of the calls come to the change, and some do not."""
    reaching = sum(change.site in trace.visits for trace in traces)
    return 0 if not reaching else 1 if reaching == len(traces) else 4


def _unharmed(trace: Trace, change: Change) -> str:
    if change.site in trace.whole and change.site not in trace.visits:
        return f"That call never comes to this part of line {change.site.line}."
    assert trace.outcome
    if not trace.outcome.shown:
        return "The change makes no difference to that call."
    return f"That call would still {_does(trace.outcome)}."


def _before_and_after(trace: Trace, after: Outcome) -> Table:
    assert trace.outcome
    now = _does(trace.outcome) if trace.outcome.shown else "give its right result"
    rows = [["as it is", now.replace("`", "")], ["changed", _does(after).replace("`", "")]]
    return Table(["", trace.call.source.rpartition("\n")[2]], rows, 1)


def _results(trace: Trace, changes: Sequence[Change]) -> Iterator[tuple[Change, Outcome, Value]]:
    """Yield each change that makes the call give another value, of the sort that it gives now."""
    before = trace.outcome
    for change in changes if before and before.shown else ():
        after = change.outcome(trace)
        if before and before.shown and after and after.shown:
            is_alike = is_like(after.shown, before.shown) and after.shown.family != TRUTH
            if is_alike and after.shown != before.shown:
                yield change, after, after.shown


def _from_other_changes(results: Sequence[tuple[Change, Outcome, Value]]) -> Iterator[Wrong]:
    for change, _, value in results:
        yield value, f"That is what it would give if {change.words}."


def _is_nothing(value: Value) -> bool:
    """Whether it is None, 0 or empty, which is the first guess at what broken code gives."""
    return value == NONE or value.size == 0 or bool(value.rebuilt and not value.items)


def result_if_changed(study: Study) -> Iterator[Draft]:
    """What would the call return, if a line or a condition were taken out?"""
    changes = study.shuffled(changes_to(study))[:_MOST_CHANGES]
    for trace in islice(study.some_traces(), 4):
        if not trace.is_short or not trace.outcome or not (now := trace.outcome.shown):
            continue
        results = list(_results(trace, changes))
        for change, after, right in results:
            yield Draft(
                about=change.site,
                ask=f"Suppose that {change.words}. {_what_comes(trace, right, is_supposed=True)}",
                right=right,
                wrong=chain(
                    [(now, "That is what the code gives as it is, without the change.")],
                    _from_other_changes(results),
                    lookalikes(trace, right, "Follow the changed code one step at a time."),
                ),
                why=_why(change, trace, after),
                is_slight=_is_nothing(right),
                is_given_away=is_copied(trace, right),
                working=_before_and_after(trace, after),
                sites=[change.site],
                trace=trace,
            )


def returned(study: Study) -> Iterator[Draft]:
    """What does the call return, or leave in its argument?"""
    changes = study.shuffled(changes_to(study))[:_MOST_CHANGES]
    for trace in islice(study.some_traces(), 6):
        right = trace.outcome and trace.outcome.shown
        if not trace.is_short or not trace.outcome or not right or right.family == TRUTH:
            continue
        name = trace.outcome.changed
        given = [(value, f"That is `{n}` as it was given.") for n, value in trace.given.items()]
        does = f"leaves `{name}` as" if name else "returns"
        yield Draft(
            about=trace.call,
            ask=_what_comes(trace, right, is_supposed=False),
            right=right,
            wrong=chain(
                _from_other_changes(list(_results(trace, changes))),
                [pair for pair in given if is_like(pair[0], right)],
                lookalikes(trace, right, "Follow the code one step at a time."),
            ),
            why=sentences(
                why_it_ends(trace),
                f"The call {does} {right.spoken}.",
            ),
            working=Table([f"the call {does}"], [[right.text]], 0),
            sites=[],
            trace=trace,
            is_slight=True,  # anyone who has read the exercise could say
            is_given_away=is_copied(trace, right),
        )

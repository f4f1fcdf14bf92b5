"""What a check uses to run an answer and to say what is wrong with it."""

import inspect
import random
import reprlib
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from typing import Any, NoReturn

from course_engine.checking.exact_types import original, plain
from course_engine.checking.feedback import (
    BEFORE_RETRY,
    Blame,
    Cause,
    Code,
    FailureReason,
    LazyPart,
    Part,
    Status,
    quoted,
)
from course_engine.checking.forbidding import Borrowed
from course_engine.checking.observers import Observer, watched
from course_engine.errors.calls import explain_call_by_check
from course_engine.errors.explain import diagnosis, general_advice
from course_engine.guard import Guard, TooLong
from course_engine.support.failures import (
    FAILURES,
    is_refusal_by_solver,
    is_unwritten,
    name_of_error,
    own_lines,
    without_addresses,
)

UNKNOWN = object()  # what a probe gives if the student's code does not return


class CheckStopped(BaseException):
    """Ends a check. Not an Exception, so an answer that a check calls back cannot swallow it."""

    def __init__(self, status: Status, headline: str, parts: Iterable[Part] = ()) -> None:
        self.status = status
        self.headline = headline
        self.parts = tuple(parts)


class Attempt:
    """One run of one check. `rng` is seeded, and grading gives it another seed.

    `explaining` is False while the tutor tries repairs, when nobody will read the feedback.
    """

    def __init__(
        self,
        namespace: dict[str, Any],
        rng: random.Random,
        guard: Guard,
        forbid: Iterable[object] = (),
    ) -> None:
        self.rng = rng
        self.explaining = True
        self._namespace = namespace
        self._guard = guard
        self._forbidden = forbid
        self._earned = 0
        self._is_begun = False
        self._reason = FailureReason.NONE
        self._retry_line: str | Callable[[], str] = ""
        self._crash_advice = ""
        self._slow_advice = ""
        self._given: tuple[LazyPart, ...] = ()
        self._names_asked_for: dict[str, None] = {}
        self._blamed: list[Blame] = []
        self._error: BaseException | None = None
        # What we raised inside the student's latest call, which their code may have caught.
        self._raised_in_call: CheckStopped | Borrowed | None = None
        self._is_watching = True
        self._is_calling = False
        self._doubt = ""

    def get(self, name: str) -> Any:
        """Return what the student called `name`, in types that cannot lie about what they equal."""
        return plain(self._look_up(name))

    def _look_up(self, name: str) -> Any:
        if name not in self._namespace:
            advice = (
                "Run the cell with your answer first, and mend any error that appears under it. "
                "Keep the name that it came with."
            )
            raise CheckStopped(Status.MISSING, f"`{name}` is not defined.", [advice])
        value = self._namespace[name]
        self._names_asked_for[name] = None
        if value is ...:
            self._unwritten([f"`{name}` is still `...`."])
        return value

    def function(self, name: str) -> Callable[..., Any]:
        """Return the student's function or class called `name`."""
        value: Callable[..., Any] = self._look_up(name)
        if not callable(value):
            headline = f"`{name}` is {show(value)}, which cannot be called."
            advice = "Has another cell used that name for something else? Run your answer again."
            raise CheckStopped(Status.WRONG, headline, [advice])
        return value

    def case(
        self, retry: str | Callable[[], str], *given: LazyPart, crash: str = "", slow: str = ""
    ) -> None:
        """Begin a case. If it fails, feedback shows `given`, and `retry` as the line to paste.

        Either may be a function, called only on failure. `crash` is advice for an exception, and
        `slow` for running out of time. A certain explanation takes their place, but not a Cause's.
        """
        self._retry_line = retry
        self._given = given
        self._crash_advice = crash
        self._slow_advice = slow or crash

    def call(
        self,
        function: Callable[..., Any],
        *arguments: object,
        expecting: type[Exception] | tuple[()] = (),
        _observer: Observer | None = None,
    ) -> Any:
        """Run student code. A crash, an endless loop or a forbidden call ends the check.

        An exception of the kind `expecting` is passed on, for the check to catch. The result is
        in types that cannot lie about what they equal, as from `get`.
        """
        try:
            result = self._guard.run(self._plain_result, _observer, function, arguments)
        except Borrowed as borrowed:
            self._error = borrowed
            self._refuse(f"`{borrowed}` from the library")
        except NotImplementedError as error:
            if not is_unwritten(error):
                self._crashed(error)
            self._unwritten([Code("\n".join(own_lines(error.__traceback__)))])
        except expecting:
            raise
        except FAILURES as error:
            is_unentered = isinstance(error, TypeError) and not own_lines(error.__traceback__)
            unfit = (
                explain_call_by_check(original(function), len(arguments)) if is_unentered else ""
            )
            self._crashed(error, unfit)
        self._is_begun = True
        return result

    def _plain_result(
        self, observer: Observer | None, function: Callable[..., Any], arguments: Iterable[object]
    ) -> Any:
        self._raised_in_call = None
        self._is_calling = True
        try:
            return plain(watched(observer, original(function), *map(original, arguments)))
        except _pytests_failure() as failure:
            raise AssertionError(str(failure)).with_traceback(failure.__traceback__) from None
        finally:
            self._is_calling = False
            if self._raised_in_call:  # even if the student's code has caught it
                raise self._raised_in_call

    def _on_forbidden_call(self, name: str) -> None:
        if self._is_calling and self._is_watching:
            self._raised_in_call = Borrowed(name)
            raise self._raised_in_call

    def probe(self, function: Callable[..., Any], *arguments: object) -> Any:
        """Run student code only to confirm a diagnosis. If it fails, the result equals nothing."""
        try:
            with Guard(0.2) as guard:
                return guard.run(lambda: plain(function(*arguments)))
        except (*FAILURES, CheckStopped):
            return UNKNOWN

    def spend(self, steps: int) -> None:
        """Tell the tutor of slow work that the check does itself, a step to a microsecond."""

    def lending(self, **versions: object) -> AbstractContextManager[None]:
        """Within a `with` block, the student's code finds these under their names."""
        return replaced(self._namespace, versions)

    def stop_watching(self) -> None:
        """Allow forbidden calls for the rest of this check."""
        self._is_watching = False

    def doubt(self, reason: str) -> None:
        """Have a person look at this mark before it is uploaded. The points are not changed."""
        self._doubt = reason

    def earn(self, points: int) -> None:
        """Award part of the points now, whatever goes wrong later."""
        self._earned += points
        self._is_begun = True

    def fail(self, headline: str, *parts: LazyPart) -> NoReturn:
        """End the check. `headline` says what is wrong; `parts` show it, and suggest why."""
        self._raised_in_call = CheckStopped(Status.WRONG, headline, self._around(parts))
        raise self._raised_in_call

    def too_costly(self, headline: str, *parts: LazyPart) -> NoReturn:
        """Like `fail`, for a right result that took too much. Debugging will not count."""
        self._reason = FailureReason.COST
        self.fail(headline, *parts)

    def _refuse(self, what: str) -> NoReturn:
        """End the check with no points, because the answer leaves its work to `what`."""
        self._earned = 0
        self._reason = FailureReason.BORROWED
        raise refusal(what) from None

    def _around(self, parts: Iterable[LazyPart]) -> list[Part]:
        """Return `parts` between the case and what follows it: any output, and a line to try."""
        printed = self._guard.printed.rstrip()
        made = [part() if callable(part) else part for part in [*self._given, *parts]]
        self._blamed = [part for part in made if isinstance(part, Blame)]
        around = [part for part in made if part not in ("", Code(""))]
        retry = self._retry()
        for words, text in ("Your code printed:", printed), (BEFORE_RETRY, retry):
            if text:
                around += [words, Code(text)]
        return around

    def _retry(self) -> str:
        return self._retry_line() if callable(self._retry_line) else self._retry_line

    def _unwritten(self, where: list[Part]) -> NoReturn:
        """End the check, because it has reached a blank that the student was to fill."""
        if self._is_begun:
            raise CheckStopped(
                Status.WRONG, "Part of this answer is not written yet.", where
            ) from None
        raise CheckStopped(Status.UNTOUCHED, "Not attempted yet.") from None

    def _crashed(self, error: BaseException, found: str = "") -> NoReturn:
        """End the check, because the student's code raised `error` or ran out of time."""
        found = found or diagnosis(error)
        own = self._slow_advice if isinstance(error, TooLong) else self._crash_advice
        advice = [found, own] if isinstance(own, Cause) else [found or own or general_advice(error)]
        self._error = error
        if not isinstance(error, TooLong):
            if type(error) is NameError:
                self._reason = FailureReason.UNDEFINED_NAME
            headline = f"Your code raised {name_of_error(error)}."
            if is_refusal_by_solver(error):
                headline = "Your code makes something that is not a valid constraint."
            raise CheckStopped(
                Status.WRONG, headline, self._around([quoted(error), *advice])
            ) from None
        self._reason = FailureReason.OUT_OF_TIME
        lines = "\n".join(own_lines(error.__traceback__))
        headline = "Your code did not finish, so it was stopped."
        raise CheckStopped(Status.STOPPED, headline, self._around([Code(lines), *advice])) from None


def _pytests_failure() -> tuple[type[BaseException], ...]:
    """Return what `pytest.fail` raises. It is no Exception, so it would end the check's cell."""
    pytest = sys.modules.get("pytest")
    return (pytest.fail.Exception,) if pytest else ()


def refusal(what: str) -> CheckStopped:
    """Return the verdict on an answer that leaves its work to `what`."""
    advice = "That does the very work that this question asks you to do yourself. "
    advice += (
        "You may use it only for something that you print. Take that call out, and write its "
        "steps yourself."
    )
    cause = Cause("has the library do the work", advice)
    return CheckStopped(Status.WRONG, f"Your answer uses {what}, so it earns nothing.", [cause])


class _Shortener(reprlib.Repr):
    def repr1(self, x: Any, level: int) -> str:
        if inspect.isroutine(routine := original(x)):
            return "<{} {}, not called>".format(*_kind_and_name(routine))
        return super().repr1(x, level)


def _kind_and_name(routine: object) -> tuple[str, str]:
    owner = getattr(routine, "__self__", None)
    kind = "function" if owner is None or inspect.ismodule(owner) else "method"
    return kind, str(getattr(routine, "__name__", "")).strip("<>")


def show(value: object) -> str:
    """Return a short form of any value, as code within a paragraph."""
    if inspect.isroutine(routine := original(value)):
        return "the {} `{}` itself (it was not called)".format(*_kind_and_name(routine))
    shortener = _Shortener()
    shortener.maxlist = shortener.maxtuple = 24
    shortener.maxother = 120
    return "`" + without_addresses(shortener.repr(original(value)))[:200].replace("`", "'") + "`"


@contextmanager
def replaced(namespace: dict[str, Any], supplies: Mapping[str, object]) -> Iterator[None]:
    """Within the block, `namespace` has `supplies` in place of its own values."""
    own = {name: namespace[name] for name in supplies if name in namespace}
    namespace.update(supplies)
    try:
        yield
    finally:
        for name in supplies:
            namespace.pop(name, None)
        namespace.update(own)

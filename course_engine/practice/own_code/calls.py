"""Small calls to trace an answer on. An exercise's are in LIBRARY/practice/calls/NAME.py."""

import importlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from random import Random

from course_engine.checking.question import Question
from course_engine.course import LIBRARY

_PACKAGE = f"{LIBRARY}.practice.calls"
Writer = Callable[[Random], str]


@dataclass(frozen=True)
class Call:
    """Lines of Python that end with a call of the answer, and the names that they may use.

    Each run has its own copy of the `data`. If `is_reasoned`, the run is too long to follow, but
    anyone can tell where it stops.
    """

    source: str
    tools: Mapping[str, object] = field(default_factory=dict, compare=False)
    data: Mapping[str, object] = field(default_factory=dict, compare=False)
    notes: tuple[str, ...] = ()  # these say what the data is
    is_reasoned: bool = False

    @property
    def text(self) -> str:
        return "\n".join([*self.notes, self.source])

    @property
    def name(self) -> str:
        """What to call the part that gives the result."""
        return "the last call" if "\n" in self.source else "the call"

    def listed(self) -> "Call":
        """Return the call inside `list`, which makes a generator do its work."""
        before, newline, last = self.source.rpartition("\n")
        return replace(self, source=f"{before}{newline}list({last})")


class Calls:
    """The calls for one exercise, which may use `tools`. A module calls its own `calls`."""

    def __init__(self, *tools: Callable[..., object], **constants: object) -> None:
        self._tools = {**{tool.__name__: tool for tool in tools}, **constants}
        self._writers: dict[str, tuple[Writer, bool]] = {}

    def __call__(self, question: str, *, is_reasoned: bool = False) -> Callable[[Writer], Writer]:
        """Register a function that writes a call of the answer to `question`."""

        def register(write: Writer) -> Writer:
            self._writers[question] = write, is_reasoned
            return write

        return register

    def draw(self, question: str, rng: Random, count: int) -> list[Call]:
        """Return up to `count` different calls. There are none for a question with no function."""
        if question not in self._writers:
            return []
        write, is_reasoned = self._writers[question]
        sources = [*dict.fromkeys(write(rng) for _ in range(2 * count))][:count]
        return [Call(source, self._tools, is_reasoned=is_reasoned) for source in sources]


def written_calls(question: Question, rng: Random, count: int) -> list[Call]:
    """Return up to `count` calls from the course's module for the question's exercise."""
    module = f"{_PACKAGE}.{question.exercise.partition('_')[2]}"
    try:
        calls: Calls = importlib.import_module(module).calls
    except ModuleNotFoundError as error:
        if not f"{module}.".startswith(f"{error.name}."):
            raise
        return []
    return calls.draw(question.id, rng, count)

"""One answer with its traces, and the drafts of questions about it."""

import ast
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeVar

from course_engine.checking.question import Question
from course_engine.practice.own_code.calls import Call, written_calls
from course_engine.practice.own_code.check_cases import calls_from_check
from course_engine.practice.own_code.misreadings import Wrong
from course_engine.practice.own_code.runner import Runner
from course_engine.practice.own_code.sites import COMPREHENSIONS, Site
from course_engine.practice.own_code.subject import Value
from course_engine.practice.own_code.trace import Trace
from course_engine.tutor.answer import Answer
from course_engine.tutor.trees import own_nodes

_T = TypeVar("_T")
_CALLS = 16
_TRACES_FOR_A_KIND = 4
_NOT_PLAIN = ast.While, ast.For, ast.FunctionDef, ast.ClassDef, ast.Try, ast.Import, ast.ImportFrom


@dataclass(frozen=True)
class Table:
    """The working, under its `headings`. The row at index `lit` has the answer."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    lit: int = -1


@dataclass(frozen=True, kw_only=True)
class Draft:
    """A question whose wrong options are still to be picked.

    With no `trace`, its options are calls. `moment` is the index of the visit to draw.
    """

    about: object  # a second question about the same thing is a last resort
    ask: str
    right: Value
    wrong: Iterable[Wrong]
    why: str
    working: Table
    sites: Sequence[Site]  # those that it names
    trace: Trace | None = None
    moment: int | None = None
    others: Sequence[Trace] = ()  # whose functions must be listed too
    is_code: bool = True  # the options are code, and not prose
    is_slight: bool = False  # it takes so little work that it is a last resort
    is_given_away: bool = False  # its answer could be copied or guessed, which is worse still


class Study:
    """Traces an answer as its traces are needed. It raises Unavailable if it cannot be copied."""

    def __init__(self, question: Question, answer: Answer, rng: Random) -> None:
        self.question = question
        self.answer = answer
        self.rng = rng
        self.runner = Runner(answer)
        self.is_test = all(name.startswith("test_") for name in question.names)
        calls = written_calls(question, rng, _CALLS)
        self.calls = self.runner.adapt(calls or calls_from_check(question, answer, rng, _CALLS))
        self.used: set[object] = set()  # the calls and subjects of earlier questions
        self._traces: dict[Call, Trace] = {}
        statements = [site for site in self.runner.sites if site.is_statement]
        self._starts = Counter((site.definition.cell, site.line) for site in statements)

    def trace(self, call: Call) -> Trace:
        if call not in self._traces:
            self._traces[call] = self.runner.trace(call)
        return self._traces[call]

    def sound_traces(self) -> Iterator[Trace]:
        """Yield the traces of the calls that no question has used, without any that crashed."""
        for call in self.calls:
            if call not in self.used:
                trace = self.trace(call)
                error = trace.outcome and trace.outcome.error
                if not error or (self.is_test and error is AssertionError):
                    yield trace

    def some_traces(self) -> Iterator[Trace]:
        """Yield the sound traces. Of the first few, a longer one is likelier to come first."""
        traces = self.sound_traces()
        first = [trace for _, trace in zip(range(_TRACES_FOR_A_KIND), traces, strict=False)]
        yield from self.shuffled((each, min(each.steps, 12) ** 2 + 0.1) for each in first)
        yield from traces

    def can_name(self, site: Site) -> bool:
        """Whether a question can point to a site, by its line in the answer's own cell."""
        if site.definition.cell not in self.answer.cells or site.is_incidental:
            return False
        if site.is_statement:
            is_alone = self._starts[site.definition.cell, site.line] == 1
            indent = site.definition.cell.lines[site.node.lineno - 1][: site.node.col_offset]
            return is_alone and not indent.strip()
        return bool(site.quote) and not isinstance(site.node, ast.Name)

    def is_plain_line(self, site: Site) -> bool:
        """Whether there is just one way to count the times that the statement's line runs."""
        if not site.is_statement or isinstance(site.node, _NOT_PLAIN) or not self.can_name(site):
            return False
        return not any(isinstance(n, (ast.Lambda, *COMPREHENSIONS)) for n in own_nodes(site.node))

    def shuffled(self, weighted: Iterable[tuple[_T, float]]) -> list[_T]:
        """Return the things in a random order, in which a heavier one tends to come sooner."""
        keyed = [(self.rng.expovariate(weight), thing) for thing, weight in weighted if weight > 0]
        return [thing for _, thing in sorted(keyed, key=lambda pair: pair[0])]


Kind = Callable[[Study], Iterator[Draft]]

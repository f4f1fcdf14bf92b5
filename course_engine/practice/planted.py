"""Makes a find-the-bug problem, by planting a bug in sound code and running both versions."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

from course_engine.checking.feedback import Code
from course_engine.practice.problems import FindBug, Unsuitable
from course_engine.practice.run_code import CodeResult, outcome
from course_engine.widgets.picture import Picture, compared

_MOST_CASES = 15


@dataclass(frozen=True)
class Bug:
    """Puts `faulty` in place of `sound`, which is a part of just one line.

    `mistakes` are the labels that a check or the tutor gives to a bug of its kind.
    """

    sound: str
    faulty: str
    why: str
    mistakes: Sequence[str] = ()


@dataclass(frozen=True)
class Case:
    """Code that tries a sample, with any `names` of its own, which `given` shows."""

    code: str
    names: Mapping[str, Any] = field(default_factory=dict)
    given: Sequence[Code | Picture] = ()
    ask: str = "One line is wrong. Which?"  # follows the sample's job


@dataclass(frozen=True)
class Sample:
    """Sound code. A line's comment is not shown: it is the reply to someone who blames the line."""

    job: str  # what the code should do
    commented: str
    case: Callable[[Random], Case | str]  # draws a case, or just a case's code
    bugs: Sequence[Bug]

    @property
    def lines(self) -> list[str]:
        return [line for line, _, _ in self._parts]

    @property
    def notes(self) -> dict[int, str]:
        return {number: note for number, (_, _, note) in enumerate(self._parts, 1) if note}

    @property
    def _parts(self) -> list[tuple[str, str, str]]:
        return [line.partition("  # ") for line in self.commented.strip("\n").split("\n")]


def mistakes_in(samples: Sequence[Sample]) -> list[str]:
    """Return the label of every mistake that can be planted in the samples."""
    return sorted({label for each in samples for bug in each.bugs for label in bug.mistakes})


def planted_bug(rng: Random, samples: Sequence[Sample], names: Mapping[str, Any]) -> FindBug:
    """Return a sample with one of its bugs, and a case that shows it. The code can use `names`.

    The bug is chosen before the case, or those that every case shows would crowd out the rest.
    """
    sample, bug = rng.choice([(sample, bug) for sample in samples for bug in sample.bugs])
    sound, faulty = sample.lines, sample.lines
    index = _index_of(bug.sound, sound)
    faulty[index] = sound[index].replace(bug.sound, bug.faulty)
    for _ in range(_MOST_CASES):
        drawn = sample.case(rng)
        case = Case(drawn) if isinstance(drawn, str) else drawn
        known = {**names, **case.names}
        wanted = outcome(known, "\n".join(sound), case.code)
        if wanted.error:
            raise wanted.error
        got = outcome(known, "\n".join(faulty), case.code)
        if got != wanted:
            return FindBug(
                ask=f"{sample.job} {case.ask}",
                why=bug.why,
                mistakes=bug.mistakes,
                given=[*case.given, *_shown(case, wanted, got)],
                lines=faulty,
                line=index + 1,
                mended=sound[index],
                notes=sample.notes,
            )
    raise Unsuitable


def _shown(case: Case, wanted: CodeResult, got: CodeResult) -> list[Code | Picture]:
    if wanted.picture and got.picture:
        both = compared(wanted.picture, got.picture, "It should give", "It gives")
        return [Code(case.code), both]
    return [Code(f"{case.code}\n\nIt should give:  {wanted.text}\nIt gives:        {got.text}")]


def _index_of(part: str, lines: Sequence[str]) -> int:
    found = [index for index, line in enumerate(lines) if part in line]
    if len(found) != 1:
        raise ValueError(f"{part!r} must be in just one line of the code, not {len(found)}")
    return found[0]

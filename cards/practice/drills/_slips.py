"""Find-the-bug problems for lessons 00 to 02: sound code, and the slips that can go into it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from course_engine.practice.planted import Bug, planted_bug
from course_engine.practice.problems import FindBug, Unsuitable

_MOST_CASES = 8


class Slip:
    """A bug, with the labels that checks and the tutor give to mistakes of its kind."""

    def __init__(self, sound: str, faulty: str, why: str, *mistakes: str) -> None:
        self.bug = Bug(sound, faulty, why)
        self.mistakes = mistakes


@dataclass(frozen=True)
class Sample:
    """Sound code. A line's comment is not shown: it is the reply to someone who blames the line."""

    ask: str  # what the code should do
    commented: str
    case: Callable[[Random], str]  # writes code that tries it on random cards
    slips: Sequence[Slip]

    @property
    def code(self) -> str:
        return "\n".join(line for line, _, _ in self._lines)

    @property
    def notes(self) -> dict[int, str]:
        return {number: note for number, (_, _, note) in enumerate(self._lines, 1) if note}

    @property
    def _lines(self) -> list[tuple[str, str, str]]:
        return [line.partition("  # ") for line in self.commented.strip("\n").split("\n")]


def find_the_slip(rng: Random, samples: Sequence[Sample], names: Mapping[str, Any]) -> FindBug:
    """Plant one slip in one of the samples, whose code can use `names`.

    The slip is chosen before the case, so one that few cases show comes up as often as the rest.
    """
    sample, slip = rng.choice([(sample, slip) for sample in samples for slip in sample.slips])
    for _ in range(_MOST_CASES):
        with suppress(Unsuitable):
            problem = planted_bug(
                rng,
                ask=f"{sample.ask} One line is wrong. Which?",
                code=sample.code,
                bugs=[slip.bug],
                case=sample.case(rng),
                names=names,
            )
            return replace(problem, notes=sample.notes)
    raise Unsuitable


def mistakes_in(samples: Sequence[Sample]) -> list[str]:
    """Return the label of every mistake that can be planted in the samples."""
    return sorted({label for each in samples for slip in each.slips for label in slip.mistakes})

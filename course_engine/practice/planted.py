"""Makes a find-the-bug problem, by planting a bug in sound code and running both versions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from course_engine.checking.feedback import Code
from course_engine.practice.problems import FindBug, Unsuitable
from course_engine.practice.run_code import outcome
from course_engine.widgets.picture import Picture, compared


@dataclass(frozen=True)
class Bug:
    """Puts `faulty` in place of `sound`, which is a part of just one line.

    `mistakes` are the labels that a check or the tutor gives to a bug of its kind.
    """

    sound: str
    faulty: str
    why: str
    mistakes: Sequence[str] = ()


def planted_bug(
    rng: Random,
    *,
    ask: str,
    code: str,
    bugs: Sequence[Bug],
    case: str,
    names: Mapping[str, Any],
    notes: Mapping[str, str] | None = None,
    given: Sequence[Code | Picture] = (),
) -> FindBug:
    """Return `code` with one of `bugs`, beside what `case` should give and what it does give.

    The code can use `names`. Each key of `notes` is a part of one line, and its value says why that
    line is sound. A case that does not show the bug is Unsuitable.
    """
    lines = code.strip("\n").split("\n")
    bug = rng.choice(bugs)
    number = _line_with(bug.sound, lines)
    faulty = list(lines)
    faulty[number - 1] = lines[number - 1].replace(bug.sound, bug.faulty)
    wanted = outcome(names, code, case)
    if wanted.error:
        raise wanted.error
    got = outcome(names, "\n".join(faulty), case)
    if got == wanted:
        raise Unsuitable
    results: list[Code | Picture]
    if wanted.picture and got.picture:
        results = [Code(case), compared(wanted.picture, got.picture, "It should give", "It gives")]
    else:
        results = [Code(f"{case}\n\nIt should give:  {wanted.text}\nIt gives:        {got.text}")]
    return FindBug(
        ask=ask,
        why=bug.why,
        mistakes=bug.mistakes,
        given=[*given, *results],
        lines=faulty,
        line=number,
        mended=lines[number - 1],
        notes={_line_with(part, lines): note for part, note in (notes or {}).items()},
    )


def _line_with(part: str, lines: Sequence[str]) -> int:
    numbers = [number for number, line in enumerate(lines, 1) if part in line]
    if len(numbers) != 1:
        raise ValueError(f"{part!r} must be in just one line of the code, not {len(numbers)}")
    return numbers[0]

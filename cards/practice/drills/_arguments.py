"""Makes a problem of an argument in prose that has one slip in it."""

from collections.abc import Sequence

from cards.practice.drills import FindBug

Line = tuple[str, str]  # a step, and the truth about it if no slip comes before it

_FOLLOWS = "That is, it would be if every step before it were true."


def first_slip(ask: str, lines: Sequence[Line], slip: int) -> FindBug:
    """Return the problem of finding step number `slip`. Later steps must follow from it."""
    notes = {number: truth for number, (_, truth) in enumerate(lines[: slip - 1], 1)}
    notes |= dict.fromkeys(range(slip + 1, len(lines) + 1), _FOLLOWS)
    steps = [step for step, _ in lines]
    return FindBug(ask=ask, why=lines[slip - 1][1], lines=steps, line=slip, notes=notes)

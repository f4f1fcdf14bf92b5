"""Predictions for lessons 00 to 02, from versions of some code that are easily confused.

Any version may be the one that is shown. The wrong options are what the others give.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from random import Random
from typing import Any

from course_engine.checking.feedback import Code
from course_engine.practice.problems import Choice, Slide, Unsuitable, choice
from course_engine.practice.run_code import outcome

_OPTIONS = 4


@dataclass(frozen=True)
class Way:
    """One way to fill a gap in the code.

    `does` is a sentence on what it really does. `as_if` ends "That would be right if ...", for
    someone who has read another way as this one. By default it quotes the code.
    """

    code: str
    does: str
    as_if: str = ""

    @property
    def supposition(self) -> str:
        return self.as_if or f"the code had `{self.code}`"


def predict(
    rng: Random,
    *,
    ask: str,
    template: str,
    gaps: Sequence[Sequence[Way]],
    names: Mapping[str, Any],
    play: Callable[[str], Sequence[Slide]],
) -> Choice:
    """Fill each `{}` of `template` in one of its gap's ways, and ask what the last line gives.

    Every result is as likely as any other to be the right one. `play` makes the code's slides.
    """

    def code_of(version: Sequence[Way]) -> str:
        return template.format(*(way.code for way in version)).strip("\n")

    versions: dict[str, list[Sequence[Way]]] = {}
    for version in product(*gaps):
        result = outcome(names, code_of(version))
        if result.error:
            raise result.error
        versions.setdefault(result.text, []).append(version)
    if len(versions) < _OPTIONS:
        raise Unsuitable
    right = rng.choice(list(versions))
    shown = rng.choice(versions.pop(right))
    return choice(
        rng,
        ask=ask,
        given=[Code(code_of(shown))],
        right=Code(right),
        wrong=[(Code(text), _objection(shown, others)) for text, others in versions.items()],
        why=" ".join(way.does for way in shown),
        played=play(code_of(shown)),
        count=_OPTIONS,
    )


def _objection(shown: Sequence[Way], others: Sequence[Sequence[Way]]) -> str:
    """Explain a wrong result by the fewest misreadings that lead to it."""
    misreadings = min(
        ([(real, read) for real, read in zip(shown, other, strict=True) if real != read]
         for other in others),
        key=len,
    )  # fmt: skip
    supposed = ", and ".join(read.supposition for _, read in misreadings)
    facts = " ".join(real.does for real, _ in misreadings)
    return f"That would be right if {supposed}. But {facts[0].lower()}{facts[1:]}"

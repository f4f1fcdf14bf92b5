"""The three forms of a generated question, as plain data.

A notebook, a quiz paper, a projector and a checkoff page all show the same problem.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from course_engine.checking.feedback import Code, Part
from course_engine.support.text import short_hash
from course_engine.widgets.picture import Picture

LETTERS = "ABCDEF"
Slide = tuple[str, Picture]  # a line of caption, and its picture


class Unsuitable(Exception):
    """These random values make a poor question. The drill is called again, with others."""


@dataclass(frozen=True, kw_only=True)
class Problem:
    """What every form has. Prose may have `code` between backticks."""

    ask: str  # the question. It says nothing of clicking, since it may be on paper
    why: str  # explains the answer
    given: Sequence[Code | Picture] = ()  # what the question is about
    played: Sequence[Slide] = ()  # the answer, played out
    mistakes: Sequence[str] = ()  # those of its drill's that this variant is about


@dataclass(frozen=True)
class Option:
    """One thing to choose. Only the right one has no `objection`."""

    shown: Part
    objection: str = ""

    @property
    def text(self) -> str:
        return text_of(self.shown)


@dataclass(frozen=True, kw_only=True)
class Choice(Problem):
    """Lettered options, of which one is right."""

    options: Sequence[Option]

    @property
    def answer(self) -> int:
        """The index of the right option."""
        return next(n for n, option in enumerate(self.options) if not option.objection)


@dataclass(frozen=True, kw_only=True)
class FindBug(Problem):
    """Lines, of which the one numbered `line` is at fault. In code, `mended` replaces it."""

    lines: Sequence[str]
    line: int
    mended: str = ""
    notes: Mapping[int, str] = field(default_factory=dict)  # why some other lines are sound
    evidence: Callable[[], Sequence[Part]] = tuple  # shown after a wrong guess, and found then

    @property
    def is_code(self) -> bool:
        return bool(self.mended)


@dataclass(frozen=True, kw_only=True)
class Step:
    """One decision in a job that is done by hand. An answer is the action of a button.

    With `two_clicks`, an answer is two actions, as in "9C:3", and a drag gives it too. With
    `every`, all of the `right` answers must be found, and there may be none. Otherwise any will do.
    """

    ask: str  # one short line
    # A function is given the answers found so far, and the first of two clicks, or "".
    picture: Picture | Callable[[Sequence[str], str], Picture]
    right: Mapping[str, str]  # each answer, and how it is written on paper
    explain: Callable[[str], str]  # why an answer is wrong, or why a right one is needed
    every: bool = False
    two_clicks: bool = False

    def draw(self, found: Sequence[str] = (), held: str = "") -> Picture:
        return self.picture(found, held) if callable(self.picture) else self.picture

    @property
    def written(self) -> str:
        """The answer, as it would be written on paper. Answers written alike are given once."""
        words = dict.fromkeys(self.right.values())
        return (", " if self.every else " or ").join(words) or "none"


@dataclass(frozen=True, kw_only=True)
class ByHand(Problem):
    """A job to do step by step. A paper shows only the first picture, and says `on_paper`."""

    steps: Sequence[Step]
    end: Picture
    on_paper: str  # what to write down, such as "Write the four cards, in order."
    printed: Picture | None = None  # for paper, if the first picture has things only to click

    @property
    def written(self) -> str:
        """The whole answer, as it would be written on paper."""
        return "; ".join(step.written for step in self.steps)


def text_of(part: Part) -> str:
    return part if isinstance(part, str) else part.text


def version_of(problem: Choice | FindBug | ByHand) -> str:
    """Return a hash of what is asked, and of what there is to click."""
    if isinstance(problem, Choice):
        board = [option.text for option in problem.options]
    elif isinstance(problem, FindBug):
        board = [*problem.lines]
    else:
        board = [problem.steps[0].draw().text, problem.written]
    return short_hash(problem.ask, *map(text_of, problem.given), *board)


def choice(
    rng: Random,
    *,
    ask: str,
    right: Part,
    wrong: Iterable[tuple[Part, str]],
    why: str,
    given: Sequence[Code | Picture] = (),
    played: Sequence[Slide] = (),
    count: int = 4,
) -> Choice:
    """Return `count` shuffled options: the right one, and some of `wrong` with their objections.

    A wrong one that looks like an earlier one is dropped. Too few are Unsuitable.
    """
    unlike = {text_of(right): Option(right)}
    for shown, objection in wrong:
        if not objection:
            raise ValueError(f"the wrong option {text_of(shown)!r} needs an explanation")
        unlike.setdefault(text_of(shown), Option(shown, objection))
    answer, *others = unlike.values()
    if len(others) < count - 1:
        raise Unsuitable
    options = [answer, *rng.sample(others, count - 1)]
    rng.shuffle(options)
    return Choice(ask=ask, why=why, given=given, played=played, options=options)

"""Puts into words where the tutor has found the fault, and never what would mend it."""

import ast
import traceback
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial

from cards.checks._tutor import (
    MOST_LINES,
    STEPS,
    Answer,
    Kind,
    Line,
    OutOfSteps,
    Repair,
    Replay,
    Tutor,
    Unavailable,
)
from .feedback import Feedback, Listing, Part, Snag, Status
from .question import Question
from .rehearsal import rehearse

_ALL_PASS = "makes every case pass"
_CONTEXT = 14  # lines; a longer cell is cut down to those near the marked ones
# For a kind of repair that is not a change within a line: what it takes, and what it is about.
_TAKES = {
    Kind.MISSING_STEP: "one more statement there",
    Kind.MISSING_CASE: "handling one more case there",
}


@dataclass(frozen=True)
class Finding:
    """`lines` are those that `headline` names, as the notebook numbers them.

    `cause` is a few words that every answer with the same sort of fault shares.
    """

    headline: str
    lines: tuple[int, ...] = ()
    cause: str = ""
    parts: tuple[Part, ...] = ()
    repaired: bool = False
    replay: Callable[[], Replay | None] | None = None


def examine(question: Question, feedback: Feedback, steps: int = STEPS) -> Finding | None:
    """Look for the fault behind `feedback`, which `question.mark` has just given."""
    scene = feedback.scene
    if scene is None or feedback.status not in (Status.WRONG, Status.STOPPED):
        return None
    try:
        answer = Answer(scene.namespace, scene.names, scene.lent)
        if feedback.snag == Snag.BORROWED:
            return _borrowing(answer, scene.error)
        judges = (partial(rehearse, question, explaining) for explaining in (False, True))
        tutor = Tutor(answer, next(judges), next(judges), scene.seed, question.forbid)
        if tutor.shown.passed:
            return None
        repairs = tutor.repairs(steps)
        finding = _repaired(tutor, repairs) if repairs else _observed(tutor)
    except (Unavailable, RecursionError):
        return None
    return replace(finding, replay=tutor.replay)


def _repaired(tutor: Tutor, repairs: Sequence[Repair]) -> Finding:
    first = repairs[0]
    if first.places[1:]:
        lines = _lines_of(first)
        count = ("two", "three")[len(first.places) - 2]
        words = f"{count} changes there, together, make every case pass."
        return _pointing(tutor, lines, words, "more than one slip", repaired=True)
    kind, lines, rivals = first.kinds[0], list(dict.fromkeys(first.places[0])), False
    for other in repairs[1:]:
        extra = [line for line in other.places[0] if line.cell is lines[0].cell]
        if extra and len({*lines, *extra}) <= MOST_LINES:
            lines, rivals = list(dict.fromkeys([*lines, *extra])), True
    if rivals:
        words = f"one change among them {_ALL_PASS}, and there is more than one way to make it."
    elif kind in _TAKES:
        words = f"{_TAKES[kind]} {_ALL_PASS}."
    else:
        words = f"one change there {_ALL_PASS}. It is in {kind.value}."
    return _pointing(tutor, lines, words, kind.value, repaired=True)


def _lines_of(repair: Repair) -> list[Line]:
    """At least one line for each edit."""
    ranked = [line for rank in (-1, 0) for place in repair.places for line in [place[rank]]]
    return list(dict.fromkeys(ranked))[:MOST_LINES]


def _observed(tutor: Tutor) -> Finding:
    """With no repair, say only what was seen to happen."""
    outcome, replay = tutor.shown, tutor.replay()
    novelty = tutor.novelty()
    passed = f"Your code passed every case before this one, the first in which {novelty}."
    notes = [passed] if novelty else []
    if broken := replay.first_break() if replay else None:
        words, cause = f"after it, nothing leads to the node of {broken.victim}.", "a lost node"
        if broken.is_circle:
            words, cause = f"it closes a circle, through the node of {broken.victim}.", "a circle"
        finding = _pointing(tutor, [broken.line], words, cause)
        return replace(finding, parts=(*finding.parts, broken.picture, *notes))
    if outcome.crashed_at and outcome.error and outcome.error is not OutOfSteps:
        crashed = issubclass(outcome.error, Exception)
        what = f"raised {outcome.error.__name__}" if crashed else "was stopped"
        words = f"that is where your code {what}, though the cause may come earlier."
        finding = _pointing(tutor, outcome.crashed_at[:1], words, "")
        return replace(finding, parts=(*finding.parts, *notes))
    return Finding(passed if novelty else "")


def _borrowing(answer: Answer, error: BaseException | None) -> Finding | None:
    cells = {each.cell.file: each.cell for each in answer.program}
    frames = traceback.walk_tb(error.__traceback__ if error else None)
    files = [(frame.f_code.co_filename, number) for frame, number in frames]
    lines = [Line(cells[file], number) for file, number in files if file in cells][-1:]
    if not lines:
        return None
    headline = f"Look at {_named(answer, lines)}: that is where the library does the work."
    return Finding(headline, (lines[0].shown,), parts=(_listing(lines, {}),))


def _pointing(
    tutor: Tutor, lines: Sequence[Line], words: str, cause: str, repaired: bool = False
) -> Finding:
    seen = tutor.values_at(lines)
    cells = dict.fromkeys(line.cell for line in lines)
    listings = [_listing([line for line in lines if line.cell is cell], seen) for cell in cells]
    headline = f"Look at {_named(tutor.answer, lines)}: {words}"
    return Finding(headline, tuple(sorted(n.shown for n in lines)), cause, (*listings,), repaired)


def _named(answer: Answer, lines: Collection[Line]) -> str:
    """Such as "lines 3 and 5". The cell is named if it is not simply the answer's."""
    groups = []
    for cell in dict.fromkeys(line.cell for line in lines):
        *others, last = sorted(line.shown for line in lines if line.cell is cell)
        words = f"lines {', '.join(map(str, others))} and {last}" if others else f"line {last}"
        if answer.cells != {cell}:
            inside = [each for each in answer.program if each.cell is cell]
            around = [each for each in inside if each.tree.lineno + cell.skipped <= last]
            name = max(around or inside, key=lambda each: each.tree.lineno).name
            words += f" of the cell that defines `{name}`"
        groups.append(words)
    return ", and ".join(groups)


def _listing(lines: Sequence[Line], seen: dict[Line, dict[str, list[str]]]) -> Listing:
    """The cell, numbered, with the values that each marked line saw beneath it."""
    cell, numbers = lines[0].cell, {line.number for line in lines}
    spans = [range(s.lineno, (s.end_lineno or 0) + 1) for s in cell.statements]
    wanted = [n for span in spans if numbers & set(span) for n in span]
    if len(wanted) > _CONTEXT:
        heads = {s.lineno for s in ast.walk(ast.Module(cell.statements, [])) if _holds(s, numbers)}
        wanted = [n for n in wanted if n in heads or any(abs(n - m) <= 3 for m in numbers)]
    rows: list[str] = []
    marked, notes = [], []
    for before, number in zip([wanted[0] - 1, *wanted], wanted, strict=False):
        rows += ["     ⋮"] if number > before + 1 else []
        text = cell.lines[number - 1].rstrip().expandtabs(4)[:200]
        marked += [len(rows)] if number in numbers else []
        rows.append(f"{'→' if number in numbers else ' '}{number + cell.skipped:>3}  {text}")
        indent = " " * (6 + len(text) - len(text.lstrip()))
        for phrase, values in seen.get(Line(cell, number), {}).items():
            notes.append(len(rows))
            rows.append(f"{indent}┆ {phrase} was {', then '.join(values)}")
    return Listing("\n".join(row.rstrip() for row in rows), tuple(marked), tuple(notes))


def _holds(node: ast.AST, numbers: Collection[int]) -> bool:
    if not isinstance(node, ast.FunctionDef | ast.ClassDef):
        return False
    return any(node.lineno <= number <= (node.end_lineno or 0) for number in numbers)

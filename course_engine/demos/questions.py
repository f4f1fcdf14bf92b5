"""Questions for the room: a drill's problem, a pause for a vote, and the answer played out."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from course_engine.checking.feedback import Code
from course_engine.demos.blocks import Block, block, column, lettered, numbered, prose, rows_of
from course_engine.demos.catalog import Examples
from course_engine.demos.example import Slideshow
from course_engine.demos.fitting import WIDE, Shape, pairings
from course_engine.practice.drills import Drill, Variant, drills_of
from course_engine.practice.problems import LETTERS, ByHand, Choice, FindBug, Slide
from course_engine.widgets.picture import Picture
from course_engine.widgets.shapes import ALARM, GOLD

_MOST_VARIANTS = 6  # to look through, for one that is large enough
_THINK = "Work it out, and then tell your neighbour."


def question_examples(lesson: str, seed: int, shape: Shape) -> Examples:
    """Return an example for each of the lesson's drills."""
    drills = enumerate(drills_of(lesson), 1)
    return {str(number): partial(_slideshow, drill, seed, shape) for number, drill in drills}


def _slideshow(drill: Drill, seed: int, shape: Shape) -> Slideshow:
    slides = slides_for(variant_for_room(drill, seed), shape)
    return Slideshow("A question for the room", slides, heading=drill.title)


def variant_for_room(drill: Drill, seed: int) -> Variant:
    """Return the first variant that is legible, or else the largest. It suits either shape."""
    tried = []
    for number in range(_MOST_VARIANTS):
        problem = drill.variant(f"{seed} {number}")
        width = _width_of(problem)
        if width <= WIDE.legible:
            return problem
        tried.append((width, number, problem))
    return min(tried)[2]


def slides_for(problem: Variant, shape: Shape) -> list[Slide]:
    """Return the question, the call for a vote, and then the answer.

    A question that comes out small has its words on a slide of their own first.
    """
    slides = []
    if _width_of(problem) > WIDE.legible:
        slides.append(("Read this first.", shape.fit_with(prose(problem.ask), _given(problem))))
    slides += _slides(problem, shape)
    return [(words.replace("`", ""), picture) for words, picture in slides]


def _width_of(problem: Variant) -> float:
    """Return the width of the frame that the whole question needs."""
    _, question = next(_slides(problem, WIDE))
    return question.width


def _slides(problem: Variant, shape: Shape) -> Iterator[Slide]:
    if isinstance(problem, Choice):
        return _choice(problem, shape)
    return _find_bug(problem, shape) if isinstance(problem, FindBug) else _by_hand(problem, shape)


def _choice(problem: Choice, shape: Shape) -> Iterator[Slide]:
    shown = dict(enumerate(option.shown for option in problem.options))
    right = problem.answer

    def asked(verdicts: Mapping[int, bool]) -> Picture:
        ways = dict.fromkeys([len(shown), (len(shown) + 1) // 2, 1])
        return _question(problem, [lettered(shown, across, verdicts) for across in ways], shape)

    def explained(index: int, words: str) -> Picture:
        option = lettered({index: shown[index]}, 1, {index: index == right})
        return _explanation(problem, option, words, shape)

    question = asked({})
    yield _THINK, question
    *others, last = list(LETTERS[: len(shown)])
    yield f"Hands up: {', '.join(others)} or {last}?", question
    yield from _played(problem, shape)
    yield f"The answer is {LETTERS[right]}.", asked({right: True})
    yield f"Why it is {LETTERS[right]}", explained(right, problem.why)
    for index, option in enumerate(problem.options):
        if option.objection:
            yield f"Why {LETTERS[index]} is tempting, but wrong", explained(index, option.objection)


def _find_bug(problem: FindBug, shape: Shape) -> Iterator[Slide]:
    unit = "line" if problem.is_code else "step"
    faulty = problem.line
    mended = [problem.mended if n == faulty else line for n, line in enumerate(problem.lines, 1)]

    question = _question(problem, [numbered(problem.lines, problem.is_code, {})], shape)
    yield _THINK, question
    yield f"Hands up for each {unit}: which is at fault?", question
    lit = numbered(problem.lines, problem.is_code, {faulty: ALARM})
    yield f"{unit.title()} {faulty} is at fault.", _question(problem, [lit], shape)
    yield "What goes wrong", shape.fit(*pairings(lit, prose(problem.why)))
    yield from _played(problem, shape)
    lines = mended if problem.is_code else problem.lines
    if problem.is_code:
        yield f"Line {faulty}, mended", shape.fit(numbered(mended, True, {faulty: GOLD}))
    notes = [(n, note) for n, note in sorted(problem.notes.items()) if n != faulty]
    if notes:
        reasons = column(*(prose(f"{unit.title()} {n}: {note}") for n, note in notes))
        listing = numbered(lines, problem.is_code, {})
        yield f"If you chose another {unit}", shape.fit_with(reasons, listing)


def _by_hand(problem: ByHand, shape: Shape) -> Iterator[Slide]:
    """Ask each step on its picture, and then show its answer on the picture that follows."""
    steps = problem.steps
    before = [step.draw() for step in steps]
    after = [
        step.draw(list(step.right)) if step.every else following
        for step, following in zip(steps, [*before[1:], problem.end], strict=True)
    ]
    width = max(each.width for each in [*before, *after])
    height = max(each.height for each in [*before, *after])

    def asked(picture: Picture) -> Picture:
        steady = Picture(picture.body, width, height, picture.text)  # so that nothing jumps
        return _question(problem, [block(steady)], shape)

    yield "We will do this together, a step at a time.", asked(before[0])
    for step, start, end in zip(steps, before, after, strict=True):
        yield step.ask, asked(start)
        yield f"✓ {step.written}", asked(end)
    yield from _played(problem, shape)
    yield "Why", shape.fit(*pairings(block(problem.end), prose(problem.why)))


def _question(problem: Variant, boards: Sequence[Block], shape: Shape) -> Picture:
    """Fit the question and what it is about, with any one of the `boards`."""
    ask = prose(problem.ask)
    given = _given(problem)
    arrangements: list[Block] = []
    for board in boards:
        arrangements += pairings(column(ask, given), board)
        if problem.given:
            arrangements += [column(ask, each) for each in pairings(given, board)]
            arrangements += [column(each, board) for each in pairings(ask, given)]
    return shape.fit(*arrangements)


def _explanation(problem: Variant, option: Block, words: str, shape: Shape) -> Picture:
    if not problem.given:
        return shape.fit(*pairings(option, prose(words)))
    return shape.fit_with(column(option, prose(words)), _given(problem))


def _given(problem: Variant) -> Block:
    return rows_of([*map(block, problem.given)])


def _played(problem: Variant, shape: Shape) -> Iterator[Slide]:
    """Yield the drill's own slides at one size, with any code that they are about."""
    code = [block(part) for part in problem.given if isinstance(part, Code)]
    for words, picture in problem.played:
        width = max(each.width for _, each in problem.played)
        height = max(each.height for _, each in problem.played)
        steady = block(Picture(picture.body, width, height, picture.text))
        yield words, shape.fit_with(steady, column(*code)) if code else shape.fit(steady)

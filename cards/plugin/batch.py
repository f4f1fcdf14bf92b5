"""What the commands that work through many deals share."""

import json
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from tqdm import tqdm

from cards import blackhole
from cards.blackhole.files import position_text, read_position
from cards.deck import shuffled
from cards.rates import Rate
from course_engine.course import CourseError
from course_engine.support.parallel import cores, in_order

Source = int | Path


@dataclass(frozen=True)
class DealResult:
    """`kind` is what is counted, `words` is for people, and `record` is for --json."""

    kind: str
    words: str
    record: dict[str, Any]


def sources(files: Sequence[Path], deals: str | None) -> tuple[Iterable[Source], int]:
    """The files or the deal numbers, and how many there are."""
    if bool(files) == (deals is not None):
        raise CourseError("cards: give either some files, or --deals A-B")
    if deals is None:
        return files, len(files)
    match = re.fullmatch(r"(\d{1,30})(?:(?:-|–|\.\.)(\d{1,30}))?", re.sub(r"[\s,_]", "", deals))
    if not match:
        raise CourseError(f"--deals {deals[:40]}: write a number or a range, such as 1-100")
    first = int(match[1])
    last = int(match[2] or match[1])
    try:
        shuffled(first), shuffled(last)
    except ValueError as error:
        raise CourseError(f"--deals {deals}: {error}") from None
    if first > last:
        raise CourseError(f"--deals {deals}: the range runs backwards")
    return range(first, last + 1), last - first + 1


def run_batch(
    work: Callable[[Source], DealResult],
    items: tuple[Iterable[Source], int],
    success: str,
    jobs: int | None,
    scheduler: str | None,
    as_json: bool,
) -> int:
    """Prints a line for each source, then the share of successes. Returns the exit status."""
    todo, total = items
    counts = Counter[str]()
    status = 0
    results = in_order(partial(_attempt, work), todo, min(jobs or cores(), total), scheduler)
    try:
        for source, outcome in tqdm(results, total=total, leave=False, disable=None, delay=1):
            if isinstance(outcome, str):
                tqdm.write(outcome, sys.stderr)
                status = 2
                continue
            counts[outcome.kind] += 1
            name = f"deal {source}" if isinstance(source, int) else str(source)
            record = {"source": name, **outcome.record}
            tqdm.write(json.dumps(record) if as_json else f"{name}: {outcome.words}")
            sys.stdout.flush()
    except KeyboardInterrupt:
        status = 130
    if counts.total() > 1:
        unknown = f"; {counts['unknown']:,} unknown" if counts["unknown"] else ""
        summary = f"{success.capitalize()} {Rate(counts[success], counts.total())}{unknown}"
        print(summary, file=sys.stderr if as_json else sys.stdout)
    return status


def _attempt(
    work: Callable[[Source], DealResult], source: Source
) -> tuple[Source, DealResult | str]:
    try:
        return source, work(source)
    except CourseError as error:
        return source, str(error)


def play_yukon(player: str, source: Source) -> DealResult:
    from cards.yukon.files import read_board
    from cards.yukon.players import autoplay

    game = autoplay(source if isinstance(source, int) else read_board(source), player)
    record = {"won": game.won, "moves": [[card.code, to] for card, to in game.moves]}
    return DealResult("won" if game.won else "lost", repr(game).lower(), record)


def solve_black_hole(engine: str, budget: int | None, source: Source) -> DealResult:
    position = _position(source)
    if engine == "cp":
        from cards.blackhole.model import solve_by_constraints

        try:
            result = solve_by_constraints(position, seconds=budget or 60)
        except ValueError as error:
            raise CourseError(f"{source}: {error}") from None
    else:
        result = blackhole.solve(position, budget) if budget else blackhole.solve(position)
    moves = [card.code for card in result.moves]
    words = f"{result.status}, after {result.states:,} states"
    if moves:
        words += f": {' '.join(moves)}"
    record = {"status": result.status, "moves": moves, "states": result.states}
    return DealResult(result.status, words, record)


def write_black_hole(form: str, items: tuple[Iterable[Source], int]) -> str:
    if items[1] != 1:
        raise CourseError("cards: --write takes one file or one deal")
    (source,) = items[0]
    try:
        return position_text(_position(source), form)
    except ValueError as error:
        raise CourseError(f"{source}: {error}") from None


def _position(source: Source) -> blackhole.Position:
    return blackhole.deal(source) if isinstance(source, int) else read_position(source)

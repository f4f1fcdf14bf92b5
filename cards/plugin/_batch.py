"""Plays or solves many deals, for the commands in commands.py."""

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
    """How one deal went. `kind` is counted, `words` is printed, and `record` is for --json."""

    kind: str
    words: str
    record: dict[str, Any]


@dataclass(frozen=True)
class Sources:
    """Files or deal numbers. `count` is kept apart, as a range can be too long for len()."""

    items: Iterable[Source]
    count: int


def sources_from(files: Sequence[Path], deals: str | None) -> Sources:
    """Return the files, or the deals that --deals names. Just one of them must be given."""
    if bool(files) == (deals is not None):
        raise CourseError("cards: give either some files, or --deals A-B")
    if deals is None:
        return Sources(files, len(files))
    joined = re.sub(r"(?<=\d)[\s,_](?=\d{3}(?!\d))", "", deals)  # 1,000 is a number, but not 1,5
    match = re.fullmatch(r"\s*(\d{1,30})\s*(?:(?:-|–|\.\.)\s*(\d{1,30})\s*)?", joined)
    if not match:
        raise CourseError(f"--deals {deals[:40]}: write a number or a range, such as 1-100")
    first = int(match[1])
    last = int(match[2] or match[1])
    try:
        shuffled(first)
        shuffled(last)
    except ValueError as error:
        raise CourseError(f"--deals {deals}: {error}") from None
    if first > last:
        raise CourseError(f"--deals {deals}: the range runs backwards")
    return Sources(range(first, last + 1), last - first + 1)


def run_batch(
    work: Callable[[Source], DealResult],
    sources: Sources,
    *,
    success: str,
    jobs: int | None,
    scheduler: str | None,
    as_json: bool,
) -> int:
    """Print a line for each source, then the share of successes, and return the exit status."""
    counts = Counter[str]()
    status = 0
    workers = min(jobs or cores(), sources.count)
    results = in_order(partial(_attempt, work), sources.items, workers, scheduler)
    try:
        progress = tqdm(results, total=sources.count, leave=False, disable=None, delay=1)
        for source, outcome in progress:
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
    """Return the source with its result, or with the message if it cannot be read."""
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


def write_black_hole(form: str, sources: Sources) -> str:
    """Return the one position of `sources` as text, in the format `form`."""
    if sources.count != 1:
        raise CourseError("cards: --write takes one file or one deal")
    (source,) = sources.items
    try:
        return position_text(_position(source), form)
    except ValueError as error:
        raise CourseError(f"{source}: {error}") from None


def _position(source: Source) -> blackhole.Position:
    return blackhole.deal(source) if isinstance(source, int) else read_position(source)

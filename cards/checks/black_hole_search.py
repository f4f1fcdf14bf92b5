"""Checks for 08_black_hole_search."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import cache, lru_cache, partial
from itertools import chain, count
from random import Random

from cards.blackhole import Position, deal, files, make_position, plain, small_deal, solve
from cards.card import Card, hand
from cards.checks import Attempt, Cause, Exercise, show
from cards.checks._asking import as_typed, ask, expect_truth, items_of
from cards.checks._cases.black_hole_search import (
    lines,
    positions_from,
    reachable,
    replay,
    small_games,
)
from cards.views import draw_position
from course_engine.checking.feedback import WRONG_SORT
from course_engine.checking.forbidding import intercepting
from course_engine.checking.mistakes import known_mistake
from course_engine.widgets.picture import titled

__all__ = ["check", "exercise", "hint", "progress"]

exercise = Exercise("08_black_hole_search")
check, hint, progress = exercise.check, exercise.hint, exercise.progress

_ENOUGH = 0.15  # the share of lost positions that a pruning rule must spot
# A saved game is replayed, so its file would tell whether a line is legal.
_SOLVERS = (solve, plain.backtrack, plain.remembering, files.load_game, files.save_game)
_LIBRARY = (*_SOLVERS, Position.playable, Position.after)
_SMALL = positions_from(
    "5H | 9C / 4S", "3H | 9C / 4S", "5H 9C / 4S", "4H | 6C / 4S", "5H | 3C | 5D / 4S",
    "- | 5H / 4S", "KH / AS", "AH / KS", "5H / AS / 5", "AH | 2H / 5S / 5", "- / 4S",
    "9C 5H | 3D | - / 4S", "9C 5H | 3D / 4S", "2C 9C 5H | 5D | 7H / 4S",
)  # fmt: skip
# These differ only in their number of ranks, so an answer must not carry one over to the next.
_ALIKE = positions_from("5H / AS / 5", "5H / AS / 13", "AH | 2H / 5S / 13", "AH | 2H / 5S / 5")


def _working_moves(position: Position) -> list[Card]:
    return [position.after(n).hole for n in position.playable()]


def _working_played(position: Position, one: Card) -> Position:
    """Return the position after a card is played. Like the student's, it allows any move."""
    tops = [stack[-1:] for stack in position.stacks]
    return position.after(tops.index((one,))) if (one,) in tops else position._replace(hole=one)


_RULES = {"moves": _working_moves, "played": _working_played}
_PLAYABLE = (
    "List the top card, `stack[-1]`, of every stack that has one, if it is one rank above or below "
    "the hole's, going round the circle of `position.ranks` ranks."
)
_RUNS = count()
_SINGLES = hand("2S 2H 2C 2D 3S 3H 3C AH AC AD 9D")


def _side_by_side(cards: Sequence[Card]) -> Position:
    return make_position("|".join(card.code for card in cards))


@cache
def _crowded_positions() -> int:
    return len(reachable([_side_by_side(_SINGLES)]))


@exercise.question(
    "moves",
    2,
    forbid=_LIBRARY,
    hints=[
        "The top card of a stack is `stack[-1]`, if the stack has any cards.",
        "Across the join of the circle, two neighbours differ by `position.ranks - 1`.",
    ],
)
def _moves(attempt: Attempt) -> None:
    for position in chain(_SMALL, _ALIKE, small_games(attempt, 5)):
        got = items_of(attempt, ask(attempt, "moves", position), Card, "cards")
        for card in got:
            why = replay(position, [card]).objection.removeprefix("When its turn comes, ")
            if why or got.count(card) > 1:
                attempt.fail(
                    f"{card!r} should not be in your list.", why or "It is there twice.", _PLAYABLE
                )
        for card in set(_working_moves(position)) - set(got):
            why = f"It is on top of a stack, and one rank from {position.hole!r}."
            if abs(card.rank - position.hole.rank) > 1:
                why = f"The ranks form a circle: here, rank {position.ranks} is next to the ace."
            attempt.fail(f"You missed {card!r}.", why, _PLAYABLE)


@exercise.question(
    "played",
    2,
    forbid=_LIBRARY,
    hints=[
        "Build a new tuple of stacks. All but one of them are the same as before.",
        "`stack[:-1]` is a stack without its top card. `tuple(...)` makes a tuple from a list.",
    ],
)
def _played(attempt: Attempt) -> None:
    for position in chain(_SMALL, _ALIKE, small_games(attempt, 5)):
        for wanted in map(position.after, position.playable()):
            got = ask(attempt, "played", position, wanted.hole)
            if not isinstance(got, Position):
                advice: str = Cause(WRONG_SORT, "Return `Position(hole, stacks, ranks)`.")
                attempt.fail(f"You returned {show(got)}.", advice)
            if not isinstance(got.stacks, tuple) or any(type(s) is not tuple for s in got.stacks):
                headline = "The stacks must be a tuple of tuples, or no set can hold the position."
                attempt.fail(
                    headline,
                    f"Yours are {show(got.stacks)}.",
                    "It is `Position(hole, stacks, ranks)`. Use `tuple(...)` on each stack, and "
                    "on the list of them.",
                )
            if got != wanted:
                advice = "The card goes on the hole, and leaves its stack. Nothing else changes."
                if got._replace(ranks=wanted.ranks) == wanted:
                    advice = Cause("loses the number of ranks", "Pass `position.ranks` on.")
                elif got.stacks == tuple(filter(None, wanted.stacks)) != wanted.stacks:
                    advice = Cause("drops an empty stack", "An empty stack stays.")
                elif got.stacks == position.stacks:
                    advice += (
                        " Your stacks are unchanged: collect each one, shortened or not, into a "
                        "new tuple."
                    )
                elif sum(map(len, got.stacks)) < sum(map(len, wanted.stacks)):
                    advice += (
                        f" More than {wanted.hole!r} has gone: shorten only the stack whose top "
                        "card equals it."
                    )
                both = [f"{each}, with {each.ranks} ranks" for each in (got, wanted)]
                attempt.fail("You returned: {}. It should be: {}.".format(*both), advice)


_SOLUTION = (
    "Every card of the list, to the last, must be in `moves` of the position reached so far. Only "
    "after them all does `is_won()` decide."
)


@exercise.question(
    "is_solution",
    2,
    forbid=_SOLVERS,
    supplies=_RULES,
    hints=["Play the cards one at a time, testing each first.", "Legal moves are not yet a win."],
)
def _is_solution(attempt: Attempt) -> None:
    small = positions_from(
        "6C 5H / 4S", "9H / 4S", "5H 6C / 4S", "5H | 9C / 4S", "5H | 4C / 4S", "- / 4S"
    )
    for position in chain(small, _ALIKE, small_games(attempt, 3)):
        best = list(lines(position).longest)
        cards = [card for s in position.stacks for card in s]
        strangers = [Card(card.rank, "C" if card.suit == "D" else "D") for card in best]
        for line in best, best[:-1], cards, cards[::-1], best[::-1], best + best[-2:-1], strangers:
            end, why = replay(position, line)
            wins = end.is_won() and not why
            why = why or ("It is a win." if wins else "Those moves leave cards unplayed.")
            got = ask(attempt, "is_solution", position, list(line))
            expect_truth(attempt, got, wins, f"The line is {show(line)}. {why}", _SOLUTION)


@exercise.question(
    "longest_line",
    4,
    forbid=_SOLVERS,
    supplies=_RULES,
    seconds=2.5,
    hints=[
        "The longest line starts with some move, and goes on with the longest line after it.",
        "Unlike `backtrack`, you cannot stop at the first move that leads somewhere.",
        "Keep a dictionary from each position to its answer, and pass it to a recursive helper.",
    ],
)
def _longest_line(attempt: Attempt) -> str:
    def judge(position: Position, best: Sequence[Card]) -> None:
        got = items_of(attempt, ask(attempt, "longest_line", position), Card, "cards")
        if why := replay(position, got).objection:
            attempt.fail(f"Your line {show(got)} cannot be played.", why)
        if len(got) < len(best):
            attempt.fail(
                f"Your line is {show(got)}, but {show(list(best))} is longer.",
                "Each move gives a line: that card, and then the longest line after it. Compare "
                "those whole lines, for every move, and return the longest.",
            )

    small = positions_from(
        "5H | 9C / 4S", "3H | 6C 5H / 4S", "6C 5H | 3H / 4S", "9C / 4S", "- / 4S"
    )
    small += positions_from(
        "5H | 4H | 3H | 6C / 4S", "3H | 4H | 5H | 2C / 4S"
    )  # the hole is part of it
    small += positions_from("3H | 6C 5H | 9D / 4S")
    for position in chain(small, _ALIKE, small_games(attempt, 2)):
        judge(position, lines(position).longest)
    attempt.earn(2)

    # A new order each time, in case the answer still remembers this game from the last check.
    order = Random(next(_RUNS) if attempt.explaining else 0)
    crowded = _side_by_side(order.sample(_SINGLES, 11))
    states = 0
    best = lines(_side_by_side(_SINGLES)).longest  # which the order of the stacks does not change
    limit = 8 * _crowded_positions()  # enough to call `moves` on every arrival, and again

    def expand(*_: object) -> None:
        nonlocal states
        states += 1
        if states > limit:
            attempt.too_costly(
                f"Your lines are right, but here you expand more than {limit} states.",
                Cause(
                    "repeats work",
                    f"This game has only {limit // 8} positions. Remember the answer for each, in "
                    "one dictionary that all the recursive calls share: look there first, and "
                    "store each answer before you return it.",
                ),
            )

    def counting_moves(position: Position) -> list[Card]:
        expand()
        return _working_moves(position)

    def noting_played(position: Position, one: Card) -> Position:
        played_from.add(position)
        return _working_played(position, one)

    played_from = set[Position]()
    lent = attempt.lending(moves=counting_moves, played=noting_played)
    with lent, intercepting([Position.playable], expand):
        judge(crowded, best)
    if states < max(len(best), len(played_from)):  # too few to have found its moves that way
        attempt.fail("Your lines are right. Call `moves`, so that the check can count states.")
    return f"Right. On the crowded game it expanded {states} states."


@exercise.question(
    "canonical",
    3,
    hints=[
        "Turn each stack into a tuple of ranks. What then hides the order of the stacks?",
        "A set would also hide that two stacks are alike, and that matters.",
    ],
)
def _canonical(attempt: Attempt) -> str:
    def key(position: Position) -> object:
        got = ask(attempt, "canonical", position)
        try:
            hash(got)
        except TypeError:
            attempt.fail(
                f"Your key {show(got)} cannot go in a set.",
                Cause(
                    WRONG_SORT, "Use tuples at every level: a tuple that holds a list will not do."
                ),
            )
        return got

    def compare(a: Position, b: Position, alike: bool, why: str) -> None:
        one, other = key(a), key(b)
        if (len({one, other}) == 1) != alike:
            attempt.case(f"canonical({as_typed(a)}), canonical({as_typed(b)})")
            headline = f"These two get {'different keys' if alike else 'the same key'}."
            attempt.fail(
                headline,
                lambda: titled("One", draw_position(a)),
                lambda: titled("The other", draw_position(b)),
                why,
                lambda: f"Your keys are {show(one)} and {show(other)}.",
            )

    for a, b, why in [
        ("5H / 4S", "5H / 9S", "The rank on the hole decides what can be played."),
        ("6C 5H / 4S", "5H 6C / 4S", "The order of the cards within a stack matters."),
        ("5H | 5C / 4S", "5H | - / 4S", "Two stacks that are alike are still two stacks."),
        ("5H | 5C | 6D / 4S", "5H | 6C | 6D / 4S", "It matters how many stacks are alike."),
        ("6C | 5H 7D / 4S", "6C 5H | 7D / 4S", "It matters where each stack ends."),
        ("6C | 5H / 4S", "6C 5H | - / 4S", "It matters which cards share a stack."),
        (
            "AC 2H / 4S",
            "QC / 4S",
            "Ranks 1 and 2 are not rank 12. Keep the ranks apart, as in a tuple.",
        ),
        ("2C 8C 7C 6C 5H / 4S", "9C 8C 7C 6C 5H / 4S", "Every card counts, however deep."),
    ]:
        compare(positions_from(a)[0], positions_from(b)[0], False, why)
    attempt.earn(1)
    any_order = "The order of the stacks makes no difference."
    for a, b, why in [
        ("5H / 4S", "5C / 4D", "Suits never affect the play, in the stacks or on the hole."),
        ("6C 5H | 3H / 4S", "3H | 6C 5H / 4S", any_order),
        ("6C 5H | 7C 5D / 4S", "7C 5D | 6C 5H / 4S", any_order),
    ]:
        compare(positions_from(a)[0], positions_from(b)[0], True, why)
    attempt.earn(1)
    first: dict[Hashable, Position] = {}
    for position in reachable(small_deal(attempt.rng.randrange(999), 4, 3) for _ in range(4)):
        other = first.setdefault(key(position), position)
        same = (_shape(other), other.hole.rank) == (_shape(position), position.hole.rank)
        compare(position, other, same, "They differ in more than suits and the order of stacks.")
        turned = position._replace(stacks=position.stacks[::-1])
        compare(position, turned, True, any_order)
    return "Right: it forgets the suits and the order of the stacks, and nothing else."


def _shape(position: Position) -> Counter[bytes]:
    """Count the stacks by their ranks, whatever their suits and their order."""
    return Counter(bytes(card.rank for card in stack) for stack in position.stacks)


@exercise.question(
    "hopeless",
    4,
    forbid=(*_SOLVERS, Position.after),
    supplies={"moves": _working_moves},
    seconds=2.5,
    hints=[
        "Every card is played straight after a neighbour. Could some card have none available?",
        "A card's neighbour is no use as the one before it, if it lies beneath that card.",
        "Count. Each card of a rank needs its own neighbour before it, and the hole can be one.",
    ],
)
def _hopeless(attempt: Attempt) -> str:
    def no_search(*_: object) -> None:
        advice = (
            "A pruning rule must be cheaper than the search that it saves. Leave out `played`, "
            "and look at the ranks that are left: could some card have no neighbour to follow?"
        )
        headline = "Your rule makes moves. It should only look at the position."
        attempt.too_costly(headline, Cause("searches", advice))

    with attempt.lending(played=no_search):
        return _judge_rule(attempt)


@cache
def _sample() -> list[Position]:
    return reachable(small_deal(n, ranks, 2) for ranks in (5, 7, 8) for n in range(1, 26))


@lru_cache(4)
def _winnable(*games: Position) -> list[Position]:
    return [each for each in reachable([*_SMALL, *_sample(), *games]) if lines(each).wins]


def _why_not_lost(position: Position) -> str:
    line = show(list(lines(position).longest))
    words = f"Your rule gives up on this, but {line} wins it."
    advice = (
        "Find which of your tests fires here. Remember that the hole's card can come just before "
        "the first card played, that one neighbour, above or below, is enough, that the circle has "
        f"`position.ranks` ranks ({position.ranks} here), and that ranks with no card left do no "
        "harm unless they cut the rest in two."
    )
    return f"{'This is already won.' if position.is_won() else words} {advice}"


def _spots_in_fresh_games(attempt: Attempt, share: float) -> bool:
    """Whether the rule spots this share of lost positions that it cannot have memorised.

    Games are drawn until it does, and there are so many that a real rule is never unlucky.
    """
    seen = 0
    spotted = 0
    for ranks in (5, 7, 8) * 100:
        game = small_deal(attempt.rng.randrange(100, 10**6), ranks, 2)
        lost = _lost(reachable([game]))
        attempt.spend(1000)
        seen += len(lost)
        spotted += sum(bool(ask(attempt, "hopeless", position)) for position in lost)
        if spotted >= max(20, share * seen):
            return True
    return False


def _lost(positions: list[Position]) -> list[Position]:
    """Return those positions that still have a move, but no win."""
    return [each for each in positions if each.playable() and not lines(each).wins]


def _judge_rule(attempt: Attempt) -> str:
    """Score `hopeless`: it must give up on no win, and earns points for spotting losses."""
    for position in _winnable(*small_games(attempt, 4)):
        got = ask(attempt, "hopeless", position)
        expect_truth(attempt, got, False, partial(_why_not_lost, position))
    if attempt.explaining:  # this deal is lost, and a search takes millions of steps to show it
        attempt.case("hopeless(deal(837))", "A rule must be quick on a full deal, with no search.")
        attempt.call(attempt.function("hopeless"), deal(837))
    lost = _lost(_sample())
    spotted = sum(bool(ask(attempt, "hopeless", position)) for position in lost)
    points = sum(spotted >= len(lost) * needed for needed in (0.01, 0.05, 0.1))
    holds_up = points < 2 or _spots_in_fresh_games(attempt, min(spotted / len(lost), _ENOUGH) / 3)
    attempt.case("")
    share = f"Your rule loses no win here, and spots {spotted} of {len(lost)} lost positions."
    attempt.earn(points if holds_up else 1)
    if not holds_up:
        advice = "A rule should say why a position is lost, so that it serves in any game."
        attempt.fail(f"{share} But it spots hardly any in other games of the same sizes.", advice)
    if spotted < len(lost) * _ENOUGH:
        attempt.fail(share, f"For full marks, spot {_ENOUGH:.0%} of them. All still have a move.")
    return share


exercise.written(
    "why_sound",
    3,
    hints=["Suppose that there is a winning line. Show that your rule then returns False."],
)


def _endings(position: Position) -> int:
    """Count the lines of play, won or stuck."""
    return sum(_endings(position.after(n)) for n in position.playable()) or 1


def _wins_by_rank(position: Position) -> int:
    following = {_alike(after): after for after in map(position.after, position.playable())}
    return 1 if position.is_won() else sum(map(_wins_by_rank, following.values()))


def _alike(position: Position) -> object:
    return position.hole.rank, frozenset(_shape(position).items())


_TWINS = positions_from("5H | 5C | 4H | 4C | 5D / 4S", "5H | 3C | 9D / 4S", "4H 5H | 4C 5C / 4S")
_TWINS += positions_from("5H | 3C | 4H / 4S", "5H | 6C | 5D | 4H / 4S")
_MISCOUNTS: dict[Cause, Callable[[Position], int]] = {
    Cause("counts no win", "Yours is 0 even for a game that is won. A win counts as 1."): (
        lambda position: 0
    ),
    Cause(
        "counts dead ends", "You count lines that get stuck too. A dead end counts as 0."
    ): _endings,
    Cause("counts only one win", "On every game tried, yours is never over 1."): (
        lambda position: min(1, lines(position).wins)
    ),
    Cause(
        "counts twins once",
        "Lines that differ only in their suits are still different lines: try every move, even "
        "two of the same rank, and count a position in full each time that it is reached.",
    ): _wins_by_rank,
}


@exercise.question(
    "count_wins",
    3,
    stretch=True,
    forbid=_SOLVERS,
    supplies={**_RULES, "canonical": _alike},
    seconds=2,
    hints=[
        "A won position has one winning line: the empty one. Any other has the sum over its moves.",
        "Positions with the same canonical key have the same count. Is the dominance rule safe?",
    ],
)
def _count_wins(attempt: Attempt) -> None:
    small = positions_from(
        "5H / 4S", "9C / 4S", "5H | 5C | 4H / 4S", "- / 4S", "5H | 3C | 4H | 2D / 4S"
    )
    for position in chain(small, _ALIKE, small_games(attempt, 2)):
        got = ask(attempt, "count_wins", position)
        wins = lines(position).wins
        if got != wins:
            headline = f"You returned {show(got)}, but the number of wins is {wins}."
            games = [(each,) for each in [*small, *_TWINS]]
            rule = (
                "A won position counts 1. Any other counts the sum over all its moves, which is "
                "0 if it has none."
            )
            attempt.fail(headline, rule, known_mistake(attempt, "count_wins", games, _MISCOUNTS))
    attempt.earn(1)
    loose = small_deal(1, ranks=5, suits=4, height=1)
    later = loose
    for _ in range(4):
        later = later.after(attempt.rng.choice(later.playable()))
    for position in loose, later:
        left = Counter(card.rank - 1 for stack in position.stacks for card in stack)
        attempt.case(
            "",
            f"This game has {left.total()} stacks of one card.",
            slow=(
                "Your counts are right on small games, but this one has too many positions to "
                "count one by one. Keep each count in one dictionary, under a key that is the "
                "same for all positions that must have the same count. Do the suits matter, or "
                "the stacks' order?"
            ),
        )
        got = attempt.call(attempt.function("count_wins"), position)
        wins = _loose_wins(position.hole.rank - 1, tuple(left[rank] for rank in range(5)))
        if got != wins:
            attempt.fail(f"You returned {show(got)}, but the number of wins is {wins:,}.")


@cache
def _loose_wins(rank: int, left: tuple[int, ...]) -> int:
    """Count the wins when no card covers another, from just the number left of each rank."""
    steps = [(rank + way) % len(left) for way in (1, -1)]
    fewer = {to: tuple(n - (r == to) for r, n in enumerate(left)) for to in steps if left[to]}
    return sum(left[to] * _loose_wins(to, rest) for to, rest in fewer.items()) + (not any(left))

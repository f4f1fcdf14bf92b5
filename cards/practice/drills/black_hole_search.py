"""Drills for 08_black_hole_search."""

from functools import partial
from operator import eq
from random import Random

from cards.blackhole.plain import backtrack, remembering
from cards.card import card
from cards.practice.drills import (
    ByHand,
    Choice,
    Drills,
    FindBug,
    Step,
    Unsuitable,
    choice,
    mistakes_in,
    planted_bug,
)
from cards.practice.drills._black_hole import TOP_CARD, draw_game, in_order
from cards.practice.drills._black_hole_search import counting, exposing, following, keys, positions
from cards.practice.drills._black_hole_search.cases import measure
from cards.practice.drills._black_hole_search.memo_searches import MEMO_SEARCHES
from cards.practice.drills._black_hole_search.plain_searches import PLAIN_SEARCHES
from cards.practice.drills._black_hole_search.rules import SOUND, UNSOUND
from cards.views._games.search_trace import EventKind, search_events
from course_engine.practice.problems import LETTERS, Option
from course_engine.widgets.picture import Picture, titled
from course_engine.widgets.shapes import label

drill = Drills("08_black_hole_search")

_BACKTRACKING = "Follow a backtracking search"
_MEMOISING = "Count states, and save them with a memo"
_PRUNING = "Prune a search without changing its answer"
_TABLE = f"The hole is on the left, and king and ace are neighbours. {TOP_CARD}"
_NONE = Picture(label("None of these", 200, 100, 26), 404, 178, "None of these")


@drill("Be the search", skill=_BACKTRACKING, minutes=2)
def next_state(rng: Random) -> ByHand:
    """Each move and each retreat of `backtrack`, on a game that it wins after some wrong turns."""
    position = positions.winnable(rng, positions.run_of_ranks(rng, 4), rng.choice([5, 6]), 3)
    everything = counting.entered(position)
    states = 1 + [each.is_won() for each in everything].index(True)
    size = sum(map(len, position.stacks))
    if states - 1 - size not in (2, 3):  # the cards that are played and taken back
        raise Unsuitable
    events = search_events(backtrack, position)
    left = [call for kind, call in events if kind == EventKind.LEAVE]
    return ByHand(
        ask="Follow `backtrack` until it wins. In each position it tries the stacks from the left. "
        "When no move is left to try, it takes back the last card that it played, and goes on "
        f"from the position before.\n\n{_TABLE}",
        why=f"Its first dead end comes after {in_order(following.line_to(left[0]))}. It takes back "
        f"{len(left)} cards in all, and wins with {in_order(following.line_to(events[-1].call))}. "
        f"With the start, that is {counting.count_of(events)} states.",
        steps=[following.step_before(events, index) for index in range(1, len(events))],
        end=following.draw_moment(events, len(events) - 1),
        printed=draw_game(position),
        on_paper="In order, write each card that it plays, and “back” each time that it "
        "takes one card back.",
    )


@drill(
    "Find the bug in a search",
    skill=_BACKTRACKING,
    minutes=2.5,
    mistakes=mistakes_in(PLAIN_SEARCHES),
)
def bug_in_search(rng: Random) -> FindBug:
    """A search with no memo: where it stops, what it tries, what it returns, or the circle."""
    return planted_bug(rng, PLAIN_SEARCHES, {"card": card})


@drill("Count the states", skill=_MEMOISING, minutes=3, mistakes=["counts twins once"])
def count_states(rng: Random) -> Choice:
    """The size of the search of a lost position in which two lines meet, with or without a memo."""
    position = positions.crossing(rng, rng.choice([3, 4, 4]))
    plain = counting.entered(position)
    if len(plain) > 15 or any(each.is_won() for each in plain):
        raise Unsuitable
    fewer = len(counting.entered(position, eq))
    if fewer == len(plain):
        raise Unsuitable
    remembers = rng.random() < 0.65
    if remembers:
        events = search_events(remembering, position, set())
        search = "remembering"
        memory = "It stores whole positions, and makes no call for one that it has found dead."
    else:
        events = search_events(backtrack, position)
        search = "backtrack"
        memory = "It remembers nothing."
    states = counting.count_of(events)
    wrong = counting.on_either_side(rng, states, counting.miscounts(events, remembers))
    slides = counting.slides_of(events)
    if len(slides) > 8:
        raise Unsuitable
    return choice(
        rng,
        ask=f"This game cannot be won. How many states does `{search}` enter? Each call of it is "
        f"one state, and that includes the first. {memory}\n\n{_TABLE}",
        given=[draw_game(position)],
        right=str(states),
        wrong=wrong,
        why=f"{counting.meeting(events)}. `backtrack` searches it again, and enters {len(plain)} "
        f"states. `remembering` skips it, with all that would follow, and enters {fewer}.",
        played=slides,
    )


@drill("Find the bug in a memo", skill=_MEMOISING, minutes=2.5, mistakes=mistakes_in(MEMO_SEARCHES))
def bug_in_memo(rng: Random) -> FindBug:
    """A memo that is new in each call, is never filled, or has the wrong key."""
    return planted_bug(rng, MEMO_SEARCHES, {"measure": measure})


@drill("Mark the same key", skill=_PRUNING, minutes=2)
def mark_same_key(rng: Random) -> ByHand:
    """Six positions in other suits and orders. Some also differ in a way that matters."""
    dead = positions.scattered(rng, positions.run_of_ranks(rng, 3), rng.choice([5, 6]), 3)
    if backtrack(dead) or not dead.playable():
        raise Unsuitable
    changes = [*rng.sample(keys.CHANGES, rng.randint(3, 5)), None, None, None][:6]
    candidates = [keys.disguised(rng, dead, change) for change in rng.sample(changes, 6)]
    same = [str(n) for n, each in enumerate(candidates, 1) if keys.are_alike(dead, each)]
    if len(same) != changes.count(None) or len({dead, *candidates}) < 7:
        raise Unsuitable
    step = Step(
        ask="Mark every position that has the same key.",
        picture=partial(keys.draw_candidates, candidates),
        right={number: number for number in same},
        explain=lambda n: f"Position {n} {keys.comparison(dead, candidates[int(n) - 1])}",
        every=True,
    )
    return ByHand(
        ask="A search has found a dead position, and has stored its canonical key. Which of the "
        f"numbered positions have the same key, and so can be skipped?\n\n{_TABLE}",
        why="The key forgets the suits and the order of the stacks, since the rule of the game "
        "mentions neither. It keeps the hole's rank, and the ranks of each stack in their order.",
        given=[titled("Dead", draw_game(dead))],
        steps=[step],
        end=step.draw(same),
        on_paper="Write the numbers of all that have the same key, in any order.",
    )


@drill("Is the rule sound?", skill=_PRUNING, minutes=3, mistakes=["searches"])
def expose_the_rule(rng: Random) -> Choice:
    """A pruning rule and three positions, each of which is searched with the rule and without."""
    # A sound rule needs no witness, so it is less often drawn again. This makes it one in four.
    rule = rng.choice(SOUND if rng.random() < 0.2 else UNSOUND)
    witness, others = exposing.witness_and_others(rng, rule, rule in SOUND)
    trials = [*others, *([witness] if witness else [])]
    rng.shuffle(trials)
    options = [
        Option(
            draw_game(each.start, height=3), "" if each is witness else exposing.account_of(each)
        )
        for each in trials
    ]
    lettered = sorted(zip(LETTERS, trials, strict=False), key=lambda each: each[1] is witness)
    slides = [slide for each in lettered for slide in exposing.slides_for(*each)]
    if witness:
        why = f"{exposing.account_of(witness)} {rule.lesson}"
        objection = f"One of them can be won, but not with this rule. {rule.lesson}"
    else:
        why = f"The rule is sound, so no position could show that it is not. {rule.lesson}"
        objection = ""
    return Choice(
        ask=f"A classmate has `backtrack` follow this rule in every position: “{rule.words}”\n\n"
        "A rule is sound if it never changes whether a win is found. Which position shows that "
        f"this one is not? {_TABLE}",
        why=why,
        options=[*options, Option(_NONE, objection)],
        played=slides,
    )

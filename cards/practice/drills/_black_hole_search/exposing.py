"""Finds positions on which to try a pruning rule, and tells what the rule does on each."""

from random import Random

from cards.practice.drills import Unsuitable
from cards.practice.drills._black_hole import draw_game, in_order
from cards.practice.drills._black_hole_search.positions import run_of_ranks, scattered, winnable
from cards.practice.drills._black_hole_search.rules import Cut, Effect, Rule, Trial
from course_engine.practice.problems import Slide

_CARDS = 5
_TRIES = 300


def witness_and_others(rng: Random, rule: Rule, is_sound: bool) -> tuple[Trial | None, list[Trial]]:
    """Return a trial that exposes an unsound rule, and others that only seem to: three in all."""
    ranks = run_of_ranks(rng, 4)
    witness = None
    if not is_sound:
        trials = (Trial(rule, winnable(rng, ranks, _CARDS, rule.width)) for _ in range(_TRIES))
        witness = next((each for each in trials if each.effect == Effect.LOSES_EVERY_WIN), None)
        if witness is None:
            raise Unsuitable
    pool = [
        Trial(rule, deal(rng, ranks, _CARDS, rule.width)) for deal in [winnable, scattered] * 20
    ]
    pool.sort(key=lambda trial: not trial.cuts)  # it should take more than seeing the rule apply
    first, second, third = (
        [trial for trial in pool if trial.effect == effect]
        for effect in (Effect.LOSES_ONE_WIN, Effect.CUTS_A_LOST_GAME, Effect.KEEPS_THE_WIN)
    )
    others = first[:1] + second[:1] + third[:1] + second[1:]
    if len(others) < 3:
        raise Unsuitable
    return witness, others[: 2 if witness else 3]


def account_of(trial: Trial) -> str:
    """Say what the rule does to the search, and what that shows."""
    found = in_order(trial.found or ())
    if trial.costly:
        missed = in_order(trial.costly.win or ())
        loss = (
            f"{_cut_in_words(trial.rule, trial.costly)}, and so the search misses the win {missed}."
        )
        if not found:
            return f"{loss} It finds no other, and calls the game lost."
        return f"{loss} But it finds {found}. A sound rule may lose a win, if it leaves another."
    if not found:
        return (
            f"{_cut_in_words(trial.rule, trial.cuts[0])}, and the game is called lost. But it is "
            "lost: plain backtracking finds no win either."
        )
    return f"With the rule, the search still finds the win {found}, so its answer is right."


def slides_for(letter: str, trial: Trial) -> list[Slide]:
    """Return a slide for a trial that proves nothing, or two for one that exposes the rule."""
    start = draw_game(trial.start, height=3)
    if trial.found:
        return [
            (f"{letter}: with the rule, the search still finds {in_order(trial.found)}.", start)
        ]
    if not trial.costly:
        return [(f"{letter}: this is lost, with the rule or without it.", start)]
    cut = trial.costly
    return [
        (f"{letter}: this can be won, by {in_order(cut.win or ())}.", start),
        (
            f"But here the rule {_action(trial.rule, cut)}, and no win is left.",
            draw_game(cut.position, [cut.card], height=3),
        ),
    ]


def _cut_in_words(rule: Rule, cut: Cut) -> str:
    when = f"After {in_order(cut.line)}" if cut.line else "At the start"
    return f"{when}, the rule {_action(rule, cut)}"


def _action(rule: Rule, cut: Cut) -> str:
    return "gives up" if rule.gives_up(cut.position) else f"skips the {cut.card!r}"

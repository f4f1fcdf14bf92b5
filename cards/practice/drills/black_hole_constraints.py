"""Drills for 09_black_hole_constraints. None needs CPMpy or a solver."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from random import Random

from cards.card import Card
from cards.practice.drills import ByHand, Choice, Code, Drills, FindBug, Step, Unsuitable, choice
from cards.practice.drills._black_hole import TOP_CARD, draw_game, rank_name
from cards.practice.drills._black_hole_constraints import (
    exchanging,
    loose_models,
    other_view,
    twins,
)
from cards.practice.drills._black_hole_constraints.demands import DEMANDS
from cards.practice.drills._black_hole_constraints.instances import (
    disagreement,
    instance_of,
    verdict_on,
)
from cards.practice.drills._black_hole_constraints.plays import (
    ARRAYS,
    any_win,
    deal_and_win,
    draw_numbered,
    draw_play,
    draw_row,
)
from course_engine.practice.drawing import TextRow, draw_rows, width_for
from course_engine.practice.problems import LETTERS
from course_engine.widgets.picture import Picture, annotated, stacked
from course_engine.widgets.shapes import GOLD

drill = Drills("09_black_hole_constraints")

_READING = "Read and write constraints"
_VIEWS = "Link the two views of a play"
_SYMMETRY = "Break a symmetry safely"
_FIVE_RANKS = f"This game has five ranks, so the five is next to the ace. {TOP_CARD}"


@drill(
    "Mark the broken constraints",
    skill=_READING,
    minutes=2.5,
    mistakes=["forbids nothing", "allows nothing"],
)
def broken_constraints(rng: Random) -> ByHand:
    """Five constraints of different shapes on one play, which breaks one to four of them."""
    play = any_win(rng)
    broken = sorted(rng.sample(range(1, 6), rng.choice([1, 2, 2, 3, 3, 4])))
    instances = [
        instance_of(rng, demand, play, is_kept=number not in broken)
        for number, demand in enumerate(rng.sample(DEMANDS, 5), 1)
    ]
    lines = [each.code for each in instances]

    def draw(found: Sequence[str], held: str = "") -> Picture:
        rows = [
            TextRow(line, str(n), GOLD if str(n) in found else "")
            for n, line in enumerate(lines, 1)
        ]
        picture = draw_rows(rows, True, width_for(lines, True), numbered=True)
        marked = f"\nMarked: {', '.join(found)}" if found else ""
        return replace(picture, text=picture.text + marked)

    verdicts = [f"Constraint {n} {verdict_on(each, play)}" for n, each in enumerate(instances, 1)]

    def explain(number: str) -> str:
        index = int(number) - 1
        return f"{verdicts[index]} {instances[index].demand.reminder}".strip()

    right = {str(number): str(number) for number in broken}
    return ByHand(
        ask=f"Which of the five constraints does this play break? {ARRAYS}",
        why=" ".join(verdicts[number - 1] for number in broken),
        given=[draw_numbered(play)],
        steps=[
            Step(
                ask="Mark every one that is broken.",
                picture=draw,
                right=right,
                explain=explain,
                every=True,
            )
        ],
        end=draw(list(right)),
        on_paper="Write the numbers of all that it breaks, in any order.",
    )


@drill(
    "Find the bug in a model",
    skill=_READING,
    minutes=2.5,
    mistakes=sorted(
        {label for each in DEMANDS for fault in each.faults for label in fault.mistakes}
    ),
)
def bug_in_model(rng: Random) -> FindBug:
    """Five demands that one play can keep, and their constraints, of which one is miswritten."""
    play = any_win(rng)
    cards = [Card(rank, rng.choice("SH")) for rank in range(2, 6)]
    named = {rank_name(card): card for card in cards}
    instances = [instance_of(rng, each, play, True, named) for each in rng.sample(DEMANDS, 5)]
    number = rng.randint(1, 5)
    chosen = instances[number - 1]
    fault = rng.choice(chosen.demand.faults)
    codes = [chosen.filled(fault.code) if each is chosen else each.code for each in instances]
    played = []
    if fault.is_a_constraint:
        numbers = {name: play.number(card) for name, card in named.items()}
        order, is_wanted = disagreement(rng, chosen.code, codes[number - 1], play, numbers)
        words = f"Line {number} wrongly {'forbids' if is_wanted else 'allows'} this order."
        played.append((words, annotated(draw_play(order), words)))
    terms = f"{ARRAYS} The steps count from 0. {play.numbering}"
    wishes = [f"Line {n} should say that {each.says}." for n, each in enumerate(instances, 1)]
    names = [f'{name} = model.number(card("{card.code}"))' for name, card in named.items()]
    return FindBug(
        ask="\n\n".join([f"Which line is wrong? {terms}", *wishes]),
        why=chosen.filled(fault.why),
        mistakes=fault.mistakes,
        given=[Code("\n".join([*names, "extra = []"]))],
        lines=[f"extra += [{code}]" for code in codes],
        line=number,
        mended=f"extra += [{chosen.code}]",
        notes={n: each.demand.reminder for n, each in enumerate(instances, 1)},
        played=played,
    )


@drill("Fill in the other view", skill=_VIEWS, minutes=1.5, mistakes=["confuses the two arrays"])
def fill_other_view(rng: Random) -> ByHand:
    """From a play to `step_of`, or from `step_of` to the play."""
    play = any_win(rng, *rng.choice([(4, 2), (3, 3)]))
    if sum(a != b for a, b in zip(play.card_at, play.step_of, strict=True)) < 5:
        raise Unsuitable  # confusing the two arrays would hardly show
    size = len(play.cards)
    if rng.random() < 0.5:
        job = "Work out `step_of` for this play."
        on_paper = f"Write `step_of[1]` to `step_of[{size - 1}]`, in order."
        steps = [other_view.find_step(play, number) for number in range(1, size)]
        end = other_view.draw_filling_steps(play, size)
        printed = draw_play(play)
    else:
        job = "Which play does this `step_of` describe?"
        on_paper = f"Write the cards at steps 1 to {size - 1}, in order."
        steps = [other_view.find_card(play, step) for step in range(1, size)]
        end = other_view.draw_filling_cards(play, size)
        printed = other_view.draw_step_of(play)
    first = play.card_at[1]
    return ByHand(
        ask=f"{job} `step_of[n]` is the step at which card number `n` is played. {play.numbering}",
        why=f"The {play.cards[1]!r} is card number {first}, and is played at step 1. So "
        f"`card_at[1]` is {first}, and `step_of[{first}]` is 1. Channelling says the same of every "
        "card and step: each array undoes the other.",
        steps=steps,
        end=end,
        printed=printed,
        on_paper=on_paper,
    )


@drill(
    "What does the model let through?",
    skill=_VIEWS,
    minutes=2.5,
    mistakes=["leaves out a step", "leaves out a stack", "leaves out a card", "allows equal ranks"],
)
def let_through(rng: Random) -> Choice:
    """The lesson's model with a part missing, and four plays that each have one flaw."""
    kind = rng.choice(list(loose_models.OMISSIONS))
    omitted = rng.choice(loose_models.OMISSIONS[kind])
    parts = [part for part in loose_models.PARTS if part not in omitted]
    deal, win, candidates = loose_models.flawed_plays(rng)
    passing = [
        each for each in candidates if loose_models.lets_through(parts, deal, win, each.play)
    ]
    right = next(each for each in passing if each.part == kind)
    wrong = [each for each in candidates if each not in passing][:3]
    code = "\n".join(loose_models.PARTS[part] for part in parts)
    terms = [words for term, words in loose_models.TERMS.items() if term in code]
    problem = choice(
        rng,
        ask="A model of this deal has only these constraints, so it is too loose. Which play could "
        f"the solver give as `card_at`?\n\n{' '.join([*terms, _FIVE_RANKS])}",
        given=[draw_game(deal), Code(code)],
        right=draw_row(right.play.cards, pitch=41),
        wrong=[
            (draw_row(each.play.cards, pitch=41), loose_models.objection_to(each, parts))
            for each in wrong
        ],
        why=loose_models.reason_for(right, parts),
    )
    letters = {option.text: LETTERS[n] for n, option in enumerate(problem.options)}
    slides = [
        (
            f"{letters[str(each.play)]} {each.flaw}. "
            + ("Nothing forbids that." if each is right else "That is forbidden."),
            stacked(draw_game(deal), draw_play(each.play, each.steps)),
        )
        for each in [*sorted(wrong, key=lambda each: letters[str(each.play)]), right]
    ]
    return replace(problem, played=slides)


@drill("Exchange the twins", skill=_SYMMETRY, minutes=2)
def exchange_twins(rng: Random) -> ByHand:
    """A deal and a win, in which some twins can change places and some cannot."""
    deal, win = deal_and_win(rng)
    ranks = range(2, 6)
    free = [rank for rank in ranks if not exchanging.obstacle(deal, win, rank)]
    if not 0 < len(free) < len(ranks):
        raise Unsuitable
    step = Step(
        ask="Mark all the twins that can be exchanged.",
        picture=partial(exchanging.draw_twins, ranks),
        right={str(rank): exchanging.plural(rank) for rank in free},
        explain=lambda rank: exchanging.account_of(deal, win, int(rank)),
        every=True,
    )
    return ByHand(
        ask="Here are a deal and one of its wins. Which twins could change places in that win, "
        "with every other card at the same step, and still give a win? Judge each rank by "
        f"itself.\n\n{_FIVE_RANKS}",
        why="The hole cannot tell twins apart, so only the stacks can object. The twin that moves "
        "earlier needs its cover gone by then. The twin that moves later must still come before "
        "the card under it.",
        given=[draw_game(deal), draw_play(win)],
        steps=[step],
        end=step.draw(list(step.right)),
        on_paper="Write every rank whose twins could, in any order.",
    )


@drill("Pick the safe rule", skill=_SYMMETRY, minutes=3, mistakes=["allows no exception"])
def safe_rule(rng: Random) -> Choice:
    """Twins in two stacks. Each rule is tried on all twenty orders of the six cards.

    The twins can lie in eight ways. The rest of the variety is in the wrong rules and the cards.
    """
    stacks = twins.two_stacks(rng)
    rules = twins.rules_for(stacks)
    stranded = {rule: order for rule in rules if (order := stacks.stranded_by(rule))}
    right = max(
        (rule for rule in rules if rule not in stranded),
        key=lambda rule: len(stacks.forbidden_by(rule)),
    )
    plain = rng.choice([rule for rule in stranded if "implies" not in rule.code])
    others = [rule for rule in stranded if "implies" in rule.code]
    wrong = [plain, *rng.sample(others, 2)]
    problem = choice(
        rng,
        ask="These are two stacks of a full deal, with the twins {!r} and {!r}. ".format(
            *stacks.twins
        )
        + "`y[p]` is the step at which the card marked `p` is played, and so on.\n\nWhich "
        "constraint is safe to add, whatever the other stacks hold? Each win that it forbids must "
        "still be a win with these twins exchanged.",
        given=[twins.draw_two_stacks(stacks)],
        right=Code(right.code),
        wrong=[(Code(rule.code), twins.why_unsafe(stacks, rule, stranded[rule])) for rule in wrong],
        why=twins.why_safe(stacks, right),
    )
    letters = {option.text: LETTERS[n] for n, option in enumerate(problem.options)}
    slides = [
        (
            f"Not {letters[rule.code]}: after the exchange, {twins.clash(stacks, stranded[rule])}.",
            twins.draw_exchange(stacks, stranded[rule]),
        )
        for rule in sorted(wrong, key=lambda rule: letters[rule.code])
    ]
    ending = f"{letters[right.code]} is safe: whatever it forbids, the exchange is legal."
    slides.append((ending, twins.draw_exchange(stacks, rng.choice(stacks.forbidden_by(right)))))
    return replace(problem, played=slides)

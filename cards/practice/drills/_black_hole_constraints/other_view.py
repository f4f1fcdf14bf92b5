"""Steps that fill in one view of a play, given the other."""

from functools import partial

from cards.card import card
from cards.practice.drills import Step
from cards.practice.drills._black_hole import in_order
from cards.practice.drills._black_hole_constraints.plays import (
    LEFT,
    PITCH,
    Play,
    draw_numbers,
    draw_play,
)
from cards.views._faces import SMALL_HEIGHT, SMALL_WIDTH, small_face
from course_engine.widgets.picture import Picture, stacked
from course_engine.widgets.shapes import DIM, GOLD, INK, PAPER, SHADE, box, button, label, moved


def find_step(play: Play, number: int) -> Step:
    """Return the step that asks for `step_of[number]`, with the play in view."""
    step = str(play.step_of[number])
    return Step(
        ask=f"Pick the step that goes in `step_of[{number}]`.",
        picture=draw_filling_steps(play, number),
        right={step: step},
        explain=partial(_wrong_step, play, number),
    )


def find_card(play: Play, step: int) -> Step:
    """Return the step that asks for the card at `step`, with `step_of` in view."""
    wanted = play.cards[step]
    return Step(
        ask=f"Pick the card that is played at step {step}.",
        picture=draw_filling_cards(play, step),
        right={wanted.code: repr(wanted)},
        explain=partial(_wrong_card, play, step),
    )


def draw_filling_steps(play: Play, known: int) -> Picture:
    """Draw the play, and the first `known` entries of `step_of`. Each step is a button."""
    row = draw_play(play)
    steps = range(len(play.cards)) if known < len(play.cards) else ()
    area = box(-3, 8, SMALL_WIDTH + 6, SMALL_HEIGHT + 26, "transparent", data_glow="")
    buttons = "".join(_button(area, str(n), f"Step {n}", LEFT + PITCH * n, 0) for n in steps)
    return stacked(
        Picture(row.body + buttons, row.width, row.height + 20, row.text), _step_of(play, known)
    )


def draw_filling_cards(play: Play, known: int) -> Picture:
    """Draw `step_of`, the first `known` cards of the play, and a button for each card to come."""
    size = len(play.cards)
    body = ""
    for step, each in enumerate(play.cards):
        drawn = small_face(each) if step < known else _blank(SMALL_HEIGHT, step == known)
        body += moved(drawn, LEFT + PITCH * step, 4)
    steps = draw_numbers("step", range(size))
    row = Picture(body, steps.width, SMALL_HEIGHT + 18, f"Played: {in_order(play.cards[:known])}")
    choices = [_cards_to_choose(play)] if known < size else []
    return stacked(draw_step_of(play), steps, row, *choices)


def draw_step_of(play: Play) -> Picture:
    """Draw the whole of `step_of`, and nothing else."""
    return _step_of(play, len(play.cards))


def _step_of(play: Play, known: int) -> Picture:
    body = label("step_of[n]", LEFT - 8, 25, 14, DIM, text_anchor="end")
    for number, step in enumerate(play.step_of):
        cell = box(0, 0, SMALL_WIDTH, 32, PAPER) + label(step, 20, 23, 19, INK, font_weight=700)
        cell = cell if number < known else _blank(32, number == known)
        body += moved(cell, LEFT + PITCH * number, 4)
    numbers = draw_numbers("n", range(len(play.cards)))
    text = f"step_of: {' '.join(map(str, play.step_of[:known]))}"
    return stacked(numbers, Picture(body, numbers.width, 58, text))


def _cards_to_choose(play: Play) -> Picture:
    """Draw the cards by rank, so that a card's place does not give its number away."""
    cards = sorted(play.cards[1:], key=lambda each: (each.rank, each.suit))
    body = label("cards", LEFT - 8, 36, 14, DIM, text_anchor="end")
    for index, each in enumerate(cards, 1):
        face = small_face(each) + box(0, 0, SMALL_WIDTH, SMALL_HEIGHT, "none", data_glow="")
        body += _button(face, each.code, each.name, LEFT + PITCH * (index - 0.5), 4)
    return Picture(
        body, LEFT + PITCH * len(play.cards), SMALL_HEIGHT + 18, f"Cards: {in_order(cards)}"
    )


def _button(drawn: str, action: str, name: str, x: float, y: float) -> str:
    return moved(button(drawn, action, name, data_id=action), x, y)


def _blank(height: float, is_next: bool) -> str:
    return box(0, 0, SMALL_WIDTH, height, SHADE, stroke=GOLD if is_next else None, stroke_width=2)


def _wrong_step(play: Play, number: int, answer: str) -> str:
    wanted = f"Card number {number} is the {play.card(number)!r}."
    if int(answer) == play.card_at[number]:
        return (
            f"That is `card_at[{number}]`, the number of the card at step {number}. `step_of` is "
            f"indexed by a card. {wanted} When is it played?"
        )
    there = play.cards[int(answer)]
    return f"At step {answer} is the {there!r}, whose number is {play.number(there)}. {wanted}"


def _wrong_card(play: Play, step: int, answer: str) -> str:
    chosen = card(answer)
    number = play.number(chosen)
    advice = f"Look for the `n` whose `step_of[n]` is {step}."
    if number == play.step_of[step]:
        return (
            f"`step_of[{step}]` is {number}, but that is a step, and not a card's number. {advice}"
        )
    when = play.step_of[number]
    return f"The {chosen!r} is card number {number}, and `step_of[{number}]` is {when}. {advice}"

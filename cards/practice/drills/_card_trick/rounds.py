"""A round of the trick, to predict or to do by hand, on the trick's own table."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from random import Random

from cards.card import Card
from cards.deck import full_deck
from cards.layout import Layout
from cards.practice.drills import ByHand, Choice, Step, choice
from cards.practice.drills._some_cards import listed
from cards.trick import BackwardsTrick, Trick
from cards.views import draw_cards
from cards.views._faces import SMALL_HEIGHT, SMALL_WIDTH, small_face
from cards.views._trick.scenes import TrickScene
from course_engine.widgets.picture import Picture
from course_engine.widgets.shapes import DIM, GOLD, box, button, label, moved

_SHAPES = (3, 4), (3, 5), (4, 3)  # columns and rows, which differ so that a mix-up shows
_DECK = "The deck, from place 0 at the top:"
_PITCH = SMALL_WIDTH + 10
_ABOVE = (
    "on top of the others",
    "under just one of the others",
    "under just two of the others",
    "under all three of the others",
)


@dataclass(frozen=True)
class _Round:
    """A deck, and how it is dealt and gathered. `chosen` counts from 0, and the table from 1."""

    deck: list[Card]
    layout: Layout
    chosen: int

    @property
    def columns(self) -> list[list[Card]]:
        return self._dealt(Trick).columns()

    def gathered(self, module: type[Trick] = Trick) -> list[Card]:
        trick = self._dealt(module)
        trick.gather(self.chosen, self.layout.above)
        return trick.deck()

    def scene(self, words: str, lit: Collection[Card] = ()) -> TrickScene:
        """`words` are not drawn. They tell a screen reader what the picture is of."""
        return TrickScene(self.layout, words, lit=lit, projected=True)

    def _dealt(self, module: type[Trick]) -> Trick:
        trick = module(self.deck, self.layout.columns)
        trick.deal()
        return trick


def _draw_deck(deck: Sequence[Card], lit: Collection[Card] = (), buttons: bool = False) -> Picture:
    """Draw a deck over its places. No card overlaps another, or the top would look covered."""
    right = 8 + _PITCH * len(deck)
    body = label("top", 18, 22, 17, DIM, text_anchor="start")
    body += label("bottom", right, 22, 17, DIM, text_anchor="end")
    for place, one in enumerate(deck):
        drawn = box(-4, -4, SMALL_WIDTH + 8, SMALL_HEIGHT + 8, GOLD) if one in lit else ""
        drawn += small_face(one) + box(0, 0, SMALL_WIDTH, SMALL_HEIGHT, "none", data_glow="")
        if buttons:
            drawn = button(drawn, one.code, f"Place {place}: {one.name}", data_id=one.code)
        drawn += label(place, SMALL_WIDTH / 2, SMALL_HEIGHT + 23, 17, GOLD if one in lit else DIM)
        body += moved(drawn, 18 + _PITCH * place, 34)
    text = " ".join(f"[{one!r}]" if one in lit else repr(one) for one in deck)
    return Picture(body, right + 18, SMALL_HEIGHT + 70, f"{_DECK}\n{text}")


def _draw_columns(columns: Sequence[Sequence[Card]]) -> Picture:
    """Draw numbered columns for paper, with every card in full view."""
    body = ""
    for index, column in enumerate(columns):
        x = 18 + 2 * SMALL_WIDTH * index
        body += label(index + 1, x + SMALL_WIDTH / 2, 22, 17, DIM, font_weight=700)
        for row, one in enumerate(column):
            body += moved(small_face(one), x, 32 + (SMALL_HEIGHT + 4) * row)
    text = "\n".join(f"{n}: {listed(column)}" for n, column in enumerate(columns, 1))
    height = 40 + (SMALL_HEIGHT + 4) * len(columns[0])
    return Picture(body, 2 * SMALL_WIDTH * len(columns), height, text)


def _random_round(rng: Random) -> _Round:
    width, rows = rng.choice(_SHAPES)
    layout = Layout(width, rows, rng.randrange(width))
    return _Round(rng.sample(full_deck(), layout.size), layout, rng.randrange(width))


def predict_the_card(rng: Random) -> Choice:
    """Ask for a place in the chosen column, since the interface leaves the others' order open."""
    played = _random_round(rng)
    layout = played.layout
    column = played.columns[played.chosen]
    start = layout.above * layout.rows
    place = start + rng.randrange(layout.rows)
    deck = played.gathered()
    number = played.chosen + 1
    return choice(
        rng,
        ask=f"This deck is dealt into {layout.columns} columns, as in the trick. They are gathered "
        f"with column {number} (counting from 1, on the left) {_ABOVE[layout.above]}. Which card "
        f"is then at place {place}? A card's place is the number of cards above it.",
        given=[_draw_deck(played.deck)],
        right=draw_cards([deck[place]]),
        wrong=[(draw_cards([one]), why) for one, why in _wrong_cards(played, place)],
        why=f"Dealing across gives column {number} the {listed(column)}. It keeps that order, and "
        f"has {start or 'no'} cards above it, so it fills places {start} to "
        f"{start + layout.rows - 1}. The {deck[place]} is at place {place}.",
        played=[
            (
                f"Column {number} gets one card in every {layout.columns}.",
                _draw_deck(played.deck, column),
            ),
            (
                "Deal across, a row at a time.",
                played.scene(f"Column {number} is marked.", column).columns(played.columns),
            ),
            (f"Gather, with {start or 'no'} cards above that column.", _draw_deck(deck, column)),
            (
                f"The {deck[place]} is at place {place}.",
                _draw_deck(deck, [deck[place]]),
            ),
        ],
    )


def _wrong_cards(played: _Round, place: int) -> list[tuple[Card, str]]:
    """Return what each wrong way to play the round puts at `place`."""
    layout = played.layout
    column = played.columns[played.chosen]
    number = played.chosen + 1
    block = played.deck[played.chosen * layout.rows :][: layout.rows]
    from_below = replace(played, layout=replace(layout, above=layout.columns - 1 - layout.above))
    wrong = [
        (
            block[place % layout.rows],
            f"That fills one column after another. The cards go across, a row at a time, so "
            f"column {number} holds the {listed(column)}.",
        ),
        (
            played.gathered(BackwardsTrick)[place],
            f"That turns the column end over end. It keeps the order in which it was dealt, with "
            f"the {column[0]} on top.",
        ),
        (
            from_below.gathered()[place],
            f"That counts the columns from the bottom of the deck. Column {number} goes "
            f"{_ABOVE[layout.above]}, so the {column[0]} is at place {layout.above * layout.rows}.",
        ),
        (
            played.deck[place],
            f"That card was at place {place} before the round. But gathering does not undo "
            f"dealing: it picks up whole columns, and column {number} is the {listed(column)}.",
        ),
    ]
    if place:
        why = f"That card has only {place - 1} above it. Places count from 0, and not from 1."
        wrong.append((played.gathered()[place - 1], why))
    return wrong


def gather_and_deal(rng: Random) -> ByHand:
    """Name the columns from the top of the deck down, and then the card's next column."""
    played = _random_round(rng)
    layout = played.layout
    secret = rng.choice(played.columns[played.chosen])
    deck = played.gathered()
    tops = [column[0] for column in played.columns]
    order = [tops.index(top) for top in deck[:: layout.rows]]
    again = replace(played, deck=deck)
    column = next(column for column in again.columns if secret in column)
    number = again.columns.index(column) + 1
    return ByHand(
        ask=f"The player is thinking of the {secret}. Gather the columns, with that card's column "
        f"{_ABOVE[layout.above]}. Of the others, the one further left goes higher. A column's top "
        f"card is the one just under its number. Then deal again, into {layout.columns} columns. "
        "Which cards are in the player's column now?",
        on_paper="Write the columns' numbers, from the top of the gathered deck down. Then write "
        "all the cards of the new column, in any order.",
        printed=_draw_columns(played.columns),
        steps=[
            *(_pick_up(played, secret, order, count) for count in range(layout.columns)),
            _deal_again(again, secret, column),
        ],
        end=played.scene(f"Column {number} is marked.", column).columns(again.columns),
        why=f"Gathering puts the {secret} at place {deck.index(secret)}. Dealing across gives a "
        f"column one card in every {layout.columns}, so its new column has the cards from places "
        f"{listed(map(deck.index, column))}.",
    )


def _pick_up(played: _Round, secret: Card, order: Sequence[int], count: int) -> Step:
    """Return the step in which `count` columns have been picked up already."""
    taken = order[:count]
    words = f"Picked up so far: {listed(n + 1 for n in taken) or 'no column'}."
    scene = played.scene(words, [one for n in taken for one in played.columns[n]])
    numbers = {scene.action(n): n for n in order}

    def explain(answer: str) -> str:
        picked = numbers[answer]
        if picked in taken:
            return f"Column {picked + 1} has been picked up already."
        if played.chosen in (picked, order[count]):
            return (
                f"The {secret} is in column {played.chosen + 1}, which goes "
                f"{_ABOVE[played.layout.above]}. So far you have picked up {count or 'none'}."
            )
        return "The other columns keep their order, so take the leftmost of them that is left."

    return Step(
        ask="Which column goes under those?" if count else "Which column goes on top?",
        picture=scene.columns(played.columns, ask=True),
        right={scene.action(order[count]): str(order[count] + 1)},
        explain=explain,
    )


def _deal_again(again: _Round, secret: Card, column: Sequence[Card]) -> Step:
    cards = {one.code: one for one in again.deck}

    def draw(found: Sequence[str], held: str) -> Picture:
        return _draw_deck(again.deck, [cards[action] for action in found], buttons=True)

    def explain(answer: str) -> str:
        one = cards[answer]
        if one == secret:
            return f"The {secret} is in its own column."
        gap = abs(again.deck.index(one) - again.deck.index(secret))
        return (
            f"The places of the {one} and the {secret} differ by {gap}. Two cards land in one "
            f"column just when that is a multiple of {again.layout.columns}."
        )

    return Step(
        ask=f"Deal again. Mark the {secret} and the rest of its column.",
        picture=draw,
        right={action: repr(one) for action, one in cards.items() if one in column},
        explain=explain,
        every=True,
    )

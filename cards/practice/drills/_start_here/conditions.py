"""Conditions that do not mean what they seem to: to work out by hand, and to plant."""

from dataclasses import dataclass
from random import Random

from cards.card import SUITS, Card
from cards.practice.drills import Bug, ByHand, Code, Sample, Step, Unsuitable
from cards.practice.drills._some_cards import card_call, listed, quoted, some_cards
from cards.practice.drills._start_here.marking import draw_row

OR_OF_VALUES = "joins values with `or`"
IN_QUOTES = "puts a constant in quotes"
NEVER_HELD = "compares a field with what it never holds"
NEVER_VARIES = "has a condition that never varies"
_UNLIKE = "compares unlike things"
_SECOND_IF = "has `if` for `elif`"
_FIELDS = "A rank is a number, a suit is a letter, and a color is a word."
_SOUND_SHARE = 0.3  # of the conditions that are shown, so that a student cannot count on a slip


@dataclass(frozen=True)
class _Test:
    """Part of a condition, as it was meant and with a slip, and what each of those does."""

    sound: str
    sound_does: str
    faulty: str
    faulty_does: str
    joint: str  # `and` or `or`: the one with which the slip leaves the other part to decide


def _tests(rng: Random, one: Card, other: Card) -> list[_Test]:
    """Return some tests that are about these two cards."""
    written = f'"{repr(one)[:-1]}"'
    word = one.name.split()[-1]
    suit, second = one.suit, rng.choice([each for each in SUITS if each != one.suit])
    return [
        _Test(
            f"(one.rank == {one.rank} or one.rank == {other.rank})",
            "Each side of the `or` is a whole comparison, so it means what it says.",
            f"(one.rank == {one.rank} or {other.rank})",
            f"A bare `{other.rank}` counts as true, so the part in brackets holds for every card.",
            "and",
        ),
        _Test(
            f'(one.suit == "{suit}" or one.suit == "{second}")',
            "Each side of the `or` is a whole comparison, so it means what it says.",
            f'(one.suit == "{suit}" or "{second}")',
            f'A bare `"{second}"` counts as true, so the part in brackets holds for every card.',
            "and",
        ),
        _Test(
            f'(one.suit != "{suit}" and one.suit != "{second}")',
            "The part in brackets rules out both of those suits.",
            f'(one.suit != "{suit}" or one.suit != "{second}")',
            "Any suit differs from at least one of the two, so the part in brackets always holds.",
            "and",
        ),
        _Test(
            f"(one.rank == {one.rank} or one.rank == {other.rank})",
            "Either rank will do for the part in brackets.",
            f"(one.rank == {one.rank} and one.rank == {other.rank})",
            "No card has two ranks, so the part in brackets never holds.",
            "or",
        ),
        _Test(
            f"one.rank == {one.rank}",
            f"A rank is a number, and that of the {one} is {one.rank}.",
            f"one.rank == {written}",
            f"A rank is a number, so it never equals the text `{written}`.",
            "or",
        ),
        _Test(
            f'one.suit == "{suit}"',
            f'A suit is a letter, and `"{suit}"` stands for {word}.',
            f'one.suit == "{word}"',
            f'A suit is a letter, so it never equals `"{word}"`.',
            "or",
        ),
    ]


def mark_the_cards(rng: Random) -> ByHand:
    """Join a test that may have a slip to a plain one, and try the whole on six cards."""
    cards = some_cards(rng, 6)
    test = rng.choice(_tests(rng, *rng.sample(cards, 2)))
    if "rank" in test.sound:
        plain = f'one.color == "{rng.choice(["red", "black"])}"'
    else:
        plain = f"one.rank {rng.choice('<>')} {rng.randint(5, 9)}"

    def passing(part: str) -> list[Card]:
        return [one for one in cards if _holds(f"{plain} {test.joint} {part}", one)]

    is_sound = rng.random() < _SOUND_SHARE
    part, does = (test.sound, test.sound_does) if is_sound else (test.faulty, test.faulty_does)
    printed = passing(part)
    if passing(test.sound) == passing(test.faulty) or not 2 <= len(printed) <= 4:
        raise Unsuitable
    by_code = {one.code: one for one in cards}

    def explain(code: str) -> str:
        one = by_code[code]
        first, second = ("true" if _holds(each, one) else "false" for each in (plain, part))
        needs = "both" if test.joint == "and" else "only one"
        return (
            f"For the {one}, `{plain}` is {first}, and `{part}` is {second}. `{test.joint}` needs "
            f"{needs} of them to be true. {does}"
        )

    return ByHand(
        ask="The picture shows the list `cards`. Which of them does this code print? A rank is a "
        'number from 1 (the ace) to 13 (the king), and a suit is `"C"`, `"D"`, `"H"` or `"S"`. '
        "Hearts and diamonds are red.",
        on_paper="Write every card that is printed, in any order.",
        given=[Code(f"for one in cards:\n    if {plain} {test.joint} {part}:\n        print(one)")],
        steps=[
            Step(
                ask="Mark every card that is printed.",
                picture=lambda found, held: draw_row(cards, [by_code[code] for code in found]),
                right={one.code: repr(one) for one in printed},
                explain=explain,
                every=True,
            )
        ],
        end=draw_row(cards, printed),
        why=f"{does} So the code prints the {listed(printed)}.",
    )


def _holds(condition: str, one: Card) -> bool:
    return bool(eval(condition, {"one": one}))


def _with_ace_or_king(rng: Random) -> list[Card]:
    cards = [*some_cards(rng, 2, range(2, 13)), *some_cards(rng, rng.randint(1, 2), [1, 13])]
    return rng.sample(cards, len(cards))


def _score_case(rng: Random) -> str:
    cards = [rng.choice([one, Card(one.rank, "H")]) for one in _with_ace_or_king(rng)]
    return f"score(hand({quoted(cards)}))"


def _before_case(rng: Random) -> str:
    cards = some_cards(rng, 3)
    return f"card_before(hand({quoted(cards)}), {card_call(rng.choice(cards))})"


_SCORE = Sample(
    f"`score` should give 5 points for each ace or king, and 2 for each other heart. {_FIELDS}",
    """
def score(cards):
    total = 0  # The sum starts at 0, once, before the loop.
    for one in cards:  # This takes each card in turn.
        if one.rank == 1 or one.rank == 13:  # These are the ranks of the ace and the king.
            total += 5  # This adds the points for an ace or a king.
        elif one.suit == "H":  # This is asked only of the other cards, and finds the hearts.
            total += 2  # This adds the points for another heart.
    return total  # By now every card has been counted.
""",
    _score_case,
    [
        Bug(
            "or one.rank == 13",
            "or 13",
            "Each side of an `or` must be a whole comparison. A bare `13` counts as true.",
            [OR_OF_VALUES],
        ),
        Bug(
            "== 13",
            '== "K"',
            "A rank is a number, and a number never equals text. The king's is 13.",
            [_UNLIKE],
        ),
        Bug(
            "1 or one",
            "1 | one",
            "`|` is not `or`. It mixes the bits of `1` and `one.rank`, before any comparing.",
            ["lacks brackets round a comparison"],
        ),
        Bug(
            '"H"', '"hearts"', 'A suit is one letter, so it never equals `"hearts"`.', [NEVER_HELD]
        ),
        Bug(
            "elif",
            "if",
            "A second `if` is asked of every card, so the ace or king of hearts scores twice.",
            [_SECOND_IF],
        ),
    ],
)

_EVERY_OTHER = Sample(
    "`every_other` should return the first card of a list, the third, the fifth, and so on.",
    """
def every_other(cards):
    kept = []  # The list is made once, before the loop that fills it.
    wanted = True  # The first card is one to keep.
    for one in cards:  # This takes each card in turn.
        if wanted:  # This is true for the cards to keep.
            kept.append(one)  # This adds the card at the end.
            wanted = False  # The card after a kept one is not wanted.
        elif not wanted:  # This is asked only if the card was not kept.
            wanted = True  # The card after a skipped one is wanted.
    return kept  # By now the list is complete.
""",
    lambda rng: f"every_other(hand({quoted(some_cards(rng, rng.randint(3, 4)))}))",
    [
        Bug(
            "= False",
            '= "False"',
            'In quotes, `"False"` is text. Any text that is not empty counts as true.',
            [IN_QUOTES],
        ),
        Bug(
            "elif",
            "if",
            "A second `if` is asked in the same turn. It sees the change that the first has just "
            "made, and undoes it.",
            [_SECOND_IF],
        ),
    ],
)

_PLAIN_BLACKS = Sample(
    f"`plain_blacks` should return the black cards of a list, except aces and kings. {_FIELDS}",
    """
def is_red(one):
    return one.color == "red"  # A color is the word "red" or "black".
def plain_blacks(cards):
    found = []  # The list is made once, before the loop that fills it.
    for one in cards:  # This takes each card in turn.
        if not is_red(one):  # This calls the function, and turns its answer round.
            if one.rank != 1 and one.rank != 13:  # This rules out both the ace and the king.
                found.append(one)  # This adds the card at the end.
    return found  # By now the list is complete.
""",
    lambda rng: f"plain_blacks(hand({quoted(_with_ace_or_king(rng))}))",
    [
        Bug(
            'one.color == "red"',
            'one.suit == "red"',
            'A suit is a letter, so it never equals `"red"`. That word is the color.',
            [NEVER_HELD],
        ),
        Bug(
            'one.color == "red"',
            'one.suit == "H" or "D"',
            'Each side of an `or` must be a whole comparison. A bare `"D"` counts as true.',
            [OR_OF_VALUES],
        ),
        Bug(
            'one.color == "red"',
            'one.suit == "H"',
            "That finds the hearts, but diamonds are red too.",
            ["counts only hearts"],
        ),
        Bug(
            "not is_red(one)",
            "not is_red",
            "Without brackets, the function is not called. A function itself counts as true.",
            ["does not call a function"],
        ),
        Bug(
            "not is_red(one)",
            "!is_red(one)",
            "Some languages write `!` for this. In Python, the word is `not`.",
            ["has `!` for `not`"],
        ),
        Bug(
            "1 and one",
            "1 or one",
            "Every rank differs from at least one of 1 and 13, so with `or` this is always true.",
            [NEVER_VARIES],
        ),
    ],
)

_CARD_BEFORE = Sample(
    "`card_before` should return the card just before `target`, which is in the list. If `target` "
    "is the first card, it should return `target` itself.",
    """
def card_before(cards, target):
    for index in range(len(cards)):  # This tries each index, from 0.
        if cards[index] == target:  # This compares a card with a card.
            if index == 0:  # The first card has index 0.
                return target  # That is what is asked for, when no card comes before.
            return cards[index - 1]  # This is the card just before.
""",
    _before_case,
    [
        Bug(
            "cards[index] == target",
            "index == target",
            "`index` is a number, and a number never equals a card.",
            [_UNLIKE],
        ),
        Bug(
            "index == 0",
            'index == "0"',
            "A number never equals text, so this misses the first card. Then `cards[-1]` is no "
            "error: it is the last card.",
            [IN_QUOTES, "has an index below 0"],
        ),
    ],
)

CONDITIONS = [_SCORE, _EVERY_OTHER, _PLAIN_BLACKS, _CARD_BEFORE]

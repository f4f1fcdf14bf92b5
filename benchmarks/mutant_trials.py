"""For each question, a call on a random valid input that owes nothing to the question's check.

A trial takes a notebook's names and a random generator. It returns just what the question's text
fixes, so two answers that are both right return the same. Arguments are made afresh, as they are
when a student types a call, so that no card in one is the very object that is in another.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from decimal import Decimal
from functools import partial
from itertools import product
from random import Random
from types import SimpleNamespace
from typing import Any

from cards.blackhole import Position, small_deal
from cards.blackhole.model import Model
from cards.card import SUITS, Card, card, hand
from cards.counting import pointer_steps
from cards.deck import full_deck
from cards.layout import Layout
from cards.linked import LinkedList, Node, cards_in, chain, nodes_in
from cards.members import Member, sample
from cards.members.costs import HANDOUT, MAILINGS, STRUCTURES, totals
from cards.members.threads import Threads
from cards.pairs import NIL, List, list_from
from cards.trick import Trick
from cards.views._members.scenes import CITY, NAME
from cards.yukon import (
    FOUNDATION,
    UNKNOWN,
    Move,
    face_down,
    face_up,
    foundation,
    make_board,
    stack_numbers,
    suits,
    with_foundation,
    with_stack,
)
from cards.yukon.boards import Board
from cards.yukon.referee import after_move, cards_on, legal_moves, masked, why_not

Answers = SimpleNamespace
Trial = Callable[[Answers, Random], object]
TRIALS: dict[tuple[str, str], Trial] = {}


def trial(exercise: str, *questions: str) -> Callable[[Callable[..., object]], None]:
    """Register a trial. One that serves several questions is first given the question's id."""

    def register(function: Callable[..., object]) -> None:
        for question in questions:
            TRIALS[exercise, question] = partial(function, question) if questions[1:] else function

    return register


def raises(function: Callable[..., object], *arguments: object) -> str:
    try:
        function(*arguments)
    except Exception as error:
        return type(error).__name__
    return ""


# Linked lists


def some_cards(rng: Random, least: int = 0) -> list[Card]:
    """A hand, which now and then holds a card twice."""
    size = rng.randint(least, rng.choice([3, 8, 30]))
    pool = rng.sample(full_deck(), 3) if rng.random() < 0.2 else full_deck()
    return [replace(each) for each in rng.choices(pool, k=size)]


def places(head: Node | None, nodes: list[Node]) -> list[tuple[int | None, Card]]:
    """Which of `nodes` a chain goes through, with None for a new one, and their cards."""
    return [(nodes.index(n) if n in nodes else None, n.card) for n in nodes_in(head)]


@trial("01", "length", "push", "card_at", "deal_two", "reverse", "sort_by_rank")
def _on_a_chain(question: str, answers: Answers, rng: Random) -> object:
    head = chain(some_cards(rng))
    nodes = list(nodes_in(head))
    more: dict[str, list[object]] = {
        "push": [rng.choice(full_deck())],
        "card_at": [rng.randint(0, len(nodes) + 3)],
    }
    got = getattr(answers, question)(head, *more.get(question, []))
    if question == "deal_two":
        return [places(half, nodes) for half in got]
    if question == "sort_by_rank":
        return [each.rank for each in cards_in(got)], set(places(got, nodes))
    return places(got, nodes) if question in ("push", "reverse") else (got, places(head, nodes))


@trial("01", "splice_after")
def _splice_after(answers: Answers, rng: Random) -> object:
    head = chain(some_cards(rng, 1))
    packet = chain(some_cards(rng))
    deck = list(nodes_in(head))
    nodes = [*deck, *nodes_in(packet)]
    answers.splice_after(rng.choice(deck), packet)
    return places(head, nodes)


@trial("01", "find_bug")
def _find_bug(answers: Answers, rng: Random) -> object:
    deck = LinkedList(hand(answers.bug_deck))
    size = len(deck)
    answers.faulty_remove(deck, card(answers.bug_card))
    return size, deck.tail in [None, *nodes_in(deck.head)]


@trial("01", "remove")
def _remove_card(answers: Answers, rng: Random) -> object:
    deck = LinkedList(cards := some_cards(rng))
    nodes = list(nodes_in(deck.head))
    answers.remove(deck, replace(rng.choice([*cards, rng.choice(full_deck())])))
    return places(deck.head, nodes), places(deck.tail, nodes)


# The card trick


def some_table(rng: Random, narrowest: int = 1) -> tuple[list[Card], int]:
    width = rng.randint(narrowest, 8)
    return rng.sample(full_deck(), width * rng.randint(1, 52 // width)), width


@trial("02", "link")
def _link(answers: Answers, rng: Random) -> object:
    return cards_in(answers.link(cards := some_cards(rng))), cards


@trial("02", "deal_across")
def _deal_across(answers: Answers, rng: Random) -> object:
    cards, width = some_table(rng)
    nodes = list(nodes_in(top := chain(cards)))
    return [[places(end, nodes) for end in pile] for pile in answers.deal_across(top, width)]


@trial("02", "pickup_order")
def _pickup_order(answers: Answers, rng: Random) -> object:
    width = rng.randint(1, 13)
    chosen = rng.randrange(width)
    above = rng.randrange(width)
    order = list(answers.pickup_order(width, chosen, above))
    return sorted(order), order[above]


@trial("02", "join")
def _join(answers: Answers, rng: Random) -> object:
    piles = [list(nodes_in(chain(some_cards(rng, 1)))) for _ in range(rng.randint(1, 6))]
    with pointer_steps() as steps:
        top = answers.join([(pile[0], pile[-1]) for pile in piles])
    return places(top, [node for pile in piles for node in pile]), steps.count <= 4 * len(piles)


@trial("02", "MyTrick")
def _my_trick(answers: Answers, rng: Random) -> object:
    cards, width = some_table(rng)
    trick = answers.MyTrick(list(cards), width)
    rows = len(cards) // width
    facts: list[object] = []
    for _ in range(3):
        chosen = rng.randrange(width)
        above = rng.randrange(width)
        facts += [raises(trick.columns), raises(trick.gather, chosen, above)]
        facts.append(list(trick.deck()) == cards)
        columns = [cards[first::width] for first in range(width)]
        trick.deal()
        facts += [raises(trick.deal), raises(trick.deck)]
        facts.append(list(map(list, trick.columns())) == columns)
        trick.gather(chosen, above)
        cards = list(trick.deck())
        piles = [cards[start : start + rows] for start in range(0, len(cards), rows)]
        facts += [sorted(map(repr, piles)) == sorted(map(repr, columns))]
        facts.append(piles[above] == columns[chosen])
    return facts


@trial("02", "perform", "read_mind")
def _magician(question: str, answers: Answers, rng: Random) -> object:
    cards, width = some_table(rng, 2)
    trick = Trick(cards, width)
    player = answers.Player(replace(rng.choice(cards)))
    if question == "read_mind":
        got = answers.read_mind(trick, player)
        return got, width ** (len(player.answers) - 1) < len(cards)
    rounds = rng.randrange(7)
    above = rng.randrange(width)
    position = rng.randrange(len(cards))
    return answers.perform(trick, player, rounds, above, position), player.answers


# The proof


def flipped_ending(c: int, r: int, k: int) -> set[int]:
    ending = set(range(c * r))
    for _ in range(12):
        ending = {k * r + r - 1 - p // c for p in ending}
    return ending


@trial("03", "bounds")
def _bounds(answers: Answers, rng: Random) -> object:
    return list(dict.fromkeys(map(tuple, answers.bounds)))


@trial("03", "witnesses")
def _witnesses(answers: Answers, rng: Random) -> object:
    return [
        (c * r <= 120, Layout(c, r, k).works, len(flipped_ending(c, r, k)) == 1)
        for c, r, k in (answers.spoiled, answers.rescued)
    ]


@trial("03", "flipped_position", "flipped_bounds", "widest", "flipped_works", "flipped_ending")
def _formula(question: str, answers: Answers, rng: Random) -> object:
    c = rng.randint(2, rng.choice([5, 20]))
    r = rng.randint(1, rng.choice([6, 40]))
    k = rng.randrange(c)
    (low, high) = sorted(rng.choices(range(c * r), k=2))
    if question == "flipped_ending" and len(flipped_ending(c, r, k)) > 1:
        return None
    if question == "flipped_bounds":
        return tuple(answers.flipped_bounds(low, high, c, r, k))
    arguments = {"flipped_position": (low, c, r, k), "widest": (low + 1, c)}
    return getattr(answers, question)(*arguments.get(question, (c, r, k)))


@trial("03", "flipped_gergonne")
def _flipped_gergonne(answers: Answers, rng: Random) -> object:
    return list(answers.flipped_gergonne(rng.randrange(27)))


# Yukon


def some_board(rng: Random, most_cards: int = 30) -> Board:
    """A few neighbouring ranks, so that there are moves, or else a whole game with few left."""
    low = rng.choice([1, 1, 10, rng.randint(1, 10)])
    ranks = range(low, rng.choice([low + 3, low + 3, 13]) + 1)
    homes = {suit: rng.choice([0, 0, low - 1, low, low + 1]) for suit in SUITS}
    cards = [Card(r, s) for s in rng.sample(SUITS, rng.choice([1, 2, 3, 4, 4])) for r in ranks]
    cards = [each for each in cards if each.rank > homes[each.suit]]
    stacks: list[list[str]] = [[] for _ in range(rng.randint(1, rng.choice([4, 10])))]
    most = min(len(cards), most_cards)
    for each in rng.sample(cards, rng.choice([most, rng.randint(0, most)])):
        rng.choice(stacks).append(each.code)
    for stack in filter(None, stacks):
        down = rng.choice([0, rng.randrange(len(stack))])
        stack[:down] = [f"<{code}>" for code in stack[:down]]
    home = " ".join(Card(rank, suit).code for suit, rank in homes.items() if rank)
    return make_board("|".join(map(" ".join, stacks)), home)


def showing(board: Board) -> list[Card]:
    return [replace(each) for n in stack_numbers(board) for each in face_up(board, n)]


def every_move(board: Board) -> list[Move]:
    """With a king's move from the bottom of a stack, which `legal_moves` leaves out."""
    claims = map(Move._make, product(showing(board), [FOUNDATION, *stack_numbers(board)]))
    return [move for move in claims if not why_not(board, move)]


def spoilt(board: Board, rng: Random) -> Board:
    """The board with one pile changed in any way, or not at all."""
    number = rng.choice([*stack_numbers(board)])
    suit = rng.choice([*suits(board), ""])
    down, up = list(face_down(board, number)), list(face_up(board, number))
    home = list(foundation(board, suit)) if suit else []
    pile = rng.choice([down, up, home, home])
    at = rng.randrange(4)
    stranger = rng.choice([*cards_on(board), *rng.sample(full_deck(), 3)])
    pile[:] = rng.choice([
        pile, pile[::-1], pile[:at], pile[:at] + pile[at + 1 :], [*pile[:at], stranger, *pile[at:]],
        [*pile[:at], stranger, *pile[at + 1 :]],
        [replace(c, suit=stranger.suit) if n == at else c for n, c in enumerate(pile)],
    ])  # fmt: skip
    board = with_stack(board, number, list_from(down), list_from(up))
    return with_foundation(board, suit, list_from(home)) if suit else board


@trial("04", "last")
def _last(answers: Answers, rng: Random) -> object:
    return answers.last(list_from(rng.choices(range(5), k=rng.randint(1, 9))))


@trial("04", "true_for_all")
def _true_for_all(answers: Answers, rng: Random) -> object:
    items = rng.choices([0, 1, 2, 3, 4], k=rng.randrange(7))
    asked = set()

    def predicate(at: int) -> object:
        asked.add(at)
        return items[at]

    return answers.true_for_all(predicate, list_from(range(len(items)))), asked


@trial("04", "flatten")
def _flatten(answers: Answers, rng: Random) -> object:
    def tree(depth: int) -> List:
        size = rng.randrange(5)
        return list_from(
            tree(depth - 1) if rng.random() < depth / 5 else rng.randint(-2, 20)
            for _ in range(size)
        )

    return answers.flatten(tree(3))


@trial("04", "top_card", "is_won", "all_cards", "foundation_ok", "is_consistent")
def _on_a_board(question: str, answers: Answers, rng: Random) -> object:
    board = some_board(rng)
    if question == "top_card":
        return [answers.top_card(board, number) for number in stack_numbers(board)]
    if question == "is_won":
        return answers.is_won(board)
    faulty = spoilt(board, rng)
    if question == "all_cards":
        got = answers.all_cards(faulty)
        return isinstance(got, List), sorted(map(repr, got))
    if question == "foundation_ok":
        return [answers.foundation_ok(faulty, suit) for suit in suits(faulty)]
    deck = [replace(each) for each in cards_on(rng.choice([board, faulty]))]
    return answers.is_consistent(faulty, list_from(rng.sample(deck, len(deck))))


@trial("05", "fits_on")
def _fits_on(answers: Answers, rng: Random) -> object:
    cards = [*full_deck(), UNKNOWN]
    one = rng.choice(cards)
    return [answers.fits_on(one, target) for target in cards]


@trial("05", "next_home")
def _next_home(answers: Answers, rng: Random) -> object:
    board = some_board(rng)
    return [answers.next_home(replace(each), board) for each in cards_on(board)]


@trial("05", "moves_onto", "foundation_moves", "possible_moves")
def _listing(question: str, answers: Answers, rng: Random) -> object:
    board = some_board(rng)
    calls = [[number] for number in stack_numbers(board)] if question == "moves_onto" else [[]]
    optional = set(every_move(board)) - set(legal_moves(board))
    listings = [getattr(answers, question)(board, *more) for more in calls]
    return [sorted(repr(move) for move in got if move not in optional) for got in listings]


def _after_each_move(question: str, answers: Answers, rng: Random) -> object:
    board = some_board(rng)
    function = getattr(answers, question)
    if question == "move_between":
        return [function(board, after_move(board, move)) for move in every_move(board)]
    shown = masked(board) if question == "turns_up" and rng.random() < 0.5 else board
    return [function(shown, move) for move in every_move(board)]


for _key in ("05", "can_undo"), ("06", "updated"), ("06", "move_between"), ("07", "turns_up"):
    TRIALS[_key] = partial(_after_each_move, _key[1])


@trial("06", "split_at")
def _split_at(answers: Answers, rng: Random) -> object:
    cards = rng.sample(full_deck(), rng.randint(1, 15))
    return tuple(answers.split_at(replace(rng.choice(cards)), list_from(cards)))


@trial("06", "stack_of", "turn_up", "lift", "put")
def _board_operation(question: str, answers: Answers, rng: Random) -> object:
    board = some_board(rng)
    number = rng.choice([*stack_numbers(board)])
    if rng.random() < 0.4:
        board = with_stack(board, number, face_down(board, number), NIL)
    if question == "stack_of":
        return [answers.stack_of(board, each) for each in rng.sample(full_deck(), 20)]
    if question == "turn_up":
        return answers.turn_up(board, number)
    if question == "lift":
        return [answers.lift(board, each) for each in showing(board)]
    spare = [c for c in full_deck() if c.suit in suits(board) and c not in cards_on(board)]
    cards = rng.sample(spare, min(len(spare), rng.randint(1, 4)))
    return cards and [
        answers.put(board, list_from(cards), number),
        answers.put(board, list_from(cards[:1]), FOUNDATION),
    ]


@trial("07", "no_way_forward")
def _no_way_forward(answers: Answers, rng: Random) -> object:
    board = some_board(rng, 9)
    return showing(board) and answers.no_way_forward(board)


@trial("07", "games_needed")
def _games_needed(answers: Answers, rng: Random) -> object:
    return answers.games_needed(rng.uniform(0.01, 0.99), rng.uniform(0.005, 0.5))


# A student's tests. The check's planted bugs define what they must catch, so these trials mostly
# ask whether they accept right code that makes its free choices at random.


@trial("05", "test_possible_moves")
def _test_possible_moves(answers: Answers, rng: Random) -> object:
    def possible_moves(board: Board) -> List:
        moves = list(rng.choice([legal_moves, every_move])(board))
        return list_from(rng.sample(moves, len(moves)))

    return raises(answers.test_possible_moves, possible_moves)


@trial("06", "test_updated")
def _test_updated(answers: Answers, rng: Random) -> object:
    return raises(answers.test_updated, after_move)


@trial("07b", "test_choice_from")
def _test_choice_from(answers: Answers, rng: Random) -> object:
    def turns_up(board: Board, move: Move) -> bool:
        return len(showing(after_move(board, move))) + (move.to == FOUNDATION) > len(showing(board))

    def choice_from(moves: List, board: Board) -> Move | None:
        good = [move for move in moves if move.to == FOUNDATION or turns_up(board, move)]
        must = any(turns_up(board, move) or move.card.rank == 1 for move in good)
        chosen: Move | None = rng.choice(good if must else [*moves, None])
        return chosen

    return raises(answers.test_choice_from, choice_from)


@trial("07", "test_winning_game")
def _test_winning_game(answers: Answers, rng: Random) -> object:
    """One call lists no move, or the last move leaves a card on one stack."""
    calls = iter(range(10**6))
    silent = rng.choice([0, rng.randrange(52)])
    number = rng.randint(1, 7)

    def forgetful(board: Board) -> List:
        return NIL if next(calls) == silent else legal_moves(board)

    def untidy(board: Board, move: Move) -> Board:
        after = after_move(board, move)
        return after if showing(after) else with_stack(after, number, NIL, list_from([move.card]))

    versions = rng.choice(
        [(legal_moves, after_move), (forgetful, after_move), (legal_moves, untidy)]
    )
    return bool(raises(answers.test_winning_game, *versions))


# Black Hole


def some_position(rng: Random, most_cards: int = 9) -> tuple[Position, list[Card]]:
    """A position that can be won, and a line that wins it."""
    ranks = rng.randint(3, 13)
    left = [each for each in rng.sample(full_deck(), 52) if each.rank <= ranks]
    line = [left.pop()]
    for _ in range(rng.randint(0, most_cards)):
        rank = (line[-1].rank + rng.choice([0, -2])) % ranks + 1
        line += [each for each in left if each.rank == rank and each not in line][:1]
    stacks: list[list[Card]] = [[] for _ in range(rng.randint(1, 6))]
    for each in reversed(line[1:]):
        rng.choice(stacks).append(replace(each))
    return Position(line[0], tuple(map(tuple, stacks)), ranks), line[1:]


def jumbled(position: Position, rng: Random) -> Position:
    stacks = (tuple(rng.sample(stack, len(stack))) for stack in position.stacks)
    return position._replace(stacks=tuple(stacks))


@trial("08", "moves", "played", "is_solution", "longest_line", "count_wins")
def _on_a_position(question: str, answers: Answers, rng: Random) -> object:
    position, line = some_position(rng)
    position = rng.choice([position, jumbled(position, rng)])
    if question == "moves":
        return sorted(map(repr, answers.moves(position)))
    if question == "played":
        cards = [replace(position.stacks[n][-1]) for n in position.playable()]
        return [answers.played(position, each) for each in cards]
    if question == "is_solution":
        at = rng.randint(0, len(line))
        stranger = rng.choice(full_deck())
        lines = [line, line[:at], line[:at] + line[at + 1 :], [*line[:at], stranger, *line[at:]]]
        lines.append([*line[:at], *line[at : at + 2][::-1], *line[at + 2 :]])
        return [answers.is_solution(position, each) for each in lines], lines
    if question == "count_wins":
        return answers.count_wins(position)
    for each in answers.longest_line(position):
        position = next(p for p in map(position.after, position.playable()) if p.hole == each)
    return sum(map(len, position.stacks))


@trial("08", "canonical")
def _canonical(answers: Answers, rng: Random) -> object:
    """Which of some arrangements of the same cards share a key."""
    position, line = some_position(rng, 5)
    keys: dict[object, int] = {}
    groups = []
    for _ in range(12):
        hole, *cards = rng.sample([position.hole, *line], rng.randint(1, len(line) + 1))
        stacks: list[list[Card]] = [[] for _ in position.stacks]
        for each in cards:
            rng.choice(stacks).append(each)
        key = answers.canonical(Position(hole, tuple(map(tuple, stacks)), position.ranks))
        groups.append(keys.setdefault(key, len(keys)))
    return groups


@trial("08", "hopeless")
def _hopeless(answers: Answers, rng: Random) -> object:
    """Only soundness: the share that a rule must spot is defined by the check's own sample."""
    return [bool(answers.hopeless(some_position(rng, most)[0])) for most in (2, 4, 6, 9, 14, 30)]


def some_plays(question: str, model: Model, rng: Random) -> Iterator[list[int]]:
    """Orders of the cards that keep the question's rule, or nearly."""
    for _ in range(12):
        order = [0]
        if question == "no_wrapping":
            # Zigzag through the two lowest ranks, then the next two, and so on.
            aces = range(0, model.size, model.ranks)
            piles = [rng.sample(aces, len(aces)) for _ in range(model.ranks)]
            ranks = [n for low in range(0, model.ranks, 2) for n in [low, low + 1] * len(aces)]
            order = [rank + piles[rank].pop() for rank in ranks if rank < model.ranks]
            order = order[:: rng.choice([1, -1])]
        else:
            piles = [stack[::-1] for stack in model.stacks]
            while any(piles):
                order.append(rng.choice([pile for pile in piles if pile]).pop())
        if question != "twin_rule" and rng.random() < 0.6:
            a, b = rng.sample(range(question != "no_wrapping", model.size), 2)
            order[a], order[b] = order[b], order[a]
        yield order


@trial("09", "played_last", "back_to_back", "in_stack_order", "no_wrapping", "channel", "twin_rule")
def _constraints(question: str, answers: Answers, rng: Random) -> object:
    shape = rng.randint(3, 6), rng.randint(1, 3), rng.randint(1, 6)
    model = Model(small_deal(rng.randrange(10**6), *shape))
    stack_of = {model.card(n): stack for stack in model.stacks for n in stack}
    cards = rng.sample(list(stack_of), {"played_last": 1, "back_to_back": 2}.get(question, 0))
    if question == "twin_rule":
        pairs = product(stack_of, repeat=2)
        twins = [[a, b] for a, b in pairs if a.rank == b.rank and stack_of[a] != stack_of[b]]
        if not twins:
            return None
        cards = rng.choice(twins)
    constraints = list(getattr(answers, question)(model, *cards))
    allowed = []
    for order in some_plays(question, model, rng):
        values = [*order, *map(order.index, range(model.size))]
        if question == "channel" and rng.random() < 0.5:
            values[rng.randrange(len(values))] = rng.randrange(model.size)
        for variable, value in zip([*model.card_at, *model.step_of], values, strict=True):
            vars(variable)["_value"] = value
        allowed.append(all(c.value() if hasattr(c, "value") else c for c in constraints))
    return allowed


# Member lists

_MEMBERS = sample(60)


def some_members(rng: Random, least: int = 0) -> list[Member]:
    """With namesakes, neighbours, and towns of one name in two provinces."""
    count = rng.randint(least, rng.choice([3, 9]))
    models = rng.sample(_MEMBERS, 3)
    return [
        replace(
            rng.choice(models),
            given_names=rng.choice(models).given_names,
            city=rng.choice(models).city,
            number=number,
        )
        for number in rng.sample(range(1, 1000), count)
    ]


def along(node: Any, thread: str) -> Iterator[Any]:
    for _ in range(50):
        if node is not None:
            yield node
            node = getattr(node, thread)


@trial("10", "grid")
def _grid(answers: Answers, rng: Random) -> object:
    return {name: list(row) for name, row in vars(answers).items() if name.endswith("_rates")}


@trial("10", "conditions")
def _conditions(answers: Answers, rng: Random) -> object:
    member = rng.choice(_MEMBERS)
    amount = member.total_donations + Decimal(rng.choice(["-30", "-0.01", "0", "0.01", "30"]))
    generous = answers.gave_at_least(amount)
    behind = answers.unpaid_in(rng.randint(1993, 1997))
    return bool(generous(member)), bool(behind(member))


@trial("10", "all_of")
def _all_of(answers: Answers, rng: Random) -> object:
    groups = [rng.sample(_MEMBERS, 50) for _ in range(rng.randrange(5))]
    combined = answers.all_of(*(group.__contains__ for group in groups))
    return [bool(combined(member)) for member in _MEMBERS[:4]]


@trial("10", "mailing_list")
def _mailing_list(answers: Answers, rng: Random) -> object:
    party = rng.choice([*STRUCTURES.values()])(some_members(rng))
    step = rng.randint(1, 3)
    return list(answers.mailing_list(party, lambda m: m.number % step == 0, lambda m: m.number))


@trial("10", "insert", "remove", "change_city", "merge")
def _on_threads(question: str, answers: Answers, rng: Random) -> object:
    members = some_members(rng, 1)
    cut = {"insert": len(members) - 1, "merge": rng.randint(0, len(members))}.get(question)
    threads = Threads(members[:cut])
    other = Threads(members[cut:])
    nodes = [*along(threads.first_by_name, NAME), *along(other.first_by_name, NAME)]
    arguments: list[object] = [other if question == "merge" else replace(members[-1])]
    if question == "change_city":
        arguments.append(rng.choice([*members, rng.choice(_MEMBERS)]).city)
    getattr(answers, question)(threads, *arguments)
    both = [[*along(threads.first_by_name, NAME)], [*along(threads.first_by_city, CITY)]]
    found = [[(node.member, node in nodes) for node in thread] for thread in both]
    return found, set(both[0]) == set(both[1])


@trial("10", "workloads")
def _workloads(answers: Answers, rng: Random) -> object:
    def wins(workload: dict[str, int], structure: str) -> bool:
        steps = totals(workload, 256)
        balanced = workload.get("add", 0) == workload.get("remove", 0)
        cheapest = [name for name in HANDOUT if steps[name] <= steps[structure]] == [structure]
        return balanced and cheapest and any(map(workload.get, MAILINGS))

    names = ["unsorted_wins", "sorted_wins", "linked_wins", "threaded_wins"]
    workloads = [getattr(answers, name) for name in names]
    return [each and wins(each, name) for each, name in zip(workloads, HANDOUT, strict=True)]

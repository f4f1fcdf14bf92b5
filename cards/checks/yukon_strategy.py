"""Checks for 07_yukon_strategy."""

from collections.abc import Callable
from fractions import Fraction
from importlib import import_module

from cards.blackhole import deal
from cards.checks import Attempt, Cause, Exercise, show
from cards.checks._asking import ask, expect_truth
from cards.checks._cases.planted import as_possible_moves, as_updated, failed_test, failure_of
from cards.checks._cases.yukon_boards import on_boards
from cards.checks._cases.yukon_strategy import DEALS, judge_strategy
from cards.checks._cases.yukon_strategy import TARGETS as _TARGETS
from cards.checks._cases.yukon_updating import Change
from cards.deck import full_deck, shuffled
from cards.pairs import List, keep
from cards.yukon import FOUNDATION, Move, opening_board, players
from cards.yukon import _fast as fast
from cards.yukon._fast import hidden, pack
from cards.yukon.boards import Board, stacks_of
from cards.yukon.referee import after_move, cards_on, is_stuck, legal_moves, masked, open_hand
from course_engine.checking.feedback import KEEPS_STATE, quoted

__all__ = ["DEALS", "TARGETS", "check", "exercise", "hint", "progress"]

exercise = Exercise("07_yukon_strategy")
check, hint, progress = exercise.check, exercise.hint, exercise.progress

TARGETS = dict(_TARGETS)  # a copy to look at: changing it changes no mark

_RULES = {"possible_moves": as_possible_moves(legal_moves), "updated": as_updated(after_move)}
_PLAYERS = (
    players.Expert, players.Planner, players.greedy_choice, players.random_choice,
    open_hand, is_stuck,
)  # fmt: skip
_OTHER_CHOOSERS = (players.autoplay, fast.promise, fast.expert_promise, fast.winning_plan)
# These are fetched by name, so that an edit to a table does not change these checks' version.
_TABLES = ("YukonTable", "BlackHoleTable", "TrickTable")
# From a deal's number, each of these gives away the order of its cards.
_DEALERS = (shuffled, opening_board, deal, *map(vars(import_module("cards.views")).get, _TABLES))


def _would_turn_up(board: Board, move: Move) -> bool:
    position = pack(board)
    if step := fast.listed_step(move, fast.steps(position)):
        return fast.turns_up(position, step[0])
    return hidden(pack(after_move(board, move))) < hidden(position)


_WINNING_GAME = (
    "The rules that it was given are right, so check the test. Is `autoplay(deal).won` True, and "
    "is the board `opening_board` of that same deal? Each move is listed before it is made, and "
    "the stacks are empty only after the last."
)
_TURNS_UP = (
    "Look at the stack that the card leaves, which is not `move.to`. The move turns a card up "
    "exactly when its card is the last of that stack's `face_up` list, over a face-down card."
)
_HELPERS = {**_RULES, "turns_up": _would_turn_up}


@exercise.question(
    "turns_up",
    2,
    supplies=_RULES,
    hints=[
        "One way: find the card's stack, and see what it lies on.",
        "Another: try the move with `updated`, and count the face-down cards.",
    ],
)
def _turns_up(attempt: Attempt) -> None:
    def judge(board: Board) -> None:
        for move in legal_moves(board):
            change = Change(board, move)
            why = "lies directly on a face-down card" if change.turned else "has no card under it"
            why = "lies on a face-up card" if change.staying else why
            for shown in board, masked(board):
                got = ask(attempt, "turns_up", shown, move, highlight=[move.card])
                expect_truth(attempt, got, change.turned, f"{move.card!r} {why}.", _TURNS_UP)

    small = ["<3S> 9C | TH", "<3S> 9C 2S | TH", "<3S> 2S 9C | TH", "9C | <3S> TH", "<4D 3S> AH"]
    on_boards(attempt, small, judge, 1)


@exercise.question(
    "choice_from",
    6,
    forbid=(*_PLAYERS, *_OTHER_CHOOSERS, *_DEALERS),
    supplies=_HELPERS,
    seconds=900,  # these two only stop code that would never come back
    seconds_per_call=25,
    hints=[
        "Give each move a score, and take the `max`. Start with a big bonus for turning a card up.",
        "When several moves turn a card up, which should go first? Try a rule, and measure it.",
        "When is a foundation move harmless? The lesson says.",
        "When nothing turns a card up, look ahead. Which move leaves you the most to do next?",
    ],
)
def _choice_from(attempt: Attempt) -> str:
    return judge_strategy(attempt, _HELPERS)


@exercise.question(
    "test_winning_game",
    3,
    seconds=10,
    seconds_per_call=5,
    hints=[
        "`autoplay(deal).moves` lists the moves of a game. Find a deal for which it wins.",
        "For each move in turn: assert that it is possible, and then make it.",
    ],
)
def _test_winning_game(attempt: Attempt) -> str:
    depth: dict[Board, int] = {}

    def recording(board: Board, move: Move) -> Board:
        result = after_move(board, move)
        down = hidden(pack(board))
        if board in depth or (down == 21 and set(cards_on(board)) == set(full_deck())):
            depth[result] = depth.get(board, 0) + 1
        return result

    def tried(listing: Callable[[Board], List], moving: Callable[..., Board]) -> Exception | None:
        def counted(board: Board, move: Move) -> Board:
            attempt.spend(200)
            return moving(board, move)

        versions = as_possible_moves(listing), as_updated(counted)
        return failure_of(attempt, "test_winning_game", *versions)

    if error := tried(_RULES["possible_moves"], recording):
        attempt.fail("Your test fails on code that is right.", *failed_test(error, _WINNING_GAME))
    if not any(fast.is_won(pack(board)) for board in depth):
        attempt.fail(
            "Your test never took a full deal to a win with the `updated` that it was given.",
            "It must start from `opening_board(deal)`, and make every move with that `updated`.",
        )
    attempt.earn(1)

    def keeps_the_last_king(board: Board, move: Move) -> Board:
        result = after_move(board, move)
        return board if fast.is_won(pack(result)) else result

    def misses_moves_home(board: Board) -> List:
        return keep(lambda move: move.to != FOUNDATION or move.card.rank == 1, legal_moves(board))

    def catches(listing: Callable[[Board], List], moving: Callable[..., Board]) -> bool:
        """Right rules are mixed in, so that the count of calls does not tell which are wrong."""
        turns = [*attempt.rng.sample(["right", "wrong"] * 2, 4), "right"]
        for turn in turns if attempt.explaining else ["wrong"]:
            if turn == "wrong" and not tried(listing, moving):
                return False
            if turn == "right" and (error := tried(*_RULES.values())):
                headline = (
                    "Your test passed on code that is right, but failed when run on it again."
                )
                advice = "Something is kept from one run to the next. Make all that the test "
                advice += "changes or uses up inside the test."
                attempt.fail(headline, quoted(error), Cause(KEEPS_STATE, advice))
        return True

    if not catches(misses_moves_home, _RULES["updated"]):
        advice = Cause(
            "does not test the moves",
            "It must fail unless each move is one that is listed: `assert` that it is `in` the "
            "list, before you make it.",
        )
        headline = "Your test passes with a `possible_moves` that misses most moves home."
        attempt.fail(headline, advice)
    attempt.earn(1)
    if not catches(_RULES["possible_moves"], keeps_the_last_king):
        advice = Cause(
            "does not test the ending",
            "It must fail unless the final board is won. Test the stacks of the board that your "
            "own loop ends with: the game's `won` says nothing of that board.",
        )
        attempt.fail("Your test passes with an `updated` that ignores the last move.", advice)
    return "Right: a whole game, with every move and the ending tested."


# Each needs exactly 924 games. Floats hold these exactly, and even the square roots of their parts
# round back to 924, which those of 0.5 and 0.25 do not do for their 16.
_EXACT = ((11 / 32, 1 / 32), (21 / 32, 1 / 32))
_ROUNDING = 10**12  # in the other cases, a formula may be out by one part in this many


def _right_counts(rate: float, margin: float) -> range:
    """Return the answers to accept: two, if rounding could go either way. It uses only integers."""
    wins, games = rate.as_integer_ratio()
    width, whole = margin.as_integer_ratio()
    top = 4 * wins * (games - wins) * whole**2 * _ROUNDING
    bottom = (games * width) ** 2 * _ROUNDING
    slack = 0 if (rate, margin) in _EXACT else top // _ROUNDING
    least, most = ((each + bottom - 1) // bottom for each in (top - slack, top + slack))
    return range(least, most + 1)


@exercise.question(
    "games_needed",
    1,
    hints=["Set the lesson's margin equal to `margin`, and solve for n.", "Round up: `math.ceil`."],
)
def _games_needed(attempt: Attempt) -> None:
    others = [
        (attempt.rng.randint(5, 95) / 100, attempt.rng.randint(11, 99) / 997) for _ in range(9)
    ]
    for rate, margin in [(0.42, 0.1), (0.5, 0.25), (0.25, 0.07), (0.42, 0.01), *_EXACT, *others]:
        got = ask(attempt, "games_needed", rate, margin)
        right = _right_counts(rate, margin)
        if not isinstance(got, int | float | Fraction) or got % 1 or got < 1:
            attempt.fail(f"You returned {show(got)}.", "Return a whole number of games.")
        if got < right[0]:
            half = "That is half of what is needed. " * (abs(2 * got - right[0]) <= 2)
            reached = 2 * (rate * (1 - rate) / got) ** 0.5
            attempt.fail(
                f"With n = {got} the margin is {reached:.5f}, which is over {margin}.",
                half
                + "The lesson's margin is `2 * sqrt(rate * (1 - rate) / n)`. Square both sides, "
                "the 2 included, solve for n, and round up.",
            )
        if int(got) not in right:
            exact = (rate, margin) in _EXACT and got == right[-1] + 1
            advice = "A margin of exactly `margin` will do, so a whole number is not rounded up."
            attempt.fail(
                f"{got} games are enough, but so are fewer.",
                advice
                if exact
                else (
                    f"The least that will do is {right[0]}. Solve the lesson's formula for n, and "
                    "round up just once."
                ),
            )


exercise.written(
    "verdict",
    4,
    hints=[
        "Measure on deals that you did not use while improving your player. Why does that matter?"
    ],
)


@exercise.question(
    "no_way_forward",
    3,
    stretch=True,
    forbid=_PLAYERS,
    supplies=_HELPERS,
    hints=[
        "Keep a list of boards still to look at, and a set of those already seen.",
        "You can stop as soon as any board has a move that makes progress.",
    ],
)
def _no_way_forward(attempt: Attempt) -> None:
    def judge(board: Board) -> None:
        if cards_on(board).total() <= 24 and any(up for _, up in stacks_of(board)):
            stuck = is_stuck(board)
            why = (
                "A card can be turned up or sent home, perhaps after other moves. Look at every "
                "board that moves can reach, and ask about each move on the board that it is "
                "made from."
            )
            if stuck:
                why = "Moves here only go round in circles, if there are any at all."
            expect_truth(attempt, ask(attempt, "no_way_forward", board), stuck, why)
            if ask(attempt, "no_way_forward", board) != stuck:
                advice = "Something is kept from one call to the next: a global variable, "
                advice += "or a default such as `seen=set()`, which is made only once."
                headline = "Your function is right on this board, but wrong when asked again."
                attempt.fail(headline, Cause(KEEPS_STATE, advice))

    small = ["<AS> 8H | 5C", "<AS> KH | -", "AS", "<AS> 8H 7S | <AH> 8D", "AS 7S | 8H"]
    # In these, the move that comes first leads nowhere, and another does.
    forks = [
        "<AS> 8H 7S | <AH> 8D | <2C> 3D 4C | <2H> 4S 5H 9D | <3H> 6C",
        "AS 9H 8C | 9D | 2D 3C | 4H",
        # Either seven can take the 8H, for good, and only one of them clears the way for the 8C.
        "2D 7S | 9D 7C | 8H | <3S> 8C",
        "9D 7C | 2D 7S | 8H | <3S> 8C",
        "2D 7C | 9D 7S | 8H | <3S> 8C",
        "9D 7S | 2D 7C | 8H | <3S> 8C",
    ]
    long_way = "<AS> 2H | 3S 4H | 5S 6H | 7S 8H | 9S TH | JS"
    on_boards(attempt, [*small, "AS 5D | 6C 7S | 8H 9D | TC", *forks, long_way], judge, 2)

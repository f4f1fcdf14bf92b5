"""What the projector shows: the lessons' widgets, made to follow a clicker."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from cards.blackhole import make_position, small_deal
from cards.blackhole.plain import backtrack, remembering
from cards.card import card
from cards.linked import LinkedList, Node
from cards.views._cards import Look
from cards.views._games import BlackHoleTable, YukonTable, draw_tableau, search_tree
from cards.views._kit import Picture
from cards.views._lists import Instant, Stepper, record
from cards.views._members import MemberLists, Workload
from cards.views._trick import Candidates, Gergonne, TrickTable
from cards.views._widgets import Frame, View
from cards.yukon.boards import Board
from cards.yukon.players import greedy_choice, random_choice

_YUKON_DEAL = 1  # which the planner wins, and the other two lose


class _ClickerTrick(TrickTable):
    """Forward answers for a card that fits the answers so far. Back takes an answer back."""

    def _start(self) -> None:
        self._answers: list[str] = []
        super()._start()

    def _rest(
        self, picture: Picture, keys: dict[str, object], lead_in: Sequence[Frame] = ()
    ) -> None:
        super()._rest(picture, {**keys, "ArrowRight": "on", "ArrowLeft": "back"}, lead_in)

    def _act(self, action: str) -> None:
        turn, _, choice = action.partition(":")
        if turn != str(self._turn):
            return
        if choice == "back":
            earlier = self._answers[:-1]
            self._start()
            for answer in earlier:
                self._act(f"{self._turn}:{answer}")
            return
        if choice == "on" and (run := self._run):
            fitting = list(run.candidates)
            chosen = run.secret if run.secret in fitting or not fitting else fitting[0]
            if self._mode.value == "magician":
                choice = str(run.layout.above if run.columns else run.layout.ending[0])
            else:
                choice = str(run.column_of(chosen)) if run.columns else "0"
        self._answers.append(choice)
        super()._act(f"{turn}:{choice}")


class _Pointers(Stepper):
    def _code(self, step: Instant) -> Picture:
        return Picture("", 0, 0, "")


def _splice() -> View:
    return _Pointers(record(LinkedList("AS 2S 3S").splice, LinkedList("JH QH KH")))


def _append() -> View:
    return _Pointers(record(LinkedList("AS 2S 3S").append, Node(card("4D"))))


def _deal() -> View:
    def deal(deck: LinkedList, hand: LinkedList) -> None:
        hand.append(deck.pop())
        hand.append(deck.pop())

    return _Pointers(record(deal, LinkedList("AS 2H 3C 4D 5S"), LinkedList()))


class _LargeYukon(YukonTable):
    def _drawn(self, state: Board, look: Look) -> Picture:
        longest = max(len(stack) for stack in self._stacks(state))
        return draw_tableau(state, look, max(330, 130 + 19 * longest))


@dataclass(frozen=True)
class Demo:
    title: str
    question: str
    examples: dict[str, Callable[[], object]]


DEMOS = {
    "trick": Demo(
        "The card trick",
        "Can a program read your mind?",
        {"21 cards": _ClickerTrick, "52 cards": partial(_ClickerTrick, columns=4, rows=13)},
    ),
    "proof": Demo(
        "Why it works",
        "Where can the card be?",
        {"The candidates": partial(Candidates, rounds=0), "Gergonne": Gergonne},
    ),
    "pointers": Demo(
        "Linked lists",
        "How do you move a pile in one step?",
        {"Splice": _splice, "Append": _append, "Deal two": _deal},
    ),
    "yukon": Demo(
        "Yukon",
        "One deal, and three players",
        {
            "Planner": partial(_LargeYukon, _YUKON_DEAL),
            "Greedy": partial(_LargeYukon, _YUKON_DEAL, choice_from=greedy_choice),
            "Random": partial(_LargeYukon, _YUKON_DEAL, choice_from=random_choice),
        },
    ),
    "black-hole": Demo(
        "Black Hole",
        "Can this deal be won at all?",
        {
            "Backtracking": partial(search_tree, backtrack, small_deal(51, ranks=5, suits=2)),
            "Remembering": lambda: search_tree(
                remembering, make_position("2S | 2H | 3S | 3H | 9D"), set()
            ),
            "A full deal": BlackHoleTable,
        },
    ),
    "members": Demo(
        "Four member lists",
        "Which structure should you choose?",
        {"One operation": MemberLists, "A whole year": Workload},
    ),
}

"""Four ways to choose a move. Each is a `choice_from`, and none can see a face-down card."""

import json
import random
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from cards.pairs import List
from cards.rates import Rate
from cards.search import Search
from cards.yukon import _fast as fast
from cards.yukon._fast import Packed, PackedMove, Plan, move_of, pack, promise, step_of
from cards.yukon.boards import Board, Move, opening_board
from cards.yukon.game import ChoiceFrom, Game, play
from cards.yukon.referee import after_move, legal_moves

__all__ = [
    "PLAYERS", "Expert", "Planner", "autoplay", "greedy_choice", "measured_rates", "random_choice",
]  # fmt: skip


def random_choice(moves: List, board: Board) -> Move:
    """Any move. The board seeds the choice, so a game can be played again."""
    move: Move = random.Random(b"|".join(fast.masked(pack(board)))).choice(list(moves))
    return move


def greedy_choice(moves: List, board: Board) -> Move:
    """The move that looks best one move ahead: best of all, one that turns up a card."""
    position = fast.masked(pack(board))
    just_turned = bytes([fast.UP])

    def merit(move: Move) -> tuple[int, int]:
        step = step_of(move)
        result = fast.after(position, step)
        freed = [stack for stack in result[1:] if stack.endswith(just_turned)]
        return sum(map(len, freed)), sum(result[fast.HOME])

    best: Move = max(moves, key=merit)
    return best


class Planner:
    """Searches for ways to turn up a card, and follows the one that it judges best.

    It compares up to `choices` ways, among `positions` positions. If it has found none by then,
    it goes on to `last_resort` positions before it resigns.

    Its games never change, because students' tests replay the ones that it wins.
    """

    def __init__(self, choices: int = 100, positions: int = 1000, last_resort: int = 100_000):
        self._choices = choices
        self._positions = positions
        self._last_resort = last_resort
        self._plan: dict[Packed, PackedMove] = {}

    def __call__(self, moves: List, board: Board) -> Move | None:
        position = fast.masked(pack(board))
        if position not in self._plan:
            make_plan = self._to_turn_up if fast.hidden(position) else self._to_win
            self._plan = dict(make_plan(position))
        step = self._plan.get(position)
        return move_of(step) if step and move_of(step) in moves else None

    def _to_turn_up(self, start: Packed) -> Plan:
        return self._best_way(Search(start, _until_a_card_turns_up), promise)

    def _best_way(
        self, search: Search[Packed, PackedMove], judge: Callable[[Packed], float]
    ) -> Plan:
        ways = []
        for count, position in enumerate(islice(search, self._last_resort)):
            if fast.has_unknown(position):
                ways.append(position)
            if ways and (len(ways) >= self._choices or count >= self._positions):
                break
        if len(ways) > 1:
            ways = [max(ways, key=judge)]
        return search.path_to(ways[0]) if ways else []

    def _to_win(self, start: Packed) -> Plan:
        """Every card is face up, so there is nothing left to guess."""
        search = Search(start, fast.useful, fast.disorder)
        won = next(filter(fast.is_won, islice(search, self._last_resort)), None)
        return search.path_to(won) if won else []


class Expert(Planner):
    """A planner that makes no needless move, and so can look further. It also judges better."""

    def __init__(self, choices: int = 100, positions: int = 3000, last_resort: int = 100_000):
        super().__init__(choices, positions, last_resort)

    def _to_turn_up(self, start: Packed) -> Plan:
        chains = fast.Chains(start)
        return self._best_way(Search(start, chains.successors, chains.breaks), fast.expert_promise)

    def _to_win(self, start: Packed) -> Plan:
        return fast.winning_plan(start, self._last_resort)[1]


def _until_a_card_turns_up(position: Packed) -> Iterable[tuple[PackedMove, Packed]]:
    return () if fast.has_unknown(position) else fast.useful(position)


PLAYERS = ("planner", "greedy", "random", "expert")


def player_called(name: str) -> ChoiceFrom:
    if name not in PLAYERS:
        raise ValueError(f"the players are {', '.join(PLAYERS)}, not {name!r}")
    if name in ("planner", "expert"):
        return Planner() if name == "planner" else Expert()
    return greedy_choice if name == "greedy" else random_choice


def autoplay(start: Board | int, player: str | ChoiceFrom = "planner") -> Game:
    """One game by the library's rules, from a board or a deal number.

    `player` is a name in PLAYERS, or a `choice_from` of your own.
    """
    if isinstance(start, int) and isinstance(player, str):
        return _numbered_game(start, player)
    board = opening_board(start) if isinstance(start, int) else start
    choice_from = player_called(player) if isinstance(player, str) else player
    return play(board, legal_moves, choice_from, after_move)


@lru_cache(8)
def _numbered_game(deal: int, player: str) -> Game:
    """A student's test may ask for the same game several times."""
    return autoplay(opening_board(deal), player)


class MeasuredRates(NamedTuple):
    """Each player's rate on the deals from 1 up, and the first few deals that it won."""

    rates: dict[str, Rate]
    first_wins: dict[str, list[int]]


def measured_rates() -> MeasuredRates:
    """The results of benchmarks/yukon_players.py."""
    rows = json.loads(Path(__file__).with_name("measured.json").read_text(encoding="utf-8"))
    return MeasuredRates(
        {name: Rate(row["wins"], row["games"]) for name, row in rows.items()},
        {name: row["first_wins"] for name, row in rows.items()},
    )

"""Each Yukon player's win rate and cost, and the search that sees every card.

Run from the top folder:  python benchmarks/yukon_players.py [players] [open] [hindsight]
The first two rewrite the results that lesson 7 shows. Nothing was tuned on these deals.
"""

import json
import statistics
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from pathlib import Path

from first_release import called_there
from tqdm import tqdm

from cards.rates import Rate
from cards.views._games.yukon_table import hindsight as look_back
from cards.yukon import opening_board, players
from cards.yukon._fast import is_won, pack
from cards.yukon.referee import after_move, open_hand, why_not
from course_engine.support.parallel import cores, in_order

DEALS = range(1, 2001)
SAMPLE = range(1, 201)
LONGER = 300_000
RESULTS = Path(players.__file__).with_name("measured.json")


def played(player: str, deal: int) -> tuple[str, float]:
    board = opening_board(deal)
    start = time.process_time()
    return "won" if players.autoplay(board, player).won else "lost", time.process_time() - start


def searched(options: dict[str, int], deal: int) -> tuple[str, float]:
    """Every win is replayed, by the referee's plain rules."""
    board = opening_board(deal)
    start = time.process_time()
    verdict = open_hand(board, **options)
    seconds = time.process_time() - start
    for move in verdict.moves:
        assert not why_not(board, move)
        board = after_move(board, move)
    assert is_won(pack(board)) == (verdict.status == "won")
    return verdict.status, seconds


def outcomes(
    name: str, outcome: Callable[[int], tuple[str, float]], deals: Sequence[int] = DEALS
) -> dict[int, str]:
    work = tqdm(in_order(outcome, deals, cores()), name, len(deals), leave=False, disable=None)
    statuses, times = zip(*work, strict=True)
    cost = f"{statistics.mean(times):.2f} s a deal, and {max(times):.1f} s at worst"
    print(f"{name}: {dict(Counter(statuses))}; {cost}", flush=True)
    return dict(zip(deals, statuses, strict=True))


def record(name: str, won: list[int]) -> None:
    print(f"  {name}: {Rate(len(won), len(DEALS))}", flush=True)
    rows = json.loads(RESULTS.read_text())
    rows[name] = {"wins": len(won), "games": len(DEALS), "first_wins": won[:10]}
    ranked = sorted(rows.items(), key=lambda item: item[1]["wins"] / item[1]["games"])
    lines = ",\n".join(f" {json.dumps(name)}: {json.dumps(row)}" for name, row in ranked)
    RESULTS.write_text(f"{{\n{lines}\n}}\n")


def fair_players() -> set[int]:
    """Returns the deals that any of them won."""
    wins = {}
    for player in "random", "greedy", "planner", "expert":
        statuses = outcomes(player, partial(played, player))
        wins[player] = {deal for deal in DEALS if statuses[deal] == "won"}
        record(player, sorted(wins[player]))
    leads = [(deal in wins["expert"]) - (deal in wins["planner"]) for deal in DEALS]
    lead = statistics.mean(leads)
    margin = 1.96 * statistics.stdev(leads) / len(leads) ** 0.5
    print(f"Only the expert won {leads.count(1)}, and only the planner {leads.count(-1)}")
    print(f"  a lead of {lead:.1%}; paired 95% interval {lead - margin:.1%} to {lead + margin:.1%}")
    return set[int]().union(*wins.values())


def open_cards(deals: range) -> tuple[list[str], float]:
    import time

    from cards.yukon import opening_board, referee

    start = time.process_time()
    statuses = [referee.open_hand(opening_board(deal)).status for deal in deals]
    return statuses, (time.process_time() - start) / len(deals)


def ceiling(winnable: set[int]) -> None:
    verdicts = outcomes("open_hand", partial(searched, {}))
    left = [deal for deal in DEALS if verdicts[deal] == "unknown"]
    verdicts |= outcomes("those unknown, again", partial(searched, {"budget": LONGER}), left)
    assert not any(verdicts[deal] == "lost" for deal in winnable)
    record("sees all: won", [deal for deal in DEALS if verdicts[deal] == "won"])
    record("sees all: not proved lost", [deal for deal in DEALS if verdicts[deal] != "lost"])
    runs = {"now": open_cards(SAMPLE), "first release": called_there(open_cards, SAMPLE)}
    for name, (statuses, seconds) in runs.items():
        assert all({s, verdicts[d]} != {"won", "lost"} for d, s in enumerate(statuses, 1))
        print(
            f"Deals 1 to {len(SAMPLE)}, {name}: {dict(Counter(statuses))}, {seconds:.2f} s a deal"
        )


def hindsight() -> None:
    """The button, on the games that the greedy player loses."""
    times = []
    proofs = 0
    for deal in range(1, 101):
        if not (game := players.autoplay(deal, "greedy")).won:
            boards = list(accumulate(game.moves, after_move, initial=opening_board(deal)))
            start = time.process_time()
            proofs += look_back(boards, game.moves).certain
            times.append(time.process_time() - start)
    cost = f"median {statistics.median(times):.2f} s, worst {max(times):.1f} s"
    print(f"Where did I go wrong? {proofs} of {len(times)} answers were proved; {cost}")


if __name__ == "__main__":
    parts = sys.argv[1:] or ["players", "open", "hindsight"]
    won = fair_players() if "players" in parts else set()
    if "open" in parts:
        ceiling(won)
    if "hindsight" in parts:
        hindsight()

"""Each Yukon player's win rate and cost. It rewrites the results that lesson 7 shows.

Run from the top folder:  python benchmarks/yukon_players.py
"""

import json
import time
from functools import partial
from pathlib import Path

from tqdm import tqdm

from cards._support import cores, in_order
from cards.rates import Rate
from cards.yukon import opening_board, players
from cards.yukon.referee import open_hand

GAMES = {"random": 2000, "greedy": 2000, "planner": 2000, "sees all": 300}


def outcome(player: str, deal: int) -> tuple[str, float]:
    start = time.process_time()
    if player == "sees all":
        status = open_hand(opening_board(deal)).status
    else:
        status = "won" if players.autoplay(deal, player).won else "lost"
    return status, time.process_time() - start


def main() -> None:
    rows = {}
    for player, games in GAMES.items():
        deals = range(1, games + 1)
        work = in_order(partial(outcome, player), deals, cores())
        results = list(tqdm(work, player, games, leave=False, disable=None))
        times = [seconds for _, seconds in results]
        counts = {player: ["won"]}
        if player == "sees all":
            counts = {"sees all: won": ["won"], "sees all: not proved lost": ["won", "unknown"]}
        for name, statuses in counts.items():
            won = [deal for deal in deals if results[deal - 1][0] in statuses]
            rows[name] = {"wins": len(won), "games": games, "first_wins": won[:10]}
            cost = f"{sum(times) / games:.3f} s a game, {max(times):.1f} s at worst"
            print(f"{name:<27}{Rate(len(won), games)}; {cost}", flush=True)
    lines = ",\n".join(f" {json.dumps(name)}: {json.dumps(row)}" for name, row in rows.items())
    Path(players.__file__).with_name("measured.json").write_text(f"{{\n{lines}\n}}\n")


if __name__ == "__main__":
    main()

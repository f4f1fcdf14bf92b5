"""Black Hole as a constraint model, after Andrea Rendl's model in Essence'.

Cards are numbered a suit at a time: spades, hearts, clubs, diamonds. The ace of spades is 0.
"""

from collections.abc import Collection, Iterator
from itertools import pairwise, permutations, product
from typing import Any

from cards.blackhole.game import START, SUIT_ORDER, Position
from cards.blackhole.solver import Result
from cards.card import Card
from course_engine.support.modelling import Solvers, cp

__all__ = ["CASES", "RULES", "Model", "solve_by_constraints"]

RULES = ("start", "all_different", "table", "precedence", "channelling")
CASES = ("A", "B", "C", "D", "E", "F")
Constraints = list[Any]
# How deep in their stacks each case's two cards lie. A top card is at depth 0.
_DEPTHS = {"A": (2, 2), "B": (0, 0), "C": (1, 1), "D": (0, 2), "E": (0, 1), "F": (1, 2)}


class Model:
    """The variables for one deal. Each method named in RULES returns a list of constraints.

    `card_at[step]` is the card played at a step (blackHole in Essence'), and `step_of[card]` is
    the step at which a card is played (cardSequence). `stacks` has card numbers, top card first.
    """

    def __init__(self, position: Position) -> None:
        self.position = position
        self.ranks = position.ranks
        self.stacks = [[self.number(card) for card in reversed(s)] for s in position.stacks]
        self.size = 1 + sum(map(len, self.stacks))
        numbers = sorted(number for stack in self.stacks for number in stack)
        if position.hole != START or numbers != list(range(1, self.size)) or self.size % self.ranks:
            raise ValueError("the constraint model needs a whole deal, not a game under way")
        self.card_at: Any = cp.intvar(0, self.size - 1, shape=self.size, name="card_at")
        self.step_of: Any = cp.intvar(0, self.size - 1, shape=self.size, name="step_of")

    def number(self, card: Card) -> int:
        return SUIT_ORDER.index(card.suit) * self.ranks + card.rank - 1

    def card(self, number: int) -> Card:
        return Card(number % self.ranks + 1, SUIT_ORDER[number // self.ranks])

    def start(self) -> Constraints:
        return [self.card_at[0] == 0, self.step_of[0] == 0]

    def all_different(self) -> Constraints:
        return [cp.AllDifferent(self.card_at), cp.AllDifferent(self.step_of)]

    def neighbours(self) -> list[tuple[int, int]]:
        """Every pair of cards that may be played one after the other."""
        pairs = permutations(range(self.size), 2)
        return [(a, b) for a, b in pairs if (a - b) % self.ranks in (1, self.ranks - 1)]

    def table(self) -> Constraints:
        allowed: Any = self.neighbours()
        return [cp.Table(pair, allowed) for pair in map(list, pairwise(self.card_at))]

    def precedence(self) -> Constraints:
        return [cp.IncreasingStrict(self.step_of[stack]) for stack in self.stacks if stack[1:]]

    def channelling(self) -> Constraints:
        # Not cp.Inverse: with that, OR-Tools 9.15 calls some winnable deals unsolvable.
        pairs = product(range(self.size), repeat=2)
        return [(self.card_at[step] == n) == (self.step_of[n] == step) for step, n in pairs]

    def case(self, letter: str) -> Constraints:
        """One of the six rules that choose between two cards of the same rank."""
        if letter not in CASES or any(len(stack) != 3 for stack in self.stacks):
            raise ValueError("the cases are A to F, and they are written for stacks of three")
        return list(self._case(letter))

    def _case(self, letter: str) -> Iterator[Any]:
        i, j = _DEPTHS[letter]
        for (n, one), (m, two) in permutations(enumerate(self.stacks), 2):
            if (one[i] - two[j]) % self.ranks or (i == j and n > m):
                continue
            top1, middle1, _ = self.step_of[one]
            _, middle2, bottom2 = self.step_of[two]
            first = self.step_of[one[i]]
            second = self.step_of[two[j]]
            when = {
                "A": [middle1 < second],
                "B": [first < middle2],
                "C": [first < bottom2, top1 < second],
                "D": [],
                "E": [first < bottom2, second < middle1],
                "F": [top1 < second, middle2 < first],
            }[letter]
            yield cp.all(when).implies(first < second) if when else first < second

    def constraints(self, parts: Collection[str] = RULES) -> Constraints:
        """The rules and the cases that are named in `parts`."""
        if strangers := set(parts) - {*RULES, *CASES}:
            raise ValueError(f"the parts are {', '.join(RULES + CASES)}, not {min(strangers)!r}")
        groups = [getattr(self, name)() for name in RULES if name in parts]
        groups += [self.case(letter) for letter in CASES if letter in parts]
        return [constraint for group in groups for constraint in group]

    def solve(self, constraints: Constraints, seconds: float = 60) -> Result:
        """`moves` is `card_at` from step 1 on, and `states` is the solver's count of branches."""
        solver = self._solver(constraints)
        options = {"num_workers": 1} if solver.name == "ortools" else {}
        found = solver.solve(time_limit=seconds, random_seed=1, **options)
        failure = "unsolvable" if solver.status().exitstatus.name == "UNSATISFIABLE" else "unknown"
        moves = self._line() if found else []
        branches = solver.ort_solver.num_branches if solver.name == "ortools" else solver.branches
        return Result("solved" if found else failure, moves, branches)

    def solutions(self, constraints: Constraints, most: int = 1000) -> list[list[Card]]:
        """The moves of every solution of a small game, in a fixed order."""
        found: list[list[Card]] = []
        solver = self._solver(constraints)
        solver.solveAll(
            display=lambda: found.append(self._line()),
            solution_limit=most + 1,
            call_from_model=True,  # or CPMpy warns that the solver is used up
        )
        if len(found) > most:
            raise ValueError(f"there are more than {most:,} solutions")
        return sorted(found, key=repr)

    def _solver(self, constraints: Constraints) -> Any:
        # The solver gives a value only to a variable that some constraint mentions.
        mention = [cp.sum(self.card_at) >= 0, cp.sum(self.step_of) >= 0]
        solver = Solvers.get(model=cp.Model([*constraints, *mention]))
        if solver.name == "ortools":
            # The fault with Inverse is in the presolve pass, which a small game can do without.
            solver.ort_solver.parameters.cp_model_presolve = self.size > 30
            solver.ort_solver.parameters.cp_model_probing_level = 0  # it costs more than it saves
        return solver

    def _line(self) -> list[Card]:
        return [self.card(int(number)) for number in self.card_at.value()[1:]]


def solve_by_constraints(
    position: Position, parts: Collection[str] = RULES + CASES, seconds: float = 60
) -> Result:
    """Solve a whole deal with OR-Tools, or with Z3 where that cannot run."""
    model = Model(position)
    return model.solve(model.constraints(parts), seconds)

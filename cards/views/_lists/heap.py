"""A record of real nodes at one instant: which name and which node points where."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from cards.card import Card
from cards.linked import LinkedList, Node

MOST_NODES = 60


@dataclass(frozen=True)
class Snapshot:
    """Names and nodes at one instant. `links` and `cards` may hold nonsense, if the nodes did."""

    names: dict[str, Node | None]
    links: dict[Node, object]
    cards: dict[Node, object]
    lost: frozenset[Node]  # nothing leads to these any more

    def name_of(self, target: object) -> str:
        """What to call the thing at the end of a pointer."""
        if not isinstance(target, Node):
            return "None" if target is None else f"a {type(target).__name__}, not a node"
        card = self.cards.get(target)
        return repr(card) if isinstance(card, Card) else "dummy" if card is None else "?"

    def chains(self) -> list[list[Node]]:
        """Every node once, in runs that follow the arrows."""
        pointed_at = {target for target in self.links.values() if isinstance(target, Node)}
        left = dict.fromkeys(self.links)
        runs = []
        for start in sorted(self.links, key=lambda node: (node in self.lost, node in pointed_at)):
            run: list[Node] = []
            node: object = start
            while isinstance(node, Node) and node in left:
                del left[node]
                run.append(node)
                node = self.links[node]
            if run:
                runs.append(run)
        return runs


def pointers_in(name: str, value: object, depth: int = 3) -> Iterator[tuple[str, Node | None]]:
    """The pointers held by a variable, looking inside lists and objects: `hands[0].head`."""
    if value is None or isinstance(value, Node):
        yield name, value
    elif depth and isinstance(value, list | tuple):
        for index, item in enumerate(value[:13]):
            yield from pointers_in(f"{name}[{index}]", item, depth - 1)
    elif depth and _is_record(value):
        for field, item in islice(vars(value).items(), 13):
            yield from pointers_in(f"{name}.{field}".lstrip("."), item, depth - 1)


def _is_record(value: object) -> bool:
    """Whether to look for pointers among the attributes of `value`."""
    ours = type(value).__module__ in ("__main__", "cards.trick") or isinstance(value, LinkedList)
    return ours and hasattr(value, "__dict__")


def named_pointers(variables: Mapping[str, object]) -> dict[str, Node | None]:
    """Every pointer in `variables`, by name."""
    return {n: node for name, value in variables.items() for n, node in pointers_in(name, value)}


def reachable(starts: Iterable[object], limit: int = MOST_NODES) -> list[Node]:
    """The nodes that arrows lead to from `starts`, nearest first."""
    found: dict[Node, None] = {}
    waiting = deque(starts)
    while waiting and len(found) < limit:
        node = waiting.popleft()
        if isinstance(node, Node) and node not in found:
            found[node] = None
            waiting.append(getattr(node, "next", None))
    return list(found)


def snapshot(
    variables: Mapping[str, object], known: Iterable[Node] = (), held: Iterable[object] = ()
) -> Snapshot:
    """What `variables` and `held` lead to now, along with any `known` nodes that they have lost."""
    names = named_pointers(variables)
    alive = reachable([*names.values(), *held])
    nodes = list(dict.fromkeys([*alive, *known]))[:MOST_NODES]
    return Snapshot(
        names,
        links={node: getattr(node, "next", None) for node in nodes},
        cards={node: getattr(node, "card", None) for node in nodes},
        lost=frozenset(nodes) - set(alive),
    )

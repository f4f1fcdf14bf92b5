"""A bare threaded list, with no header and no operations, for you to write them."""

from collections.abc import Iterable
from itertools import pairwise

from cards.members.interface import numbered
from cards.members.lists import ThreadedNode
from cards.members.record import Member

__all__ = ["Threads", "people"]


class Threads:
    """`first_by_name` and `first_by_city` start the two threads. In an empty list both are None."""

    __slots__ = ("first_by_city", "first_by_name")

    def __init__(self, members: Iterable[Member] = ()) -> None:
        nodes = [ThreadedNode(member) for member in numbered(members)]
        nodes.sort(key=lambda node: node.member.name_order)
        self.first_by_name = nodes[0] if nodes else None
        for node, following in pairwise(nodes):
            node.next_by_name = following
        nodes.sort(key=lambda node: node.member.city_order)
        self.first_by_city = nodes[0] if nodes else None
        for node, following in pairwise(nodes):
            node.next_by_city = following


def people(text: str) -> list[Member]:
    """Members with just a surname and a city, numbered from 1.

    >>> people("Roy of Banff, Chan of Moose Jaw")
    [Roy (Banff), Chan (Moose Jaw)]
    """
    entries = [entry.split(" of ") for entry in text.split(",") if entry.strip()]
    if any(len(entry) != 2 for entry in entries):
        raise ValueError('write each member as "Roy of Banff", with commas between them')
    return numbered(Member(surname, "", city=city) for surname, city in entries)

"""The Rhinoceros Party's member list: one abstract data type, and five ways to build it."""

from cards.members.arrays import SortedArray, UnsortedArray
from cards.members.files import export_mailing_list, load, save
from cards.members.interface import MemberList
from cards.members.lists import SortedLinkedList, ThreadedList
from cards.members.record import Member, folded
from cards.members.samples import sample
from cards.members.yardstick import Dictionary

__all__ = [
    "Dictionary", "Member", "MemberList", "SortedArray", "SortedLinkedList", "ThreadedList",
    "UnsortedArray", "export_mailing_list", "folded", "load", "sample", "save",
]  # fmt: skip

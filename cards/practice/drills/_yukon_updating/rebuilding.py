"""Code that makes a new list from old ones, and which of the old pairs it really shares."""

from random import Random
from typing import NamedTuple

from cards.pairs import Pair
from cards.practice.drills._some_cards import any_cards
from cards.practice.drills._yukon_pairs import pairs_in
from cards.practice.drills._yukon_shared import value_of

_CHANGED = """
def changed(items):
    if is_null(items):
        return NIL
    if car(items) == card("{old}"):
        return {ending}
    return cons(car(items), changed(cdr(items)))

result = changed(a)
"""
_FRONT = "Each card in front of the {old} gets a new pair from the last line of `changed`."
_ON_AND_ON = "The recursion goes on past the {old}, so every card after it gets a new pair too."
# What `changed` may return at the card that it looks for, and what that shares.
_ENDINGS = {
    "cons({new}, cdr(items))": "Then one `cons` leads into the old pairs after the {old}.",
    "cdr(items)": "Then `cdr` gives the old pairs after the {old}, as they are.",
    "cons({new}, items)": "Then one `cons` leads into the old pair that holds the {old}.",
    "cons(car(items), cons({new}, cdr(items)))": (
        "Then two calls of `cons` lead into the old pairs after the {old}."
    ),
    "changed(cdr(items))": _ON_AND_ON,
    "cons({new}, changed(cdr(items)))": _ON_AND_ON,
}
_FRONTS = ["a", "cdr(a)", "cdr(cdr(a))"]
_BACKS = ["b", "cdr(b)", "cons(car(a), b)", "cons(car(b), cdr(b))", "cdr(cdr(b))"]


class Rebuild(NamedTuple):
    """`code` makes the list `result` from the `old` lists, and `how` says how."""

    old: dict[str, Pair]
    code: str
    how: str
    result: Pair

    @property
    def shared(self) -> list[Pair]:
        """The pairs of `result` that were there before."""
        before = {id(pair) for each in self.old.values() for pair in pairs_in(each)}
        return [pair for pair in pairs_in(self.result) if id(pair) in before]


def rebuild(rng: Random) -> Rebuild:
    """Return a recursion down one list, or an `append` of parts of two."""
    extra, *cards = any_cards(rng, 8)
    if rng.random() < 0.6:
        lists = {"a": cards[:5]}
        old = rng.choice(cards[1:4])
        ending, how = rng.choice([*_ENDINGS.items()])
        code = _CHANGED.format(old=old.code, ending=ending.format(new=f'card("{extra.code}")'))
        how = f"{_FRONT} {how}".format(old=old)
    else:
        cut = rng.randint(3, 4)
        lists = {"a": cards[:cut], "b": cards[cut:]}
        front, back = rng.choice(_FRONTS), rng.choice(_BACKS)
        code = f"result = append({front}, {back})"
        how = f"`append` makes a new pair for each card of `{front}`, and leads into `{back}`."
        how += " The `cons` makes one more." if "cons" in back else ""
    old_lists = {name: value_of("list_from(cards)", cards=each) for name, each in lists.items()}
    return Rebuild(old_lists, code.strip(), how, value_of(f"{code}\nresult", **old_lists))

"""Tell constant time from linear time, by the pointer steps that real code takes."""

from dataclasses import dataclass
from random import Random

from cards.counting import pointer_steps
from cards.deck import full_deck
from cards.linked import LinkedList, cards_in
from cards.practice.drills import Choice, Code, Unsuitable, choice

# Each piece of code, and what decides its cost. {a} and {b} are the two lists, either way round.
_JOBS = {
    "{a}.splice({b})": "`splice` changes one arrow, from the tail of `{a}` to the head of `{b}`.",
    "{a}.append({b}.pop())": "`pop` works at the head, and `append` goes straight to the tail.",
    "third = {a}.head.next.next\nthird.next = third.next.next": (
        "It reaches the third node and swings one arrow. No other card has to shift."
    ),
    "{a}.tail.next = {a}.head\n{a}.tail = {a}.head\n{a}.head = {a}.head.next\n"
    "{a}.tail.next = None": "It touches only the two ends of `{a}`, and both have pointers.",
    "for _ in range(4):\n    {a}.append({a}.pop())": (
        "The loop has four turns, however long `{a}` is, and each works only at the ends."
    ),
    "node = {a}.head\nfor _ in range(3):\n    node = node.next": (
        "This walk stops after three arrows, however long `{a}` is."
    ),
    "size = len({a})": "To count the cards of `{a}`, `len` has to walk along all of them.",
    "cards = cards_in({a}.head)": "`cards_in` walks the whole of `{a}`.",
    "while {b}.head is not None:\n    {a}.append({b}.pop())": (
        "The loop has a turn for each card of `{b}`, and `append` never walks along `{a}`."
    ),
    "node = {a}.head\nwhile node.next is not None:\n    node = node.next\nnode.next = {b}.head": (
        "It walks to the end of `{a}`, without using its `tail`. It never walks along `{b}`."
    ),
    "node = {a}.head\nwhile node.next is not {a}.tail:\n    node = node.next": (
        "No arrow leads back from the tail, so it walks along `{a}` to find the node before."
    ),
    "for _ in range(len({a}) // 2):\n    {b}.append({a}.pop())": (
        "It counts the cards of `{a}` and moves half of them. It never walks along `{b}`."
    ),
    "node = {a}.head\nwhile node is not None:\n    node = node.next": (
        "The walk visits every node of `{a}`."
    ),
}
_OTHER_SIZE = 5
_TRIED = 12  # pieces of code for one question, which is nearly always enough of each kind


@dataclass(frozen=True)
class _Measured:
    code: str
    grows: bool
    account: str

    @property
    def loop(self) -> str:
        """The keyword of its loop, or "" if it has none."""
        return next((word for word in ("for ", "while ") if word in self.code), "")


def odd_one_out(rng: Random) -> Choice:
    """Ask for the one that is constant among three that are linear, or the other way round.

    Looks do not decide it: a wrong option has the right one's sort of loop, or like it has none.
    """
    small = rng.randrange(6, 16)
    large = rng.randrange(2 * small, 48)
    jobs = [_measured(rng, job, small, large) for job in rng.sample(list(_JOBS), _TRIED)]
    grows = rng.random() < 0.5
    odd = [job for job in jobs if job.grows == grows]
    if not odd:
        raise Unsuitable
    rest = [job for job in jobs if job.grows != grows]
    alike = [job for job in rest if job.loop == odd[0].loop][:1]
    looping = [job for job in rest if job.loop and job not in alike][:1]
    if not alike or not looping:
        raise Unsuitable
    wrong = [*dict.fromkeys(alike + looping + rest)][:3]
    which = "more pointer steps than before" if grows else "just as many pointer steps as before"
    return choice(
        rng,
        ask=f"`deck` and `other` are `LinkedList`s, which keep only a `head` and a `tail`. `deck` "
        f"grows from {small} cards to {large}, while `other` always has {_OTHER_SIZE}. Which one "
        f"of these then takes {which}? (A pointer step is one reading or setting of a `next`.)",
        right=Code(odd[0].code),
        wrong=[(Code(job.code), job.account) for job in wrong],
        why=odd[0].account,
    )


def _measured(rng: Random, job: str, small: int, large: int) -> _Measured:
    a, b = ("deck", "other") if rng.random() < 0.65 else ("other", "deck")
    code = job.format(a=a, b=b)
    before, after = _steps(code, small), _steps(code, large)
    if before == after:
        counts = f"The count of steps is {before} both times: constant in the size of `deck`."
    else:
        counts = f"The count of steps goes from {before} to {after}: linear in the size of `deck`."
    return _Measured(code, after > before, f"{_JOBS[job].format(a=a, b=b)} {counts}")


def _steps(code: str, size: int) -> int:
    cards = full_deck()
    deck, other = LinkedList(cards[:size]), LinkedList(cards[-_OTHER_SIZE:])
    with pointer_steps() as steps:
        exec(code, {"deck": deck, "other": other, "cards_in": cards_in})
    return steps.count
